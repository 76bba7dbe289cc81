"""The keys of a layout, which places the dials of an instrument that has several, or that has a straight scale.

Places and lengths are in the units of the family's housing: the face reaches 1 above the origin.
"""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from dialforge.common.fields import (
    Chance,
    Model,
    Span,
    Weight,
    Weights,
    changed,
    check_placeholders,
    integer,
    name_from,
    normal_name,
    number,
    one_or_more,
    span,
    weights_from,
)
from dialforge.config.catalog.asset_models import Colors, Text
from dialforge.instruments.readings import NUMBER
from dialforge.instruments.rules import RULES
from dialforge.instruments.scale import Scale, ScalePath, exact, is_multiple
from dialforge.spec.style import StraightRole

Point = tuple[Annotated[float, number(-1.5, 1.5)], Annotated[float, number(-1.5, 1.5)]]
Place = tuple[Annotated[Span, span(-1.5, 1.5)], Annotated[Span, span(-1.5, 1.5)]]
Amount = Annotated[float, number(1e-6, 1e9)]
Caption = Annotated[Text, AfterValidator(lambda text: check_placeholders(text, ("turn", "step")))]
NumeralPlace = Literal["inside", "outside", "none"]
Echo = Literal["second_turn", "backwards"]
Direction = Literal["up", "right", "down", "left"]
PrintKind = Literal["text", "maker", "label", "barcode", "panel", "frame", "disc", "gear", "screw"]
DIRECTION_DEG = {"up": 0.0, "right": 90.0, "down": 180.0, "left": 270.0}
_MOST_DIVISIONS = 360
_MOST_NUMERALS = 36
# The keys that say nothing on each path. Giving one is a mistake, which should not pass in silence.
_OF_A_LINE = ("length", "direction", "side", "tube", "tube_colors", "both_sides", "indicator")
_OF_AN_ARC = ("sweep_deg", "start_deg", "reversed", "alternate", "numerals", "echo", "letters", "rose", "disc")
_UNUSED_KEYS = {"arc": _OF_A_LINE, "line": (*_OF_AN_ARC, "radius", "turn"), "drum": (*_OF_A_LINE, *_OF_AN_ARC)}


class IndicatorModel(Model):
    """The pointer of one dial. On a round dial its lengths are in that dial's radii. None: as the family says."""

    shapes: Annotated[Weights, weights_from("pointers")] | None = None
    materials: Annotated[Weights, weights_from("materials")] | None = None
    length: Annotated[Span, span(0.03, 1.05)] | None = None
    width: Annotated[Span, span(0.008, 0.6)] | None = None
    tail: Annotated[Span, span(0.01, 1)] | None = None
    hub: Annotated[Span, span(0.001, 0.5)] | None = None  # of a column: its bulb


class DialModel(Model):
    """A round dial, a straight scale or a number drum. With `count`, it is a row of them that count in tens."""

    path: Annotated[ScalePath, name_from(ScalePath)] = "arc"
    at: Point = (0, 0)
    radius: Annotated[float, number(0.04, 2)] = 0.95  # with its numerals. Of a drum: half its window's height
    count: Annotated[int, integer(1, 12)] = 1
    every: Point = (0, 0)  # the step from one to the next, whose turn is a tenth as much
    alternate: bool = False  # each turns the other way than the one before it

    # A scale that goes round and round gives what one turn is worth. Any other comes from its quantity's `measures`.
    turn: Amount | None = None
    step: Annotated[tuple[Amount, ...], one_or_more] = ()  # the finest with room is taken. By default a tenth
    label_step: Amount | None = None  # by default a tenth of the turn
    multiplier: Amount | None = None  # a numeral times this is its value. By default 1, and with no `step` a tenth
    numbers_turn: bool = False  # at the top it prints its turn, as 60, and not 0
    sweep_deg: Annotated[Span, span(30, 345)] = (270, 270)
    start_deg: Annotated[Span, span(-360, 360)] | None = None  # None: at the top, or else centred on it
    reversed: bool = False

    length: Annotated[float, number(0.3, 2.8)] = 1.5
    direction: Annotated[Direction, name_from(Direction)] = "up"
    side: Literal["left", "right", "either"] = "either"  # of its numerals, looking the way that its values rise
    indicator: Annotated[StraightRole, name_from(StraightRole)] = "column"
    tube: Annotated[Span, span(0.002, 0.2)] = (0.03, 0.04)  # from the line to the feet of its marks
    tube_colors: Colors | None = None  # None: it has no tube
    both_sides: Chance = 0  # it has marks on the other side too

    printed: bool = True  # or else its pointer is read on the marks of another dial at the same place
    numerals: Annotated[NumeralPlace, name_from(NumeralPlace)] = "inside"
    numeral_height: Annotated[Span, span(0.03, 0.4)] | None = None
    red: Chance = 0  # it is printed in red
    ring: Chance = 0.3  # a line runs along its marks
    disc: Chance = 0  # it lies on a disc of another colour
    echo: Annotated[Echo, name_from(Echo)] | None = None  # further numerals in red, which are not read
    letters: tuple[Text, ...] = Field((), max_length=16)  # evenly round it, as on a compass
    rose: Chance = 0
    caption: Caption | None = None
    caption_at: tuple[float, float] = (0, 1.22)  # in its radii
    pointer: IndicatorModel = Field(default_factory=IndicatorModel)

    @model_validator(mode="after")
    def _has_a_scale(self) -> Self:
        unused = _UNUSED_KEYS[self.path] + (("sweep_deg",) if self.turn else ("step", "label_step", "multiplier"))
        if given := [key for key in unused if key in self.model_fields_set]:
            why = f"a 'path' of {self.path}" if given[0] in _UNUSED_KEYS[self.path] else "what 'turn' says"
            raise ValueError(f"'{given[0]}' does not go with {why}. Remove it.")
        if not self.turn:
            if self.count > 1 or self.path == "drum" or self.echo:
                raise ValueError("a row of dials, a drum and an 'echo' need a 'turn'.")
            return self
        if self.count > 1 and (self.step or self.label_step or self.multiplier):
            raise ValueError("a row of dials counts in tens, and so has no 'step', 'label_step' or 'multiplier'.")
        for scale in self.scales(unit=""):
            if not (is_multiple(scale.label_step, scale.step) and is_multiple(scale.maximum, scale.label_step)):
                raise ValueError("'turn' must be a whole multiple of 'label_step', and that of each 'step'.")
            if self.turn / scale.step > _MOST_DIVISIONS or not 2 <= self.turn / scale.label_step <= _MOST_NUMERALS:
                raise ValueError(f"a dial has at most {_MOST_DIVISIONS} divisions, and 2 to {_MOST_NUMERALS} numerals.")
        return self

    def scales(self, unit: str) -> list[Scale]:
        """Return the scale of a dial that has a `turn`, for each of its steps, the finest first."""
        assert self.turn
        tenth = float(exact(self.turn) / 10)
        return [
            Scale(
                0.0,
                self.turn,
                step,
                self.label_step or tenth,
                start_deg=0.0,
                sweep_deg=-360.0 if self.reversed else 360.0,
                unit=unit,
                multiplier=self.multiplier or (1.0 if self.step else tenth),
                path=self.path,
                numbers_maximum=self.numbers_turn,
            )
            for step in sorted(self.step or (tenth,))
        ]

    def in_row(self) -> list["DialModel"]:
        """Return each dial of its row."""
        if not self.turn:
            return [self]
        return [
            changed(
                self,
                at=tuple(round(start + place * step, 4) for start, step in zip(self.at, self.every, strict=True)),
                turn=float(exact(self.turn) / 10**place),
                reversed=self.reversed != (self.alternate and place % 2 == 1),
            )
            for place in range(self.count)
        ]


class LaidOutQuantityModel(Model):
    """One thing that an instrument measures, and the dials that show it, the coarsest first."""

    name: Annotated[Text, AfterValidator(normal_name)]
    called: dict[str, Text] = Field(default_factory=dict)  # by language, where that has no word for `name`
    rule: Annotated[str, name_from(RULES)] | None = None  # None: `straight` on a line, and otherwise `gauge`
    dials: Annotated[tuple[DialModel, ...], one_or_more] = Field(min_length=1, max_length=12)
    measures: Annotated[Weights, weights_from("quantities")] | None = None  # where its ranges and units come from
    unit: Text | None = None  # of dials that have a `turn`
    unit_text: Annotated[tuple[Text, ...], one_or_more] = ()  # what may be printed for it
    unit_at: Point | None = None  # None: beside a line's end, or under a pivot. With a `turn`, it is then not printed
    unit_height: Annotated[Span, span(0.03, 0.3)] = (0.07, 0.1)
    play: Annotated[float, number(0, 0.25)] = 0.1  # the most that a geared pointer is off, in turns of the next one
    dual: Chance = 0
    uneven: Chance = 0
    test: bool = False  # a meter's test dial, which is never asked about

    @property
    def rule_name(self) -> str:
        return self.rule or ("straight" if self.dials[0].path == "line" else NUMBER.instrument)

    @cached_property
    def finest_first(self) -> list[DialModel]:
        """Each of its dials, with rows spelled out."""
        return [dial for row in self.dials for dial in row.in_row()][::-1]

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        rule = RULES[self.rule_name]
        if rule.kind is not NUMBER:
            raise ValueError(f"the rule '{self.rule_name}' gives no number, and so cannot be laid out.")
        dials = self.finest_first
        has_turns = [bool(dial.turn) for dial in dials]
        if all(has_turns) and self.unit and not self.measures:
            for choice in (0, -1):
                rule.check_scales([dial.scales(self.unit)[choice] for dial in dials])
        elif not any(has_turns) and self.measures and not self.unit:
            rule.check_scales([Scale(0, 1, 1, 1, 0, 0, "", path=dial.path) for dial in dials])
        else:
            raise ValueError("give it 'measures', or else give it a 'unit' and give each of its dials a 'turn'.")
        printed = {dial.at for dial in dials if dial.printed}
        if any(dial.at not in printed for dial in dials):
            raise ValueError("a dial with 'printed: false' needs a printed one 'at' the same place.")
        if not self.test and any(dial.numerals == "none" and dial.printed for dial in dials):
            raise ValueError("a dial with 'numerals: none' cannot be read. Add 'test: true', or give it numerals.")
        return self


class PrintModel(Model):
    """Print that says nothing of a reading. Text that would touch a dial is left out."""

    kind: Annotated[PrintKind, name_from(PrintKind)]
    at: Place
    size: tuple[Annotated[Span, span(0.01, 3)], Annotated[Span, span(0.01, 3)]] = ((0.8, 0.8), (0.05, 0.07))
    chance: Chance = 1
    texts: Annotated[tuple[Text, ...], one_or_more] = ()  # each # in one becomes a digit
    colors: Colors | None = None  # None: from the face's palette

    @model_validator(mode="after")
    def _has_something_to_say(self) -> Self:
        if self.kind in ("text", "label", "barcode") and not self.texts:
            raise ValueError(f"a '{self.kind}' needs 'texts'.")
        return self


class LayoutModel(Model):
    """One way in which a family's face is laid out."""

    weight: Weight = 1
    quantities: Annotated[tuple[LaidOutQuantityModel, ...], one_or_more] = Field(min_length=1, max_length=6)
    print: tuple[PrintModel, ...] = Field((), max_length=32)

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        names = [quantity.name for quantity in self.quantities if not quantity.test]
        if not names:
            raise ValueError("all of its quantities are test dials, so nothing can be asked.")
        if len(set(names)) < len(names):
            raise ValueError("two of its quantities have the same 'name', so a question could mean either.")
        return self
