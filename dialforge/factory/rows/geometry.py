"""The columns that say where things are in a Frame: its pointers and marks, and the column `objects`."""

from typing import get_args

import numpy as np

from dialforge.dataset.schema import Row
from dialforge.engines.frame import Frame
from dialforge.engines.geometry.marks import marks_of
from dialforge.spec.style import StraightRole

_STRAIGHT_ROLES = get_args(StraightRole)
_CORNERS = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])  # clockwise from the top left


def geometry_columns(frame: Frame) -> Row:
    """Return the columns `pointers`, `ticks` and `hidden`, which are of the asked quantity, and `objects`."""
    style = frame.spec.style
    pointers = _pointers(frame)
    ticks = [_ticks(frame, number) for number in range(len(style.dials))]
    asked = [number for number, pointer in enumerate(style.pointers) if pointer.quantity == 0]
    # The finest dial's come last, however they are stacked.
    asked.sort(key=lambda number: -style.pointers[number].dial)
    hidden = frame.verdict.hidden
    if hidden:
        hidden = hidden._replace(
            pivots=[hidden.pivots[number] for number in asked], tips=[hidden.tips[number] for number in asked]
        )
    instrument = {
        "family": style.family,
        "bbox": list(frame.box),
        "asked": True,
        "quantities": _quantities(frame),
        "dials": _dials(frame),
        "pointers": pointers,
        "ticks": [tick for of_dial in ticks for tick in of_dial],
    }
    return {
        "pointers": [_without_dial(pointers[number]) for number in asked],
        "ticks": list(map(_without_dial, ticks[0])),
        "hidden": hidden._asdict() if hidden else None,
        "objects": [instrument],
    }


def _without_dial(labels: Row) -> Row:
    copy = labels.copy()
    del copy["dial"]
    return copy


def _quantities(frame: Frame) -> list[Row]:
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
                "asked": number == 0,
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
        window = dial.centre + _CORNERS * dial.window if path == "drum" else None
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
    rows = []
    for indicator, visibility in zip(frame.spec.indicators, frame.verdict.visibilities, strict=True):
        pointer = indicator.pointer
        pivot, tip = frame.projection.pivot_and_tip(indicator).round(3).tolist()
        rows.append(
            {
                "dial": style.dial_numbers(pointer.quantity)[pointer.dial],
                "role": pointer.role,
                "angle_deg": None if pointer.role in _STRAIGHT_ROLES else indicator.angle_deg,
                "pivot": pivot,
                "tip": tip,
                "visibility": visibility,
            }
        )
    return rows


def _ticks(frame: Frame, number: int) -> list[Row]:
    style = frame.spec.style
    scale = style.dials[number].scale
    has_angles = not scale or scale.path == "arc"
    ticks, on_face = marks_of(style, number)
    points = frame.projection.project(on_face).round(3).tolist() if ticks else []
    return [
        {"dial": number, "value": value, "angle_deg": angle if has_angles else None, "point": at, "labelled": labelled}
        for (value, angle, labelled), at in zip(ticks, points, strict=True)
    ]
