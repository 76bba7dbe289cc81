"""The face network's examples: a view of one instrument, and the maps of its parts."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.dataset.schema import Row
from dialforge.reader.networks import outputs
from dialforge.reader.networks.outputs import FACE_REACH, FACE_SIDE
from dialforge.reader.networks.views import (
    BEYOND,
    SQUARE,
    Pyramid,
    angles_of,
    cell_centres,
    from_cells,
    square_view,
    text_size,
    view_onto,
)
from dialforge.training.data.full_reader import heat, labels
from dialforge.training.data.full_reader.variation import (
    add_reflections,
    cover_middle,
    draw_stray_lines,
    scribble_words,
    varied,
)

_CELLS = FACE_SIDE // outputs.FACE_STRIDE
_SHIFT_CELLS = FACE_SIDE // 16
_READ_POINTERS = outputs.POINTERS[:3]
_DEVIATION = 0.85  # of a bell of heat, in cells
_SMALL_DIAL = 0.5  # a dial with less of the straight view's reach than this is also looked at from close by
_SHARE_OF_CLOCKS_ON_THEIR_SIDES = 0.1
_LEAST_VISIBLE = 0.4  # of a text's ink


def face_example(row: Row, rng: Generator) -> dict[str, Any]:
    """Return a view such as reading takes: a first look, a straightened face, or one small dial from close by."""
    picture = Pyramid(labels.pixels_of(row))
    instruments = row["objects"] or []
    asked = next((one for one in instruments if one["asked"]), None)
    empty = _empty_view(picture, instruments, rng) if not asked or rng.random() < 0.1 else None
    if asked is None or empty is not None:
        view = square_view(picture.size / 2, picture.size.min() / 2) if empty is None else empty
        return _example(picture, view, instruments, "none", None, rng)

    kind = labels.kind_of(asked)
    straight = labels.straight_view(row, asked)
    if kind == "clock" and rng.random() < _SHARE_OF_CLOCKS_ON_THEIR_SIDES:
        # The view is straightened to the nearest quarter turn, and the map `low_end` tells where twelve is.
        quarter_turns_deg = rng.choice([-90, 90, 180], p=[0.4, 0.4, 0.2])
    else:
        quarter_turns_deg = 0
    straight = straight @ square_view((0, 0), 1, quarter_turns_deg)
    small_dials = _small_dials(asked, straight)
    if small_dials and rng.random() < 0.35:
        centre, radius = small_dials[rng.integers(len(small_dials))]
        close = square_view(centre, 1.9 * radius * math.exp(rng.normal(0, 0.2)), _turn_deg(kind, rng))
        return _example(picture, straight @ close @ _disturbance(0.06, rng), instruments, kind, None, rng)
    if rng.random() < 0.35:
        view = _first_look(row, asked, quarter_turns_deg + _turn_deg(kind, rng), rng)
    else:
        # Numerals are looked for in a larger copy of the face, of which this may be a part.
        zoom = rng.uniform(0.5, 0.85) if kind != "clock" and rng.random() < 0.25 else math.exp(rng.normal(0, 0.08))
        centre = rng.normal(0, 0.04 + 0.6 * max(0, 0.9 - zoom), 2)
        view = straight @ square_view(centre, FACE_REACH * zoom, _turn_deg(kind, rng)) @ _disturbance(0.06, rng)
    return _example(picture, view, instruments, kind, straight @ square_view((0, 0), FACE_REACH), rng)


def _turn_deg(kind: str, rng: Generator) -> float:
    """Return how far to turn a view. Only print can tell which way up a clock is, so clocks are turned less."""
    is_far = rng.random() < 0.12
    if kind == "clock":
        return rng.normal(0, 25 if is_far else 5)
    return rng.uniform(-180, 180) if is_far or kind == "compass" else rng.normal(0, 12)


def _disturbance(deviation: float, rng: Generator) -> Array:
    return view_onto(SQUARE + rng.normal(0, deviation * rng.random(), SQUARE.shape))


def _first_look(row: Row, instrument: Row, turn_deg: float, rng: Generator) -> Array:
    """Return a view about the instrument's box, with errors like the finder's."""
    landmarks = labels.landmarks_of(instrument)
    low, high = landmarks.min(axis=0), landmarks.max(axis=0)
    reach = FACE_REACH * (high - low).max() / 2 * math.exp(rng.normal(0.08, 0.18))
    centre = (low + high) / 2 + reach * rng.normal(0, 0.08, 2)
    view: Array = labels.unmirrored(row, centre) @ square_view(centre, reach, turn_deg) @ _disturbance(0.12, rng)
    return view @ _slant(rng) if rng.random() < 0.25 else view


def _slant(rng: Generator) -> Array:
    """Return the change of a view that narrows a face, as if it were seen from further to one side."""
    turn = square_view((0, 0), 1, rng.uniform(0, 180))
    slant: Array = turn @ np.diag([rng.uniform(1.1, 1.6), 1, 1]) @ turn.T
    return slant


def _empty_view(picture: Pyramid, instruments: list[Row], rng: Generator) -> Array | None:
    """Return a view of some part of the picture that is clear of all instruments, if one turns up."""
    boxes = np.array([one["bbox"] for one in instruments]).reshape(-1, 4)
    for _ in range(5):
        reach = rng.uniform(0.1, 0.4) * picture.size.min()
        centre = rng.uniform(reach, picture.size - reach)
        gaps = np.maximum(boxes[:, :2] - centre, centre - boxes[:, 2:]).max(axis=1)
        if (gaps > 0.5 * reach).all():
            return square_view(centre, reach, rng.normal(0, 10))
    return None


def _small_dials(instrument: Row, straight: Array) -> list[tuple[Array, float]]:
    """Return the centre and the radius of each small round dial, in the straight view."""
    to_view = np.linalg.inv(straight)
    dials = []
    for number, dial in enumerate(instrument["dials"]):
        marks = [tick["point"] for tick in instrument["ticks"] if tick["dial"] == number]
        if dial["path"] == "arc" and marks:
            centre, mark = project(to_view, np.array([dial["centre"], marks[0]]))
            dials.append((centre, math.dist(centre, mark)))
    return [(centre, radius) for centre, radius in dials if radius < _SMALL_DIAL]


def _example(
    picture: Pyramid, view: Array, instruments: list[Row], kind: str, straightened: Array | None, rng: Generator
) -> dict[str, Any]:
    pixels = picture.cut(view, (FACE_SIDE, FACE_SIDE))
    maps = _FaceMaps(view)
    for instrument in sorted(instruments, key=lambda one: one["asked"]):
        maps.add(instrument, rng)
    x, y, radius = FACE_SIDE / 2 * (maps.ray_dial + np.array([1, 1, 0]))
    if kind == "gauge" and maps.has_long_needle and rng.random() < 0.25:
        cover_middle(pixels, np.array([x, y]), radius, rng)
        maps.erase_texts_near_pivot()
    if rng.random() < 0.25:
        scribble_words(pixels, rng)
    if rng.random() < (0.08 if kind == "clock" else 0.2):
        draw_stray_lines(pixels, rng)
    if rng.random() < 0.2:
        add_reflections(pixels, rng)
    pixels = varied(pixels, rng, keeps_colours=kind == "compass")
    seen_at = project(view, cell_centres(_CELLS))
    is_shown = ((seen_at > 0) & (seen_at < picture.size)).all(axis=-1)
    if rng.random() < 0.08:
        _cut_off_a_side(pixels, is_shown, rng)
    # A pivot that is beyond the picture is still needed, and can be told from the marks.
    maps.heat[[name != "pivot" for name in outputs.HEAT_MAPS]] *= is_shown
    maps.value_weights[1:] *= is_shown
    shifts, shift_weights = _shifts(view, straightened, is_upright=kind == "clock")
    # The print on a face from a photograph has no labels, and must not be taught as blank.
    has_texts = all(instrument["texts"] is not None for instrument in instruments)
    return {
        "pictures": pixels,
        "heat": maps.heat,
        "is_labelled": np.array([has_texts or name not in outputs.TEXTS for name in outputs.HEAT_MAPS]),
        "values": maps.values,
        "value_weights": maps.value_weights,
        "ray_dial": maps.ray_dial,
        "ray_angles": maps.ray_angles,
        "shifts": shifts,
        "shift_weights": shift_weights,
        "kind": outputs.KINDS.index(kind),
    }


def _cut_off_a_side(pixels: Array, is_shown: Array, rng: Generator) -> None:
    """Blank one side of a view and its cells, as if the picture ended there."""
    quarter_turns = rng.integers(4)
    cells = rng.integers(_CELLS // 10, 3 * _CELLS // 8)
    np.rot90(is_shown, quarter_turns)[:cells] = False
    np.rot90(pixels, quarter_turns)[: cells * outputs.FACE_STRIDE] = BEYOND


def _shifts(view: Array, straightened: Array | None, is_upright: bool) -> tuple[Array, Array]:
    """Return how far each part of the view is from its place in the straightened one, and where that matters.

    Only a clock is also turned upright. Any other instrument is read from its numerals, whichever way up it is.
    """
    here = cell_centres(_SHIFT_CELLS)
    there = here if straightened is None else project(np.linalg.inv(straightened) @ view, here)
    weights = np.clip(4 * (1 - np.linalg.norm(there, axis=-1)), 0, 1) * (straightened is not None)
    if weights.any() and not is_upright:
        points, places = (np.ascontiguousarray(one).view(complex)[..., 0] for one in (here, there))
        turn = np.angle(np.sum(weights * places * np.conj(points - np.average(points, weights=weights))))
        there = (places * np.exp(-1j * turn))[..., None].view(float)
    shifts = np.where(weights[..., None] > 0, there - here, 0).transpose(2, 0, 1)
    return shifts.astype(np.float32), weights[None].astype(np.float32)


class _FaceMaps:
    """The maps of all that lies in one view, and one dial whose pointers' directions are taught."""

    def __init__(self, view: Array) -> None:
        self.heat = np.zeros((len(outputs.HEAT_MAPS), _CELLS, _CELLS), np.float32)
        self.values = np.zeros((len(outputs.VALUE_MAPS), _CELLS, _CELLS), np.float32)
        self.value_weights = np.zeros_like(self.values)
        self.ray_dial = np.zeros(3, np.float32)  # its pivot and its radius, in the view's square
        self.ray_angles = np.full(len(_READ_POINTERS), np.nan, np.float32)
        self.has_long_needle = False  # that dial is the only one, and its needle reaches its marks
        self._to_cells = np.linalg.inv(view @ from_cells((_CELLS, _CELLS)))
        self._named = dict(zip(outputs.HEAT_MAPS, self.heat, strict=True))

    def add(self, instrument: Row, rng: Generator) -> None:
        """Draw an instrument's parts, if it is in the view."""
        corners = self._cells(np.reshape(instrument["bbox"], (2, 2))[[(0, 0), (0, 1), (1, 0), (1, 1)], (0, 1)])
        if not instrument["asked"] and ((corners.max(axis=0) < 0) | (corners.min(axis=0) > _CELLS)).any():
            return
        for number in rng.permutation(len(instrument["dials"])):
            self._add_dial(instrument, int(number))
        for text in instrument["texts"] or ():
            if text["visibility"] >= _LEAST_VISIBLE:
                self._add_text("numeral" if text["role"] in ("numeral", "letter") else "legend", text["quad"])

    def erase_texts_near_pivot(self) -> None:
        """Remove the texts in the middle of the taught dial, which has been covered."""
        is_covered = np.linalg.norm(cell_centres(_CELLS) - self.ray_dial[:2], axis=-1) < 0.52 * self.ray_dial[2]
        for name in outputs.TEXTS:
            self._named[name][is_covered] = 0
        self.value_weights[1:, is_covered] = 0

    def _add_dial(self, instrument: Row, number: int) -> None:
        dial = instrument["dials"][number]
        if dial["window"]:
            self._add_text("drum", dial["window"])
            return
        kind = labels.kind_of(instrument)
        # Of an altimeter's dials, only the finest is printed. All of its pointers count as that one's.
        if kind == "altimeter" and number:
            return
        ticks = sorted((tick for tick in instrument["ticks"] if tick["dial"] == number), key=lambda tick: tick["value"])
        marks = self._cells([tick["point"] for tick in ticks])
        for tick, mark in zip(ticks, marks, strict=True):
            if tick["labelled"]:
                heat.draw_point(self._named["mark"], mark, _DEVIATION)
        heat.draw_point(self._named["low_end"], marks[0], 1.2 * _DEVIATION)
        if kind in ("gauge", "straight"):
            heat.draw_point(self._named["high_end"], marks[-1], 1.2 * _DEVIATION)
        pointers = [pointer for pointer in instrument["pointers"] if kind == "altimeter" or pointer["dial"] == number]
        if dial["path"] == "line":
            for pointer in pointers:
                heat.draw_point(self._named["level"], self._cells(pointer["tip"]), 1.2 * _DEVIATION)
            return
        radius = float(np.linalg.norm(marks - self._cells(dial["centre"]), axis=1).mean())
        ends = [(labels.pointer_map(instrument, one), self._cells([one["pivot"], one["tip"]])) for one in pointers]
        for name, (pivot, tip) in ends:
            heat.draw_line(self._named[name], pivot + 0.15 * (tip - pivot), tip, _DEVIATION)
        read = {name: points for name, points in ends if name in _READ_POINTERS}
        if read:
            self._add_pivot(read, radius, is_asked=instrument["asked"])
        if instrument["asked"] and len(instrument["dials"]) == 1 and "needle" in read:
            self.has_long_needle = bool(self.ray_dial[2]) and math.dist(*read["needle"]) > 0.92 * radius

    def _add_pivot(self, pointers: dict[str, Array], radius: float, is_asked: bool) -> None:
        pivot = np.mean([points[0] for points in pointers.values()], axis=0)
        under = heat.draw_point(self._named["pivot"], pivot, 1.3 * _DEVIATION)
        heat.set_values(self.values[:1], self.value_weights[:1], under, [math.log(max(radius, 0.5))])
        tips = np.array([points[1] for points in pointers.values()])
        if is_asked and all(0 < place < _CELLS for place in (*pivot, *((pivot + tips) / 2).ravel())):
            self.ray_dial[:] = *project(from_cells((_CELLS, _CELLS)), pivot), 2 * radius / _CELLS
            self.ray_angles[:] = [
                angles_of(pointers[name][1] - pointers[name][0]) if name in pointers else np.nan
                for name in _READ_POINTERS
            ]

    def _add_text(self, name: str, corners: list[list[float]]) -> None:
        quad = self._cells(corners)
        width, height = text_size(quad)
        x, y = quad[1] - quad[0] + quad[2] - quad[3]
        twice = 2 * math.atan2(y, x)
        under = heat.draw_point(self._named[name], quad.mean(axis=0), min(1.5, max(_DEVIATION, 0.3 * height)))
        values = [math.log(width), math.log(height), math.cos(twice), math.sin(twice)]
        heat.set_values(self.values[1:], self.value_weights[1:], under, values)

    def _cells(self, pixels: Any) -> Array:
        return project(self._to_cells, np.asarray(pixels, float))
