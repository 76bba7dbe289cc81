"""The keys of a family and of a setting in `scenes/`. Lengths are in dial radii, and angles are in degrees."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from dialforge.common.fields import (
    Chance,
    Model,
    Span,
    Weight,
    Weights,
    integer,
    name_from,
    number,
    one_or_more,
    span,
    weights_from,
)
from dialforge.config.catalog.layout_models import LayoutModel, Place
from dialforge.config.catalog.layout_room import check_room, least_side_px
from dialforge.config.ranges import AppearanceRanges
from dialforge.instruments.readings import READING_KINDS, Instrument
from dialforge.instruments.rules import RULES
from dialforge.spec.appearance import BackdropKind
from dialforge.spec.face import MarkShape, NumeralSystem
from dialforge.spec.style import Outline, OutlineShape, PartShape

Anchor = Literal["centre", "top", "bottom", "left", "right"]
Plane = Literal["face", "middle", "back"]
Decor = Literal[
    "chapter", "centre", "rings", "border", "tracery", "cartouches", "picture", "spandrels", "subdials", "date",
    "holes", "lettering", "emblem", "small_print", "stop_pin", "cover", "counter", "arc", "raised", "grain",
    "wide_zones", "cold_and_warm", "rays", "cutaway", "movement", "words", "odometer", "lamps", "low_unit", "sticker",
    "mural", "motto"
]  # fmt: skip
Coordinate = Annotated[Span, span(-400, 400)]
Triple = tuple[Coordinate, Coordinate, Coordinate]
Extent = Annotated[Span, span(0.001, 400)]
Materials = Annotated[Weights, weights_from("materials")]
_OF_ONE_DIAL = ("rule", "quantities", "sweep_deg", "start_deg", "reversed", "uneven", "dual", "multiplier")
ORIGIN: Any = (0, 0, 0)


class PartModel(Model):
    """One solid of a fitting or a prop, which may be repeated."""

    shape: Annotated[PartShape, name_from(PartShape)]
    size: tuple[Extent, Extent | None, Extent]  # without a second number, the first serves for both
    at: Triple = ORIGIN
    rotate: Triple = ORIGIN
    material: Materials | None = None
    copies: Annotated[int, integer(1, 64)] = 1
    every: Triple = ORIGIN  # the step from one copy to the next
    around: bool = False  # spread the copies evenly round the dial's axis instead


class AssemblyModel(Model):
    """A fitting or a prop, whose parts appear, move and take a material together."""

    chance: Chance = 1
    anchor: Annotated[Anchor, name_from(Anchor)] = "centre"
    plane: Annotated[Plane, name_from(Plane)] = "back"
    at: Triple = ORIGIN
    either_side: bool = False  # mirror it left to right half of the time
    material: Materials
    parts: tuple[PartModel, ...] = Field(max_length=64)


class SettingModel(Model):
    """A place where an instrument can be: what lies behind it, and the props around it."""

    backdrop: Materials | None = None  # None: the sky or the HDRI shows
    beyond: Annotated[dict[BackdropKind, float], weights_from(BackdropKind)] | None = None  # or one of these does
    gap: Annotated[Span, span(0, 20)] = (0, 0)  # between the case and the backdrop
    props: tuple[AssemblyModel, ...] = Field((), max_length=64)
    view: AppearanceRanges = Field(default_factory=AppearanceRanges)  # narrows a recipe's ranges

    @model_validator(mode="after")
    def _has_one_background(self) -> Self:
        if self.beyond and (self.backdrop or "photo" in self.beyond):
            raise ValueError("'beyond' goes with no 'backdrop', and photographs come from a recipe's 'backgrounds'.")
        return self


class OutlineModel(Model):
    """The shape of a case or of its opening. It reaches 1 above the pivot, and as far as it says to each other side."""

    shape: Annotated[OutlineShape, name_from(OutlineShape)] = "round"
    corner: Annotated[Span, span(0.02, 0.9)] = (0.05, 0.3)
    sides: Annotated[int, integer(6, 12)] = 8
    bottom: Annotated[Span, span(0.15, 1.5)] = (1, 1)
    left: Annotated[Span, span(0.15, 1.5)] = (1, 1)
    right: Annotated[Span, span(0.15, 1.5)] | None = None  # None: as far as to the left

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        """Accept a shape's name alone."""
        return {"shape": data} if isinstance(data, str) else data

    @property
    def smallest(self) -> Outline:
        """The smallest outline that it may give."""
        return Outline(self.shape, bottom=self.bottom[0], left=self.left[0], right=(self.right or self.left)[0])

    @property
    def largest(self) -> Outline:
        """The largest outline that it may give."""
        return Outline(self.shape, bottom=self.bottom[1], left=self.left[1], right=(self.right or self.left)[1])

    @model_validator(mode="after")
    def _sides_fit_the_mesh(self) -> Self:
        if self.sides not in (6, 8, 12):
            raise ValueError("sides must be 6, 8 or 12.")
        return self


class FormModel(Model):
    """One of the shapes that a family's housing comes in."""

    weight: Weight = 1
    opening: OutlineModel = Field(default_factory=OutlineModel)
    case: OutlineModel | None = None  # None: the case follows the opening


class HousingModel(Model):
    """A family's case, bezel, glass and fittings."""

    forms: Annotated[tuple[FormModel, ...], one_or_more] = Field((FormModel(),), min_length=1)
    bezels: Annotated[Weights, weights_from("bezels")]
    bezel_width: Annotated[Span, span(0.02, 1)] = (0.07, 0.16)
    bezel_height: Annotated[Span, span(0.01, 0.5)] = (0.1, 0.16)
    body_depth: Annotated[Span, span(0.02, 3)] = (0.1, 0.3)
    bezel_materials: Materials
    body_materials: Materials | None = None  # None: the bezel's
    glass: Chance = 1
    dome: Annotated[Span, span(0, 0.3)] = (0, 0.04)
    glass_roughness: Annotated[Span, span(0, 0.3)] = (0.04, 0.11)
    fittings: tuple[AssemblyModel, ...] = Field((), max_length=64)
    back_lit: Chance = 0
    glow: Annotated[Span, span(0, 0.99)] = (0.6, 0.95)  # the share of a back-lit face's light that is its own
    backings: Materials | None = None  # walls that show through a skeleton dial, in place of a face
    liquid: Chance = 0

    @model_validator(mode="after")
    def _has_room_under_the_glass(self) -> Self:
        if self.glass and self.bezel_height[0] < 0.09:
            raise ValueError("a bezel_height under 0.09 leaves the pointers no room under a glass. Set glass to 0.")
        return self


class MarksModel(Model):
    """The major or the minor marks of a family's scale."""

    shapes: Annotated[dict[MarkShape, float], weights_from(MarkShape)] = {"line": 1}  # noqa: RUF012
    length: Annotated[Span, span(0.01, 0.4)]
    width: Annotated[Span, span(0.004, 0.15)]


class FaceModel(Model):
    """What is printed on a family's faces."""

    palettes: Annotated[Weights, weights_from("palettes")]
    fonts: Annotated[Weights, weights_from("fonts")]
    radius: Annotated[Span, span(0.5, 0.98)] = (0.88, 0.95)
    major: MarksModel
    minor: MarksModel
    numerals: Annotated[dict[NumeralSystem, float], weights_from(NumeralSystem)] = {"arabic": 1}  # noqa: RUF012
    numeral_height: Annotated[Span, span(0.05, 0.35)] = (0.11, 0.16)
    quarters_only: Chance = 0
    radial: Chance = 0  # the numerals turn with the scale
    outside: Chance = 0  # the numerals lie beyond the marks
    rails: Chance = 0.3  # lines run along the minor marks
    ring: Chance = 0  # a clock's centre is set apart from its numerals
    zones: Chance = 0  # a gauge has green, amber and red arcs
    screws: Chance = 0
    brand: Chance = 0.7
    notes: Annotated[str, name_from("legends")] | None = None
    scripts: Annotated[Weights, weights_from("scripts")] | None = None  # of its words. None: Latin
    stretch: Annotated[Span, span(0.4, 1.5)] = (1, 1)  # of the numerals' width
    swell: Annotated[Span, span(0, 0.2)] = (0, 0)  # of their strokes, in their heights
    marks_px: Annotated[float, number(3.5, 20)] = 5.5  # the least from one of a gauge's marks to the next
    decor: dict[Annotated[Decor, name_from(Decor)], Chance] = Field(default_factory=dict)
    # The places of the unit and of the other print are for a face whose pivot is not in its middle.
    unit_at: Place | None = None
    unit_height: Annotated[Span, span(0.05, 0.3)] = (0.085, 0.125)
    print_at: Place | None = None


class PointersModel(Model):
    """A family's hands or needles."""

    shapes: Annotated[Weights, weights_from("pointers")]
    width: Annotated[Span, span(0.015, 0.2)] = (0.04, 0.07)
    tail: Annotated[Span, span(0.05, 0.5)] = (0.12, 0.25)
    hub: Annotated[Span, span(0.02, 0.2)] = (0.04, 0.07)
    second_hand: Chance = 0
    second_shapes: Annotated[Weights, weights_from("pointers")] | None = None  # None: as `shapes`
    decoy: Chance = 0  # an alarm hand, or a set point
    drag: Chance = 0  # a pointer that the needle pushes ahead, and that stays at the highest reading
    mismatched: Chance = 0  # the minute hand has a shape of its own, and not the one that goes with the hour hand's
    counterweight: Chance = 0
    counterweights: Annotated[Weights, weights_from("counterweights")] | None = None  # None: any
    variety: Chance = 0  # how much a pointer's shape may differ from the catalogue's
    short_by: Annotated[Span, span(-0.05, 0.4)] | None = None  # from the tip to the outer end of the marks
    hour_share: Annotated[Span, span(0.4, 0.85)] = (0.58, 0.72)  # of the minute hand's length
    height: Annotated[Span, span(0.018, 0.15)] | None = None  # above the face
    finest_px: Annotated[float, number(1.5, 8)] = 4  # the least width in the picture


class FamilyModel(Model):
    """A kind of instrument, such as tower clocks or pressure gauges. The keys from `quantities` on are for gauges."""

    instrument: Annotated[Instrument, name_from(Instrument)]
    rule: Annotated[str, name_from(RULES)] | None = None  # None: the rule that has the instrument's name
    only_by_name: bool = False  # a recipe that names no families does not get it
    settings: Annotated[Weights, weights_from("settings")]
    housing: HousingModel
    face: FaceModel
    pointers: PointersModel
    quantities: Annotated[Weights, weights_from("quantities")] | None = None
    sweep_deg: Annotated[tuple[Annotated[Span, span(30, 360)], ...], one_or_more] = Field(((270, 270),), min_length=1)
    start_deg: Annotated[tuple[Annotated[Span, span(-360, 360)] | None, ...], one_or_more] = ()  # None: centred on up
    reversed: Chance = 0
    uneven: Chance = 0
    dual: Chance = 0  # it has a second scale, in another unit
    multiplier: Chance = 0  # its numerals count hundreds or thousands
    # These place several dials, or a straight scale. They stand instead of `rule` and the keys from `quantities` on.
    layouts: Annotated[tuple[LayoutModel, ...], one_or_more] = Field((), max_length=16)

    @property
    def rule_names(self) -> set[str]:
        """The rules of all that may be asked of it."""
        asked = (quantity for layout in self.layouts for quantity in layout.quantities if not quantity.test)
        return {quantity.rule_name for quantity in asked} or {self.rule or self.instrument}

    @property
    def least_side_px(self) -> int:
        """The shortest side of a picture in which its laid-out dials can be read."""
        openings = [form.opening.largest for form in self.housing.forms]
        return max((least_side_px(layout, opening) for layout in self.layouts for opening in openings), default=0)

    @model_validator(mode="after")
    def _has_room_for_its_layouts(self) -> Self:
        if not self.layouts:
            return self
        if not READING_KINDS[self.instrument].has_own_scale:
            raise ValueError("only a family with 'instrument: gauge' can have 'layouts'.")
        if given := [key for key in _OF_ONE_DIAL if key in self.model_fields_set]:
            raise ValueError(f"'{given[0]}' is for a face with one dial. In 'layouts', each quantity has its own keys.")
        for number_in_list, layout in enumerate(self.layouts):
            check_room(layout, f"layouts.{number_in_list}", [form.opening.smallest for form in self.housing.forms])
        return self

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        if "none" in self.face.major.shapes:
            raise ValueError("face.major.shapes cannot hold 'none': a dial is read by its major marks.")
        if self.rule and RULES[self.rule].kind.instrument != self.instrument:
            raise ValueError(f"the rule '{self.rule}' cannot read a {self.instrument}.")
        if not READING_KINDS[self.instrument].has_own_scale:
            return self
        if not (self.quantities or self.layouts):
            raise ValueError("a gauge family needs 'quantities', which give its ranges and units, or else 'layouts'.")
        if self.rule and RULES[self.rule].wording_key:
            raise ValueError(f"the rule '{self.rule}' needs 'layouts', to place its dials.")
        if set(self.face.numerals) != {"arabic"} or "none" in self.face.minor.shapes:
            raise ValueError("a gauge family needs arabic numerals and minor marks, or it cannot be read.")
        return self
