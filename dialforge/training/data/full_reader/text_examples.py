"""The text network's examples: numerals, legends and drums, cut out with errors like the face network's."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.dataset.schema import Row
from dialforge.reader.networks.outputs import ALPHABET, HALF_ROLLED, in_alphabet
from dialforge.reader.networks.views import SQUARE, Pyramid, square_view, text_size
from dialforge.training.data.full_reader import labels
from dialforge.training.data.full_reader.variation import varied

_LINES_A_ROW = 12
_LEAST_HEIGHT_PX = 6
_LEAST_VISIBLE = 0.7  # of a text's ink
_SAME_UPSIDE_DOWN = set("01689-nsz")  # these are characters either way up


def text_example(row: Row, rng: Generator) -> dict[str, Any]:
    """Return some of a row's lines of print with their texts. A line that is upside down, or no print, has none."""
    picture = Pyramid(varied(labels.pixels_of(row), rng))
    printed = [line for instrument in row["objects"] or () for line in _lines_of(instrument)]
    printed = [(text, quad) for text, quad in printed if text_size(quad)[1] >= _LEAST_HEIGHT_PX]
    # Small whole numbers abound. Signs, points and units are rarer, and matter as much.
    weights = np.array([1.0 if text.isdigit() else 2.5 for text, _ in printed])
    count = min(_LINES_A_ROW, len(printed))
    chosen = rng.choice(len(printed), count, replace=False, p=weights / weights.sum()) if printed else ()
    lines = [("", _random_quad(picture, rng))]
    for text, quad in (printed[number] for number in chosen):
        if rng.random() < 0.1 and not set(text) <= _SAME_UPSIDE_DOWN:
            lines.append(("", np.roll(quad, 2, axis=0)))
        else:
            lines.append((text, quad))
    return {
        "pictures": np.stack([picture.cut_text(_misplaced(quad, rng)) for _, quad in lines]),
        "characters": np.array([ALPHABET.index(character) for text, _ in lines for character in text], np.int64),
        "lengths": np.array([len(text) for text, _ in lines]),
    }


def _lines_of(instrument: Row) -> list[tuple[str, Array]]:
    lines = [
        (in_alphabet(text["text"]), np.array(text["quad"]))
        for text in instrument["texts"] or ()
        if text["visibility"] >= _LEAST_VISIBLE
    ]
    # In a whole scene, nothing says whether a drum is covered.
    is_close_up = instrument["visibility"] is None
    for dial in instrument["dials"]:
        if is_close_up and dial["window"] and dial["shown"] is not None:
            lines.append((_drum_text(instrument, dial), np.array(dial["window"])))
    return lines


def _drum_text(instrument: Row, drum: Row) -> str:
    """Return a drum's digit, to the nearest half."""
    quantity = drum["quantity"]
    coarser = [dial for dial in instrument["dials"] if dial["quantity"] == quantity][::-1]
    place = next(number for number, dial in enumerate(coarser) if dial is drum)
    turn = 10 ** round(math.log10(instrument["quantities"][quantity]["scale_max"])) / 10**place
    digit, half = divmod(round(20 * drum["shown"] / turn) % 20, 2)
    return f"{digit}{HALF_ROLLED * half}"


def _random_quad(picture: Pyramid, rng: Generator) -> Array:
    height = rng.uniform(0.02, 0.07) * picture.size.min()
    view = square_view(rng.uniform(0.1, 0.9, 2) * picture.size, height / 2, rng.uniform(0, 360))
    return project(view, SQUARE * (rng.uniform(0.7, 3), 1))


def _misplaced(quad: Array, rng: Generator) -> Array:
    """Return a quad that is a little off in place, size, direction and slant."""
    width, height = text_size(quad)
    across = (quad[1] - quad[0] + quad[2] - quad[3]) / (2 * width)
    down = (quad[3] - quad[0] + quad[2] - quad[1]) / (2 * height)
    size = np.array([width + height * rng.normal(0.05, 0.13), height]) * np.exp(rng.normal(0, (0.05, 0.12)))
    turn_deg = rng.normal(0, 9 / max(1, width / height) ** 0.7)
    corners = SQUARE * np.maximum(size, 0.25 * height) / 2
    corners[:, 0] += rng.normal(0, 0.1) * corners[:, 1]
    corners = project(square_view(height * rng.normal(0, 0.07, 2), 1, turn_deg), corners)
    misplaced: Array = quad.mean(axis=0) + corners @ np.array([across, down])
    return misplaced
