"""Draw a gauge's calibration, no finer than the picture's size lets a person read."""

import math

from dialforge.dial.graduation import graduations
from dialforge.dial.scale import Scale, exact, format_number
from dialforge.sampling.catalog import Sections
from dialforge.sampling.family_models import FamilyModel
from dialforge.sampling.recipe import ScaleChoice
from dialforge.sampling.stream import Stream

_CLOSEST_MARKS_DEG = 2.6
_CLOSEST_MARKS_PX = 5.5
_HALF_STEPS_FROM_DEG = 6.0
_HALF_STEPS_FROM_PX = 12.0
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
    assert family.quantities
    quantity = sections.quantities[stream.weighted(family.quantities)]
    unit = stream.weighted({name: len(ranges) for name, ranges in quantity.units.items()})
    minimum, maximum = stream.pick(quantity.units[unit])
    titles = quantity.titles
    if choice.min is not None and choice.max is not None and choice.unit is not None:
        minimum, maximum, unit = choice.min, choice.max, choice.unit
        titles = titles if unit in quantity.units else ()
    usual_sweep = stream.pick(family.sweep_deg)
    sweep = choice.sweep_deg or usual_sweep

    px_per_deg = math.radians(0.85 * radius_px)
    digits = max(len(format_number(minimum)), len(format_number(maximum)), 2)
    label_arc = (digits * _DIGIT_WIDTH + 0.5) * numeral_height
    most_labels = min(12, int(math.radians(sweep) * 0.72 / label_arc))
    most_divisions = int(sweep / max(_CLOSEST_MARKS_DEG, _CLOSEST_MARKS_PX / px_per_deg))
    label_step, step = stream.pick(graduations(minimum, maximum, most_labels, most_divisions))
    if choice.step and choice.label_step:
        label_step, step = choice.label_step, choice.step

    division_deg = sweep * step / (maximum - minimum)
    roomy = division_deg >= max(_HALF_STEPS_FROM_DEG, _HALF_STEPS_FROM_PX / px_per_deg)
    # Nobody reads half of a quarter.
    half_steps = roomy and len(exact(step).normalize().as_tuple().digits) == 1
    sweep = -sweep if choice.reversed else sweep
    start = -sweep / 2 if choice.start_deg is None else choice.start_deg
    return Scale(minimum, maximum, step, label_step, start, sweep, unit, half_steps), titles
