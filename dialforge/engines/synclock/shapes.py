"""Build the polygons of a flat clock, on the dial's plane."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.art.outlines import outline_points, pointer_pieces
from dialforge.common.arrays import Array
from dialforge.common.plane import turn
from dialforge.sampling.flat.flat_style import HERSHEY
from dialforge.spec.face import Face, Font, Marks
from dialforge.spec.style import Outline, Pointer

_GLYPH_PX = 96  # the height at which a numeral is printed to be traced
_NARROWEST_NUMERAL = 0.55  # as a share of its natural width


def on_circle(angles_deg: Sequence[float] | Array) -> Array:
    """Return the points of the unit circle at these angles clockwise from up."""
    radians = np.radians(angles_deg)
    return np.stack([np.sin(radians), np.cos(radians)], axis=-1)


CIRCLE = on_circle(np.arange(0, 360, 4))
_SQUARE = np.array([(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)])


def body_outline(outline: Outline, margin: float) -> Array:
    """Return an outline pushed outwards by `margin`. A plain circle or square gets fewer points, to fill faster."""
    if outline.shape == "round" or outline == Outline("box"):
        return (CIRCLE if outline.shape == "round" else _SQUARE) * (1 + margin)
    return outline_points(outline, margin)


def mark_quads(face: Face, marks: Marks, angles_deg: tuple[float, ...], inset: float) -> Array:
    """Return the four corners of the mark at each angle, smaller by `inset` on every side."""
    half = max(0.0, marks.width / 2 - inset)
    outer, inner = face.radius - inset, face.radius - marks.length + inset
    quads: Array = np.array([(-half, outer), (half, outer), (half, inner), (-half, inner)]) @ _turns(angles_deg)
    return quads


@lru_cache(maxsize=4)
def _turns(angles_deg: tuple[float, ...]) -> Array:
    """Return the matrix of `turn` for each angle."""
    sin, cos = on_circle(angles_deg).T
    turns: Array = np.stack([cos, -sin, sin, cos], axis=-1).reshape(-1, 2, 2)
    return turns


def pointer_polygons(pointer: Pointer, angle_deg: float, inset: float) -> list[Array]:
    """Return each piece of a pointer as one polygon, smaller by `inset` on every side."""
    polygons = []
    for piece in pointer_pieces(pointer, with_collar=False):
        stations = piece.tolist()
        first, last = stations[0][0] + inset, stations[-1][0] - inset
        right_side = [(max(half - inset, 0.0), min(max(along, first), last)) for along, half, _ in stations]
        left_side = [(-half, along) for half, along in reversed(right_side)]
        polygons.append(np.array(right_side + left_side) @ turn(angle_deg))
    return polygons


class _TracedText(NamedTuple):
    """The contours of some text. They are centred on the origin, with y up, and are one unit high."""

    points: Array
    ends: tuple[int, ...]  # the index after each contour's last point
    width: float


@cache
def _traced_text(text: str, font: Font) -> _TracedText:
    """Print text large and trace it, because OpenCV paints the Hershey fonts but does not give out their strokes."""
    name = font.family.removeprefix(HERSHEY) if font.family.startswith(HERSHEY) else "simplex"
    typeface = getattr(cv2, f"FONT_HERSHEY_{name.upper()}")
    thickness = round(_GLYPH_PX * font.weight / 5000)
    scale = cv2.getFontScaleFromHeight(typeface, _GLYPH_PX, thickness)
    (width, _), _ = cv2.getTextSize(text, typeface, scale, thickness)
    sheet = np.zeros((3 * _GLYPH_PX, width + 2 * _GLYPH_PX), np.uint8)
    cv2.putText(sheet, text, (_GLYPH_PX, 2 * _GLYPH_PX), typeface, scale, (255,), thickness)
    traced, _ = cv2.findContours(sheet, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    contours = [cv2.approxPolyDP(contour, 1.6, True)[:, 0] for contour in traced]
    points = np.concatenate(contours) * (1.0, -1.0)
    low, high = points.min(axis=0), points.max(axis=0)
    extent = high - low
    ends = tuple(np.cumsum([len(contour) for contour in contours]).tolist())
    return _TracedText((points - (low + high) / 2) / extent[1], ends, float(extent[0] / extent[1]))


class _Ring(NamedTuple):
    """The numerals of a dial, before they are sized and placed. Each array has a row for every point."""

    points: Array
    outwards: Array  # from the dial's centre to the point's numeral
    widths: Array  # of the point's numeral
    ends: list[int]


@cache
def _ring(texts: tuple[str | None, ...], font: Font) -> _Ring:
    printed = {30 * hour: _traced_text(text, font) for hour, text in enumerate(texts) if text}
    counts = [len(text.points) for text in printed.values()]
    ends = [0]
    for text in printed.values():
        ends += [ends[-1] + end for end in text.ends]
    points = np.concatenate([text.points for text in printed.values()])
    widths = np.repeat([text.width for text in printed.values()], counts)
    return _Ring(points, np.repeat(on_circle(list(printed)), counts, axis=0), widths, ends)


def numeral_contours(face: Face) -> tuple[Array, list[int]]:
    """Return the points of all of a face's numerals, and the indices that part their contours, holes included."""
    numerals = face.numerals
    ring = _ring(tuple(map(numerals.of_hour, range(12))), face.font)
    edge = face.radius - face.major.length - numerals.gap
    # Squeeze, then shrink, until neighbours keep clear of each other.
    width = min(numerals.height, 0.48 * (edge - 0.7 * numerals.height) / ring.widths.max())
    height = min(numerals.height, width / _NARROWEST_NUMERAL)
    sin, cos = ring.outwards.T
    x, y = ring.points[:, 0] * width, ring.points[:, 1] * height
    if numerals.radial:
        y += edge - height / 2
        return np.column_stack([x * cos + y * sin, y * cos - x * sin]), ring.ends
    radius = edge - (ring.widths * width * np.abs(sin) + height * np.abs(cos)) / 2.1
    return np.column_stack([x + radius * sin, y + radius * cos]), ring.ends
