"""Read a compass: where the north end of its needle stands on the card."""

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import colors_at, signed_turn
from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.kinds.dials import full_turn_of, indication_of
from dialforge.reader.networks.face import RAY_ANGLES
from dialforge.reader.networks.outputs import RAY_COUNT
from dialforge.reader.networks.views import directions
from dialforge.reader.scales.units import UNITS
from dialforge.reader.sight import Dial, Face, Pointing, pointing_of

_SIDE = 256  # of the copy in which the needle's colours are compared
_ALONG_AN_END = np.linspace(0.25, 0.7, 12)  # in radii
_PLAINLY_REDDER = 12  # levels
_DARK_CARD = 0.5  # the usual level of such a card, as a share of its lightest parts
_CHANCE_THAT_RED_IS_NORTH = 0.65
_CHANCE_THAT_A_GUESS_IS_NORTH = 0.55
_SURE_NETWORK = 0.9


def read_compass(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the bearing. The needle's two ends settle its line, and then one of them is taken for north."""
    dial = face.main_dial()
    scale, sureness = full_turn_of(dial, {360: 0}, has_bearings=True)
    line = _line_of_needle(dial)
    north, sureness_of_end = _north_end(dial, line.angle, scale.position_of(0))
    angle = dial.angle_of_tip(north, ("needle", "other_pointer"))
    confidence = sureness * line.sureness**0.5 * sureness_of_end
    indications = (indication_of(dial, scale, angle),)
    return [Finding("compass", scale.value_at(angle), confidence, None, UNITS["°"], True, 0, 360, 1, indications)]


def _line_of_needle(dial: Dial) -> Pointing:
    """Return where one end of the needle points, from the heat along both."""
    either_end = np.maximum(dial.rays("needle"), dial.rays("other_pointer"))
    line = (either_end + np.roll(either_end, RAY_COUNT // 2, axis=0)) / 2
    # Both ends now score alike, so keep one half of the circle.
    best = RAY_ANGLES[line.mean(axis=1).argmax()]
    line[np.abs(signed_turn(RAY_ANGLES - best)) > 90] = line.min()
    return pointing_of(line)


def _north_end(dial: Dial, one_end: float, zero: float) -> tuple[float, float]:
    """Return the angle of the needle's north end, and the chance that it is not the other.

    On a light card north is the red end. On a dark card makers differ, and some needles have no red at all.
    Then the face network decides, if it is sure. Otherwise north is the end that is nearer to the card's 0,
    because people turn a compass until the two meet.
    """
    pixels = dial.face.picture.cut(dial.face.maps.view, (_SIDE, _SIDE))

    def colours(angles: Array | float) -> Array:
        points = dial.pivot + dial.radius * _ALONG_AN_END[:, None, None] * directions(angles)
        return colors_at(pixels, (points.reshape(-1, 2) + 1) * _SIDE / 2)

    def redness(end: float) -> float:
        red, green, blue = colours(end).mean(axis=0)
        return float(red - max(green, blue))

    ends = (one_end, one_end + 180)
    usual, lightest = np.percentile(colours(RAY_ANGLES).mean(axis=1), (50, 99))
    if usual > _DARK_CARD * lightest and abs(redness(ends[0]) - redness(ends[1])) > _PLAINLY_REDDER:
        return max(ends, key=redness), _CHANCE_THAT_RED_IS_NORTH
    by_network = {end: dial.needle.chances[np.abs(signed_turn(RAY_ANGLES - end)) < 10].sum() for end in ends}
    if max(by_network.values()) > _SURE_NETWORK:
        return max(ends, key=by_network.__getitem__), _CHANCE_THAT_A_GUESS_IS_NORTH
    return min(ends, key=lambda end: abs(signed_turn(end - zero))), _CHANCE_THAT_A_GUESS_IS_NORTH
