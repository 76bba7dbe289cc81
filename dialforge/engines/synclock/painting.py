"""Lay a flat clock out as a list of fills in pixels, and paint such a list."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.engines.frame import Projection
from dialforge.engines.synclock.shapes import CIRCLE, body_outline, mark_quads, numeral_contours, pointer_polygons
from dialforge.spec.appearance import Flat
from dialforge.spec.face import Face
from dialforge.spec.material import Color
from dialforge.spec.spec import Spec

# OpenCV takes coordinates in fixed point, with whole numbers at the centres of pixels.
_FRACTION_BITS = 6
_ONE_PIXEL = 1 << _FRACTION_BITS
_TO_FIXED = np.array([[_ONE_PIXEL, 0, -_ONE_PIXEL / 2], [0, _ONE_PIXEL, -_ONE_PIXEL / 2], [0, 0, 1]])
_SPILL_PX = 0.5  # OpenCV's smooth edges lie about this far outside a polygon
_MINUTE_ANGLES = tuple(6.0 * minute for minute in range(60) if minute % 5)
_Ink = tuple[float, ...]  # a level from 0 to 255 for each channel


class Fill(NamedTuple):
    """Shapes of one colour, with the OpenCV function that fills them."""

    function: Callable[..., Any]
    shapes: Any  # in fixed-point pixels; the function is called once for each
    ink: _Ink


class _Projector:
    """Turns shapes on the dial's plane into Fills."""

    def __init__(self, projection: Projection) -> None:
        self._to_fixed = _TO_FIXED @ projection.homography()
        # Thin shapes are made smaller by this many dial radii, so that they come out at their true size.
        self.spill = _SPILL_PX * _ONE_PIXEL / math.sqrt(abs(cv2.determinant(self._to_fixed)))

    def convex(self, shapes: Array, ink: _Ink) -> Fill:
        """Return a fill of convex polygons that all have equally many corners."""
        return Fill(cv2.fillConvexPoly, self._fixed(shapes), ink)

    def polygons(self, shapes: list[Array], ink: _Ink) -> Fill:
        """Return a fill of any polygons, which may overlap."""
        return Fill(cv2.fillPoly, [[self._fixed(shape)] for shape in shapes], ink)

    def contours(self, points: Array, ends: list[int], ink: _Ink) -> Fill:
        """Return a fill of contours that run from one end to the next. One that lies within another is a hole."""
        fixed = self._fixed(points)
        return Fill(cv2.fillPoly, [[fixed[start:end] for start, end in pairwise(ends)]], ink)

    def _fixed(self, points: Array) -> Array:
        fixed: Array = np.rint(project(self._to_fixed, points)).astype(np.int32)
        return fixed


def lay_out(spec: Spec, flat: Flat, projection: Projection) -> list[Fill]:
    """Return the fills of a clock, from the bottom one up."""
    style = spec.style
    housing = style.housing
    view = _Projector(projection)
    hands = _hand_polygons(spec, view)
    fills = [
        view.convex(body_outline(housing.case, housing.bezel_width)[None], _ink(housing.bezel_material.color, flat)),
        view.convex(body_outline(housing.opening, 0.0)[None], _ink(style.face.ground, flat)),
    ]
    for shadow in flat.shadows:
        if shadow.pointer < len(hands):
            shifted = [polygon + shadow.offset for polygon in hands[shadow.pointer]]
            fills.append(view.polygons(shifted, _ink(style.face.ground, flat, light=1 - shadow.opacity)))
    fills += _print_fills(style.face, flat, view)
    for pointer, polygons in zip(style.pointers, hands, strict=True):
        fills.append(view.polygons(polygons, _ink(pointer.material.color, flat)))
    fills.append(_hub_fill(spec, view, _ink(style.hub.material.color, flat)))
    return fills


def paint(fills: list[Fill], flat: Flat, size: tuple[int, int]) -> Array:
    """Return 8-bit RGB with the background, the fills, and the stray lines over them."""
    width, height = size
    pixels = np.empty((height, width, 3), np.uint8)
    # Copying a row is much faster than broadcasting a colour.
    pixels[0] = [round(level) for level in _ink(flat.background, flat)]
    pixels[1:] = pixels[0]
    _paint_fills(pixels, fills)
    for stroke in flat.strokes:
        start, end = ((round(x * width), round(y * height)) for x, y in (stroke.start, stroke.end))
        cv2.line(pixels, start, end, _ink(stroke.color, flat), max(1, round(stroke.width * min(size))), cv2.LINE_AA)
    return pixels


def paint_pointer_mask(spec: Spec, projection: Projection) -> Array:
    """Return how much of each pixel the hands and their hub cover."""
    view = _Projector(projection)
    full = (255.0,)
    hands = [view.polygons(polygons, full) for polygons in _hand_polygons(spec, view)]
    pixels = np.zeros(spec.size[::-1], np.uint8)
    _paint_fills(pixels, [*hands, _hub_fill(spec, view, full)])
    return pixels / np.float32(255)


def _ink(color: Color, flat: Flat, light: float = 1.0) -> _Ink:
    """Encode a linear colour as sRGB. Every colour is flat, so the channel gain is applied here and not to pixels."""
    encoded = [12.92 * linear if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055 for linear in color]
    return tuple([min(255.0, 255 * level * gain * light) for level, gain in zip(encoded, flat.gain, strict=True)])


def _print_fills(face: Face, flat: Flat, view: _Projector) -> list[Fill]:
    """Return the fills of the marks and the numerals."""
    fills = []
    for marks, angles in ((face.minor, _MINUTE_ANGLES), (face.major, tuple(face.hour_mark_angles))):
        if marks.shape != "none":
            fills.append(view.convex(mark_quads(face, marks, angles, view.spill), _ink(marks.color or face.ink, flat)))
    if face.numerals.system != "none":
        fills.append(view.contours(*numeral_contours(face), _ink(face.ink, flat)))
    return fills


def _hand_polygons(spec: Spec, view: _Projector) -> list[list[Array]]:
    return [pointer_polygons(hand.pointer, hand.angle_deg, view.spill) for hand in spec.indicators]


def _hub_fill(spec: Spec, view: _Projector, ink: _Ink) -> Fill:
    return view.convex(CIRCLE[None, ::5] * spec.style.hub.radius, ink)


def _paint_fills(pixels: Array, fills: list[Fill]) -> None:
    for function, shapes, ink in fills:
        for shape in shapes:
            function(pixels, shape, ink, cv2.LINE_AA, _FRACTION_BITS)
