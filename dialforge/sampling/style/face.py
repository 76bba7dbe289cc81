"""Sample the print that a face is read by: its colours, marks and numerals."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from dialforge.art.colors import shade
from dialforge.common.streams import Stream
from dialforge.config.catalog.asset_models import PaletteModel, ScriptModel
from dialforge.config.catalog.catalog import Sections
from dialforge.config.catalog.family_models import FaceModel, MarksModel
from dialforge.effects.easing import mostly_low
from dialforge.instruments.scale import Scale
from dialforge.sampling.style.bands import sample_rails, sample_ring, sample_zones
from dialforge.sampling.style.dual_scale import room_outside_marks, with_other_scale
from dialforge.sampling.style.face_text import TextSampler
from dialforge.spec.face import Band, Face, Marks, Numerals, Screw
from dialforge.spec.material import Color, Material
from dialforge.spec.style import Outline

SMALLEST_TEXT_PX = 9.0
_TALLEST_TEXT = 0.24  # in dial radii
_THINNEST_MINOR_PX = 1.0
_THINNEST_MAJOR_PX = 1.6
_MIDDLE_GREY = 0.18
_CLOCK_CHARACTERS = "0123456789IVX"
_GAUGE_CHARACTERS = "0123456789.−"


@dataclass(frozen=True)
class FaceSampler:
    """Samples one face of a family."""

    model: FaceModel
    palette: PaletteModel
    radius_px: float  # the dial's expected size in the picture, which sets the finest print
    sections: Sections
    stream: Stream
    extras: Stream  # for what only some families have, so that the others' faces do not depend on it
    script: ScriptModel | None = None  # None: all its words are as in `legends`

    @cached_property
    def text(self) -> TextSampler:
        """The sampler of this face's words and fonts."""
        return TextSampler(self.model, self.palette, self.sections, self.stream, self.extras, self.script)

    def numeral_height(self) -> float:
        """Sample the numerals' height. It comes first, because a gauge's scale depends on it."""
        return self._legible(self.stream.within(self.model.numeral_height))

    def clock_face(self, numeral_height: float) -> Face:
        """Sample a clock's face."""
        system = self.stream.weighted(self.model.numerals)
        quarters_only = self.stream.chance(self.model.quarters_only)
        radial = self.stream.chance(0.75 if system.startswith("roman") else self.model.radial)
        face = self._plain_face(Numerals(system, numeral_height, quarters_only, radial), _CLOCK_CHARACTERS)
        if system != "none" and self.extras.chance(self.model.outside):
            radius = round(face.radius - (1.2 if radial else 1.6) * numeral_height, 4)
            face = replace(face, radius=radius, numerals=replace(face.numerals, outside=True))
        face = replace(face, major=self._hour_marks(face))

        inner = clear_radius(face)
        ring = sample_ring(inner, self.palette, self.stream) if self.stream.chance(self.model.ring) else ()
        rails = self._rails(face, 0.0, 360.0)
        return replace(face, bands=ring + rails, legends=self.text.clock_legends(face, inner))

    def bare_face(self) -> Face:
        """Sample the colours, the font and the marks that the dials of a layout take after."""
        numerals = Numerals("arabic", self.numeral_height(), radial=self.stream.chance(self.model.radial))
        return self._plain_face(numerals, _GAUGE_CHARACTERS)

    def gauge_face(
        self, numeral_height: float, scale: Scale, other: Scale | None, titles: tuple[str, ...], opening: Outline
    ) -> Face:
        """Sample the face of a gauge with this scale. `other` is a dual gauge's second scale."""
        # Numerals that a small picture made large would leave too little dial within them.
        may_be_outside = numeral_height < max(0.14, self.model.numeral_height[1])
        outside = self.stream.chance(self.model.outside) and may_be_outside
        numerals = Numerals("arabic", numeral_height, radial=self.stream.chance(self.model.radial), outside=outside)
        face = _with_marks_fitted(self._plain_face(numerals, _GAUGE_CHARACTERS), scale)
        if outside:
            face = replace(face, radius=round(face.radius - room_outside_marks(numerals), 4))
        if other:
            face = with_other_scale(face, other, self.palette, self.extras)

        zones = sample_zones(face, scale, self.stream) if self.stream.chance(self.model.zones) else ()
        rails = self._rails(face, scale.start_deg, scale.sweep_deg)
        unit_height = self._legible(self.stream.within(self.model.unit_height))
        legends = self.text.gauge_legends(face, scale, unit_height, titles, opening)
        screws = self._screws() if self.text.is_laid_out_round_pivot(opening) else ()
        return replace(face, bands=zones + rails, legends=legends, screws=screws)

    def _legible(self, height: float) -> float:
        """Enlarge a text's height as far as the picture's size demands."""
        return round(min(_TALLEST_TEXT, max(height, SMALLEST_TEXT_PX / self.radius_px)), 4)

    def _plain_face(self, numerals: Numerals, characters: str) -> Face:
        """Sample a face with nothing but marks and numerals, in a font that has these characters."""
        ground = shade(self.stream.pick(self.palette.grounds), self.stream.uniform(0.9, 1.03))
        major = self._marks(self.model.major, _THINNEST_MAJOR_PX)
        minor = self._marks(self.model.minor, _THINNEST_MINOR_PX)
        major = replace(major, width=max(major.width, round(1.3 * minor.width, 4)))
        radius = self.stream.within(self.model.radius)
        swell = round(numerals.height * mostly_low(self.model.swell, self.extras), 4)
        numerals = replace(numerals, stretch=self.extras.within(self.model.stretch), swell=swell)
        ink = self.stream.pick(self.palette.inks)
        return Face(ground, ink, self.text.font_for(characters), radius, major, minor, numerals)

    def _marks(self, model: MarksModel, thinnest_px: float) -> Marks:
        thinnest = thinnest_px / self.radius_px
        width = round(max(self.stream.within(model.width), thinnest), 4)
        length = round(max(self.stream.within(model.length), 3 * thinnest), 4)
        return Marks(self.stream.weighted(model.shapes), length, width)

    def _hour_marks(self, face: Face) -> Marks:
        """Lengthen the hour marks where they stand in for numerals. Beside numerals, they are often short."""
        marks = face.major
        has_no_numerals = face.numerals.system == "none"
        if has_no_numerals or face.numerals.quarters_only:
            length = min(0.26, marks.length * self.stream.uniform(1.3, 2.2) + 0.03)
            # Dots alone are too like the minute marks to count hours by.
            shape = "line" if has_no_numerals and marks.shape == "dot" else marks.shape
            return replace(marks, shape=shape, length=round(length, 4))
        if self.stream.chance(0.6):
            return replace(marks, length=round(face.minor.length * self.stream.uniform(1, 1.3), 4))
        return marks

    def _rails(self, face: Face, start_deg: float, sweep_deg: float) -> tuple[Band, ...]:
        if self.stream.chance(self.model.rails) and face.minor.shape == "line":
            return sample_rails(face, start_deg, sweep_deg, self.stream)
        return ()

    def _screws(self) -> tuple[Screw, ...]:
        if not self.stream.chance(self.model.screws):
            return ()
        x = self.stream.uniform(0.2, 0.26)
        y = self.stream.uniform(-0.14, 0)
        radius = self.stream.uniform(0.025, 0.036)
        return tuple(Screw(side * x, y, radius, slot_deg=self.stream.uniform(0, 180)) for side in (-1, 1))


def sample_palette(model: FaceModel, backing: Material | None, sections: Sections, stream: Stream) -> PaletteModel:
    """Sample a face's palette. Where the wall shows through, it is one that was made for as light a ground."""
    weights = model.palettes
    if backing:
        fitting = {
            name: weight
            for name, weight in weights.items()
            if _is_light(sections.palettes[name].grounds[0]) == _is_light(backing.color)
        }
        weights = fitting or weights
    return sections.palettes[stream.weighted(weights)]


def clear_radius(face: Face) -> float:
    """Return the radius within which a face has neither marks nor numerals."""
    has_numerals_inside = face.numerals.system != "none" and not face.numerals.outside
    numerals_width = 1.45 * face.numerals.height if has_numerals_inside else 0.0
    return face.radius - face.major.length - numerals_width - 0.05


def _is_light(color: Color) -> bool:
    _, green, _ = color
    return green > _MIDDLE_GREY


def _with_marks_fitted(face: Face, scale: Scale) -> Face:
    """Narrow the marks until they leave gaps in the scale's tightest part, and make the labelled ones stand out."""
    division_rad = math.radians(abs(scale.sweep_deg)) * scale.step / (scale.maximum - scale.minimum)
    spacing = division_rad * 0.7 * scale.tightest  # at the marks' inner ends, about 0.7 radii from the pivot
    minor = replace(face.minor, width=round(min(face.minor.width, 0.4 * spacing), 4))
    major = replace(
        face.major,
        length=round(max(face.major.length, 1.4 * minor.length), 4),
        width=round(min(face.major.width, 0.7 * spacing), 4),
    )
    return replace(face, minor=minor, major=major)
