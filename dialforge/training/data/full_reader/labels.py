"""Read a row's picture and its column `objects` in the terms of the full reader."""

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import distorted, project
from dialforge.dataset.schema import Row
from dialforge.reader.networks.views import directions, moved, square_view
from dialforge.training.data.conversations import open_picture

COLUMNS = ("id", "image", "status", "homography", "distortion", "objects")
_KIND_OF_COUNTED_UNIT = {"s": "stopwatch", "ft": "altimeter"}
# An altimeter's pointers share a pivot, as a clock's hands do. They are in the order of its dials, finest first.
_ALTIMETER_POINTERS = ("minute", "hour", "other_pointer")
_POINTS_ON_A_FACE = np.concatenate([radius * directions(np.arange(0, 360, 45.0)) for radius in (0.5, 0.95)])


def pixels_of(row: Row) -> Array:
    """Return a row's picture."""
    return np.asarray(open_picture(row["image"], row["id"]))


def kind_of(instrument: Row) -> str:
    """Return which of `KINDS` an entry of `objects` is."""
    quantity = instrument["quantities"][0]
    if quantity["rule"] == "coarse_and_fine":
        return _KIND_OF_COUNTED_UNIT.get(quantity["unit"], "dial_indicator")
    if instrument["dials"][0]["path"] == "line":
        return "straight"
    return str(quantity["rule"])


def pointer_map(instrument: Row, pointer: Row) -> str:
    """Return which of `POINTERS` a pointer is drawn in."""
    if kind_of(instrument) == "altimeter":
        return _ALTIMETER_POINTERS[min(pointer["dial"], 2)]
    return pointer["role"] if pointer["role"] in ("hour", "minute", "needle") else "other_pointer"


def landmarks_of(instrument: Row) -> Array:
    """Return the pixels of all that must be seen to read an instrument: its marks, numerals, drums and pivots."""
    points = [tick["point"] for tick in instrument["ticks"]]
    quads = [text["quad"] for text in instrument["texts"] or () if text["role"] == "numeral"]
    points += np.reshape(quads, (-1, 4, 2)).mean(axis=1).tolist()
    for dial in instrument["dials"]:
        points += dial["window"] or [dial["centre"]]
    return np.array(points, float)


def face_to_pixels(row: Row) -> Array:
    """Return the homography from the face, with y down, to the picture. It includes most of any lens distortion."""
    homography: Array = np.reshape(row["homography"], (3, 3)) @ np.diag([1, -1, 1])
    if not row["distortion"]:
        return homography
    pixels = distorted(project(homography, _POINTS_ON_A_FACE), *row["distortion"])
    return np.asarray(cv2.findHomography(_POINTS_ON_A_FACE, pixels)[0])


def straight_view(row: Row, instrument: Row) -> Array:
    """Return the view that shows the asked instrument from the front, with its landmarks just within the square."""
    to_pixels = face_to_pixels(row)
    on_face = project(np.linalg.inv(to_pixels), landmarks_of(instrument))
    low, high = on_face.min(axis=0), on_face.max(axis=0)
    view: Array = to_pixels @ square_view((low + high) / 2, (high - low).max() / 2)
    return view


def is_mirrored(row: Row) -> bool:
    """Return whether the picture shows its instruments from right to left."""
    if not row["homography"]:
        return False
    origin, right, down = project(face_to_pixels(row), np.array([(0, 0), (0.1, 0), (0, 0.1)]))
    return bool(np.linalg.det([right - origin, down - origin]) < 0)


def unmirrored(row: Row, centre: Array) -> Array:
    """Return the homography of pixels that undoes any mirroring, about this point."""
    flip = np.diag([-1 if is_mirrored(row) else 1, 1, 1])
    about_centre: Array = moved(*centre) @ flip @ moved(*-centre)
    return about_centre
