"""Lay out a straight scale about the origin, with the tube or the slot that its indicator moves in."""

import math
from collections.abc import Iterator

import skia

from dialforge.art.canvas import Artwork, brush, polar
from dialforge.art.colors import shade
from dialforge.art.face.scale_print import marks_by_size
from dialforge.art.lettering import CHARACTER_WIDTH, lettering
from dialforge.art.patch import TEXT_MARGIN, Patch
from dialforge.instruments.scale import Scale
from dialforge.spec.face import Face, ScaleLook
from dialforge.spec.quantity import TUBE_OVERHANG

_TUBE_SHARE = 0.8  # of the room between the line and the feet of its marks
_DIVISIONS_A_STRETCH = 5
_NARROWEST_NUMERAL = 0.7  # of its width


def add_tube(art: Artwork, scale: Scale, look: ScaleLook) -> None:
    """Add a glass tube, which is dark at its edges and has a gleam down one side."""
    if not look.fill:
        return
    half_width = _TUBE_SHARE * abs(look.radius)
    half_length = scale.length / 2 + TUBE_OVERHANG
    # Each strip runs from left to right across the tube, in its half-widths.
    strips = (
        (-1, 1.25, brush((0.0, 0.0, 0.0), 0.25)),
        (-1, 1, brush(shade(look.fill, 0.4))),
        (-0.86, 0.86, brush(shade(look.fill, 0.75))),
        (-0.7, 0.62, brush(look.fill)),
        (-0.55, -0.3, brush((0.9, 0.9, 0.9), 0.6)),
    )
    for left, right, paint in strips:
        box = skia.Rect(left * half_width, -half_length, right * half_width, half_length)
        path = skia.Path()
        path.addRoundRect(box, box.width() / 2, min(0.04, box.width() / 2))
        path.transform(skia.Matrix.RotateDeg(-scale.start_deg))
        art.layers.append((path, paint))


def add_line_scale(art: Artwork, face: Face, scale: Scale, ring: float = 0.0, is_mirrored: bool = False) -> None:
    """Add the marks and the numerals of a line. `face.radius` says how far to its side the marks begin."""
    sides = (1, -1) if is_mirrored else (1,)
    outwards = math.copysign(1, face.radius)
    for marks, ticks in marks_by_size(face, scale):
        path = skia.Path()
        for side in sides:
            foot, tip = side * face.radius, side * (face.radius + outwards * marks.length)
            for tick in ticks:
                along = scale.length * (scale.swept(tick.value) - 0.5)
                path.addRect(min(foot, tip), along - marks.width / 2, max(foot, tip), along + marks.width / 2)
            if ring and marks is face.major:
                path.addRect(foot - ring / 2, -scale.length / 2, foot + ring / 2, scale.length / 2)
        path.transform(skia.Matrix.RotateDeg(-scale.start_deg))
        art.fill(path, marks.color or face.ink)
    _add_numerals(art, face, scale)
    art.patches += _stretches_of_marks(face, scale)


def _beside_line(scale: Scale, value: float, to_the_right: float) -> tuple[float, float]:
    """Return the point that lies level with a value, so far to the right of the way in which the values rise."""
    x, y = scale.place_on_line(value)
    across, up = polar(to_the_right, scale.start_deg + 90)
    return x + across, y + up


def _add_numerals(art: Artwork, face: Face, scale: Scale) -> None:
    """Add upright numerals beyond the marks. Those of a level line are squeezed until they keep clear of each other."""
    numerals = face.numerals
    texts = {value: lettering(scale.numeral(value), face.font) for value in scale.labels()}
    is_level = scale.start_deg % 180 == 90
    width_scale = numerals.height * numerals.stretch
    if is_level:
        room = 0.8 * scale.length * scale.label_step / (scale.maximum - scale.minimum)
        width_scale = min(width_scale, room / max(text.width for text in texts.values()))
    height_scale = min(numerals.height, width_scale / _NARROWEST_NUMERAL / min(1.0, numerals.stretch))
    edge = abs(face.radius) + face.major.length + numerals.gap
    for value, text in texts.items():
        width, height = text.width * width_scale, text.height * height_scale
        reach = (height if is_level else width) / 2
        x, y = _beside_line(scale, value, math.copysign(edge + reach, face.radius))
        art.write(text, x, y, width, height, 0.0, face.ink)
        margin = TEXT_MARGIN * height
        detail = CHARACTER_WIDTH * width_scale
        patch = Patch("numeral", x, y, width + margin, height + margin, 0.0, detail, value, text=scale.numeral(value))
        art.patches.append(patch)


def _stretches_of_marks(face: Face, scale: Scale) -> Iterator[Patch]:
    """Yield patches that cover the marks, each a few divisions long."""
    extent = scale.maximum - scale.minimum
    count = max(2, round(extent / scale.step / _DIVISIONS_A_STRETCH))
    division = scale.length * scale.step / extent
    for stretch in range(count):
        value = scale.minimum + extent * (stretch + 0.5) / count
        x, y = _beside_line(scale, value, face.mark_offset)
        yield Patch("marks", x, y, scale.length / count, 0.6 * face.minor.length, scale.start_deg + 90, division, value)
