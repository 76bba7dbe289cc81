"""Lay out a face: bands, marks, numerals and legends."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Any

import skia

from dialforge.art.canvas import Artwork, Patch, polar
from dialforge.art.lettering import Lettering, lettering
from dialforge.dial.scale import Scale, format_number, is_multiple, multiples
from dialforge.sampling.style import Band, Face, Legend, Marks, Screw, Style

_WIDEST_LEGEND = 0.66
_NARROWEST_SQUEEZE = 0.7
_SCREW_COLOR, _SCREW_SHADE = (0.42, 0.4, 0.36), (0.06, 0.06, 0.055)


@lru_cache(maxsize=4)  # the members of a pair mostly share one
def face_artwork(style: Style) -> Artwork:
    face = style.face
    art = Artwork(face.ground)
    for band in face.bands:
        art.fill(_band_path(band), band.color)
    if style.scale:
        _gauge_scale(art, face, style.scale)
    else:
        _clock_scale(art, face)
    # The unit comes first among them, so it is never the one that gives way.
    taken = [patch for patch in art.patches if patch.kind == "numeral"]
    for legend in face.legends:
        _legend(art, legend, taken, style.housing.opening.bottom >= 0.8)
    for screw in face.screws:
        _screw(art, screw, taken)
    return art


def _clock_scale(art: Artwork, face: Face) -> None:
    _marks(art, face, face.minor, [6.0 * minute for minute in range(60) if minute % 5])
    _marks(art, face, face.major, face.hour_mark_angles)
    labels = {}
    for hour in range(12):
        angle = 30.0 * hour
        if numeral := face.numerals.of_hour(hour):
            labels[angle] = numeral
        else:
            length = min(face.major.length, 1.5 * face.major.width) if face.major.shape == "dot" else face.major.length
            x, y = polar(face.radius - length / 2, angle)
            art.patches.append(Patch("marks", x, y, 4 * face.major.width, length, angle, 0.25, angle))
    _numerals(art, face, labels, 90 if face.numerals.quarters_only else 30)


def _gauge_scale(art: Artwork, face: Face, scale: Scale) -> None:
    ticks = scale.ticks()
    halfway = scale.label_step / 2
    has_middle = is_multiple(halfway, scale.step) and scale.label_step > 5 * scale.step
    minor = [tick for tick in ticks if not tick.labelled]
    middle = set(multiples(halfway, scale.minimum, scale.maximum) if has_middle else ())
    middle_marks = Marks(face.minor.shape, (face.minor.length + face.major.length) / 2, 1.25 * face.minor.width)
    _marks(art, face, face.minor, [tick.angle_deg for tick in minor if tick.value not in middle])
    _marks(art, face, middle_marks, [tick.angle_deg for tick in minor if tick.value in middle])
    labels = {tick.angle_deg: format_number(tick.value).replace("-", "−") for tick in ticks if tick.labelled}
    _marks(art, face, face.major, list(labels))
    gaps = [abs(second - first) for first, second in pairwise(labels)]
    _numerals(art, face, labels, min(*gaps, 360 - sum(gaps)))

    # Short straight stretches of the minor marks, each a few divisions wide.
    division_deg = abs(scale.angle(scale.minimum + scale.step) - scale.start_deg)
    count = max(2, round(abs(scale.sweep_deg) / max(18, 2 * division_deg)))
    radius = face.mark_radius
    width, pitch = (radius * math.radians(angle) for angle in (abs(scale.sweep_deg) / count, division_deg))
    for stretch in range(count):
        angle = scale.start_deg + scale.sweep_deg * (stretch + 0.5) / count
        art.patches.append(Patch("marks", *polar(radius, angle), width, 0.6 * face.minor.length, angle, pitch, angle))


def _mark_ends(face: Face, marks: Marks) -> tuple[float, float]:
    """Marks line up on the side away from the numerals."""
    inner = face.radius - (face.major.length if face.numerals.outside else marks.length)
    return inner, inner + marks.length


def _marks(art: Artwork, face: Face, marks: Marks, angles: list[float]) -> None:
    if marks.shape == "none":
        return
    inner, outer = _mark_ends(face, marks)
    half = marks.width / 2
    mark = skia.Path()
    if marks.shape == "dot":
        radius = 0.75 * marks.width
        mark.addCircle(0, outer - max(radius, face.minor.length / 2), radius)
    else:
        wide, narrow = (1.5 * half, 0.35 * half) if marks.shape == "wedge" else (half, half)
        corners = [(-wide, outer), (wide, outer), (narrow, inner), (-narrow, inner)]
        mark.addPoly([skia.Point(*corner) for corner in corners], True)
    path = skia.Path()
    for angle in angles:
        path.addPath(mark, skia.Matrix.RotateDeg(-angle))
    art.fill(path, marks.color or face.ink)


def _numerals(art: Artwork, face: Face, labels: dict[float, str], gap_deg: float) -> None:
    if not labels:
        return
    style = face.numerals
    texts = {angle: lettering(label, face.font) for angle, label in labels.items()}
    edge = face.radius + style.gap if style.outside else face.radius - face.major.length - style.gap
    width, height = _numeral_size(face, list(texts.values()), edge, gap_deg)
    for angle, text in texts.items():
        box_width, box_height = text.width * width, text.height * height
        if style.radial:
            reach = box_height / 2
        else:
            # How far an upright box reaches along the radius; corners count less, since digits are rounded.
            across, up = (abs(part) for part in polar(1, angle))
            reach = (box_width * across + box_height * up) / 2 * (1 - 0.25 * across * up)
        x, y = polar(edge + reach if style.outside else edge - reach, angle)
        turn = angle if style.radial else 0.0
        art.write(text, x, y, box_width, box_height, turn, face.ink)
        margin = 0.15 * box_height
        patch = Patch("numeral", x, y, box_width + margin, box_height + margin, turn, 0.62 * width, angle)
        art.patches.append(patch)


def _numeral_size(face: Face, texts: list[Lettering], edge: float, gap_deg: float) -> tuple[float, float]:
    """Squeeze, then shrink, until neighbours keep clear of each other and of the bezel."""
    style, widest = face.numerals, max(text.width for text in texts)
    height = style.height
    chord = 2 * math.sin(math.radians(min(gap_deg, 90)) / 2)
    if style.outside:
        room = 0.85 * chord * edge if style.radial else min(0.85 * chord * edge, 0.975 - edge)
    elif style.radial:
        room = 0.92 * chord * (edge - height)
    else:
        room = min(0.42, 0.92 * chord * (edge - height / 2))
    width = min(height, room / widest)
    # Roman numerals are tall and thin on real dials.
    squeeze = 0.45 if style.system.startswith("roman") else _NARROWEST_SQUEEZE
    return width, min(height, width / squeeze)


def _is_clear(x: float, y: float, width: float, height: float, taken: list[Patch]) -> bool:
    for other in taken:
        across, up = (abs(part) for part in polar(1, other.turn_deg))
        reach_x, reach_y = other.width * up + other.height * across, other.width * across + other.height * up
        if abs(x - other.x) < (width + reach_x) / 2 + 0.01 and abs(y - other.y) < (height + reach_y) / 2 + 0.01:
            return False
    return True


def _legend(art: Artwork, legend: Legend, taken: list[Patch], is_full_dial: bool) -> None:
    """A legend that touches other print shrinks, or is left out. The unit may move too, and is never left out."""
    text = lettering(legend.text, legend.font)
    fitted = min(legend.height, _WIDEST_LEGEND / text.width)
    rows = [legend.y, 0.75 * legend.y, *[-legend.y] * is_full_dial] if legend.is_unit else [legend.y]
    places = [(y, size * fitted) for size in (1, 0.85, 0.7) for y in rows]
    clear = (
        place for place in places if _is_clear(legend.x, place[0], text.width * place[1], text.height * place[1], taken)
    )
    y, size = next(clear, places[-2] if legend.is_unit else (0.0, 0.0))
    if not size:
        return
    width, height = text.width * size, text.height * size
    art.write(text, legend.x, y, width, height, 0.0, legend.color)
    patch = Patch("unit", legend.x, y, width + 0.15 * size, max(height, size) * 1.15, 0.0, 0.62 * size)
    taken.append(patch)
    if legend.is_unit:
        art.patches.append(patch)


def _screw(art: Artwork, screw: Screw, taken: list[Patch]) -> None:
    if not _is_clear(screw.x, screw.y, 2 * screw.radius, 2 * screw.radius, taken):
        return
    art.fill(skia.Path.Circle(screw.x, screw.y, screw.radius), _SCREW_SHADE)
    art.fill(skia.Path.Circle(screw.x, screw.y, 0.84 * screw.radius), _SCREW_COLOR)
    slot = skia.Path.Rect(
        skia.Rect(-0.84 * screw.radius, -0.15 * screw.radius, 0.84 * screw.radius, 0.15 * screw.radius)
    )
    slot.transform(skia.Matrix.RotateDeg(screw.slot_deg))
    slot.offset(screw.x, screw.y)
    art.fill(slot, _SCREW_SHADE)


def _band_path(band: Band) -> Any:
    path = skia.Path()
    if abs(band.sweep_deg) >= 360:
        path.addCircle(0, 0, band.outer)
        path.addCircle(0, 0, band.inner, skia.PathDirection.kCCW)
        return path
    # Skia measures from the x axis towards y, which is up here.
    start, sweep = 90 - band.start_deg, -band.sweep_deg
    path.arcTo(skia.Rect(-band.outer, -band.outer, band.outer, band.outer), start, sweep, True)
    path.arcTo(skia.Rect(-band.inner, -band.inner, band.inner, band.inner), start + sweep, -sweep, False)
    path.close()
    return path
