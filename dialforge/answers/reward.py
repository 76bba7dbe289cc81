"""TriSCA's state-aware reward: a near miss earns more than a far one."""

import math
import re
from typing import NamedTuple

from dialforge.answers.forms.form import Asked
from dialforge.answers.parser import has_marker, is_bare, parse_reading, parse_reply, parse_time, reason_to_decline
from dialforge.answers.tasks import TASKS, asks_for_reading, judge_task

SIGMA = 0.1
FORMAT_WEIGHT = 0.1
_CREDIT_FOR_THE_WRONG_REASON = 0.5
_STEPS_OF_A_SCALE = 100
_HAND_DEGREES_PER_MINUTE = (0.5, 6)


class Score(NamedTuple):
    """A reward from 0 to 1, and the two parts that it is a weighted mean of."""

    overall: float
    state: float
    format: float


def score(
    reply: str,
    answer: str,
    scale_min: float | None = None,
    scale_max: float | None = None,
    *,
    unit: str | None = None,
    task: str | None = None,
    period: float | None = None,
    count_step: float | None = None,
    sigma: float = SIGMA,
    format_weight: float = FORMAT_WEIGHT,
) -> Score:
    """Score a reply against a row's `answer`: HH:MM for a clock, a number for a gauge, `no dial` or `unreadable`.

    A gauge also needs the ends of its scale. Given its `unit`, a number in another unit is no answer.
    Given a `period`, such as 360 for a compass, the error is measured the shorter way round.
    Given a `count_step`, as meters have, the error is the share of the answer's digits that it reaches into.
    A row that asks for anything but the reading needs its `task`.
    """
    if sigma <= 0 or not 0 <= format_weight <= 1:
        raise ValueError("sigma must be above 0, and format_weight from 0 to 1.")
    if task is not None and task not in TASKS:
        raise ValueError(f"'{task}' is not a task. The tasks are: {', '.join(TASKS)}.")
    units = (unit,) if unit else ()
    is_in_words = not re.search(r"\d", answer)
    if is_in_words and (reason := reason_to_decline(answer)):
        credit = _credit_for_declining(reply, reason, units)
        return Score(credit, credit, credit)
    if task and (is_in_words or not asks_for_reading(task)):
        extent = None if scale_min is None or scale_max is None else abs(scale_max - scale_min)
        # The whole range of geared dials is so wide that any near number would pass.
        extent = extent and min(extent, _STEPS_OF_A_SCALE * count_step) if count_step else extent
        judgement = judge_task(reply, task, Asked(answer, extent, unit))
        # A wrong word earns only what a well-formed reply does, whatever sigma is.
        state = closeness(judgement.error, sigma) if judgement.error < 1 else 0.0
        return _weighted(state, judgement.is_well_formed, format_weight)
    if ":" in answer:
        error = _time_error(reply, answer)
    else:
        error = _reading_error(reply, answer, scale_min, scale_max, units, period)
        if error and count_step and scale_min is not None and scale_max is not None:
            error = _share_of_digits(error, abs(scale_max - scale_min) / count_step)
    if error is None:
        return Score(0.0, 0.0, 0.0)
    return _weighted(closeness(error, sigma), is_bare(reply) or has_marker(reply), format_weight)


def closeness(error: float, sigma: float = SIGMA) -> float:
    """Return 1 for no error, falling towards 0 as a bell curve of width `sigma`."""
    return math.exp(-(error**2) / (2 * sigma**2))


def _weighted(state: float, is_well_formed: bool, format_weight: float) -> Score:
    well_formed = float(is_well_formed)
    return Score((1 - format_weight) * state + format_weight * well_formed, state, well_formed)


def _credit_for_declining(reply: str, reason: str, units: tuple[str, ...]) -> float:
    """Return 1 for the right reason to give no reading, a half for the other reason, and 0 for any other reply."""
    parsed = parse_reply(reply, "gauge", units)
    if not parsed.declines:
        return 0.0
    return 1.0 if parsed.how == reason else _CREDIT_FOR_THE_WRONG_REASON


def _time_error(reply: str, answer: str) -> float | None:
    """Return the sum of the turns that would bring both hands into place, from 0 to 1."""
    truth = parse_reply(answer, "clock").value
    if truth is None:
        raise ValueError(f"The answer '{answer}' is not a time from 00:00 to 24:00, such as 10:10.")
    time = parse_time(reply)
    if time is None:
        return None
    return sum(_shorter_way((time - truth) * speed, 360) for speed in _HAND_DEGREES_PER_MINUTE) / 360


def _reading_error(
    reply: str, answer: str, low: float | None, high: float | None, units: tuple[str, ...], period: float | None
) -> float | None:
    """Return the error as a share of the scale's range, from 0 to 1."""
    if period is not None and not 0 < period < math.inf:
        raise ValueError(f"period must be above 0, not {period}.")
    extent = period if low is None or high is None else high - low
    if extent is None:
        raise ValueError(f"The gauge answer '{answer}' needs scale_min and scale_max to be scored.")
    if not 0 < abs(extent) < math.inf:
        raise ValueError(f"scale_min and scale_max must be two different numbers, not {low} and {high}.")
    reading = parse_reading(reply, units)
    if reading is None:
        return None
    gap = reading - answer_as_number(answer)
    distance = _shorter_way(gap, period) if period else abs(gap)
    return min(1.0, distance / abs(extent))


def _share_of_digits(share_of_range: float, counts: float) -> float:
    """Return how far up the digits of a counter with so many counts an error reaches, from 0 to 1."""
    return math.log1p(share_of_range * counts) / math.log1p(counts)


def answer_as_number(answer: str) -> float:
    """Return the number in a gauge row's `answer`, which some languages write with a decimal comma."""
    is_unmistakable = not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", answer)
    return float(answer.replace(",", ".") if is_unmistakable else answer)


def _shorter_way(gap: float, period: float) -> float:
    """Return the distance that a gap comes to on a circle."""
    return abs((gap + period / 2) % period - period / 2)
