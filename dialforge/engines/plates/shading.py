"""Shade one frame from a plate."""

import numpy as np

from dialforge.arrays import Array, kernel
from dialforge.art.face import face_artwork
from dialforge.engines.frame import Drawing, Frame
from dialforge.engines.geometry.camera import Camera, frame_camera, pixel_map
from dialforge.engines.geometry.coverage import rasterise
from dialforge.engines.geometry.pointers import movement
from dialforge.engines.geometry.relief import HEIGHT_DETAIL, HEIGHT_LEVELS
from dialforge.engines.light import LUMINANCE, reflectance
from dialforge.engines.plates.plate import Plate
from dialforge.engines.plates.pointer_light import facet_colors
from dialforge.engines.plates.shadows import REACH, shadow_maps
from dialforge.sampling.spec import Spec

_F = np.float32
_INK_SHARE = 0.1  # of a typical face; it tints what the bezel mirrors


def shade(spec: Spec, plate: Plate, plate_view: Camera) -> Frame:
    camera, face = frame_camera(spec), spec.style.face
    artwork, parts = face_artwork(spec.style), movement(spec)
    albedo = artwork.paint(camera.homography, camera.size)
    mean_albedo = np.array(face.ground) * (1 - _INK_SHARE) + np.array(face.ink) * _INK_SHARE

    distance = float(np.linalg.norm(camera.position))
    clear = 1 - reflectance(spec.scene, float(camera.position[2]) / distance)
    lights = plate.shadows
    key_shadow, soft_shadow = shadow_maps(parts, lights, camera.focal_px / distance)
    # From pixels to the shadow maps, where 0 and 1 are the maps' edges.
    to_shadows = np.array([[0.5 / REACH, 0, 0.5], [0, -0.5 / REACH, 0.5], [0, 0, 1]]) @ np.linalg.inv(camera.homography)
    to_plate = pixel_map(camera, plate_view)

    radiance = np.empty((spec.size[1], spec.size[0], 3), _F)
    _light_face(
        radiance,
        plate.layers,
        to_plate.astype(_F),
        albedo,
        np.array([mean_albedo, lights.key * clear, lights.soft * clear], _F),
        key_shadow,
        soft_shadow,
        to_shadows.astype(_F),
    )
    on_face = lights.key + lights.soft
    colors = facet_colors(parts, plate.sources, mean_albedo * on_face, camera.position) * clear
    pointers = rasterise(camera.project(parts.corners), colors, spec.size)
    _lay_pointers(
        radiance,
        pointers.pixel,
        pointers.alpha,
        pointers.color,
        parts.corners[pointers.first, 0, 2],
        plate.layers,
        plate.veil,
        plate.relief.height,
        to_plate,
        float(on_face @ LUMINANCE) * clear,
    )
    return Frame(radiance, Drawing(camera, artwork, albedo, parts, pointers, plate.relief, to_plate))


@kernel
def _read_map(shadow: Array, u: float, v: float) -> float:
    side = shadow.shape[0]
    x, y = u * _F(side) - _F(0.5), v * _F(side) - _F(0.5)
    if not (0 <= x < side - 1 and 0 <= y < side - 1):
        return _F(0)  # type: ignore[return-value]
    column, row = np.uint32(x), np.uint32(y)
    across, down = x - _F(column), y - _F(row)
    upper = shadow[row, column] + across * (shadow[row, column + 1] - shadow[row, column])
    lower = shadow[row + 1, column] + across * (shadow[row + 1, column + 1] - shadow[row + 1, column])
    blocked: float = upper + down * (lower - upper)
    return blocked


@kernel
def _light_face(
    out: Array,
    layers: Array,
    to_plate: Array,
    albedo: Array,
    colors: Array,
    key_shadow: Array,
    soft_shadow: Array,
    to_shadows: Array,
) -> None:
    """`colors` holds the face's mean albedo, and the gain that the key and the soft light give an open face."""
    plate_rows, plate_columns = layers.shape[:2]
    flat = layers.reshape(-1)
    stride = np.uint64(8 * plate_columns)
    last_x, last_y = _F(plate_columns - 1.001), _F(plate_rows - 1.001)
    half, one = _F(0.5), _F(1)
    line = np.empty((out.shape[1], 8), _F)
    for row in range(out.shape[0]):
        y = _F(row) + half
        for column in range(out.shape[1]):
            x = _F(column) + half
            px = min(last_x, max(_F(0), to_plate[0, 0] * x + to_plate[0, 1] * y + to_plate[0, 2] - half))
            py = min(last_y, max(_F(0), to_plate[1, 0] * x + to_plate[1, 1] * y + to_plate[1, 2] - half))
            left, top = np.uint32(px), np.uint32(py)
            across, down = px - _F(left), py - _F(top)
            start = np.uint64(top) * stride + np.uint64(left) * np.uint64(8)
            for layer in range(7):
                at = start + np.uint64(layer)
                upper = flat[at] + across * (flat[at + np.uint64(8)] - flat[at])
                lower = flat[at + stride] + across * (flat[at + stride + np.uint64(8)] - flat[at + stride])
                line[column, layer] = upper + down * (lower - upper)
        for column in range(out.shape[1]):
            cover = line[column, 6]
            if cover == 0:
                for channel in range(3):
                    out[row, column, channel] = line[column, channel] + line[column, 3 + channel] * colors[0, channel]
                continue
            x = _F(column) + half
            depth = one / (to_shadows[2, 0] * x + to_shadows[2, 1] * y + to_shadows[2, 2])
            u = (to_shadows[0, 0] * x + to_shadows[0, 1] * y + to_shadows[0, 2]) * depth
            v = (to_shadows[1, 0] * x + to_shadows[1, 1] * y + to_shadows[1, 2]) * depth
            key_blocked, soft_blocked = _read_map(key_shadow, u, v) * cover, _read_map(soft_shadow, u, v) * cover
            for channel in range(3):
                gain = line[column, 3 + channel]
                # Where the bezel already shades the face, there is no key light left to block.
                key = min(max(gain - colors[2, channel], _F(0)), gain * _F(0.98), colors[1, channel] * _F(1.15))
                gain -= key * key_blocked + (gain - key) * soft_blocked
                paint = _F(albedo[row, column, channel]) * _F(1 / 255)
                paint = colors[0, channel] + cover * (paint - colors[0, channel])
                out[row, column, channel] = line[column, channel] + gain * paint


@kernel
def _lay_pointers(
    out: Array,
    pixel: Array,
    alpha: Array,
    color: Array,
    height: Array,
    layers: Array,
    veil: Array,
    relief: Array,
    to_plate: Array,
    open_gain: float,
) -> None:
    for index in range(len(pixel)):
        column, row = pixel[index]
        x = to_plate[0, 0] * (column + 0.5) + to_plate[0, 1] * (row + 0.5) + to_plate[0, 2]
        y = to_plate[1, 0] * (column + 0.5) + to_plate[1, 1] * (row + 0.5) + to_plate[1, 2]
        x, y = min(max(x, 0.5), layers.shape[1] - 0.51), min(max(y, 0.5), layers.shape[0] - 0.51)
        shown = 0.0
        for dy in (-0.25, 0.25):
            for dx in (-0.25, 0.25):
                nearest_solid = relief[int((y + dy) * HEIGHT_DETAIL), int((x + dx) * HEIGHT_DETAIL)]
                shown += 0.25 * (nearest_solid <= height[index] * HEIGHT_LEVELS)
        here = layers[int(y), int(x)]
        # The bezel's shadow falls on the pointers much as on the face behind them.
        gain = 0.2126 * here[3] + 0.7152 * here[4] + 0.0722 * here[5]
        local = 1 + here[6] * (min(1.1, gain / open_gain) - 1)
        for channel in range(3):
            pointer = color[index, channel] * local + alpha[index] * veil[int(y), int(x), channel]
            out[row, column, channel] += shown * (pointer - alpha[index] * out[row, column, channel])
