"""Sample the style of a SynClock clock.

Sizes are chosen in pixels of the published generator's 448-pixel canvas, and stored in dial radii.
"""

from dataclasses import dataclass

from dialforge.common.fields import from_srgb
from dialforge.common.streams import Stream
from dialforge.config.recipe.engine_settings import SynClockSettings
from dialforge.spec.face import Face, Font, Marks, Numerals, NumeralSystem
from dialforge.spec.material import Color, Material
from dialforge.spec.style import Blade, Housing, Hub, Outline, Pointer, Role, Style

CANVAS_PX = 448
BODY_RADIUS_PX = 196
HERSHEY = "hershey_"  # the start of the family name of each of OpenCV's fonts
_FONTS = ("simplex", "plain", "duplex", "complex", "triplex", "complex_small", "script_simplex", "script_complex")
_LEAST_CONTRAST = 0.25  # in brightness, between the face and anything on it that must be read


def any_color(stream: Stream, low: float = 0.0, high: float = 1.0) -> Color:
    """Sample an sRGB colour with each channel in this range. A third are greys, as so many real dials are."""
    red, green, blue = (low + (high - low) * stream.unit() for _ in range(3))
    return (red, red, red) if stream.chance(0.35) else (red, green, blue)


def sample_flat_style(settings: SynClockSettings, stream: Stream) -> Style:
    """Sample a flat clock, each of whose features has the chance that the settings give it."""
    border_px = stream.uniform(0, 60)
    outline = Outline("box") if stream.chance(settings.square) else Outline()
    ground = any_color(stream, low=0.72) if stream.chance(settings.light_face) else any_color(stream)
    sampler = _FlatStyleSampler(settings, ground, BODY_RADIUS_PX - border_px, stream)
    border = Material(from_srgb(*any_color(stream)))
    housing = Housing(
        opening=outline,
        case=outline,
        profile=(),
        smooth=False,
        bezel_width=sampler.in_radii(border_px),
        bezel_height=0.0,
        body_depth=0.0,
        bezel_material=border,
        body_material=border,
        glass=None,
    )
    return Style("clock", "synclock", housing, sampler.face(), sampler.hands(), sampler.hub())


@dataclass(frozen=True)
class _FlatStyleSampler:
    """Samples what lies on a face of one colour and size."""

    settings: SynClockSettings
    ground: Color  # in sRGB
    radius_px: float
    stream: Stream

    def in_radii(self, pixels: float) -> float:
        """Convert a length in pixels to dial radii."""
        return round(pixels / self.radius_px, 4)

    def face(self) -> Face:
        """Sample the marks, the numerals and their font."""
        major, minor = self._marks()
        numerals = self._numerals()
        font = Font(HERSHEY + self.stream.pick(_FONTS), weight=self.stream.pick((300, 500, 700, 900)))
        ink = self._ink()
        radius = 1 - self.in_radii(self.stream.uniform(0, 14))
        return Face(from_srgb(*self.ground), ink, font, radius, major, minor, numerals)

    def hands(self) -> tuple[Pointer, ...]:
        """Sample the hands, from the face upwards. Those that are not read are the thinnest."""
        hands = self._hour_and_minute_hands()
        if self.stream.chance(self.settings.alarm_hand):
            length = self.stream.uniform(0.3, 0.65)
            width_px = self.stream.uniform(2.6, 3.4)
            hands.insert(0, self._hand("decoy", length, 0.0, width_px, self._ink()))
        if self.stream.chance(self.settings.second_hand):
            tail = self._tail(0.1, 0.32)
            length = self.stream.uniform(0.7, 0.97)
            width_px = self.stream.uniform(1.2, 2.2)
            hands.append(self._hand("second", length, tail, width_px, self._ink()))
        return tuple(hands)

    def hub(self) -> Hub:
        """Sample the dot at the centre."""
        return Hub(self.in_radii(self.stream.uniform(3, 13)), Material(self._ink()))

    def _ink(self) -> Color:
        """Sample a colour that shows on the face, in linear RGB."""
        ground_level = _brightness(self.ground)
        color = any_color(self.stream)
        if self.stream.chance(0.5) or abs(_brightness(color) - ground_level) < _LEAST_CONTRAST:
            color = any_color(self.stream, high=0.25) if ground_level > 0.5 else any_color(self.stream, low=0.75)
        return from_srgb(*color)

    def _marks(self) -> tuple[Marks, Marks]:
        """Sample the hour marks and the minute marks, among which the hours must stand out."""
        minor_length_px = self.stream.uniform(3, 12)
        minor_width_px = self.stream.uniform(1, 5)
        major_length_px = minor_length_px + self.stream.uniform(2, 16)
        major_width_px = minor_width_px + self.stream.uniform(1.5, 6)
        minor_color = self._ink()
        has_minutes = self.stream.chance(self.settings.minute_ticks)
        major_color = minor_color if self.stream.chance(0.6) else self._ink()
        major = Marks("line", self.in_radii(major_length_px), self.in_radii(major_width_px), major_color)
        minor_size = (self.in_radii(minor_length_px), self.in_radii(minor_width_px))
        return major, Marks("line" if has_minutes else "none", *minor_size, minor_color)

    def _numerals(self) -> Numerals:
        is_roman = self.stream.chance(self.settings.roman)
        system: NumeralSystem = self.stream.pick(("roman", "roman_iv")) if is_roman else "arabic"
        return Numerals(
            system=system if self.stream.chance(self.settings.numerals) else "none",
            height=self.in_radii(self.stream.uniform(13, 38)),
            radial=self.stream.chance(0.6 if is_roman else 0.1),
            gap=self.in_radii(self.stream.uniform(3, 14)),
        )

    def _hour_and_minute_hands(self) -> list[Pointer]:
        """Sample the two hands that are read. The hour hand is plainly the shorter, and never the thinner."""
        length = self.stream.uniform(0.6, 0.95)
        width_px = self.stream.uniform(5, 12)
        hour_length = self.stream.uniform(0.3, 0.76 * length)
        hour_width_px = self.stream.uniform(width_px, min(18, width_px + 8))
        tail = self._tail(0.05, 0.28)
        is_arrow = self.stream.chance(self.settings.arrowheads)
        color = self._ink()
        hour_color = color if self.stream.chance(0.8) else self._ink()
        hour_tail = round(tail * self.stream.uniform(0.5, 0.9) * hour_length / length, 4)
        return [
            self._hand("hour", hour_length, hour_tail, hour_width_px, hour_color, is_arrow=is_arrow),
            self._hand("minute", length, tail, width_px, color, is_arrow=is_arrow),
        ]

    def _tail(self, shortest: float, longest: float) -> float:
        length = self.stream.uniform(shortest, longest)
        return length if self.stream.chance(self.settings.tails) else 0.0

    def _hand(
        self, role: Role, length: float, tail: float, width_px: float, color: Color, is_arrow: bool = False
    ) -> Pointer:
        """Build a hand that is a plain bar, or one with an arrowhead."""
        stations = [(-1.0, 0.5, 0.0), (1.0, 0.5, 0.0)]
        if is_arrow:
            neck = round(1 - self.stream.uniform(0.15, 0.35), 3)
            barb = self.stream.uniform(0.8, 1.4)
            stations[1:] = [(neck, 0.5, 0.0), (neck, barb, 0.0), (1.0, 0.1, 0.0)]
        width = self.in_radii(width_px)
        return Pointer(
            role=role,
            shape="arrow" if is_arrow else "bar",
            blades=(Blade(tuple(stations)),),
            discs=(),
            length=length,
            tail=tail,
            width=width,
            collar=width / 2,
            height=0.0,
            ridge=0.0,
            material=Material(color),
        )


def _brightness(color: Color) -> float:
    red, green, blue = color
    return 0.3 * red + 0.59 * green + 0.11 * blue
