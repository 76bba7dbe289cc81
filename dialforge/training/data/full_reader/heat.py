"""Draw the maps that a network is taught: bells of heat at points and along lines. Places are in cells."""

import math

import numpy as np

from dialforge.common.arrays import Array

Window = tuple[slice, slice]
_DEVIATIONS_DRAWN = 3


def bell(shape: tuple[int, ...], point: Array, deviation: float) -> tuple[Window, Array]:
    """Return the rows and columns that a bell about a point covers, and its heights there. They may be none."""
    window, across, down = _around(shape, point, point, deviation)
    return window, np.exp((across * across + down * down) / (-2 * deviation**2))


def draw_point(heat: Array, point: Array, deviation: float) -> tuple[Window, Array]:
    """Raise a map to a bell about a point, and return the bell."""
    window, heights = bell(heat.shape, point, deviation)
    np.maximum(heat[window], heights, out=heat[window])
    return window, heights


def draw_line(heat: Array, start: Array, end: Array, deviation: float) -> None:
    """Raise a map to a ridge between two points."""
    window, across, down = _around(heat.shape, start, end, deviation)
    x, y = end - start
    along = np.clip((across * x + down * y) / (x * x + y * y + 1e-9), 0, 1)
    heights = np.exp((np.square(across - along * x) + np.square(down - along * y)) / (-2 * deviation**2))
    np.maximum(heat[window], heights, out=heat[window])


def set_values(maps: Array, weights: Array, under: tuple[Window, Array], values: list[float]) -> None:
    """Give some maps their values under a bell, wherever no other bell is higher. The bell is their weight."""
    (rows, columns), heights = under
    is_highest = heights > weights[0, rows, columns]
    maps[:, rows, columns][:, is_highest] = np.array(values)[:, None]
    weights[:, rows, columns][:, is_highest] = heights[is_highest]


def _around(shape: tuple[int, ...], start: Array, end: Array, deviation: float) -> tuple[Window, Array, Array]:
    """Return the window about two points, and how far its columns and its rows are from the first."""
    reach = _DEVIATIONS_DRAWN * deviation

    def span(axis: int) -> slice:
        low, high = sorted((start[axis], end[axis]))
        first = min(max(0, math.ceil(low - reach)), shape[1 - axis])
        return slice(first, max(first, min(shape[1 - axis], math.floor(high + reach) + 1)))

    columns, rows = span(0), span(1)
    across = np.arange(columns.start, columns.stop) - start[0]
    down = np.arange(rows.start, rows.stop)[:, None] - start[1]
    return (rows, columns), across, down
