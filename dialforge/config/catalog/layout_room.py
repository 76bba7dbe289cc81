"""Check that the dials of a layout keep clear of each other and stay on the face, and find the picture they need."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.config.catalog.layout_models import DIRECTION_DEG, DialModel, LayoutModel
from dialforge.spec.quantity import DRUM_HALF_WIDTH, LARGEST_SMALL_DIAL
from dialforge.spec.style import Outline

TALLEST_NUMERAL = 0.36  # on a round dial, in its radii
TALLEST_ON_A_LINE = 0.12
USUAL_RADIUS = 0.32  # of a dial in a picture, as a share of the picture's shorter side
_SCALE_WIDTH = 0.26  # what the marks and numerals of a large dial take
_BESIDE_A_TUBE = 0.1  # the least that a line's marks and numerals take
_ROOM_FOR_NUMERALS = 0.11  # a small picture makes numerals taller, and beyond this they would crowd other dials
_SLACK = 0.005
_CIRCLES = 48
# At the usual radius. Near views are a third larger.
_LEAST_NUMERAL_PX = 6.5
_LEAST_DIVISION_PX = 3.0


class _Room(NamedTuple):
    """What one dial covers."""

    key: str
    circles: Array  # x, y and radius


def radius_px_in(opening: Outline, side_px: float) -> float:
    """Return how many pixels one unit of length usually spans, in a picture whose shorter side is so long."""
    return USUAL_RADIUS * side_px * 2 / max(opening.left + opening.right, 1 + opening.bottom)


def check_room(layout: LayoutModel, key: str, openings: Sequence[Outline]) -> None:
    """Raise ValueError, naming keys that start with `key`, if two dials overlap or one leaves an opening."""
    rooms = [
        _Room(f"{key}.quantities.{quantity_number}.dials.{row_number}", _circles_of(dial))
        for quantity_number, quantity in enumerate(layout.quantities)
        for row_number, row in enumerate(quantity.dials)
        for dial in row.in_row()
        if dial.printed
    ]
    for room in rooms:
        if not all(_holds(opening, room.circles) for opening in openings):
            raise ValueError(f"{room.key} leaves the face. Move it, make it smaller, or widen the housing's opening.")
    for first, second in combinations(rooms, 2):
        if not _overlap(first.circles, second.circles):
            continue
        if first.key == second.key:
            raise ValueError(f"the dials of {first.key} overlap. Lengthen its 'every', or lower its 'radius'.")
        raise ValueError(f"{second.key} overlaps {first.key}. Change the 'at' or the 'radius' of one.")


def least_side_px(layout: LayoutModel, opening: Outline) -> int:
    """Return the shortest side of a picture in which all that is asked of a layout can be read."""
    needs = [0.0]  # pixels for a unit of length
    for dial in (dial for quantity in layout.quantities if not quantity.test for dial in quantity.finest_first):
        tallest = {"arc": TALLEST_NUMERAL * dial.radius, "drum": 1.3 * dial.radius, "line": TALLEST_ON_A_LINE}
        needs.append(_LEAST_NUMERAL_PX / min(_ROOM_FOR_NUMERALS, tallest[dial.path]))
        if dial.turn and dial.path == "arc":
            coarsest = dial.scales(unit="")[-1]
            needs.append(_LEAST_DIVISION_PX / (2 * math.pi * dial.radius * coarsest.step / dial.turn))
    return math.ceil(max(needs) / radius_px_in(opening, 1))


def _circles_of(dial: DialModel) -> Array:
    """Return circles that cover the print of a dial. A large one leaves its middle free, and the gap in its sweep."""
    along = np.linspace(-0.5, 0.5, _CIRCLES)
    if dial.path == "drum":
        return np.array([(*dial.at, DRUM_HALF_WIDTH * dial.radius)])
    if dial.path == "line":
        angles = np.full(_CIRCLES, DIRECTION_DEG[dial.direction])
        distances = along * dial.length
        radius = dial.tube[1] + _BESIDE_A_TUBE
    elif dial.radius <= LARGEST_SMALL_DIAL:
        return np.array([(*dial.at, dial.radius)])
    else:
        radius = min(_SCALE_WIDTH, 0.3 * dial.radius) / 2
        distances = np.full(_CIRCLES, dial.radius - radius)
        first, last = _angles_of(dial)
        angles = (first + last) / 2 + along * (last - first)
    x, y = distances * np.sin(np.radians(angles)), distances * np.cos(np.radians(angles))
    return np.column_stack([x + dial.at[0], y + dial.at[1], np.full(_CIRCLES, radius)])


def _angles_of(dial: DialModel) -> tuple[float, float]:
    """Return the angles between which a round dial's scale may lie."""
    sweep = 360 if dial.turn else dial.sweep_deg[1]
    if dial.turn or dial.start_deg is None:
        return -sweep / 2, sweep / 2
    first, last = dial.start_deg
    return (first - sweep, last) if dial.reversed else (first, last + sweep)


def _overlap(first: Array, second: Array) -> bool:
    distances = np.hypot(first[:, None, 0] - second[:, 0], first[:, None, 1] - second[:, 1])
    return bool((distances < first[:, None, 2] + second[:, 2] - _SLACK).any())


def _holds(opening: Outline, circles: Array) -> bool:
    """Return whether circles lie within an opening. All but a round one are taken for a box."""
    low, high = np.array([-opening.left, -opening.bottom]), np.array([opening.right, 1.0])
    room = (high - low) / 2 - circles[:, 2:] + _SLACK
    if (room <= 0).any():
        return False
    reach = np.abs(circles[:, :2] - (low + high) / 2) / room
    return bool(np.linalg.norm(reach, ord=2 if opening.shape == "round" else np.inf, axis=1).max() <= 1)
