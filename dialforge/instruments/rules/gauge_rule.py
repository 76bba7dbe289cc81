"""The rule of a gauge: one needle on one scale gives a number."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import ClassVar

from dialforge.common.errors import InputError
from dialforge.common.streams import Stream
from dialforge.instruments.readings import NUMBER
from dialforge.instruments.rules.rule import (
    Calibration,
    Counted,
    Distractions,
    Multiplied,
    Rule,
    StateRange,
    Step,
    StepSampler,
)
from dialforge.instruments.rules.state_ranges import check_number_range, is_share, values_of
from dialforge.instruments.scale import Scale, decimals, exact, format_number, is_multiple

# A continuous state has so many more decimals than a readable step.
_EXTRA_DECIMALS = 3
_PLACEHOLDERS = {
    "needle": ("minimum", "maximum", "unit"),
    "set_point": (),
    "drag": (),
    "two_scales": ("unit", "other_unit"),
    "multiplier": ("multiplier",),
    "on_label": ("label", "value"),
    "near_label": ("label", "value"),
    "between": ("lower", "upper"),
    "beyond": ("lower",),
    "step": ("step", "unit"),
    "rounding": ("resolution", "unit"),
    "count_up": ("divisions", "label", "step", "value"),
    "count_down": ("divisions", "label", "step", "value"),
    "reading": ("value", "unit"),
}


class GaugeRule(Rule):
    """A state is a value on the scale, in the scale's unit. Its answer is the nearest readable step."""

    kind = NUMBER
    read_roles: ClassVar[tuple[str, ...]] = ("needle",)
    placeholders: ClassVar[Mapping[str, tuple[str, ...]]] = _PLACEHOLDERS

    def __init__(self, scales: Sequence[Scale | None], play: Sequence[float] = ()) -> None:
        super().__init__(scales, play)
        if scales[0] is None:
            raise InputError("This gauge has no scale.")
        self.scale = scales[0]

    def angle(self, state: float, role: str, dial: int) -> float:
        return self.scale.angle(state)

    def decoy_angle(self, turn_deg: float) -> float:
        """Return a place on the scale, where a whole turn stands for the whole sweep."""
        return self.scale.start_deg + self.scale.sweep_deg * turn_deg / 360

    @property
    def calibration(self) -> Calibration:
        return Calibration(self.scale.minimum, self.scale.maximum, self.scale.step, self.scale.unit)

    def answer(self, state: float) -> str:
        return self.scale.format(self._nearest_reading(state))

    def interval(self, state: float) -> tuple[float, float]:
        return self.scale.interval(state)

    def steps(self, state: float, distractions: Distractions) -> list[Step]:
        scale = self.scale
        sentences = ["two_scales"] if distractions.other_unit else []
        sentences += self._opening_sentences(distractions)
        if scale.multiplier != 1:
            sentences.append("multiplier")
        facts: dict[str, object] = {
            "minimum": format_number(scale.minimum),
            "maximum": format_number(scale.maximum),
            "step": format_number(scale.step),
            "resolution": format_number(scale.resolution),
            "unit": scale.unit,
            "other_unit": distractions.other_unit,
            "multiplier": format_number(scale.multiplier),
        }
        finding, found = self._steps_to_find(state)
        return [Step(sentence, facts | found) for sentence in (*sentences, *finding, "reading")]

    def _opening_sentences(self, distractions: Distractions) -> list[str]:
        """Return the sentences that say which indicator is read, and which are not."""
        passed_over = {"decoy": "set_point", "drag": "drag"}
        return ["needle", *(sentence for role, sentence in passed_over.items() if role in distractions.roles)]

    def _nearest_reading(self, state: float) -> float:
        return self.scale.nearest_reading(state)

    def _steps_to_find(self, state: float) -> tuple[list[str], dict[str, object]]:
        """Return the sentences that place the needle on a numeral or count divisions from one, and their facts."""
        scale = self.scale
        value = self._nearest_reading(state)
        is_rounded = value != state
        labels = scale.labels()
        if value in labels:
            where = "near_label" if is_rounded else "on_label"
            return [where], {"value": format_number(value), "label": self._as_printed(value)}

        lower = max(label for label in labels if label < value)
        # Only a full circle has marks beyond its last numeral.
        upper = min((label for label in labels if label > value), default=None)
        # An end of the scale that is not round is under a whole division from its neighbour: count from the other side.
        origin = lower if upper is None or is_multiple(lower, scale.step) else upper
        divisions = float(abs(exact(value) - exact(origin)) / exact(scale.step))
        facts: dict[str, object] = {
            "value": scale.format(value),
            "lower": self._as_printed(lower),
            "upper": "" if upper is None else self._as_printed(upper),
            "label": format_number(origin),
            "divisions": Counted(divisions, "division"),
        }
        where = "beyond" if upper is None else "between"
        count = "count_up" if origin == lower else "count_down"
        rounding = ["rounding"] if is_rounded else []
        return [where, "step", *rounding, count], facts

    def _as_printed(self, label: float) -> str | Multiplied:
        """Write a labelled value, with its numeral too where a multiplier makes the two differ."""
        if self.scale.multiplier == 1:
            return format_number(label)
        numeral = self.scale.numeral(label).replace("−", "-")
        return Multiplied(numeral, format_number(label))

    @classmethod
    def check_range(cls, states: StateRange, ends: tuple[float, float] | None, continuous: bool) -> None:
        check_number_range(states, ends)

    def sample_state(self, states: StateRange | None, continuous: bool, stream: Stream) -> float:
        if continuous:
            return self._sample_continuous(states or ("0%", "100%"), stream)
        return stream.pick(self._readings_within(states) if states else self.scale.readings())

    def _sample_continuous(self, states: StateRange, stream: Stream) -> float:
        """Choose evenly among all the values of a range that the gauge can show."""
        scale = self.scale
        low, high = values_of(states, scale.minimum, scale.maximum)
        places = decimals(scale.resolution) + _EXTRA_DECIMALS
        if all(map(is_share, states)):
            low, high = (max(scale.minimum, round(end, places)) for end in (low, high))
        elif not self.can_show(low):
            raise InputError(
                f"states: on a full circle, {states[0]} looks just like {format_number(scale.minimum)}. "
                "Use a lower value, or a scale.sweep_deg under 360."
            )
        top = self._highest_state(places)
        low, high = min(low, top), min(high, top)
        value = round(low + (high - low) * stream.unit(), places)
        return min(high, max(low, value)) + 0.0

    def _highest_state(self, places: int) -> float:
        """Return the maximum or, on a full circle, the last value with so many decimals that does not round to it."""
        scale = self.scale
        if not scale.is_full_circle:
            return scale.maximum
        last_reading = max(scale.readings()[-1], scale.labels()[-1])
        return round((last_reading + scale.maximum) / 2 - 10.0**-places, places)

    def _readings_within(self, states: StateRange) -> tuple[float, ...]:
        scale = self.scale
        readings = scale.readings()
        low, high = values_of(states, scale.minimum, scale.maximum)
        slack = scale.resolution * 1e-6
        inside = readings[bisect_left(readings, low - slack) : bisect_right(readings, high + slack)]
        if inside:
            return inside
        # A share is approximate by nature. A value is not, and must never be changed behind the user's back.
        if all(map(is_share, states)):
            return (min(readings, key=lambda reading: abs(reading - (low + high) / 2)),)
        raise InputError(
            f"states: {' to '.join(dict.fromkeys(states))} cannot be read from a scale that is read in steps of "
            f"{format_number(scale.resolution)}. Use a multiple of that, or set 'continuous: true', "
            "scale.step and scale.label_step, or photo.step."
        )

    def can_show(self, state: float) -> bool:
        scale = self.scale
        if not scale.minimum <= state <= scale.maximum:
            return False
        # On a full circle, what rounds to the maximum would be read as the minimum.
        return not scale.is_full_circle or scale.nearest_reading(state) != scale.maximum

    def readings_around(self, state: float) -> Sequence[float]:
        return self.scale.readings()

    def distance(self, first: float, second: float) -> float:
        return float(abs(exact(first) - exact(second)))

    def neighbour(self, state: float, sample_steps: StepSampler, stream: Stream) -> float:
        states = self._whole_steps_from(state)
        here = states.index(state)
        steps = sample_steps(max(here, len(states) - 1 - here))
        on_the_scale = [there for there in (here - steps, here + steps) if 0 <= there < len(states)]
        return states[stream.pick(on_the_scale)]

    def _whole_steps_from(self, state: float) -> Sequence[float]:
        """Return a state and all that are whole readable steps away from it, rising. No two have the same answer."""
        scale = self.scale
        if state in scale.readings():
            return scale.readings()
        start = exact(state)
        step = exact(scale.resolution)
        first = math.ceil((exact(scale.minimum) - start) / step)
        last = math.floor((exact(scale.maximum) - start) / step)
        values = (float(start + count * step) for count in range(first, last + 1))
        shown = [value for value in values if self.can_show(value)]
        if len(shown) > 1:
            return shown
        # A full circle of two divisions may have no room for a whole step either way.
        return sorted({state, *scale.readings()} - {scale.nearest_reading(state)})
