"""Sample the words on a face, and the fonts that they are set in."""

from dataclasses import dataclass, replace
from functools import lru_cache

from dialforge.common.errors import InputError
from dialforge.common.fields import Weights
from dialforge.common.streams import Stream
from dialforge.config.catalog.asset_models import PaletteModel, ScriptModel
from dialforge.config.catalog.catalog import Sections
from dialforge.config.catalog.family_models import FaceModel
from dialforge.instruments.scale import Scale
from dialforge.spec.face import Face, Font, Legend, OtherScale
from dialforge.spec.material import Color
from dialforge.spec.resources import can_print
from dialforge.spec.style import Outline

_SHALLOW_OPENING = 0.8  # an opening that reaches less far below the pivot has no room for the unit there
_WIDEST_SWEEP_WITH_GAP_DEG = 280  # a wider scale leaves no room for print between its ends


@dataclass(frozen=True)
class TextSampler:
    """Samples the legends of one face. Places and heights are in dial radii, with y upwards from the pivot."""

    model: FaceModel
    palette: PaletteModel
    sections: Sections
    stream: Stream
    extras: Stream
    script: ScriptModel | None = None

    def font_for(self, text: str, preferred: Font | None = None) -> Font:
        """Return a font that has every glyph of the text: the preferred one, else one of the family's, else any."""
        if preferred and can_print(preferred, text):
            return preferred
        able = self._able_fonts(self.model.fonts, text)
        plain = {name: font for name, font in self.sections.fonts.items() if not font.decorative}
        for is_last_resort in (False, True):
            names = (name for name, font in plain.items() if font.last_resort == is_last_resort)
            able = able or self._able_fonts(dict.fromkeys(names, 1.0), text)
        if not able:
            raise InputError(f"No font has all the glyphs of '{text}'. Reword it, or add a font under 'fonts'.")
        return self.stream.weighted(able)

    def legend(self, text: str, face: Face, y: float, height: float) -> Legend:
        """Set a text on the face's centre line, usually in the face's own font and ink."""
        font = self.font_for(text, face.font if self.stream.chance(0.6) else None)
        color = self.stream.pick(self.palette.accents) if self.stream.chance(0.3) else face.ink
        return Legend(text, 0.0, round(y, 4), height, color, font)

    def invented_name(self) -> str:
        """Sample the name of a maker that does not exist."""
        legends = self.sections.legends
        starts = (self.script and self.script.maker_starts) or legends["brand_starts"]
        ends = (self.script and self.script.maker_ends) or legends["brand_ends"]
        name = self.stream.pick(starts) + self.stream.pick(ends)
        return name.upper() if self.stream.chance(0.7) else name

    def notes(self, name: str) -> tuple[str, ...]:
        """Return the small print that a face may have: its script's, or else this list of `legends`."""
        return (self.script and self.script.notes) or self.sections.legends[name]

    def in_script(self, scale: Scale, other: Scale | None) -> tuple[Scale, Scale | None]:
        """Return a gauge's scales, perhaps with their units as the face's script writes them."""
        if not (self.script and self.extras.chance(self.script.own_units)):
            return scale, other
        units = self.script.units
        other = other and replace(other, unit=units.get(other.unit, other.unit))
        return replace(scale, unit=units.get(scale.unit, scale.unit)), other

    def clock_legends(self, face: Face, clear_radius: float) -> tuple[Legend, ...]:
        """Sample a brand above the pivot and a note below it. Either may be left out."""
        y = 0.52 * clear_radius + 0.04
        return self._brand(face, y) + self._note(face, -y)

    def gauge_legends(
        self, face: Face, scale: Scale, unit_height: float, titles: tuple[str, ...], opening: Outline
    ) -> tuple[Legend, ...]:
        """Sample a gauge's unit and its other print, in the places that its opening leaves."""
        stream = self.stream
        unit = self._unit(scale, face, unit_height, face.ink)
        if self.script and self.script.titles:
            titles = tuple(self.script.titles[title] for title in titles if title in self.script.titles)
        title = self.legend(stream.pick(titles), face, 0.0, 0.055) if titles and stream.chance(0.6) else None
        if self.model.unit_at:
            x, y = map(self.extras.within, self.model.unit_at)
            return replace(unit, x=x, y=y), *self._print_at_given_place(face)
        if opening.bottom < _SHALLOW_OPENING:
            return replace(unit, y=0.3), *self._print_in_corners(face, opening)

        is_unit_above = stream.chance(0.3)
        unit_y = 0.3 if is_unit_above else stream.uniform(-0.36, -0.28)
        legends = self._both_units(unit, face, face.other) if face.other else (replace(unit, y=unit_y),)
        legends += self._brand(face, -0.32 if is_unit_above else 0.29)
        is_centred = scale.start_deg == -scale.sweep_deg / 2
        if is_centred and abs(scale.sweep_deg) <= _WIDEST_SWEEP_WITH_GAP_DEG:
            if title:
                legends += (replace(title, y=-0.69),)
            legends += self._note(face, -0.82)
        return legends

    def is_laid_out_round_pivot(self, opening: Outline) -> bool:
        """Return whether the face has room on every side of its pivot, unlike a half circle or a corner meter."""
        return not self.model.unit_at and opening.bottom >= _SHALLOW_OPENING

    def _able_fonts(self, chances: Weights, text: str) -> dict[Font, float]:
        """Return the fonts that can print the text. The weights of one typeface share its chance."""
        able = {}
        for name, chance in chances.items():
            model = self.sections.fonts[name]
            for font in _weights_that_print(model.package, model.weights, text):
                able[font] = chance / len(model.weights)
        return able

    def _unit(self, scale: Scale, face: Face, height: float, ink: Color) -> Legend:
        """Return a scale's unit, with its multiplier if it has one. The caller gives it a place."""
        has_multiplier = scale.multiplier != 1
        text = scale.unit
        if has_multiplier:
            times = f"×{scale.multiplier:g}"
            text = self.extras.pick((f"{scale.unit} {times}", f"{times} {scale.unit}"))
        unit = Legend(text, 0.0, 0.0, height, ink, self.font_for(text, face.font), is_unit=True)
        return replace(unit, widest=0.85) if has_multiplier else unit

    def _both_units(self, unit: Legend, face: Face, other: OtherScale) -> tuple[Legend, ...]:
        """Return a dual gauge's units. Each is in the ink of its scale, and the outer scale's lies further out."""
        near_y = -0.42
        far_y = round(-0.46 - 1.3 * unit.height, 4)
        other_unit = self._unit(other.scale, face, unit.height, other.ink)
        if other.radius < face.radius:
            return replace(unit, y=far_y), replace(other_unit, y=near_y)
        return replace(unit, y=near_y), replace(other_unit, y=far_y)

    def _print_at_given_place(self, face: Face) -> list[Legend]:
        if not self.model.print_at:
            return []
        x, y = map(self.extras.within, self.model.print_at)
        legends = self._brand(face, y + 0.05) + self._note(face, y - 0.05)
        return [replace(legend, x=x, widest=0.45) for legend in legends]

    def _print_in_corners(self, face: Face, opening: Outline) -> list[Legend]:
        """Sample small print under the ends of a half circle, if the face reaches that far down."""
        if opening.bottom < 0.3:
            return []
        y = -(opening.bottom + 0.1) / 2
        left = [replace(brand, x=-0.5, height=min(brand.height, 0.06)) for brand in self._brand(face, y)]
        right = [replace(note, x=0.5) for note in self._note(face, y)]
        return left + right

    def _brand(self, face: Face, y: float) -> tuple[Legend, ...]:
        if not self.stream.chance(self.model.brand):
            return ()
        return (self.legend(self.invented_name(), face, y, self.stream.uniform(0.05, 0.08)),)

    def _note(self, face: Face, y: float) -> tuple[Legend, ...]:
        if not self.model.notes or not self.stream.chance(0.6):
            return ()
        text = self.stream.pick(self.notes(self.model.notes))
        return (self.legend(text, face, y, self.stream.uniform(0.035, 0.05)),)


def with_digits(text: str, stream: Stream) -> str:
    """Return a text with a random digit in place of each #."""
    return "".join(str(stream.below(10)) if character == "#" else character for character in text)


@lru_cache(maxsize=8192)
def _weights_that_print(package: str, weights: tuple[int, ...], text: str) -> tuple[Font, ...]:
    fonts = (Font(package, weight) for weight in weights)
    return tuple(font for font in fonts if can_print(font, text))
