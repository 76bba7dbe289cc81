"""Measure a picture against its row. It uses NumPy and OpenCV, and nothing of dialforge."""

import io

import cv2
import numpy as np
from PIL import Image

FINE = 0.0015  # dial radii between the samples of a straightened picture


def linear_pixels(row):
    encoded = np.asarray(Image.open(io.BytesIO(row["image"]["bytes"])), np.float32) / 255
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_pixels(row, points):
    points = np.asarray(points, float)
    mapped = (
        np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1) @ np.reshape(row["homography"], (3, 3)).T
    )
    pixels = mapped[..., :2] / mapped[..., 2:]
    if not row.get("distortion"):
        return pixels
    k, *centre = row["distortion"]
    squared = ((pixels - centre) ** 2).sum(axis=-1, keepdims=True)
    return centre + 2 * (pixels - centre) / (1 + np.sqrt(np.maximum(0, 1 - 4 * k * squared)))


def to_dial(row, pixel):
    k, *centre = row.get("distortion") or (0, 0, 0)
    offset = np.subtract(pixel, centre)
    x, y, w = np.linalg.solve(
        np.reshape(row["homography"], (3, 3)), [*(centre + offset / (1 + k * offset @ offset)), 1]
    )
    return np.array([x / w, y / w])


def sample(row, picture, points):
    """The picture at points of the dial plane. The first pixel's centre is (0.5, 0.5)."""
    return cv2.remap(picture, (to_pixels(row, points) - 0.5).astype(np.float32), None, cv2.INTER_LINEAR)


def colourfulness(picture, channel):
    """How far one channel exceeds the others, which for a pointer of that pure colour is its coverage."""
    excess = picture[..., channel] - np.delete(picture, channel, axis=2).max(axis=2)
    return np.maximum(excess - 0.02 * excess.max(), 0)


def find_pointer(row, strength, is_ornate=False):
    """A pointer's angle on the dial and its tip in pixels, from the picture and the homography alone.

    Seen through the face's homography, a pointer above the face is shifted and scaled, but not turned.
    """
    grid = np.stack(np.meshgrid(*[np.arange(-1.2, 1.2, 4 * FINE)] * 2), axis=-1)
    weight, radius = sample(row, strength, grid), np.hypot(grid[..., 0], grid[..., 1])
    # Beyond its tail, which is longest on a counterweighted pointer.
    weight *= radius > (0.85 * radius[weight > 0.25 * weight.max()].max() if is_ornate else 0.36)
    origin = (grid * weight[..., None]).sum(axis=(0, 1)) / weight.sum()
    axis = origin / np.linalg.norm(origin)
    along, across = np.arange(-0.8, 0.8, FINE), np.arange(-0.2, 0.2, FINE)
    for _ in range(4):
        side = np.array([axis[1], -axis[0]])
        strip = sample(row, strength, origin + along[:, None, None] * axis + across[:, None] * side)
        width = strip.sum(axis=1)
        # An ornate pointer is measured alone, so its stem and tail can steady the fit.
        outer = (origin @ axis + along > (-1 if is_ornate else 0.2)) & (width > 0.05 * width.max())
        # One facet may be brighter than the other, so brightness near the peak counts for no more.
        shape = np.clip(strip[outer] / strip[outer].max(axis=1, keepdims=True) - 0.1, 0, 0.7)
        slope, shift = np.polyfit(along[outer], shape @ across / shape.sum(axis=1), 1, w=np.sqrt(width[outer]))
        origin, axis = origin + shift * side, (axis + slope * side) / np.hypot(1, slope)

    # A blurred end lies where the brightness is half of what it was just before.
    per_pixel = 1 / np.linalg.norm(np.diff(to_pixels(row, [origin, origin + FINE * axis]), axis=0))
    inner = np.roll(width, round(per_pixel))
    last = np.flatnonzero((width >= 0.5 * inner) & (width > (0.01 if is_ornate else 0.03) * width[outer].max()))[-1]
    return np.degrees(np.arctan2(*axis)), to_pixels(row, origin + along[last] * axis)


def find_indicator(row, strength, near_pivot, near_tip):
    """The angle and the tip of the only pointer in a picture. Its label says only where to start looking."""
    length = np.linalg.norm(near_tip - near_pivot)
    axis = (near_tip - near_pivot) / length
    side = np.array([axis[1], -axis[0]])
    along, across = np.arange(-0.1, length + 0.1, FINE), np.arange(-0.2, 0.2, FINE)
    strip = sample(row, strength, near_pivot + along[:, None, None] * axis + across[:, None] * side)
    width = strip.sum(axis=1)
    on_it = width > 0.05 * width.max()
    slope, shift = np.polyfit(along[on_it], strip[on_it] @ across / width[on_it], 1, w=np.sqrt(width[on_it]))

    # A blurred end lies where the brightness is half of what it was just before.
    per_pixel = 1 / np.linalg.norm(np.diff(to_pixels(row, [near_tip, near_tip + FINE * axis]), axis=0))
    last = np.flatnonzero((width >= 0.5 * np.roll(width, round(per_pixel))) & (width > 0.01 * width.max()))[-1]
    tip = near_pivot + along[last] * axis + (shift + slope * along[last]) * side
    return np.degrees(np.arctan2(*(axis + slope * side))), to_pixels(row, tip)


def find_flat_pointer(row, strength):
    """The same for a drawing, whose pointers turn about the face's very centre, and may be too stubby for a fit."""
    grid = np.stack(np.meshgrid(*[np.arange(-1, 1, 2 * FINE)] * 2), axis=-1)
    radius = np.hypot(grid[..., 0], grid[..., 1])
    weight = sample(row, strength, grid)
    weight *= radius > 0.6 * radius[weight > 0.5].max()
    axis = (grid * weight[..., None]).sum(axis=(0, 1))
    line = np.arange(0, 1.1, FINE)[:, None] * axis / np.linalg.norm(axis)
    last = np.flatnonzero(sample(row, strength, line[None])[0] > 0.5)[-1]
    return np.degrees(np.arctan2(*axis)), to_pixels(row, line[last])


def find_mark_angle(row, brightness, point, reach=0.035):
    """The dial angle of the bright mark nearest to a pixel."""
    x, y = to_dial(row, point)
    radius, middle = np.hypot(x, y), np.arctan2(x, y)
    angles = middle + np.linspace(-reach, reach, 101)
    arcs = np.stack([np.sin(angles), np.cos(angles)], axis=-1) * (radius + np.array([-0.01, 0, 0.01]))[:, None, None]
    profile = sample(row, brightness, arcs).mean(axis=0)
    profile = np.maximum(profile - 0.8 * profile.min() - 0.2 * profile.max(), 0)
    return np.degrees(profile @ angles / profile.sum())


def turn_between(first_deg, second_deg):
    return abs((first_deg - second_deg + 180) % 360 - 180)
