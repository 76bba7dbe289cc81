"""Paint what is printed on a prop: labels, pages, maps, pictures, packages and signs."""

import colorsys
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import skia

from dialforge.art.canvas import brush, polygon, polyline, sheet
from dialforge.art.lettering import lettering
from dialforge.common.arrays import Array
from dialforge.common.streams import Stream
from dialforge.spec.material import Color, Material
from dialforge.spec.place import Print, PrintKind

_SIDES_PX: dict[PrintKind, int] = {"page": 512, "map": 768}
_USUAL_SIDE_PX = 256
_DARK = (0.012, 0.012, 0.012)
_WHITE = (0.8, 0.8, 0.78)


class _Sheet(NamedTuple):
    """A canvas that is one unit high, with y up and its origin at the bottom left."""

    canvas: Any
    width: float
    ink: Color
    print: Print
    stream: Stream

    def write(self, text: str, x: float, y: float, height: float, most_width: float, color: Color) -> None:
        """Write a line about a point. It is narrowed if it is too long."""
        line = lettering(text, self.print.font)
        with skia.AutoCanvasRestore(self.canvas):
            self.canvas.translate(x, y)
            self.canvas.scale(min(height, most_width / line.width), height)
            self.canvas.drawPath(line.path, brush(color))

    def fill(self, left: float, bottom: float, width: float, height: float, color: Color) -> None:
        self.canvas.drawRect(skia.Rect.MakeXYWH(left, bottom, width, height), brush(color))

    def word(self) -> str:
        """Make up a word."""
        letters = ("bcdfghklmnprstvw", "aeiou")
        return "".join(self.stream.pick(letters[place % 2]) for place in range(3 + self.stream.below(6)))

    def color(self, saturation: float) -> Color:
        """Choose a colour of any hue."""
        stream = self.stream
        return colorsys.hsv_to_rgb(stream.unit(), saturation * stream.uniform(0.6, 1), stream.uniform(0.05, 0.7))


def paint_print(what: Print, material: Material, aspect: float) -> Array:
    """Return a print in linear RGB. `aspect` is its width over its height."""
    side = _SIDES_PX.get(what.kind, _USUAL_SIDE_PX)
    width, height = (max(8, round(side * min(1, share))) for share in (aspect, 1 / aspect))
    pixels, surface = sheet((width, height))
    canvas = surface.getCanvas()
    canvas.clear(brush(material.color).getColor())
    canvas.translate(0, height)
    canvas.scale(width / aspect, -height)
    _PAINTERS[what.kind](_Sheet(canvas, aspect, material.accent, what, Stream("print", what.seed)))
    picture: Array = pixels[..., :3] / np.float32(255)
    return picture


def _paint_label(page: _Sheet) -> None:
    lines = page.print.text.split("\n")
    if page.stream.chance(0.4):
        page.canvas.drawRect(skia.Rect(0.06, 0.06, page.width - 0.06, 0.94), brush(page.ink, line=0.025))
    pitch = 0.84 / len(lines)
    for row, line in enumerate(lines):
        page.write(line, page.width / 2, 0.92 - (row + 0.5) * pitch, 0.62 * pitch, page.width - 0.28, page.ink)


def _paint_page(page: _Sheet) -> None:
    stream = page.stream
    room = page.width - 0.14
    page.write(page.word().title(), page.width / 2, 0.91, 0.045, room, page.ink)
    pitch = stream.uniform(0.03, 0.055)
    is_ruled = stream.chance(0.35)
    for y in np.arange(0.82, 0.06, -pitch).tolist():
        if is_ruled:
            page.fill(0.06, y - pitch / 2, room, 0.002, page.ink)
        if stream.chance(0.85):
            words = (
                str(stream.below(900)) if stream.chance(0.15) else page.word() for _ in range(round(room / pitch / 3))
            )
            page.write(" ".join(words) or page.word(), page.width / 2, y, 0.45 * pitch, room, page.ink)
    if stream.chance(0.4):
        page.fill(0.06, stream.uniform(0.1, 0.5), room * stream.uniform(0.4, 1), 0.28, page.color(0.7))


def _wavy_loop(x: float, y: float, radius: float, phases: list[float]) -> Any:
    angles = np.linspace(0, 2 * np.pi, 48)
    radii = radius * (1 + sum(0.3 / order * np.sin(order * angles + phase) for order, phase in enumerate(phases, 2)))
    return polygon(zip((x + radii * np.cos(angles)).tolist(), (y + radii * np.sin(angles)).tolist(), strict=True))


def _paint_map(page: _Sheet) -> None:
    stream, canvas = page.stream, page.canvas
    for _ in range(14):
        x, y, radius = page.width * stream.unit(), stream.unit(), stream.uniform(0.05, 0.25)
        phases = [stream.uniform(0, 7) for _ in range(5)]
        fill = stream.pick(((0.25, 0.45, 0.15), (0.2, 0.4, 0.6), (0.55, 0.42, 0.2)))
        canvas.drawPath(_wavy_loop(x, y, radius, phases), brush(fill, 0.4))
        for ring in range(1, 7):
            canvas.drawPath(_wavy_loop(x, y, radius * ring / 5, phases), brush((0.3, 0.13, 0.03), 0.6, line=0.0012))
    for _ in range(12):
        steps = np.array([(stream.uniform(-0.05, 0.05), stream.uniform(-0.05, 0.05)) for _ in range(24)])
        road = np.add(np.cumsum(steps + steps[0], axis=0), (page.width * stream.unit(), stream.unit()))
        color = stream.pick(((0.5, 0.03, 0.02), _DARK, (0.05, 0.2, 0.55), (0.7, 0.45, 0.03)))
        canvas.drawPath(polyline(road.tolist()), brush(color, line=stream.uniform(0.001, 0.005)))
    for line in np.arange(0, max(1, page.width), 0.125).tolist():
        page.fill(line, 0, 0.001, 1, page.ink)
        page.fill(0, line, page.width, 0.001, page.ink)
    for _ in range(40):
        page.write(
            page.word().title(), page.width * stream.unit(), stream.unit(), stream.uniform(0.008, 0.02), 1, _DARK
        )


def _paint_picture(page: _Sheet) -> None:
    """Paint hills under a sky, or else blots."""
    stream, canvas = page.stream, page.canvas
    page.fill(0, 0, page.width, 1, page.color(0.5) if stream.chance(0.5) else (0.35, 0.48, 0.62))
    if stream.chance(0.6):
        xs = np.linspace(0, page.width, 30)
        for level in (0.62, 0.48, 0.33, 0.17):
            ridge = level + np.cumsum([stream.uniform(-0.03, 0.03) for _ in xs])
            outline = [(0.0, 0.0), *zip(xs.tolist(), ridge.tolist(), strict=True), (page.width, 0.0)]
            color = colorsys.hsv_to_rgb(stream.uniform(0.05, 0.4), 0.9 - level, level * stream.uniform(0.3, 0.7))
            canvas.drawPath(polygon(outline), brush(color))
    else:
        for number in range(25):
            phases = [stream.uniform(0, 7) for _ in range(4)]
            blot = _wavy_loop(page.width * stream.unit(), stream.unit(), 0.45 / math.sqrt(2 + number), phases)
            canvas.drawPath(blot, brush(page.color(0.9), 0.8))
    if stream.chance(0.6):
        canvas.drawRect(skia.Rect(0, 0, page.width, 1), brush(_WHITE, line=stream.uniform(0.1, 0.25)))


def _paint_package(page: _Sheet) -> None:
    stream = page.stream
    middle = page.width / 2
    page.fill(0, stream.uniform(0, 0.5), page.width, stream.uniform(0.1, 0.4), page.color(1))
    phases = [stream.uniform(0, 7) for _ in range(stream.below(4))]
    page.canvas.drawPath(_wavy_loop(middle, 0.4, 0.3 * min(1, page.width), phases), brush(page.color(0.9)))
    page.write(page.word().upper(), middle, 0.84, 0.13, 0.85 * page.width, page.ink)
    page.write(f"{page.word()} {page.word()}", middle, 0.7, 0.05, 0.8 * page.width, page.ink)
    page.fill(0.06, 0.04, 0.3, 0.13, _WHITE)
    for bar in range(16):
        page.fill(0.075 + 0.017 * bar, 0.05, stream.uniform(0.003, 0.012), 0.11, _DARK)


def _paint_road_sign(page: _Sheet) -> None:
    stream, canvas = page.stream, page.canvas
    red, blue = (0.55, 0.015, 0.015), (0.01, 0.08, 0.45)
    if stream.chance(0.6):
        canvas.drawCircle(0.5, 0.5, 0.42, brush(red, line=0.13))
        page.write(str(10 * (1 + stream.below(9))), 0.5, 0.5, 0.34, 0.55, _DARK)
        return
    is_arrow = stream.chance(0.5)
    canvas.drawCircle(0.5, 0.5, 0.48, brush(blue if is_arrow else red))
    if is_arrow:
        canvas.rotate(45 * stream.below(8), 0.5, 0.5)
        canvas.drawPath(polygon([(0.62, 0.3), (0.9, 0.5), (0.62, 0.7)]), brush(_WHITE))
    page.fill(0.15, 0.43, 0.5 if is_arrow else 0.7, 0.14, _WHITE)


def _paint_warning(page: _Sheet) -> None:
    middle = page.width / 2
    triangle = polygon([(middle - 0.3, 0.4), (middle + 0.3, 0.4), (middle, 0.92)])
    page.canvas.drawPath(triangle, brush((0.8, 0.55, 0.01)))
    page.canvas.drawPath(triangle, brush(_DARK, line=0.045))
    page.write("!", middle, 0.59, 0.24, 1, _DARK)
    page.write(
        page.stream.pick(("DANGER", "CAUTION", "WARNING", "ACHTUNG")), middle, 0.26, 0.12, 0.85 * page.width, page.ink
    )
    page.write(f"{page.word()} {page.word()}", middle, 0.1, 0.06, 0.85 * page.width, page.ink)


_PAINTERS: dict[PrintKind, Callable[[_Sheet], None]] = {
    "label": _paint_label,
    "page": _paint_page,
    "map": _paint_map,
    "picture": _paint_picture,
    "package": _paint_package,
    "road_sign": _paint_road_sign,
    "warning": _paint_warning,
}
