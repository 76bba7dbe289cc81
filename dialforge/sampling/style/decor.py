"""Sample the print that says nothing of the reading, such as rings, tracery, sub-dials and lettering, and its wear."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from dialforge.art.colors import shade
from dialforge.common.fields import Span
from dialforge.common.streams import Stream
from dialforge.config.catalog.asset_models import PaletteModel
from dialforge.config.catalog.family_models import Decor
from dialforge.instruments.scale import Scale
from dialforge.sampling.style.face import FaceSampler, clear_radius
from dialforge.spec.face import Band, Face, Legend, Ornament, OrnamentShape, Wear
from dialforge.spec.material import Color, Material, Pattern
from dialforge.spec.style import Liquid

_GRAINS: tuple[Pattern, ...] = ("wood", "marble", "concrete", "blotches", "worn")
_BORDERS: tuple[OrnamentShape, ...] = ("beads", "blocks", "zigzag", "scrolls")
_TRACERY: tuple[OrnamentShape, ...] = ("spokes", "petals", "star", "lattice", "scrolls")
_PICTURE_PAINTS = (
    (0.45, 0.1, 0.08),
    (0.12, 0.28, 0.1),
    (0.12, 0.22, 0.5),
    (0.7, 0.45, 0.1),
    (0.65, 0.3, 0.35),
    (0.3, 0.2, 0.1),
)
_BRASS = (0.5, 0.36, 0.12)
_STEEL = (0.3, 0.3, 0.3)
_MIRROR = (0.4, 0.4, 0.4)
_KEYHOLE = (0.015, 0.013, 0.01)
_BLACK_ON_WHITE = ((0.01, 0.01, 0.01), (0.8, 0.8, 0.78))
_WHITE_ON_BLACK = ((0.8, 0.8, 0.78), (0.02, 0.02, 0.02))
_FRESH_GLYCERINE = (0.75, 0.75, 0.72)
_OLD_GLYCERINE = (0.7, 0.5, 0.1)
# The layouts of a clock's sub-dials, in degrees clockwise from twelve.
_SUBDIAL_LAYOUTS = ((180,), (180,), (0,), (0, 180), (90, 270), (90, 180, 270), (0, 180, 270))
_WIDEST_SWEEP_WITH_SUBDIAL_DEG = 275
_LEAST_WEAR = 0.03  # less would not show


@dataclass(frozen=True)
class DecorSampler:
    """Samples the decor of one face. Each `_add` method returns the face with one kind of decor added."""

    faces: FaceSampler
    scale: Scale | None  # None: the face is a clock's

    @property
    def stream(self) -> Stream:
        """The stream that all of the decor is sampled from."""
        return self.faces.stream

    @property
    def _palette(self) -> PaletteModel:
        return self.faces.palette

    def decorate(self, face: Face) -> Face:
        """Add each kind of decor with the chance that the family gives it."""
        for kind, add in self._kinds_from_bottom_to_top().items():
            chance = self.faces.model.decor.get(kind)
            if chance and self.stream.chance(chance):
                face = add(face)
        return face

    def without_scale(self, face: Face) -> Face:
        """Turn a face into something that is round and patterned but no dial, such as a plate, a badge or a grille."""
        no_marks = replace(face.major, shape="none")
        face = replace(face, major=no_marks, minor=no_marks, numerals=replace(face.numerals, system="none"))
        face = replace(face, bands=(), legends=(), ornaments=(), other=None, photo=None)
        kinds = (self._add_rings, self._add_border, self._add_tracery, self._add_picture, self._add_lettering)
        for _ in range(1 + self.stream.below(4)):
            add = self.stream.pick(kinds)
            face = add(face)
        return face

    def _kinds_from_bottom_to_top(self) -> dict[Decor, Callable[[Face], Face]]:
        return {
            "grain": self._add_grain,
            "centre": self._add_centre,
            "picture": self._add_picture,
            "spandrels": self._add_spandrels,
            "chapter": self._add_chapter_ring,
            "rings": self._add_rings,
            "arc": self._add_arc,
            "cartouches": self._add_cartouches,
            "tracery": self._add_tracery,
            "border": self._add_border,
            "cover": self._add_cover,
            "subdials": self._add_subdials,
            "date": self._add_date,
            "counter": self._add_counter,
            "holes": self._add_holes,
            "stop_pin": self._add_stop_pin,
            "emblem": self._add_emblem,
            "lettering": self._add_lettering,
            "small_print": self._add_small_print,
            "raised": self._add_relief,
        }

    def _add_grain(self, face: Face) -> Face:
        """Pattern the ground, unless a wall already shows through it."""
        is_dark = face.ground[1] <= 0.15
        accent = shade(face.ground, 2 if is_dark else self.stream.uniform(0.45, 0.8))
        pattern = self.stream.pick(_GRAINS)
        grain = Material(face.ground, pattern=pattern, accent=accent, repeat=self.stream.uniform(2.2, 5))
        return replace(face, grain=face.grain or grain)

    def _add_centre(self, face: Face) -> Face:
        """Add a disc of another colour, which usually reaches the numerals."""
        color = self.stream.pick(self._palette.centres or self._palette.tints)
        radius = _centre_radius(face) * self.stream.pick((1, 1, 1, self.stream.uniform(0.4, 0.9)))
        return self._add_ornament(face, "disc", color, 0, radius)

    def _add_picture(self, face: Face) -> Face:
        """Add daubs of a few paints, which pass for a painted scene."""
        centre = _centre_radius(face)
        radius = self.stream.pick((centre, centre, 1.0))
        for _ in range(2 + self.stream.below(3)):
            color = _blend(face.ground, self.stream.pick(_PICTURE_PAINTS), self.stream.uniform(0.3, 0.85))
            face = self._add_ornament(face, "daubs", color, 0, radius, count=4 + self.stream.below(24))
        return face

    def _add_spandrels(self, face: Face) -> Face:
        """Add scrollwork beyond the dial's circle, which shows in the corners of a square face."""
        color = self.stream.pick((*self._palette.accents, _BRASS, face.ink))
        face = self._add_ornament(face, "disc", _blend(face.ground, color, self.stream.pick((0, 0.3, 0.8))), 0.99, 2)
        ink = self._ornament_ink(face)
        face = self._add_ornament(face, "scrolls", ink, 1.02, 1.3, line=self.stream.uniform(0.012, 0.03), count=24)
        return self._add_circle(face, 0.99, (0.01, 0.04), face.ink)

    def _add_chapter_ring(self, face: Face) -> Face:
        """Add circles that hold the numerals and the marks between them."""
        color = self.stream.pick((face.ink, face.ink, self._ornament_ink(face)))
        widths = (0.008, self.stream.pick((0.018, 0.05)))
        face = self._add_circle(face, _centre_radius(face), widths, color)
        for radius in (face.radius - face.major.length, face.radius):
            if self.stream.chance(0.8):
                face = self._add_circle(face, radius, widths, color)
        return face

    def _add_rings(self, face: Face) -> Face:
        for _ in range(1 + self.stream.below(3)):
            radius = _centre_radius(face) * self.stream.uniform(0.3, 1)
            face = self._add_circle(face, radius, (0.005, 0.03), self._ornament_ink(face))
        return face

    def _add_arc(self, face: Face) -> Face:
        """Add a broad band of colour, or a mirror, within a gauge's numerals."""
        if not self.scale:
            return face
        color = _blend(self.stream.pick((*self._palette.accents, face.ink, _MIRROR)), face.ground, 0.2)
        outer = _centre_radius(face) - 0.08
        inner = outer - self.stream.uniform(0.03, 0.12)
        band = Band(round(inner, 4), round(outer, 4), color, self.scale.start_deg, self.scale.sweep_deg)
        # A second scale has taken its place.
        return face if face.other else replace(face, bands=(*face.bands, band))

    def _add_cartouches(self, face: Face) -> Face:
        """Add an outlined plaque under each of a clock's numerals."""
        if self.scale or face.numerals.outside:
            return face
        outer = face.radius - face.major.length
        inner = outer - 1.35 * face.numerals.height - 0.04
        face = self._add_ornament(face, "beads", self.stream.pick(self._palette.tints), inner, outer)
        return self._add_ornament(face, "beads", self._ornament_ink(face), inner, outer, line=0.01)

    def _add_tracery(self, face: Face) -> Face:
        """Add one or two rings of fine lines to the centre. The second often lies within the first."""
        color = self._ornament_ink(face)
        outer = _centre_radius(face)
        for _ in range(2 if self.stream.chance(0.4) else 1):
            inner = outer * self.stream.uniform(0.12, 0.6)
            count = self.stream.pick((6, 8, 12, 12, 12, 16, 24))
            shape = self.stream.pick(_TRACERY)
            line = self.stream.uniform(0.005, 0.016)
            face = self._add_ornament(face, shape, color, inner, outer, line=line, count=count)
            if self.stream.chance(0.6):
                outer = max(inner, 0.2)
        return face

    def _add_border(self, face: Face) -> Face:
        """Add a ring of small repeated shapes, beyond the marks if there is room, and else within the numerals."""
        width = self.stream.uniform(0.04, 0.09)
        if face.radius < 0.9 and not face.numerals.outside:
            outer = 0.99
            inner = face.radius + 0.02
        else:
            outer = _centre_radius(face)
            inner = outer - width
        shape = self.stream.pick(_BORDERS)
        count = 12 * max(1, round(0.4 * outer / (outer - inner)))
        line = self.stream.uniform(0.008, 0.016) if shape in ("zigzag", "scrolls") else 0
        return self._add_ornament(face, shape, self._ornament_ink(face), inner, outer, line=line, count=count)

    def _add_cover(self, face: Face) -> Face:
        """Add a disc behind the pivot, or a ring like the window of a movement."""
        color = self.stream.pick((_BRASS, _STEEL, _blend(face.ink, face.ground, 0.1)))
        hole = self.stream.pick((0, 0, 0.07))
        return self._add_ornament(face, "disc", color, hole, self.stream.uniform(0.1, 0.22))

    def _add_subdials(self, face: Face) -> Face:
        """Add up to three small dials within a clock's numerals, or one between the ends of a gauge's scale."""
        angles_deg: tuple[float, ...] = self.stream.pick(_SUBDIAL_LAYOUTS)
        if self.scale:
            angles_deg = (self.scale.start_deg + self.scale.sweep_deg / 2 + 180,)
            radius = self.stream.uniform(0.17, 0.24)
            distance = 0.93 - radius
            if abs(self.scale.sweep_deg) > _WIDEST_SWEEP_WITH_SUBDIAL_DEG:
                return face
        else:
            radius = _centre_radius(face) * self.stream.uniform(0.3, 0.4)
            distance = _centre_radius(face) - 0.85 * radius
        fill = self.stream.pick((face.ground, *self._palette.tints))
        for angle in map(math.radians, angles_deg):
            at = (distance * math.sin(angle), distance * math.cos(angle))
            face = self._add_ornament(face, "disc", fill, 0, radius, at=at)
            marks = self.stream.pick((12, 12, 20, 30))
            face = self._add_ornament(face, "subdial", face.ink, 0, radius, line=0.008, at=at, count=marks)
        return face

    def _add_date(self, face: Face) -> Face:
        """Add a window with the day of the month, at three o'clock or at six."""
        distance = _centre_radius(face) - 0.08
        at = self.stream.pick(((distance, 0.0), (distance, 0.0), (0.0, -distance)))
        return self._add_window(face, str(1 + self.stream.below(31)), at, half_width=0.12)

    def _add_counter(self, face: Face) -> Face:
        """Add a window with five digits, such as the hours run or the distance."""
        digits = f"{self.stream.below(100_000):05d}"
        return self._add_window(face, digits, (0.0, self.stream.pick((0.24, -0.55))), half_width=0.22)

    def _add_window(self, face: Face, text: str, at: tuple[float, float], half_width: float) -> Face:
        """Add a framed window with digits. It replaces all other text but the unit, which it might overlap."""
        half_height = 0.075
        ink, paper = self.stream.pick((_BLACK_ON_WHITE, _WHITE_ON_BLACK))
        face = self._add_ornament(face, "window", paper, half_height, half_width, at=at)
        face = self._add_ornament(face, "window", face.ink, half_height, half_width, line=0.01, at=at)
        digits = Legend(text, round(at[0], 4), round(at[1], 4), 0.095, ink, face.font, widest=1.7 * half_width)
        units = (legend for legend in face.legends if legend.is_unit)
        return replace(face, legends=(*units, digits))

    def _add_holes(self, face: Face) -> Face:
        """Add one to three holes for a winding key, each with a brass rim and a bright arbor."""
        distance = _centre_radius(face) * 0.62
        y = self.stream.uniform(-0.3, -0.1)
        radius = self.stream.uniform(0.035, 0.06)
        left, right, below = (-distance, y), (distance, y), (0, -distance)
        for at in self.stream.pick(((left, right), (below,), (left, right, below))):
            face = self._add_ornament(face, "disc", _BRASS, 0, 1.3 * radius, at=at)
            face = self._add_ornament(face, "disc", _KEYHOLE, 0.35 * radius, radius, at=at)
        return face

    def _add_stop_pin(self, face: Face) -> Face:
        """Add the pin that a needle rests against, just short of the scale's minimum."""
        if not self.scale or self.scale.is_full_circle:
            return face
        angle = math.radians(self.scale.start_deg - math.copysign(3.5, self.scale.sweep_deg))
        distance = face.radius - self.stream.uniform(0.06, 0.14)
        at = (distance * math.sin(angle), distance * math.cos(angle))
        return self._add_ornament(face, "disc", self.stream.pick((face.ink, _BRASS)), 0, 0.02, at=at)

    def _add_emblem(self, face: Face) -> Face:
        radius = self.stream.uniform(0.05, 0.12)
        y = self.stream.pick((0.42, 0.2, -0.5, -0.68 if self.scale else 0.3))
        ink = self._ornament_ink(face)
        return self._add_ornament(face, "emblem", ink, 0, radius, line=0.014, at=(0, y), count=3 + self.stream.below(6))

    def _add_lettering(self, face: Face) -> Face:
        """Add a name in large letters, straight or curved, above the pivot, below it or both."""
        above, below = 1, -1
        centre = _centre_radius(face)
        # It takes the place of the brand and the notes. A unit and the digits of a window stay.
        legends = [legend for legend in face.legends if legend.is_unit or face.other or legend.text.isdecimal()]
        for side in self.stream.pick(((above,), (below,), (above, below))):
            is_curved = self.stream.chance(0.35) and not face.other
            y = side * (centre - 0.09 if is_curved else centre * self.stream.uniform(0.4, 0.7))
            if self.scale and side == below:
                y = self.stream.uniform(-0.8, -0.55)
            name = self.faces.text.invented_name()
            if is_curved:
                # Capitals share a height, so they can be set one by one.
                name = name.upper()
            legend = self.faces.text.legend(name, face, y, height=self.stream.uniform(0.07, 0.14))
            legends.append(replace(legend, is_curved=is_curved, widest=round(max(0.6, 1.5 * centre), 4)))
        return replace(face, legends=tuple(legends))

    def _add_small_print(self, face: Face) -> Face:
        """Add up to four notes or serial numbers, anywhere near the middle."""
        notes = self.faces.sections.legends[self.faces.model.notes or "meter_notes"]
        legends = list(face.legends)
        for _ in range(1 + self.stream.below(4)):
            note = self.stream.pick(notes)
            text = self.stream.pick((note, f"No. {self.stream.below(100_000)}"))
            y = self.stream.uniform(-0.75, 0.4)
            legend = self.faces.text.legend(text, face, y, height=self.stream.uniform(0.035, 0.06))
            legends.append(replace(legend, x=self.stream.pick((0.0, 0.0, self.stream.uniform(-0.3, 0.3)))))
        return replace(face, legends=tuple(legends))

    def _add_relief(self, face: Face) -> Face:
        """Give the marks and numerals shadows, as if they were raised."""
        return replace(face, raised=self.stream.uniform(0.008, 0.025))

    def _ornament_ink(self, face: Face) -> Color:
        """Sample the face's ink or an accent, often made faint."""
        ink = self.stream.pick(self._palette.accents) if self.stream.chance(0.25) else face.ink
        return _blend(ink, face.ground, self.stream.pick((0, 0, 0.15, 0.4)))

    def _add_circle(self, face: Face, radius: float, widths: Span, color: Color) -> Face:
        half_width = self.stream.within(widths) / 2
        return self._add_ornament(face, "disc", color, radius - half_width, radius + half_width)

    def _add_ornament(
        self,
        face: Face,
        shape: OrnamentShape,
        color: Color,
        inner: float,
        outer: float,
        *,
        line: float = 0,
        at: tuple[float, float] = (0, 0),
        count: int = 12,
    ) -> Face:
        """Add an `Ornament` with these fields, rounded, and with a seed of its own."""
        inner, outer, line, x, y = (round(length, 4) for length in (inner, outer, line, *at))
        ornament = Ornament(shape, color, inner, outer, count, line, x, y, seed=self.stream.below(1_000_000))
        return replace(face, ornaments=(*face.ornaments, ornament))


def sample_liquid(stream: Stream) -> Liquid:
    """Sample the glycerine in a filled gauge, which yellows with age."""
    level = stream.uniform(0.3, 0.8)
    age = stream.unit() ** 2
    return Liquid(level, _blend(_FRESH_GLYCERINE, _OLD_GLYCERINE, age))


def sample_wear(span: Span, stream: Stream) -> Wear | None:
    """Sample how worn a face is. Most faces have little wear, and only some kinds of it."""
    low, high = span
    amount = low + (high - low) * stream.unit() ** 2
    if amount < _LEAST_WEAR:
        return None

    def amount_with_chance(chance: float) -> float:
        return round(amount, 4) if stream.chance(chance) else 0.0

    return Wear(
        dirt=amount_with_chance(0.8),
        rust=amount_with_chance(0.18),
        fading=amount_with_chance(0.45),
        scratches=amount_with_chance(0.35),
        seed=stream.below(1_000_000),
    )


def _centre_radius(face: Face) -> float:
    """Return the radius of the plain centre, which ends where the numerals begin."""
    numerals = face.numerals
    # Radial numerals take a narrower ring than upright ones.
    is_narrow = numerals.radial and numerals.system != "none" and not numerals.outside
    gain = 0.38 * numerals.height if is_narrow else 0
    return round(max(0.2, clear_radius(face) + gain), 4)


def _blend(first: Color, second: Color, share: float) -> Color:
    """Return the colour that lies this share of the way from the first to the second."""
    red, green, blue = (round(one + (other - one) * share, 4) for one, other in zip(first, second, strict=True))
    return red, green, blue
