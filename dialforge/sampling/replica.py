"""Measure a user's gauge in its rectified photograph: the scale, the face's edge, and the needle."""

import math
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from dialforge.arrays import Array
from dialforge.dial.scale import Scale, exact, format_number, is_multiple, multiples
from dialforge.errors import InputError
from dialforge.sampling.own_pictures import own_picture
from dialforge.sampling.own_settings import OwnGauge
from dialforge.sampling.rectified import colors_at, rectified
from dialforge.sampling.style import (
    Blade,
    Color,
    Face,
    FacePhoto,
    Font,
    Hub,
    Marks,
    Material,
    Numerals,
    Pointer,
    Replica,
)
from dialforge.sampling.survey import survey, through

# Lengths are in radii of the marks' circle until the rim is known.
_FINE, _WIDEST, _LONGEST_TAIL, _SHADOW = 0.004, 0.16, 0.6, 0.04
_LEAST_CONTRAST, _MOST_DIVISIONS = 0.12, 200


def replica_of(gauge: OwnGauge, file: str) -> Replica:
    height, width = own_picture(file).shape[:2]
    for x, y in (gauge.pivot, gauge.tip, *(mark.at for mark in gauge.marks)):
        if x > width or y > height:
            raise InputError(
                f"[{x:g}, {y:g}] lies outside {gauge.file.name}, which is {width} by {height} when upright."
            )
    matrix, values, angles = survey(gauge)
    start, sweep = round(float(angles[0]), 3), round(float(np.clip(angles[-1] - angles[0], -360, 360)), 3)
    homography = tuple(float(f"{number:.7g}") for number in (matrix / matrix[2, 2]).ravel())
    picture = rectified(file, homography, start, sweep)
    gap = float(min(exact(high) - exact(low) for low, high in pairwise(values)))
    knots = tuple(
        (value, round((float(angle) - start) / sweep, 5)) for value, angle in zip(values, angles, strict=True)
    )
    scale = Scale(values[0], values[-1], gap, gap, start, sweep, gauge.unit, knots=knots)

    along_scale = np.linspace(start, start + sweep, 720)
    ground = np.median(colors_at(picture, _polar(np.linspace(0.35, 0.95, 40), along_scale)), axis=(0, 1))
    on_marks = colors_at(picture, _polar(np.linspace(0.94, 0.99, 6), along_scale)).reshape(-1, 3)
    ink = on_marks[np.argsort(_unlike(on_marks, ground))[-len(on_marks) // 30 :]].mean(axis=0)
    scale = replace(scale, step=gauge.step or _counted_step(picture, scale, ground))
    if odd := [value for value in values[1:-1] if not is_multiple(value, scale.step)]:
        raise InputError(f"the mark {format_number(odd[0])} is no multiple of the step, {format_number(scale.step)}.")

    pivot, tip, rim = through(np.linalg.inv(matrix), np.array([gauge.pivot, gauge.tip, gauge.rim or gauge.tip]))
    edge = float(np.linalg.norm(rim)) if gauge.rim else _found_rim(picture, along_scale, ground)
    if not 1 <= edge <= 1.65 or not 0.4 <= np.linalg.norm(tip) <= edge:
        raise InputError("the tip must lie on the face, and the rim beyond the marks by at most 65% of their radius.")
    needle, outline = _measured_needle(picture, pivot, tip, ground, edge)
    pointed = scale.value_at(start + sweep / 2 + (math.degrees(math.atan2(*tip)) - start - sweep / 2 + 180) % 360 - 180)
    photo = FacePhoto(file, homography, outline, gap if scale.share(pointed) < 0.5 else -gap)
    major, minor = Marks("line", round(0.12 / edge, 4), 0.02), Marks("line", round(0.06 / edge, 4), 0.01)
    numerals = Numerals("arabic", 0.1)
    face = Face(
        _color(ground), _color(ink), Font("arimo", 400), round(1 / edge, 4), major, minor, numerals, photo=photo
    )
    return Replica(scale, face, needle, Hub(round(0.6 * needle.collar, 4), _paint(_at(picture, pivot))))


def _polar(radii: Array, angles_deg: Array) -> Array:
    angles = np.radians(angles_deg)
    points: Array = radii[:, None, None] * np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    return points


def _at(picture: Array, centre: Array) -> Array:
    color: Array = np.median(
        colors_at(picture, centre + _polar(np.array([0.008, 0.02]), np.arange(0, 360, 30))), axis=(0, 1)
    )
    return color


def _unlike(colors: Array, other: Array) -> Array:
    """About as the eye sees it, from 0 to 1."""
    distance: Array = np.sqrt(np.square(np.sqrt(colors) - np.sqrt(other)).mean(axis=-1))
    return distance


def _color(color: Array) -> Color:
    red, green, blue = (round(float(channel), 4) for channel in color)
    return red, green, blue


def _paint(color: Array) -> Material:
    # The gloss that a renderer adds is in the photograph already.
    return Material(_color(np.maximum(color - 0.02, 0.006)), roughness=0.5)


def _counted_step(picture: Array, scale: Scale, ground: Array) -> float:
    """The finest round step at which nearly every mark is there."""

    def ink_at(values: Array) -> Array:
        angles = np.array([scale.angle(value) for value in values.tolist()])
        near = [_polar(np.linspace(0.96, 0.985, 4), angles + nudge) for nudge in (-0.3, 0, 0.3)]
        ink: Array = _unlike(colors_at(picture, np.concatenate(near)), ground).mean(axis=0)
        return ink

    extent = scale.maximum - scale.minimum
    power = math.floor(math.log10(extent))
    for step in (float(exact(digits).scaleb(power + shift)) for shift in range(-3, 1) for digits in (1, 2, 2.5, 5)):
        if 2 <= extent / step <= _MOST_DIVISIONS:
            values = np.array(multiples(step, scale.minimum, scale.maximum))
            between = np.maximum(ink_at(values - step / 2), ink_at(values + step / 2))
            if np.mean(ink_at(values) > between + 0.02) > 0.7:
                return step
    raise InputError("the divisions cannot be counted in the photograph. Give the smallest one as 'step'.")


def _found_rim(picture: Array, angles_deg: Array, ground: Array) -> float:
    """The first circle beyond the marks on which half of the colours are no longer the ground's."""
    radii = np.arange(1.025, 1.6, _FINE)
    is_case = (_unlike(colors_at(picture, _polar(radii, angles_deg)), ground) > 0.15).mean(axis=1) > 0.5
    return float(radii[is_case.argmax()]) - 0.01 if is_case.any() else 1.1


def _measured_needle(
    picture: Array, pivot: Array, tip: Array, ground: Array, edge: float
) -> tuple[Pointer, tuple[tuple[float, float], ...]]:
    """A pointer of its shape and colour, and the outline that covers it and its shadow in the photograph."""
    length = float(np.linalg.norm(tip - pivot))
    ahead = (tip - pivot) / length
    aside = np.array([ahead[1], -ahead[0]])
    along, across = np.arange(-_LONGEST_TAIL, length, _FINE), np.linspace(-_WIDEST, _WIDEST, 81)
    strip = colors_at(picture, pivot + along[:, None, None] * ahead + across[:, None] * aside)
    color = np.median(strip[(along > 0.25 * length) & (along < 0.65 * length), 39:42], axis=(0, 1))
    if _unlike(color, ground) < _LEAST_CONTRAST:
        raise InputError("no needle shows between the pivot and the tip. Check both places.")
    is_needle = _unlike(strip, color) < _unlike(strip, ground)
    # Print that touches it widens one side, so the narrower side counts.
    left, right = (np.cumprod(side, axis=1).sum(axis=1) for side in (is_needle[:, 40::-1], is_needle[:, 40:]))
    halves = np.minimum((left + right - 1) / 2, np.minimum(left, right) + 1).clip(0) * _FINE
    halves = cv2.medianBlur(halves.astype(np.float32)[:, None], 5)[:, 0]

    radii = np.arange(0.02, 0.2, _FINE)
    is_hub = (_unlike(colors_at(picture, pivot + _polar(radii, np.arange(360))), ground) > 0.15).mean(axis=1) > 0.75
    collar = float(radii[is_hub].max(initial=0.03))
    tail = -float(along[(along < -collar) & (halves == 0)].max(initial=-_LONGEST_TAIL))
    behind = np.linspace(-tail + 2 * _FINE, -min(collar, tail / 2), 8)
    front = np.linspace(collar + 0.02, length, 8)
    places = np.concatenate([behind, front])
    # A needle is taken to grow no wider towards its tip, where marks and numerals touch it.
    widths = np.concatenate([np.interp(behind, along, halves), np.minimum.accumulate(np.interp(front, along, halves))])
    shares = np.where(places < 0, places / tail, places / length)
    width = 0.05
    stations = tuple(
        (round(float(a), 4), round(float(b / edge / width), 3), 0.0) for a, b in zip(shares, widths, strict=True)
    )
    reach, back, boss = (round(one / edge, 4) for one in (length, tail, collar))
    pointer = Pointer("needle", "own", (Blade(stations),), (), reach, back, width, boss, 0.025, 0.0, _paint(color))

    around = np.linspace(-collar, collar, 5)
    covered = sorted(
        [*zip(places, widths, strict=True), *zip(around, np.sqrt(collar**2 - around**2 + 1e-9), strict=True)]
    )
    covered = [(-tail - _SHADOW, widths[0]), *covered, (length + _SHADOW / 2, 0)]
    sides = [[pivot + y * ahead + side * (half + _SHADOW) * aside for y, half in covered[::side]] for side in (1, -1)]
    return pointer, tuple((round(float(x), 3), round(float(y), 3)) for x, y in sides[0] + sides[1])
