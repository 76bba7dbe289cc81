"""Read a meter's register, in which each drum or small dial gives one digit of a count."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.reader.finding import Finding, Indication, Wanted
from dialforge.reader.kinds.dials import full_turn_of, indication_of, units_among
from dialforge.reader.kinds.red_pointer import register_pointer
from dialforge.reader.networks.outputs import HALF_ROLLED
from dialforge.reader.networks.text import Spellings, Text
from dialforge.reader.networks.views import Pyramid, angles_of, view_onto
from dialforge.reader.scales.full_turns import votes_near
from dialforge.reader.scales.gears import Shown, geared_amount
from dialforge.reader.scales.units import multipliers_printed
from dialforge.reader.sight import Dial, Face

_DRUM = re.compile(rf"(\d)({re.escape(HALF_ROLLED)}?)")
_FEWEST_DIGITS = 3
_MOST_SIZE_RATIO = 1.6
_LEAST_DRUM_SCORE = 0.3
_LEAST_REDNESS = 18  # levels by which the red of a decimal drum exceeds that of the first drum
_WITHOUT_CAPTIONS = 0.7  # the confidence that is left when the digits' places are only the usual ones
_WITH_A_GAP = 0.2  # and that when a digit seems to have been missed


class _Digit(NamedTuple):
    value: float  # from 0 up to 10
    sureness: float
    indication: Indication  # with a turn of 10
    caption: float | None = None  # what one of it is worth, if that is printed


def read_register(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the count. Drums come first, from left to right, and then the dials."""
    drums = _longest_row([text for text in face.texts if text.role == "drum" and text.score > _LEAST_DRUM_SCORE])
    drums = drums if len(drums) >= _FEWEST_DIGITS else []
    dials = _in_order(face, [dial for dial in face.dials() if dial.score > 0.2], has_drums=bool(drums))
    digits = [*(_drum_digit(drum) for drum in drums), *(_dial_digit(dial) for dial in dials)]
    indications = tuple(digit.indication for digit in digits)
    if len(digits) < _FEWEST_DIGITS:
        return [Finding("register", problem="too few of its dials and drums were found", indications=indications)]

    whole = len(digits) if not drums else _whole_drums(face.picture, drums)
    power, is_printed = _power_of_first(digits, usual=whole - 1)
    steps = [10.0 ** (power - place) for place in range(len(digits))]
    shown = [
        Shown(digit.value * step, 10 * step, is_drum=digit.indication.window is not None)
        for digit, step in zip(digits, steps, strict=True)
    ]
    amount, agreement = geared_amount(shown)
    confidence = agreement * math.prod(digit.sureness for digit in digits) ** 0.5
    confidence *= 1 if is_printed else _WITHOUT_CAPTIONS
    for group in (indications[: len(drums)], indications[len(drums) :]):
        confidence *= _WITH_A_GAP if _has_a_gap([one.points.mean(axis=0) for one in group]) else 1
    printed = {
        unit: chance for unit, chance in units_among(face.texts).items() if unit.dimension in ("volume", "energy")
    }
    unit = max(printed, key=printed.__getitem__, default=None)
    placed = tuple(one.times(step) for one, step in zip(indications, steps, strict=True))
    count = completed(amount, steps[-1])
    return [Finding("register", count, confidence, None, unit, bool(unit), 0, 10 * steps[0], steps[-1], placed)]


def completed(amount: float, step: float) -> float:
    """Return the count that has been completed. A register is never rounded up."""
    return math.floor(amount / step + 1e-6) * step


def drum_value(spellings: Spellings) -> tuple[float, float]:
    """Return a drum's likeliest position from 0 up to 10, and the chance of it being within half a digit of that."""
    matches = ((_DRUM.fullmatch(text), chance) for text, chance in spellings.items())
    positions = {int(match[1]) + 0.5 * bool(match[2]): chance for match, chance in matches if match}
    best = max(positions, key=positions.__getitem__, default=0.0)
    return best, min(1.0, sum(chance for one, chance in positions.items() if abs((one - best + 5) % 10 - 5) <= 0.5))


def _drum_digit(drum: Text) -> _Digit:
    return _Digit(*drum_value(drum.spellings), Indication(window=drum.quad, turn=10))


def _dial_digit(dial: Dial) -> _Digit:
    scale, sureness = full_turn_of(dial, {10: 0, -10: 0}, 0.5 * votes_near(0, 10))
    near = [text for text in dial.face.texts if text.role == "legend" and dial.polar(text.point)[1][0] < 1.8]
    captions = [pair for text in near for pair in multipliers_printed(text.spellings, may_be_bare=True).items()]
    caption, chance = max(captions, key=lambda pair: pair[1], default=(1.0, 0.0))
    angle, sureness_of_angle = register_pointer(dial, dial.pivot)
    indication = indication_of(dial, scale, angle)
    return _Digit(scale.value_at(angle), sureness * sureness_of_angle, indication, caption if chance > 0.5 else None)


def _longest_row(texts: Sequence[Text]) -> list[Text]:
    rows = [[other for other in texts if abs(other.point[1] - text.point[1]) < 0.12] for text in texts]
    longest: list[Text] = max(rows, key=len, default=[])
    return sorted(longest, key=lambda text: text.point[0])


def _in_order(face: Face, dials: Sequence[Dial], has_drums: bool) -> list[Dial]:
    """Return the dials from the coarsest to the finest. They go clockwise beneath drums, or else stand in a row."""
    if not dials:
        return []
    # A screw or a flow wheel may pass for a pivot, but not for a dial of the others' size.
    usual = np.percentile([dial.radius_px for dial in dials], 50, method="lower")
    dials = [dial for dial in dials if 1 / _MOST_SIZE_RATIO < dial.radius_px / usual < _MOST_SIZE_RATIO]
    places = face.to_view(np.array([dial.face.to_pixels(dial.pivot) for dial in dials]))
    if has_drums:
        return [dials[number] for number in np.argsort(angles_of(places))]
    # Any dial outside the longest row only tests the meter. Some rows are arched.
    reaches = [dial.radius_px / face.length_px(place, 1) for dial, place in zip(dials, places, strict=True)]
    rows = np.abs(places[:, 1] - places[:, 1, None]) < 1.4 * np.median(reaches)
    (row,) = np.nonzero(rows[rows.sum(axis=1).argmax()])
    return [dials[number] for number in sorted(row, key=lambda number: places[number, 0])]


def _whole_drums(picture: Pyramid, drums: Sequence[Text]) -> int:
    """Return how many drums come before the decimal point. Those after it are red."""
    colours = np.array([cv2.mean(picture.cut(view_onto(drum.quad), (12, 16)))[:3] for drum in drums])
    redness = colours[:, 0] - colours[:, 1:].mean(axis=1)
    return next((place for place, red in enumerate(redness - redness[0]) if red > _LEAST_REDNESS), len(drums))


def _power_of_first(digits: Sequence[_Digit], usual: int) -> tuple[int, bool]:
    """Return the power of ten that the first digit counts, and whether two captions or more agree on it."""
    votes = Counter(round(math.log10(digit.caption)) + place for place, digit in enumerate(digits) if digit.caption)
    power, count = max(votes.items(), key=lambda vote: (vote[1], vote[0] == usual), default=(usual, 0))
    return (power, True) if count > 1 else (usual, False)


def _has_a_gap(places: Sequence[Array]) -> bool:
    gaps = [math.dist(*pair) for pair in pairwise(places)]
    return bool(gaps) and max(gaps) > 1.6 * min(gaps)
