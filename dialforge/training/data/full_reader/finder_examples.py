"""The finder's examples: a part of a picture, with smaller ones pasted onto it, and the boxes of their instruments."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.dataset.schema import Row
from dialforge.reader.networks.outputs import FINDER_MAPS, FINDER_STRIDE
from dialforge.reader.networks.views import Pyramid, from_cells, square_view
from dialforge.training.data.full_reader import heat, labels
from dialforge.training.data.full_reader.variation import varied

_SIDE = 224
_CELLS = _SIDE // FINDER_STRIDE
_LEAST_VISIBLE = 0.35  # of a face
_LEAST_BOX_PX = 7
_MOST_PASTED = 3


class _Found(NamedTuple):
    instrument: str
    box: Array  # its top left and its bottom right, in pixels


def finder_example(row: Row, rng: Generator) -> dict[str, Any]:
    """Return a random part of a row's picture and its boxes. `finder_batch` makes the maps."""
    picture = Pyramid(labels.pixels_of(row))
    is_close_up = any(one["visibility"] is None for one in row["objects"] or ())
    zoom = rng.uniform(0.7, 1.15) if is_close_up else math.exp(rng.uniform(-1, 0.1))
    reach = zoom * picture.size.max() / 2
    centre = picture.size / 2 + rng.uniform(-1, 1, 2) * np.abs(picture.size / 2 - reach)
    turn_deg = rng.choice([-90, 90]) if rng.random() < 0.03 else rng.normal(0, 4)
    view = square_view(centre, reach, turn_deg) @ np.diag([rng.choice([-1, 1]), math.exp(rng.normal(0, 0.1)), 1])
    to_pixels = np.linalg.inv(view @ from_cells((_SIDE, _SIDE)))
    found = []
    for instrument in row["objects"] or ():
        if instrument["visibility"] is None or instrument["visibility"] >= _LEAST_VISIBLE:
            landmarks = project(to_pixels, labels.landmarks_of(instrument)) + 0.5
            found.append(_Found(instrument["instrument"], np.array([landmarks.min(axis=0), landmarks.max(axis=0)])))
    pixels = varied(picture.cut(view, (_SIDE, _SIDE)), rng)
    return {"pixels": pixels, "found": found, "is_close_up": is_close_up, "seed": rng.integers(2**31)}


def finder_batch(examples: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Paste the batch's close-ups into some of its scenes, which have few styles of their own, and draw the maps."""
    close_ups = [example for example in examples if example["is_close_up"]]
    finished = []
    for example in examples:
        rng = np.random.default_rng(example["seed"])
        pixels, found = example["pixels"].copy(), example["found"]
        if close_ups and not example["is_close_up"] and rng.random() < 0.6:
            for _ in range(rng.integers(1, _MOST_PASTED + 1)):
                found = _paste(pixels, found, close_ups[rng.integers(len(close_ups))], rng)
        finished.append({"pictures": pixels, **_maps(found)})
    return finished


def _paste(pixels: Array, found: list[_Found], close_up: dict[str, Any], rng: Generator) -> list[_Found]:
    """Blend a small copy of a close-up into a picture, unless it would cover an instrument. Return all the boxes."""
    side = round(math.exp(rng.uniform(math.log(22), math.log(130))))
    corner = rng.integers(0, _SIDE - side, 2)
    if any((one.box[1] > corner).all() and (one.box[0] < corner + side).all() for one in found):
        return found
    small = cv2.resize(close_up["pixels"], (side, side), interpolation=cv2.INTER_AREA)
    # A soft edge, so that the finder cannot learn to look for squares.
    ramp = np.minimum(1, np.minimum(np.arange(side), np.arange(side)[::-1]) / (0.12 * side))
    opacity = np.outer(ramp, ramp)[..., None]
    place = pixels[corner[1] : corner[1] + side, corner[0] : corner[0] + side]
    place[:] = opacity * small + (1 - opacity) * place
    return [*found, *(_Found(one.instrument, corner + one.box * side / _SIDE) for one in close_up["found"])]


def _maps(found: list[_Found]) -> dict[str, Array]:
    maps = {name: np.zeros((2, _CELLS, _CELLS), np.float32) for name in ("heat", "sizes", "size_weights")}
    for instrument, (low, high) in found:
        if (high - low).max() < _LEAST_BOX_PX:
            continue
        size = np.maximum((high - low) / FINDER_STRIDE, 0.5)
        deviation = max(0.8, 0.1 * math.sqrt(size.prod()))
        middle = (low + high) / 2 / FINDER_STRIDE - 0.5
        window, heights = heat.draw_point(maps["heat"][FINDER_MAPS.index(instrument)], middle, deviation)
        # A large instrument has a wide bell, but its size should not count for more.
        heat.set_values(maps["sizes"], maps["size_weights"], (window, heights / deviation**2), np.log(size).tolist())
    return maps
