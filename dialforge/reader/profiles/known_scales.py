"""Read an instrument whose scales a profile gives, so that only its indicators must be found."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project, signed_turn
from dialforge.reader.finding import Finding, Indication
from dialforge.reader.kinds.clock import time_on
from dialforge.reader.kinds.red_pointer import register_pointer
from dialforge.reader.kinds.register import completed, drum_value
from dialforge.reader.networks.text import read_lines
from dialforge.reader.networks.views import Pyramid, angles_of, directions, square_view
from dialforge.reader.profiles.profile import ProfileDial, ProfileInstrument
from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.gears import Shown, geared_amount
from dialforge.reader.sight import Dial, Face, Networks, sides_for

_REACH = 1.6  # of the view of a round dial, in its radii
_SURE_PIVOT = 0.15  # the score of a pivot that is certainly where the profile has it
_FURTHEST_BEYOND = 0.15  # of its range, at which a scale is still read
_CONCENTRIC_POINTERS = ("minute", "hour", "other_pointer")  # from the finest on, as on an altimeter


class _Shows(NamedTuple):
    value: float
    sureness: float
    indication: Indication


def read_known(networks: Networks, picture: Pyramid, instrument: ProfileInstrument, mapping: Array) -> Finding:
    """Return what an instrument reads. `mapping` leads from the profile's pixels to the picture's."""
    places = [_placed(dial, mapping) for dial in sorted(instrument.dials, key=lambda dial: dial.turn or 0)]
    finest = places[0]
    if instrument.rule == "clock":
        dial, hours = _round_dial(networks, picture, finest, ())
        time = time_on(dial, hours)
        return replace(time, confidence=time.confidence * _presence(dial))
    is_register = instrument.rule == "register"
    parts = _read_parts(networks, picture, places, is_register)
    sureness = parts[0].sureness * math.prod(part.sureness for part in parts[1:]) ** 0.5
    found = Finding(instrument.rule, parts[0].value, sureness, indications=tuple(part.indication for part in parts))
    if not finest.turn:
        low, high = float(finest.marks[:, 2].min()), float(finest.marks[:, 2].max())
        is_beyond = abs(parts[0].value - np.clip(parts[0].value, low, high)) > _FURTHEST_BEYOND * (high - low)
        return replace(found, low=low, high=high, problem="its pointer is off the scale" if is_beyond else None)
    shown = [Shown(part.value, one.turn or 1, one.window is not None) for part, one in zip(parts, places, strict=True)]
    amount, agreement = geared_amount(shown)
    resolution = finest.turn / (10 if is_register else 300)
    value = completed(amount, resolution) if is_register else amount
    return replace(
        found, value=value, confidence=sureness * agreement, low=0, high=places[-1].turn, resolution=resolution
    )


def _placed(dial: ProfileDial, mapping: Array) -> Indication:
    if dial.window:
        return Indication(window=project(mapping, np.array(dial.window)), turn=dial.turn)
    marks = np.array(sorted(dial.marks, key=lambda mark: mark[2]))
    marks[:, :2] = project(mapping, marks[:, :2])
    return Indication(marks, project(mapping, np.array(dial.centre)) if dial.centre else None, turn=dial.turn)


def _read_parts(networks: Networks, picture: Pyramid, places: list[Indication], is_register: bool) -> list[_Shows]:
    """Read each dial or drum. Larger dials come first, so that their needles are not taken for smaller ones'."""
    round_places = [place for place in places if place.centre is not None]
    is_concentric = len(round_places) == len(places) > 1 and all(
        math.dist(place.points[-1], places[0].points[-1]) < 0.1 * _radius_of(places[0]) for place in places
    )
    needles: list[Dial] = []
    parts = {}
    for number, place in sorted(enumerate(places), key=lambda entry: -_radius_of(entry[1])):
        if place.window is not None:
            digit, sureness = drum_value(read_lines(networks.text, picture, [place.window])[0])
            parts[number] = _Shows(digit * (place.turn or 10) / 10, sureness, place)
        elif place.centre is None:
            parts[number] = _read_straight(networks, picture, place)
        else:
            covered = tuple(dial.needle_px() for dial in needles if dial.radius_px > 1.5 * _radius_of(place))
            dial, scale = _round_dial(networks, picture, place, covered)
            needles.append(dial)
            at = dial.pointing(_CONCENTRIC_POINTERS[min(number, 2)]) if is_concentric else dial.needle
            angle, sureness = (
                register_pointer(dial, np.zeros(2)) if is_register else (at.angle, at.sureness * _presence(dial))
            )
            indication = replace(place, centre=dial.face.to_pixels(dial.pivot), tips=(dial.pixels_at(angle),))
            parts[number] = _Shows(scale.value_at(angle), sureness, indication)
    return [parts[number] for number in range(len(places))]


def _radius_of(place: Indication) -> float:
    return 0 if place.centre is None else float(np.linalg.norm(place.marks[:, :2] - place.centre, axis=1).mean())


def _presence(dial: Dial) -> float:
    return min(1.0, 0.2 + dial.score / _SURE_PIVOT)


def _round_dial(
    networks: Networks, picture: Pyramid, place: Indication, covered: tuple[Array, ...]
) -> tuple[Dial, FittedScale]:
    """Look at a round dial, and return it with its scale."""
    assert place.centre is not None
    view = square_view(place.centre, _REACH * _radius_of(place))
    scale = _round_scale(place, view)
    if place.turn and len(place.marks) > 3:
        # The marks of a whole turn lie evenly, so they tell how the dial is slanted.
        way = np.sign(scale.positions[-1] - scale.positions[0])
        evenly = directions(scale.position_of(0) + way * 360 * place.marks[:, 2] / place.turn)
        view[:2, :2] = _REACH * np.linalg.lstsq(evenly, place.marks[:, :2] - place.centre, rcond=None)[0].T
        scale = _round_scale(place, view)
    return Face(networks, picture, view, sides_for(_radius_of(place))).dial_near(
        np.zeros(2), 1 / _REACH, covered
    ), scale


def _round_scale(place: Indication, view: Array) -> FittedScale:
    """Return the scale through a dial's marks. It runs the way in which they take the less of a turn."""
    angles = angles_of(project(np.linalg.pinv(view), place.marks[:, :2]))
    values = place.marks[:, 2]
    steps = np.diff(angles)
    if place.turn:
        evenly = 360 * np.diff(values) / place.turn
        way = 1 if np.abs(signed_turn(steps - evenly)).sum() <= np.abs(signed_turn(steps + evenly)).sum() + 20 else -1
    else:
        # Two marks alone are a scale's ends, which most often lie far apart, clockwise.
        way = 1 if len(steps) == 1 or (steps % 360).sum() <= (-steps % 360).sum() else -1
    positions = angles[0] + way * np.cumsum([0, *np.maximum(way * steps % 360, 1e-3)])
    if place.turn:
        values, positions = np.append(values, values[0] + place.turn), np.append(positions, positions[0] + way * 360)
    return FittedScale(values, positions, turn=place.turn)


def _read_straight(networks: Networks, picture: Pyramid, place: Indication) -> _Shows:
    first, last = place.marks[[0, -1], :2]
    view = square_view((first + last) / 2, 0.7 * math.dist(first, last))
    face = Face(networks, picture, view, (224, 288))
    along = (last - first) / math.dist(first, last)
    (level,) = face.maps.spots(["level"], 0, 1)
    tip = face.to_pixels(level.point)
    scale = FittedScale(place.marks[:, 2], place.marks[:, :2] @ along, is_round=False)
    return _Shows(scale.value_at(float(tip @ along)), min(1.0, level.score / 0.5), replace(place, tips=(tip,)))
