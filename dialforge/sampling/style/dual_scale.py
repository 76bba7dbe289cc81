"""Make room on a gauge's face for a second scale."""

import math
from dataclasses import replace

from dialforge.common.streams import Stream
from dialforge.config.catalog.asset_models import PaletteModel
from dialforge.instruments.scale import Scale
from dialforge.spec.face import Face, Marks, Numerals, OtherScale
from dialforge.spec.material import Color

_PLAIN_DIFFERENCE = 0.22  # between two inks that anyone can tell apart
_SMALLEST_RADIUS = 0.42  # of either scale


def with_other_scale(face: Face, scale: Scale, palette: PaletteModel, stream: Stream) -> Face:
    """Add a smaller scale in another ink, within or around the one that is read, if there is room for it."""
    ink = sample_other_ink(face.ink, palette, stream)
    shrink = stream.uniform(0.6, 0.85)
    major = _smaller(face.major, shrink)
    minor = _smaller(face.minor, shrink)
    numerals = replace(face.numerals, height=round(face.numerals.height * shrink, 4), outside=False)
    if face.numerals.outside:
        # The new scale lies just within the marks of the one that is read.
        radius = face.radius - face.major.length - 0.015
    elif stream.chance(0.35):
        # The new scale takes the rim, and the one that is read moves inwards.
        numerals = replace(numerals, outside=True, radial=stream.chance(0.6))
        radius = face.radius - room_outside_marks(numerals)
        face = replace(face, radius=round(radius - major.length - 0.012, 4))
    else:
        # The new scale lies within the numerals of the one that is read.
        numerals_width = (1.5 if face.numerals.radial else 2.3) * face.numerals.height
        radius = face.radius - face.major.length - numerals_width - 0.03
        numerals = replace(numerals, height=round(0.8 * numerals.height, 4))
    if min(radius, face.radius) < _SMALLEST_RADIUS:
        return face
    return replace(face, other=OtherScale(scale, ink, round(radius, 4), major, minor, numerals))


def room_outside_marks(numerals: Numerals) -> float:
    """Return the width of the ring that a gauge's numerals take. Upright ones need more, to stand at its sides."""
    return (1.5 if numerals.radial else 2.1) * numerals.height


def sample_other_ink(ink: Color, palette: PaletteModel, stream: Stream) -> Color:
    """Sample an accent that plainly differs from the ink, or else take the one that differs most."""
    accents = sorted(palette.accents, key=lambda accent: _difference(accent, ink))
    plainly_different = [accent for accent in accents if _difference(accent, ink) > _PLAIN_DIFFERENCE]
    return stream.pick(plainly_different or accents[-1:])


def _difference(first: Color, second: Color) -> float:
    """Return how far two colours are apart in the channel where they differ most, about as the eye sees it."""
    return max(abs(math.sqrt(one) - math.sqrt(other)) for one, other in zip(first, second, strict=True))


def _smaller(marks: Marks, length_factor: float) -> Marks:
    return replace(marks, length=round(marks.length * length_factor, 4), width=round(marks.width * 0.8, 4))
