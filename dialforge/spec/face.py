"""All that is printed on an instrument. Lengths and angles are as in `spec.style`."""

import math
from dataclasses import dataclass
from typing import Literal

from dialforge.instruments.scale import Scale
from dialforge.spec.material import Color, Material

MarkShape = Literal["none", "line", "dot", "wedge", "diamond"]
NumeralSystem = Literal["none", "arabic", "roman", "roman_iv"]
OrnamentShape = Literal[
    "disc", "beads", "blocks", "zigzag", "scrolls", "spokes", "petals", "star", "lattice", "daubs", "subdial", "window",
    "emblem", "panel", "rose", "gear", "sector"
]  # fmt: skip
_ROMAN = ("XII", "I", "II", "III", "IIII", "V", "VI", "VII", "VIII", "IX", "X", "XI")


@dataclass(frozen=True)
class Font:
    """One weight of a typeface."""

    family: str
    weight: int


@dataclass(frozen=True)
class Marks:
    """How the major or the minor marks of a scale look."""

    shape: MarkShape
    length: float
    width: float
    color: Color | None = None  # None: the face's ink


@dataclass(frozen=True)
class Numerals:
    """How the numerals of a scale look, and where they stand."""

    system: NumeralSystem
    height: float
    quarters_only: bool = False
    radial: bool = False  # turned with the scale, and not upright
    outside: bool = False  # beyond the marks rather than within them
    gap: float = 0.035  # between them and the marks
    stretch: float = 1.0  # of their width
    swell: float = 0.0  # how much thicker than in the font each stroke is

    def of_hour(self, hour: int) -> str | None:
        """Return what a clock prints at an hour from 0 to 11, or None if it prints nothing there."""
        if self.system == "none" or (self.quarters_only and hour % 3):
            return None
        if self.system == "arabic":
            return str(hour or 12)
        return "IV" if hour == 4 and self.system == "roman_iv" else _ROMAN[hour]


@dataclass(frozen=True)
class Legend:
    """A line of text on a face, such as a unit or a brand, centred on (x, y)."""

    text: str
    x: float
    y: float
    height: float
    color: Color
    font: Font
    is_unit: bool = False
    is_curved: bool = False  # round the pivot, through (0, y)
    widest: float = 0.66  # a text that would be wider is made to fit
    dial: int = 0  # of a unit or a caption: which of the style's dials it belongs to
    turn_deg: float = 0.0  # clockwise: about its own middle, or if it is curved round the pivot
    is_joined: bool = False  # curved letters keep their baseline and their spacing, as those of a script must
    is_caption: bool = False  # it says what one dial of several counts
    is_letter: bool = False  # it names a direction on a dial, as a compass's N does


ZONE_COLORS = {"green": (0.02, 0.36, 0.07), "yellow": (0.85, 0.55, 0.02), "red": (0.7, 0.025, 0.02)}


@dataclass(frozen=True)
class Band:
    """A ring or a part of one, such as a coloured zone, a rail along the marks or a chapter ring."""

    inner: float
    outer: float
    color: Color
    start_deg: float = 0.0
    sweep_deg: float = 360.0


@dataclass(frozen=True)
class Screw:
    """The printed head of a screw that holds a face."""

    x: float
    y: float
    radius: float
    slot_deg: float


@dataclass(frozen=True)
class Ornament:
    """Print that says nothing of the reading. Most shapes fill a ring about (x, y) with `count` repeats."""

    shape: OrnamentShape
    color: Color
    inner: float
    outer: float
    count: int = 12
    line: float = 0.0  # the width of its lines; 0: it is filled
    x: float = 0.0
    y: float = 0.0
    seed: int = 0
    turn_deg: float = 0.0  # clockwise about (x, y)


@dataclass(frozen=True)
class Label:
    """A sticker or a plate with a few lines of text, centred on (x, y). It never covers other print."""

    x: float
    y: float
    width: float
    height: float
    paper: Color
    ink: Color
    font: Font
    lines: tuple[str, ...]
    turn_deg: float = 0.0
    is_framed: bool = False
    has_barcode: bool = False
    has_cells: bool = False  # each character has a window of its own, as on an odometer


@dataclass(frozen=True)
class Wear:
    """How worn a face is, with each kind of wear from 0 to 1."""

    seed: int
    dirt: float = 0.0
    rust: float = 0.0
    fading: float = 0.0
    scratches: float = 0.0


@dataclass(frozen=True)
class ScaleLook:
    """How the scale of a laid-out dial is printed. On a round dial, lengths are in that dial's own radii."""

    ink: Color
    # Where the marks end on the outside. On a line: how far to its right their feet are, or to its left if negative.
    radius: float
    major: Marks
    minor: Marks
    numerals: Numerals
    fill: Color | None = None  # of a round dial's disc, a line's tube, or a drum
    ring: float = 0.0  # the width of a line along the feet of the marks
    is_mirrored: bool = False  # a line has marks on both sides


@dataclass(frozen=True)
class OtherScale:
    """A second scale for the same indicator, which is not read."""

    scale: Scale
    ink: Color
    radius: float
    major: Marks
    minor: Marks
    numerals: Numerals


@dataclass(frozen=True)
class FacePhoto:
    """The face of a user's own gauge."""

    file: str
    homography: tuple[float, ...]  # to its pixels, from a plane where the marks end on the unit circle
    needle: tuple[tuple[float, float], ...]  # the outline of what is painted out, in that plane
    repeat: float  # the marks under it look like those this much further along the scale
    # The needle's pivot and tip. None: all within `needle` is painted out, and a short scale keeps only its sector.
    needle_axis: tuple[tuple[float, float], ...] | None = None
    outline: tuple[tuple[float, float], ...] | None = None  # of the face. None: it is round


@dataclass(frozen=True)
class Face:
    """All that is printed on an instrument."""

    ground: Color
    ink: Color
    font: Font
    radius: float  # where the marks end on the outside
    major: Marks
    minor: Marks
    numerals: Numerals
    bands: tuple[Band, ...] = ()
    legends: tuple[Legend, ...] = ()
    screws: tuple[Screw, ...] = ()
    ornaments: tuple[Ornament, ...] = ()  # over the bands, and under the marks
    grain: Material | None = None  # a patterned ground
    raised: float = 0.0  # how far below the marks and numerals their shadows fall
    other: OtherScale | None = None
    wear: Wear | None = None
    photo: FacePhoto | None = None
    labels: tuple[Label, ...] = ()
    numeral_inks: tuple[Color, Color] | None = None  # of the lowest and the highest third of a gauge's numerals
    rays: float = 0.0  # how far inwards a line runs from each mark that lies halfway between two numerals

    def with_look(self, look: ScaleLook | OtherScale) -> "Face":
        """Return a bare face in the same font, which has another scale's ink, marks and numerals."""
        return Face(self.ground, look.ink, self.font, look.radius, look.major, look.minor, look.numerals)

    @property
    def mark_radius(self) -> float:
        """The radius of the circle through the middle of the minor marks, which crosses the major ones too."""
        outer = self.radius
        if self.numerals.outside:
            # The marks then stand on a common inner circle, so the minor ones end short of the major ones.
            outer -= self.major.length - self.minor.length
        return outer - self.minor.length / 2

    @property
    def mark_offset(self) -> float:
        """How far to the right of a straight scale's line the middle of its minor marks lies."""
        return self.radius + math.copysign(self.minor.length / 2, self.radius)

    @property
    def hour_mark_angles(self) -> list[float]:
        """The angles of a clock's hour marks."""
        hours = [30.0 * hour for hour in range(12)]
        if self.numerals.system != "none":
            return hours
        # Without numerals, only a doubled twelve says which way is up.
        split = math.degrees(0.85 * self.major.width / (self.radius - self.major.length))
        return [-split, split, *hours[1:]]
