"""Flat artwork on the dial's plane, and how it is painted through a homography."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import skia

from dialforge.arrays import Array
from dialforge.art.lettering import Lettering
from dialforge.sampling.style import Color


class Patch(NamedTuple):
    """A rectangle of print that a reader needs, which is later looked for in the finished picture."""

    kind: Literal["numeral", "unit", "marks"]
    x: float
    y: float
    width: float
    height: float
    turn_deg: float  # clockwise
    detail: float  # the length across it that must be resolved: one character, or one division
    angle_deg: float = 0.0  # where on the scale it lies


def polar(radius: float, angle_deg: float) -> tuple[float, float]:
    angle = math.radians(angle_deg)
    return radius * math.sin(angle), radius * math.cos(angle)


def _paint(color: Color) -> Any:
    # Linear values are stored as they are, so that edges blend as light does.
    red, green, blue = (round(channel * 255) for channel in color)
    return skia.Paint(AntiAlias=True, Color=skia.Color(red, green, blue))


@dataclass
class Artwork:
    ground: Color
    layers: list[tuple[Any, Color]] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)

    def fill(self, path: Any, color: Color) -> None:
        self.layers.append((path, color))

    def write(
        self, text: Lettering, x: float, y: float, width: float, height: float, turn_deg: float, color: Color
    ) -> None:
        """Fit the text to a box centred on (x, y)."""
        placement = skia.Matrix.Scale(width / text.width, height / text.height)
        placement.postRotate(-turn_deg)
        placement.postTranslate(x, y)
        path = skia.Path()
        text.path.transform(placement, path)
        self.fill(path, color)

    def paint(self, homography: Array, size: tuple[int, int]) -> Array:
        """Linear albedo as 8-bit RGBA. The ground colour fills the whole picture."""
        pixels = np.empty((size[1], size[0], 4), np.uint8)
        surface = skia.Surface(pixels, colorType=skia.kRGBA_8888_ColorType, alphaType=skia.kOpaque_AlphaType)
        canvas = surface.getCanvas()
        canvas.clear(_paint(self.ground).getColor())
        canvas.setMatrix(skia.Matrix.MakeAll(*(homography / homography[2, 2]).ravel().tolist()))
        paints: dict[Color, Any] = {}
        for path, color in self.layers:
            if color not in paints:
                paints[color] = _paint(color)
            canvas.drawPath(path, paints[color])
        return pixels
