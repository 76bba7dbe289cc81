"""Find which of several groups of meshes a camera sees at each point of its picture, and how far away."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.engines.geometry.camera import Camera, Window
from dialforge.engines.geometry.mesh import Mesh
from dialforge.engines.geometry.relief import NOTHING, raise_heights

_TOWARDS_THE_CAMERA = np.array([1.0, 1.0, -1.0])


@dataclass(frozen=True, eq=False)
class DepthMap:
    """What a camera sees, at `detail` points along each side of a pixel."""

    camera: Camera
    detail: int
    heights: Array  # minus the depth, so that what is nearest is highest
    codes: Array  # of the group that is seen. 0: none

    @staticmethod
    def empty(camera: Camera, detail: int) -> "DepthMap":
        """Return the map of a camera that sees nothing yet."""
        shape = camera.size[1] * detail, camera.size[0] * detail
        return DepthMap(camera, detail, np.full(shape, NOTHING), np.zeros(shape, np.uint8))

    def cropped(self, window: Window) -> "DepthMap":
        """Return a copy of a window of this map."""
        left, top, right, bottom = (edge * self.detail for edge in window)
        heights, codes = (layer[top:bottom, left:right].copy() for layer in (self.heights, self.codes))
        return DepthMap(self.camera.cropped(window, 1), self.detail, heights, codes)

    def add(self, meshes: Iterable[Mesh], code: int) -> None:
        """Add a group of meshes, which gets this code wherever it is the nearest."""
        camera = self.camera
        corners = np.concatenate([np.empty((0, 3, 3)), *(mesh.corners for mesh in meshes)])
        seen = (corners - camera.position) @ camera.axes.T * _TOWARDS_THE_CAMERA
        x, y, focal_px = (self.detail * length for length in (*camera.centre, camera.focal_px))
        before = self.heights.copy()
        raise_heights(self.heights, seen, np.array([[focal_px, 0, -x, 0], [0, focal_px, -y, 0], [0, 0, -1, 0]]))
        self.codes[self.heights > before] = code

    def share(self, is_so: Array) -> Array:
        """Return for each pixel the share of its points at which something is so."""
        return cv2.resize(is_so.astype(np.float32), self.camera.size, interpolation=cv2.INTER_AREA)
