"""Find a water meter's stubby red pointer by its colour, on a dial that is too small for the face network."""

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import signed_turn
from dialforge.reader.networks.views import angles_of, cell_centres, square_view
from dialforge.reader.sight import Dial

_SIDE = 64
_LEAST_REDNESS = 0.12  # by which a pointer exceeds its dial, as a share of its own brightness
_EDGE = 0.4  # the share of that redness at which the pointer ends
_SURE_NETWORK = 0.8
_LEAST_ELONGATION = 1.25
_AREAS = (0.03, 0.45)  # the least and the most of the dial that a pointer covers


def register_pointer(dial: Dial, centre: Array) -> tuple[float, float]:
    """Return the angle of the pointer on one of a register's dials, and how sure it is."""
    needle = dial.needle
    by_colour = _red_pointer(dial, centre)
    if by_colour is None:
        return needle.angle, needle.sureness * min(1.0, 0.2 + dial.score / 0.15)
    angle, sureness = by_colour
    if needle.sureness > _SURE_NETWORK and (abs(signed_turn(needle.angle - angle)) < 15 or dial.radius_px > 35):
        return needle.angle, needle.sureness
    return angle, sureness


def _red_pointer(dial: Dial, centre: Array) -> tuple[float, float] | None:
    """Return where the red shape at a dial's centre tapers to, and how sure that is. There may be no such shape."""
    view = dial.face.maps.view @ square_view(centre, dial.radius)
    colours = cv2.GaussianBlur(dial.face.picture.cut(view, (_SIDE, _SIDE)).astype(np.float32), (0, 0), 1)
    redness = (colours[..., 0] - colours[..., 1:].mean(axis=-1)) / (colours[..., 0] + 20)
    places = cell_centres(_SIDE)
    distances = np.linalg.norm(places, axis=-1)
    redness -= np.percentile(redness[distances < 1], 30)
    hub = np.unravel_index(np.argmax(redness * (distances < 0.35)), redness.shape)
    if redness[hub] < _LEAST_REDNESS:
        return None
    _, parts = cv2.connectedComponents(((redness > _EDGE * redness[hub]) & (distances < 1)).astype(np.uint8))
    # Some pointers carry a magnet, which leaves a hole.
    shape = np.zeros((_SIDE, _SIDE), np.uint8)
    cv2.fillConvexPoly(shape, cv2.convexHull(cv2.findNonZero((parts == parts[hub]).astype(np.uint8))), [1])
    points = places[shape > 0]
    if not _AREAS[0] < len(points) / np.sum(distances < 1) < _AREAS[1]:
        return None
    points -= points.mean(axis=0)
    _, (length, width), (axis, _) = np.linalg.svd(points, full_matrices=False)
    # The pointed end reaches further from the middle than the blunt one.
    taper = np.square(points).sum(axis=1) @ points
    is_long = length > _LEAST_ELONGATION * width
    return float(angles_of(axis * np.sign(axis @ taper) if is_long else taper)), 0.9 if is_long else 0.6
