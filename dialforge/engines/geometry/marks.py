"""Find where a dial's marks lie on the face: their labelled points, and the bands that they fill."""

import math

import numpy as np

from dialforge.common.arrays import Array
from dialforge.instruments.scale import Scale, Tick
from dialforge.spec.face import Face
from dialforge.spec.quantity import Dial
from dialforge.spec.style import Style

_CORNERS = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])  # clockwise from the top left
_SHARES_OF_A_BAND = np.linspace(0, 1, 49)  # where its outline has corners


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


def window_of(dial: Dial) -> Array | None:
    """Return the corners of a drum's window, or None for any other dial."""
    return dial.centre + _CORNERS * dial.window if dial.scale and dial.scale.path == "drum" else None


def scale_outlines(style: Style, dial: Dial) -> list[Array]:
    """Return the outline of each band of marks that a dial has: its own, and that of any second scale."""
    face = style.face_of(dial)
    if face.major.shape == "none":
        return []
    bands = [_band(face, dial.scale, side=1)]
    if dial.look and dial.look.is_mirrored:
        bands.append(_band(face, dial.scale, side=-1))
    if dial.other:
        bands.append(_band(face.with_look(dial.other), dial.other.scale, side=1))
    return [dial.centre + dial.size * band for band in bands]


def _band(face: Face, scale: Scale | None, side: int) -> Array:
    """Return an outline that runs along one end of a scale's major marks, and back along the other."""
    shares = _SHARES_OF_A_BAND
    if scale and scale.path == "line":
        first, last = np.array([scale.place_on_line(value) for value in (scale.minimum, scale.maximum)])
        line = first + shares[:, None] * (last - first)
        to_the_side = side * np.array(
            [math.cos(math.radians(scale.start_deg)), -math.sin(math.radians(scale.start_deg))]
        )
        reach = face.radius + math.copysign(face.major.length, face.radius)
        return np.concatenate([line + face.radius * to_the_side, line[::-1] + reach * to_the_side])
    angles = np.radians(scale.start_deg + scale.sweep_deg * shares if scale else 360 * shares)
    arc = np.column_stack([np.sin(angles), np.cos(angles)])
    return np.concatenate([face.radius * arc, (face.radius - face.major.length) * arc[::-1]])
