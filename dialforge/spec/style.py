"""A style says which instrument a picture shows. Lengths are in dial radii, and colours are linear RGB.

The pivot is the origin, with x to the right, y upwards and z out of the face. Angles run clockwise from up.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from dialforge.instruments.readings import Instrument
from dialforge.instruments.rules.rule import Rule
from dialforge.instruments.scale import Scale, Tick
from dialforge.spec.face import Face
from dialforge.spec.material import Color, Material
from dialforge.spec.quantity import Dial, Quantity

Vector = tuple[float, float, float]
# A column of liquid grows along a line, and a float or a slider moves along one. None of the three turns.
StraightRole = Literal["column", "float", "slider"]
Role = Literal["hour", "minute", "second", "needle", "decoy", "drag", "south", StraightRole]
OutlineShape = Literal["round", "box", "polygon", "half"]
PartShape = Literal["plane", "box", "cylinder", "hexagon", "thread", "sphere", "torus", "dome", "cone", "gable"]


@dataclass(frozen=True)
class Outline:
    """A convex shape that reaches 1 upwards from the pivot, and so far to its other sides."""

    shape: OutlineShape = "round"
    corner: float = 0.0
    sides: int = 8
    bottom: float = 1.0
    left: float = 1.0
    right: float = 1.0


@dataclass(frozen=True)
class Part:
    """A solid that fills `size` along its own axes, with z as the axis of the round ones."""

    shape: PartShape
    size: Vector
    position: Vector
    rotation_deg: Vector
    material: Material


@dataclass(frozen=True)
class Glass:
    """The glass in front of a face."""

    height: float  # of its edge above the face
    dome: float  # how much higher its middle is
    roughness: float  # dust and scratches soften what it mirrors


@dataclass(frozen=True)
class Housing:
    """The case, bezel, glass and fittings, which are the parts of an instrument that are baked into a plate."""

    opening: Outline
    case: Outline
    profile: tuple[tuple[float, float], ...]  # the bezel's section, in bezel widths and bezel heights
    smooth: bool
    bezel_width: float
    bezel_height: float
    body_depth: float
    bezel_material: Material
    body_material: Material
    glass: Glass | None
    fittings: tuple[Part, ...] = ()
    glow: float = 0.0  # the share of the face's brightness that comes from a lamp behind it
    backing: Material | None = None  # of a skeleton dial: the wall, which shows through in place of a face


@dataclass(frozen=True)
class Blade:
    """A flat strip of a pointer, given by stations of (along, half-width, half-width of the piercing).

    `along` is in pointer lengths ahead of the pivot and in tail lengths behind it; the others are in pointer widths.
    """

    stations: tuple[tuple[float, float, float], ...]


@dataclass(frozen=True)
class Disc:
    """A disc or a ring on a pointer, in the units of a Blade."""

    at: float
    radius: float
    hole: float = 0.0


@dataclass(frozen=True)
class Pointer:
    """The shape of a hand or a needle. `Spec.indicators` says where it stands."""

    role: Role
    shape: str
    blades: tuple[Blade, ...]
    discs: tuple[Disc, ...]
    length: float
    tail: float
    width: float
    collar: float  # radius of the disc that sits on the arbor
    height: float  # of the middle of its thickness above the face
    ridge: float  # slope of its two facets; 0 is flat
    material: Material
    bearing_deg: float = 0.0  # the way that a slider points, clockwise from the way that its scale rises
    quantity: int = 0  # which of the style's quantities it belongs to
    dial: int = 0  # which of that quantity's dials it turns on

    @property
    def name(self) -> str:
        """What a message calls it, such as "hour hand" or "needle"."""
        return f"{self.role} hand" if self.role in ("hour", "minute", "second") else self.role


@dataclass(frozen=True)
class Hub:
    """The cap that covers the pointers' pivot."""

    radius: float
    material: Material


@dataclass(frozen=True)
class Liquid:
    """The liquid that damps the needle of a filled gauge."""

    level: float  # of its surface, above the pivot
    color: Color


@dataclass(frozen=True)
class Style:
    """An instrument: a housing and a face, with one or more quantities and the pointers that show them."""

    instrument: Instrument
    family: str
    housing: Housing
    face: Face
    pointers: tuple[Pointer, ...]  # from the face upwards
    hub: Hub
    scale: Scale | None = None  # of the finest dial that is asked about. None: a ring of twelve hours
    liquid: Liquid | None = None
    rule_name: str | None = None  # None: the rule that has the instrument's name
    # The quantities of a face that has its dials laid out, the asked one first. Otherwise one dial fills the face.
    layout: tuple[Quantity, ...] = ()

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        """All of its quantities. The first is the one that a row asks about."""
        return self.layout or (Quantity(self.rule_name or self.instrument, (Dial(self.scale, other=self.face.other),)),)

    @property
    def rule(self) -> Rule:
        """The rule of the quantity that is asked."""
        return self.quantities[0].rule

    @property
    def other_scale(self) -> Scale | None:
        """A scale in another unit, which shares the indicator that is asked about."""
        other = self.dials[0].other
        return other.scale if other and self.scale and other.scale.unit != self.scale.unit else None

    @cached_property
    def dials(self) -> list[Dial]:
        """The dials of all of its quantities, in their order."""
        return [dial for quantity in self.quantities for dial in quantity.dials]

    def dial_numbers(self, quantity: int) -> range:
        """Return the places in `dials` of one quantity's."""
        first = sum(len(earlier.dials) for earlier in self.quantities[:quantity])
        return range(first, first + len(self.quantities[quantity].dials))

    def face_of(self, dial: Dial) -> Face:
        """Return the face that a dial's scale is printed like."""
        return self.face.with_look(dial.look) if dial.look else self.face

    def dial_of(self, pointer: Pointer) -> Dial:
        """Return the dial that a pointer turns on."""
        return self.quantities[pointer.quantity].dials[pointer.dial]

    def ticks(self) -> tuple[Tick, ...]:
        """Return the marks of the first dial. A clock's are valued as the hour hand reads them, from 0 to 720."""
        if self.scale:
            return self.scale.ticks()
        labelled = tuple(self.face.numerals.of_hour(hour) is not None for hour in range(12))
        return _clock_ticks(5 if self.face.minor.shape == "none" else 1, labelled)


@dataclass(frozen=True)
class Replica:
    """A user's own gauge, as it was measured in a photograph. It is a style without a housing."""

    scale: Scale
    face: Face
    needle: Pointer
    hub: Hub


@cache
def _clock_ticks(step_minutes: int, has_numeral: tuple[bool, ...]) -> tuple[Tick, ...]:
    """Return a clock's marks, from twelve round to twelve again. `has_numeral` has an entry for each hour."""
    return tuple(
        Tick(value=12.0 * minute, angle_deg=6.0 * minute, labelled=minute % 5 == 0 and has_numeral[minute // 5 % 12])
        for minute in range(0, 61, step_minutes)
    )
