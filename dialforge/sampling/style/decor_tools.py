"""What all kinds of decor are made with."""

from dataclasses import dataclass, replace

from dialforge.common.fields import Span
from dialforge.common.streams import Stream
from dialforge.config.catalog.asset_models import PaletteModel
from dialforge.instruments.scale import Scale
from dialforge.sampling.style.face import FaceSampler, clear_radius
from dialforge.spec.face import Face, Legend, Ornament, OrnamentShape
from dialforge.spec.material import Color

BRASS = (0.5, 0.36, 0.12)
BLACK_ON_WHITE = ((0.01, 0.01, 0.01), (0.8, 0.8, 0.78))
WHITE_ON_BLACK = ((0.8, 0.8, 0.78), (0.02, 0.02, 0.02))


@dataclass(frozen=True)
class DecorTools:
    """The base of the samplers of decor. Each `_add` method returns the face with something added."""

    faces: FaceSampler
    scale: Scale | None  # None: the face is a clock's

    @property
    def stream(self) -> Stream:
        """The stream that all of the decor is sampled from."""
        return self.faces.stream

    @property
    def _palette(self) -> PaletteModel:
        return self.faces.palette

    def _add_window(self, face: Face, text: str, at: tuple[float, float], half_width: float) -> Face:
        """Add a framed window with digits. It replaces all other text but the unit, which it might overlap."""
        half_height = 0.075
        ink, paper = self.stream.pick((BLACK_ON_WHITE, WHITE_ON_BLACK))
        face = self._add_ornament(face, "window", paper, half_height, half_width, at=at)
        face = self._add_ornament(face, "window", face.ink, half_height, half_width, line=0.01, at=at)
        digits = Legend(text, round(at[0], 4), round(at[1], 4), 0.095, ink, face.font, widest=1.7 * half_width)
        units = (legend for legend in face.legends if legend.is_unit)
        return replace(face, legends=(*units, digits))

    def _ornament_ink(self, face: Face) -> Color:
        """Sample the face's ink or an accent, often made faint."""
        ink = self.stream.pick(self._palette.accents) if self.stream.chance(0.25) else face.ink
        return blend(ink, face.ground, self.stream.pick((0, 0, 0.15, 0.4)))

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
        turn_deg: float = 0,
    ) -> Face:
        """Add an `Ornament` with these fields, rounded, and with a seed of its own."""
        inner, outer, line, x, y = (round(length, 4) for length in (inner, outer, line, *at))
        ornament = Ornament(
            shape, color, inner, outer, count, line, x, y, self.stream.below(1_000_000), round(turn_deg, 4)
        )
        return replace(face, ornaments=(*face.ornaments, ornament))


def centre_radius(face: Face) -> float:
    """Return the radius of the plain centre, which ends where the numerals begin."""
    numerals = face.numerals
    # Radial numerals take a narrower ring than upright ones.
    is_narrow = numerals.radial and numerals.system != "none" and not numerals.outside
    gain = 0.38 * numerals.height if is_narrow else 0
    return round(max(0.2, clear_radius(face) + gain), 4)


def blend(first: Color, second: Color, share: float) -> Color:
    """Return the colour that lies this share of the way from the first to the second."""
    red, green, blue = (round(one + (other - one) * share, 4) for one, other in zip(first, second, strict=True))
    return red, green, blue
