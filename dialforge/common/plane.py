"""Move points about a picture's plane, and read the picture at them."""

import math

import cv2
import numpy as np

from dialforge.common.arrays import Array


def project(homography: Array, points: Array) -> Array:
    """Send points through a homography. They may have any shape that ends in [x, y]."""
    flat = np.ascontiguousarray(points, np.float64).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, homography).reshape(points.shape)


def turn(angle_deg: float) -> Array:
    """Return the matrix that turns points clockwise, as `points @ turn(angle)`, where y points up."""
    cos = math.cos(math.radians(angle_deg))
    sin = math.sin(math.radians(angle_deg))
    return np.array([[cos, -sin], [sin, cos]])


def signed_turn(angles_deg: Array | float) -> Array:
    """Return angles as the shorter way round, from -180 to 180 degrees."""
    turned: Array = (np.asarray(angles_deg) + 180) % 360 - 180
    return turned


def distorted(pixels: Array, k: float, x: float, y: float) -> Array:
    """Distort points about the centre (x, y), so that one seen at d would lie at d / (1 + k |d|^2) without it."""
    offsets = pixels - (x, y)
    squared = np.square(offsets).sum(axis=-1, keepdims=True)
    moved: Array = offsets * 2 / (1 + np.sqrt(np.maximum(0, 1 - 4 * k * squared))) + (x, y)
    return moved


def colors_at(picture: Array, pixels: Array) -> Array:
    """Interpolate a picture at points. Its first pixel's centre is (0.5, 0.5), and its edge goes on beyond it."""
    where = (pixels.reshape(-1, pixels.shape[-2], 2) - 0.5).astype(np.float32)
    colors = cv2.remap(picture, where[..., 0], where[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return colors.reshape(*pixels.shape[:-1], 3).astype(np.float32, copy=False)
