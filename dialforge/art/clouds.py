"""Make soft random masks, for stains, mist, dappled light and the sky."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.art.coats import Coat, Texture, mask
from dialforge.art.textures import noise
from dialforge.common.streams import Stream
from dialforge.spec.material import Color

_MASK_SIDE = 256


class _CloudShape(NamedTuple):
    """How a mask is made from fractal noise."""

    cells: int  # across the coarsest octave
    fade: float  # how much of each finer octave is kept
    threshold: float  # the level of the noise at which the mask begins
    steepness: float  # how fast it rises from there


_SHAPES = {
    "soft": _CloudShape(cells=4, fade=0.55, threshold=-0.3, steepness=0.5),
    "blotched": _CloudShape(cells=6, fade=0.8, threshold=0.9, steepness=1.6),
    "specks": _CloudShape(cells=40, fade=0.7, threshold=1.7, steepness=2.5),
}


def sample_cloud(kind: str, color: Color, opacity: float, side: float, stream: Stream) -> Coat:
    """Return a cloudy coat about `side` wide. All of one kind share a mask, which each shifts, turns and scales."""
    x, y = stream.uniform(0, side), stream.uniform(0, side)
    turn_deg = stream.uniform(0, 360)
    return Coat(_mask(kind), side * stream.uniform(0.8, 1.3), x, y, turn_deg, color, opacity)


@cache
def _mask(kind: str) -> Texture:
    shape = _SHAPES[kind]
    field = noise(np.random.RandomState(shape.cells), shape.cells, octaves=5, fade=shape.fade)
    field = cv2.resize(field, (_MASK_SIDE, _MASK_SIDE), interpolation=cv2.INTER_AREA)
    return mask((field - shape.threshold) * shape.steepness)
