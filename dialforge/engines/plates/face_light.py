"""Light every pixel of a frame from a plate: `base + gain * albedo`, less the pointers' shadows.

The work is done a row at a time. Short plain loops on 32-bit numbers find where its pixels lie, because those are what
the compiler turns into vector code. Then each pixel is lit, with all its channels at once.
"""

import numpy as np
from numpy import float32, int32, uint32

from dialforge.common.arrays import Array, kernel
from dialforge.common.kernels.resampling import bilinear
from dialforge.common.kernels.vector import Pixel, fourth, load, store
from dialforge.engines.plates.shadows import ShadowMap

# The rows of `colors`: the face's mean albedo, and the gain that it gets from the key light, from the soft light and
# from a lamp behind it.
_MEAN_ALBEDO, _KEY, _SOFT, _GLOW = range(4)
_KEY_HEADROOM = 1.15  # some places on the face get more of the key light than its middle does
_SOFT_SHARE = 0.8  # and most get less of the soft light, some of which the bezel hides
_MOST_KEY_SHARE = 0.98  # of the light at a place, so that no shadow is quite black


@kernel
def light_face(
    out: Array,
    gaps: Array,
    base: Array,
    gain: Array,
    to_plate: Array,
    window: tuple[int, int, int, int],
    albedo: Array,
    colors: Array,
    key_shadow: ShadowMap,
    soft_shadow: ShadowMap,
) -> None:
    """Write a frame's radiance without its pointers to the flat array `out`, and its gaps to `gaps`.

    `gaps` may have no columns. Outside the frame's `window`, nothing depends on the face.
    """
    height, width = albedo.shape[:2]
    left, top, right, bottom = window
    stride = 4 * base.shape[1]
    corners = np.empty(width, int32)
    across, down = np.empty(width, float32), np.empty(width, float32)
    key_blocked, soft_blocked = np.empty(width, float32), np.empty(width, float32)
    for row in range(height):
        locate_on_plate(corners, across, down, to_plate, row, base.shape[0], base.shape[1])
        is_dial_row = top <= row < bottom
        if is_dial_row:
            _read_shadow(key_blocked, key_shadow, row)
            _read_shadow(soft_blocked, soft_shadow, row)
        for column in range(width):
            place = row * width + column
            light = bilinear(base, corners[column], stride, across[column], down[column])
            if gaps.shape[1]:
                gaps[row, column] = fourth(light)
            if is_dial_row and left <= column < right:
                on_white = bilinear(gain, corners[column], stride, across[column], down[column])
                cover = fourth(on_white)
                paint = load(colors, 4 * _MEAN_ALBEDO)  # off the face, the gain is the face mirrored in the bezel
                if cover > 0:
                    paint = paint + cover * (load(albedo, 4 * place) * (1 / 255) - paint)
                    key, soft = key_blocked[column], soft_blocked[column]
                    if key + soft > 0:
                        on_white = on_white - cover * _shadow(on_white, colors, key, soft)
                light = light + on_white * paint
            store(out, 3 * place, light)


@kernel
def _shadow(gain: Pixel, colors: Array, key_blocked: float32, soft_blocked: float32) -> Pixel:
    """Return the gain that is lost where the pointers block these shares of the key and the soft light."""
    from_front = max(gain - load(colors, 4 * _GLOW), 0)
    # Where the bezel already shades the face, there is no key light left to block.
    beyond_soft = max(from_front - load(colors, 4 * _SOFT) * _SOFT_SHARE, 0)
    key = min(min(beyond_soft, from_front * _MOST_KEY_SHARE), load(colors, 4 * _KEY) * _KEY_HEADROOM)
    return key * key_blocked + (from_front - key) * soft_blocked


@kernel
def locate_on_plate(
    corners: Array, across: Array, down: Array, to_plate: Array, row: int, plate_rows: int, plate_columns: int
) -> None:
    """Write where a row's pixels lie on the plate, in the terms of `bilinear`."""
    # Stopping just short of the last pixel keeps its neighbour inside the plate.
    last_x, last_y = float32(plate_columns - 1.001), float32(plate_rows - 1.001)
    step_x, step_y = to_plate[0, 0], to_plate[1, 0]
    start_x = float32(0.5) * step_x + to_plate[0, 1] * float32(row + 0.5) + to_plate[0, 2] - float32(0.5)
    start_y = float32(0.5) * step_y + to_plate[1, 1] * float32(row + 0.5) + to_plate[1, 2] - float32(0.5)
    for column in range(len(corners)):
        steps = float32(int32(column))
        x = min(last_x, max(float32(0), start_x + step_x * steps))
        y = min(last_y, max(float32(0), start_y + step_y * steps))
        corners[column] = int32(4) * (int32(y) * int32(plate_columns) + int32(x))
        across[column] = x - float32(int32(x))
        down[column] = y - float32(int32(y))


@kernel
def _read_shadow(out: Array, shadow_map: ShadowMap, row: int) -> None:
    """Interpolate a shadow map at a row's pixels. Beyond the map there is no shadow."""
    shadow, to_shadow, (left, top, right, bottom) = shadow_map
    out[:] = 0
    if not top <= row < bottom:
        return
    y = float32(row + 0.5)
    step_u, step_v, step_w = to_shadow[0, 0], to_shadow[1, 0], to_shadow[2, 0]
    start_u = to_shadow[0, 1] * y + to_shadow[0, 2]
    start_v = to_shadow[1, 1] * y + to_shadow[1, 2]
    start_w = to_shadow[2, 1] * y + to_shadow[2, 2]
    last_u, last_v = float32(shadow.shape[1] - 1), float32(shadow.shape[0] - 1)
    for column in range(left, right):
        x = float32(int32(column)) + float32(0.5)
        u, v, w = start_u + step_u * x, start_v + step_v * x, start_w + step_w * x
        if 0 < u < last_u * w and 0 < v < last_v * w:
            u, v = min(u / w, last_u - float32(1e-3)), min(v / w, last_v - float32(1e-3))
            first, upper_row = uint32(int32(u)), uint32(int32(v))
            second, lower_row = first + uint32(1), upper_row + uint32(1)
            across, down = u - float32(int32(u)), v - float32(int32(v))
            upper = shadow[upper_row, first] + across * (shadow[upper_row, second] - shadow[upper_row, first])
            lower = shadow[lower_row, first] + across * (shadow[lower_row, second] - shadow[lower_row, first])
            out[uint32(column)] = upper + down * (lower - upper)
