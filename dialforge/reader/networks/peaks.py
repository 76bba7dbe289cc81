"""Find the peaks of a map of heat."""

from typing import NamedTuple

import cv2
import numpy as np

from dialforge.common.arrays import Array

_NEIGHBOURS = np.array([-1, 0, 1])


class Peak(NamedTuple):
    """A cell that is higher than those around it."""

    column: int
    row: int
    place: Array  # its column and row, to a fraction of a cell
    height: float


def chances(logits: Array) -> Array:
    """Return the chances that these logits stand for."""
    result: Array = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return result


def peaks_of(heat: Array, least: float, most: int, reach: int = 1) -> list[Peak]:
    """Return the highest cells that reach `least`, and that no cell within `reach` of them exceeds."""
    highest_around = cv2.dilate(heat, np.ones((2 * reach + 1, 2 * reach + 1), np.uint8))
    rows, columns = np.nonzero((heat >= highest_around) & (heat >= least))
    order = np.argsort(-heat[rows, columns], kind="stable")[:most]
    padded = np.pad(heat, 1, mode="edge")
    peaks = []
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        around = padded[row : row + 3, column : column + 3]
        weights = around - around.min() + 1e-9
        offset = np.array([weights.sum(axis=0) @ _NEIGHBOURS, weights.sum(axis=1) @ _NEIGHBOURS]) / weights.sum()
        peaks.append(Peak(column, row, np.add(offset, (column, row)), float(heat[row, column])))
    return peaks
