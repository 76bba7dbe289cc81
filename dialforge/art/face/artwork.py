"""Lay out a whole face: its ground, bands, ornaments, dials, legends and wear."""

from functools import lru_cache
from typing import Any

import skia

from dialforge.art.canvas import Artwork
from dialforge.art.face.dials import add_dial, room_for
from dialforge.art.face.labels import add_label
from dialforge.art.face.legends import add_legend, add_screw
from dialforge.art.face.ornaments import add_ornament
from dialforge.art.face.scale_print import stretches_of_marks
from dialforge.art.face.surface import add_grain, add_wear
from dialforge.art.outlines import outline_points
from dialforge.art.patch import Patch
from dialforge.spec.face import Band
from dialforge.spec.spec import Spec
from dialforge.spec.style import Style

_UNDER_THE_BEZEL = 0.05
_FULL_DIAL_BOTTOM = 0.8  # a face that reaches this far below the pivot has room for print there


def artwork_of(spec: Spec) -> Artwork:
    """Return the artwork of a Spec's face, with any drums turned to its state. It is shared, so do not change it."""
    has_drums = any(dial.scale and dial.scale.path == "drum" for dial in spec.style.dials)
    return face_artwork(spec.style, spec.shown if has_drums and spec.status == "ok" else ())


@lru_cache(maxsize=4)  # the members of a pair mostly share one
def face_artwork(style: Style, shown: tuple[float, ...] = ()) -> Artwork:
    """Return the artwork of a style's face. Without the value that each dial shows, its drums are blank."""
    face = style.face
    art = Artwork(face.ground, outline=outline_points(style.housing.opening, _UNDER_THE_BEZEL))
    if face.photo and style.scale:
        from dialforge.art.face.photo_face import add_photo  # it makes large grids as it loads

        add_photo(art, face, face.photo, style.scale)
        art.patches += stretches_of_marks(face, style.scale)
    else:
        _add_print(art, style, shown)
    if face.wear:
        add_wear(art, face, face.wear)
    return art


def _add_print(art: Artwork, style: Style, shown: tuple[float, ...]) -> None:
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
            taken.append(room_for(ornament.x, ornament.y, 1.7 * ornament.outer, 1.7 * ornament.outer))

    if face.major.shape != "none":
        art.raised = face.raised
        # A small dial may lie on a large one's disc.
        for number, dial in sorted(enumerate(style.dials), key=lambda numbered: -numbered[1].size):
            if dial.is_printed:
                taken += add_dial(art, face, dial, number, shown[number] if shown else None)
        art.raised = 0.0

    # Units come first, so they are never what gives way.
    is_full_dial = style.housing.opening.bottom >= _FULL_DIAL_BOTTOM and not style.layout
    units = [legend for legend in face.legends if legend.is_unit]
    for legend in units:
        add_legend(art, legend, taken, is_full_dial, may_move=not style.layout)
    for label in face.labels:
        add_label(art, label, taken)
    for legend in face.legends:
        if not legend.is_unit:
            add_legend(art, legend, taken, is_full_dial)
    for screw in face.screws:
        add_screw(art, screw, taken)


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
