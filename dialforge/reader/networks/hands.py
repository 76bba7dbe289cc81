"""Get a second opinion on which of a clock's hands is which, from a network that sees the face unrolled."""

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.reader.networks.outputs import HANDS_REACH, HANDS_SIDE, STRIP_SIZE
from dialforge.reader.networks.views import Pyramid, directions, evenly_exposed, square_view
from dialforge.reader.networks.weights import Network

_ZOOMS = (0.94, 1.06)  # of the looks that are averaged
_OUTWARDS = np.linspace(0.04, 1, STRIP_SIZE[0])
_STRIP_POINTS = directions(np.linspace(0, 360, STRIP_SIZE[1], endpoint=False))[:, None] * _OUTWARDS[:, None]
_STRIP_PIXELS = ((_STRIP_POINTS + 1) * HANDS_SIDE / 2 - 0.5).astype(np.float32)


def unrolled(pixels: Array) -> Array:
    """Return a view as a strip, whose rows go clockwise from the top and whose columns go outwards from the middle."""
    return cv2.remap(pixels, _STRIP_PIXELS[..., 0], _STRIP_PIXELS[..., 1], cv2.INTER_LINEAR)


def hand_logits(network: Network, picture: Pyramid, view: Array, pivot: Array, radius: float) -> Array:
    """Return the logits of the hour hand and of the minute hand, along each ray from a pivot in a view."""
    views = (view @ square_view(pivot, HANDS_REACH * radius * zoom) for zoom in _ZOOMS)
    strips = [unrolled(evenly_exposed(picture.cut(one, (HANDS_SIDE, HANDS_SIDE)))) for one in views]
    (logits,) = network(np.stack([*strips, *(_mirrored(strip, axis=0) for strip in strips)]))
    plain, mirrored = np.split(logits, 2)
    mean: Array = np.concatenate([plain, _mirrored(mirrored, axis=-1)]).mean(axis=0)
    return mean


def _mirrored(values: Array, axis: int) -> Array:
    """Return values for each direction with left and right swapped. The first direction, which is up, stays."""
    return np.roll(np.flip(values, axis), 1, axis)
