"""The canvases on which effects paint over traced light."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
import skia

from dialforge.art.canvas import as_matrix, polygon, sheet
from dialforge.art.outlines import extent_of, outline_points
from dialforge.art.scene.foreground import paint_liquid
from dialforge.common.arrays import Array, kernel
from dialforge.common.kernels.resampling import bilinear
from dialforge.common.kernels.vector import store
from dialforge.engines.frame import Projection
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.spec.spec import Spec

_OPAQUE = 128  # of 255
_USUAL_RADIUS = 0.35  # of the shorter side


class PictureCanvas:
    """The `LightCanvas` of a picture that is about no one dial. That protocol describes each method."""

    def __init__(self, spec: Spec, radiance: Array, gaps: Array | None) -> None:
        self.spec = spec
        self.radiance = radiance
        self.hidden: Array | None = None  # 1 where what was painted in front hides the picture
        self._gaps = gaps

    @contextmanager
    def over_the_dial(self) -> Iterator[Any]:
        with self._clear_sheet(self._facing_the_camera()) as (_, canvas):
            yield canvas

    @contextmanager
    def in_front(self) -> Iterator[Any]:
        with self._clear_sheet(self._facing_the_camera()) as (pixels, canvas):
            yield canvas
        covered = (pixels[..., 3] >= _OPAQUE).astype(np.uint8)
        self.hidden = covered if self.hidden is None else self.hidden | covered

    def on_the_glass(self) -> AbstractContextManager[Any]:
        raise TypeError("A whole scene has no one glass. An effect that paints on it must set `where` to 'glass'.")

    def fill_gaps(self, backdrop: Array, brightness: float, is_blown_out: bool) -> None:
        if self._gaps is not None:
            scale = np.float32(max(backdrop.shape[:2]) / max(self.spec.size))
            _add_in_gaps(self.radiance, self._gaps, backdrop, scale, np.float32(brightness), is_blown_out)

    @contextmanager
    def _clear_sheet(self, to_pixels: Any) -> Iterator[tuple[Array, Any]]:
        """Give clear pixels and their canvas, and afterwards lay them over the light."""
        height, width = self.radiance.shape[:2]
        pixels, surface = sheet((width, height))
        canvas = surface.getCanvas()
        canvas.setMatrix(to_pixels)
        yield pixels, canvas
        _lay_over(self.radiance.reshape(-1, 3), pixels.reshape(-1, 4))

    def _facing_the_camera(self) -> Any:
        """Return the map to pixels from the plane of a dial that would fill much of the picture."""
        width, height = self.spec.size
        radius = _USUAL_RADIUS * min(width, height)
        return skia.Matrix.MakeAll(radius, 0, width / 2, 0, -radius, height / 2, 0, 0, 1)


class DialCanvas(PictureCanvas):
    """The `LightCanvas` of one instrument."""

    def __init__(self, spec: Spec, scene: LitScene) -> None:
        super().__init__(spec, scene.radiance, scene.gaps)
        self._camera = scene.camera

    @contextmanager
    def on_the_glass(self) -> Iterator[Any]:
        housing = self.spec.style.housing
        assert housing.glass
        to_pixels = Projection(self._camera.matrix).homography(housing.glass.height)
        glass = polygon(outline_points(housing.opening)[::2].tolist())
        with self._clear_sheet(as_matrix(to_pixels)) as (_, canvas):
            with skia.AutoCanvasRestore(canvas):
                canvas.clipRect(glass.getBounds().makeOutset(0.05, 0.05))
                yield canvas
            # Coats heed only the box around a clip, so what lies beyond the glass is wiped off afterwards.
            glass.toggleInverseFillType()
            canvas.drawPath(glass, skia.Paint(AntiAlias=True, BlendMode=skia.BlendMode.kClear))

    def add_liquid(self) -> None:
        """Paint the liquid of a filled gauge, which belongs to its style, but which Blender is never shown."""
        style = self.spec.style
        if style.liquid and style.housing.glass:
            with self.on_the_glass() as canvas:
                paint_liquid(canvas, style.liquid)

    def _facing_the_camera(self) -> Any:
        """Return the map to pixels from the dial's plane. It has no perspective, and so no horizon."""
        middle, half = extent_of(self.spec.style.housing.opening)
        step = 0.01
        probes = middle + step * half.max() * np.array([(0, 0), (1, 0), (0, 1)])
        origin, right, up = self._camera.project_face(probes)
        x_axis = (right - origin) / step
        y_axis = (up - origin) / step
        return skia.Matrix.MakeAll(x_axis[0], y_axis[0], origin[0], x_axis[1], y_axis[1], origin[1], 0, 0, 1)


@kernel
def _add_in_gaps(
    radiance: Array, gaps: Array, backdrop: Array, scale: np.float32, brightness: np.float32, is_blown_out: bool
) -> None:
    """Add a backdrop, which has `scale` pixels for each of the picture's, where there are gaps."""
    half = np.float32(0.5)
    rows, columns = backdrop.shape[:2]
    last_x, last_y = np.float32(columns - 1.001), np.float32(rows - 1.001)
    color = np.empty(4, np.float32)
    for row in range(gaps.shape[0]):
        y = min(max((np.float32(row) + half) * scale - half, np.float32(0)), last_y)
        for column in range(gaps.shape[1]):
            gap = gaps[row, column]
            if gap > 0:
                x = min(max((np.float32(column) + half) * scale - half, np.float32(0)), last_x)
                # Blown-out white would eat into the case's edge, and leave it jagged.
                shown = brightness * (gap * gap * gap if is_blown_out else gap)
                corner = 4 * (int(y) * columns + int(x))
                store(color, 0, shown * bilinear(backdrop, corner, 4 * columns, x - np.floor(x), y - np.floor(y)))
                for channel in range(3):
                    radiance[row, column, channel] += color[channel]


@kernel
def _lay_over(radiance: Array, premultiplied: Array) -> None:
    for pixel in range(len(radiance)):
        alpha = premultiplied[pixel, 3]
        if alpha > 0:
            left = np.float32(255 - alpha)
            for channel in range(3):
                radiance[pixel, channel] = (radiance[pixel, channel] * left + premultiplied[pixel, channel]) / 255
