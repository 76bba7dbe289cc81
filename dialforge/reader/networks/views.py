"""Cut views from a picture for the networks.

A view is a homography from the square between -1 and 1, with y down, to the picture's pixels.
"""

import math

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.reader.networks.outputs import TEXT_SIZE

SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)  # clockwise from the top left
BEYOND = (114, 114, 114)  # the colour of whatever lies outside the picture
_MOST_SHRINKING = 1.6  # interpolation alone would miss thin lines beyond this
_MOST_GAIN = 3.0
_TEXT_MARGIN = 0.17  # in heights of the text
_MOST_TEXT_STRETCH = 1.5


class Pyramid:
    """A picture, and ever smaller copies of it, from which views of any scale can be cut without aliasing."""

    def __init__(self, pixels: Array) -> None:
        self.size = np.array(pixels.shape[1::-1])
        self._levels = [pixels]

    def cut(self, view: Array, size: tuple[int, int]) -> Array:
        """Return the pixels of a view, so many wide and high."""
        corners = project(view, SQUARE)
        shrinking = math.sqrt(cv2.contourArea(corners.astype(np.float32)) / math.prod(size))
        level = self._level(max(0, math.ceil(math.log2(max(shrinking, 1e-3) / _MOST_SHRINKING))))
        to_level = np.diag([*(np.array(level.shape[1::-1]) / self.size), 1])
        # OpenCV puts a pixel's centre at whole numbers, and we put it halfway between them.
        mapping = moved(-0.5, -0.5) @ to_level @ view @ from_cells(size)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(level, mapping, size, flags=flags, borderValue=BEYOND)

    def cut_text(self, quad: Array) -> Array:
        """Return a line of print upright, in the middle of the text network's input. Its neighbours are left out."""
        width, height = text_size(quad)
        full_width, full_height = TEXT_SIZE
        padded = np.array([width, height]) + 2 * _TEXT_MARGIN * height
        columns = int(np.clip(_MOST_TEXT_STRETCH * full_height * padded[0] / padded[1], 8, full_width))
        line = self.cut(view_onto(quad) @ np.diag([*(padded / (width, height)), 1]), (columns, full_height))
        levels = line.astype(np.float32) - cv2.mean(line)[:3]
        left = (full_width - columns) // 2
        framed = np.zeros((full_height, full_width, 3), np.float32)
        framed[:, left : left + columns] = levels / (levels.std() + 2)
        return framed

    def _level(self, number: int) -> Array:
        while len(self._levels) <= number:
            height, width = self._levels[-1].shape[:2]
            half = (max(1, width // 2), max(1, height // 2))
            self._levels.append(cv2.resize(self._levels[-1], half, interpolation=cv2.INTER_AREA))
        return self._levels[number]


def moved(x: float, y: float) -> Array:
    """Return the homography that moves points by so much."""
    return np.array([(1, 0, x), (0, 1, y), (0, 0, 1)], float)


def square_view(centre: Array | tuple[float, float], reach: float, turn_deg: float = 0) -> Array:
    """Return the view of a square that reaches so far from its centre, and is turned clockwise."""
    cos = reach * math.cos(math.radians(turn_deg))
    sin = reach * math.sin(math.radians(turn_deg))
    return np.array([(cos, -sin, centre[0]), (sin, cos, centre[1]), (0, 0, 1)], float)


def view_onto(quad: Array) -> Array:
    """Return the view whose corners are these four points."""
    return cv2.getPerspectiveTransform(SQUARE.astype(np.float32), quad.astype(np.float32))


def from_cells(size: tuple[int, int]) -> Array:
    """Return the homography from the column and row of a grid of this width and height to the square of a view."""
    to_square: Array = moved(-1, -1) @ np.diag([2 / size[0], 2 / size[1], 1]) @ moved(0.5, 0.5)
    return to_square


def cell_centres(side: int) -> Array:
    """Return the middle of each cell of a square grid over a view, by row and column."""
    along = (np.arange(side) + 0.5) * 2 / side - 1
    return np.stack(np.meshgrid(along, along), axis=-1)


def evenly_exposed(pixels: Array) -> Array:
    """Return a view with its middle stretched towards black and white, which brings out a dim or hazy face."""
    margin = len(pixels) // 8
    dark, light = np.percentile(pixels[margin:-margin:3, margin:-margin:3], (0.5, 99.5))
    gain = min(_MOST_GAIN, max(1.0, 210 / (light - dark + 1)))
    return cv2.addWeighted(pixels, gain, pixels, 0, (20 - gain * dark) * (gain > 1))


def text_size(quad: Array) -> tuple[float, float]:
    """Return the width and the height of a text with these corners."""
    top_left, top_right, bottom_right, bottom_left = quad
    width = math.hypot(*(top_right - top_left + bottom_right - bottom_left)) / 2
    height = math.hypot(*(bottom_left - top_left + bottom_right - top_right)) / 2
    return max(width, 1e-3), max(height, 1e-3)


def directions(angles_deg: Array | float) -> Array:
    """Return the unit vector of each angle, which is measured clockwise from straight up."""
    radians = np.radians(angles_deg)
    return np.stack([np.sin(radians), -np.cos(radians)], axis=-1)


def angles_of(vectors: Array) -> Array:
    """Return the angle of each vector, from 0 to 360 degrees clockwise from straight up."""
    angles: Array = np.degrees(np.arctan2(vectors[..., 0], -vectors[..., 1])) % 360
    return angles
