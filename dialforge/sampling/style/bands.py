"""Sample the rings and arcs that are printed under a face's marks."""

from dialforge.common.streams import Stream
from dialforge.config.catalog.asset_models import PaletteModel
from dialforge.instruments.scale import Scale
from dialforge.spec.face import ZONE_COLORS, Band, Face

_WIDEST_RAIL = 0.012
_BEYOND_THE_FACE = 2.0  # a radius that covers even the corners of a square face


def sample_ring(radius: float, palette: PaletteModel, stream: Stream) -> tuple[Band, ...]:
    """Sample what sets a clock's numerals apart from its centre: a line, a tinted centre or a tinted outer ring."""
    radius = round(radius, 4)
    line = Band(radius, round(radius + 0.008, 4), stream.pick(palette.accents + palette.inks))
    tint = stream.pick(palette.tints)
    return stream.pick([(line,), (Band(0.0, radius, tint), line), (Band(radius, _BEYOND_THE_FACE, tint),)])


def sample_rails(face: Face, start_deg: float, sweep_deg: float, stream: Stream) -> tuple[Band, ...]:
    """Sample a thin line along the feet of the minor marks, and often another along their tips."""
    if face.numerals.outside:
        feet = face.radius - face.major.length
        tips = feet + face.minor.length
    else:
        feet = face.radius
        tips = feet - face.minor.length
    half_width = min(face.minor.width, _WIDEST_RAIL) / 2
    radii = (tips, feet) if stream.chance(0.6) else (feet,)
    return tuple(
        Band(round(radius - half_width, 4), round(radius + half_width, 4), face.ink, start_deg, sweep_deg)
        for radius in radii
    )


def sample_zones(face: Face, scale: Scale, stream: Stream) -> tuple[Band, ...]:
    """Sample a gauge's red zone, and perhaps a green and an amber one below it. Each ends on a mark."""
    angles = [tick.angle_deg for tick in scale.ticks()]
    amber_from = angles[int(stream.uniform(0.4, 0.62) * len(angles))]
    red_from = angles[int(stream.uniform(0.7, 0.85) * len(angles))]
    # The zones lie beside the minor marks. Marks that were printed over them would be hard to count.
    if face.numerals.outside:
        outer = face.radius - face.major.length - 0.008
        inner = outer - 0.05
    else:
        outer = face.radius - face.minor.length - 0.004
        inner = min(outer - 0.025, face.radius - face.major.length)
    zones = ((angles[0], amber_from, "green"), (amber_from, red_from, "yellow"), (red_from, angles[-1], "red"))
    green, amber, red = (
        Band(round(inner, 4), round(outer, 4), ZONE_COLORS[color], round(start, 4), round(end - start, 4))
        for start, end, color in zones
    )
    return stream.pick([(red,), (green, red), (green, amber, red)])
