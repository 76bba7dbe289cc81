"""Read a compass: where the north end of its needle stands on the card."""

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import colors_at
from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.kinds.dials import full_turn_of, indication_of
from dialforge.reader.networks.face import RAY_ANGLES
from dialforge.reader.networks.outputs import RAY_COUNT
from dialforge.reader.networks.views import directions
from dialforge.reader.scales.units import UNITS
from dialforge.reader.sight import Dial, Face, pointing_of

_SIDE = 256  # of the copy in which the needle's colours are compared
_ALONG_AN_END = np.linspace(0.25, 0.6, 12)  # in radii
_PLAINLY_REDDER = 12  # levels


def read_compass(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the bearing. The needle's two ends settle its line, and then the redder one is north."""
    dial = face.main_dial()
    scale, sureness = full_turn_of(dial, {360: 0}, has_bearings=True)

    either_end = np.maximum(dial.rays("needle"), dial.rays("other_pointer"))
    line = (either_end + np.roll(either_end, RAY_COUNT // 2, axis=0)) / 2
    # Both ends now score alike, so keep the half of the circle that the network takes for north.
    on_line = RAY_ANGLES[line.mean(axis=1).argmax()]
    north = max((on_line, on_line + 180), key=lambda angle: dial.needle.chances @ _nearness(angle))
    line[_nearness(north) < 0.5] = line.min()
    needle = pointing_of(line)

    redder = _redness(dial, needle.angle) - _redness(dial, needle.angle + 180)
    angle = needle.angle + 180 * (redder < -_PLAINLY_REDDER)
    confidence = sureness * needle.sureness**0.5 * (0.8 if abs(redder) > _PLAINLY_REDDER else 0.5)
    indications = (indication_of(dial, scale, angle),)
    return [Finding("compass", scale.value_at(angle), confidence, None, UNITS["°"], True, 0, 360, 1, indications)]


def _nearness(angle: float) -> Array:
    """Return how near each ray is to an angle, from 1 along it to 0 opposite it."""
    nearness: Array = (1 + np.cos(np.radians(RAY_ANGLES - angle))) / 2
    return nearness


def _redness(dial: Dial, angle: float) -> float:
    pixels = dial.face.picture.cut(dial.face.maps.view, (_SIDE, _SIDE))
    points = dial.pivot + dial.radius * _ALONG_AN_END[:, None] * directions(angle)
    red, green, blue = colors_at(pixels, (points + 1) * _SIDE / 2).mean(axis=0)
    return float(red - max(green, blue))
