"""Find out what a finished picture of a whole scene shows of each of its instruments."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from dialforge.art.outlines import outline_points
from dialforge.common.arrays import Array
from dialforge.common.space import rotation
from dialforge.engines.frame import Frame, Projection
from dialforge.engines.geometry.camera import Camera, Window
from dialforge.engines.legibility.verdict import judge
from dialforge.engines.scenes.compositing import LEAST_BLUR_PX, resampled_to
from dialforge.engines.scenes.layer_light import TAG
from dialforge.engines.scenes.place_plate import LayerPlate
from dialforge.engines.traced.lens_view import LensView
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.engines.traced.part_mask import Solids, add_parts
from dialforge.spec.appearance import Blur
from dialforge.spec.place import MountedHousing
from dialforge.spec.spec import Spec

_LEAST_SEEN_PX = 4  # of a face. An instrument that shows less is not in the picture
_LEAST_TAG_PX = 13  # from the top of a tag to its bottom, and so about half of that for its letters
_LEAST_TAG_CONTRAST = 14  # the standard deviation of its pixels, of 255
# These are rows of points over the writing on a tag, in its own widths, heights and thicknesses.
_TAG_POINTS = np.stack(np.meshgrid(np.linspace(-0.42, 0.42, 25), np.linspace(-0.3, 0.3, 5), 0.5), -1).reshape(-1, 3)
_NO_PIXELS = np.empty(0)


@dataclass(frozen=True, eq=False)
class Sighting:
    """One instrument, shaded within a window of the picture."""

    spec: Spec
    scene: LitScene
    window: Window
    layer: LayerPlate
    mounted: MountedHousing
    blur_px: float  # of being out of focus

    @property
    def in_window(self) -> tuple[slice, slice]:
        left, top, right, bottom = self.window
        return np.s_[top:bottom, left:right]

    def labels(self, pixels: Array, camera: Camera, lens: LensView | None) -> Frame:
        """Return the instrument's labels, as a Frame without pixels. What hides it must be in its scene by now."""
        spec, scene = self.spec, self.scene
        housing = spec.style.housing
        own_camera = camera.seen_from(self.mounted.mount)
        if lens:
            projection, box = lens.carry_labels(own_camera, housing)
        else:
            projection, box = Projection(own_camera.matrix), own_camera.box_of(housing)
        picture = np.ascontiguousarray(pixels[self.in_window])
        face = resampled_to(scene.relief.cover, scene.to_relief, scene.camera.size)
        traced_px = float(face.sum())
        seen_px = traced_px - float(face[scene.hidden_pixels() > 0].sum())
        whole_px = cv2.contourArea(own_camera.project_face(outline_points(housing.opening)).astype(np.float32))
        return Frame(
            spec,
            _NO_PIXELS,
            projection,
            box,
            judge(self._as_blurred(), scene, picture),
            occlusion=round(1 - seen_px / traced_px, 4) if traced_px else 1.0,
            visibility=round(min(1.0, seen_px / whole_px), 3) if seen_px >= _LEAST_SEEN_PX else 0.0,
            tag=self._legible_tag(picture),
        )

    def add_to_mask(self, mask: Array, number: int, frame: Frame, lens: LensView | None) -> None:
        """Write the instrument's parts into the mask of the finished picture, given its labels."""
        height, width = mask.shape[:2]
        # The body reaches behind the bezel, whose box this is.
        reach = 0.3 * max(frame.box[2] - frame.box[0], frame.box[3] - frame.box[1]) + 2
        corners = np.clip(np.add(frame.box, (-reach, -reach, reach, reach)), 0, (width, height) * 2)
        left, top, right, bottom = corners.astype(int).tolist() if lens else self.window
        if left >= right or top >= bottom:
            return
        to_plain = _shift(-self.window[0], -self.window[1]) @ (lens.to_plain if lens else np.eye(3)) @ _shift(left, top)
        own = mask[top:bottom, left:right].copy()
        hidden = self.scene.hidden_pixels()
        add_parts(
            own, number, self.spec, self.scene, self._solids(), hidden, frame.projection.within(left, top), to_plain
        )
        mask[top:bottom, left:right] = own

    def _solids(self) -> Solids:
        parts = self.layer.parts
        height, width = parts.shape
        detail = width / self.layer.camera.size[0]
        camera = self.layer.camera.transformed(detail, 0.0, (0.0, 0.0), (width, height))
        return Solids(parts, camera.seen_from(self.mounted.mount))

    def _as_blurred(self) -> Spec:
        """Return the Spec with the blur of the whole picture and the instrument's own together."""
        spec = self.spec
        if self.blur_px < LEAST_BLUR_PX:
            return spec
        radius_px = float(np.hypot(self.blur_px, spec.appearance.blur.radius_px(spec.size)))
        return replace(spec, appearance=replace(spec.appearance, blur=Blur(radius_px / Blur(1).radius_px(spec.size))))

    def _legible_tag(self, picture: Array) -> str | None:
        """Return the text of the instrument's tag, if all of it shows, large, sharp and in good contrast."""
        tag, mount = self.mounted.tag, self.mounted.mount
        if not (tag and tag.print) or self.spec.appearance.is_mirrored:
            return None
        (plate,) = tag.solids
        in_place = (_TAG_POINTS * plate.size) @ rotation(plate.rotation_deg).T + plate.position
        points = (in_place - mount.position) @ mount.turn / mount.radius
        pixels = self.scene.camera.project(points)
        if (pixels < 0).any() or (pixels >= self.scene.camera.size).any():
            return None
        solids = self._solids()
        columns, rows = pixels.astype(int).T
        part_columns, part_rows = (
            np.clip(solids.camera.project(points), 0, np.subtract(solids.camera.size, 1)).astype(int).T
        )
        if self.scene.hidden_pixels()[rows, columns].any() or (solids.parts[part_rows, part_columns] != TAG).any():
            return None
        # A tag is squeezed as much by a view from the side as by one from above.
        to_pixels, *_ = np.linalg.lstsq(_TAG_POINTS[:, :2] * plate.size[:2], pixels - pixels.mean(axis=0), rcond=None)
        height_px = np.linalg.norm(to_pixels, ord=-2) * plate.size[1]
        blur_px = self._as_blurred().appearance.blur.radius_px(self.spec.size)
        is_large = height_px >= _LEAST_TAG_PX + 4 * blur_px
        return tag.print.text if is_large and picture[rows, columns].mean(axis=1).std() >= _LEAST_TAG_CONTRAST else None


def _shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
