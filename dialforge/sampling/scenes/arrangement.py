"""Sample what one picture makes of a view: its crop, its layers, its tints and its focus."""

import colorsys
import math
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.space import picture_turn
from dialforge.common.streams import Stream
from dialforge.sampling.scenes.workbench import rounded
from dialforge.spec.appearance import MAX_FRAME_TURN_DEG, SENSOR_MM, Framing, Pose
from dialforge.spec.material import Color
from dialforge.spec.place import PAINTS, View

_ZOOMS = (0.83, 1.3)
_WIDEST = Framing(zoom=0.81)
_CROPS = 6
_CUT_CHANCE = 0.12  # that a crop is taken although it cuts every instrument
_PROP_CHANCE = 0.6


class Placed(NamedTuple):
    """Where a layer is in a picture."""

    offset: Array  # of its middle from the picture's, in pixels
    half_size: Array  # in pixels
    distance: float

    def shows_in(self, size: tuple[int, int]) -> bool:
        """Return whether its middle is in the picture."""
        return bool((np.abs(self.offset) < np.divide(size, 2)).all())

    def is_whole_in(self, size: tuple[int, int]) -> bool:
        return bool((np.abs(self.offset) + 0.85 * self.half_size < np.divide(size, 2)).all())


def place_layers(view: View, framing: Framing) -> dict[int, Placed]:
    """Return where each layer that has an instrument is, in the picture with this framing."""
    numbers = [number for number, layer in enumerate(view.layers) if layer.instrument]
    pixels, distances = view.viewpoint.look_at(np.array([view.layers[number].middle for number in numbers]))
    shift = max(view.size) * np.array([framing.shift_x, framing.shift_y])
    offsets = framing.zoom * pixels @ picture_turn(framing.turn_deg)[:2, :2].T + shift
    focal_px = framing.zoom * view.viewpoint.focal_px
    return {
        number: Placed(offset, np.multiply(view.layers[number].reach[:2], focal_px / distance), float(distance))
        for number, offset, distance in zip(numbers, offsets, distances, strict=True)
    }


def sample_crop(view: View, fewest: int, stream: Stream, asked: int | None = None) -> Framing:
    """Sample a crop that has at least so many instruments, and as a rule all of the `asked` one, or else of any."""
    may_cut = stream.chance(_CUT_CHANCE) and asked is None
    fallback = _WIDEST
    for _ in range(_CROPS):
        framing = _sample_any_crop(view, stream)
        placed = place_layers(view, framing)
        if sum(one.shows_in(view.size) for one in placed.values()) >= fewest:
            if may_cut or any(one.is_whole_in(view.size) for number, one in placed.items() if asked in (None, number)):
                return framing
            # No crop holds all of an instrument that is larger than the picture.
            fallback = min(framing, fallback, key=lambda one: math.inf if one is _WIDEST else one.zoom)
    return fallback if asked is None else _WIDEST


def _sample_any_crop(view: View, stream: Stream) -> Framing:
    zoom = round(_ZOOMS[0] * (_ZOOMS[1] / _ZOOMS[0]) ** stream.unit(), 4)
    turn_deg = stream.uniform(-MAX_FRAME_TURN_DEG, MAX_FRAME_TURN_DEG) * min(1.0, 8 * (zoom - _ZOOMS[0]))
    turn = picture_turn(turn_deg)[:2, :2]
    room = np.maximum(0, (np.array(view.traced_size) - np.abs(turn) @ view.size / zoom) / 2 - 1)
    middle = [side * stream.uniform(-1, 1) for side in room]
    return Framing(zoom, round(turn_deg, 4), *rounded(-zoom * turn @ middle / max(view.size), 4))


def choose_instruments(view: View, framing: Framing, count: int, stream: Stream) -> list[int]:
    """Choose up to so many instruments that show, and have room together. The first is the likeliest to be read."""
    placed = place_layers(view, framing)
    showing = [number for number, one in placed.items() if one.shows_in(view.size)] or [min(placed)]
    weights = {
        number: float(placed[number].half_size.max()) ** 2 * (1 if placed[number].is_whole_in(view.size) else 0.02)
        for number in showing
    }
    first = stream.weighted(weights)
    others = sorted((number for number in showing if number != first), key=lambda _: stream.unit())
    return _with_room(view, [first, *others], [])[:count]


def choose_props(view: View, instruments: list[int], stream: Stream) -> tuple[int, ...]:
    """Choose some of the layers that have no instrument, where these instruments leave room.

    A picture without instruments gets as many as fit, since a bare wall would teach a detector little.
    """
    order = sorted(
        (number for number, layer in enumerate(view.layers) if not layer.instrument), key=lambda _: stream.unit()
    )
    wanted = [number for number in order if stream.chance(_PROP_CHANCE) or not instruments]
    return tuple(sorted(_with_room(view, wanted, instruments)))


def _with_room(view: View, wanted: list[int], taken: list[int]) -> list[int]:
    chosen: list[int] = []
    for number in wanted:
        if not any(view.layers[number].collides_with(view.layers[other]) for other in (*taken, *chosen)):
            chosen.append(number)
    return chosen


def sample_tints(most_saturation: float, stream: Stream) -> tuple[Color, ...]:
    """Sample a factor on the colour of each paint. Most are mild, and only the first may have a cold hue."""
    tints = []
    for paint in range(PAINTS):
        hue = stream.unit() if not paint and stream.chance(0.5) else stream.uniform(0.04, 0.14)
        saturation = most_saturation * stream.unit() ** 3
        tints.append(rounded(colorsys.hsv_to_rgb(hue, saturation, 1.15 - 0.7 * stream.unit() ** 2)))
    return tuple(tints)


def pose_of(view: View, layer: int) -> Pose:
    """Return the pose that describes how a view's camera sees one of its instruments."""
    viewpoint, mount = view.viewpoint, view.instrument(layer).mount
    right, up, out = (viewpoint.position - mount.position) @ mount.turn
    (foot, top), _ = viewpoint.look_at(mount.to_place(np.array([(0, 0, 0), (0, 0.1, 0)])))
    placed = place_layers(view, Framing())[layer]
    room = np.maximum(np.divide(view.size, 2) - placed.half_size, 1)
    return Pose(
        *rounded(
            (
                math.degrees(math.atan2(right, out)),
                math.degrees(math.atan2(up, math.hypot(right, out))),
                math.degrees(math.atan2(top[0] - foot[0], foot[1] - top[1])),
                min(view.size) / (2 * placed.half_size.max()),
                viewpoint.focal_px * SENSOR_MM / max(view.size),
                *np.clip(placed.offset / room, -1, 1),
            )
        )
    )
