"""Lay out stickers and nameplates."""

import skia

from dialforge.art.canvas import Artwork, brush
from dialforge.art.face.dials import room_for
from dialforge.art.face.legends import is_clear
from dialforge.art.lettering import lettering
from dialforge.art.patch import Patch
from dialforge.common.streams import Stream
from dialforge.spec.face import Label

_TEXT_SHARE = 0.62  # of a line's height
_USED_WIDTH = 0.88
_BARS = 36
_BETWEEN_CELLS = (0.12, 0.12, 0.12)


def add_label(art: Artwork, label: Label, taken: list[Patch]) -> None:
    """Add a label, unless it would cover print that is there already."""
    if not is_clear(label.x, label.y, label.width, label.height, taken):
        return
    taken.append(room_for(label.x, label.y, label.width, label.height, label.turn_deg))
    own = Artwork(label.paper)
    box = skia.Rect(-label.width / 2, -label.height / 2, label.width / 2, label.height / 2)
    paper = skia.Path()
    paper.addRoundRect(box, 0.015, 0.015)
    own.fill(paper, label.paper)
    if label.is_framed:
        own.layers.append((skia.Path.Rect(box.makeInset(0.012, 0.012)), brush(label.ink, line=0.006)))
    if label.has_cells:
        _add_cells(own, label)
    else:
        _add_lines(own, label)
    art.place(own, (label.x, label.y), 1.0, label.turn_deg)


def _add_lines(art: Artwork, label: Label) -> None:
    line_height = 0.9 * label.height / (len(label.lines) + label.has_barcode)
    y = 0.45 * label.height - line_height / 2
    if label.has_barcode:
        art.fill(_barcode(label, y, 0.85 * line_height), label.ink)
        y -= line_height
    for line in label.lines:
        text = lettering(line, label.font)
        size = _TEXT_SHARE * line_height / max(1.0, 0.85 * text.height)
        width = min(text.width * size, _USED_WIDTH * label.width)
        art.write(text, 0.0, y, width, text.height * size, 0.0, label.ink)
        y -= line_height


def _add_cells(art: Artwork, label: Label) -> None:
    (digits,) = label.lines
    pitch = label.width / len(digits)
    size = _TEXT_SHARE * label.height
    for place, digit in enumerate(digits):
        x = pitch * (place + 0.5) - label.width / 2
        cell = skia.Rect(x - pitch / 2, -label.height / 2, x + pitch / 2, label.height / 2)
        art.layers.append((skia.Path.Rect(cell), brush(_BETWEEN_CELLS, line=0.007)))
        text = lettering(digit, label.font)
        art.write(text, x, 0.0, min(text.width * size, 0.75 * pitch), text.height * size, 0.0, label.ink)


def _barcode(label: Label, y: float, height: float) -> skia.Path:
    stream = Stream("barcode", label.lines)
    pitch = _USED_WIDTH * label.width / _BARS
    path = skia.Path()
    for bar in range(_BARS):
        left = (bar - _BARS / 2) * pitch
        path.addRect(left, y - height / 2, left + pitch * stream.pick((0.25, 0.25, 0.5, 0.8)), y + height / 2)
    return path
