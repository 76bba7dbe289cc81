"""Lay out a number drum as its window shows it. The window is centred on the origin, and reaches 1 up and down."""

import math
from typing import Any, cast

import skia

from dialforge.art.canvas import Artwork, brush
from dialforge.art.lettering import CHARACTER_WIDTH, lettering
from dialforge.art.patch import Patch
from dialforge.spec.face import Face
from dialforge.spec.material import Color
from dialforge.spec.quantity import DRUM_HALF_WIDTH

DIGIT_PITCH = 1.62  # from one digit to the next, round the drum
_FRAME = 0.09
_FRAME_COLOR = (0.02, 0.02, 0.02)
_WIDEST_DIGIT = 1.5 * DRUM_HALF_WIDTH
# A drum curves away from the light. Beyond each of these heights, it is darker by this share.
_SHADING = ((0.62, 0.12), (0.76, 0.2), (0.89, 0.35))
_WINDOW = skia.Rect(-DRUM_HALF_WIDTH, -1, DRUM_HALF_WIDTH, 1)


def add_drum(art: Artwork, face: Face, paper: Color, position: float | None) -> None:
    """Add a drum that has turned to a position from 0 up to 10. Digits roll upwards, and None leaves it blank."""
    art.fill(skia.Path.Rect(_WINDOW.makeOutset(_FRAME, _FRAME)), _FRAME_COLOR)
    art.fill(skia.Path.Rect(_WINDOW), paper)
    if position is not None:
        for digit in range(math.floor(position), math.ceil(position) + 1):
            _add_digit(art, face, digit % 10, y=(position - digit) * DIGIT_PITCH)
    for height, opacity in _SHADING:
        path = skia.Path.Rect(skia.Rect(-DRUM_HALF_WIDTH, height, DRUM_HALF_WIDTH, 1))
        path.addRect(-DRUM_HALF_WIDTH, -1, DRUM_HALF_WIDTH, -height)
        art.layers.append((path, brush((0.0, 0.0, 0.0), opacity)))
    height = face.numerals.height
    art.patches.append(Patch("drum", 0.0, 0.0, 1.8 * DRUM_HALF_WIDTH, 1.15 * height, 0.0, CHARACTER_WIDTH * height))


def _add_digit(art: Artwork, face: Face, digit: int, y: float) -> None:
    """Add as much of a digit as lies within the window."""
    text = lettering(str(digit), face.font)
    height = face.numerals.height
    width = min(text.width * height * face.numerals.stretch, _WIDEST_DIGIT)
    art.write(text, 0.0, y, width, text.height * height, 0.0, face.ink)
    if y:
        path, paint = cast("tuple[Any, Any]", art.layers.pop())
        art.layers.append((skia.Op(path, skia.Path.Rect(_WINDOW), skia.PathOp.kIntersect_PathOp), paint))
