"""Turn text into outlines, so that it can be painted through any homography."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import skia

from dialforge.common.errors import InputError
from dialforge.spec.face import Font
from dialforge.spec.resources import can_print, font_bytes

CHARACTER_WIDTH = 0.62  # of a typical digit, in its heights
_EM = 256.0
_WEIGHT_AXIS = int.from_bytes(b"wght")


class Lettering(NamedTuple):
    """The outline of some text. It is centred on the origin, with y up, and the font's digits are one unit high."""

    path: Any
    width: float
    height: float


@cache
def _skia_font(font: Font) -> Any:
    # An empty font manager keeps the machine's own fonts, and fontconfig's warnings, out of it.
    typeface = skia.FontMgr.New_Custom_Empty().makeFromData(skia.Data.MakeWithCopy(font_bytes(font)))
    position = skia.FontArguments.VariationPosition
    # Skia only borrows these two, so they need names that outlive the call.
    coordinates = position.Coordinates([position.Coordinate(_WEIGHT_AXIS, font.weight)])
    design = position(coordinates)
    arguments = skia.FontArguments()
    arguments.setVariationDesignPosition(design)
    result = skia.Font(typeface.makeClone(arguments) or typeface, _EM)
    result.setHinting(skia.FontHinting.kNone)
    result.setSubpixel(True)
    return result


@lru_cache(maxsize=8192)
def _glyph(font: Font, character: str) -> tuple[Any, float]:
    """Return a character's outline, and how far the next one starts from it."""
    skia_font = _skia_font(font)
    glyph = skia_font.unicharToGlyph(ord(character))
    return skia_font.getPath(glyph) or skia.Path(), skia_font.getWidths([glyph])[0]


@lru_cache(maxsize=4096)
def lettering(text: str, font: Font) -> Lettering:
    """Return the outline of a line of text."""
    if not can_print(font, text):
        raise InputError(f"The font '{font.family}' lacks a glyph of '{text}'. Choose another font.")
    path = skia.Path()
    advance = 0.0
    for character in text:
        outline, width = _glyph(font, character)
        path.addPath(outline, advance, 0)
        advance += width
    box = path.computeTightBounds()
    digit, _ = _glyph(font, "8")
    scale = 1 / digit.computeTightBounds().height()
    path.offset(-box.centerX(), -box.centerY())
    path.transform(skia.Matrix.Scale(scale, -scale))
    return Lettering(path, box.width() * scale, box.height() * scale)


@lru_cache(maxsize=256)
def letters_of(text: str, font: Font) -> list[tuple[Any, float]]:
    """Return each letter's outline, and how far right of the text's middle it lies, in the units of a Lettering.

    An outline is centred from left to right, and keeps its height over the line through the middle of the digits.
    """
    digit = _glyph(font, "8")[0].computeTightBounds()
    scale = 1 / digit.height()
    glyphs = [_glyph(font, character) for character in text]
    start = -sum(width for _, width in glyphs) / 2
    letters = []
    for outline, width in glyphs:
        path = skia.Path()
        path.addPath(outline, -width / 2, -digit.centerY())
        path.transform(skia.Matrix.Scale(scale, -scale))
        letters.append((path, (start + width / 2) * scale))
        start += width
    return letters
