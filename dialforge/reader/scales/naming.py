"""Decide which unit each of a dial's scales has, from its legends, its range, and how its scales compare."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.units import UNITS, Unit, conversion, is_same

# What each piece of evidence counts for. A scale with no unit has 0.
_PRINTED = 2.0  # times the legend's chance
_WANTED = 1.0
_TELLING_RANGE = 1.4
_IMPOSSIBLE_RANGE = -2.5
_SCALES_CONVERT = 3.0
_SCALES_CONFLICT = -3.0
_UNASKED = -0.1
_CONVERSION_TOLERANCE = 0.04  # of the range

# Numerals that stay within these bounds tell the unit, since such a scale is a barometer's.
_BAROMETRIC = {"inHg": (25, 33), "hPa": (860, 1100), "mmHg": (640, 820), "cmHg": (64, 82)}
# No scale in one of these units ends outside these bounds.
_LAST_NUMERALS = {
    "°C": (15, 650),
    "°F": (55, 1300),
    "inHg": (-30, 100),
    "cmHg": (-76, 100),
    "mmHg": (40, 900),
    "MPa": (-0.1, 250),
    "%": (30, 150),
    "km/h": (25, 1000),
    "mph": (20, 700),
    "g": (20, 1e5),
}
# Faces print these side by side.
_COMMON = ("°C", "°F", "km/h", "mph", "psi", "bar", "kPa", "hPa", "mmHg", "inHg", "kg", "lb")


class NamedScale(NamedTuple):
    """A scale and its unit."""

    scale: FittedScale
    unit: Unit | None
    is_evident: bool  # the face itself shows the unit, whatever the user asked for


def name_scales(scales: Sequence[FittedScale], printed: Mapping[Unit, float], wanted: Unit | None) -> list[NamedScale]:
    """Return each scale with its likeliest unit. `printed` has the chance that the dial's legends name each unit."""
    known = [unit for unit in (*printed, *(UNITS[name] for name in (*_COMMON, "cmHg"))) if unit]
    if wanted:
        known = [unit for unit in known if unit.dimension == wanted.dimension or unit in printed]
    options: list[Unit | None] = [None, *dict.fromkeys([*known, *filter(None, [wanted])])]
    evidence = [{unit: _evidence(scale, unit, printed) for unit in options} for scale in scales]
    relations = {
        (first, second): {
            units: _agreement(scales[first], scales[second], *units) for units in product(options, options)
        }
        for first in range(len(scales))
        for second in range(first)
    }

    def support(units: tuple[Unit | None, ...]) -> float:
        # A scale that few numerals speak for should not draw a unit away from a better one.
        shares = [min(1.0, 0.6 + 0.4 * scale.support / scales[0].support) for scale in scales]
        own = (
            share * (table[unit] + _WANTED * bool(unit and wanted and is_same(unit, wanted)))
            for share, table, unit in zip(shares, evidence, units, strict=True)
        )
        return sum(own) + sum(table[units[first], units[second]] for (first, second), table in relations.items())

    best = max(product(options, repeat=len(scales)), key=support)
    converting = {
        number for pair, table in relations.items() if table[best[pair[0]], best[pair[1]]] > 0 for number in pair
    }
    named = []
    for number, (scale, unit) in enumerate(zip(scales, best, strict=True)):
        is_evident = evidence[number][unit] > 0.5 or number in converting
        named.append(NamedScale(scale, unit if is_evident or wanted else None, is_evident))
    return named


def _evidence(scale: FittedScale, unit: Unit | None, printed: Mapping[Unit, float]) -> float:
    if unit is None:
        return 0
    names = [name for name, other in UNITS.items() if is_same(other, unit)]
    chance = max((chance for other, chance in printed.items() if is_same(other, unit)), default=0)
    evidence = _UNASKED + _PRINTED * chance
    for name in names:
        least, most = _LAST_NUMERALS.get(name, (-math.inf, math.inf))
        # The last numerals may be hidden, unless the scale is seen to sweep most of the way round.
        is_whole = abs(scale.positions[-1] - scale.positions[0]) > 170
        if scale.high > most or (scale.high < least and is_whole):
            evidence += _IMPOSSIBLE_RANGE
        elif _is_telling(scale, name):
            evidence += _TELLING_RANGE
        elif name == "°C" and _is_telling(scale, "°F"):
            evidence -= _TELLING_RANGE
    return evidence


def _is_telling(scale: FittedScale, name: str) -> bool:
    if name == "°F":
        return scale.low <= -40 and 100 <= scale.high <= 140
    low, high = _BAROMETRIC.get(name, (0, 0))
    return low <= scale.low and scale.high <= high and len(scale.values) > 2


def _agreement(first: FittedScale, second: FittedScale, first_unit: Unit | None, second_unit: Unit | None) -> float:
    """Return the evidence that two scales give for these units, by whether they show the same amounts."""
    if not (first_unit and second_unit):
        return 0
    if first_unit.dimension != second_unit.dimension:
        return _SCALES_CONFLICT
    factor, offset = conversion(first_unit, second_unit)
    ends = [0, -1]
    errors = factor * first.values[ends] + offset - [second.value_at(position) for position in first.positions[ends]]
    if np.abs(errors).max() > _CONVERSION_TOLERANCE * (second.high - second.low):
        return _SCALES_CONFLICT
    return 0 if is_same(first_unit, second_unit) else _SCALES_CONVERT
