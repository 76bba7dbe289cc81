"""What a row of labels becomes, whichever kind of file it came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dialforge.common.errors import BadItem
from dialforge.dataset.schema import Row
from dialforge.instruments import clock
from dialforge.instruments.readings import NUMBER, TIME, ReadingKind
from dialforge.instruments.rules import RULES


@dataclass(frozen=True)
class LabelledPhoto:
    """A photograph that has been found but not yet opened, with what its row of the labels says."""

    row: int  # its number in the labels
    id: str
    label: Row  # the dataset's columns that say what the dial reads
    load: Callable[[], bytes]  # returns the picture file's content
    group: str | None = None
    split: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # goes to the column `extra`


class BadRow(NamedTuple):
    """A row of the labels that cannot be imported. The fields are the keys of the manifest's `skipped`."""

    row: int
    file: str
    reason: str


def clock_label(minutes: float) -> Row:
    """Return the label's columns for a time in minutes past midnight or noon."""
    scale = {"scale_min": 0.0, "scale_max": float(clock.MINUTES), "scale_step": 1.0}
    return _label(TIME, float(minutes % clock.MINUTES), None) | scale


def gauge_label(value: float, low: float | None, high: float | None, unit: str | None) -> Row:
    """Return the label's columns for a reading on a scale from `low` to `high`."""
    return _label(NUMBER, value, unit) | {"scale_min": low, "scale_max": high}


def rule_columns(label: Row, rule_name: str, step: float | None) -> Row:
    """Return the columns that a gauge's label gains from the rule that it is read by, which must be in `RULES`."""
    rule = RULES[rule_name]
    if rule.kind.instrument != label["instrument"]:
        raise BadItem(f"the rule '{rule_name}' does not read a {label['instrument']}")
    columns: Row = {"rule": rule_name}
    if rule.is_geared:
        if step is None or step <= 0:
            raise BadItem(f"the rule '{rule_name}' needs a step above 0: the least change in a reading")
        columns |= {"count_step": step, "scale_step": step}
    if rule.goes_round:
        columns["period"] = label["scale_max"] - label["scale_min"]
    return columns


def _label(kind: ReadingKind, value: float, unit: str | None) -> Row:
    return {
        "instrument": kind.instrument,
        "value": value,
        "unit": unit,
        "answer": kind.format(value),
        "prompt": kind.question(unit),
    }
