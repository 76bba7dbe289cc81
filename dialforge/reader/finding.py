"""What the user wants read, and what is found of one quantity before it is judged and worded."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.reader.scales.units import Unit, conversion


class Wanted(NamedTuple):
    """What the user has told of the instrument."""

    instrument: str | None = None
    unit: Unit | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Indication:
    """One dial, straight scale or drum as it lies in the picture. Profiles and drawings are made from these."""

    marks: Array = field(default_factory=lambda: np.zeros((0, 3)))  # each has its x, its y and its value
    centre: Array | None = None  # of a round dial
    tips: tuple[Array, ...] = ()  # where its indicators were read
    window: Array | None = None  # the corners of a drum's
    turn: float | None = None

    def times(self, factor: float, offset: float = 0) -> "Indication":
        """Return it with its values in another unit."""
        return replace(self, marks=self.marks * (1, 1, factor) + (0, 0, offset), turn=self.turn and self.turn * factor)

    @property
    def points(self) -> Array:
        """All its pixels."""
        parts = (self.marks[:, :2], self.centre, self.window, *self.tips)
        return np.concatenate([np.reshape(part, (-1, 2)) for part in parts if part is not None])


@dataclass(frozen=True)
class Finding:
    """A quantity's value, or the problem that keeps it from having one."""

    rule: str  # how its indications make the value: clock, gauge, compass, coarse_and_fine or register
    value: float | None = None
    confidence: float = 0
    problem: str | None = None
    unit: Unit | None = None
    has_evident_unit: bool = False  # the face shows its unit
    low: float | None = None
    high: float | None = None
    resolution: float | None = None  # the step that its value is written to. None: about a thousandth of its range
    indications: tuple[Indication, ...] = ()
    caveat: str | None = None  # what has been assumed to get its value

    def in_unit(self, unit: Unit) -> "Finding":
        """Return it in a unit of the same dimension. If it has no unit, it is taken to be in that one."""
        factor, offset = conversion(self.unit or unit, unit)
        value, low, high = (None if one is None else factor * one + offset for one in (self.value, self.low, self.high))
        return replace(
            self,
            value=value,
            low=low,
            high=high,
            unit=unit,
            resolution=self.resolution and self.resolution * factor,
            indications=tuple(one.times(factor, offset) for one in self.indications),
        )
