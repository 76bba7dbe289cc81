"""Find where the instruments of a picture may be."""

import math
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.reader.networks.outputs import FINDER_STRIDE, SIDE_MULTIPLE
from dialforge.reader.networks.peaks import chances, peaks_of
from dialforge.reader.networks.views import Pyramid, moved
from dialforge.reader.networks.weights import Network

# The picture is looked at with its longer side at each of these sizes. Each look keeps boxes up to so many pixels.
_LOOKS = ((192, math.inf), (352, 200), (672, 80))
_LEAST_SCORE = 0.12
_MOST_BOXES = 24
_MOST_OVERLAP = 0.6  # of the smaller of two boxes


class Candidate(NamedTuple):
    """A box that may hold an instrument's marks."""

    centre: Array
    size: Array  # its width and its height, in pixels
    score: float

    def overlap(self, other: "Candidate") -> float:
        """Return the share of the smaller of two boxes that lies in both."""
        shared = (self.size + other.size) / 2 - np.abs(self.centre - other.centre)
        shared = np.minimum(shared, np.minimum(self.size, other.size)).clip(0)
        return float(shared.prod() / min(self.size.prod(), other.size.prod()))


def find_candidates(network: Network, picture: Pyramid) -> list[Candidate]:
    """Return the likeliest boxes, best first. No two of them overlap much."""
    found: list[Candidate] = []
    for side, largest in _LOOKS:
        # A small picture has nothing more to show when it is enlarged further.
        if not found or side <= 2.5 * picture.size.max():
            found += _found_at(network, picture, side, largest)
    kept: list[Candidate] = []
    for candidate in sorted(found, key=lambda one: -one.score * one.size.max() ** 0.15):
        if all(candidate.overlap(other) < _MOST_OVERLAP for other in kept):
            kept.append(candidate)
    return kept[:_MOST_BOXES]


def _found_at(network: Network, picture: Pyramid, side: int, largest: float) -> list[Candidate]:
    shrinking = picture.size.max() / side
    padded = np.ceil(picture.size / shrinking / SIDE_MULTIPLE - 1e-6).astype(int) * SIDE_MULTIPLE
    reach = shrinking * padded / 2
    pixels = picture.cut(moved(*picture.size / 2) @ np.diag([*reach, 1]), tuple(padded.tolist()))
    ((maps,),) = network(pixels[None])
    cell_px = shrinking * FINDER_STRIDE
    found = []
    # Whether it is a clock or a gauge is left to the face network, which sees it from close by.
    for peak in peaks_of(chances(maps[:2]).sum(axis=0), _LEAST_SCORE, _MOST_BOXES):
        cells = np.exp(maps[2:, peak.row, peak.column].clip(-1, 5)).astype(float)
        if cells.max() * FINDER_STRIDE <= largest:
            centre = picture.size / 2 - reach + cell_px * (peak.place + 0.5)
            found.append(Candidate(centre, cell_px * cells, min(1.0, peak.height)))
    return found
