"""The columns that say where things are in a Frame: its pointers and marks, and the column `objects`."""

from typing import get_args

import numpy as np

from dialforge.dataset.schema import Row
from dialforge.engines.frame import Frame
from dialforge.engines.geometry.marks import marks_of, window_of
from dialforge.factory.rows.texts import texts_of
from dialforge.spec.style import StraightRole

_STRAIGHT_ROLES = get_args(StraightRole)
# The columns `pointers` and `ticks` have only these of the keys that `objects` has.
_POINTER_KEYS = ("role", "angle_deg", "pivot", "tip", "visibility")
_TICK_KEYS = ("value", "angle_deg", "point", "labelled")


def geometry_columns(frame: Frame) -> Row:
    """Return the columns `pointers`, `ticks` and `hidden`, which are of the asked quantity, and `objects`."""
    style = frame.spec.style
    instrument = _instrument(frame, is_asked=True)
    objects = [
        instrument if one.layer == frame.layer else _instrument(one, is_asked=False) for one in frame.instruments
    ]
    pointers = instrument["pointers"]
    ticks = [tick for tick in instrument["ticks"] if tick["dial"] == 0]
    asked = [number for number, pointer in enumerate(style.pointers) if pointer.quantity == 0]
    # The finest dial's come last, however they are stacked.
    asked.sort(key=lambda number: -style.pointers[number].dial)
    hidden = {
        "pivots": [pointers[number]["pivot_hidden"] for number in asked],
        "tips": [pointers[number]["tip_hidden"] for number in asked],
        "ticks": [tick["hidden"] for tick in ticks],
    }
    return {
        "pointers": [{name: pointers[number][name] for name in _POINTER_KEYS} for number in asked],
        "ticks": [{name: tick[name] for name in _TICK_KEYS} for tick in ticks],
        "hidden": hidden if frame.verdict.hidden and frame.spec.status == "ok" else None,
        "objects": objects if frame.spec.appearance.shot else [instrument],
    }


def _instrument(frame: Frame, is_asked: bool) -> Row:
    """Return the entry in `objects` of the instrument that a Frame is about."""
    style = frame.spec.style
    return {
        "instrument": style.instrument,
        "family": style.family,
        "bbox": list(frame.box),
        "asked": is_asked,
        "quantities": _quantities(frame, is_asked),
        "dials": _dials(frame),
        "pointers": _pointers(frame),
        "ticks": [tick for number in range(len(style.dials)) for tick in _ticks(frame, number)],
        "texts": texts_of(frame),
        "visibility": frame.visibility,
        "tag": frame.tag,
    }


def _quantities(frame: Frame, is_asked: bool) -> list[Row]:
    spec = frame.spec
    has_reading = spec.status == "ok"
    are_readable = dict(enumerate((not frame.verdict.fault, *frame.verdict.others_are_readable)))
    rows = []
    for number, (quantity, state) in enumerate(zip(spec.style.quantities, spec.states, strict=True)):
        calibration = quantity.rule.calibration
        rows.append(
            {
                "name": quantity.name,
                "rule": quantity.rule_name,
                "value": state if has_reading else None,
                "unit": calibration.unit,
                "scale_min": calibration.minimum,
                "scale_max": calibration.maximum,
                "readable": has_reading and are_readable.get(number, False),
                "asked": is_asked and number == 0,
            }
        )
    return rows


def _dials(frame: Frame) -> list[Row]:
    """Return each dial's quantity, what it shows, and where it is."""
    spec = frame.spec
    style = spec.style
    owners = [number for number, quantity in enumerate(style.quantities) for _ in quantity.dials]
    centres = frame.projection.project(np.array([dial.centre for dial in style.dials])).round(3).tolist()
    rows = []
    for dial, quantity, shown, centre in zip(style.dials, owners, spec.shown, centres, strict=True):
        path = dial.scale.path if dial.scale else "arc"
        window = window_of(dial)
        rows.append(
            {
                "quantity": quantity,
                "path": path,
                "shown": shown if spec.status == "ok" else None,
                "centre": centre,
                "window": None if window is None else frame.projection.project(window).round(3).tolist(),
            }
        )
    return rows


def _pointers(frame: Frame) -> list[Row]:
    style = frame.spec.style
    hidden = frame.verdict.hidden
    rows = []
    for number, indicator in enumerate(frame.spec.indicators):
        pointer = indicator.pointer
        pivot, tip = frame.projection.pivot_and_tip(indicator).round(3).tolist()
        rows.append(
            {
                "dial": style.dial_numbers(pointer.quantity)[pointer.dial],
                "role": pointer.role,
                "angle_deg": None if pointer.role in _STRAIGHT_ROLES else indicator.angle_deg,
                "pivot": pivot,
                "tip": tip,
                "visibility": frame.verdict.visibilities[number],
                "pivot_hidden": _is_hidden(hidden.pivots[number], pivot, frame) if hidden else None,
                "tip_hidden": _is_hidden(hidden.tips[number], tip, frame) if hidden else None,
            }
        )
    return rows


def _is_hidden(by_verdict: bool, point: list[float], frame: Frame) -> bool:
    """Return whether a point is hidden or beyond the picture. A verdict knows a lens's edge only to within a pixel."""
    width, height = frame.spec.size
    return by_verdict or not (0 <= point[0] < width and 0 <= point[1] < height)


def _ticks(frame: Frame, number: int) -> list[Row]:
    style = frame.spec.style
    scale = style.dials[number].scale
    has_angles = not scale or scale.path == "arc"
    ticks, on_face = marks_of(style, number)
    points = frame.projection.project(on_face).round(3).tolist() if ticks else []
    are_hidden = frame.verdict.hidden.ticks[number] if frame.verdict.hidden else [None] * len(ticks)
    return [
        {
            "dial": number,
            "value": value,
            "angle_deg": angle if has_angles else None,
            "point": point,
            "labelled": labelled,
            "hidden": None if is_hidden is None else _is_hidden(is_hidden, point, frame),
        }
        for (value, angle, labelled), point, is_hidden in zip(ticks, points, are_hidden, strict=True)
    ]
