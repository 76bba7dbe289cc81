"""Build the meshes of housings and settings, which are all the solids that a plate holds."""

import math
from functools import lru_cache

import numpy as np

from dialforge.art.outlines import outline_points, regular_corners, rounded_polygon
from dialforge.common.arrays import Array
from dialforge.common.space import rotation
from dialforge.engines.geometry.mesh import Mesh, bevelled, loft, stack_rings
from dialforge.spec.appearance import Setting
from dialforge.spec.material import Material
from dialforge.spec.spec import Scene
from dialforge.spec.style import Glass, Housing, Outline, Part, PartShape

_EDGE_RADIUS = 0.012
_BLOCK_EDGE_RADIUS = 1.5 * _EDGE_RADIUS  # of cylinders and prisms
_THREAD_PITCH = 0.045
_THREAD_ROOT = 0.86  # of a thread's radius
_MOST_THREAD_TURNS = 100
_CIRCLE = outline_points(Outline())[::3]


def opaque_solids(scene: Scene) -> list[tuple[Mesh, Material]]:
    """Return every solid of a scene but the face, the glass and the pointers."""
    return list(_solids_of(scene.housing, scene.setting))


@lru_cache(maxsize=8)  # the views of a group share them
def _solids_of(housing: Housing, setting: Setting) -> tuple[tuple[Mesh, Material], ...]:
    parts = tuple((_part_mesh(part), part.material) for part in setting.parts)
    if setting.is_vacant:
        return parts
    return *housing_solids(housing), *parts


def housing_solids(housing: Housing) -> list[tuple[Mesh, Material]]:
    """Return a housing's bezel, its body and then its fittings."""
    bezel = loft(bezel_rings(housing)), housing.bezel_material
    body = _body_mesh(housing), housing.body_material
    return [bezel, body, *((_part_mesh(part), part.material) for part in housing.fittings)]


def bezel_rings(housing: Housing) -> Array:
    """Return the bezel as rings of points, from its inner lip to its outer edge."""
    section = np.array(housing.profile) * (housing.bezel_width, housing.bezel_height)
    section = bevelled(section, math.inf if housing.smooth else _EDGE_RADIUS)
    rings = []
    for across, z in section:
        # The inner lip keeps the opening's shape and the outer edge the case's; the stretch between takes up the rest.
        blend = min(1.0, max(0.0, (across / housing.bezel_width - 0.25) / 0.55))
        inner, outer = outline_points(housing.opening, across), outline_points(housing.case, across)
        rings.append((inner + blend * (outer - inner), z))
    return stack_rings(rings)


def _body_mesh(housing: Housing) -> Mesh:
    """Return the case's body. It is tucked under the bezel, and closed at both ends so that no light leaks in."""
    wall = outline_points(housing.case, 0.88 * housing.bezel_width)
    axis = 0 * wall
    bezel_foot = housing.profile[-1][1] * housing.bezel_height
    front = min(-0.004, bezel_foot + 0.01)
    back = min(front - 0.01, -housing.body_depth)
    front_rings = [(axis, front), (wall, front), (wall, front - 0.002)]
    back_rings = [(wall, back + 0.002), (0.99 * wall, back), (axis, back)]
    return loft(stack_rings(front_rings + back_rings))


def face_mesh(housing: Housing) -> Mesh:
    """Return the face. It is a little larger than the opening, so that no gap shows under the bezel."""
    edge = outline_points(housing.opening, 0.005)
    return loft(stack_rings([(0 * edge, 0), (edge, 0)]))


def glass_mesh(housing: Housing, glass: Glass) -> Mesh:
    """Return the glass, as a dome whose edge is set into the bezel where that reaches its height."""
    across = next((x for x, z in housing.profile if z * housing.bezel_height >= glass.height), 0.0)
    edge = outline_points(housing.opening, min(across, 0.6) * housing.bezel_width + 0.003)
    middle = (edge.min(axis=0) + edge.max(axis=0)) / 2
    rings = [(middle + t * (edge - middle), glass.height + glass.dome * (1 - t * t)) for t in np.linspace(0, 1, 13)]
    return loft(stack_rings(rings))


def _part_mesh(part: Part) -> Mesh:
    local = _shape_mesh(part.shape, *(side / 2 for side in part.size))
    return Mesh(local.vertices @ rotation(part.rotation_deg).T + part.position, local.triangles)


def _shape_mesh(shape: PartShape, x: float, y: float, z: float) -> Mesh:
    """Return a shape about the origin. Here and below, it reaches x, y and z along the three axes."""
    if shape == "plane":
        return Mesh(np.array([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0)]), np.array([(0, 1, 2), (0, 2, 3)]))
    if shape in ("box", "hexagon"):
        return _prism(shape, x, y, z)
    if shape == "gable":
        return _gable(x, y, z)
    ellipse = _CIRCLE * (1, y / x)
    return loft(stack_rings((ellipse * radius, height) for radius, height in _round_section(shape, x, z)))


def _round_section(shape: PartShape, x: float, z: float) -> Array:
    """Return the radii and heights of the line that gives a round shape when it is spun about the z axis."""
    if shape == "dome":
        arc = [(x * math.sin(t), z * (2 * math.cos(t) - 1)) for t in np.linspace(0, math.pi / 2, 10)]
        return np.array([*arc, (0.98 * x, -z), (0, -z)])
    if shape == "cone":
        return bevelled(np.array([(0, z), (x, -z), (0, -z)]), _EDGE_RADIUS)
    if shape == "sphere":
        return np.array([(x * math.sin(t), z * math.cos(t)) for t in np.linspace(0, math.pi, 17)])
    if shape == "torus":
        return np.array([(x - z + z * math.sin(t), z * math.cos(t)) for t in np.linspace(0, 2 * math.pi, 17)])
    if shape == "thread":
        turns = min(_MOST_THREAD_TURNS, max(1, round(2 * z / _THREAD_PITCH)))
        heights = np.linspace(z, -z, 2 * turns + 1)
        side = [(x if index % 2 else x * _THREAD_ROOT, height) for index, height in enumerate(heights)]
        return bevelled(np.array([(0, z), *side, (0, -z)]), 0.004)
    cylinder = np.array([(0, z), (x, z), (x, -z), (0, -z)])
    return bevelled(cylinder, _BLOCK_EDGE_RADIUS)


def _gable(x: float, y: float, z: float) -> Mesh:
    """Return a triangular prism. Each corner is cut off by a hair, so that the sides are shaded flat."""
    corners = np.array([(0, y), (-x, -y), (x, -y)])
    neighbours = [(index - 1, (index + 1) % 3) for index in range(3)]
    edge = (corners[:, None] + 0.003 * (corners[neighbours] - corners[:, None])).reshape(-1, 2)
    scales_and_heights = [(0, z), (0.99, z), (1, 0.99 * z), (1, -z), (0, -z)]
    return loft(stack_rings((edge * scale, height) for scale, height in scales_and_heights))


def _prism(shape: PartShape, x: float, y: float, z: float) -> Mesh:
    """Return a box or a hexagonal prism with rounded edges."""
    edge = min(_BLOCK_EDGE_RADIUS, 0.4 * min(x, y, z))
    if shape == "box":
        corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (x - edge, y - edge)
    else:
        corners = regular_corners(6, x - edge)
    quarter = np.linspace(0, math.pi / 2, 4)
    rim = [(rounded_polygon(corners, edge * math.sin(t)), z - edge + edge * math.cos(t)) for t in quarter]
    axis = 0 * rim[0][0]
    front = [(axis, z), *rim]
    back = [(ring, -height) for ring, height in reversed(front)]
    return loft(stack_rings(front + back))
