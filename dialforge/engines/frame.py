"""The Frame, which every engine returns: a finished picture with all that its labels need."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.art.patch import Patch
from dialforge.common.arrays import Array
from dialforge.common.masks import encode_mask
from dialforge.common.plane import distorted, project, turn
from dialforge.spec.spec import Indicator, Spec

LEAST_VISIBILITY = 0.75  # of a pointer that is read
_OF_THE_PLANE = np.array([0, 1, 3])


class Projection(NamedTuple):
    """Where each point of the instrument lies in the picture."""

    matrix: Array  # 3x4, from the dial's space to pixels
    distortion: tuple[float, float, float] | None = None  # k, and the x and y of its centre

    def homography(self, height: float = 0.0) -> Array:
        """Return the map to pixels from the plane at this height above the face, before any distortion."""
        plane = self.matrix.take(_OF_THE_PLANE, axis=1)
        if height:
            plane[:, 2] += height * self.matrix[:, 2]
        homography: Array = plane / plane[2, 2]
        return homography

    def project(self, points: Array, height: float = 0.0) -> Array:
        """Return the pixels of points that lie at this height above the face."""
        pixels = project(self.homography(height), points)
        return distorted(pixels, *self.distortion) if self.distortion else pixels

    def project_solid(self, points: Array) -> Array:
        """Return the pixels of points that each have a height of their own."""
        projected = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        pixels: Array = projected[:, :2] / projected[:, 2:]
        return distorted(pixels, *self.distortion) if self.distortion else pixels

    def within(self, left: int, top: int) -> "Projection":
        """Return the projection into a window of the picture that has this top left corner."""
        matrix = self.matrix - np.outer((left, top, 0), self.matrix[2])
        if not self.distortion:
            return Projection(matrix)
        strength, x, y = self.distortion
        return Projection(matrix, (strength, x - left, y - top))

    def pivot_and_tip(self, indicator: Indicator) -> Array:
        """Return the pixels of a pointer's two ends."""
        upright = np.array([(0, 0), (0, indicator.pointer.length)])
        return self.project(upright @ turn(indicator.angle_deg) + indicator.pivot, indicator.pointer.height)


class HiddenPoints(NamedTuple):
    """For each labelled point, whether it cannot be seen."""

    pivots: list[bool]
    tips: list[bool]
    ticks: list[list[bool]]  # of each dial


class Verdict(NamedTuple):
    """Whether a person could read a picture."""

    visibilities: tuple[float, ...]  # for each pointer, the share of its length that shows
    fault: str | None  # why the picture cannot be read
    hidden: HiddenPoints | None = None  # if the check could tell
    print_flaws: Sequence[tuple[Patch, str | None]] = ()  # each patch of print that was looked at, with its flaw
    print_uncovered: Sequence[float] = ()  # for each of those patches, the share of its ink that nothing covers
    others_are_readable: tuple[bool, ...] = ()  # for each quantity that is not asked


@dataclass(frozen=True, eq=False)
class Frame:
    """The picture of one Spec."""

    spec: Spec
    pixels: Array  # 8-bit RGB
    projection: Projection
    box: tuple[float, ...]  # left, top, right and bottom of the dial with its bezel
    verdict: Verdict
    occlusion: float = 0.0  # the share of the face that obstacles cover
    notes: Mapping[str, object] = field(default_factory=dict)  # for the row's `extra`

    # A whole scene has a Frame without pixels for each instrument that shows, from left to right.
    instruments: tuple["Frame", ...] = ()
    visibility: float | None = None  # in a whole scene: the share of the face that shows
    tag: str | None = None  # the text of the plate that names the instrument, if that can be read

    # An engine that can be the source of a repainting gives these two.
    recheck: Callable[[Array], Verdict] | None = None  # judges another picture of the same dial
    pointer_mask: Callable[[], Array] | None = None  # how much of each pixel the pointers and their hub cover

    part_mask: Callable[[], Array] | None = None  # an engine that makes masks gives this

    # A packed Frame has these in place of its pixels and of the functions above.
    file: bytes | None = None
    mask_file: bytes | None = None

    @property
    def layer(self) -> int | None:
        """In a whole scene, the layer of the instrument that it is about."""
        shot = self.spec.appearance.shot
        return shot.layer if shot else None

    def about(self, instrument: "Frame") -> "Frame":
        """Return this picture of a whole scene with the labels of one of its instruments."""
        own = ("spec", "projection", "box", "verdict", "occlusion", "visibility", "tag")
        return replace(self, **{name: getattr(instrument, name) for name in own})

    def packed(self, with_mask: bool = False) -> "Frame":
        """Return the Frame with only what its row needs, which is small enough to keep hundreds of."""
        mask_file = encode_mask(self.part_mask()) if with_mask and self.part_mask else None
        without_functions = replace(self, recheck=None, pointer_mask=None, part_mask=None)
        return replace(without_functions, pixels=np.empty(0), file=self.encode(), mask_file=mask_file)

    def encode(self) -> bytes:
        """Return the picture as the file that a dataset stores."""
        if self.file is not None:
            return self.file
        bgr = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2BGR)
        quality = self.spec.appearance.sensor.jpeg_quality
        if quality is None:
            return cv2.imencode(".png", bgr)[1].tobytes()
        return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
