"""What every kind does with a round dial: gather its numerals, marks and legends, and record where it lies."""

from collections.abc import Iterable

import numpy as np

from dialforge.common.arrays import Array
from dialforge.reader.finding import Indication
from dialforge.reader.networks.text import Text, read_as_radial
from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.full_turns import Options, fit_full_turn
from dialforge.reader.scales.numerals import Numeral, values_of
from dialforge.reader.scales.units import Unit, units_printed
from dialforge.reader.sight import Dial

_NEAREST_NUMERAL = 0.25  # to the pivot, in radii
_SURE_TEXT = 0.4  # the score of a text that is certainly there
_VOTES_OF_THE_LOW_END = 2.0


def numeral_of(text: Text, position: float, distance: float, has_bearings: bool = False) -> Numeral:
    """Return a text as a numeral. One that is faint, or that looks like a legend, counts for less."""
    weight = min(1.0, text.score / _SURE_TEXT) * (1 if text.role == "numeral" or has_bearings else 0.3)
    values = values_of(text.spellings, has_bearings)
    return Numeral(position, distance, {value: weight * chance for value, chance in values.items()})


def numerals_of(dial: Dial, has_bearings: bool = False) -> list[Numeral]:
    """Return the numerals around a dial."""
    texts = dial.texts("numeral", "legend")
    if has_bearings:
        face = dial.face
        texts = read_as_radial(texts, dial.pivot, face.maps, face.networks.text, face.picture)
    angles, distances = dial.polar(np.array([text.point for text in texts]))
    return [
        numeral_of(text, float(angle), float(distance), has_bearings)
        for text, angle, distance in zip(texts, angles, distances, strict=True)
        if distance > _NEAREST_NUMERAL
    ]


def marks_of(dial: Dial) -> Array:
    """Return the angles of a dial's numbered marks."""
    angles, distances = dial.polar(dial.face.marks)
    on_ring: Array = angles[np.abs(distances - 1) < 0.25]
    return on_ring


def units_among(texts: Iterable[Text]) -> dict[Unit, float]:
    """Return the units that some texts name, each with its chance."""
    units: dict[Unit, float] = {}
    for text in texts:
        weight = min(1.0, text.score / _SURE_TEXT) * (1 if text.role == "legend" else 0.5)
        for unit, chance in units_printed(text.spellings).items():
            units[unit] = max(units.get(unit, 0), weight * chance)
    return units


def full_turn_of(
    dial: Dial, options: Options, zero_votes: Array | float = 0, has_bearings: bool = False
) -> tuple[FittedScale, float]:
    """Return the scale of a dial that goes all the way round, and how sure it is, from 0 to 1."""
    votes = zero_votes + _VOTES_OF_THE_LOW_END * dial.heat_around("low_end")
    scale, lead = fit_full_turn(numerals_of(dial, has_bearings), marks_of(dial), options, votes)
    return scale, float(1 - 0.85 * np.exp(-0.9 * lead))


def indication_of(dial: Dial, scale: FittedScale | None, *angles: float) -> Indication:
    """Return where a dial lies in the picture, with its pointers at these angles."""
    centre = dial.face.to_pixels(dial.pivot)
    tips = tuple(dial.pixels_at(angle) for angle in angles)
    if scale is None:
        return Indication(centre=centre, tips=tips)
    marks = np.column_stack([dial.pixels_at(scale.positions), scale.values])
    # The last mark of a whole turn is the first again.
    return Indication(marks[:-1] if scale.turn else marks, centre, tips, turn=scale.turn)
