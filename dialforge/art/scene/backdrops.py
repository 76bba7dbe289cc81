"""Paint what lies behind an open setting: a user's photograph, or a scene that is made up for each frame."""

import colorsys
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
import skia

from dialforge.art.canvas import brush, polar, polyline, sheet
from dialforge.art.clouds import sample_cloud
from dialforge.art.coats import Coat, ramp
from dialforge.art.own_pictures import TO_LINEAR, own_picture
from dialforge.common.arrays import Array
from dialforge.common.streams import Stream
from dialforge.spec.appearance import Backdrop
from dialforge.spec.material import Color

_BLOWN_OUT = 2.6
_LARGEST_PAINTING_PX = 256
_FADE = ramp((0, 1), (0, 1))
_GREEN_HUES = (0.17, 0.33)
_AUTUMN_HUES = (0.04, 0.14)


def paint_backdrop(backdrop: Backdrop, size: tuple[int, int]) -> Array:
    """Return a backdrop in linear RGBA, where white paper on the face is 1. It may have fewer pixels than `size`."""
    if backdrop.kind == "white":
        return np.full((2, 2, 4), _BLOWN_OUT, np.float32)
    stream = Stream("backdrop", backdrop.seed)
    if backdrop.file:
        picture = cv2.cvtColor(_random_crop(_photograph(backdrop.file, max(size)), size, stream), cv2.COLOR_RGB2RGBA)
        brightness = 1.0
    else:
        picture = _paint_out_of_focus(backdrop.kind, size, stream)
        brightness = stream.uniform(0.7, 1.8)
    radiance: Array = cv2.LUT(picture, TO_LINEAR * np.float32(brightness))
    return radiance


@lru_cache(maxsize=64)
def _photograph(name: str, side: int) -> Array:
    """Return a user's photograph, no larger than crops for a picture with this longer side need it."""
    picture = own_picture(name)
    shrink = min(1.0, 1.5 * side / min(picture.shape[:2]))
    return cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)


def _random_crop(picture: Array, size: tuple[int, int], stream: Stream) -> Array:
    height, width = picture.shape[:2]
    scale = min(width / size[0], height / size[1]) * stream.uniform(0.6, 1)
    across, down = (max(1, int(side * scale)) for side in size)
    left, top = stream.below(width - across + 1), stream.below(height - down + 1)
    return cv2.resize(picture[top : top + down, left : left + across], size, interpolation=cv2.INTER_AREA)


def _paint_out_of_focus(kind: str, size: tuple[int, int], stream: Stream) -> Array:
    """Return a square made-up scene in 8-bit sRGB. Blur hides that it is only shapes, and lets few pixels serve."""
    softness = 0.004 * 5 ** stream.unit()
    side = min(_LARGEST_PAINTING_PX, max(size), round(1.3 / softness))
    pixels, surface = sheet((side, side))
    canvas = surface.getCanvas()
    canvas.scale(side, side)
    _PAINTERS[kind](canvas, stream)
    return cv2.GaussianBlur(pixels, (7, 7), side * softness)


def _sample_color(stream: Stream, hue: tuple[float, float], saturation: float, value: tuple[float, float]) -> Color:
    """Return an sRGB colour within these ranges of hue and value, and with at most this saturation."""
    return colorsys.hsv_to_rgb(stream.within(hue) % 1, saturation * stream.unit(), stream.within(value))


def _sample_everyday_color(stream: Stream) -> Color:
    """Return a colour that is most often a grey or a brown."""
    if stream.chance(0.25):
        return _sample_color(stream, hue=(0, 1), saturation=0.8, value=(0.15, 0.9))
    return _sample_color(stream, hue=(0.02, 0.16), saturation=0.5, value=(0.05, 0.9))


# The painters below work on the unit square, with y down, in sRGB.


def _paint_gradient(canvas: Any, top: Color, bottom: Color, lean: float) -> None:
    """Fade from one colour at (0.5 - lean, 0) to the other at (0.5 + lean, 1)."""
    canvas.clear(brush(top).getColor())
    turn_deg = math.degrees(math.atan2(1, 2 * lean))
    Coat(_FADE, side=math.hypot(2 * lean, 1), x=0.5 - lean, y=0, turn_deg=turn_deg, color=bottom).paint(canvas)


def _paint_plain(canvas: Any, stream: Stream) -> None:
    red, green, blue = _sample_everyday_color(stream)
    dim = stream.uniform(0.4, 1)
    _paint_gradient(canvas, (red, green, blue), (red * dim, green * dim, blue * dim), lean=stream.uniform(-0.7, 0.7))


def _paint_sky(canvas: Any, stream: Stream) -> None:
    hue = stream.uniform(0.56, 0.62)
    saturation = stream.pick((0.05, 0.3, 0.5, 0.7))
    horizon = colorsys.hsv_to_rgb(hue, saturation * stream.uniform(0.4, 0.9), 0.95)
    zenith = colorsys.hsv_to_rgb(hue, saturation, stream.uniform(0.6, 0.95))
    _paint_gradient(canvas, zenith, horizon, lean=0)
    sample_cloud("soft", (0.97, 0.97, 0.97), stream.uniform(0, 1), 2.5, stream).paint(canvas)


def _paint_street(canvas: Any, stream: Stream) -> None:
    _paint_sky(canvas, stream)
    canvas.skew(stream.uniform(-0.15, 0.15), stream.uniform(-0.3, 0.3))
    for _ in range(2 + stream.below(3)):
        _paint_building(canvas, stream)


def _paint_building(canvas: Any, stream: Stream) -> None:
    left, top = stream.uniform(-0.4, 0.9), stream.uniform(-0.5, 0.7)
    right = left + stream.uniform(0.3, 0.8)
    wall = brush(_sample_color(stream, hue=(0.01, 0.14), saturation=0.6, value=(0.3, 0.9)))
    canvas.drawRect(skia.Rect(left, top, right, 1.5), wall)
    pitch = stream.uniform(0.08, 0.2)
    window = brush(_sample_color(stream, hue=(0.5, 0.65), saturation=0.4, value=(0.08, 0.5)))
    for x in np.arange(left + 0.03, right - 0.6 * pitch, pitch).tolist():
        for y in np.arange(top + 0.05, 1.3, 1.4 * pitch).tolist():
            canvas.drawRect(skia.Rect.MakeXYWH(x, y, 0.55 * pitch, 0.85 * pitch), window)


def _paint_foliage(canvas: Any, stream: Stream) -> None:
    if stream.chance(0.4):
        _paint_sky(canvas, stream)
    else:
        canvas.drawPaint(brush(_sample_color(stream, hue=(0.1, 0.3), saturation=0.8, value=(0.05, 0.3))))
    hues = stream.pick((_GREEN_HUES, _GREEN_HUES, _AUTUMN_HUES))
    for kind in ("soft", "blotched", "blotched", "specks", "blotched"):
        leaves = colorsys.hsv_to_rgb(stream.within(hues), stream.uniform(0.4, 0.85), stream.uniform(0.12, 0.65))
        sample_cloud(kind, leaves, 1, stream.uniform(0.6, 1.4), stream).paint(canvas)


def _paint_clutter(canvas: Any, stream: Stream) -> None:
    """Paint boxes, discs and bars of every size, with the small ones in front."""
    _paint_plain(canvas, stream)
    for number in range(15 + stream.below(45)):
        size = 0.9 / (2 + number) ** 0.6
        x, y = stream.unit(), stream.unit()
        paint = brush(_sample_everyday_color(stream))
        shape = stream.unit()
        if shape < 0.5:
            width, height = size * 2 * stream.unit(), size * 2 * stream.unit()
            canvas.drawRect(skia.Rect.MakeXYWH(x - size / 2, y - size / 2, width, height), paint)
        elif shape < 0.7:
            canvas.drawCircle(x, y, size * stream.uniform(0.1, 0.5), paint)
        else:
            reach = stream.uniform(0.2, 1)
            angle = stream.pick((0, 90, stream.uniform(0, 180))) + stream.uniform(-8, 8)
            across, down = polar(reach, angle)
            bar = polyline([(x - across, y - down), (x + across, y + down)])
            canvas.drawPath(bar, brush(_sample_everyday_color(stream), line=size * stream.uniform(0.05, 0.4)))


_PAINTERS: dict[str, Callable[[Any, Stream], None]] = {
    "plain": _paint_plain,
    "sky": _paint_sky,
    "street": _paint_street,
    "foliage": _paint_foliage,
    "clutter": _paint_clutter,
}
