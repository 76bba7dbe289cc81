"""Find where the labelled points of a dial's marks lie on the face."""

import math

import numpy as np

from dialforge.common.arrays import Array
from dialforge.instruments.scale import Tick
from dialforge.spec.style import Style


def marks_of(style: Style, number: int = 0) -> tuple[tuple[Tick, ...], Array]:
    """Return the ticks of one of a style's dials, and the middle of each one's mark. A drum has no marks."""
    dial = style.dials[number]
    scale = dial.scale
    face = style.face_of(dial)
    if scale and scale.path == "drum":
        return (), np.empty((0, 2))
    ticks = scale.ticks() if scale else style.ticks()
    if scale and scale.path == "line":
        direction = math.radians(scale.start_deg)
        to_the_side = face.mark_offset * np.array([math.cos(direction), -math.sin(direction)])
        points = np.array([scale.place_on_line(tick.value) for tick in ticks]) + to_the_side
    else:
        angles = np.radians([tick.angle_deg for tick in ticks])
        points = dial.size * face.mark_radius * np.column_stack([np.sin(angles), np.cos(angles)])
    return ticks, points + dial.centre
