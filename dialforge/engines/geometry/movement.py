"""Build pointers as 3D meshes. Cycles path-traces these very triangles, and the plates engine rasterises them.

"Movement" is the clockmakers' word for the parts that move. Here those are the pointers, with their hubs.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dialforge.art.outlines import pointer_pieces
from dialforge.common.arrays import Array, kernel
from dialforge.engines.geometry.mesh import loft, stack_rings
from dialforge.spec.material import Material
from dialforge.spec.quantity import Dial
from dialforge.spec.spec import Indicator, Spec
from dialforge.spec.style import Pointer

_THICKNESS = 0.006
_CHAMFER = 0.0035
_MAX_RIDGE = 0.008
# A shorter pointer is thinner in proportion. Seen aslant, a stubby one's side would otherwise turn its outline.
_LENGTH_AT_FULL_THICKNESS = 0.35
_LEAST_THICKNESS_SHARE = 0.3
# Pieces of one pointer overlap, and a path tracer shades coincident faces black.
_STAGGER = 0.0002
_CIRCLE = np.array([(math.cos(angle), math.sin(angle)) for angle in np.arange(16) * math.pi / 8])
_CAP_SECTION = ((0, 1), (0.5, 0.9), (0.85, 0.55), (1, 0))
_CAP = loft(stack_rings((_CIRCLE * radius, z) for radius, z in _CAP_SECTION)).corners
_ARBOR = loft(stack_rings((_CIRCLE[::2], z) for z in (1, 0))).corners
# These are the points round one half of a pointer's cross-section. A strip of its skin runs from one to the next.
_HOLE_FOOT, _CREST, _SHOULDER, _EDGE, _OUTER_FOOT = range(5)


@dataclass(frozen=True, eq=False)
class Movement:
    """All the parts that a plate leaves out, as triangles ordered from the glass down to the face."""

    corners: Array
    owner: Array  # each triangle's index into the style's pointers; the hub comes after them
    is_top: Array  # the top faces alone make up the outline, and so the shadow
    heights: Array  # of each pointer above the face
    materials: tuple[Material, ...]
    pieces: tuple[list[Array], ...]  # each pointer's outline


def direction(angle_deg: float) -> tuple[float, float]:
    """Return the unit vector at an angle clockwise from up, which is that angle's sine and cosine."""
    return math.sin(math.radians(angle_deg)), math.cos(math.radians(angle_deg))


class _Piece(NamedTuple):
    """Triangles that share their entries in a Movement's other arrays."""

    corners: Array
    owner: int
    is_top: bool = False


def build_movement(spec: Spec) -> Movement:
    """Build the pointers of a Spec where they stand, with a hub on each dial."""
    style = spec.style
    outlines = tuple(pointer_pieces(indicator.pointer) for indicator in spec.indicators)
    hub_owner = len(style.pointers)
    pieces: list[_Piece] = []
    arbors: dict[tuple[float, float], Array] = {}

    def add_hub(dial: Dial, top_pointer: Pointer | None) -> None:
        radius = style.hub.radius if dial.hub is None else dial.hub
        cap, arbors[dial.centre] = _hub(radius, dial.centre, top_pointer)
        pieces.append(_Piece(cap, hub_owner))

    if not style.pointers:
        add_hub(style.dials[0], None)
    for index, indicator in reversed(list(enumerate(spec.indicators))):
        dial = style.dial_of(indicator.pointer)
        if dial.centre not in arbors and dial.hub != 0:
            add_hub(dial, indicator.pointer)
        corners, top_count = _pointer_triangles(indicator, outlines[index])
        pieces += [_Piece(corners[:top_count], index, is_top=True), _Piece(corners[top_count:], index)]
    pieces += [_Piece(arbor, hub_owner) for arbor in arbors.values()]

    counts = [len(piece.corners) for piece in pieces]
    return Movement(
        corners=np.concatenate([piece.corners for piece in pieces]),
        owner=np.repeat([piece.owner for piece in pieces], counts),
        is_top=np.repeat([piece.is_top for piece in pieces], counts),
        heights=np.array([pointer.height for pointer in style.pointers], float),
        materials=(*(pointer.material for pointer in style.pointers), style.hub.material),
        pieces=outlines,
    )


def _hub(radius: float, pivot: tuple[float, float], top_pointer: Pointer | None) -> tuple[Array, Array]:
    """Return the triangles of the cap that sits on a dial's top pointer, and those of the arbor under it."""
    top = top_pointer.height + _THICKNESS / 2 if top_pointer else _THICKNESS
    cap_height = min(0.012, 0.4 * radius)
    if top_pointer and top_pointer.ridge:
        cap_height += _MAX_RIDGE
    cap = _CAP * (radius, radius, cap_height) + (*pivot, top)
    arbor = _ARBOR * (0.6 * radius, 0.6 * radius, top - _THICKNESS) + (*pivot, 0.0)
    return cap, arbor


def _pointer_triangles(indicator: Indicator, outline: list[Array]) -> tuple[Array, int]:
    """Return a pointer's triangles, and how many of the first are top faces."""
    pieces = outline[::-1]
    ends = np.cumsum([len(piece) for piece in pieces])
    pointer = indicator.pointer
    sin, cos = direction(indicator.angle_deg)
    corners, top_count = _extrude(np.concatenate(pieces), ends, pointer.height, pointer.ridge, sin, cos)
    if pointer.length < _LENGTH_AT_FULL_THICKNESS:
        share = max(_LEAST_THICKNESS_SHARE, pointer.length / _LENGTH_AT_FULL_THICKNESS)
        corners[..., 2] = pointer.height + share * (corners[..., 2] - pointer.height)
    if any(indicator.pivot):
        corners[..., :2] += indicator.pivot
    return corners, top_count


@kernel
def _section_point(point: int, outer: float, hole: float, ridge: float) -> tuple[float, float]:
    """Return the x and z of a point of the cross-section, given the half-widths of the pointer and of its piercing."""
    chamfer = min(_CHAMFER, 0.4 * (outer - hole))
    if point == _HOLE_FOOT:
        return hole, -_THICKNESS / 2
    if point == _CREST:
        return hole, _THICKNESS / 2 + min(_MAX_RIDGE, ridge * (outer - hole - chamfer))
    if point == _SHOULDER:
        return outer - chamfer, _THICKNESS / 2
    if point == _EDGE:
        return outer, _THICKNESS / 2 - 0.5 * chamfer
    return outer, -_THICKNESS / 2


@kernel
def _extrude(stations: Array, ends: Array, height: float, ridge: float, sin: float, cos: float) -> tuple[Array, int]:
    """Return the triangles of a pointer whose pieces end at these stations, and how many of the first are top faces."""
    corners = np.empty((16 * (len(stations) + len(ends)), 3, 3))
    quad = np.empty((4, 3))
    count = top_count = 0
    # The first round makes the top faces and the second the walls. A strip is named by the point where it starts.
    for strips in ((_CREST, _SHOULDER), (_EDGE, _HOLE_FOOT)):
        top_count = count
        for piece in range(len(ends)):
            first = ends[piece - 1] if piece else 0
            last = ends[piece] - 1
            piece_ridge = ridge if piece else 0.0  # the collar comes first, and is flat
            lift = height + _STAGGER * (len(ends) - 1 - piece)
            # One more station of no width at each end closes the piece.
            for station in range(first - 1, last + 1):
                for strip in strips:
                    for side in (1.0, -1.0):
                        for corner in range(4):
                            wanted = station + corner // 2
                            nearest = min(last, max(first, wanted))
                            y, outer, hole = stations[nearest, 0], stations[nearest, 1], stations[nearest, 2]
                            if not first <= wanted <= last:
                                outer = hole = 0.0
                            point = strip + 1 if corner in (1, 2) else strip
                            x, z = _section_point(point, outer, hole, piece_ridge)
                            slot = corner if side > 0 else 3 - corner  # a mirror image runs the other way round
                            quad[slot, 0] = side * x * cos + y * sin
                            quad[slot, 1] = y * cos - side * x * sin
                            quad[slot, 2] = lift + z
                        is_pierced = stations[max(first, station), 2] + stations[min(last, station + 1), 2] > 0
                        if strip != _HOLE_FOOT or is_pierced:
                            count = _add_quad(corners, count, quad)
    return corners[:count], top_count


@kernel
def _add_quad(corners: Array, count: int, quad: Array) -> int:
    """Append those of a quad's two triangles that have an area, and return the new count."""
    for second in (1, 2):
        for axis in range(3):
            corners[count, 0, axis] = quad[0, axis]
            corners[count, 1, axis] = quad[second, axis]
            corners[count, 2, axis] = quad[second + 1, axis]
        x, y, z = facet_normal(corners[count])
        if x * x + y * y + z * z > 1e-16:
            count += 1
    return count


@kernel
def facet_normal(triangle: Array) -> tuple[float, float, float]:
    """Return a triangle's normal, with a length of twice its area."""
    ax, ay, az = triangle[1, 0] - triangle[0, 0], triangle[1, 1] - triangle[0, 1], triangle[1, 2] - triangle[0, 2]
    bx, by, bz = triangle[2, 0] - triangle[0, 0], triangle[2, 1] - triangle[0, 1], triangle[2, 2] - triangle[0, 2]
    return ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
