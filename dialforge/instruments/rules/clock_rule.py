"""The rule of a clock: two hands on a ring of twelve hours give a time."""

import math

from dialforge.common.streams import Stream
from dialforge.instruments import clock
from dialforge.instruments.readings import TIME
from dialforge.instruments.rules.rule import Calibration, Counted, Distractions, Rule, StateRange, Step, StepSampler

# A swapped time within so many minutes of the truth is hardly a wrong answer.
CLOSEST_SWAP = 5
_POSITIONS = 12
_PLACEHOLDERS = {
    "hands": (),
    "second_hand": (),
    "alarm_hand": (),
    "hour_on": ("hour",),
    "hour_between": ("hour", "next_hour"),
    "minute_on": ("position", "minutes"),
    "minute_past": ("position", "position_minutes", "past", "minutes"),
}


class ClockRule(Rule):
    """A state is a number of minutes past twelve."""

    kind = TIME
    read_roles = ("hour", "minute")
    placeholders = _PLACEHOLDERS
    has_misreading = True

    def angle(self, state: float, role: str, dial: int) -> float:
        return clock.hour_angle(state) if role == "hour" else clock.minute_angle(state)

    @property
    def calibration(self) -> Calibration:
        return Calibration(0.0, float(clock.MINUTES), step=1.0, unit=None)

    def answer(self, state: float) -> str:
        return clock.format_time(state)

    def interval(self, state: float) -> tuple[float, float]:
        return clock.interval(state)

    def steps(self, state: float, distractions: Distractions) -> list[Step]:
        hour, minute = divmod(clock.nearest_minute(state), 60)
        position, minutes_past = divmod(minute, 5)
        sentences = ["hands"]
        if "second" in distractions.roles:
            sentences.append("second_hand")
        if "decoy" in distractions.roles:
            sentences.append("alarm_hand")
        sentences.append("hour_between" if minute else "hour_on")
        sentences.append("minute_past" if minutes_past else "minute_on")
        facts = {
            "hour": hour or 12,
            "next_hour": hour + 1,
            "position": position or 12,
            "position_minutes": position * 5,
            "past": Counted(minutes_past, "minute"),
            "minutes": Counted(minute, "minute"),
        }
        return [Step(sentence, facts) for sentence in sentences]

    @classmethod
    def check_range(cls, states: StateRange, ends: tuple[float, float] | None, continuous: bool) -> None:
        times = [clock.parse_time(text) for text in states]
        if not continuous and any(time % 1 for time in times):
            raise ValueError("a time with seconds needs 'continuous: true'.")

    def sample_state(self, states: StateRange | None, continuous: bool, stream: Stream) -> float:
        start = 0.0
        minutes = float(clock.MINUTES if continuous else clock.MINUTES - 1)
        if states:
            start, end = map(clock.minute_of_day, states)
            # An end before the start is reached by going round. Twelve hours or more are the whole dial.
            length = end - start if end >= start else (end - start) % clock.MINUTES
            minutes = min(minutes, length)
        offset = stream.uniform(0, minutes) if continuous else stream.below(math.floor(minutes) + 1)
        return (start + offset) % clock.MINUTES

    def distance(self, first: float, second: float) -> float:
        return round(clock.distance(first, second), 4)

    def neighbour(self, state: float, sample_steps: StepSampler, stream: Stream) -> float:
        minutes = sample_steps(clock.MINUTES // 2) * stream.pick((-1, 1))
        return round((state + minutes) % clock.MINUTES, 4)

    def misreading(self, state: float) -> float | None:
        """Return the time that someone reads who takes each hand for the other."""
        swapped = clock.swap_hands(state)
        is_plainly_wrong = clock.distance(clock.nearest_minute(state), swapped) > CLOSEST_SWAP
        return float(swapped) if is_plainly_wrong else None

    def look_alikes(self, state: float, stream: Stream) -> list[float]:
        """Return a time, the same with one hand a position off, and both with the hands' positions exchanged.

        The minutes past a position stay. Swapping twice then gives the time again, so no option stands out.
        """
        hour, minute = divmod(clock.nearest_minute(state), 60)
        position, minutes_past = divmod(minute, 5)
        # The twelve positions are paired with their neighbours in one of two ways.
        shift = stream.below(2)

        def neighbour(place: int) -> int:
            return (place + (1 if (place + shift) % 2 else -1)) % _POSITIONS

        near = (neighbour(hour), position) if stream.chance(0.5) else (hour, neighbour(position))
        if position in (hour, neighbour(hour)):
            # Hands that lie together read much the same when swapped, so all four options are near ones.
            places = [(short, long) for short in (hour, neighbour(hour)) for long in (hour, neighbour(hour))]
        else:
            places = [(hour, position), near, (position, hour), near[::-1]]
        return [60.0 * short + 5 * long + minutes_past for short, long in places]
