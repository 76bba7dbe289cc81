"""Lay out a whole face: its ground, bands, ornaments, dials, legends and wear."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import skia

from dialforge.art.canvas import Artwork
from dialforge.art.face.legends import add_legend, add_screw
from dialforge.art.face.ornaments import add_ornament
from dialforge.art.face.scale_print import add_scale, stretches_of_marks
from dialforge.art.face.surface import add_grain, add_wear
from dialforge.art.outlines import outline_points
from dialforge.art.patch import Patch
from dialforge.spec.face import Band, Face, OtherScale
from dialforge.spec.quantity import Dial
from dialforge.spec.style import Style

_UNDER_THE_BEZEL = 0.05
_FULL_DIAL_BOTTOM = 0.8  # a face that reaches this far below the pivot has room for print there


@lru_cache(maxsize=4)  # the members of a pair mostly share one
def face_artwork(style: Style) -> Artwork:
    """Return the artwork of a style's face. It is shared, so do not change it."""
    face = style.face
    art = Artwork(face.ground, outline=outline_points(style.housing.opening, _UNDER_THE_BEZEL))
    if face.photo and style.scale:
        from dialforge.art.face.photo_face import add_photo  # it makes large grids as it loads

        add_photo(art, face, face.photo, style.scale)
        art.patches += stretches_of_marks(face, style.scale)
    else:
        _add_print(art, style)
    if face.wear:
        add_wear(art, face, face.wear)
    return art


def _add_print(art: Artwork, style: Style) -> None:
    """Add all that is printed on a face, from the bottom layer up."""
    face = style.face
    taken: list[Patch] = []  # the room that legends and screws must keep clear of
    if face.grain:
        add_grain(art, face.grain)
    for band in face.bands:
        art.fill(_band_path(band), band.color)
    for ornament in face.ornaments:
        add_ornament(art, ornament)
        if ornament.shape in ("subdial", "emblem"):
            taken.append(_square(ornament.x, ornament.y, 1.7 * ornament.outer))
    if face.other:
        taken += _add_other_scale(art, face, face.other)

    if face.major.shape != "none":
        art.raised = face.raised
        add_scale(art, face, style.scale)
        taken += _numeral_patches(art)
        for dial in style.dials[1:]:
            taken.append(_add_small_dial(art, face, dial))
        art.raised = 0.0

    # The unit comes first among the legends, so it is never the one that gives way.
    for legend in face.legends:
        add_legend(art, legend, taken, is_full_dial=style.housing.opening.bottom >= _FULL_DIAL_BOTTOM)
    for screw in face.screws:
        add_screw(art, screw, taken)


def _add_other_scale(art: Artwork, face: Face, other: OtherScale) -> list[Patch]:
    """Add the scale of a dual gauge that is not read, and return the room that its numerals take."""
    # This artwork shares the face's layers, but keeps its patches to itself, because a reader does not need them.
    unread = Artwork(face.ground, art.layers)
    look = replace(
        face, ink=other.ink, radius=other.radius, major=other.major, minor=other.minor, numerals=other.numerals
    )
    add_scale(unread, look, other.scale)
    return _numeral_patches(unread)


def _add_small_dial(art: Artwork, face: Face, dial: Dial) -> Patch:
    """Add a dial at its own place and size, in the manner of the main one. Return the room that it takes."""
    full_size = Artwork(face.ground, raised=art.raised)
    add_scale(full_size, face, dial.scale)
    art.place(full_size, dial.centre, dial.size)
    return _square(*dial.centre, 2 * face.radius * dial.size)


def _numeral_patches(art: Artwork) -> list[Patch]:
    return [patch for patch in art.patches if patch.kind == "numeral"]


def _square(x: float, y: float, side: float) -> Patch:
    return Patch("marks", x, y, side, side, turn_deg=0.0, detail=0.0)


def _band_path(band: Band) -> Any:
    path = skia.Path()
    if abs(band.sweep_deg) >= 360:
        path.addCircle(0, 0, band.outer)
        path.addCircle(0, 0, band.inner, skia.PathDirection.kCCW)
        return path
    # Skia measures from the x axis towards y, which is up here.
    start, sweep = 90 - band.start_deg, -band.sweep_deg
    path.arcTo(skia.Rect(-band.outer, -band.outer, band.outer, band.outer), start, sweep, True)
    path.arcTo(skia.Rect(-band.inner, -band.inner, band.inner, band.inner), start + sweep, -sweep, False)
    path.close()
    return path
