"""Measure the needle in a rectified photograph, and tell it from print and from parts that do not turn.

Lengths are in radii of the marks' circle. The needle is measured in a strip whose rows run across it.
"""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dialforge.art.face.rectified import Axis, as_color, as_outline, color_difference, colors_at, polar_grid
from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.spec.material import Material
from dialforge.spec.style import Blade, Hub, Pointer

_SAMPLE = 0.004
_MIDDLE = 55  # the strip's column that lies on the axis
_ACROSS = _SAMPLE * np.arange(-_MIDDLE, _MIDDLE + 1)
_LONGEST_TAIL = 0.65
_MOST_OFF_AXIS = 0.032  # by which the needle may miss the user's points, since it stands above the face
_LEAST_CONTRAST = 0.12
_UNLIKE = 0.15  # the difference at which two colours are those of different things
_SMALLEST_COLLAR = 0.03
_LARGEST_HUB = 0.24
_TAPERS_FROM = 0.75  # where the longest marks begin
_SMALLEST_MOVEMENT = 0.05**2  # the area by which a meter's movement is lopsided
_WIDEST_SHAFT = 0.2
_THINNEST_HALF = 0.004
# The units in which the rendered pointer is given, in dial radii.
_POINTER_WIDTH = 0.05
_POINTER_HEIGHT = 0.025


class _HubShape(NamedTuple):
    radius: float
    is_round: bool  # as a collar is, and a meter's movement is not


@dataclass(frozen=True)
class Needle:
    """The shape and the colours of all that turns."""

    axis: Axis
    length: float
    along: Array  # distances from the pivot
    half_widths: Array  # at each of them; 0 where there is no needle
    collar: float  # the radius of the round part at the pivot
    cap: float  # the radius of its middle, which may have another colour
    color: Array
    cap_color: Array
    fixed_radius: float | None  # of a part at the pivot that does not turn, and so stays on the face

    @property
    def tail(self) -> float:
        """How far it reaches behind the pivot."""
        return max(self.collar, -float(self.along[self.half_widths > 0].min()))

    def pointer(self, dial_radius: float) -> Pointer:
        """Return a pointer like this needle, for a dial of this radius."""
        behind = np.linspace(-self.tail, -min(self.collar, self.tail / 2), 10)
        ahead = np.linspace(self.collar, self.length, 24)
        shares = np.concatenate([behind / self.tail, ahead / self.length])
        halves = np.interp([*behind, *ahead], self.along, self.half_widths) / dial_radius / _POINTER_WIDTH
        stations = tuple(
            (round(share, 4), round(half, 3), 0.0) for share, half in zip(shares.tolist(), halves.tolist(), strict=True)
        )
        return Pointer(
            role="needle",
            shape="own",
            blades=(Blade(stations),),
            discs=(),
            length=round(self.length / dial_radius, 4),
            tail=round(self.tail / dial_radius, 4),
            width=_POINTER_WIDTH,
            collar=round(self.collar / dial_radius, 4),
            height=_POINTER_HEIGHT,
            ridge=0.0,
            material=_paint(self.color),
        )

    def hub(self, dial_radius: float) -> Hub:
        """Return the cap on its pivot, for a dial of this radius."""
        return Hub(round(self.cap / dial_radius, 4), _paint(self.cap_color))

    def outline(self, margin: float) -> tuple[tuple[float, float], ...]:
        """Return a polygon that covers it in the photograph, with a margin for its blurred edge."""
        places = np.linspace(self.fixed_radius or -self.tail - margin, self.length + margin, 64)
        reach = margin + (places[1] - places[0]) / 2
        halves = np.array([self.half_widths[np.abs(self.along - place) <= reach].max(initial=0) for place in places])
        right = self.axis.points(places, halves + margin)
        left = self.axis.points(places, -halves - margin)
        return as_outline(np.vstack([right, left[::-1]]))


def measure_needle(
    picture: Array, pivot: Array, tip: Array, ground: Array, is_panel_meter: bool, fixed_hub: bool | None
) -> Needle:
    """Measure the needle between two points.

    What lies at the pivot stays on the face if `fixed_hub` says so or, by default, if the gauge is a panel meter and
    it looks like the meter's movement.
    """
    length = float(np.linalg.norm(tip - pivot))
    axis = _centred_axis(picture, pivot, tip, ground)
    along = np.arange(-_LONGEST_TAIL, length, _SAMPLE)
    strip = colors_at(picture, axis.points(along[:, None], _ACROSS))
    is_shaft = (along > 0.4 * length) & (along < 0.7 * length)
    color = np.median(strip[is_shaft, _MIDDLE], axis=0)
    contrast = float(color_difference(color, ground))
    is_like_needle = color_difference(strip, color) < contrast / 2
    shaft_halves = _half_widths(is_like_needle)[is_shaft]
    is_slender = (shaft_halves > 0) & (shaft_halves < _WIDEST_SHAFT / 2)
    if contrast < _LEAST_CONTRAST or is_slender.mean() < 0.75:
        raise InputError("no needle shows between the pivot and the tip. Check both places.")
    shaft = float(np.median(shaft_halves))

    hub = _measure_hub(picture, axis, ground, color)
    is_part = color_difference(strip, ground) > contrast / 2
    has_movement = not hub.is_round or _is_lopsided(is_part[np.abs(along) < _LARGEST_HUB])
    is_fixed = (is_panel_meter and has_movement) if fixed_hub is None else fixed_hub
    halves = _half_widths(is_like_needle | (np.hypot(along[:, None], _ACROSS) <= hub.radius))
    is_ahead = along > 0
    halves[is_ahead] = _without_print(halves[is_ahead], along[is_ahead])
    # Behind a fixed hub lie the movement and its zero adjuster, and no tail.
    halves[~is_ahead] = 0 if is_fixed else _tail(halves[~is_ahead])
    # The inner part may pass under a cap of the ground's colour, or over a movement of its own colour.
    is_inner = is_ahead & (along < 0.4 * length)
    halves[is_inner] = np.clip(halves[is_inner], 0.8 * shaft, 1.2 * shaft if is_fixed else None)

    collar = 1.2 * shaft if is_fixed else hub.radius
    cap = 0.6 * collar
    on_cap = colors_at(picture, axis.origin + polar_grid(np.linspace(0.3, 0.7, 3) * cap, np.arange(0, 360, 5)))
    cap_color = np.median(on_cap, axis=(0, 1))
    return Needle(axis, length, along, halves, collar, cap, color, cap_color, hub.radius if is_fixed else None)


def _centred_axis(picture: Array, pivot: Array, tip: Array, ground: Array) -> Axis:
    """Return the line near the user's points that runs along the middle of the needle."""
    given = Axis.between(pivot, tip)
    shares = np.linspace(0.2, 0.9, 100)
    length = np.linalg.norm(tip - pivot)
    ink = color_difference(colors_at(picture, given.points(length * shares[:, None], _ACROSS)), ground)
    ink = cv2.GaussianBlur(ink, (0, 1), 3)

    def fit(offsets: tuple[float, float]) -> float:
        at_pivot, at_tip = offsets
        columns = _MIDDLE + (at_pivot + (at_tip - at_pivot) * shares) / _SAMPLE
        on_line = ink[np.arange(len(shares)), columns.round().astype(int)]
        # Of lines that fit about equally, the one nearest to the user's points wins.
        return float(on_line.mean() - 0.2 * (abs(at_pivot) + abs(at_tip)))

    offsets = np.linspace(-_MOST_OFF_AXIS, _MOST_OFF_AXIS, 17).tolist()
    at_pivot, at_tip = max(product(offsets, offsets), key=fit)
    return Axis.between(pivot + at_pivot * given.aside, tip + at_tip * given.aside)


def _measure_hub(picture: Array, axis: Axis, ground: Array, needle_color: Array) -> _HubShape:
    """Measure what lies at the pivot, by the circles round it on which little of the ground shows."""
    radii = np.arange(0.02, _LARGEST_HUB, _SAMPLE)
    rings = colors_at(picture, axis.origin + polar_grid(radii, np.arange(0, 360, 2)))
    is_filled = (color_difference(rings, ground) > _UNLIKE).mean(axis=1) > 0.75
    radius = float(radii[is_filled].max(initial=_SMALLEST_COLLAR))
    # A collar has one colour all the way round, near its rim. Its cap may shine or have a slot.
    near_rim = rings[(radii > 0.6 * radius) & (radii <= radius)]
    is_usual = color_difference(near_rim, np.median(near_rim, axis=1, keepdims=True)) < _UNLIKE
    is_round = bool(is_usual.mean(axis=1).max() > 0.9)
    if is_filled[-1] and is_usual[-1].mean() > 0.75:
        # So large a disc of one colour is printed on the face, and the collar is what has the needle's colour.
        is_collar = (color_difference(rings, needle_color) < _UNLIKE).mean(axis=1) > 0.75
        radius = _SMALLEST_COLLAR if is_collar[-1] else float(radii[is_collar].max(initial=_SMALLEST_COLLAR))
    return _HubShape(radius, is_round)


def _is_lopsided(is_part: Array) -> bool:
    """Return whether what hangs together with the needle differs between its two sides, as nothing that turns does.

    `is_part` is a piece of the strip with the pivot in its middle.
    """
    _, pieces = cv2.connectedComponents(is_part.astype(np.uint8))
    is_joined = is_part & np.isin(pieces, pieces[len(pieces) // 2 :, _MIDDLE])
    mirrored = cv2.dilate(is_joined[:, ::-1].astype(np.uint8), np.ones((9, 9))) > 0
    # Strokes of print may touch the needle, but they are thin.
    excess = cv2.morphologyEx((is_joined & ~mirrored).astype(np.uint8), cv2.MORPH_OPEN, np.ones((6, 6)))
    return bool(excess.sum() * _SAMPLE**2 > _SMALLEST_MOVEMENT)


def _half_widths(is_solid: Array) -> Array:
    """Return how far each row is solid from the axis, on its narrower side. So print on one side does not count."""
    solid = cv2.morphologyEx(is_solid.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 1)))
    # A piercing, a rivet or a highlight is a gap on the axis that the needle encloses.
    _, gaps = cv2.connectedComponents(1 - solid, connectivity=4)
    enclosed = np.setdiff1d(gaps[:, _MIDDLE], [*gaps[:, 0], *gaps[:, -1]])
    is_filled = (solid > 0) | np.isin(gaps, enclosed)
    left = np.cumprod(is_filled[:, _MIDDLE::-1], axis=1).sum(axis=1)
    right = np.cumprod(is_filled[:, _MIDDLE:], axis=1).sum(axis=1)
    # The axis may be a sample or two off the middle.
    samples = np.minimum((left + right - 1) / 2, np.minimum(left, right) + 1.5)
    halves: Array = np.maximum(0, samples) * _SAMPLE
    return halves


def _without_print(halves: Array, along: Array) -> Array:
    """Remove the short bulges where strokes of print cross the needle, and any widening among the marks."""
    smooth: Array = np.percentile(sliding_window_view(np.pad(halves, 15, mode="edge"), 31), 30, axis=1)
    smooth = np.maximum(smooth, _THINNEST_HALF)
    is_among_marks = along > _TAPERS_FROM
    smooth[is_among_marks] = np.minimum.accumulate(smooth[is_among_marks])
    return smooth


def _tail(halves: Array) -> Array:
    """Return the half-widths behind the pivot that hang together with it. Warn, and return none, if they never end."""
    smooth = np.median(sliding_window_view(np.pad(halves, 2, mode="edge"), 5), axis=1)
    is_joined = np.logical_and.accumulate(smooth[::-1] > 0)[::-1]
    if is_joined[0] or smooth[is_joined].max(initial=0) >= _ACROSS[-1]:
        warnings.warn(
            "photo: the needle's tail cannot be told from what lies around it, so it stays on the face and does not "
            "turn. If the needle has none, set 'fixed_hub: true'.",
            stacklevel=1,
        )
        return np.zeros_like(halves)
    return np.where(is_joined, smooth, 0)


def _paint(color: Array) -> Material:
    # The gloss that a renderer adds is in the photograph already.
    return Material(as_color(np.maximum(color - 0.02, 0.006)), roughness=0.5)
