"""Show the face in a photograph head on and evenly lit.

Points are in the plane of the face, with the pivot at the origin, y upwards, and the marks ending on the unit circle.
"""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.art.colors import WHITEST_PAINT
from dialforge.art.own_pictures import TO_LINEAR, own_picture
from dialforge.common.arrays import Array
from dialforge.spec.material import Color

SIDE = 1024  # of a rectified picture, in pixels
REACH = 1.7  # from its middle to each of its sides
PIXEL = 2 * REACH / SIDE
_PIXEL_CENTRES = (np.arange(SIDE) + 0.5) / SIDE * 2 * REACH - REACH
GRID = np.stack(np.meshgrid(_PIXEL_CENTRES, -_PIXEL_CENTRES), axis=-1).astype(np.float32)  # each pixel's point
RADII = np.hypot(GRID[..., 0], GRID[..., 1])

_WHITE = 0.85  # the albedo that the face's brightest print is given
_MOST_LIGHT_CORRECTION = 0.7  # as the logarithm of a factor
_LIGHT_SAMPLE_STRIDE = 23


class Axis(NamedTuple):
    """A line along a needle. Places beside it are given as a distance along it from `origin`, and one across it."""

    origin: Array
    ahead: Array  # of length 1

    @classmethod
    def between(cls, origin: Array, end: Array) -> "Axis":
        """Return the axis that runs from one point towards another."""
        return cls(origin, (end - origin) / np.linalg.norm(end - origin))

    @property
    def aside(self) -> Array:
        """The direction across it, to its right."""
        return np.array([self.ahead[1], -self.ahead[0]])

    def points(self, along: Array, across: Array) -> Array:
        """Return the points at these distances, which are broadcast against each other."""
        points: Array = self.origin + along[..., None] * self.ahead + across[..., None] * self.aside
        return points

    def distances(self, points: Array) -> tuple[Array, Array]:
        """Return how far points lie along it and across it."""
        return (points - self.origin) @ self.ahead, (points - self.origin) @ self.aside


def to_pixels(points: Array) -> Array:
    """Return where points lie in a rectified picture, counting its first pixel's centre as 0."""
    places: Array = ((points * (1, -1) + REACH) * SIDE / (2 * REACH) - 0.5).astype(np.float32)
    return places


def colors_at(picture: Array, points: Array) -> Array:
    """Look up a grid of points, given as rows, columns and [x, y], in a rectified picture."""
    places = to_pixels(points)
    return cv2.remap(picture, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def polar_grid(radii: Array, angles_deg: Array) -> Array:
    """Return a grid of points with a row for each radius and a column for each angle."""
    angles = np.radians(angles_deg)
    points: Array = radii[:, None, None] * np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    return points


def color_difference(colors: Array, other: Array) -> Array:
    """Return how much linear colours differ, from 0 to 1, about as the eye sees it."""
    distance: Array = np.sqrt(np.square(np.sqrt(colors) - np.sqrt(other)).mean(axis=-1))
    return distance


def as_color(color: Array) -> Color:
    """Round a colour for a Spec."""
    red, green, blue = (round(float(channel), 4) for channel in color)
    return red, green, blue


def as_outline(points: Array) -> tuple[tuple[float, float], ...]:
    """Round a list of points for a Spec."""
    return tuple((round(x, 3), round(y, 3)) for x, y in points.tolist())


def polygon_mask(corners: Array) -> Array:
    """Return which pixels of a rectified picture lie in a polygon."""
    mask = cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), [to_pixels(corners).round().astype(np.int32)], (1,))
    return mask > 0


def distances_from(mask: Array) -> Array:
    """Return how far each pixel of a rectified picture lies from the nearest pixel of a mask."""
    distances: Array = cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 5) * PIXEL
    return distances


def sector_mask(start_deg: float, sweep_deg: float, margin_deg: float = 0) -> Array:
    """Return which pixels of a rectified picture lie in a scale's sector."""
    from_middle = np.degrees(np.arctan2(GRID[..., 0], GRID[..., 1])) - start_deg - sweep_deg / 2
    inside: Array = np.abs((from_middle + 180) % 360 - 180) <= abs(sweep_deg) / 2 + margin_deg
    return inside


@lru_cache(maxsize=2)
def rectified(file: str, homography: tuple[float, ...], start_deg: float, sweep_deg: float) -> Array:
    """Return the linear albedo of a photographed face. The light is measured within the sector of its scale."""
    face = _head_on(own_picture(file), np.reshape(homography, (3, 3)))
    within_marks = sector_mask(start_deg, sweep_deg) & (np.abs(RADII - 0.65) < 0.35)
    face = face / _light_on(face, within_marks)[..., None]
    brightest = max(1e-3, np.percentile(face[within_marks].max(axis=1), 97))
    albedo: Array = np.clip(face * _WHITE / brightest, 0, WHITEST_PAINT)
    return albedo.astype(np.float32)


def _head_on(photo: Array, homography: Array) -> Array:
    """Warp a photograph into a rectified picture, in linear RGB."""
    pixels = cv2.perspectiveTransform(GRID, homography)
    middle = SIDE // 2
    spacing = float(np.linalg.norm(pixels[middle, middle] - pixels[middle + 1, middle + 1]))
    if spacing > 2:
        # A large photograph would alias.
        photo = cv2.GaussianBlur(photo, (0, 0), spacing / 4)
    x, y = np.moveaxis(pixels - 0.5, -1, 0)
    linear: Array = TO_LINEAR[cv2.remap(photo, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)]
    return linear


def _light_on(face: Array, is_sample: Array) -> Array:
    """Return the light's slow changes over a face, as factors near 1, from a quadratic fit to the samples' ground."""
    x, y = np.moveaxis(GRID, -1, 0)
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    sample_terms = terms[is_sample][::_LIGHT_SAMPLE_STRIDE]
    levels = np.log(face.mean(axis=2) + 1e-3)[is_sample][::_LIGHT_SAMPLE_STRIDE]
    # A slight pull towards even light keeps the fit tame beyond a short scale.
    pull = 3 * np.eye(6)[1:]
    errors = levels - np.median(levels)
    for _ in range(4):
        # The samples that fit worst are print.
        is_ground = np.abs(errors) <= np.percentile(np.abs(errors), 60)
        system = np.vstack([sample_terms[is_ground], pull])
        targets = np.concatenate([levels[is_ground], np.zeros(len(pull))])
        coefficients = np.linalg.lstsq(system, targets, rcond=None)[0]
        errors = levels - sample_terms @ coefficients
    log_light = terms @ coefficients - np.median(levels)
    light: Array = np.exp(np.clip(log_light, -_MOST_LIGHT_CORRECTION, _MOST_LIGHT_CORRECTION))
    return light
