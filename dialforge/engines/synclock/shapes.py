"""The polygons of a flat clock, on the dial's plane."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.arrays import Array
from dialforge.art.outlines import outline_points, pointer_pieces
from dialforge.engines.photo import turn
from dialforge.sampling.draw_flat_style import HERSHEY
from dialforge.sampling.style import Face, Font, Marks, Outline, Pointer

_GLYPH_PX = 96


def on_circle(angles_deg: Sequence[float] | Array) -> Array:
    radians = np.radians(angles_deg)
    return np.stack([np.sin(radians), np.cos(radians)], axis=-1)


CIRCLE = on_circle(np.arange(0, 360, 4))
_SQUARE = np.array([(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)])


def body_outline(outline: Outline, margin: float) -> Array:
    if outline.shape == "round" or outline == Outline("box"):
        return (CIRCLE if outline.shape == "round" else _SQUARE) * (1 + margin)
    return outline_points(outline, margin)


def mark_quads(face: Face, marks: Marks, angles_deg: tuple[float, ...], inset: float) -> Array:
    half = max(0.0, marks.width / 2 - inset)
    outer, inner = face.radius - inset, face.radius - marks.length + inset
    quads: Array = np.array([(-half, outer), (half, outer), (half, inner), (-half, inner)]) @ _turns(angles_deg)
    return quads


def _turns(angles_deg: tuple[float, ...]) -> Array:
    sin, cos = on_circle(angles_deg).T
    return np.stack([cos, -sin, sin, cos], axis=-1).reshape(-1, 2, 2)


def pointer_polygons(pointer: Pointer, angle_deg: float, inset: float) -> list[Array]:
    """Each piece as one polygon, smaller by `inset` on every side."""
    polygons = []
    for piece in pointer_pieces(pointer)[:-1]:
        along = np.clip(piece[:, 0], piece[0, 0] + inset, piece[-1, 0] - inset)
        side = np.stack([np.maximum(piece[:, 1] - inset, 0), along], axis=1)
        polygons.append(np.concatenate([side, side[::-1] * (-1, 1)]) @ turn(angle_deg))
    return polygons


class Lettering(NamedTuple):
    """Contours centred on the origin, y up, one unit high."""

    points: Array
    ends: tuple[int, ...]
    width: float


@cache
def _lettering(text: str, font: Font) -> Lettering:
    """OpenCV draws the Hershey fonts but does not give out their strokes, so trace a large print once."""
    name = font.family.removeprefix(HERSHEY) if font.family.startswith(HERSHEY) else "simplex"
    face, thickness = getattr(cv2, f"FONT_HERSHEY_{name.upper()}"), round(_GLYPH_PX * font.weight / 5000)
    scale = cv2.getFontScaleFromHeight(face, _GLYPH_PX, thickness)
    (width, _), _ = cv2.getTextSize(text, face, scale, thickness)
    sheet = np.zeros((3 * _GLYPH_PX, width + 2 * _GLYPH_PX), np.uint8)
    cv2.putText(sheet, text, (_GLYPH_PX, 2 * _GLYPH_PX), face, scale, (255,), thickness)
    traced, _ = cv2.findContours(sheet, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    contours = [cv2.approxPolyDP(contour, 1.6, True)[:, 0] for contour in traced]
    points = np.concatenate(contours) * (1.0, -1.0)
    low, high = points.min(axis=0), points.max(axis=0)
    extent = high - low
    ends = tuple(np.cumsum([len(contour) for contour in contours]).tolist())
    return Lettering((points - (low + high) / 2) / extent[1], ends, float(extent[0] / extent[1]))


def numeral_contours(face: Face) -> tuple[Array, list[int]]:
    """All of their points, and where each contour ends. Holes are contours too."""
    style = face.numerals
    texts = {30 * hour: _lettering(text, face.font) for hour in range(12) if (text := style.of_hour(hour))}
    edge = face.radius - face.major.length - style.gap
    # Squeeze, then shrink, until neighbours keep clear of each other.
    width = min(style.height, 0.48 * (edge - 0.7 * style.height) / max(text.width for text in texts.values()))
    height = min(style.height, width / 0.55)
    points, ends = [], [0]
    for angle, text in texts.items():
        sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        reach = height / 2 if style.radial else (text.width * width * abs(sin) + height * abs(cos)) / 2.1
        shape = np.array([[width, 0], [0, height]]) @ turn(angle * style.radial)
        points.append(text.points @ shape + ((edge - reach) * sin, (edge - reach) * cos))
        ends += [ends[-1] + end for end in text.ends]
    return np.concatenate(points), ends
