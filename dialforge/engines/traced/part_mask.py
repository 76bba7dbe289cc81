"""Find which part of the instrument each pixel of a finished picture shows, from the geometry that made it."""

from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from dialforge.common.arrays import Array, kernel
from dialforge.common.masks import Part
from dialforge.engines.frame import Projection
from dialforge.engines.geometry.camera import Camera, fits_plate, pixel_map, plate_camera
from dialforge.engines.geometry.coverage import rasterise
from dialforge.engines.geometry.marks import scale_outlines, window_of
from dialforge.engines.geometry.movement import Movement
from dialforge.engines.geometry.relief import HEIGHT_LEVELS, NOTHING, raise_heights, solid_height
from dialforge.engines.geometry.solids import face_mesh, opaque_solids
from dialforge.engines.traced.lens_view import LensView
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.spec.spec import Scene, Spec
from dialforge.spec.style import Style

_DETAIL = 2  # points along each side of a pixel, at which a scene's solids are told apart
_CASE_SOLIDS = 2  # the first of a scene's solids are the bezel and the body
_FRACTION_BITS = 4
# Until the end, a pixel is one number: its part, and above that its place.
_PLACE_SHIFT = 8
_FACE = int(Part.FACE)
_EMPTY_PICTURE = np.zeros((1, 1), np.uint8)


def part_mask(
    spec: Spec, scene: LitScene, obstacles: Array | None, projection: Projection, view: LensView | None
) -> Array:
    """Return the mask of a picture. `obstacles` is 1 where something that was not traced hides it, before the lens."""
    width, height = spec.size
    mask = np.zeros((height, width, 3), np.uint8)
    if spec.status == "no_dial":
        return mask
    if fits_plate(spec.appearance.framing):
        solids, solids_camera = _solids_on_the_plate(spec.scene)
    else:
        solids_camera = scene.camera.transformed(_DETAIL, 0.0, (0.0, 0.0), (_DETAIL * width, _DETAIL * height))
        solids = _solids_seen_by(solids_camera, spec.scene)
    _fill_mask(
        mask,
        view.to_plain if view else np.eye(3),
        np.array(projection.distortion or (0.0, 0.0, 0.0)),
        _EMPTY_PICTURE if obstacles is None else obstacles,
        solids,
        pixel_map(scene.camera, solids_camera),
        _printed_parts(spec.style, projection, spec.size),
        *_moving_parts(scene.movement, projection, spec.size, spec.appearance.is_mirrored),
        scene.relief.height,
        scene.to_relief,
    )
    return mask


@lru_cache(maxsize=16)
def _solids_on_the_plate(scene: Scene) -> tuple[Array, Camera]:
    camera = plate_camera(scene, _DETAIL)
    return _solids_seen_by(camera, scene), camera


def _solids_seen_by(camera: Camera, scene: Scene) -> Array:
    """Return where a camera sees the housing and where the face. Fittings and the setting are 0, and hide both."""
    meshes = [mesh for mesh, _ in opaque_solids(scene)]
    groups = {Part.HOUSING: meshes[:_CASE_SOLIDS], Part.FACE: [face_mesh(scene.housing)], 0: meshes[_CASE_SOLIDS:]}
    parts = np.zeros(camera.size[::-1], np.uint8)
    heights = np.full(parts.shape, NOTHING)
    for part, group in groups.items():
        before = heights.copy()
        raise_heights(heights, np.concatenate([np.empty((0, 3, 3)), *(mesh.corners for mesh in group)]), camera.matrix)
        parts[heights > before] = part
    return parts


def _printed_parts(style: Style, projection: Projection, size: tuple[int, int]) -> Array:
    """Return what each pixel shows if it shows the face: a scale, a drum or just the face."""
    parts = np.full(size[::-1], Part.FACE, np.uint16)
    for part, place, outline in _printed_outlines(style):
        # OpenCV's first pixel has its centre at 0.
        corners = np.round((projection.project(outline) - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
        cv2.fillPoly(parts, [corners], (part + (place << _PLACE_SHIFT),), shift=_FRACTION_BITS)
    return parts


def _printed_outlines(style: Style) -> Iterator[tuple[Part, int, Array]]:
    for place, dial in enumerate(style.dials):
        if (window := window_of(dial)) is not None:
            yield Part.DRUM, place, window
        elif dial.is_printed:
            yield from ((Part.SCALE, place, outline) for outline in scale_outlines(style, dial))


def _moving_parts(
    movement: Movement, projection: Projection, size: tuple[int, int], is_mirrored: bool
) -> tuple[Array, Array, Array]:
    """Return the `slot` of what pointers and hubs cover, and for each slot the part that shows and its height."""
    triangles = projection.project_solid(movement.corners.reshape(-1, 3)).reshape(-1, 3, 2)
    owners = np.arange(len(movement.materials))
    is_owned = (movement.owner[:, None] == owners).astype(float)
    # A mirror turns every triangle's back to the camera.
    covered = rasterise(np.ascontiguousarray(triangles[:, ::-1]) if is_mirrored else triangles, size, is_owned)
    codes = np.append(Part.POINTER + (owners[:-1] << _PLACE_SHIFT), Part.HUB)
    parts = np.where(covered.alpha >= 0.5, codes[covered.color.argmax(axis=1)], 0)
    return covered.slot, parts, movement.corners[covered.first, 0, 2]


@kernel
def _fill_mask(
    mask: Array,
    to_plain: Array,
    distortion: Array,
    obstacles: Array,
    solids: Array,
    to_solids: Array,
    printed: Array,
    slot: Array,
    moving: Array,
    moving_heights: Array,
    relief: Array,
    to_relief: Array,
) -> None:
    """Follow each pixel back through the lens, and find what lies in front there."""
    strength, middle_x, middle_y = distortion[0], distortion[1], distortion[2]
    for row in range(mask.shape[0]):
        for column in range(mask.shape[1]):
            across, down = column + 0.5 - middle_x, row + 0.5 - middle_y
            shrink = 1 / (1 + strength * (across * across + down * down))
            across, down = across * shrink + middle_x, down * shrink + middle_y
            depth = to_plain[2, 0] * across + to_plain[2, 1] * down + to_plain[2, 2]
            x = (to_plain[0, 0] * across + to_plain[0, 1] * down + to_plain[0, 2]) / depth
            y = (to_plain[1, 0] * across + to_plain[1, 1] * down + to_plain[1, 2]) / depth
            if _nearest(obstacles, x, y):
                continue
            solids_x = to_solids[0, 0] * x + to_solids[0, 1] * y + to_solids[0, 2]
            solids_y = to_solids[1, 0] * x + to_solids[1, 1] * y + to_solids[1, 2]
            code = _nearest(solids, solids_x, solids_y)
            if code == _FACE:
                code = printed[row, column]
            index = slot[row, column] - 1
            is_moving = index >= 0 and moving[index] > 0
            if is_moving and solid_height(relief, to_relief, x, y) <= moving_heights[index] * HEIGHT_LEVELS:
                code = moving[index]
            if code:
                mask[row, column, 0] = 1
                mask[row, column, 1] = code & 0xFF
                mask[row, column, 2] = code >> _PLACE_SHIFT


@kernel
def _nearest(picture: Array, x: float, y: float) -> int:
    return int(picture[min(max(int(y), 0), picture.shape[0] - 1), min(max(int(x), 0), picture.shape[1] - 1)])
