"""Put a picture of a place together: the empty place, the layers' shadows, and the layers from back to front."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy import float32, int32

from dialforge.common.arrays import Array, kernel
from dialforge.common.kernels.resampling import bilinear
from dialforge.common.kernels.vector import fourth, load, store
from dialforge.effects.blur import blur_weights
from dialforge.engines.geometry.camera import Camera, Window, box_around, pixel_map
from dialforge.engines.plates.face_light import locate_on_plate
from dialforge.engines.scenes.place_plate import NEARNESS_SHRINK, LayerPlate, PlacePlate
from dialforge.spec.place import PAINTS, Shot

LEAST_BLUR_PX = 0.5  # less than this does not show
_FREE = (0.0, 0.0, 0.0, 1.0)
_MIDDLE_BLUR = 0.35  # of the greatest, for the second of the three pictures that a blur is blended from


class Cutout(NamedTuple):
    """What a layer adds to a window of a picture."""

    window: Window
    radiance: Array  # premultiplied RGB
    gaps: Array  # the share of each pixel that it leaves free

    def blurred(self, radius_px: float) -> "Cutout":
        """Return the cutout out of focus. Its window must have room for that."""
        if radius_px < LEAST_BLUR_PX:
            return self
        weights = blur_weights(radius_px, None)
        radiance, gaps = (cv2.filter2D(layer, -1, weights) for layer in (self.radiance, self.gaps))
        return Cutout(self.window, radiance, gaps)


def window_of(source: Camera, camera: Camera, margin: float = 0.0) -> Window | None:
    """Return the window of a camera's picture that holds all that another camera sees, if any of it is there."""
    width, height = source.size
    corners = np.array([(0, 0, 1), (width, 0, 1), (0, height, 1), (width, height, 1)]) @ pixel_map(source, camera).T
    left, top, right, bottom = camera.pixel_window(box_around(corners), margin)
    return (left, top, right, bottom) if min(right - left, bottom - top) > 2 else None


def resampled_to(picture: Array, to_source: Array, size: tuple[int, int], beyond: tuple[float, ...] = (0.0,)) -> Array:
    """Return a picture of this size, given the 2x3 map from its pixels to those of another."""
    from_centres = to_source.copy()
    from_centres[:, 2] += to_source[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV's first pixel has its centre at 0
    return cv2.warpAffine(
        picture, from_centres, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=beyond
    )


def empty_place(plate: PlacePlate, camera: Camera, shot: Shot) -> tuple[Array, Array]:
    """Return the light of the empty place in a picture's own tints, and its gaps."""
    width, height = camera.size
    channels = np.empty(3 * height * width + 1, float32)  # the kernel writes one number too many
    gaps = np.empty((height, width), float32)
    changes = np.zeros((len(shot.tints) + 1, 4), float32)
    changes[:-1, :3] = (np.array(shot.tints) - 1) / 255
    changes[-1] = 1
    _crop_and_tint(channels, gaps, plate.base, plate.paints, pixel_map(camera, plate.camera).astype(float32), changes)
    return channels[:-1].reshape(height, width, 3), gaps


def cast_shadow(radiance: Array, layer: LayerPlate, camera: Camera) -> None:
    """Darken a picture of the empty place where a layer shades it."""
    if window := window_of(layer.shadow_camera, camera):
        cropped = camera.cropped(window, 1)
        darkness = resampled_to(layer.darkness, pixel_map(cropped, layer.shadow_camera), cropped.size)
        _darken(radiance, window[0], window[1], darkness)


def prop_cutout(layer: LayerPlate, camera: Camera, window: Window) -> Cutout:
    """Return the cutout of a layer that has no instrument."""
    cropped = camera.cropped(window, 1)
    pixels = resampled_to(layer.base, pixel_map(cropped, layer.camera), cropped.size, _FREE)
    return Cutout(window, cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), cv2.extractChannel(pixels, 3))


def lay_over(radiance: Array, topmost: Array, cutout: Cutout, number: int, gain: Array) -> None:
    """Lay a cutout over a picture, with a factor on its colours. Where it covers most of a pixel, write its number."""
    _lay_over(radiance, topmost, *cutout.window[:2], cutout.radiance, cutout.gaps, number, gain.astype(float32))


def defocus(radiance: Array, plate: PlacePlate, camera: Camera, shot: Shot) -> None:
    """Blur a picture of the empty place by how far each pixel is from the plane that is in focus."""
    if shot.aperture * max(camera.size) < LEAST_BLUR_PX:
        return
    to_nearness = pixel_map(camera, plate.camera) / NEARNESS_SHRINK
    to_nearness[:, 2] += 0.5 - 0.5 / NEARNESS_SHRINK
    radii = shot.aperture * max(camera.size) * np.minimum(np.abs(1 - shot.focus * plate.nearness), 1)
    most = float(radii.max())
    if most < LEAST_BLUR_PX:
        return
    shrink = 1 if most < 3 else 2
    small = cv2.resize(radiance, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    # A disc blurs as much as a bell curve of half its radius. Shrinking has done some of that already.
    widths = (
        math.sqrt(max((share * most / 2 / shrink) ** 2 - 0.2 * (shrink - 1), 0.05)) for share in (_MIDDLE_BLUR, 1)
    )
    soft, softest = (cv2.resize(cv2.GaussianBlur(small, (0, 0), width), camera.size) for width in widths)
    shares = resampled_to(np.pad(radii / most, (0, 2), "edge"), to_nearness, camera.size)
    _blend_blurs(radiance.reshape(-1, 3), soft.reshape(-1, 3), softest.reshape(-1, 3), shares.ravel())


@kernel
def _crop_and_tint(out: Array, gaps: Array, base: Array, paints: Array, to_plate: Array, changes: Array) -> None:
    """`changes` has what one level of each paint adds to the factor on a colour, and then the factor without any."""
    height, width = gaps.shape
    stride = 4 * base.shape[1]
    corners = np.empty(width, int32)
    across, down = np.empty(width, float32), np.empty(width, float32)
    levels = np.empty(4, float32)
    for row in range(height):
        locate_on_plate(corners, across, down, to_plate, row, base.shape[0], base.shape[1])
        for column in range(width):
            light = bilinear(base, corners[column], stride, across[column], down[column])
            gaps[row, column] = fourth(light)
            store(levels, 0, bilinear(paints, corners[column], stride, across[column], down[column]))
            tint = load(changes, 4 * PAINTS)
            for paint in range(PAINTS):
                tint = tint + levels[paint] * load(changes, 4 * paint)
            store(out, 3 * (row * width + column), light * tint)


@kernel
def _darken(radiance: Array, left: int, top: int, darkness: Array) -> None:
    for row in range(darkness.shape[0]):
        for column in range(darkness.shape[1]):
            if darkness[row, column]:
                left_over = float32(255 - darkness[row, column]) * float32(1 / 255)
                for channel in range(3):
                    radiance[top + row, left + column, channel] *= left_over


@kernel
def _lay_over(
    radiance: Array, topmost: Array, left: int, top: int, light: Array, gaps: Array, number: int, gain: Array
) -> None:
    for row in range(gaps.shape[0]):
        for column in range(gaps.shape[1]):
            gap = gaps[row, column]
            if gap < 0.999:
                for channel in range(3):
                    behind = radiance[top + row, left + column, channel]
                    radiance[top + row, left + column, channel] = (
                        gap * behind + gain[channel] * light[row, column, channel]
                    )
                if gap < 0.5:
                    topmost[top + row, left + column] = number


@kernel
def _blend_blurs(sharp: Array, soft: Array, softest: Array, shares: Array) -> None:
    for pixel in range(len(shares)):
        to_soft = min(shares[pixel] * float32(1 / _MIDDLE_BLUR), float32(1))
        to_softest = max((shares[pixel] - float32(_MIDDLE_BLUR)) * float32(1 / (1 - _MIDDLE_BLUR)), float32(0))
        for channel in range(3):
            blended = sharp[pixel, channel] + to_soft * (soft[pixel, channel] - sharp[pixel, channel])
            sharp[pixel, channel] = blended + to_softest * (softest[pixel, channel] - blended)
