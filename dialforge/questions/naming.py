"""Say which instrument of a whole scene a question is about, in a way that leaves no doubt."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from dialforge.answers.forms.numbers import POINT_GRID
from dialforge.common.streams import Stream
from dialforge.spec.spec import Spec

if TYPE_CHECKING:
    from dialforge.questions.wording import Wording

Naming = Literal["place", "measure", "tag", "box"]
ORDINALS = ("first", "second", "third", "fourth")
_SIDES = (("left", 0, 1), ("right", 0, -1), ("top", 1, 1), ("bottom", 1, -1))  # with their axes and directions
_LEAST_GAP = 0.4  # between the middles of two instruments whose order is plain, as a share of the larger one
_UNITS = {
    "pressure": ("bar", "psi", "kPa", "MPa", "kgf/cm²", "mbar", "hPa", "inHg", "mmHg"),
    "temperature": ("°C", "°F"),
    "voltage": ("V", "mV", "kV"),
    "current": ("A", "mA", "µA"),
    "flow": ("L/min", "L/h", "m³/h", "gpm"),
    "speed": ("km/h", "mph", "knots", "rpm", "r/min"),
    "weight": ("kg", "g", "lb"),
}
_MEASURE_OF = {unit: measure for measure, units in _UNITS.items() for unit in units}
_OTHER_UNITS = ("%", "% RH", "°", "s", "mm", "cm", "in", "ft", "m", "L", "m³", "ft³", "kWh")
# The sentences and words of a language's block `naming`, with the facts that each must use.
PLACEHOLDERS = {
    "place": ("ordinal", "side"),
    "measure": ("measure",),
    "clock": (),
    "tag": ("tag",),
    "box": ("box", "grid"),
    **dict.fromkeys((*ORDINALS, *(side for side, _, _ in _SIDES), *_UNITS), ()),
}


class Shown(NamedTuple):
    """One instrument of a whole scene, as the finished picture shows it."""

    spec: Spec
    box: tuple[float, ...]  # within the picture, as shares of its width and height
    is_asked: bool
    is_readable: bool
    is_plain: bool  # enough of it shows, and it is large enough, that anyone would count it
    tag: str | None

    def middle(self, axis: int) -> float:
        return (self.box[axis] + self.box[axis + 2]) / 2

    def is_clear_of(self, other: "Shown", axis: int) -> bool:
        """Return whether it is plain which of the two comes first along an axis."""
        larger = max(one.box[axis + 2] - one.box[axis] for one in (self, other))
        return abs(self.middle(axis) - other.middle(axis)) >= _LEAST_GAP * larger

    @property
    def grid_box(self) -> tuple[int, ...]:
        """Its box in coordinates that do not change when the picture is resized."""
        return tuple(round(POINT_GRID * edge) for edge in self.box)

    @property
    def units(self) -> list[str]:
        """The units of all its scales."""
        style = self.spec.style
        units = [quantity.rule.calibration.unit for quantity in style.quantities]
        return [unit for unit in (*units, style.other_scale and style.other_scale.unit) if unit]


def name_instrument(
    shown: Sequence[Shown], ways: Mapping[Naming, float], wording: "Wording", stream: Stream
) -> str | None:
    """Return a sentence that points out the asked instrument, or nothing if it is alone, or None if no way can."""
    others = [one for one in shown if not one.is_asked]
    if not others:
        return ""
    asked = next((one for one in shown if one.is_asked), None)
    untried = dict(ways)
    while asked and untried:
        way = stream.weighted(untried)
        if sentence := _WAYS[way](asked, others, wording.language.naming):
            return sentence
        del untried[way]
    return None


def _by_place(asked: Shown, others: Sequence[Shown], words: Mapping[str, str]) -> str | None:
    """Count from the side that the instrument is nearest to, among those along which its place is plain."""
    if not all(one.is_plain for one in (asked, *others)):
        return None
    ranks = {
        side: sum(direction * (one.middle(axis) - asked.middle(axis)) < 0 for one in others)
        for side, axis, direction in _SIDES
        if all(asked.is_clear_of(one, axis) for one in others)
    }
    side = min(ranks, key=ranks.__getitem__, default=None)
    if side is None or ranks[side] >= len(ORDINALS):
        return None
    return words["place"].format(ordinal=words[ORDINALS[ranks[side]]], side=words[side])


def _by_measure(asked: Shown, others: Sequence[Shown], words: Mapping[str, str]) -> str | None:
    if asked.spec.style.instrument == "clock":
        # Many would call a stopwatch a clock too.
        has_rival = any(one.spec.style.instrument == "clock" or "s" in one.units for one in others)
        return None if has_rival else words["clock"]
    measure = _MEASURE_OF.get(asked.units[0])
    other_units = [unit for one in others for unit in one.units if unit not in _OTHER_UNITS]
    # A unit that is not known here might measure the same.
    if not measure or not asked.is_readable or any(_MEASURE_OF.get(unit, measure) == measure for unit in other_units):
        return None
    return words["measure"].format(measure=words[measure])


def _by_tag(asked: Shown, _others: Sequence[Shown], words: Mapping[str, str]) -> str | None:
    return words["tag"].format(tag=asked.tag) if asked.tag else None


def _by_box(asked: Shown, _others: Sequence[Shown], words: Mapping[str, str]) -> str:
    return words["box"].format(box=list(asked.grid_box), grid=POINT_GRID)


_WAYS: dict[Naming, Callable[[Shown, Sequence[Shown], Mapping[str, str]], str | None]] = {
    "place": _by_place,
    "measure": _by_measure,
    "tag": _by_tag,
    "box": _by_box,
}
