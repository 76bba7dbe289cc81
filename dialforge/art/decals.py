"""Paint decals, the pictures that cover a prop's front once: a small dial or clock, a digital display, a sign."""

import math
from typing import get_args

import cv2
import numpy as np
from numpy.random import RandomState

from dialforge.common.arrays import Array
from dialforge.spec.material import Decal, Material

DECALS = get_args(Decal)
_SIDE = 384
_FULL_INK = (255,)
# These are the segments of each digit of a seven-segment display, and the two ends of each segment.
_SEGMENTS = ("abcdef", "bc", "abged", "abgcd", "fgbc", "afgcd", "afgecd", "abc", "abcdefg", "abfgcd")
_SEGMENT_ENDS = {
    "a": (0, 0, 1, 0), "b": (1, 0, 1, 1), "c": (1, 1, 1, 2), "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2), "f": (0, 0, 0, 1), "g": (0, 1, 1, 1),
}  # fmt: skip
_DIGIT_PITCH = 0.22


def paint_decal(material: Material) -> Array:
    """Return a material's decal in linear RGB, printed in its accent on its colour."""
    ink = np.zeros((_SIDE, _SIDE), np.uint8)
    _PAINTERS[material.pattern](ink, RandomState(material.seed))
    ground, accent = np.array([material.color, material.accent], np.float32)
    picture: Array = ground + (accent - ground) * (ink[..., None] / np.float32(255))
    return picture


def _paint_line(ink: Array, start: tuple[float, float], end: tuple[float, float], width_px: int) -> None:
    """Paint a line between two points of the unit square."""
    first, last = ((round(x * _SIDE), round(y * _SIDE)) for x, y in (start, end))
    cv2.line(ink, first, last, _FULL_INK, width_px, cv2.LINE_AA)


def _on_dial(radius: float, angle_deg: float) -> tuple[float, float]:
    """Return a point of a dial that fills the unit square, with y down."""
    return 0.5 + radius * math.sin(math.radians(angle_deg)) / 2, 0.5 - radius * math.cos(math.radians(angle_deg)) / 2


def _paint_spoke(ink: Array, angle_deg: float, inner: float, outer: float, width_px: int) -> None:
    _paint_line(ink, _on_dial(inner, angle_deg), _on_dial(outer, angle_deg), width_px)


def _paint_clock(ink: Array, rng: RandomState) -> None:
    for mark in range(60):
        if mark % 5:
            _paint_spoke(ink, 6 * mark, inner=0.84, outer=0.9, width_px=2)
        else:
            _paint_spoke(ink, 6 * mark, inner=0.7, outer=0.9, width_px=9)
    minutes = rng.randint(720)
    _paint_spoke(ink, minutes / 2, inner=-0.15, outer=0.5, width_px=14)
    _paint_spoke(ink, 6 * minutes, inner=-0.15, outer=0.8, width_px=9)


def _paint_dial(ink: Array, rng: RandomState) -> None:
    for mark in range(41):
        angle = -135 + 6.75 * mark
        if mark % 5:
            _paint_spoke(ink, angle, inner=0.8, outer=0.9, width_px=2)
        else:
            _paint_spoke(ink, angle, inner=0.72, outer=0.9, width_px=5)
        if mark % 10 == 0:
            x, y = _on_dial(0.54, angle)
            corner = (round(x * _SIDE) - 11 * len(str(mark)), round(y * _SIDE) + 11)
            cv2.putText(ink, str(mark), corner, cv2.FONT_HERSHEY_SIMPLEX, 1.1, _FULL_INK, 3, cv2.LINE_AA)
    _paint_spoke(ink, rng.uniform(-135, 135), inner=-0.22, outer=0.78, width_px=7)
    cv2.circle(ink, (_SIDE // 2, _SIDE // 2), 16, _FULL_INK, cv2.FILLED, cv2.LINE_AA)


def _paint_display(ink: Array, rng: RandomState) -> None:
    for place in range(4):
        for segment in _SEGMENTS[rng.randint(10)]:
            ends = np.reshape(_SEGMENT_ENDS[segment], (2, 2)) * (0.13, 0.3) + (0.1 + _DIGIT_PITCH * place, 0.2)
            start, end = ends + (ends.mean(axis=0) - ends) * 0.25  # shortened, to leave gaps between segments
            _paint_line(ink, tuple(start), tuple(end), 13)
    decimal_point = 0.275 + _DIGIT_PITCH * rng.randint(3)
    _paint_line(ink, (decimal_point, 0.79), (decimal_point, 0.82), 11)


def _paint_sign(ink: Array, rng: RandomState) -> None:
    """Paint up to three made-up words, each stretched over a row of its own."""
    rows = rng.randint(1, 4)
    font = rng.choice([cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX])
    for band in np.array_split(ink[30:-30], rows):
        word = "".join(rng.choice(list("AEIOU" if place % 2 else "BDKLMNRST")) for place in range(rng.randint(4, 9)))
        (width, height), _ = cv2.getTextSize(word, font, fontScale=2, thickness=4)
        letters = np.zeros((height + 24, width + 40), np.uint8)
        cv2.putText(letters, word, (20, height + 10), font, fontScale=2, color=_FULL_INK, thickness=4)
        band[:] = cv2.resize(letters, band.shape[::-1], interpolation=cv2.INTER_AREA)


_PAINTERS = {"dial": _paint_dial, "clock": _paint_clock, "display": _paint_display, "sign": _paint_sign}
