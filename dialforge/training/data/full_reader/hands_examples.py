"""The hands network's examples: a clock's face, unrolled about a slightly wrong pivot, and where its hands are."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from dialforge.common.plane import project
from dialforge.dataset.schema import Row
from dialforge.reader.networks.hands import unrolled
from dialforge.reader.networks.outputs import HANDS_REACH, HANDS_SIDE
from dialforge.reader.networks.views import Pyramid, angles_of, evenly_exposed, square_view
from dialforge.training.data.full_reader import labels
from dialforge.training.data.full_reader.variation import add_reflections, draw_stray_lines, scribble_words, varied


def hands_example(row: Row, rng: Generator) -> dict[str, Any]:
    """Return a strip, and the angles of the hour hand and the minute hand. It may be turned any way, or mirrored."""
    clock = next(one for one in row["objects"] if one["asked"])
    straight = labels.straight_view(row, clock)
    hands = {one["role"]: np.array([one["pivot"], one["tip"]]) for one in clock["pointers"]}
    to_straight = np.linalg.inv(straight)
    pivot = project(to_straight, hands["minute"][0])
    radius = np.linalg.norm(project(to_straight, np.array([tick["point"] for tick in clock["ticks"]])), axis=1).mean()

    reach = HANDS_REACH * radius * math.exp(rng.normal(0, 0.09))
    view = straight @ square_view(pivot + rng.normal(0, 0.02 * rng.random(), 2), reach, rng.uniform(0, 360))
    view = view @ np.diag([rng.choice([-1, 1]), math.exp(rng.normal(0, 0.06)), 1])
    pixels = Pyramid(labels.pixels_of(row)).cut(view, (HANDS_SIDE, HANDS_SIDE))
    for add, chance in ((scribble_words, 0.25), (draw_stray_lines, 0.1), (add_reflections, 0.25)):
        if rng.random() < chance:
            add(pixels, rng)

    ends = project(np.linalg.inv(view), np.concatenate([hands["hour"], hands["minute"]]))
    return {
        "pictures": unrolled(evenly_exposed(varied(pixels, rng))),
        "angles": angles_of(ends[1::2] - ends[::2]).astype(np.float32),
    }
