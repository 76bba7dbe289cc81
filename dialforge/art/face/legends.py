"""Lay out legends and screws, which give way to other print. `taken` lists the room that is already used."""

import math

import skia

from dialforge.art.canvas import Artwork, polar
from dialforge.art.lettering import CHARACTER_WIDTH, Lettering, lettering, letters_of
from dialforge.art.patch import TEXT_MARGIN, Patch
from dialforge.spec.face import Legend, Screw

_SCREW_COLOR = (0.42, 0.4, 0.36)
_SCREW_SHADOW = (0.06, 0.06, 0.055)
_CLEARANCE = 0.01
_SHRINKINGS = (1, 0.85, 0.7)
_MOST_CURVED_DEG = 130
_CURVED_SPACING = 0.25  # between letters, in their heights


def add_legend(art: Artwork, legend: Legend, taken: list[Patch], is_full_dial: bool, may_move: bool = True) -> None:
    """Add a legend. If it touches other print, it shrinks or is left out. A unit may move, and is never left out."""
    if legend.is_curved:
        add_curved = _add_joined_legend if legend.is_joined else _add_curved_legend
        add_curved(art, legend, taken)
        return
    text = lettering(legend.text, legend.font)
    as_given = legend.y, min(legend.height, legend.widest / text.width)
    place = _find_place(legend, text, taken, is_full_dial) if may_move else as_given
    if not place:
        return
    y, size = place
    width, height = text.width * size, text.height * size
    art.write(text, legend.x, y, width, height, legend.turn_deg, legend.color)
    padded_size = width + TEXT_MARGIN * size, max(height, size) * (1 + TEXT_MARGIN)
    patch = Patch("unit", legend.x, y, *padded_size, legend.turn_deg, CHARACTER_WIDTH * size, dial=legend.dial)
    taken.append(patch)
    if legend.is_unit:
        art.patches.append(patch._replace(text=legend.text))
    elif legend.is_caption or legend.is_letter:
        art.patches.append(patch._replace(kind="letter" if legend.is_letter else "caption", text=legend.text))


def add_screw(art: Artwork, screw: Screw, taken: list[Patch]) -> None:
    """Add the head of a screw, unless it would touch print."""
    if not is_clear(screw.x, screw.y, 2 * screw.radius, 2 * screw.radius, taken):
        return
    head = 0.84 * screw.radius
    art.fill(skia.Path.Circle(screw.x, screw.y, screw.radius), _SCREW_SHADOW)
    art.fill(skia.Path.Circle(screw.x, screw.y, head), _SCREW_COLOR)
    slot = skia.Path.Rect(skia.Rect(-head, -0.15 * screw.radius, head, 0.15 * screw.radius))
    slot.transform(skia.Matrix.RotateDeg(screw.slot_deg))
    slot.offset(screw.x, screw.y)
    art.fill(slot, _SCREW_SHADOW)


def _find_place(legend: Legend, text: Lettering, taken: list[Patch], is_full_dial: bool) -> tuple[float, float] | None:
    """Return the y and the size at which a straight legend is printed, or None if it is left out."""
    rows = [legend.y]
    if legend.is_unit:
        rows.append(0.75 * legend.y)
        if is_full_dial:
            rows.append(-legend.y)
    largest = min(legend.height, legend.widest / text.width)
    places = [(y, shrinking * largest) for shrinking in _SHRINKINGS for y in rows]
    for y, size in places:
        if is_clear(legend.x, y, text.width * size, text.height * size, taken):
            return y, size
    # A unit that is clear nowhere is printed at its smallest, in the last row but one.
    return places[-2] if legend.is_unit else None


def _add_curved_legend(art: Artwork, legend: Legend, taken: list[Patch]) -> None:
    """Add a legend that runs round the pivot from left to right, above it or below, if there is room."""
    letters = [lettering(letter, legend.font) for letter in legend.text if not letter.isspace()]
    radius = max(0.2, abs(legend.y))
    side = math.copysign(1, legend.y)
    length = sum(letter.width + _CURVED_SPACING for letter in letters)
    size = min(legend.height, math.radians(_MOST_CURVED_DEG) * radius / length)
    boxes = []
    along = -length / 2
    for letter in letters:
        turn = side * math.degrees((along + letter.width / 2) * size / radius)
        boxes.append(Patch("unit", *polar(side * radius, turn), letter.width * size, letter.height * size, turn, size))
        along += letter.width + _CURVED_SPACING
    if all(is_clear(box.x, box.y, 0.6 * size, 0.6 * size, taken) for box in boxes):
        taken += boxes
        for letter, box in zip(letters, boxes, strict=True):
            art.write(letter, box.x, box.y, box.width, box.height, box.turn_deg, legend.color)


def _add_joined_legend(art: Artwork, legend: Legend, taken: list[Patch]) -> None:
    """Add words that run round the pivot on one baseline, with their middle turned by `turn_deg`, if there is room."""
    radius = max(0.2, abs(legend.y))
    side = math.copysign(1, legend.y)
    size = min(legend.height, legend.widest / lettering(legend.text, legend.font).width)
    path = skia.Path()
    boxes = []
    for letter, along in letters_of(legend.text, legend.font):
        turn = legend.turn_deg + side * math.degrees(along * size / radius)
        placement = skia.Matrix.Scale(size, size)
        placement.postTranslate(0, side * radius)
        placement.postRotate(-turn)
        path.addPath(letter, placement)
        boxes.append(Patch("unit", *polar(side * radius, turn), 0.6 * size, 0.6 * size, turn, size))
    if all(is_clear(box.x, box.y, 0.4 * size, 0.4 * size, taken) for box in boxes):
        taken += boxes
        art.fill(path, legend.color)


def is_clear(x: float, y: float, width: float, height: float, taken: list[Patch]) -> bool:
    """Return whether an upright box keeps clear of the upright boxes around all the patches."""
    for other in taken:
        sin, cos = map(abs, polar(1, other.turn_deg))
        other_width = other.width * cos + other.height * sin
        other_height = other.width * sin + other.height * cos
        overlaps_in_x = abs(x - other.x) < (width + other_width) / 2 + _CLEARANCE
        if overlaps_in_x and abs(y - other.y) < (height + other_height) / 2 + _CLEARANCE:
            return False
    return True
