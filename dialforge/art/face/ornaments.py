"""Lay out ornaments, the print on a face that says nothing of the reading. Each shape is built about the origin."""

import math
from collections.abc import Callable
from typing import Any

import skia

from dialforge.art.canvas import Artwork, brush, polar, polygon, polyline, repeated
from dialforge.common.streams import Stream
from dialforge.spec.face import Ornament, OrnamentShape


def add_ornament(art: Artwork, ornament: Ornament) -> None:
    """Add an ornament to a face."""
    path = _SHAPES[ornament.shape](ornament)
    if ornament.turn_deg:
        path.transform(skia.Matrix.RotateDeg(-ornament.turn_deg))
    path.offset(ornament.x, ornament.y)
    art.layers.append((path, brush(ornament.color, line=ornament.line)))


def _all_round(path: Any, ornament: Ornament) -> Any:
    """Repeat a path evenly round the origin, as often as the ornament says."""
    return repeated(path, (360 * number / ornament.count for number in range(ornament.count)))


def _middle_radius(ornament: Ornament) -> float:
    return (ornament.inner + ornament.outer) / 2


def _star_polygon(points: int, inner: float, outer: float) -> Any:
    return polygon(polar(inner if corner % 2 else outer, 180 * corner / points) for corner in range(2 * points))


def _disc(ornament: Ornament) -> Any:
    path = skia.Path.Circle(0, 0, ornament.outer)
    path.addCircle(0, 0, max(0.0, ornament.inner), skia.PathDirection.kCCW)
    return path


def _beads(ornament: Ornament) -> Any:
    middle = _middle_radius(ornament)
    radius = min(ornament.outer - middle, 0.95 * middle * math.sin(math.pi / ornament.count))
    return _all_round(skia.Path.Circle(0, middle, radius), ornament)


def _blocks(ornament: Ornament) -> Any:
    inner, outer = ornament.inner, ornament.outer
    half_deg = 90 / ornament.count
    block = polygon([polar(inner, -half_deg), polar(outer, -half_deg), polar(outer, half_deg), polar(inner, half_deg)])
    return _all_round(block, ornament)


def _zigzag(ornament: Ornament) -> Any:
    return _star_polygon(ornament.count, ornament.inner, ornament.outer)


def _scrolls(ornament: Ornament) -> Any:
    """Return pairs of spirals that stand back to back."""
    middle = _middle_radius(ornament)
    radius = min(ornament.outer - middle, middle * math.pi / ornament.count / 1.6)
    path = skia.Path()
    for side in (-1, 1):
        spiral = (polar(radius * (1 - step / 16), side * (200 + 42 * step)) for step in range(13))
        placed = [(x + 0.8 * side * radius, y + middle) for x, y in spiral]
        path.addPath(polyline([(0, ornament.inner), *placed]))
    return _all_round(path, ornament)


def _spokes(ornament: Ornament) -> Any:
    path = _all_round(polyline([(0, ornament.inner), (0, ornament.outer)]), ornament)
    path.addCircle(0, 0, ornament.inner)
    return path


def _petals(ornament: Ornament) -> Any:
    bulge_radius = 0.75 * ornament.outer + 0.25 * ornament.inner
    bulge_deg = 300 / ornament.count
    path = skia.Path()
    path.moveTo(0, ornament.inner)
    path.quadTo(*polar(bulge_radius, bulge_deg), 0, ornament.outer)
    path.quadTo(*polar(bulge_radius, -bulge_deg), 0, ornament.inner)
    return _all_round(path, ornament)


def _star(ornament: Ornament) -> Any:
    """Return chords of the outer circle that touch the inner one."""
    inner = max(ornament.inner, 0.4 * ornament.outer)
    half_deg = math.degrees(math.acos(min(1.0, inner / ornament.outer)))
    return _all_round(polyline([polar(ornament.outer, -half_deg), polar(ornament.outer, half_deg)]), ornament)


def _lattice(ornament: Ornament) -> Any:
    circle = skia.Path.Circle(0, _middle_radius(ornament), abs(ornament.outer - ornament.inner) / 2)
    return _all_round(circle, ornament)


def _daubs(ornament: Ornament) -> Any:
    """Return a cluster of irregular spots, which stand for one colour of a painted scene."""
    stream = Stream("daubs", ornament.seed)
    middle_x, middle_y = polar(ornament.outer * stream.uniform(0, 0.45), stream.uniform(0, 360))
    path = skia.Path()
    for _ in range(ornament.count):
        x, y = polar(0.45 * ornament.outer * math.sqrt(stream.unit()), stream.uniform(0, 360))
        size = ornament.outer * stream.uniform(0.15, 0.7) / math.sqrt(ornament.count)
        daub = polygon(polar(size * stream.uniform(0.3, 1.3), 45 * corner) for corner in range(8))
        path.addPath(daub, middle_x + x, middle_y + y)
    return path


def _subdial(ornament: Ornament) -> Any:
    """Return a small dial with a printed hand, which never moves."""
    radius = ornament.outer
    path = _all_round(polyline([(0, 0.8 * radius), (0, radius)]), ornament)
    path.addCircle(0, 0, radius)
    hand = polygon([(-0.008, -0.2 * radius), (0, 0.85 * radius), (0.008, -0.2 * radius)])
    path.addPath(repeated(hand, [ornament.seed % 360]))
    path.addCircle(0, 0, 0.012)
    return path


def _window(ornament: Ornament) -> Any:
    half_width, half_height = ornament.outer, ornament.inner
    return skia.Path.Rect(skia.Rect(-half_width, -half_height, half_width, half_height))


def _emblem(ornament: Ornament) -> Any:
    """Return a star in an oval."""
    radius = ornament.outer
    half_width = radius * (1 + ornament.seed % 3 / 4)
    path = _star_polygon(ornament.count, 0.35 * radius, 0.8 * radius)
    path.addOval(skia.Rect(-half_width, -radius, half_width, radius))
    return path


def _panel(ornament: Ornament) -> Any:
    """Return a window with round corners."""
    half_width, half_height = ornament.outer, ornament.inner
    corner = min(0.04, half_width, half_height)
    path = skia.Path()
    path.addRoundRect(skia.Rect(-half_width, -half_height, half_width, half_height), corner, corner)
    return path


def _rose(ornament: Ornament) -> Any:
    """Return the points of a compass rose. Filled, it has only one half of each, as if it were lit from a side."""
    if ornament.line:
        return _star_polygon(ornament.count, ornament.inner, ornament.outer)
    return _all_round(polygon([(0, 0), (0, ornament.outer), polar(ornament.inner, 180 / ornament.count)]), ornament)


def _gear(ornament: Ornament) -> Any:
    """Return a wheel with teeth, and a hole for its arbor."""
    pitch = 360 / ornament.count
    tooth = ((ornament.inner, 0), (ornament.outer, 0.15), (ornament.outer, 0.4), (ornament.inner, 0.55))
    path = polygon(polar(radius, pitch * (number + at)) for number in range(ornament.count) for radius, at in tooth)
    path.addCircle(0, 0, 0.25 * ornament.inner)
    path.setFillType(skia.PathFillType.kEvenOdd)
    return path


def _sector(ornament: Ornament) -> Any:
    """Return a part of a ring, which is `count` degrees wide and lies about up."""
    angles = [ornament.count * (step / 32 - 0.5) for step in range(33)]
    outer = [polar(ornament.outer, angle) for angle in angles]
    return polygon([*outer, *(polar(ornament.inner, angle) for angle in reversed(angles))])


_SHAPES: dict[OrnamentShape, Callable[[Ornament], Any]] = {
    "disc": _disc,
    "beads": _beads,
    "blocks": _blocks,
    "zigzag": _zigzag,
    "scrolls": _scrolls,
    "spokes": _spokes,
    "petals": _petals,
    "star": _star,
    "lattice": _lattice,
    "daubs": _daubs,
    "subdial": _subdial,
    "window": _window,
    "emblem": _emblem,
    "panel": _panel,
    "rose": _rose,
    "gear": _gear,
    "sector": _sector,
}
