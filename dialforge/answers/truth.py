"""What the reward must know of a row, and its form as one string for trainers that pass nothing else."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from dialforge.answers.requests import DECLINING
from dialforge.answers.tasks import TASKS, asks_for_reading

_PACKED_TASK = re.compile(r"(?:task (?P<task>\w+) )?(?P<rest>.*)", re.DOTALL)
_PACKED_GAUGE = re.compile(
    r"(?P<answer>.*?) \[(?P<low>[^,\]]+),(?P<high>[^,\]]+)\](?: period (?P<period>[\d.]+))?"
    r"(?: count_step (?P<count_step>[\d.]+))?(?: (?P<unit>.*))?",
    re.DOTALL,
)


class Truth(NamedTuple):
    """The fields are named as a row's columns, and as the arguments of `score`."""

    answer: str
    scale_min: float | None = None
    scale_max: float | None = None
    unit: str | None = None
    period: float | None = None
    task: str | None = None
    count_step: float | None = None

    def updated_from(self, columns: Mapping[str, Any]) -> "Truth":
        """Return a copy with each field that the columns hold a value for."""
        given = {name: columns[name] for name in self._fields if columns.get(name) is not None}
        # A user's own data may have a column of this name that means something else.
        if str(given.get("task")) not in TASKS:
            given.pop("task", None)
        # Exports write 0 for these where a row has none.
        given = {name: value for name, value in given.items() if value or name not in ("period", "count_step")}
        return self._replace(**given)

    def pack(self) -> str:
        """Write it as `08:05`, `47.5 [0, 100] psi`, `350 [0, 360] period 360 °` or `task zone red [0, 10] bar`."""
        explains_itself = self.answer in DECLINING.values() or re.search(r"\d", self.answer)
        if self.task and not (asks_for_reading(self.task) and explains_itself):
            return f"task {self.task} {self._replace(task=None).pack()}"
        if ":" in self.answer or self.scale_min is None or self.scale_max is None:
            return self.answer
        parts = [self.answer, f"[{_plain_digits(self.scale_min)}, {_plain_digits(self.scale_max)}]"]
        if self.period:
            parts.append(f"period {_plain_digits(self.period)}")
        if self.count_step:
            parts.append(f"count_step {_plain_digits(self.count_step)}")
        if self.unit:
            parts.append(self.unit)
        return " ".join(parts)


def truth_of(row: Mapping[str, Any]) -> Truth:
    """Return the truth of a row."""
    return Truth(row["answer"]).updated_from(row)


def unpack_truth(packed: str) -> Truth:
    """Read what `Truth.pack` wrote."""
    parts = _PACKED_TASK.fullmatch(packed)
    assert parts is not None
    gauge = _PACKED_GAUGE.fullmatch(parts["rest"])
    if not gauge:
        return Truth(parts["rest"], task=parts["task"])
    period, count_step = (float(gauge[name]) if gauge[name] else None for name in ("period", "count_step"))
    ends = float(gauge["low"]), float(gauge["high"])
    return Truth(gauge["answer"], *ends, gauge["unit"], period, parts["task"], count_step)


def _plain_digits(number: float) -> str:
    """Write a number with no exponent and no trailing zeros."""
    return f"{Decimal(str(number + 0.0)).normalize():f}"
