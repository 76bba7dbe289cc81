"""Paint coats, which are masks and pictures that cover a whole canvas.

Skia's shaders can do the same, but take ten times as long in the builds on PyPI. The kernels here work a row at a time
in short plain loops on 32-bit numbers, because those are what the compiler turns into vector code.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
import skia
from numpy import float32, int32, uint32

from dialforge.art.colors import to_bytes
from dialforge.common.arrays import Array, kernel
from dialforge.spec.material import Color

_EVEN_BYTES = uint32(0x00FF00FF)
_RAMP_TEXELS = 256
_RADIAL_TEXELS = 128
# For each axis, a row of pixels has three rows of numbers: the texel before each pixel, the texel after it,
# and how far the pixel is towards the second, out of 256.
_BEFORE, _AFTER, _SHARE = range(3)


class Texture:
    """An 8-bit image: one channel for a mask, or else RGBA. The sides of one that repeats are powers of two."""

    def __init__(self, levels: Array, repeats: bool) -> None:
        self.is_mask = levels.ndim == 2
        self.repeats = repeats
        self.width = levels.shape[1]
        self._levels = levels
        self._halved: dict[int, Array] = {}

    def texels(self, halvings: int) -> Array:
        """Return the image with its size halved so many times, as one 32-bit number for each texel.

        A mask's four bytes are the texel's level and those to its right and below, so one read serves to interpolate.
        """
        if halvings not in self._halved:
            rows, columns = (max(1, side >> halvings) for side in self._levels.shape[:2])
            levels = cv2.resize(self._levels, (columns, rows), interpolation=cv2.INTER_AREA)
            if self.is_mask:
                wider = np.pad(levels, (0, 1), "wrap" if self.repeats else "edge")
                levels = np.dstack([wider[:-1, :-1], wider[:-1, 1:], wider[1:, :-1], wider[1:, 1:]])
            self._halved[halvings] = np.ascontiguousarray(levels).view(uint32)[..., 0]
        return self._halved[halvings]


def mask(shares: Array, repeats: bool = True) -> Texture:
    """Return a mask that lets these shares of a colour through."""
    return Texture(np.round(255 * np.clip(shares, 0, 1)).astype(np.uint8), repeats)


def ramp(places: Sequence[float], shares: Sequence[float], repeats: bool = False) -> Texture:
    """Return a mask that changes only from left to right, and has these shares at these places from 0 to 1."""
    along = (np.arange(_RAMP_TEXELS) + 0.5) / _RAMP_TEXELS
    return mask(np.interp(along, places, shares)[None], repeats)


def rings(radii: Sequence[float], shares: Sequence[float]) -> Texture:
    """Return a mask that has these shares at these radii. Its edges are at radius 1."""
    along = (np.arange(_RADIAL_TEXELS) + 0.5) / _RADIAL_TEXELS * 2 - 1
    return mask(np.interp(np.hypot(along, along[:, None]), radii, shares), repeats=False)


def picture(albedo: Array, repeats: bool = True) -> Texture:
    """Return an opaque texture, given RGB from 0 to 1."""
    return Texture(cv2.cvtColor(cv2.convertScaleAbs(albedo, alpha=255), cv2.COLOR_RGB2RGBA), repeats)


class Coat(NamedTuple):
    """A texture, and where it lies on a canvas. Beyond its edges it repeats, or else its edge goes on."""

    texture: Texture
    side: float = 1.0  # the texture's width on the canvas
    x: float = 0.0  # of its top left corner, with y up
    y: float = 0.0
    turn_deg: float = 0.0
    color: Color = (0.0, 0.0, 0.0)  # of what shows through a mask
    opacity: float = 1.0

    def paint(self, canvas: Any) -> None:
        """Paint the coat through the canvas's matrix. It fills the whole box around the canvas's clip."""
        texel = self.side / self.texture.width
        placed = canvas.getTotalMatrix().preTranslate(self.x, self.y).preRotate(self.turn_deg).preScale(texel, -texel)
        box = canvas.getDeviceClipBounds()
        inverse = skia.Matrix()
        pixmap = skia.Pixmap()
        if box.isEmpty() or not placed.invert(inverse) or not canvas.peekPixels(pixmap):
            return
        to_texels = np.reshape(inverse.get9(), (3, 3))

        # Halve the texture until it is about as fine as the pixels at the box's middle, so that it does not alias.
        middle = ((box.left() + box.right()) / 2, (box.top() + box.bottom()) / 2, 1)
        depth = to_texels[2] @ middle or 1.0
        texels_per_pixel = math.sqrt(abs(np.linalg.det(to_texels) / depth**3))
        halvings = min(int(math.log2(max(1.0, 1.2 * texels_per_pixel))), self.texture.width.bit_length() - 1)
        to_texels[:2] /= 1 << halvings

        red, green, blue = to_bytes(self.color)
        _paint_box(
            np.frombuffer(pixmap.writable_addr(), uint32).reshape(pixmap.height(), pixmap.width()),
            (box.left(), box.top(), box.right(), box.bottom()),
            (to_texels / depth).astype(float32),
            self.texture.texels(halvings),
            self.texture.repeats,
            self.texture.is_mask,
            uint32(red | green << 8 | blue << 16 | 255 << 24),
            float32(min(1.0, self.opacity)),
        )


@kernel
def _paint_box(
    pixels: Array,
    box: tuple[int, int, int, int],
    to_texels: Array,
    texels: Array,
    repeats: bool,
    is_mask: bool,
    color: uint32,
    opacity: float32,
) -> None:
    left, top, right, bottom = box
    columns, rows = np.empty((3, right - left), uint32), np.empty((3, right - left), uint32)
    for row in range(top, bottom):
        for axis, out in enumerate((columns, rows)):
            _find_texels(out, to_texels[axis], to_texels[2], left, row, texels.shape[1 - axis], repeats)
        if is_mask:
            _paint_mask_row(pixels[row][left:right], texels, columns, rows, color, opacity)
        else:
            _paint_picture_row(pixels[row][left:right], texels, columns, rows)


@kernel
def _find_texels(out: Array, along: Array, depth: Array, left: int, row: int, count: int, repeats: bool) -> None:
    """Write where a row's pixels lie on an axis of `count` texels. `along` and `depth` are rows of the homography."""
    before, after, share = out[_BEFORE], out[_AFTER], out[_SHARE]
    x, y = float32(left + 0.5), float32(row + 0.5)
    start = along[0] * x + along[1] * y + along[2]
    step = along[0]
    start_depth = depth[0] * x + depth[1] * y + depth[2]
    step_depth = depth[0]
    # A texture that repeats is wrapped with a bit mask, and any other is clamped. Doing both avoids a branch.
    low, high = (float32(-1e6), float32(1e6)) if repeats else (float32(0), float32(count - 1))
    wrap = uint32(count - 1) if repeats else uint32(0xFFFFFFFF)
    last = uint32(count - 1)
    for index in range(len(share)):
        steps = float32(int32(index))
        place = (start + step * steps) / max(start_depth + step_depth * steps, float32(1e-6))
        in_256ths = int32(min(max(place - float32(0.5), low), high) * float32(256))
        whole = uint32(in_256ths >> 8)
        before[index] = min(uint32(whole & wrap), last)
        after[index] = min(uint32(uint32(whole + uint32(1)) & wrap), last)
        share[index] = uint32(in_256ths & 255)


@kernel
def _blend(first: uint32, second: uint32, share: uint32) -> uint32:
    """Blend two RGBA pixels, two bytes at a time. The second's `share` is out of 256."""
    rest = uint32(uint32(256) - share)
    half = uint32(0x00800080)
    shift = uint32(8)
    even = uint32((first & _EVEN_BYTES) * rest + (second & _EVEN_BYTES) * share + half)
    odd = uint32(((first >> shift) & _EVEN_BYTES) * rest + ((second >> shift) & _EVEN_BYTES) * share + half)
    return uint32(((even >> shift) & _EVEN_BYTES) | (odd & ~_EVEN_BYTES))


@kernel
def _paint_mask_row(out: Array, texels: Array, columns: Array, rows: Array, color: uint32, opacity: float32) -> None:
    flat = texels.reshape(-1)
    width = uint32(texels.shape[1])
    strength = opacity / float32(255 * 256)
    column, row = columns[_BEFORE], rows[_BEFORE]
    across, down = columns[_SHARE], rows[_SHARE]
    fetched = columns[_AFTER]  # a mask has no use for this row, so it serves as scratch space
    for index in range(len(out)):
        fetched[index] = flat[uint32(row[index] * width + column[index])]
    for index in range(len(out)):
        four_levels = fetched[index]
        right, below = across[index], down[index]
        # The upper pair is blended in the low half of `pairs`, and the lower pair in its high half.
        lefts, rights = four_levels & _EVEN_BYTES, (four_levels >> uint32(8)) & _EVEN_BYTES
        pairs = uint32(lefts * uint32(uint32(256) - right) + rights * right)
        upper, lower = uint32(pairs & uint32(0xFFFF)), uint32(pairs >> uint32(16))
        level = int32(upper * uint32(uint32(256) - below) + lower * below)
        out[index] = _blend(out[index], color, uint32(int32(float32(level) * strength + float32(0.5))))


@kernel
def _paint_picture_row(out: Array, texels: Array, columns: Array, rows: Array) -> None:
    for index in range(len(out)):
        left, right = columns[_BEFORE, index], columns[_AFTER, index]
        top, bottom = rows[_BEFORE, index], rows[_AFTER, index]
        upper = _blend(texels[top, left], texels[top, right], columns[_SHARE, index])
        lower = _blend(texels[bottom, left], texels[bottom, right], columns[_SHARE, index])
        out[index] = _blend(upper, lower, rows[_SHARE, index])
