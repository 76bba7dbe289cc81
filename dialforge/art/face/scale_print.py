"""Lay out the marks and numerals of one round dial, and record the patches of them that a reader needs."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import skia

from dialforge.art.canvas import Artwork, brush, polar, polygon, repeated
from dialforge.art.lettering import CHARACTER_WIDTH, Lettering, lettering
from dialforge.art.patch import TEXT_MARGIN, Patch
from dialforge.instruments.scale import Scale, Tick, exact, is_multiple, multiples
from dialforge.spec.face import Face, Marks
from dialforge.spec.material import Color

# Numerals are squeezed to no less than these shares of their width. Roman ones are tall and thin on real dials.
_NARROWEST_ARABIC = 0.7
_NARROWEST_ROMAN = 0.45
_SHORTEST_STRETCH_DEG = 18
_MINUTES_A_DEGREE = 2  # of the hour hand


class _Numeral(NamedTuple):
    text: str
    value: float
    angle_deg: float
    ink: Color


def add_scale(art: Artwork, face: Face, scale: Scale | None) -> None:
    """Add a dial's marks and numerals about the origin. Without a scale, they are a clock's."""
    if scale:
        _add_gauge_scale(art, face, scale)
    else:
        _add_hour_ring(art, face)


def stretches_of_marks(face: Face, scale: Scale) -> Iterator[Patch]:
    """Yield patches that cover a scale's marks. Each is short and straight, and a few divisions wide."""
    division_deg = abs(scale.sweep_deg) * scale.step / (scale.maximum - scale.minimum)
    count = max(2, round(abs(scale.sweep_deg) / max(_SHORTEST_STRETCH_DEG, 2 * division_deg)))
    radius = face.mark_radius
    width = radius * math.radians(abs(scale.sweep_deg) / count)
    height = 0.6 * face.minor.length
    for stretch in range(count):
        angle = scale.start_deg + scale.sweep_deg * (stretch + 0.5) / count
        value = scale.value_at(angle)
        next_mark_deg = scale.angle(value + scale.step)
        division = radius * math.radians(abs(next_mark_deg - angle))
        yield Patch("marks", *polar(radius, angle), width, height, turn_deg=angle, detail=division, value=value)


def marks_by_size(face: Face, scale: Scale) -> list[tuple[Marks, list[Tick]]]:
    """Return a scale's minor, middle and major marks, each with its ticks."""
    ticks = scale.ticks()
    minor = [tick for tick in ticks if not tick.labelled]
    # Where many marks lie between two numerals, the one halfway is longer.
    halfway = scale.label_step / 2
    has_middle_marks = is_multiple(halfway, scale.step) and scale.label_step > 5 * scale.step
    middle_step = halfway if has_middle_marks else None
    if scale.label_step > 10 * scale.step and is_multiple(scale.label_step, 5 * scale.step):
        # Nobody counts more marks than that, so every fifth is longer.
        middle_step = float(5 * exact(scale.step))
    middle_values = set(multiples(middle_step, scale.minimum, scale.maximum) if middle_step else ())
    middle_marks = Marks(face.minor.shape, (face.minor.length + face.major.length) / 2, 1.25 * face.minor.width)
    return [
        (face.minor, [tick for tick in minor if tick.value not in middle_values]),
        (middle_marks, [tick for tick in minor if tick.value in middle_values]),
        (face.major, [tick for tick in ticks if tick.labelled]),
    ]


def _add_hour_ring(art: Artwork, face: Face) -> None:
    _add_marks(art, face, face.minor, [6.0 * minute for minute in range(60) if minute % 5])
    _add_marks(art, face, face.major, face.hour_mark_angles)
    labels = []
    for hour in range(12):
        angle = 30.0 * hour
        if numeral := face.numerals.of_hour(hour):
            labels.append(_Numeral(numeral, _MINUTES_A_DEGREE * angle, angle, face.ink))
        else:
            art.patches.append(_hour_mark_patch(face, angle))
    _add_numerals(art, face, labels, gap_deg=90 if face.numerals.quarters_only else 30)


def _hour_mark_patch(face: Face, angle: float) -> Patch:
    marks = face.major
    length = min(marks.length, 1.5 * marks.width) if marks.shape == "dot" else marks.length
    inner, outer = _mark_ends(face, length)
    x, y = polar((inner + outer) / 2, angle)
    return Patch("marks", x, y, 4 * marks.width, length, turn_deg=angle, detail=0.25, value=_MINUTES_A_DEGREE * angle)


def _add_gauge_scale(art: Artwork, face: Face, scale: Scale) -> None:
    sizes = marks_by_size(face, scale)
    for marks, ticks in sizes:
        _add_marks(art, face, marks, [tick.angle_deg for tick in ticks])
    _, labelled = sizes[-1]
    if face.rays:
        _add_rays(art, face, [(first.angle_deg + second.angle_deg) / 2 for first, second in pairwise(labelled)])
    if face.numerals.system != "none":
        labels = [
            _Numeral(scale.numeral(value), value, angle, _ink_at(face, scale.share(value)))
            for value, angle, _ in labelled
        ]
        gaps = [abs(second.angle_deg - first.angle_deg) for first, second in pairwise(labels)]
        _add_numerals(art, face, labels, gap_deg=min([*gaps, 360 - sum(gaps)]))
    # Where every mark has a numeral, no mark needs to be counted.
    if scale.step < scale.label_step:
        art.patches += stretches_of_marks(face, scale)


def _ink_at(face: Face, share: float) -> Color:
    """Return the ink of the numeral at a share of the scale."""
    if not face.numeral_inks or 1 / 3 <= share <= 2 / 3:
        return face.ink
    lowest, highest = face.numeral_inks
    return lowest if share < 1 / 3 else highest


def _add_rays(art: Artwork, face: Face, angles: list[float]) -> None:
    """Add long lines, which part the numerals from each other."""
    start = face.radius if face.numerals.outside else face.radius - face.minor.length
    end = start + face.rays if face.numerals.outside else start - face.rays
    half_width = face.minor.width / 2
    art.fill(repeated(skia.Path.Rect(skia.Rect(-half_width, start, half_width, end)), angles), face.ink)


def _mark_ends(face: Face, length: float) -> tuple[float, float]:
    """Return the inner and the outer radius of a mark. Marks line up on the side away from the numerals."""
    inner = face.radius - (face.major.length if face.numerals.outside else length)
    return inner, inner + length


def _add_marks(art: Artwork, face: Face, marks: Marks, angles: list[float]) -> None:
    if marks.shape != "none":
        art.fill(repeated(_mark_path(face, marks), angles), marks.color or face.ink)


def _mark_path(face: Face, marks: Marks) -> Any:
    """Return one mark, at the top of the dial."""
    if marks.shape == "dot":
        radius = 0.75 * marks.width
        inner, outer = _mark_ends(face, max(2 * radius, face.minor.length))
        return skia.Path.Circle(0, (inner + outer) / 2, radius)
    inner, outer = _mark_ends(face, marks.length)
    if marks.shape == "diamond":
        middle = (inner + outer) / 2
        return polygon([(0, outer), (marks.width, middle), (0, inner), (-marks.width, middle)])
    half = marks.width / 2
    wide, narrow = (1.5 * half, 0.35 * half) if marks.shape == "wedge" else (half, half)
    return polygon([(-wide, outer), (wide, outer), (narrow, inner), (-narrow, inner)])


def _add_numerals(art: Artwork, face: Face, labels: list[_Numeral], gap_deg: float) -> None:
    """Add each label at its angle. The two that are nearest to each other lie `gap_deg` apart."""
    if not labels:
        return
    numerals = face.numerals
    texts = [lettering(label.text, face.font) for label in labels]
    # The numerals touch the circle that has this radius.
    edge = face.radius + numerals.gap if numerals.outside else face.radius - face.major.length - numerals.gap
    width_scale, height_scale = _numeral_scales(face, texts, edge, gap_deg)
    for (numeral, value, angle, ink), text in zip(labels, texts, strict=True):
        width, height = text.width * width_scale, text.height * height_scale
        reach = height / 2 if numerals.radial else _reach_along_radius(width, height, angle)
        x, y = polar(edge + reach if numerals.outside else edge - reach, angle)
        turn = angle if numerals.radial else 0.0
        art.write(text, x, y, width, height, turn, ink)
        if numerals.swell:
            outline = art.layers[-1][0]
            art.layers.append((outline, brush(ink, line=numerals.swell)))
        margin = TEXT_MARGIN * height
        detail = CHARACTER_WIDTH * width_scale
        art.patches.append(Patch("numeral", x, y, width + margin, height + margin, turn, detail, value, text=numeral))


def _reach_along_radius(width: float, height: float, angle: float) -> float:
    """Return how far upright text reaches from its middle at an angle. Corners count less, since digits are round."""
    sin, cos = map(abs, polar(1, angle))
    return (width * sin + height * cos) / 2 * (1 - 0.25 * sin * cos)


def _numeral_scales(face: Face, texts: list[Lettering], edge: float, gap_deg: float) -> tuple[float, float]:
    """Return the factors on the numerals' width and height.

    They are squeezed, and then shrunk, until neighbours keep clear of each other and of the bezel.
    """
    numerals = face.numerals
    height = numerals.height
    chord = 2 * math.sin(math.radians(min(gap_deg, 90)) / 2)  # between neighbours, on a circle of radius 1
    if numerals.outside:
        room = 0.85 * chord * edge if numerals.radial else min(0.85 * chord * edge, 0.975 - edge)
    elif numerals.radial:
        room = 0.92 * chord * (edge - height)
    else:
        room = min(0.42, 0.92 * chord * (edge - height / 2))
    width = min(height * numerals.stretch, room / max(text.width for text in texts))
    narrowest = _NARROWEST_ROMAN if numerals.system.startswith("roman") else _NARROWEST_ARABIC
    return width, min(height, width / narrowest / min(1.0, numerals.stretch))
