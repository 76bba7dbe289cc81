"""What the networks see of one instrument: its dials, their pointers and marks, and its print.

Angles are in degrees, clockwise from the top of the straightened face.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project, signed_turn
from dialforge.reader.networks.face import RAY_ANGLES, FaceMaps, Spot
from dialforge.reader.networks.hands import hand_logits
from dialforge.reader.networks.outputs import RAY_SHARPNESS
from dialforge.reader.networks.peaks import chances
from dialforge.reader.networks.text import Text, texts_in
from dialforge.reader.networks.views import Pyramid, angles_of, directions, square_view
from dialforge.reader.networks.weights import Network, check_reader

_COARSE_RADIUS_PX = 30
_SMALL_RADIUS = 0.42  # a dial with a smaller one is looked at from close by
_REACH_OF_A_CLOSE_LOOK = 1.8  # in the dial's radii
_LEAST_PIVOT_SCORE = 0.25  # of any dial but a face's likeliest
_MOST_DIALS = 8
_POINTER_WINDOW_DEG = 7
_WEIGHT_OF_THE_HANDS_NETWORK = 0.7
_WEIGHT_OF_THE_MAPS = 0.5
_AROUND_A_TIP_DEG = np.linspace(-10, 10, 41)
_ALONG_A_TIP = np.linspace(0.45, 1.1, 14)  # in radii
_RING = np.linspace(0.8, 1.2, 9)  # where a dial's marks are looked for, in its radii


class Networks:
    """A reader's networks."""

    def __init__(self, folder: Path) -> None:
        check_reader(folder)
        self.finder = Network(folder, "finder")
        self.face = Network(folder, "face")
        self.text = Network(folder, "text")
        self.hands = Network(folder, "hands")


class Pointing(NamedTuple):
    """Where a pointer points."""

    chances: Array  # of each of `RAY_ANGLES`
    angle: float
    sureness: float  # that it is there at all, and near that angle


def sides_for(radius_px: float) -> tuple[int, int]:
    """Return the sizes at which to look at one dial. One of few pixels turns into blots if it is enlarged much."""
    return (128, 160) if radius_px < _COARSE_RADIUS_PX else (192, 256)


def pointing_of(logits: Array, scores: Array | None = None) -> Pointing:
    """Return where a pointer points, from its map's logits along each ray. Better `scores` may choose the ray."""
    scores = RAY_SHARPNESS * logits.mean(axis=1) if scores is None else scores
    of_rays = np.exp(scores - scores.max())
    of_rays /= of_rays.sum()
    best = int(of_rays.argmax())
    gaps = signed_turn(RAY_ANGLES - RAY_ANGLES[best])
    near = of_rays * (np.abs(gaps) <= _POINTER_WINDOW_DEG)
    # Even an hour hand reaches along half of a ray.
    heat = np.sort(chances(logits[best]))[logits.shape[1] // 2 :].mean()
    sureness = near.sum() * min(1.0, heat / 0.4)
    return Pointing(of_rays, float(RAY_ANGLES[best] + near @ gaps / near.sum()) % 360, float(sureness))


class Face:
    """One view of an instrument. Its print is read only when it is asked for."""

    def __init__(self, networks: Networks, picture: Pyramid, view: Array, sides: Sequence[int]) -> None:
        self.networks = networks
        self.picture = picture
        self.maps = FaceMaps(networks.face, picture, view, sides)

    @cached_property
    def texts(self) -> list[Text]:
        """All its numerals, legends and drums."""
        return texts_in(self.maps, self.networks.text, self.picture)

    @cached_property
    def marks(self) -> Array:
        """The points of the marks that have numerals."""
        return np.reshape([spot.point for spot in self.maps.spots(["mark"], 0.15, 80)], (-1, 2))

    @cached_property
    def pivots(self) -> list[Spot]:
        """The pivots of its round dials, the largest dial's first. A face with none in sight has its best guess."""
        spots = self.maps.spots(["pivot"], 0, _MOST_DIALS)
        kept = spots[:1]
        for spot in spots[1:]:
            is_apart = all(math.dist(spot.point, other.point) > 0.25 * spot.values["radius"] for other in kept)
            if spot.score >= _LEAST_PIVOT_SCORE and is_apart:
                kept.append(spot)
        return sorted(kept, key=lambda spot: -spot.values["radius"])

    def main_dial(self) -> "Dial":
        """Return the dial of a face that should have just one: the plainest, largest and most central."""
        spot = max(self.pivots, key=lambda one: one.score * one.values["radius"] * math.exp(-4 * one.point @ one.point))
        return Dial(self, spot.point, spot.values["radius"], spot.score)

    def dials(self) -> list["Dial"]:
        """Return its round dials, largest first. A small one is looked at anew, from close by."""
        dials: list[Dial] = []
        for spot in self.pivots:
            radius = spot.values["radius"]
            covered = [dial.needle_px() for dial in dials if dial.radius_px > 1.5 * self.length_px(spot.point, radius)]
            smaller = tuple(other for other in self.pivots if other.values["radius"] < 0.7 * radius)
            if radius < _SMALL_RADIUS:
                dials.append(self._close_dial(spot, covered))
            else:
                dials.append(Dial(self, spot.point, radius, spot.score, tuple(covered), smaller))
        return dials

    def to_pixels(self, points: Array) -> Array:
        """Return where points of the view lie in the picture."""
        return project(self.maps.view, points)

    def to_view(self, pixels: Array) -> Array:
        """Return where points of the picture lie in the view."""
        return project(np.linalg.inv(self.maps.view), pixels)

    def length_px(self, point: Array, length: float) -> float:
        """Return about how many pixels a length at some point of the view has."""
        centre, right, down = self.to_pixels(point + np.array([(0, 0), (length, 0), (0, length)]))
        return (math.dist(centre, right) + math.dist(centre, down)) / 2

    def dial_near(self, point: Array, radius: float, covered: Sequence[Array] = ()) -> "Dial":
        """Return the dial that is expected at a point. Its score is 0 if no pivot is found there."""
        near = (spot for spot in self.maps.spots(["pivot"], 0.02, 20) if math.dist(spot.point, point) < 0.4 * radius)
        spot = next(near, Spot(point, 0.0, {}))
        return Dial(self, spot.point, radius, spot.score, tuple(covered))

    def _close_dial(self, spot: Spot, covered: Sequence[Array]) -> "Dial":
        view = self.maps.view @ square_view(spot.point, _REACH_OF_A_CLOSE_LOOK * spot.values["radius"])
        close = Face(self.networks, self.picture, view, sides_for(self.length_px(spot.point, spot.values["radius"])))
        return close.dial_near(np.zeros(2), 1 / _REACH_OF_A_CLOSE_LOOK, covered)


@dataclass(frozen=True)
class Dial:
    """A round dial of a face."""

    face: Face
    pivot: Array
    radius: float  # of its ring of marks
    score: float
    covered: tuple[Array, ...] = ()  # the ends of larger dials' needles, in pixels
    inner: tuple[Spot, ...] = ()  # the pivots of smaller dials, whose print is not its own

    @property
    def radius_px(self) -> float:
        """Its radius in the picture."""
        return self.face.length_px(self.pivot, self.radius)

    @cached_property
    def needle(self) -> Pointing:
        """Where its needle points."""
        rough = self.pointing("needle")
        return rough._replace(angle=self.angle_of_tip(rough.angle))

    @cached_property
    def hands(self) -> tuple[Pointing, Pointing]:
        """Where a clock's hour hand and minute hand point, by the hands network and by the face network."""
        face = self.face
        unrolled = hand_logits(face.networks.hands, face.picture, face.maps.view, self.pivot, self.radius)
        mapped = np.array([self.rays("hour"), self.rays("minute")])
        scores = _WEIGHT_OF_THE_HANDS_NETWORK * unrolled + _WEIGHT_OF_THE_MAPS * mapped.mean(axis=-1)
        # The face network sees that a hand is there more surely than which one it is.
        either = mapped.max(axis=0)
        return pointing_of(either, scores[0]), pointing_of(either, scores[1])

    def pointing(self, pointer: str) -> Pointing:
        """Return where one of `POINTERS` points."""
        return pointing_of(self.rays(pointer))

    def angle_of_tip(self, rough_angle: float, pointers: Sequence[str] = ("needle",)) -> float:
        """Return the angle of a pointer's outer part. That lies among the marks, so a wrong pivot matters least."""
        angles = rough_angle + _AROUND_A_TIP_DEG
        points = self.pivot + self.radius * directions(angles)[:, None] * _ALONG_A_TIP[:, None]
        heat = np.max([self.face.maps.heat_at(pointer, points) for pointer in pointers], axis=0)
        peaks = heat.max(axis=0)
        crests = np.maximum(0, heat - peaks / 2)
        middles = angles @ crests / crests.sum(axis=0)
        return float(np.average(middles, weights=peaks**2 * _ALONG_A_TIP**3)) % 360

    def rays(self, pointer: str) -> Array:
        """Return the logits of a pointer's map along each ray from the pivot."""
        covered = [self.face.to_view(ends) for ends in self.covered]
        return self.face.maps.rays(pointer, self.pivot, self.radius, covered)

    def polar(self, points: Array) -> tuple[Array, Array]:
        """Return the angle of each point, and its distance from the pivot in radii."""
        offsets = np.reshape(points, (-1, 2)) - self.pivot
        return angles_of(offsets), np.linalg.norm(offsets, axis=1) / self.radius

    def owns(self, point: Array) -> bool:
        """Return whether a point is near enough to be this dial's, and is not on a smaller dial."""
        is_near = math.dist(point, self.pivot) < 1.55 * self.radius
        return is_near and all(math.dist(point, spot.point) > 1.05 * spot.values["radius"] for spot in self.inner)

    def texts(self, *roles: str) -> list[Text]:
        """Return its own texts that have one of these roles."""
        return [text for text in self.face.texts if text.role in roles and self.owns(text.point)]

    def heat_around(self, name: str) -> Array:
        """Return the most heat that a map has on its ring of marks, at each whole degree."""
        points = self.pivot + self.radius * directions(np.arange(360.0))[:, None] * _RING[:, None]
        heat: Array = self.face.maps.heat_at(name, points).max(axis=1)
        return heat

    def pixels_at(self, angles: Array | float, reach: float = 1) -> Array:
        """Return the pixels at these angles on its ring of marks, or at some share of the way to it."""
        return self.face.to_pixels(self.pivot + reach * self.radius * directions(angles))

    def needle_px(self) -> Array:
        """Return the pixels of its needle's two ends."""
        return np.array([self.face.to_pixels(self.pivot), self.pixels_at(self.needle.angle)])
