"""Follow a camera that has moved a little since its profile was made, by matching features around the instruments."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.common import pictures
from dialforge.common.arrays import Array
from dialforge.common.errors import BadItem, InputError
from dialforge.reader.profiles.profile import Profile, ProfileInstrument

_SIDE = 800  # of the copies in which features are matched
_MOST_FEATURES = 1500
_FEWEST_MATCHES = 8
_MOST_ZOOM = 1.5
_MOST_TURN_DEG = 30
_SURROUNDINGS = 0.6  # how far around an instrument features are taken, in its sizes


def outline_of(instrument: ProfileInstrument) -> Array:
    """Return the top left and the bottom right of all that a profile has of an instrument."""
    points = list(np.reshape(instrument.box or (), (-1, 2)))
    for dial in instrument.dials:
        points += [np.array(point[:2]) for point in (*dial.marks, *(dial.window or ()))]
        if dial.centre:
            radius = math.dist(dial.centre, dial.marks[0][:2])
            points += [np.array(dial.centre) + reach for reach in ((-radius, radius) if dial.turn else (0,))]
    return np.array([np.min(points, axis=0), np.max(points, axis=0)])


class Move(NamedTuple):
    """How the pixels of a profile's picture lie in a later one."""

    mapping: Array  # a homography
    is_guess: bool = False  # too little of the profile's picture was recognised, so it is taken not to have moved
    is_too_far: bool = False


class CameraFollower:
    """Says where the pixels of a profile's picture lie in a later one."""

    def __init__(self, profile: Profile) -> None:
        self._size = np.array(profile.size)
        self._sift = cv2.SIFT.create(_MOST_FEATURES, contrastThreshold=0.02)
        self._known: tuple[Array, Array | None] = np.zeros((0, 2)), None
        self._has_picture = bool(profile.picture)
        if profile.picture:
            if not profile.picture.exists():
                raise InputError(f"The profile's picture {profile.picture} does not exist. Keep it beside the profile.")
            try:
                pixels = np.asarray(pictures.decode(pictures.read_photo(profile.picture)).image)
            except BadItem as problem:
                raise InputError(f"The profile's picture {profile.picture} cannot be used: {problem}.") from None
            # A clock that the camera prints in a corner does not move with the scene.
            boxes = [outline_of(instrument) for instrument in profile.instruments]
            self._known = self._features(
                pixels, [box + _SURROUNDINGS * np.ptp(box, axis=0).max() * np.array([[-1], [1]]) for box in boxes]
            )

    def move_to(self, pixels: Array) -> Move:
        """Return how the camera has moved to take this picture, or raise `BadItem` if the picture has another shape."""
        size = np.array(pixels.shape[1::-1])
        if abs(math.log(size[0] / size[1] * self._size[1] / self._size[0])) > 0.02:
            shapes = f"{size[0]} by {size[1]} pixels, and the profile is for {self._size[0]} by {self._size[1]}"
            raise BadItem(f"the picture has another shape: it is {shapes}")
        resizing: Array = np.diag([*(size / self._size), 1])
        move = self._matching_move(pixels)
        if move is None:
            return Move(resizing, is_guess=self._has_picture)
        return Move(resizing @ np.vstack([move, (0, 0, 1)]), is_too_far=not _is_small(move))

    def _matching_move(self, pixels: Array) -> Array | None:
        """Return the shift, turn and zoom that enough features agree on, if there is one."""
        known_points, known = self._known
        if known is None:
            return None
        points, described = self._features(pixels)
        if described is None or len(points) < _FEWEST_MATCHES:
            return None
        pairs = cv2.BFMatcher().knnMatch(known, described, 2)
        matches = np.array(
            [(one.queryIdx, one.trainIdx) for one, other in pairs if one.distance < 0.8 * other.distance]
        )
        if len(matches) < _FEWEST_MATCHES:
            return None
        slack = 2.5 * self._size.max() / _SIDE
        move, agrees = cv2.estimateAffinePartial2D(
            known_points[matches[:, 0]], points[matches[:, 1]], ransacReprojThreshold=slack
        )
        return move if move is not None and agrees.sum() >= _FEWEST_MATCHES else None

    def _features(self, pixels: Array, boxes: list[Array] | None = None) -> tuple[Array, Array | None]:
        """Return the places of a picture's features in the profile's pixels, and their descriptions."""
        zoom = _SIDE / self._size.max()
        size = np.maximum(1, np.rint(zoom * self._size)).astype(int).tolist()
        grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
        mask = np.full(grey.shape, 255 * (boxes is None), np.uint8)
        for (left, top), (right, bottom) in ((zoom * box).clip(0).astype(int) for box in boxes or ()):
            mask[top:bottom, left:right] = 255
        keys, described = self._sift.detectAndCompute(cv2.createCLAHE(3.0).apply(grey), mask)
        return (np.reshape([key.pt for key in keys], (-1, 2)) + 0.5) / zoom, described


def _is_small(move: Array) -> bool:
    cos, sin = move[:, 0]
    return (
        1 / _MOST_ZOOM < math.hypot(cos, sin) < _MOST_ZOOM and abs(math.degrees(math.atan2(sin, cos))) < _MOST_TURN_DEG
    )
