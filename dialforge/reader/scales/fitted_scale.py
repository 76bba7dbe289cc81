"""A scale as the reader knows it: some values, and their positions."""

from dataclasses import dataclass, replace

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import signed_turn


@dataclass(frozen=True)
class FittedScale:
    """Values that rise, and positions that all rise or all fall. Between them, and beyond them, it runs straight."""

    values: Array
    positions: Array  # on a round scale these are degrees, which go on past 360 so that they never jump
    is_round: bool = True
    turn: float | None = None  # the value of a whole turn, if it goes all the way round from 0
    support: float = 0  # about how many numerals speak for it
    distance: float = 1  # of its numerals, as in `Numeral`

    @property
    def low(self) -> float:
        return float(self.values[0])

    @property
    def high(self) -> float:
        return self.turn or float(self.values[-1])

    def value_at(self, position: float) -> float:
        """Return the value at a position. One in the gap of a round scale belongs to the nearer end."""
        order = np.argsort(self.positions)
        value = _extended(self._unwrapped(position), self.positions[order], self.values[order])
        return value % self.turn if self.turn else value

    def position_of(self, value: float) -> float:
        """Return where a value lies."""
        return _extended(value, self.values, self.positions)

    def steps_beyond(self, position: float) -> float:
        """Return how far a position is past the last numeral, or if negative before the first, in usual steps."""
        value = self.value_at(position)
        return float((value - np.clip(value, self.low, self.high)) / self.step)

    @property
    def step(self) -> float:
        """The usual difference between neighbouring numerals."""
        return float(np.sort(np.diff(self.values))[(len(self.values) - 2) // 2])

    def times(self, factor: float, offset: float = 0) -> "FittedScale":
        """Return the scale with its values multiplied by a positive factor."""
        return replace(self, values=self.values * factor + offset, turn=self.turn and self.turn * factor)

    def _unwrapped(self, position: float) -> float:
        middle = (self.positions[0] + self.positions[-1]) / 2
        return float(middle + signed_turn(position - middle)) if self.is_round else position


def _extended(x: float, xs: Array, ys: Array) -> float:
    after = int(np.clip(np.searchsorted(xs, x), 1, len(xs) - 1))
    return float(ys[after - 1] + (x - xs[after - 1]) * (ys[after] - ys[after - 1]) / (xs[after] - xs[after - 1]))
