"""Draw a gauge's calibration, no finer than the picture's size lets a person read."""

import math

from dialforge.dial.graduation import graduations
from dialforge.dial.scale import Scale, exact, format_number, is_multiple, multiples
from dialforge.sampling.catalog import Sections
from dialforge.sampling.draw_face import SMALLEST_TEXT_PX
from dialforge.sampling.family_models import FamilyModel
from dialforge.sampling.recipe import ScaleChoice
from dialforge.sampling.stream import Stream

_CLOSEST_MARKS_DEG = 2.6
_CLOSEST_MARKS_PX = 5.5
_HALF_STEPS_FROM_DEG = 6.0
_HALF_STEPS_FROM_PX = 12.0
_RANGE_TRIES = 40
_NARROWEST_CHARACTER_PX = 4.5
_LONGEST_TEXT = 0.5  # dial radii
_DIGIT_WIDTH = 0.75  # in numeral heights


def draw_scale(
    family: FamilyModel,
    choice: ScaleChoice,
    numeral_height: float,
    radius_px: float,
    sections: Sections,
    stream: Stream,
) -> tuple[Scale, tuple[str, ...]]:
    """The scale, and the titles that suit its unit."""
    usual_sweep = stream.pick(family.sweep_deg)
    sweep = choice.sweep_deg or usual_sweep
    px_per_deg = math.radians(0.85 * radius_px)
    most_divisions = int(sweep / max(_CLOSEST_MARKS_DEG, _CLOSEST_MARKS_PX / px_per_deg))
    smallest_numeral = min(numeral_height, max(0.6 * numeral_height, SMALLEST_TEXT_PX / radius_px))
    # A small picture has no room for some ranges and units. Rather than divide them oddly, take another.
    for _ in range(_RANGE_TRIES):
        minimum, maximum, unit, titles = _draw_range(family, choice, sections, stream)
        digits = max(len(format_number(minimum)), len(format_number(maximum)), 2)
        room = math.radians(sweep) * (0.88 - 1.6 * numeral_height) / (digits * _DIGIT_WIDTH + 0.4)
        limits = int(room / numeral_height), int(room / smallest_numeral), most_divisions
        label_step, step = stream.pick(graduations(minimum, maximum, *limits))
        longest = max(len(unit), *(len(format_number(one)) for one in multiples(label_step, minimum, maximum)))
        is_even = is_multiple(minimum, label_step) and is_multiple(maximum, label_step) and step < label_step
        if choice.unit or (is_even and longest * _NARROWEST_CHARACTER_PX <= _LONGEST_TEXT * radius_px):
            break
    if choice.step and choice.label_step:
        label_step, step = choice.label_step, choice.step

    division_deg = sweep * step / (maximum - minimum)
    roomy = division_deg >= max(_HALF_STEPS_FROM_DEG, _HALF_STEPS_FROM_PX / px_per_deg)
    # Nobody reads half of a quarter.
    half_steps = roomy and len(exact(step).normalize().as_tuple().digits) == 1
    sweep = -sweep if choice.reversed else sweep
    start = -sweep / 2 if choice.start_deg is None else choice.start_deg
    return Scale(minimum, maximum, step, label_step, start, sweep, unit, half_steps), titles


def _draw_range(
    family: FamilyModel, choice: ScaleChoice, sections: Sections, stream: Stream
) -> tuple[float, float, str, tuple[str, ...]]:
    assert family.quantities
    quantity = sections.quantities[stream.weighted(family.quantities)]
    if choice.min is not None and choice.max is not None and choice.unit is not None:
        return choice.min, choice.max, choice.unit, quantity.titles if choice.unit in quantity.units else ()
    unit = stream.weighted({name: len(ranges) for name, ranges in quantity.units.items()})
    return *stream.pick(quantity.units[unit]), unit, quantity.titles
