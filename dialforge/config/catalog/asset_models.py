"""The keys of a lighting rig, and of each kind of entry in `assets/`."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from dialforge.common.fields import (
    Chance,
    HexColor,
    Model,
    Span,
    Weights,
    as_list,
    check_placeholders,
    integer,
    name_from,
    number,
    one_or_more,
    span,
    weights_from,
)
from dialforge.instruments.readings import Instrument
from dialforge.spec.material import Pattern

Colors = Annotated[tuple[HexColor, ...], one_or_more, Field(min_length=1)]
Text = Annotated[str, Field(min_length=1, max_length=40)]
Texts = Annotated[tuple[Text, ...], one_or_more, Field(min_length=1)]
Along = Annotated[float, number(-1, 1)]  # a place on a pointer, from its tail's end to its tip
Across = Annotated[float, number(0, 8)]  # in pointer widths
ScaleEnd = Annotated[float, number(-1e6, 1e6)]


def check_range(minimum: float, maximum: float) -> None:
    """Raise unless a scale's maximum lies far enough above its minimum for its numerals to differ."""
    if maximum - minimum < max(1e-3, 1e-4 * abs(maximum)):
        raise ValueError("the maximum must lie above the minimum, by at least 0.001 and a ten-thousandth of itself.")


class LampModel(Model):
    """A lamp or the sun. Its size is the angle that it fills, seen from the dial."""

    chance: Chance = 1
    azimuth_deg: Annotated[Span, span(-180, 180)] = (-70, 70)
    elevation_deg: Annotated[Span, span(-80, 89)] = (20, 60)
    size_deg: Annotated[Span, span(0.3, 60)] = (5, 20)
    strength: Annotated[Span, span(0.01, 50)] = (1, 1)
    kelvin: Annotated[Span, span(1700, 15000)] = (5500, 6500)


class RigModel(Model):
    """A way to light a scene: an HDRI or a physical sky, and any lamps."""

    hdris: Annotated[Weights, weights_from("hdris")] | None = None  # None: a physical sky
    ambient: Annotated[Span, span(0.01, 10)] = (1, 1)
    peak: Annotated[float, number(1, 1e6)] = 1e6  # caps the HDRI's brightness, which softens its shadows
    night: Annotated[Span, span(0, 0.99)] = (0, 0)  # how far everything but the dial is darkened
    sun: LampModel | None = None
    lamps: tuple[LampModel, ...] = Field((), max_length=8)

    @model_validator(mode="after")
    def _sky_has_a_sun(self) -> Self:
        if not self.hdris and (not self.sun or self.sun.chance < 1):
            raise ValueError("a rig needs 'hdris', or a 'sun' that is always there for the sky to follow.")
        return self


class MaterialModel(Model):
    """A surface, such as brass or brick, with the colours and the patterns that it comes in."""

    colors: Colors
    roughness: Annotated[Span, span(0.03, 1)] = (0.4, 0.6)
    metallic: Annotated[float, number(0, 1)] = 0
    pattern: Annotated[Pattern, name_from(Pattern)] = "none"
    accents: Colors | None = None  # None: a darker shade of the colour
    repeat: Annotated[Span, span(0.1, 100)] = (6, 10)
    unlit: bool = False


class PaletteModel(Model):
    """The colours of one face, and the materials that stand out on it."""

    grounds: Colors
    inks: Colors
    accents: Colors
    tints: Colors  # of rings that the ink is printed over
    centres: Colors | None = None  # within the numerals, where only the pointers must stand out. None: the tints
    pointers: Annotated[Weights, weights_from("materials")]
    second_hands: Annotated[Weights, weights_from("materials")]
    hubs: Annotated[Weights, weights_from("materials")]


class BezelModel(Model):
    """A bezel's cross-section, as points from the face outwards, in bezel widths and bezel heights."""

    profile: tuple[tuple[Annotated[float, number(0, 1)], Annotated[float, number(-1, 2)]], ...] = Field(
        min_length=2, max_length=64
    )
    smooth: bool = False


def _with_piercing(station: Any) -> list[Any]:
    """Give a station of two numbers its third, which says that it is not pierced."""
    numbers = as_list(station)
    return [*numbers, 0] if len(numbers) == 2 else numbers


class DiscModel(Model):
    """A disc or a ring on a pointer, in the units of `spec.style.Blade`."""

    at: Along
    radius: Annotated[float, number(0.1, 8)]
    hole: Across = 0


Station = Annotated[tuple[Along, Across, Across], BeforeValidator(_with_piercing)]
Blades = tuple[Annotated[tuple[Station, ...], Field(min_length=2, max_length=64)], ...]


class CounterweightModel(Model):
    """Blades and discs that can be added to any pointer's tail."""

    blades: Blades = Field((), max_length=8)
    discs: tuple[DiscModel, ...] = Field((), max_length=8)

    @model_validator(mode="after")
    def _is_solid(self) -> Self:
        if any(first[0] > second[0] for blade in self.blades for first, second in pairwise(blade)):
            raise ValueError("a blade's stations must run from tail to tip.")
        widths = [(outer, hole) for blade in self.blades for _, outer, hole in blade]
        widths += [(disc.radius, disc.hole) for disc in self.discs]
        if any(hole and hole >= outer for outer, hole in widths):
            raise ValueError("a piercing must be narrower than the blade or disc that holds it.")
        return self


class PointerModel(CounterweightModel):
    """The shape of a hand or a needle, in the units of `spec.style.Blade`."""

    blades: Blades = Field(min_length=1, max_length=8)
    ridge: Annotated[float, number(0, 0.3)] = 0
    minute: Annotated[str, name_from("pointers")] | None = None  # the minute hand that goes with this hour hand
    reserved: Annotated[Instrument, name_from(Instrument)] | None = None  # for the benchmark's clocks or gauges

    @model_validator(mode="after")
    def _ends_at_its_tip(self) -> Self:
        if max(blade[-1][0] for blade in self.blades) != 1:
            raise ValueError("one blade must end at 1, where the tip is labelled.")
        return self


class QuantityModel(Model):
    """Something that gauges measure, with the ranges in use for each unit and the titles to print."""

    units: dict[Text, Annotated[tuple[tuple[ScaleEnd, ScaleEnd], ...], Field(min_length=1)]] = Field(min_length=1)
    titles: tuple[Text, ...] = ()
    # For dual scales: the factor and the offset that turn one common measure into each unit.
    conversions: dict[Text, tuple[Annotated[float, number(1e-9, 1e9)], ScaleEnd]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _ranges_rise(self) -> Self:
        for ranges in self.units.values():
            for ends in ranges:
                check_range(*ends)
        return self


class FontModel(Model):
    """A typeface, and the weights of it that may be used."""

    package: Annotated[str, Field(pattern=r"^[a-z0-9-]+$")]  # after `fontpkg-`, or a font of Blender's
    weights: Annotated[tuple[Annotated[int, integer(100, 900)], ...], one_or_more] = Field((400,), min_length=1)
    reserved: bool = False  # for the benchmark
    last_resort: bool = False  # it prints only what no other font can, and it does so in the benchmark too
    decorative: bool = False  # it prints only where a family or its decor asks for it


class ScriptModel(Model):
    """The words on a face in one script, such as Chinese. What it leaves out is as in `legends`."""

    maker_starts: tuple[Text, ...] = ()
    maker_ends: tuple[Text, ...] = ()
    notes: tuple[Text, ...] = ()
    stickers: Texts  # lines of them. Each # becomes a digit
    titles: dict[Text, Text] = Field(default_factory=dict)  # for those of `quantities`
    units: dict[Text, Text] = Field(default_factory=dict)
    own_units: Chance = 0  # how often a face prints those


class HdriModel(Model):
    """A panorama that lights a scene, and whom to credit for it."""

    blender: Annotated[str, Field(pattern=r"^([a-z]+\.exr|own-\w+\.(exr|hdr))$")]  # one of Blender's studio lights
    credit: str
    licence: str
    reserved: bool = False  # for the benchmark


_PROMPT_SLOTS = ("subject", "style", "material", "setting", "lighting")
Phrase = Annotated[str, Field(min_length=1, max_length=300)]
Phrases = Annotated[tuple[Phrase, ...], one_or_more, Field(min_length=1)]
Template = Annotated[Phrase, AfterValidator(lambda text: check_placeholders(text, _PROMPT_SLOTS))]


class GrammarModel(Model):
    """The parts that prompts for diffusion are made of. The `bare` texts ask for a dial without pointers."""

    templates: Annotated[tuple[Template, ...], one_or_more, Field(min_length=1)]
    subject: Phrase
    bare_subject: Phrase
    negative: Phrase
    bare_negative: Phrase
    styles: Phrases
    materials: Phrases
    settings: Phrases
    lighting: Phrases


class DiffusionCreditModel(Model):
    """A diffusion model's name on the hub, and whom to credit for it."""

    hub: str
    credit: str
    licence: str
