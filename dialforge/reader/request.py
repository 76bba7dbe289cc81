"""What a user tells the reader, checked once before any picture is opened."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.errors import BadItem, InputError, suggest
from dialforge.instruments.readings import NUMBER, READING_KINDS
from dialforge.reader.reading import Box


@dataclass(frozen=True)
class Request:
    """The flags of `read` that say what to read. Creating one raises if they contradict each other."""

    instrument: str | None = None
    unit: str | None = None
    low: float | None = None
    high: float | None = None
    box: Box | None = None
    min_confidence: float | None = None  # None: the model's own default
    every_one: bool = False  # all quantities of the picture, and not only the most prominent

    def __post_init__(self) -> None:
        if (self.low is None) != (self.high is None):
            raise InputError("Give --min and --max together.")
        if self.low is not None and self.high is not None and not 0 < self.high - self.low < 1e15:
            raise InputError(f"--min {self.low:g} must be a number below --max {self.high:g}.")
        if self.instrument and self.instrument not in READING_KINDS:
            raise InputError(f"There is no instrument '{self.instrument}'. {suggest(self.instrument, READING_KINDS)}")
        if self.instrument and self.describes_scale and not READING_KINDS[self.instrument].has_own_scale:
            raise InputError(f"--min, --max and --unit are for gauges, not for --instrument {self.instrument}.")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError("--min-confidence must be from 0 to 1.")

    @property
    def describes_scale(self) -> bool:
        """Whether it gives a range or a unit."""
        return self.low is not None or bool(self.unit)

    @property
    def instrument_meant(self) -> str | None:
        """The instrument that it names or implies, if any."""
        return self.instrument or (NUMBER.instrument if self.describes_scale else None)


def parse_box(given: str | Sequence[float]) -> Box:
    """Parse the value of `--box`, or check four numbers."""
    try:
        parts = given.strip("[]() ").replace(",", " ").split() if isinstance(given, str) else given
        left, top, right, bottom = map(float, parts)
    except (TypeError, ValueError):
        raise InputError(f"--box {given}: write four numbers of pixels, as X0,Y0,X1,Y1.") from None
    box = (left, top, right, bottom)
    if not (all(map(math.isfinite, box)) and left < right and top < bottom):
        raise InputError(f"--box {given}: X0 must be below X1, and Y0 below Y1. They are corners, not a size.")
    return box


def part_in_picture(box: Box, size: tuple[int, int]) -> Array:
    """Return the top left and the bottom right of a box within a picture, or raise `BadItem` if it lies outside."""
    corners = np.clip(np.reshape(box, (2, 2)), 0, size)
    if (corners[1] - corners[0]).min() < 2:
        raise BadItem(f"--box holds nothing of this picture, which is {size[0]} by {size[1]} pixels")
    return corners
