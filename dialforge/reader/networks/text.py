"""Read the numerals, legends and drums that the face network has found."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.reader.networks.face import FaceMaps, Spot
from dialforge.reader.networks.outputs import ALPHABET, TEXTS
from dialforge.reader.networks.views import SQUARE, Pyramid, angles_of, square_view, text_size
from dialforge.reader.networks.weights import Network

Spellings = dict[str, float]  # what a line may say, each with its chance
_LEAST_SCORE = 0.12
_MOST_TEXTS = 80
_BEAMS = 4
_LEAST_CHANCE = 0.02


class Text(NamedTuple):
    """A line of print on a face."""

    role: str  # one of `TEXTS`
    point: Array  # its middle, in the view
    quad: Array  # its corners, in pixels
    score: float  # how sure the face network is that it is there
    spellings: Spellings


def texts_in(maps: FaceMaps, network: Network, picture: Pyramid) -> list[Text]:
    """Return all the texts of a view. A direction is known only to half a turn, so many are read both ways up."""
    spots = maps.spots(TEXTS, _LEAST_SCORE, _MOST_TEXTS)
    if not spots:
        return []
    quads = [project(maps.view, _corners_of(spot)) for spot in spots]
    upright = read_lines(network, picture, quads)
    # Level print that reads well is upright. This spares half the work.
    are_settled = [
        math.cos(_double_angle(spot)) > 0.8 and max(spellings.values(), default=0) > 0.9
        for spot, spellings in zip(spots, upright, strict=True)
    ]
    turned = [np.roll(quad, 2, axis=0) for quad, is_settled in zip(quads, are_settled, strict=True) if not is_settled]
    second_tries = iter(read_lines(network, picture, turned) if turned else ())
    upside_down = [{} if is_settled else next(second_tries) for is_settled in are_settled]
    points = np.array([[spot.point for spot in spots]])
    roles = np.argmax([maps.heat_at(role, points)[0] for role in TEXTS], axis=0)
    texts = []
    for spot, quad, role, first, second in zip(spots, quads, roles, upright, upside_down, strict=True):
        # Print that runs level is mostly upright, and print that runs straight up may well be either way.
        chance_of_second = 0.6 - 0.35 * math.cos(_double_angle(spot))
        spellings = _either(first, {text: chance * chance_of_second for text, chance in second.items()})
        texts.append(Text(TEXTS[role], spot.point, quad, spot.score, spellings))
    return texts


def read_as_radial(
    texts: Sequence[Text], centre: Array, maps: FaceMaps, network: Network, picture: Pyramid
) -> list[Text]:
    """Return texts with what they say if their feet or their heads point to a centre, as on a compass."""
    to_view = np.linalg.inv(maps.view)
    quads = []
    for text in texts:
        size = np.array(text_size(project(to_view, text.quad)))
        upright = project(square_view(text.point, 0.5, float(angles_of(text.point - centre))), SQUARE * size)
        quads += [project(maps.view, upright), project(maps.view, np.roll(upright, 2, axis=0))]
    tries = read_lines(network, picture, quads) if quads else []
    return [
        text._replace(spellings=_either(text.spellings, feet_in, heads_in))
        for text, feet_in, heads_in in zip(texts, tries[::2], tries[1::2], strict=True)
    ]


def _either(*tries: Spellings) -> Spellings:
    return {text: max(one.get(text, 0) for one in tries) for spellings in tries for text in spellings}


def read_lines(network: Network, picture: Pyramid, quads: Sequence[Array]) -> list[Spellings]:
    """Return what the print within each of these corners may say."""
    (log_chances,) = network(np.stack([picture.cut_text(quad) for quad in quads]))
    return [likeliest_spellings(line) for line in np.exp(log_chances)]


def likeliest_spellings(steps: Array) -> Spellings:
    """Return the likeliest texts that are not empty, by CTC's beam search over the chances of each step."""
    # A text has two chances: that of its last step being a blank, and that of it being the text's last character.
    beams = {"": [1.0, 0.0]}
    for step in steps.tolist():
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        likely = [(ALPHABET[number], chance) for number, chance in enumerate(step) if number and chance > _LEAST_CHANCE]
        for text, (after_blank, after_character) in beams.items():
            grown[text][0] += (after_blank + after_character) * step[0]
            for character, chance in likely:
                is_repeated = text.endswith(character)
                grown[text + character][1] += chance * (after_blank + after_character * (not is_repeated))
                grown[text][1] += chance * after_character * is_repeated
        beams = dict(sorted(grown.items(), key=lambda beam: -sum(beam[1]))[:_BEAMS])
    return {text: sum(both) for text, both in beams.items() if text and sum(both) > _LEAST_CHANCE}


def _double_angle(spot: Spot) -> float:
    return math.atan2(spot.values["text_sin_2a"], spot.values["text_cos_2a"])


def _corners_of(spot: Spot) -> Array:
    size = np.array([spot.values["text_width"], spot.values["text_height"]])
    return project(square_view(spot.point, 0.5, math.degrees(_double_angle(spot)) / 2), SQUARE * size)
