"""Build flat artwork on the dial's plane with Skia, and paint it through a homography."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import skia

from dialforge.art.coats import Coat
from dialforge.art.colors import to_bytes
from dialforge.art.lettering import Lettering
from dialforge.art.patch import Patch
from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.spec.material import Color

_SHADOW_OPACITY = 0.55


def polar(radius: float, angle_deg: float) -> tuple[float, float]:
    """Return the point at this distance from the origin, and this angle clockwise from up."""
    angle = math.radians(angle_deg)
    return radius * math.sin(angle), radius * math.cos(angle)


@lru_cache(maxsize=1024)
def brush(color: Color, opacity: float = 1.0, line: float = 0.0) -> Any:
    """Return a Skia paint that fills paths, or with `line` strokes them that wide. Do not change it: it is shared."""
    # Linear values are stored as they are, so that edges blend as light does.
    paint = skia.Paint(AntiAlias=True, Color=skia.Color(*to_bytes(color), round(255 * opacity)))
    if line:
        paint.setStyle(skia.Paint.kStroke_Style)
        paint.setStrokeWidth(line)
        paint.setStrokeCap(skia.Paint.kRound_Cap)
    return paint


def polygon(corners: Iterable[tuple[float, float]], is_closed: bool = True) -> Any:
    """Return the path through these corners."""
    path = skia.Path()
    path.addPoly([skia.Point(*corner) for corner in corners], is_closed)
    return path


def polyline(points: Iterable[tuple[float, float]]) -> Any:
    """Return the path through these points, which does not go back to the first."""
    return polygon(points, is_closed=False)


def repeated(path: Any, angles_deg: Iterable[float]) -> Any:
    """Return one path made of copies of this one, turned clockwise about the origin by each angle."""
    whole = skia.Path()
    for angle in angles_deg:
        whole.addPath(path, skia.Matrix.RotateDeg(-angle))
    return whole


def sheet(size: tuple[int, int]) -> tuple[Array, Any]:
    """Return clear pixels in premultiplied RGBA, and a Skia surface that paints on them."""
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    return pixels, skia.Surface(pixels, colorType=skia.kRGBA_8888_ColorType, alphaType=skia.kPremul_AlphaType)


def as_matrix(homography: Array) -> Any:
    """Return a homography as a Skia matrix."""
    return skia.Matrix.MakeAll(*(homography / homography[2, 2]).ravel().tolist())


@dataclass
class Artwork:
    """A face as layers that can be painted at any size and angle, with the patches of it that a reader needs."""

    ground: Color
    layers: list[tuple[Any, Any] | Coat] = field(default_factory=list)  # a path and its paint, or a coat
    patches: list[Patch] = field(default_factory=list)
    raised: float = 0.0  # what is filled from now on casts a shadow so far down
    outline: Array | None = None  # nothing beyond these points can be seen

    def fill(self, path: Any, color: Color) -> None:
        """Add a filled path, over its shadow if the print is raised."""
        if self.raised:
            shadow = skia.Path(path)
            shadow.offset(0.4 * self.raised, -self.raised)
            self.layers.append((shadow, brush((0.0, 0.0, 0.0), _SHADOW_OPACITY)))
        self.layers.append((path, brush(color)))

    def write(
        self, text: Lettering, x: float, y: float, width: float, height: float, turn_deg: float, color: Color
    ) -> None:
        """Add text that is stretched to fit a box centred on (x, y)."""
        placement = skia.Matrix.Scale(width / text.width, height / text.height)
        placement.postRotate(-turn_deg)
        placement.postTranslate(x, y)
        path = skia.Path()
        text.path.transform(placement, path)
        self.fill(path, color)

    def place(self, other: "Artwork", centre: tuple[float, float], size: float, turn_deg: float = 0.0) -> None:
        """Add the paths of another artwork, scaled by `size`, turned clockwise and with its origin at `centre`."""
        placement = skia.Matrix.Scale(size, size)
        placement.postRotate(-turn_deg)
        placement.postTranslate(*centre)
        for layer in other.layers:
            assert not isinstance(layer, Coat)
            path, paint = skia.Path(), layer[1]
            layer[0].transform(placement, path)
            if line := paint.getStrokeWidth():
                paint = skia.Paint(paint)
                paint.setStrokeWidth(line * size)
            self.layers.append((path, paint))

    def paint(self, homography: Array, size: tuple[int, int]) -> Array:
        """Return the artwork's linear albedo as 8-bit RGBA. The ground colour fills the whole picture."""
        pixels = np.empty((size[1], size[0], 4), np.uint8)
        surface = skia.Surface(pixels, colorType=skia.kRGBA_8888_ColorType, alphaType=skia.kOpaque_AlphaType)
        canvas = surface.getCanvas()
        canvas.clear(brush(self.ground).getColor())
        if self.outline is not None:
            corners = project(homography, self.outline)
            left, top = (corners.min(axis=0) - 2).tolist()
            right, bottom = (corners.max(axis=0) + 2).tolist()
            canvas.clipRect(skia.Rect(left, top, right, bottom))
        canvas.setMatrix(as_matrix(homography))
        for layer in self.layers:
            if isinstance(layer, Coat):
                layer.paint(canvas)
            else:
                canvas.drawPath(*layer)
        return pixels
