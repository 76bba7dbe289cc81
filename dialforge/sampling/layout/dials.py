"""Sample how each dial of a layout is printed. All take after the face, so that they look like one maker's work."""

import math
from dataclasses import dataclass, replace

from dialforge.art.colors import shade
from dialforge.common.streams import ShortStream, Stream
from dialforge.config.catalog.asset_models import PaletteModel
from dialforge.instruments.scale import Scale
from dialforge.sampling.layout.calibration import CalibratedDial
from dialforge.sampling.style.dual_scale import room_outside_marks, sample_other_ink
from dialforge.spec.face import Face, Marks, Numerals, OtherScale, ScaleLook
from dialforge.spec.material import Color
from dialforge.spec.quantity import LARGEST_SMALL_DIAL, Dial

RED_INK = (0.5, 0.02, 0.015)
_RED_ON_DARK = (0.85, 0.12, 0.05)
_DRUMS = (((0.012, 0.012, 0.012), (0.8, 0.8, 0.76)), ((0.8, 0.8, 0.78), (0.015, 0.015, 0.015)))  # ink, and paper
_THINNEST_PX = 1.0
_NO_MARKS = Marks("none", 0.0, 0.0)


@dataclass(frozen=True)
class DialSampler:
    """Samples the dials of one face."""

    face: Face
    palette: PaletteModel
    radius_px: float
    stream: Stream

    def sample(self, dials: list[CalibratedDial]) -> tuple[Dial, ...]:
        """Sample the dials of one quantity. Each takes the same random numbers, so that a row of them matches."""
        seed = self.stream.below(2**32)
        samplers = {"arc": self._round, "line": self._line, "drum": self._drum}
        return tuple(samplers[dial.scale.path](dial, ShortStream(seed)) for dial in dials)

    @property
    def _red(self) -> Color:
        return RED_INK if self.face.ground[1] > 0.18 else _RED_ON_DARK

    def _round(self, dial: CalibratedDial, stream: Stream) -> Dial:
        model, scale, height, other = dial
        face = self.face
        is_small = model.radius <= LARGEST_SMALL_DIAL
        size = round(model.radius * stream.uniform(0.96, 1), 4)
        ink = self._red if stream.chance(model.red) else face.ink
        fill = stream.pick(self.palette.tints) if stream.chance(model.disc) else None
        numerals = Numerals(
            "none" if model.numerals == "none" else "arabic",
            height,
            radial=face.numerals.radial and not is_small,
            outside=model.numerals == "outside",
            gap=0.05 if is_small else 0.03,
            stretch=face.numerals.stretch,
        )
        radius = round(1 - room_outside_marks(numerals), 4) if numerals.outside else 1.0
        spacing = 0.85 * radius * math.radians(abs(scale.sweep_deg)) * _division(scale)
        # Print shrinks less than its dial does.
        major, minor = self._marks(spacing, size, enlarged=1 / math.sqrt(size))
        if scale.step == scale.label_step:
            major = replace(major, length=round(0.6 * major.length, 4))
            minor = major
        ring = max(minor.width, round(_THINNEST_PX / self.radius_px / size, 4)) if stream.chance(model.ring) else 0.0
        look = ScaleLook(ink, radius, major, minor, numerals, fill or (face.ground if is_small else None), ring)
        second = self._echo(dial, look) if model.echo else self._inner_scale(other, look, stream)
        return Dial(scale, model.at, size, look, second, is_printed=model.printed)

    def _echo(self, dial: CalibratedDial, look: ScaleLook) -> OtherScale:
        """Return red numerals within a dial's own: those of its second turn, or those of the way back."""
        scale = dial.scale
        if dial.model.echo == "backwards":
            scale = replace(scale, sweep_deg=-scale.sweep_deg)
        else:
            scale = replace(scale, minimum=scale.maximum, maximum=2 * scale.maximum)
        numerals = replace(look.numerals, height=round(0.62 * look.numerals.height, 4), outside=False)
        return OtherScale(scale, self._red, _within_numerals(look), _NO_MARKS, _NO_MARKS, numerals)

    def _inner_scale(self, scale: Scale | None, look: ScaleLook, stream: Stream) -> OtherScale | None:
        if scale is None:
            return None
        numerals = replace(look.numerals, height=round(0.65 * look.numerals.height, 4), outside=False)
        major, minor = (replace(marks, length=round(0.6 * marks.length, 4)) for marks in (look.major, look.minor))
        ink = sample_other_ink(look.ink, self.palette, stream)
        return OtherScale(scale, ink, _within_numerals(look), major, minor, numerals)

    def _line(self, dial: CalibratedDial, stream: Stream) -> Dial:
        model, scale, height, other = dial
        face = self.face
        side = stream.pick({"left": (-1,), "right": (1,), "either": (-1, 1)}[model.side])
        offset = side * stream.within(model.tube)
        major, minor = self._marks(scale.length * _division(scale), size=1, enlarged=1)
        numerals = Numerals("arabic", height, gap=0.015, stretch=face.numerals.stretch)
        look = ScaleLook(
            self._red if stream.chance(model.red) else face.ink,
            offset,
            major,
            minor,
            numerals,
            fill=shade(stream.pick(model.tube_colors), stream.uniform(0.85, 1.05)) if model.tube_colors else None,
            ring=minor.width if stream.chance(model.ring) else 0.0,
            is_mirrored=stream.chance(model.both_sides) and not other,
        )
        if not other:
            return Dial(scale, model.at, look=look, hub=0.0)
        ink = sample_other_ink(look.ink, self.palette, stream) if stream.chance(0.4) else look.ink
        return Dial(scale, model.at, look=look, other=OtherScale(other, ink, -offset, major, minor, numerals), hub=0.0)

    def _drum(self, dial: CalibratedDial, stream: Stream) -> Dial:
        model = dial.model
        ink, paper = stream.pick(_DRUMS)
        if stream.chance(model.red):
            is_white_on_black = paper[1] < ink[1]
            ink, paper = (ink, RED_INK) if is_white_on_black else (RED_INK, paper)
        numerals = Numerals("arabic", dial.numeral_height, stretch=self.face.numerals.stretch)
        look = ScaleLook(ink, 1.0, _NO_MARKS, _NO_MARKS, numerals, fill=paper)
        return Dial(dial.scale, model.at, model.radius, look, hub=0.0)

    def _marks(self, spacing: float, size: float, enlarged: float) -> tuple[Marks, Marks]:
        """Return the face's major and minor marks for a dial of this size, narrowed to leave gaps at this spacing."""
        thinnest = _THINNEST_PX / self.radius_px / size
        major, minor = self.face.major, self.face.minor
        minor_length = minor.length * enlarged
        major_length = max(major.length * enlarged, 1.4 * minor_length)
        major_width = min(max(major.width * enlarged, 1.4 * thinnest), 0.6 * spacing)
        minor_width = min(max(minor.width * enlarged, thinnest), 0.4 * spacing)
        return (
            Marks(major.shape, round(major_length, 4), round(major_width, 4)),
            Marks(minor.shape, round(minor_length, 4), round(minor_width, 4)),
        )


def _division(scale: Scale) -> float:
    """Return the narrowest division of a scale, as a share of its path."""
    return scale.tightest * scale.step / (scale.maximum - scale.minimum)


def _within_numerals(look: ScaleLook) -> float:
    """Return the radius within which a round dial has neither marks nor numerals."""
    numerals = look.numerals
    numerals_width = 0 if numerals.outside else numerals.gap + (1.05 if numerals.radial else 1.4) * numerals.height
    return round(look.radius - look.major.length - numerals_width, 4)
