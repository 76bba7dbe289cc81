"""Sample the print that says nothing of the reading, such as rings, tracery, sub-dials and lettering, and its wear."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from dialforge.art.colors import shade
from dialforge.common.fields import Span
from dialforge.common.streams import Stream
from dialforge.config.catalog.family_models import Decor
from dialforge.sampling.style.decor_tools import BRASS, blend, centre_radius
from dialforge.sampling.style.gauge_decor import GaugeDecor
from dialforge.spec.face import Face, Font, OrnamentShape, Wear
from dialforge.spec.material import Material, Pattern
from dialforge.spec.style import Liquid

_GRAINS: tuple[Pattern, ...] = ("wood", "marble", "concrete", "blotches", "worn")
_BORDERS: tuple[OrnamentShape, ...] = ("beads", "blocks", "zigzag", "scrolls")
_TRACERY: tuple[OrnamentShape, ...] = ("spokes", "petals", "star", "lattice", "scrolls")
_FIGURES: tuple[OrnamentShape, ...] = ("daubs", "daubs", "disc", "beads", "zigzag", "panel", "gear", *_TRACERY)
_PICTURE_PAINTS = (
    (0.45, 0.1, 0.08),
    (0.12, 0.28, 0.1),
    (0.12, 0.22, 0.5),
    (0.7, 0.45, 0.1),
    (0.65, 0.3, 0.35),
    (0.3, 0.2, 0.1),
)
_KEYHOLE = (0.015, 0.013, 0.01)
_FRESH_GLYCERINE = (0.75, 0.75, 0.72)
_OLD_GLYCERINE = (0.7, 0.5, 0.1)
# The layouts of a clock's sub-dials, in degrees clockwise from twelve.
_SUBDIAL_LAYOUTS = ((180,), (180,), (0,), (0, 180), (90, 270), (90, 180, 270), (0, 180, 270))
_WIDEST_SWEEP_WITH_SUBDIAL_DEG = 275
_LEAST_WEAR = 0.03  # less would not show


@dataclass(frozen=True)
class DecorSampler(GaugeDecor):
    """Samples the decor of one face. Each `_add` method returns the face with one kind of decor added."""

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
        face = replace(face, bands=(), legends=(), ornaments=(), other=None, photo=None, labels=(), rays=0.0)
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
            "mural": self._add_mural,
            "spandrels": self._add_spandrels,
            "chapter": self._add_chapter_ring,
            "rings": self._add_rings,
            "arc": self._add_arc,
            "wide_zones": self._add_wide_zones,
            "cold_and_warm": self._add_cold_and_warm,
            "rays": self._add_rays,
            "cutaway": self._add_cutaway,
            "movement": self._add_movement,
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
            "motto": self._add_motto,
            "small_print": self._add_small_print,
            "words": self._add_words,
            "odometer": self._add_odometer,
            "lamps": self._add_lamps,
            "low_unit": self._lower_unit,
            "sticker": self._add_sticker,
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
        radius = centre_radius(face) * self.stream.pick((1, 1, 1, self.stream.uniform(0.4, 0.9)))
        return self._add_ornament(face, "disc", color, 0, radius)

    def _add_picture(self, face: Face) -> Face:
        """Add daubs of a few paints, which pass for a painted scene."""
        centre = centre_radius(face)
        radius = self.stream.pick((centre, centre, 1.0))
        for _ in range(2 + self.stream.below(3)):
            color = blend(face.ground, self.stream.pick(_PICTURE_PAINTS), self.stream.uniform(0.3, 0.85))
            face = self._add_ornament(face, "daubs", color, 0, radius, count=4 + self.stream.below(24))
        return face

    def _add_mural(self, face: Face) -> Face:
        """Scatter bold figures over the face, with edges and lines that could be taken for pointers."""
        stream = self.stream
        paints = (*_PICTURE_PAINTS, *self._palette.accents, face.ink)
        for _ in range(3 + stream.below(9)):
            color = blend(face.ground, stream.pick(paints), stream.uniform(0.25, 0.9))
            shape = stream.pick(_FIGURES)
            outer = stream.uniform(0.1, 0.45)
            face = self._add_ornament(
                face,
                shape,
                color,
                outer * stream.uniform(0.1, 0.7),
                outer,
                line=stream.uniform(0.008, 0.03) if shape in _TRACERY or stream.chance(0.3) else 0,
                at=(stream.uniform(-0.5, 0.5), stream.uniform(-0.5, 0.5)),
                count=3 + stream.below(9),
                turn_deg=stream.uniform(0, 360),
            )
        return face

    def _add_spandrels(self, face: Face) -> Face:
        """Add scrollwork beyond the dial's circle, which shows in the corners of a square face."""
        color = self.stream.pick((*self._palette.accents, BRASS, face.ink))
        face = self._add_ornament(face, "disc", blend(face.ground, color, self.stream.pick((0, 0.3, 0.8))), 0.99, 2)
        ink = self._ornament_ink(face)
        face = self._add_ornament(face, "scrolls", ink, 1.02, 1.3, line=self.stream.uniform(0.012, 0.03), count=24)
        return self._add_circle(face, 0.99, (0.01, 0.04), face.ink)

    def _add_chapter_ring(self, face: Face) -> Face:
        """Add circles that hold the numerals and the marks between them."""
        color = self.stream.pick((face.ink, face.ink, self._ornament_ink(face)))
        widths = (0.008, self.stream.pick((0.018, 0.05)))
        face = self._add_circle(face, centre_radius(face), widths, color)
        for radius in (face.radius - face.major.length, face.radius):
            if self.stream.chance(0.8):
                face = self._add_circle(face, radius, widths, color)
        return face

    def _add_rings(self, face: Face) -> Face:
        for _ in range(1 + self.stream.below(3)):
            radius = centre_radius(face) * self.stream.uniform(0.3, 1)
            face = self._add_circle(face, radius, (0.005, 0.03), self._ornament_ink(face))
        return face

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
        outer = centre_radius(face)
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
            outer = centre_radius(face)
            inner = outer - width
        shape = self.stream.pick(_BORDERS)
        count = 12 * max(1, round(0.4 * outer / (outer - inner)))
        line = self.stream.uniform(0.008, 0.016) if shape in ("zigzag", "scrolls") else 0
        return self._add_ornament(face, shape, self._ornament_ink(face), inner, outer, line=line, count=count)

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
            radius = centre_radius(face) * self.stream.uniform(0.3, 0.4)
            distance = centre_radius(face) - 0.85 * radius
        fill = self.stream.pick((face.ground, *self._palette.tints))
        for angle in map(math.radians, angles_deg):
            at = (distance * math.sin(angle), distance * math.cos(angle))
            face = self._add_ornament(face, "disc", fill, 0, radius, at=at)
            marks = self.stream.pick((12, 12, 20, 30))
            face = self._add_ornament(face, "subdial", face.ink, 0, radius, line=0.008, at=at, count=marks)
        return face

    def _add_date(self, face: Face) -> Face:
        """Add a window with the day of the month, at three o'clock or at six."""
        distance = centre_radius(face) - 0.08
        at = self.stream.pick(((distance, 0.0), (distance, 0.0), (0.0, -distance)))
        return self._add_window(face, str(1 + self.stream.below(31)), at, half_width=0.12)

    def _add_holes(self, face: Face) -> Face:
        """Add one to three holes for a winding key, each with a brass rim and a bright arbor."""
        distance = centre_radius(face) * 0.62
        y = self.stream.uniform(-0.3, -0.1)
        radius = self.stream.uniform(0.035, 0.06)
        left, right, below = (-distance, y), (distance, y), (0, -distance)
        for at in self.stream.pick(((left, right), (below,), (left, right, below))):
            face = self._add_ornament(face, "disc", BRASS, 0, 1.3 * radius, at=at)
            face = self._add_ornament(face, "disc", _KEYHOLE, 0.35 * radius, radius, at=at)
        return face

    def _add_emblem(self, face: Face) -> Face:
        radius = self.stream.uniform(0.05, 0.12)
        y = self.stream.pick((0.42, 0.2, -0.5, -0.68 if self.scale else 0.3))
        ink = self._ornament_ink(face)
        return self._add_ornament(face, "emblem", ink, 0, radius, line=0.014, at=(0, y), count=3 + self.stream.below(6))

    def _add_lettering(self, face: Face) -> Face:
        """Add a name in large letters, straight or curved, above the pivot, below it or both."""
        above, below = 1, -1
        centre = centre_radius(face)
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

    def _add_motto(self, face: Face) -> Face:
        """Fill the middle with two to four lines of large letters, which run under the pointers."""
        stream = self.stream
        centre = centre_radius(face)
        count = 2 + stream.below(3)
        pitch = 1.5 * centre / count
        scripts = [
            Font(font.package, font.weights[0]) for font in self.faces.sections.fonts.values() if font.decorative
        ]
        script = stream.pick(scripts) if scripts and stream.chance(0.45) else None
        turn_deg = stream.pick((0.0, 0.0, stream.uniform(-20, 5)))
        legends = [legend for legend in face.legends if legend.is_unit]
        for place in range(count):
            y = pitch * (place - (count - 1) / 2)
            name = self.faces.text.invented_name()
            legend = self.faces.text.legend(name, face, y, height=round(pitch * stream.uniform(0.4, 0.75), 4))
            if script:
                legend = replace(legend, text=name.title(), font=self.faces.text.font_for(name.title(), script))
            legends.append(replace(legend, widest=round(1.9 * math.sqrt(centre**2 - y**2), 4), turn_deg=turn_deg))
        return replace(face, legends=tuple(legends))

    def _add_small_print(self, face: Face) -> Face:
        """Add up to four notes or serial numbers, anywhere near the middle."""
        notes = self.faces.text.notes(self.faces.model.notes or "meter_notes")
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


def sample_liquid(stream: Stream) -> Liquid:
    """Sample the glycerine in a filled gauge, which yellows with age."""
    level = stream.uniform(0.3, 0.8)
    age = stream.unit() ** 2
    return Liquid(level, blend(_FRESH_GLYCERINE, _OLD_GLYCERINE, age))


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
