"""Turn the solids of a place into meshes. They have few triangles, and smooth shading makes them look round."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.space import rotation
from dialforge.engines.geometry.mesh import Mesh, bevelled, loft, stack_rings, unit
from dialforge.spec.place import Solid, SolidShape

_MOST_PRISM_SIDES = 8
_SHARP_COSINE = math.cos(math.radians(50))  # a lathe's line has an edge where it turns by more than this
_BOX_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_BOX_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_QUAD_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)])
_LEAF = np.array([(-0.5, 0, 0), (0, -0.3, 0.08), (0.5, 0, 0), (0, 0.3, 0.08)])


def solid_mesh(solid: Solid) -> Mesh:
    """Return a solid with all of its copies, where they are in the place."""
    own = own_mesh(solid)
    turn = rotation(solid.rotation_deg).T
    meshes = []
    for copy in range(solid.copies):
        vertices = own.vertices
        if solid.ring:
            vertices = np.add(vertices, (solid.ring, 0, 0)) @ rotation((0, 0, 360 * copy / solid.copies)).T
        meshes.append(Mesh(vertices @ turn + solid.position + np.multiply(solid.every, copy), own.triangles))
    return joined(meshes)


def own_mesh(solid: Solid) -> Mesh:
    """Return one copy of a solid, about its own middle and along its own axes."""
    return _SHAPES[solid.shape](solid)


def joined(meshes: Iterable[Mesh]) -> Mesh:
    """Return one mesh that holds all of these."""
    vertices, triangles, count = [], [], 0
    for mesh in meshes:
        vertices.append(mesh.vertices)
        triangles.append(mesh.triangles + count)
        count += len(mesh.vertices)
    return Mesh(np.concatenate(vertices), np.concatenate(triangles))


def _quads(corners: Array) -> Mesh:
    """Return a mesh of quads that share no vertices, so that each is shaded flat."""
    firsts = 4 * np.arange(len(corners))[:, None, None]
    return Mesh(corners.reshape(-1, 3), (firsts + _QUAD_TRIANGLES).reshape(-1, 3))


def _box(solid: Solid) -> Mesh:
    if not solid.rounding:
        return _quads((_BOX_CORNERS * solid.size)[_BOX_QUADS])
    cut = min(solid.rounding, 0.45 * min(solid.size))
    x, y, z = np.multiply(solid.size, 0.5)
    signs = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 2, axis=0)
    inner = signs * (x - cut, y - cut)
    outer = inner + cut * np.array([(1, 0), (0, 1), (0, 1), (-1, 0), (-1, 0), (0, -1), (0, -1), (1, 0)])
    rings = [(0 * inner, z), (inner, z), (outer, z - cut), (outer, cut - z), (inner, -z), (0 * inner, -z)]
    return loft(stack_rings(rings))


def _turned(line: Array, solid: Solid) -> Mesh:
    """Turn a line of radii and heights about the z axis."""
    steps = unit(np.diff(line, axis=0))
    is_edge = np.concatenate([[False], (steps[1:] * steps[:-1]).sum(axis=1) < _SHARP_COSINE, [False]])
    # Two rings in one place share no normals.
    radii, heights = np.repeat(line, 1 + is_edge, axis=0).T[..., None]
    angles = 2 * np.pi * np.arange(solid.sides) / solid.sides
    rings = np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), axis=-1)
    mesh = loft(rings * solid.size)
    if solid.sides > _MOST_PRISM_SIDES:
        return mesh
    return Mesh(mesh.corners.reshape(-1, 3), np.arange(mesh.triangles.size).reshape(-1, 3))


def _cylinder(solid: Solid) -> Mesh:
    return _turned(np.array([(0, 0.5), (0.5, 0.5), (0.5, -0.5), (0, -0.5)]), solid)


def _sphere(solid: Solid) -> Mesh:
    angles = np.linspace(0, np.pi, solid.sides // 2 + 1)
    return _turned(0.5 * np.column_stack([np.sin(angles), np.cos(angles)]), solid)


def _torus(solid: Solid) -> Mesh:
    angles = np.linspace(2.5 * np.pi, 0.5 * np.pi, 11) + np.pi
    half_thickness = solid.size[2] / solid.size[0] / 2
    radii = 0.5 - half_thickness + half_thickness * np.cos(angles)
    return _turned(np.column_stack([radii, 0.5 * np.sin(angles)]), solid)


def _lathe(solid: Solid) -> Mesh:
    return _turned(np.array(solid.line), solid)


def _tube(solid: Solid) -> Mesh:
    line = np.array(solid.line)
    line = bevelled(line, solid.rounding) if solid.rounding else line
    points, radii = line[:, :3], line[:, 3]
    steps = unit(np.diff(points, axis=0))
    tangents = unit(np.vstack([steps[:1], steps[1:] + steps[:-1], steps[-1:]]))
    angles = 2 * np.pi * np.arange(solid.sides)[:, None] / solid.sides
    across = np.array([0.31, 0.52, 0.79])  # any direction that no tube starts along
    rings = []
    for point, tangent, radius in zip(points, tangents, radii, strict=True):
        # Each ring starts where the one before did, so that the skin does not twist.
        across = unit(across - (across @ tangent) * tangent)
        rings.append(point + radius * (np.cos(angles) * across + np.sin(angles) * np.cross(across, tangent)))
    first_cap, last_cap = (np.tile(point, (solid.sides, 1)) for point in (points[0], points[-1]))
    return loft(np.array([first_cap, rings[0], *rings, rings[-1], last_cap]) * solid.size)


def _leaves(solid: Solid) -> Mesh:
    """Scatter leaves in clumps through an ellipsoid."""
    rng = np.random.RandomState(round(1000 * np.abs(solid.position).sum()) % 2**31)
    count = solid.sides
    clumps = unit(rng.standard_normal((count // 24 + 1, 3))) * rng.uniform(0.15, 0.42, (count // 24 + 1, 1))
    middles = (clumps[rng.randint(len(clumps), size=count)] + 0.06 * rng.standard_normal((count, 3))) * solid.size
    along = unit(rng.standard_normal((count, 3)))
    across = unit(np.cross(along, rng.standard_normal((count, 3))))
    axes = np.stack([along, across, np.cross(along, across)], axis=1)
    return _quads(middles[:, None] + solid.rounding * _LEAF @ axes)


_SHAPES: dict[SolidShape, Callable[[Solid], Mesh]] = {
    "box": _box,
    "cylinder": _cylinder,
    "sphere": _sphere,
    "torus": _torus,
    "lathe": _lathe,
    "tube": _tube,
    "leaves": _leaves,
}
