"""Read a clock from its two hands, which must agree: the hour hand also shows the minutes, roughly."""

from dataclasses import replace

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import signed_turn
from dialforge.instruments.clock import MINUTES
from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.kinds.dials import indication_of, marks_of, numerals_of
from dialforge.reader.networks.face import RAY_ANGLES
from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.full_turns import fit_full_turn
from dialforge.reader.sight import Dial, Face

_TIMES = np.arange(0, MINUTES, 0.25)
_HOUR_SLACK_DEG = 6  # a real hour hand is often this far from where the minutes would put it
_MINUTE_SLACK_DEG = 1.5
_CHANCE_OF_A_SWAP = 0.02
_CHANCE_OF_A_LOOSE_HAND = 0.01
_SOFTENING = 0.7  # the doubts about the two hands overlap, so their plain product is too low
_MOST_SURENESS = 0.89  # even plain hands mislead now and then, as when the hour hand has slipped
_PLAIN_PIVOT = 0.65
_TOLERANCE = 2  # minutes
_HOURS = np.arange(13.0)
_FURTHEST_MARK_DEG = 9
_HEAD_START_OF_UPRIGHT = 0.25  # in heat
_LEAST_LEAD_OF_NUMERALS = 2.0  # in votes


def read_clock(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the time of the likeliest dial of a face that has been turned upright."""
    dial = face.main_dial()
    hours = _ring_of_hours(dial)
    time = time_on(dial, replace(hours, positions=hours.positions + _turn_of(dial)))
    # Numerals that make a scale prove a gauge, but any two lines may pass for hands. A plain hub speaks for a clock.
    return [replace(time, confidence=_MOST_SURENESS * time.confidence * min(1.0, dial.score / _PLAIN_PIVOT) ** 2)]


def time_on(dial: Dial, hours: FittedScale) -> Finding:
    """Return the time that fits both hands best, on a dial whose hours lie as this scale has them."""
    hour, minute = dial.hands
    hour_angles = np.interp(_TIMES / 60, hours.values, hours.positions)
    minute_angles = np.interp(_TIMES % 60 / 5, hours.values, hours.positions)

    def fit(short_hand: Array, long_hand: Array) -> Array:
        of_hour = _chances_at(short_hand, hour_angles, _HOUR_SLACK_DEG) + _CHANCE_OF_A_LOOSE_HAND / len(RAY_ANGLES)
        both: Array = of_hour * _chances_at(long_hand, minute_angles, _MINUTE_SLACK_DEG)
        return both

    fits = fit(hour.chances, minute.chances) + _CHANCE_OF_A_SWAP * fit(minute.chances, hour.chances) + 1e-30
    gaps = (_TIMES - _TIMES[fits.argmax()] + MINUTES / 2) % MINUTES - MINUTES / 2
    near = fits * (np.abs(gaps) <= _TOLERANCE)
    time = (_TIMES[fits.argmax()] + near @ gaps / near.sum()) % MINUTES
    confidence = (near.sum() / fits.sum() * np.sqrt(hour.sureness * minute.sureness)) ** _SOFTENING

    indication = indication_of(dial, hours, hours.position_of(time % 60 / 5))
    indication = replace(indication, tips=(*indication.tips, dial.pixels_at(hours.position_of(time / 60), 0.6)))
    return Finding("clock", float(time), float(confidence), indications=(indication,))


def _chances_at(of_rays: Array, angles: Array, slack_deg: float) -> Array:
    """Return the chance of a pointer being at each of these angles, give or take some slack."""
    bell = np.exp(-0.5 * np.square(signed_turn(RAY_ANGLES[:, None] - RAY_ANGLES) / slack_deg))
    return np.interp(angles, RAY_ANGLES, bell @ of_rays / bell[0].sum(), period=360)


def _turn_of(dial: Dial) -> float:
    """Return by how many degrees the face is turned, in whole hours.

    Legible numerals settle it. Without them, the clock is upright unless its twelve is plainly seen on another side.
    """
    scale, lead = fit_full_turn(numerals_of(dial), np.zeros(0), {12: 0}, np.zeros(360))
    if lead > _LEAST_LEAD_OF_NUMERALS:
        return 30 * round(scale.position_of(0) / 30) % 360
    heat = dial.heat_around("low_end")
    sides = {side: heat[np.arange(side - 10, side + 11)].max() for side in (0, 90, 180, 270)}
    sides[0] += _HEAD_START_OF_UPRIGHT
    return max(sides, key=sides.__getitem__)


def _ring_of_hours(dial: Dial) -> FittedScale:
    """Return the directions of the hours. The marks correct what is left of the face's slant and turn."""
    # The hands stand off the face, so the marks are measured from the face's own centre.
    marks = marks_of(replace(dial, pivot=np.zeros(2)))
    errors = (marks + 15) % 30 - 15
    is_near = np.abs(errors) < _FURTHEST_MARK_DEG

    def shapes(angles: Array) -> Array:
        """A turn shifts all hours alike, and a slant bends them twice in a circle."""
        twice = np.radians(2 * angles)
        return np.column_stack([np.ones_like(twice), np.sin(twice), np.cos(twice)])

    known = shapes(marks[is_near])
    weights = np.linalg.solve(known.T @ known + 2 * np.eye(3), known.T @ errors[is_near])
    return FittedScale(_HOURS, 30 * _HOURS + shapes(30 * _HOURS) @ weights, turn=12)
