"""Hold the small facts about colour that painting, sampling and the legibility checks share."""

import numpy as np

from dialforge.spec.material import Color

# These are the shares of encoded red, green and blue in brightness.
RED_WEIGHT, GREEN_WEIGHT, BLUE_WEIGHT = 0.3, 0.59, 0.11
BRIGHTNESS = np.array([RED_WEIGHT, GREEN_WEIGHT, BLUE_WEIGHT], np.float32)
WHITEST_PAINT = 0.92  # no albedo is higher


def shade(color: Color, factor: float) -> Color:
    """Return a darker or a lighter shade of a colour, never whiter than paint can be."""
    red, green, blue = (round(min(WHITEST_PAINT, channel * factor), 4) for channel in color)
    return red, green, blue


def to_bytes(color: Color) -> list[int]:
    """Return a colour's channels as levels from 0 to 255, without any tone curve."""
    return [min(255, round(channel * 255)) for channel in color]
