"""A gauge's calibration: which value lies at which angle, and where the marks are."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

# A round number this close to an end of the scale, in label steps, would print over that end's label.
_CROWDED = 0.6


class Tick(NamedTuple):
    value: float
    angle_deg: float
    labelled: bool


def exact(number: float) -> Decimal:
    """The decimal that a person wrote: 0.1, not the nearest binary fraction."""
    return Decimal(repr(float(number)))


def decimals(number: float) -> int:
    return max(0, -int(exact(number).normalize().as_tuple().exponent))


def format_number(number: float, places: int | None = None) -> str:
    """Plain digits, never an exponent or a negative zero."""
    places = decimals(number) if places is None else places
    return f"{round(number, places) + 0.0:.{places}f}"


def is_multiple(number: float, step: float) -> bool:
    return exact(number) % exact(step) == 0


@lru_cache(maxsize=1024)
def multiples(step: float, low: float, high: float) -> tuple[float, ...]:
    """The whole multiples of `step` from `low` to `high`, free of rounding drift."""
    unit = exact(step)
    first, last = math.ceil(exact(low) / unit), math.floor(exact(high) / unit)
    return tuple(float(unit * count) + 0.0 for count in range(first, last + 1))


@dataclass(frozen=True)
class Scale:
    """A linear scale. Marks lie on multiples of `step` and on both ends; a negative sweep runs anticlockwise."""

    minimum: float
    maximum: float
    step: float
    label_step: float
    start_deg: float
    sweep_deg: float
    unit: str
    half_steps: bool = False  # the marks are far enough apart for a person to read the point between two

    @property
    def resolution(self) -> float:
        return float(exact(self.step) / 2) if self.half_steps else self.step

    @property
    def is_full_circle(self) -> bool:
        return abs(self.sweep_deg) >= 360

    def share(self, value: float) -> float:
        return (value - self.minimum) / (self.maximum - self.minimum)

    def angle(self, value: float) -> float:
        return self.start_deg + self.sweep_deg * self.share(value)

    def value_at(self, angle_deg: float) -> float:
        return self.minimum + (angle_deg - self.start_deg) / self.sweep_deg * (self.maximum - self.minimum)

    def readings(self) -> tuple[float, ...]:
        """Every state that a person can read from this scale, rising."""
        values = multiples(self.resolution, self.minimum, self.maximum)
        # On a full circle the maximum looks just like the minimum.
        return values[:-1] if self.is_full_circle and values[-1] == self.maximum else values

    def labels(self) -> tuple[float, ...]:
        """The values printed as numerals, rising."""
        margin = _CROWDED * self.label_step
        round_numbers = multiples(self.label_step, self.minimum, self.maximum)
        inner = [value for value in round_numbers if self.minimum + margin < value < self.maximum - margin]
        return (self.minimum, *inner) if self.is_full_circle else (self.minimum, *inner, self.maximum)

    def ticks(self) -> tuple[Tick, ...]:
        return _ticks(self)

    def format(self, value: float) -> str:
        return format_number(value, decimals(self.resolution))

    def interval(self, value: float) -> tuple[float, float]:
        """The readings that a careful person might give: half a division either way, kept on the scale."""
        half = exact(self.step) / 2
        return max(self.minimum, float(exact(value) - half)), min(self.maximum, float(exact(value) + half))


@lru_cache(maxsize=1024)
def _ticks(scale: Scale) -> tuple[Tick, ...]:
    labels = set(scale.labels())
    values = sorted({scale.minimum, *multiples(scale.step, scale.minimum, scale.maximum), scale.maximum})
    return tuple(Tick(value, scale.angle(value), value in labels) for value in values)
