"""The format of a mask: an RGB picture that tells which instrument, and which part of it, is at each pixel.

Red is the instrument's place in `objects` plus one, or 0 where there is none. Green is the `Part`. Blue is the place
of a pointer among the instrument's pointers, or that of a scale or a drum among its dials.
"""

from collections.abc import Iterator
from enum import IntEnum

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.errors import InputError


class Part(IntEnum):
    """What a pixel of an instrument shows. All from `FACE` on lie within the bezel."""

    HOUSING = 1
    FACE = 2
    SCALE = 3
    POINTER = 4
    DRUM = 5
    HUB = 6


def encode_mask(mask: Array) -> bytes:
    """Return a mask as a PNG file."""
    return cv2.imencode(".png", cv2.cvtColor(mask, cv2.COLOR_RGB2BGR))[1].tobytes()


def decode_mask(file: bytes) -> Array:
    mask = cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR)
    if mask is None:
        raise InputError("A mask in the dataset is damaged. Check it with 'dialforge verify'.")
    return cv2.cvtColor(mask, cv2.COLOR_BGR2RGB)


def region_of(mask: Array, instrument: int) -> Array:
    """Return where the instrument that has this place in `objects` is, with all of its parts."""
    region: Array = mask[..., 0] == instrument + 1
    return region


def parts_of(mask: Array, instrument: int) -> Iterator[tuple[Part, int, Array]]:
    """Yield an instrument's face with all that is on it, and then each scale and indicator, with its place."""
    parts = mask[..., 1] * region_of(mask, instrument)
    if (face := parts >= Part.FACE).any():
        yield Part.FACE, 0, face
    for part in (Part.SCALE, Part.POINTER, Part.DRUM):
        is_part = parts == part
        for place in np.unique(mask[..., 2][is_part]).tolist():
            yield part, place, is_part & (mask[..., 2] == place)
