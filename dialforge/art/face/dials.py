"""Lay out each dial of a face at its own place and size."""

import skia

from dialforge.art.canvas import Artwork, brush
from dialforge.art.face.drum_print import add_drum
from dialforge.art.face.line_print import add_line_scale, add_tube
from dialforge.art.face.scale_print import add_scale
from dialforge.art.patch import Patch
from dialforge.spec.face import Face
from dialforge.spec.quantity import DRUM_HALF_WIDTH, LARGEST_SMALL_DIAL, TUBE_OVERHANG, Dial


def add_dial(art: Artwork, face: Face, dial: Dial, number: int, shown: float | None) -> list[Patch]:
    """Add one of a style's dials, and return the room that it takes. Only a drum needs the value that it shows."""
    is_in_place = dial.centre == (0, 0) and dial.size == 1
    own = Artwork(face.ground, art.layers if is_in_place else [], raised=art.raised / dial.size)
    add = _ADDERS[dial.scale.path if dial.scale else "arc"]
    taken = add(own, face.with_look(dial.look) if dial.look else face, dial, shown)
    taken += [patch for patch in own.patches if patch.text]
    if is_in_place and not number:
        art.patches += own.patches
        return taken
    if not is_in_place:
        art.place(own, dial.centre, dial.size)
    art.patches += (patch.placed(dial.centre, dial.size, number) for patch in own.patches)
    return [patch.placed(dial.centre, dial.size, number) for patch in taken]


def room_for(x: float, y: float, width: float, height: float, turn_deg: float = 0.0) -> Patch:
    """Return a patch that only keeps other print away."""
    return Patch("marks", x, y, width, height, turn_deg, detail=0.0)


def _add_round(art: Artwork, face: Face, dial: Dial, _: float | None) -> list[Patch]:
    look = dial.look
    if look and look.fill:
        art.fill(skia.Path.Circle(0, 0, 1.04), look.fill)
    if look and look.ring and dial.scale:
        radius = face.radius - face.major.length if face.numerals.outside else face.radius
        ring = skia.Path()
        # Skia measures from the x axis towards y, which is up here.
        ring.addArc(skia.Rect(-radius, -radius, radius, radius), 90 - dial.scale.start_deg, -dial.scale.sweep_deg)
        art.layers.append((ring, brush(face.ink, line=look.ring)))
    taken = []
    if dial.other:
        # This artwork shares the layers, but not the patches, because a reader needs none of its own.
        unread = Artwork(face.ground, art.layers)
        add_scale(unread, face.with_look(dial.other), dial.other.scale)
        art.patches += _as_other_numerals(unread)
    add_scale(art, face, dial.scale)
    if dial.size <= LARGEST_SMALL_DIAL:
        taken.append(room_for(0, 0, 1.8, 1.8))
    return taken


def _add_line(art: Artwork, face: Face, dial: Dial, _: float | None) -> list[Patch]:
    scale, look = dial.scale, dial.look
    assert scale and look
    add_tube(art, scale, look)
    add_line_scale(art, face, scale, look.ring, look.is_mirrored)
    width = 2 * (abs(face.radius) + face.major.length)
    taken = [room_for(0, 0, width, scale.length, scale.start_deg)]
    if look.fill:
        taken.append(room_for(0, 0, 2 * abs(face.radius), scale.length + 2 * TUBE_OVERHANG, scale.start_deg))
    if dial.other:
        unread = Artwork(face.ground, art.layers)
        add_line_scale(unread, face.with_look(dial.other), dial.other.scale, look.ring)
        art.patches += _as_other_numerals(unread)
    return taken


def _as_other_numerals(unread: Artwork) -> list[Patch]:
    return [patch._replace(kind="other_numeral") for patch in unread.patches if patch.kind == "numeral"]


def _add_drum(art: Artwork, face: Face, dial: Dial, shown: float | None) -> list[Patch]:
    assert dial.scale and dial.look and dial.look.fill
    add_drum(art, face, dial.look.fill, None if shown is None else round(shown / dial.scale.step, 4))
    return [room_for(0, 0, 2 * DRUM_HALF_WIDTH, 2)]


_ADDERS = {"arc": _add_round, "line": _add_line, "drum": _add_drum}
