"""Paint the face of a user's own gauge from its photograph, without the needle."""

from functools import lru_cache

import cv2
import numpy as np

from dialforge.art.canvas import Artwork, polar
from dialforge.art.coats import Coat, Texture, picture
from dialforge.art.face.needle_removal import NEEDLE_FRINGE, local_ground, without_needle
from dialforge.art.face.rectified import (
    GRID,
    RADII,
    REACH,
    Axis,
    colors_at,
    distances_from,
    polygon_mask,
    rectified,
    sector_mask,
)
from dialforge.common.arrays import Array
from dialforge.instruments.scale import Scale
from dialforge.spec.face import Face, FacePhoto
from dialforge.spec.material import Color

SHORT_SCALE_DEG = 200  # a gauge with a shorter scale seldom has a face that is round about its pivot
_BESIDE_THE_SCALE_DEG = 14
_MARKS_FROM = 0.85
_MARKS_TO = 1.03


def add_photo(art: Artwork, face: Face, photo: FacePhoto, scale: Scale) -> None:
    """Add the photographed face to an artwork."""
    reach = REACH * face.radius
    texture = _bare_face(photo, scale, face.ground, face.ink, rim=1 / face.radius)
    art.layers.append(Coat(texture, 2 * reach, -reach, reach))


@lru_cache(maxsize=2)
def _bare_face(photo: FacePhoto, scale: Scale, ground_color: Color, ink: Color, rim: float) -> Texture:
    seen = rectified(photo.file, photo.homography, scale.start_deg, scale.sweep_deg)
    ground = np.array(ground_color)
    is_needle = polygon_mask(np.array(photo.needle))
    if photo.needle_axis:
        distance = distances_from(is_needle)
        face = without_needle(seen, distance, Axis.between(*np.array(photo.needle_axis)), ground, np.array(ink))
        is_needle = distance < NEEDLE_FRINGE
    else:
        # A Spec from dialforge 0.1 has a wide outline, which takes in the needle's shadow.
        face = np.where(is_needle[..., None], local_ground(seen, ground, is_needle), seen)
    _restore_marks(face, seen, is_needle, scale, photo.repeat)

    is_face = _face_mask(photo, scale, rim)
    share = cv2.GaussianBlur(is_face.astype(np.float32), (0, 0), 3)[..., None]
    # A face that is not round is carried on to the case in the shade that it has at its edge.
    beyond = local_ground(face, ground, ~is_face, blur_px=30) if photo.outline else ground.astype(np.float32)
    return picture(face * share + beyond * (1 - share), repeats=False)


def _face_mask(photo: FacePhoto, scale: Scale, rim: float) -> Array:
    """Return which pixels of the rectified picture show the face, and not its case or its surroundings."""
    if photo.outline:
        return polygon_mask(np.array(photo.outline))
    is_face: Array = rim > RADII
    if not photo.needle_axis and abs(scale.sweep_deg) < SHORT_SCALE_DEG:
        is_face &= sector_mask(scale.start_deg, scale.sweep_deg, _BESIDE_THE_SCALE_DEG)
    return is_face


def _restore_marks(face: Array, seen: Array, is_needle: Array, scale: Scale, repeat: float) -> None:
    """Copy the marks that the needle hid from the stretch of the scale that lies `repeat` further along."""
    middle_deg = scale.angle(scale.minimum) + scale.sweep_deg / 2
    slack = scale.step / 2
    pixels = []
    sources = []
    for row, column in np.argwhere(is_needle & (RADII > _MARKS_FROM) & (RADII < _MARKS_TO)):
        angle_deg = float(np.degrees(np.arctan2(*GRID[row, column])))
        value = scale.value_at(middle_deg + (angle_deg - middle_deg + 180) % 360 - 180)
        if scale.minimum - slack <= value <= scale.maximum + slack:
            pixels.append((row, column))
            sources.append(polar(float(RADII[row, column]), scale.angle(value + repeat)))
    if pixels:
        face[tuple(np.transpose(pixels))] = colors_at(seen, np.array([sources]))[0]
