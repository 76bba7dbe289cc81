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
Role = Literal["hour", "minute", "second", "needle", "decoy"]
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
    quantity: int = 0  # which of the style's quantities it belongs to
    dial: int = 0  # which of that quantity's dials it turns on

    @property
    def name(self) -> str:
        """What a message calls it, such as "hour hand" or "needle"."""
        return self.role if self.role in ("needle", "decoy") else f"{self.role} hand"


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
    scale: Scale | None = None  # of the main dial. None: a ring of twelve hours
    liquid: Liquid | None = None
    rule_name: str | None = None  # None: the rule that has the instrument's name
    sub_dials: tuple[Dial, ...] = ()  # further dials of the quantity that is asked
    other_quantities: tuple[Quantity, ...] = ()

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        """All of its quantities. The first is the one that a row asks about."""
        asked = Quantity(self.rule_name or self.instrument, (Dial(self.scale), *self.sub_dials))
        return (asked, *self.other_quantities)

    @property
    def rule(self) -> Rule:
        """The rule of the quantity that is asked."""
        return self.quantities[0].rule

    @property
    def dials(self) -> list[Dial]:
        """The dials of all of its quantities, the main one first."""
        return [dial for quantity in self.quantities for dial in quantity.dials]

    def dial_of(self, pointer: Pointer) -> Dial:
        """Return the dial that a pointer turns on."""
        return self.quantities[pointer.quantity].dials[pointer.dial]

    def ticks(self) -> tuple[Tick, ...]:
        """Return the main dial's marks. Hour marks are valued as the hour hand reads them, from 0 round to 720."""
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
