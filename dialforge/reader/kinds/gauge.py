"""Read an indicator against a scale that its numerals give, on a round dial or along a line."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dialforge.common.arrays import Array
from dialforge.reader.finding import Finding, Indication, Wanted
from dialforge.reader.kinds import dials
from dialforge.reader.networks.text import Text
from dialforge.reader.scales.chains import find_scales
from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.naming import NamedScale, name_scales
from dialforge.reader.scales.units import is_same, multipliers_printed
from dialforge.reader.sight import Dial, Face

_NEVER_NEGATIVE = ("speed", "rotation", "mass", "share", "flow")
_MOST_SURENESS = 0.88  # even a legible scale is misread now and then, by parallax or by a second pointer
_POSITIONS_A_REACH = 100  # along a straight scale
_FURTHEST_BEYOND = 2.5  # steps past its numerals, at which a scale is still read
_TOP_RPM = (1500, 30_000)  # the least and the most at which the scale of a tachometer with a multiplier ends
_HIGHEST_BARE_RPM = {20: 1000, 120: 100}  # a tachometer whose numerals end below a key has this multiplier


@dataclass(frozen=True)
class _Seen:
    """What a round and a straight gauge have in common."""

    position: float  # of the indicator
    sureness: float  # of that position
    scales: Sequence[FittedScale]
    ends: tuple[float, float]  # the positions of the low end and the high end
    sureness_of_ends: float
    is_round: bool
    texts: Sequence[Text]
    indication: Callable[[FittedScale | None], Indication]


def read_round_gauges(face: Face, wanted: Wanted) -> list[Finding]:
    """Return a finding for each of a face's dials."""
    return [_read(_seen_on(dial), wanted) for dial in face.dials()]


def read_straight_gauge(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the level of a liquid, a float or a slider."""
    (level,), (low,), (high,) = (face.maps.spots([name], 0, 1) for name in ("level", "low_end", "high_end"))
    along = _axis_of(face.marks if len(face.marks) > 2 else np.array([low.point, high.point]))
    across = np.array([-along[1], along[0]])

    def position_of(points: Array) -> Array:
        positions: Array = _POSITIONS_A_REACH * (points - level.point) @ along
        return positions

    def indication(scale: FittedScale | None) -> Indication:
        tips = (face.to_pixels(level.point),)
        if scale is None:
            return Indication(tips=tips)
        points = level.point + np.outer(scale.positions / _POSITIONS_A_REACH, along)
        return Indication(np.column_stack([face.to_pixels(points), scale.values]), tips=tips)

    numerals = [dials.numeral_of(text, float(position_of(text.point)), text.point @ across) for text in face.texts]
    scales = find_scales(numerals, position_of(face.marks), is_round=False)
    ends = float(position_of(low.point)), float(position_of(high.point))
    seen = _Seen(0, min(1, level.score / 0.5), scales, ends, min(low.score, high.score), False, face.texts, indication)
    return [_read(seen, wanted)]


def _axis_of(points: Array) -> Array:
    """Return the direction in which points lie, upwards or else to the right."""
    along: Array = np.linalg.svd(points - points.mean(axis=0))[2][0]
    return along if along[0] > along[1] else -along


def _seen_on(dial: Dial) -> _Seen:
    needle = dial.needle
    low, high = dial.heat_around("low_end"), dial.heat_around("high_end")
    return _Seen(
        position=needle.angle,
        sureness=needle.sureness * min(1.0, 0.6 + dial.score),
        scales=find_scales(dials.numerals_of(dial), dials.marks_of(dial), is_round=True),
        ends=(float(low.argmax()), float(high.argmax())),
        sureness_of_ends=float(min(low.max(), high.max())),
        is_round=True,
        texts=dial.texts("legend", "numeral"),
        indication=lambda scale: dials.indication_of(dial, scale, needle.angle),
    )


def _read(seen: _Seen, wanted: Wanted) -> Finding:
    if wanted.low is not None and wanted.high is not None:
        scale, sureness = _told_scale(seen, wanted.low, wanted.high)
        value = min(max(scale.value_at(seen.position), wanted.low), wanted.high)
        found = Finding("gauge", value, seen.sureness * sureness, low=wanted.low, high=wanted.high)
        return replace(found, unit=wanted.unit, indications=(seen.indication(scale),))
    if not seen.scales:
        problem = "too few of its numerals can be read; --min and --max would do in their place"
        return Finding("gauge", problem=problem, indications=(seen.indication(None),))

    printed = dials.units_among(seen.texts)
    named = name_scales(seen.scales, printed, wanted.unit)
    chosen = max(named, key=lambda one: _merit(one, seen, wanted))
    factor, sureness_of_factor = _multiplier(chosen, seen.texts)
    scale = chosen.scale.times(factor)
    beyond = scale.steps_beyond(seen.position)
    low, high = _ends_of(scale, seen)
    found = Finding("gauge", None, 0, None, chosen.unit, chosen.is_evident, low, high, None, (seen.indication(scale),))
    if abs(beyond) > _FURTHEST_BEYOND:
        return replace(found, problem="its pointer is far from the numerals that can be read")
    value = scale.value_at(seen.position)
    # A needle at rest lies against a pin, a little before 0.
    if scale.low == 0 and beyond < 0 and (beyond > -0.7 or (chosen.unit and chosen.unit.dimension in _NEVER_NEGATIVE)):
        value, beyond = 0, min(0, beyond + 0.7)
    sureness = _MOST_SURENESS * _sureness_of(scale) * sureness_of_factor * math.exp(-0.6 * max(0, abs(beyond) - 0.2))
    if sum(chance > 0.5 for chance in printed.values()) > len(named):
        # There is another scale, and the two units may have been taken for each other.
        sureness *= 0.7
    elif wanted.unit and not chosen.is_evident:
        sureness *= 0.85 if len(named) == 1 else 0.65
    elif wanted.unit and chosen.unit and not is_same(chosen.unit, wanted.unit):
        # The legend may be that of another scale, which could not be read.
        sureness *= 0.75
    return replace(found, value=value, confidence=seen.sureness * sureness, low=min(low, value), high=max(high, value))


def _sureness_of(scale: FittedScale) -> float:
    return float(1 / (1 + np.exp(-1.3 * (scale.support - 2.6))))


def _merit(named: NamedScale, seen: _Seen, wanted: Wanted) -> float:
    """Return how good a scale is to read from: well supported, near the indicator, and in the wanted unit."""
    merit = _sureness_of(named.scale) * math.exp(-0.5 * abs(named.scale.steps_beyond(seen.position)))
    merit += 0.005 * named.scale.support + 0.1 * named.scale.distance * seen.is_round
    if not wanted.unit:
        return merit
    if not named.unit:
        return 0.2 * merit
    return merit * (1.2 if is_same(named.unit, wanted.unit) else float(named.unit.dimension == wanted.unit.dimension))


def _multiplier(named: NamedScale, texts: Sequence[Text]) -> tuple[float, float]:
    """Return what a scale's numerals must be multiplied by, and how sure that is."""
    printed = [pair for text in texts for pair in multipliers_printed(text.spellings).items()]
    is_rpm = named.unit is not None and named.unit.dimension == "rotation"
    if is_rpm:
        # A multiplier is easily misread by a zero, and then no engine runs at the speeds that it gives.
        printed = [pair for pair in printed if _TOP_RPM[0] <= pair[0] * named.scale.high <= _TOP_RPM[1]]
    factor, chance = max(printed, key=lambda pair: pair[1], default=(1.0, 0.0))
    if chance > 0.5 and (is_rpm or not named.unit or named.scale.high < 100):
        return factor, chance
    if is_rpm:
        return next(((factor, 0.8) for most, factor in _HIGHEST_BARE_RPM.items() if named.scale.high <= most), (1, 1))
    return 1, 1


def _ends_of(scale: FittedScale, seen: _Seen) -> tuple[float, float]:
    """Return a scale's range: that of its numerals, or a little more if its marks are seen to go on."""
    before, after = (round(2 * scale.steps_beyond(end)) / 2 for end in seen.ends)
    before = before if -_FURTHEST_BEYOND < before < 0 and scale.low else 0
    after = after if 0 < after < _FURTHEST_BEYOND else 0
    return scale.low + before * scale.step, scale.high + after * scale.step


def _told_scale(seen: _Seen, low: float, high: float) -> tuple[FittedScale, float]:
    """Return the scale that has these values at its ends, and how sure it is.

    If the printed numerals have that range, they say where the values between lie. Otherwise those lie evenly.
    """
    margin = 0.01 * (high - low)
    for printed in seen.scales:
        for scale in (printed.times(factor) for factor in (1, 10, 100, 1000)):
            is_within = low - margin <= scale.low and scale.high <= high + margin
            missing = (scale.low - low) + (high - scale.high)
            sweep = abs(scale.position_of(high) - scale.position_of(low))
            reaches_ends = all(
                abs(scale.value_at(end) - value) < 0.08 * (high - low)
                for end, value in zip(seen.ends, (low, high), strict=True)
            )
            is_most = missing < 0.35 * (high - low) and (sweep < 365 or not seen.is_round)
            if is_within and scale.support > 1.8 and (missing < 2 * margin or reaches_ends or is_most):
                return scale, max(0.8, _sureness_of(scale))
    start, end = seen.ends
    if seen.is_round:
        is_anticlockwise = bool(seen.scales) and seen.scales[0].positions[-1] < seen.scales[0].positions[0]
        # Ends that all but meet are a whole circle.
        way = -1 if is_anticlockwise and seen.scales[0].support > 3 else 1
        end = start + way * ((way * (end - start) - 15) % 360 + 15)
    is_apart = abs(end - start) > 1
    scale = FittedScale(np.array([low, high]), np.array([start, end if is_apart else start + 1]), seen.is_round)
    return scale, is_apart * min(0.9, seen.sureness_of_ends / 0.4)
