"""Turn things about in three dimensions."""

import math
from collections.abc import Sequence

import numpy as np

from dialforge.common.arrays import Array


def rotation(degrees: Sequence[float]) -> Array:
    """Return the matrix that turns about x, then about y, and then about z."""
    cos_x, cos_y, cos_z = np.cos(np.radians(degrees))
    sin_x, sin_y, sin_z = np.sin(np.radians(degrees))
    about_x = np.array([[1, 0, 0], [0, cos_x, -sin_x], [0, sin_x, cos_x]])
    about_y = np.array([[cos_y, 0, sin_y], [0, 1, 0], [-sin_y, 0, cos_y]])
    about_z = np.array([[cos_z, -sin_z, 0], [sin_z, cos_z, 0], [0, 0, 1]])
    matrix: Array = about_z @ about_y @ about_x
    return matrix


def angles_of(turn: Array) -> tuple[float, float, float]:
    """Return the angles for which `rotation` gives this matrix."""
    about_y = math.asin(max(-1.0, min(1.0, -turn[2, 0])))
    if abs(turn[2, 0]) > 1 - 1e-9:
        # The other two axes then coincide, and one of them can do all the turning.
        about_x, about_z = math.atan2(-turn[1, 2], turn[1, 1]), 0.0
    else:
        about_x, about_z = math.atan2(turn[2, 1], turn[2, 2]), math.atan2(turn[1, 0], turn[0, 0])
    return math.degrees(about_x), math.degrees(about_y), math.degrees(about_z)


def picture_turn(degrees: float) -> Array:
    """Return the matrix that turns a camera's axes so that its picture turns clockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def direction_to_viewer(yaw_deg: float, pitch_deg: float) -> Array:
    """Return the unit vector to a viewer who stands so far to the right of the z axis, and so far above it."""
    yaw, pitch = math.radians(yaw_deg), math.radians(pitch_deg)
    return np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])


def axes_of_view(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Array:
    """Return a camera's right, its down and its line of sight, as rows."""
    back = direction_to_viewer(yaw_deg, pitch_deg)
    yaw = math.radians(yaw_deg)
    right = np.array([math.cos(yaw), 0.0, -math.sin(yaw)])
    axes: Array = picture_turn(roll_deg) @ np.array([right, np.cross(right, back), -back])
    return axes
