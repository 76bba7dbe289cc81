"""Turn a photograph of a user's gauge, and the points that they gave, into a scale, a face and a needle.

Lengths are in radii of the marks' circle until the face's edge is known, and in dial radii in the result.
"""

import math
from itertools import pairwise

import numpy as np

from dialforge.art.face.photo_face import SHORT_SCALE_DEG
from dialforge.art.face.rectified import as_color, as_outline, color_difference, colors_at, polar_grid, rectified
from dialforge.art.own_pictures import own_picture
from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.common.plane import project
from dialforge.config.from_photo.divisions import with_divisions
from dialforge.config.from_photo.face_edge import find_face_edge
from dialforge.config.from_photo.needle import measure_needle
from dialforge.config.from_photo.survey import Survey, survey
from dialforge.config.own_settings import OwnGauge
from dialforge.instruments.scale import Scale, exact
from dialforge.spec.face import Face, FacePhoto, Font, Marks, Numerals
from dialforge.spec.style import Replica

_SHORTEST_NEEDLE = 0.4
# How far a needle's blurred edge reaches beyond it: the larger of a length, and some pixels of the photograph.
_EDGE_BLUR = 0.009
_EDGE_BLUR_PX = 2.0


def replica_of(gauge: OwnGauge, file: str) -> Replica:
    """Measure a gauge in its photograph, which Specs know by the name `file`."""
    _check_points(gauge, file)
    marks = survey(gauge)
    scale = _scale_through(marks, gauge.unit)
    homography = tuple(float(f"{number:.7g}") for number in (marks.homography / marks.homography[2, 2]).ravel())
    picture = rectified(file, homography, scale.start_deg, scale.sweep_deg)
    ground, ink = _ground_and_ink(picture, scale)
    scale = with_divisions(scale, picture, ground, ink, gauge.step)

    to_plane = np.linalg.inv(marks.homography)
    pivot, tip = project(to_plane, np.array([gauge.pivot, gauge.tip]))
    given_rim = project(to_plane, np.array(gauge.rim)) if gauge.rim else None
    edge = find_face_edge(picture, scale, ground, ink, given_rim)
    if not _SHORTEST_NEEDLE <= np.linalg.norm(tip) <= edge.radius:
        raise InputError("the tip must lie on the face, at least 40% of the way from the pivot to the marks.")
    is_panel_meter = abs(scale.sweep_deg) < SHORT_SCALE_DEG
    needle = measure_needle(picture, pivot, tip, ground, is_panel_meter, gauge.fixed_hub)

    photo_pixel = np.linalg.norm(tip - pivot) / math.dist(gauge.tip, gauge.pivot)
    photo = FacePhoto(
        file,
        homography,
        needle=needle.outline(margin=max(_EDGE_BLUR, _EDGE_BLUR_PX * float(photo_pixel))),
        repeat=_repeat(scale, tip),
        needle_axis=as_outline(needle.axis.points(np.array([0, needle.length]), np.zeros(2))),
        outline=edge.outline,
    )
    face = _face(photo, ground, ink, edge.radius)
    return Replica(scale, face, needle.pointer(edge.radius), needle.hub(edge.radius))


def _check_points(gauge: OwnGauge, file: str) -> None:
    height, width = own_picture(file).shape[:2]
    for x, y in (gauge.pivot, gauge.tip, *(mark.at for mark in gauge.marks)):
        if x > width or y > height:
            raise InputError(
                f"[{x:g}, {y:g}] lies outside {gauge.file.name}, which is {width} by {height} when upright."
            )


def _scale_through(marks: Survey, unit: str) -> Scale:
    """Return a scale with a numeral at each of the user's marks, and as yet no marks between them."""
    angles = marks.angles_deg.tolist()
    start = round(angles[0], 3)
    sweep = round(min(360.0, max(-360.0, angles[-1] - angles[0])), 3)
    shares = (round((angle - start) / sweep, 5) for angle in angles)
    knots = tuple(zip(marks.values, shares, strict=True))
    closest = float(min(exact(high) - exact(low) for low, high in pairwise(marks.values)))
    return Scale(marks.values[0], marks.values[-1], closest, closest, start, sweep, unit, knots=knots)


def _ground_and_ink(picture: Array, scale: Scale) -> tuple[Array, Array]:
    """Return the usual colour within the scale, and the colour among the marks that is least like it."""
    angles = np.linspace(scale.start_deg, scale.start_deg + scale.sweep_deg, 720)
    ground = np.median(colors_at(picture, polar_grid(np.linspace(0.35, 0.95, 40), angles)), axis=(0, 1))
    on_marks = colors_at(picture, polar_grid(np.linspace(0.94, 0.99, 6), angles)).reshape(-1, 3)
    by_difference = on_marks[np.argsort(color_difference(on_marks, ground))]
    return ground, by_difference[-len(on_marks) // 30 :].mean(axis=0)


def _repeat(scale: Scale, tip: Array) -> float:
    """Return how far along the scale the marks under the needle are copied from, which is towards its middle."""
    middle_deg = scale.start_deg + scale.sweep_deg / 2
    reading = scale.value_at(middle_deg + (math.degrees(math.atan2(*tip)) - middle_deg + 180) % 360 - 180)
    return scale.label_step if scale.share(reading) < 0.5 else -scale.label_step


def _face(photo: FacePhoto, ground: Array, ink: Array, dial_radius: float) -> Face:
    """Return a face that shows the photograph. Its marks only tell the legibility check where to look."""
    return Face(
        ground=as_color(ground),
        ink=as_color(ink),
        font=Font("arimo", 400),
        radius=round(1 / dial_radius, 4),
        major=Marks("line", round(0.12 / dial_radius, 4), 0.02),
        minor=Marks("line", round(0.06 / dial_radius, 4), 0.01),
        numerals=Numerals("arabic", 0.1),
        photo=photo,
    )
