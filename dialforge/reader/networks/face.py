"""Straighten an instrument's face, and map its parts. Points are in the square of the view, from -1 to 1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.reader.networks import outputs
from dialforge.reader.networks.outputs import FACE_MAPS, FACE_REACH, FACE_SIDE
from dialforge.reader.networks.peaks import Peak, chances, peaks_of
from dialforge.reader.networks.views import (
    Pyramid,
    cell_centres,
    directions,
    evenly_exposed,
    from_cells,
    square_view,
)
from dialforge.reader.networks.weights import Network

RAY_ANGLES = np.arange(outputs.RAY_COUNT) * 360 / outputs.RAY_COUNT
_CELLS = 112  # of the grid on which the maps of several looks are averaged
_LENGTH_MAPS = [number for number, name in enumerate(FACE_MAPS) if name.startswith("log_")]
_FEWEST_CELLS_OF_A_FACE = 12
_MOST_STRETCH = 4  # a straightening that stretches or shrinks by more than this has gone wrong
_LOGIT_UNDER_A_POINTER = -2.5
_POINTER_HALF_WIDTH = 0.045


class Glance(NamedTuple):
    """What one look at a face tells of its place and its kind."""

    view: Array  # the straightened view that the look points to
    kinds: dict[str, float]  # the chance of each of `KINDS`


def glance(network: Network, picture: Pyramid, view: Array) -> Glance:
    """Look at a view once."""
    _, (shifts,), (logits,) = network(evenly_exposed(picture.cut(view, (FACE_SIDE, FACE_SIDE)))[None])
    kinds = np.exp(logits - logits.max())
    return Glance(view @ _straightening(shifts), dict(zip(outputs.KINDS, (kinds / kinds.sum()).tolist(), strict=True)))


def view_of_box(centre: Array, size: Array) -> Array:
    """Return the view for a first look at the instrument whose marks are in a box."""
    return square_view(centre, 1.08 * FACE_REACH * size.max() / 2)


def _straightening(shifts: Array) -> Array:
    """Return the straightened view within the present one, or no change if the shifts make no sense.

    It is affine. Perspective does not change the directions from a pivot, and its errors would grow with each look.
    """
    here = cell_centres(shifts.shape[-1])
    there = here + shifts.transpose(1, 2, 0)
    is_on_face = np.linalg.norm(there, axis=-1) < 0.85
    if is_on_face.sum() < _FEWEST_CELLS_OF_A_FACE:
        return np.eye(3)
    known = np.column_stack([there[is_on_face], np.ones(is_on_face.sum())])
    fitted = np.vstack([np.linalg.lstsq(known, here[is_on_face], rcond=None)[0].T, (0, 0, 1)])
    most, least = np.linalg.svd(fitted[:2, :2], compute_uv=False)
    is_sensible = np.linalg.det(fitted) > 0 and least > 1 / _MOST_STRETCH and most < _MOST_STRETCH
    return fitted if is_sensible else np.eye(3)


class Spot(NamedTuple):
    """A peak of one of the maps of heat."""

    point: Array
    score: float
    values: dict[str, float]  # of `VALUE_MAPS`, with lengths in the view's units


class FaceMaps:
    """The face network's maps of one view, averaged over looks of several sizes."""

    def __init__(self, network: Network, picture: Pyramid, view: Array, sides: Sequence[int]) -> None:
        self.view = view
        looks = {side: _look(network, picture, view, side) for side in sides}
        mean = np.mean(list(looks.values()), axis=0)
        # In a look that is larger than those of its training, the network takes a dial for smaller than it is.
        radius = FACE_MAPS.index("log_radius")
        mean[..., radius] = looks[min(sides, key=lambda side: abs(side - FACE_SIDE))][..., radius]
        self._maps = dict(zip(FACE_MAPS, np.ascontiguousarray(mean.transpose(2, 0, 1)), strict=True))

    def spots(self, names: Sequence[str], least: float, most: int) -> list[Spot]:
        """Return the peaks of the sum of some maps of heat, highest first."""
        heat = np.sum([chances(self._maps[name]) for name in names], axis=0)
        return [self._spot(peak) for peak in peaks_of(heat, least, most, reach=2)]

    def heat_at(self, name: str, points: Array) -> Array:
        """Return a map's heat at a grid of points."""
        return chances(_sampled(self._maps[name], points))

    def rays(self, pointer: str, pivot: Array, radius: float, covered: Sequence[Array] = ()) -> Array:
        """Return the logits of a pointer's map along each ray from a pivot.

        `covered` holds the two ends of other pointers, which must not be taken for this one.
        """
        reaches = radius * np.linspace(*outputs.RAY_SPAN, outputs.RAY_POINTS)
        points = pivot + directions(RAY_ANGLES)[:, None] * reaches[:, None]
        logits = _sampled(self._maps[pointer], points)
        for start, end in covered:
            along = ((points - start) @ (end - start) / np.sum(np.square(end - start))).clip(0, 1)
            is_under = np.linalg.norm(points - start - along[..., None] * (end - start), axis=-1) < _POINTER_HALF_WIDTH
            logits[is_under] = np.minimum(logits[is_under], _LOGIT_UNDER_A_POINTER)
        return logits

    def _spot(self, peak: Peak) -> Spot:
        values = {}
        for name in outputs.VALUE_MAPS:
            value = float(self._maps[name][peak.row, peak.column])
            values[name.removeprefix("log_")] = math.exp(min(value, 1)) if name.startswith("log_") else value
        return Spot(project(from_cells((_CELLS, _CELLS)), peak.place), min(1.0, peak.height), values)


def _look(network: Network, picture: Pyramid, view: Array, side: int) -> Array:
    """Return the maps of one look at a view, by row, column and map, on the grid that all looks share."""
    (maps,), _, _ = network(evenly_exposed(picture.cut(view, (side, side)))[None])
    maps[_LENGTH_MAPS] += math.log(2 / maps.shape[-1])
    resized: Array = cv2.resize(maps.transpose(1, 2, 0), (_CELLS, _CELLS), interpolation=cv2.INTER_CUBIC)
    return resized


def _sampled(values: Array, points: Array) -> Array:
    cells = ((points + 1) * _CELLS / 2 - 0.5).astype(np.float32)
    return cv2.remap(values, cells[..., 0], cells[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
