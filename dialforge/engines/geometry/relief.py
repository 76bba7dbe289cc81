"""Find what the housing and the setting hide, as the height above the face of the nearest solid at each pixel.

A line of sight only ever sinks, so a pointer is hidden exactly where this height is above its own.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from dialforge.common.arrays import Array, kernel
from dialforge.engines.geometry.camera import NEAR_CLIP, Camera
from dialforge.engines.geometry.mesh import Mesh
from dialforge.engines.geometry.solids import face_mesh, opaque_solids
from dialforge.spec.spec import Scene

HEIGHT_LEVELS = 1000.0  # steps of a stored height in one dial radius
HEIGHT_DETAIL = 2  # stored heights along each side of a pixel
_FINE_DETAIL = 4
NOTHING = np.float32(-1e9)  # the height where no surface is seen
_MOST_PIXELS_IN_FINE_DETAIL = 1024**2


@dataclass(frozen=True, eq=False)
class Relief:
    """Where a camera sees the face, and how high the solids are that it sees elsewhere."""

    cover: Array  # the share of each pixel that shows the face
    height: Array  # 8 bits, at HEIGHT_DETAIL times the picture's resolution


class HeightMap:
    """The height of the nearest surface that a camera sees, at several points in each pixel."""

    def __init__(self, scene: Scene, camera: Camera) -> None:
        """Start with the face and the opaque solids."""
        self._size = width, height = camera.size
        detail = _FINE_DETAIL if width * height <= _MOST_PIXELS_IN_FINE_DETAIL else HEIGHT_DETAIL
        self._matrix = np.diag([detail, detail, 1.0]) @ camera.matrix
        self._heights = np.full((height * detail, width * detail), NOTHING, np.float32)
        meshes = [] if scene.setting.is_vacant else [face_mesh(scene.housing)]
        meshes += [mesh for mesh, _ in opaque_solids(scene)]
        corners = np.concatenate([np.empty((0, 3, 3)), *(mesh.corners for mesh in meshes)])
        # What lies wholly behind the face hides none of it.
        is_behind = corners[..., 2].max(axis=1) < 0
        self._behind = corners[is_behind]
        raise_heights(self._heights, corners[~is_behind], self._matrix)

    def relief(self) -> Relief:
        """Return the relief of the face and the solids."""
        levels = np.clip(self._heights * HEIGHT_LEVELS, 0, 255).astype(np.uint8)
        size = (self._size[0] * HEIGHT_DETAIL, self._size[1] * HEIGHT_DETAIL)
        return Relief(self._share(self._heights == 0), cv2.resize(levels, size, interpolation=cv2.INTER_AREA))

    def share_seen_through(self, glass: Mesh) -> Array:
        """Return the share of each pixel in which this mesh lies in front of the face and the solids."""
        with_glass = self._heights.copy()
        raise_heights(with_glass, glass.corners, self._matrix)
        return self._share(with_glass > self._heights)

    def gaps(self) -> Array:
        """Return the share of each pixel that no solid covers."""
        with_all = self._heights.copy()
        raise_heights(with_all, self._behind, self._matrix)
        return self._share(with_all == NOTHING)

    def _share(self, is_so: Array) -> Array:
        return cv2.resize(is_so.astype(np.float32), self._size, interpolation=cv2.INTER_AREA)


def raise_heights(heights: Array, corners: Array, matrix: Array) -> None:
    """Raise each point of a picture of heights to that of the triangles which a camera's matrix puts there."""
    projected = corners @ matrix[:, :3].T + matrix[:, 3]
    # Inverting the corners gives weights that are right in perspective, even for a corner behind the camera.
    edges = np.cross(np.roll(projected, -1, axis=1), np.roll(projected, -2, axis=1))
    determinant = (projected[:, 0] * edges[:, 0]).sum(axis=1)
    depths = projected[..., 2]
    is_seen = (depths.max(axis=1, initial=0) >= NEAR_CLIP) & (np.abs(determinant) >= 1e-9)
    # A triangle that reaches behind the camera may cover any row.
    rows = projected[..., 1] / np.maximum(depths, NEAR_CLIP)
    rows[depths.min(axis=1, initial=np.inf) < NEAR_CLIP] = (0, 0, len(heights))
    row_spans = np.clip(np.sort(rows[is_seen])[:, ::2] + (0, 1), 0, len(heights)).astype(np.int64)
    weights = edges[is_seen] / determinant[is_seen, None, None]
    _keep_highest(heights, weights, np.ascontiguousarray(row_spans), corners[is_seen, :, 2].copy())


@kernel
def _keep_highest(heights: Array, weights: Array, row_spans: Array, z: Array) -> None:
    """Rasterise triangles, and keep the greatest height at each point.

    `weights` takes a point to the weights of each triangle's corners, whose heights are `z`.
    """
    columns = heights.shape[1]
    for triangle in range(len(weights)):
        edges = weights[triangle]
        for row in range(row_spans[triangle, 0], row_spans[triangle, 1]):
            left, right = _span_inside(edges, row, columns)
            if left > right:
                continue
            for column in range(math.ceil(left - 0.5), min(columns, math.floor(right - 0.5) + 1)):
                total = height = 0.0
                for edge in range(3):
                    weight = edges[edge, 0] * (column + 0.5) + edges[edge, 1] * (row + 0.5) + edges[edge, 2]
                    total += weight
                    height += weight * z[triangle, edge]
                heights[row, column] = max(heights[row, column], height / total)


@kernel
def _span_inside(edges: Array, row: int, columns: int) -> tuple[float, float]:
    """Return the ends of the part of a row where no edge's weight is negative. They cross if there is none."""
    left, right = 0.0, float(columns)
    for edge in range(3):
        slope = edges[edge, 0]
        level = edges[edge, 1] * (row + 0.5) + edges[edge, 2]
        if slope > 0:
            left = max(left, -level / slope - 1e-6)
        elif slope < 0:
            right = min(right, -level / slope + 1e-6)
        elif level < 0:
            right = -1.0
    return left, right


@kernel
def solid_height(levels: Array, to_relief: Array, x: float, y: float) -> int:
    """Return the stored height of the nearest solid at a point of a picture, given the map from it to the relief."""
    column = int((to_relief[0, 0] * x + to_relief[0, 1] * y + to_relief[0, 2]) * HEIGHT_DETAIL)
    row = int((to_relief[1, 0] * x + to_relief[1, 1] * y + to_relief[1, 2]) * HEIGHT_DETAIL)
    height: int = levels[min(max(row, 0), levels.shape[0] - 1), min(max(column, 0), levels.shape[1] - 1)]
    return height
