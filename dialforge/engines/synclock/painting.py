"""Paint a flat clock through its homography."""

import math
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from dialforge.arrays import Array
from dialforge.engines.photo import Layout
from dialforge.engines.synclock.shapes import CIRCLE, body_outline, mark_quads, numeral_contours, pointer_polygons
from dialforge.sampling.appearance import Flat
from dialforge.sampling.spec import Spec
from dialforge.sampling.style import Color

_SHIFT = 6  # bits of a coordinate that are below the pixel
_SPILL_PX = 0.6  # OpenCV's smooth edges lie about this far outside a polygon
_MINUTES = tuple(6.0 * minute for minute in range(60) if minute % 5)
Ink = tuple[float, ...]


class _Canvas:
    def __init__(self, pixels: Array, layout: Layout) -> None:
        self.pixels = pixels
        # OpenCV puts whole numbers at pixel centres.
        unit = 1 << _SHIFT
        self._to_fixed = np.array([[unit, 0, -unit / 2], [0, unit, -unit / 2], [0, 0, 1]]) @ layout.homography()
        self.spill = _SPILL_PX * unit / math.sqrt(abs(np.linalg.det(self._to_fixed)))

    def fixed(self, points: Array) -> Array:
        projected = cv2.perspectiveTransform(points.reshape(-1, 1, 2), self._to_fixed)
        return np.rint(projected).astype(np.int32).reshape(points.shape)

    def convex(self, points: Array, ink: Ink) -> None:
        cv2.fillConvexPoly(self.pixels, self.fixed(points), ink, cv2.LINE_AA, _SHIFT)

    def polygons(self, fixed: list[Array], ink: Ink) -> None:
        cv2.fillPoly(self.pixels, fixed, ink, cv2.LINE_AA, _SHIFT)


def paint(spec: Spec, flat: Flat, layout: Layout) -> Array:
    def ink(color: Color, light: float = 1.0) -> Ink:
        """Every colour is flat, so the channel gain is applied to the colours rather than to the pixels."""
        encoded = (12.92 * c if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in color)
        return tuple(min(255.0, 255 * level * gain * light) for level, gain in zip(encoded, flat.gain, strict=True))

    style, face, housing = spec.style, spec.style.face, spec.style.housing
    pixels = np.empty((spec.size[1], spec.size[0], 3), np.uint8)
    pixels[0] = np.rint(ink(flat.background))
    pixels[1:] = pixels[0]
    canvas = _Canvas(pixels, layout)
    canvas.convex(body_outline(housing.case, housing.bezel_width), ink(housing.bezel_material.color))
    canvas.convex(body_outline(housing.opening, 0.0), ink(face.ground))

    hands = list(_hands(spec, canvas))
    for shadow in flat.shadows:
        for polygon in hands[shadow.pointer] if shadow.pointer < len(hands) else ():
            canvas.polygons([canvas.fixed(polygon + shadow.offset)], ink(face.ground, 1 - shadow.opacity))
    for marks, angles in ((face.minor, _MINUTES), (face.major, tuple(face.hour_mark_angles))):
        if marks.shape != "none":
            color = ink(marks.color or face.ink)
            for quad in canvas.fixed(mark_quads(face, marks, angles, canvas.spill)):
                cv2.fillConvexPoly(pixels, quad, color, cv2.LINE_AA, _SHIFT)
    if face.numerals.system != "none":
        points, ends = numeral_contours(face)
        fixed = canvas.fixed(points)
        canvas.polygons([fixed[start:end] for start, end in pairwise(ends)], ink(face.ink))
    _paint_movement(canvas, spec, hands, [ink(part.material.color) for part in (*style.pointers, style.hub)])

    for stroke in flat.strokes:
        start, end = ((round(x * spec.size[0]), round(y * spec.size[1])) for x, y in (stroke.start, stroke.end))
        cv2.line(pixels, start, end, ink(stroke.color), max(1, round(stroke.width * min(spec.size))), cv2.LINE_AA)
    return pixels


def paint_matte(spec: Spec, layout: Layout) -> Array:
    canvas = _Canvas(np.zeros(spec.size[::-1], np.uint8), layout)
    hands = list(_hands(spec, canvas))
    _paint_movement(canvas, spec, hands, [(255.0,)] * (len(hands) + 1))
    return canvas.pixels / np.float32(255)


def _hands(spec: Spec, canvas: _Canvas) -> Iterator[list[Array]]:
    return (pointer_polygons(pointer, spec.angle_of(pointer), canvas.spill) for pointer in spec.style.pointers)


def _paint_movement(canvas: _Canvas, spec: Spec, hands: list[list[Array]], inks: list[Ink]) -> None:
    for polygons, ink in zip(hands, inks, strict=False):
        for polygon in polygons:
            canvas.polygons([canvas.fixed(polygon)], ink)
    canvas.convex(CIRCLE[::5] * spec.style.hub.radius, inks[-1])
