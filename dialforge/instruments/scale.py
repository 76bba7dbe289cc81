"""A gauge's scale says which value lies at which angle, and where the marks are."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

# A round number this close to an end of the scale, in label steps, would print over that end's label.
_CROWDED_GAP = 0.6
ScalePath = Literal["arc", "line", "drum"]


class Tick(NamedTuple):
    """One mark of a scale."""

    value: float
    angle_deg: float
    labelled: bool


@lru_cache(maxsize=4096)
def exact(number: float) -> Decimal:
    """Return the decimal that a person wrote, such as 0.1, and not the nearest binary fraction."""
    return Decimal(repr(float(number) + 0.0))  # the cache cannot tell the two zeros apart


@lru_cache(maxsize=4096)
def decimals(number: float) -> int:
    """Return how many digits a number needs after its decimal point."""
    return max(0, -int(exact(number).normalize().as_tuple().exponent))


def format_number(number: float, places: int | None = None) -> str:
    """Write a number in plain digits, never with an exponent or as a negative zero."""
    places = decimals(number) if places is None else places
    return f"{round(number, places) + 0.0:.{places}f}"


@lru_cache(maxsize=4096)
def is_multiple(number: float, step: float) -> bool:
    """Return whether a number is a whole multiple of the step, in exact decimals."""
    return exact(number) % exact(step) == 0


@lru_cache(maxsize=1024)
def multiples(step: float, low: float, high: float) -> tuple[float, ...]:
    """Return the whole multiples of `step` from `low` to `high`, free of rounding drift."""
    unit = exact(step)
    first, last = math.ceil(exact(low) / unit), math.floor(exact(high) / unit)
    return tuple(float(unit * count) + 0.0 for count in range(first, last + 1))


@dataclass(frozen=True)
class Scale:
    """Values along a path. Angles are in degrees clockwise from up, and a negative sweep runs anticlockwise.

    A line sweeps no angle, and its values rise in the direction `start_deg`. A drum has its values round its rim.
    Marks lie on the multiples of `step`, on the knots and on both ends.
    """

    minimum: float
    maximum: float
    step: float
    label_step: float
    start_deg: float
    sweep_deg: float
    unit: str
    half_steps: bool = False  # the marks are far enough apart for a person to read the point between two
    knots: tuple[tuple[float, float], ...] = ()  # of an uneven scale: each numeral's value and share of the sweep
    multiplier: float = 1.0  # a numeral times this is its value
    open_ends: bool = False  # converted from another unit, so its ends are not round and have no mark
    labelled_knots: tuple[float, ...] = ()  # the values that have a numeral, where some knots have none
    path: ScalePath = "arc"
    length: float = 0.0  # of a line
    numbers_maximum: bool = False  # where the ends of a full circle meet, it prints the maximum and not the minimum

    @property
    def resolution(self) -> float:
        """The smallest difference between two readings."""
        return float(exact(self.step) / 2) if self.half_steps else self.step

    @property
    def is_full_circle(self) -> bool:
        """Whether its two ends meet."""
        return abs(self.sweep_deg) >= 360

    def share(self, value: float) -> float:
        """Return how far a value lies along the range, from 0 at the minimum to 1 at the maximum."""
        return (value - self.minimum) / (self.maximum - self.minimum)

    @property
    def tightest(self) -> float:
        """The width of its narrowest division, where an even scale's is 1."""
        slopes = (
            (far - near) / (self.share(high) - self.share(low)) for (low, near), (high, far) in pairwise(self.knots)
        )
        return min(slopes, default=1.0)

    def swept(self, value: float) -> float:
        """Return how far a value lies along the path, from 0 at the minimum to 1 at the maximum."""
        return _interpolate(self.knots, value) if self.knots else self.share(value)

    def angle(self, value: float) -> float:
        """Return the angle at which a value lies."""
        return self.start_deg + self.sweep_deg * self.swept(value)

    def place_on_line(self, value: float) -> tuple[float, float]:
        """Return where a value lies on a line, from the line's middle."""
        along = self.length * (self.swept(value) - 0.5)
        direction = math.radians(self.start_deg)
        return along * math.sin(direction), along * math.cos(direction)

    def value_at(self, angle_deg: float) -> float:
        """Return the value at an angle, which must be counted on from `start_deg` without wrapping round."""
        swept = (angle_deg - self.start_deg) / self.sweep_deg
        if self.knots:
            return _interpolate([knot[::-1] for knot in self.knots], swept)
        return self.minimum + swept * (self.maximum - self.minimum)

    def readings(self) -> tuple[float, ...]:
        """Return every state that a person can read from this scale, rising."""
        values = multiples(self.resolution, self.minimum, self.maximum)
        # On a full circle the maximum looks just like the minimum.
        return values[:-1] if self.is_full_circle and values[-1] == self.maximum else values

    def nearest_reading(self, value: float) -> float:
        """Return what a person reads when the pointer is at a value: the nearest readable step, rounding half up.

        A numeral or an end that is not a round number can be read too.
        """
        steps = _steps_and_numerals(self)
        above = min(len(steps) - 1, max(1, bisect_left(steps, value)))
        lower, upper = steps[above - 1], steps[above]
        return lower if 2 * exact(value) < exact(lower) + exact(upper) else upper

    def labels(self) -> tuple[float, ...]:
        """Return the values that are printed as numerals, rising."""
        if self.open_ends:
            return multiples(self.label_step, self.minimum, self.maximum)
        if self.knots:
            values = self.labelled_knots or tuple(value for value, _ in self.knots)
        else:
            margin = _CROWDED_GAP * self.label_step
            round_numbers = multiples(self.label_step, self.minimum, self.maximum)
            inner = [value for value in round_numbers if self.minimum + margin < value < self.maximum - margin]
            values = (self.minimum, *inner, self.maximum)
        # On a full circle the maximum would print over the minimum.
        return values[:-1] if self.is_full_circle else values

    def numeral(self, value: float) -> str:
        """Return the text that is printed for a value."""
        if self.numbers_maximum and value == self.minimum:
            value = self.maximum
        return format_number(float(exact(value) / exact(self.multiplier))).replace("-", "−")

    def ticks(self) -> tuple[Tick, ...]:
        """Return all of the marks, by rising value."""
        return _ticks(self)

    def format(self, value: float) -> str:
        """Write a reading with as many decimals as the scale can be read to, or more if a numeral has more."""
        return format_number(value, max(decimals(self.resolution), decimals(value)))

    def interval(self, value: float) -> tuple[float, float]:
        """Return the readings that a careful person might give: half a division either way, kept on the scale."""
        half = exact(self.step) / 2
        return max(self.minimum, float(exact(value) - half)), min(self.maximum, float(exact(value) + half))


def _interpolate(points: Sequence[tuple[float, float]], x: float) -> float:
    """Interpolate between points of rising x. Beyond the first and the last, the line goes straight on."""
    right = min(len(points) - 1, max(1, bisect_left(points, (x,))))
    (x0, y0), (x1, y1) = points[right - 1], points[right]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


@lru_cache(maxsize=1024)
def _steps_and_numerals(scale: Scale) -> tuple[float, ...]:
    return tuple(sorted({scale.minimum, scale.maximum, *scale.labels(), *scale.readings()}))


@lru_cache(maxsize=1024)
def _ticks(scale: Scale) -> tuple[Tick, ...]:
    labels = set(scale.labels())
    ends = () if scale.open_ends else (scale.minimum, scale.maximum)
    values = sorted({*ends, *labels, *multiples(scale.step, scale.minimum, scale.maximum)})
    return tuple(Tick(value, scale.angle(value), value in labels) for value in values)
