"""Sample a gauge's scale, divided no more finely than a person could read at the picture's size."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from dialforge.common.streams import Stream
from dialforge.config.catalog.catalog import Sections
from dialforge.config.catalog.family_models import FamilyModel
from dialforge.config.recipe.keys import ScaleChoice
from dialforge.instruments.graduation import Graduation, graduations
from dialforge.instruments.scale import Scale, exact, format_number, is_multiple, multiples
from dialforge.sampling.style.face import SMALLEST_TEXT_PX

_RANGE_TRIES = 40
_MULTIPLIERS = (1000.0, 100.0)
USUAL_MARK_RADIUS = 0.85  # in dial radii
_CLOSEST_MARKS_DEG = 2.6
# A division must be this wide for a person to read the point between its two marks.
_HALF_STEPS_FROM_DEG = 6.0
_HALF_STEPS_FROM_PX = 12.0
_NARROWEST_CHARACTER_PX = 4.5
_LONGEST_TEXT = 0.5  # in dial radii
# These three are in numeral heights.
_DIGIT_WIDTH = 0.75
_NUMERAL_GAP = 0.4
_SMALLEST_NUMERAL = 0.6
_TIGHTEST_DIVISION = 0.55  # of an uneven scale, where an even scale's is 1
# How much a division is stretched, from -1 to 1, at each share of the range.
_UNEVEN_LAWS: tuple[Callable[[float], float], ...] = (
    lambda share: 2 * share - 1,  # opening out, like a square law
    lambda share: 1 - 2 * share,  # closing up, like a hair hygrometer
    lambda share: -math.cos(2 * math.pi * share),  # widest in the middle, like a moving iron
)


class _Range(NamedTuple):
    minimum: float
    maximum: float
    unit: str
    titles: tuple[str, ...]  # that suit the unit


@dataclass(frozen=True)
class _Room:
    """The room that a face has for a scale's marks and numerals."""

    sweep_deg: float
    usable_deg: float  # the sweep that the scale would have if each division were as narrow as its narrowest
    numeral_height: float
    radius_px: float
    closest_marks_px: float

    @property
    def _px_per_deg(self) -> float:
        return math.radians(USUAL_MARK_RADIUS * self.radius_px)

    def best_graduations(self, values: _Range, multiplier: float) -> tuple[Graduation, ...]:
        """Return the best ways to divide a range in this room."""
        ends = (values.minimum, values.maximum)
        digits = max(2, *(len(format_number(end / multiplier)) for end in ends))
        numeral_radius = 0.88 - 1.6 * self.numeral_height
        arc_length = math.radians((self.usable_deg + self.sweep_deg) / 2) * numeral_radius
        # The sum of the heights of the numerals that fit along the arc.
        total_height = arc_length / (digits * _DIGIT_WIDTH + _NUMERAL_GAP)
        shrunk_height = max(_SMALLEST_NUMERAL * self.numeral_height, SMALLEST_TEXT_PX / self.radius_px)
        closest_marks_deg = max(_CLOSEST_MARKS_DEG, self.closest_marks_px / self._px_per_deg)
        return graduations(
            *ends,
            easy_labels=int(total_height / self.numeral_height),
            most_labels=int(total_height / min(self.numeral_height, shrunk_height)),
            most_divisions=int(self.usable_deg / closest_marks_deg),
        )

    def fits_text(self, values: _Range, label_step: float, multiplier: float) -> bool:
        """Return whether the unit and every numeral are short enough to be read."""
        labels = multiples(label_step, values.minimum, values.maximum)
        numerals = (format_number(round(label / multiplier, 9)) for label in labels)
        longest = max(len(values.unit), *map(len, numerals))
        return longest * _NARROWEST_CHARACTER_PX <= _LONGEST_TEXT * self.radius_px

    def allows_half_steps(self, values: _Range, step: float) -> bool:
        """Return whether a person could read the point half way between two marks."""
        division_deg = self.usable_deg * step / (values.maximum - values.minimum)
        is_wide = division_deg >= max(_HALF_STEPS_FROM_DEG, _HALF_STEPS_FROM_PX / self._px_per_deg)
        # Nobody reads half of 0.25.
        has_one_digit = len(exact(step).normalize().as_tuple().digits) == 1
        return is_wide and has_one_digit


def sample_scale(
    family: FamilyModel,
    choice: ScaleChoice,
    numeral_height: float,
    radius_px: float,
    sections: Sections,
    stream: Stream,
    extras: Stream,
) -> tuple[Scale, tuple[str, ...]]:
    """Sample a scale that keeps to the recipe's `choice`, and return it with the titles that suit its unit."""
    usual_sweep = round(extras.within(stream.pick(family.sweep_deg)), 1)
    sweep = choice.sweep_deg or usual_sweep
    # A recipe that fixes the range means just that scale, with no variation.
    is_fixed = bool(choice.unit)
    is_uneven = extras.chance(family.uneven) and not is_fixed
    has_multiplier = extras.chance(family.multiplier) and not is_fixed
    usable_deg = sweep * _TIGHTEST_DIVISION if is_uneven else sweep
    room = _Room(sweep, usable_deg, numeral_height, radius_px, family.face.marks_px)

    # A small picture has no room for some ranges and units. Rather than divide them oddly, take another.
    for _ in range(_RANGE_TRIES):
        values = _sample_range(family, choice, sections, stream)
        multiplier = _multiplier_for(values) if has_multiplier else 1.0
        graduation = stream.pick(room.best_graduations(values, multiplier))
        if is_fixed or (_is_round(values, graduation) and room.fits_text(values, graduation.label_step, multiplier)):
            break
    if choice.step and choice.label_step:
        graduation = Graduation(choice.label_step, choice.step)

    start_deg, sweep_deg = _sample_placement(family, choice, sweep, extras)
    scale = Scale(
        values.minimum,
        values.maximum,
        graduation.step,
        graduation.label_step,
        start_deg,
        sweep_deg,
        values.unit,
        half_steps=room.allows_half_steps(values, graduation.step),
        multiplier=multiplier,
    )
    if is_uneven:
        scale = _made_uneven(scale, extras)
    return scale, values.titles


def sample_conversion(scale: Scale, family: FamilyModel, sections: Sections, stream: Stream) -> Scale | None:
    """Sample the second scale of a dual gauge, which reads the same pointer in another unit. Most gauges have none."""
    tables = (sections.quantities[name].conversions for name in family.quantities or ())
    conversions = next((table for table in tables if scale.unit in table and len(table) > 1), None)
    if not stream.chance(family.dual) or not conversions or scale.is_full_circle:
        return None
    unit = stream.pick([other for other in conversions if other != scale.unit])
    from_factor, from_offset = conversions[scale.unit]
    to_factor, to_offset = conversions[unit]

    def converted(value: float) -> float:
        return round((value - from_offset) / from_factor * to_factor + to_offset, 7)

    minimum, maximum = converted(scale.minimum), converted(scale.maximum)
    labels = len(scale.labels())
    label_step, step = stream.pick(
        graduations(minimum, maximum, easy_labels=labels, most_labels=labels + 1, most_divisions=len(scale.ticks()))
    )
    knots = tuple((converted(value), swept) for value, swept in scale.knots)
    other = Scale(minimum, maximum, step, label_step, scale.start_deg, scale.sweep_deg, unit, knots=knots)
    return replace(other, open_ends=True, path=scale.path, length=scale.length)


def _sample_range(family: FamilyModel, choice: ScaleChoice, sections: Sections, stream: Stream) -> _Range:
    assert family.quantities
    quantity = sections.quantities[stream.weighted(family.quantities)]
    if choice.min is not None and choice.max is not None and choice.unit is not None:
        titles = quantity.titles if choice.unit in quantity.units else ()
        return _Range(choice.min, choice.max, choice.unit, titles)
    unit = stream.weighted({name: len(ranges) for name, ranges in quantity.units.items()})
    minimum, maximum = stream.pick(quantity.units[unit])
    return _Range(minimum, maximum, unit, quantity.titles)


def _multiplier_for(values: _Range) -> float:
    """Return the largest multiplier that leaves the numerals a range of 4 or more."""
    return next((multiplier for multiplier in _MULTIPLIERS if values.maximum - values.minimum >= 4 * multiplier), 1.0)


def _is_round(values: _Range, graduation: Graduation) -> bool:
    """Return whether both ends fall on a numeral, and there are minor marks between the numerals."""
    label_step, step = graduation
    return is_multiple(values.minimum, label_step) and is_multiple(values.maximum, label_step) and step < label_step


def _sample_placement(family: FamilyModel, choice: ScaleChoice, sweep: float, stream: Stream) -> tuple[float, float]:
    """Return the angle of the minimum, and the sweep with its sign."""
    starts = stream.pick(family.start_deg) if family.start_deg else None
    start = round(stream.within(starts), 1) if starts else -sweep / 2
    is_free = choice.start_deg is None and not choice.unit
    if choice.reversed or (stream.chance(family.reversed) and is_free):
        start += sweep
        sweep = -sweep
    if choice.start_deg is not None:
        start = choice.start_deg
    return start, sweep


def _made_uneven(scale: Scale, stream: Stream) -> Scale:
    """Return the scale with its numerals moved by one of the laws of real uneven scales."""
    law = stream.pick(_UNEVEN_LAWS)
    strength = (1 - _TIGHTEST_DIVISION) * stream.uniform(0.5, 1)
    # A full circle prints no numeral at its maximum, which needs a knot all the same.
    values = (*scale.labels(), scale.maximum) if scale.is_full_circle else scale.labels()
    shares = map(scale.share, values)
    gaps = ((high - low) * (1 + strength * law((low + high) / 2)) for low, high in pairwise(shares))
    positions = [0.0, *accumulate(gaps)]
    swept = (round(position / positions[-1], 5) for position in positions)
    return replace(scale, knots=tuple(zip(values, swept, strict=True)))
