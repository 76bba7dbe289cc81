"""Build a scene's lights, and list those that are too small for a probe render to find.

The probe is a small fisheye render from the dial's middle. With the list, it tells what light reaches the pointers.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.space import rotation
from dialforge.engines.blender.materials import Nodes, glowing_material
from dialforge.engines.blender.objects import DIAL_TO_WORLD, add_mesh, add_object, axes_along, loose_triangles, place
from dialforge.engines.blender.session import pixels_of
from dialforge.engines.geometry.camera import scene_camera
from dialforge.engines.geometry.mesh import unit
from dialforge.engines.light import LUMINANCE, Sources, blackbody, lamp_direction, reflectance
from dialforge.spec.light import Glare, Lamp, Light
from dialforge.spec.resources import hdri_path
from dialforge.spec.spec import Scene
from dialforge.spec.style import Vector

_LAMP_DISTANCE = 9.0
_PROBE_PEAK = 6.0  # times the HDRI's mean; anything brighter is listed rather than probed
_SKY_MODEL = "SINGLE_SCATTERING" if bpy.app.version >= (5, 0) else "NISHITA"  # one model, under two names
_SKY_SCALE = 0.2  # brings Cycles' sky to a mean near 1
_GROUND_COLOR = (0.5, 0.46, 0.4, 1.0)
_FULL_GLARE = 0.55  # the veil on the glass at glare 1, where white paper is 1
_SHARP_PEAK = 100  # an HDRI that keeps a higher peak has a sun, which Cycles needs a finer map to find

# An HDRI is summed over a coarse grid of latitudes and longitudes.
_GRID_ROWS, _GRID_COLUMNS = 128, 256
_LATITUDES = ((0.5 - (np.arange(_GRID_ROWS) + 0.5) / _GRID_ROWS) * math.pi)[:, None]
_LONGITUDES = (0.5 - (np.arange(_GRID_COLUMNS) + 0.5) / _GRID_COLUMNS) * 2 * math.pi
_CELL_SOLID_ANGLES = np.cos(_LATITUDES) * (math.pi / _GRID_ROWS) * (2 * math.pi / _GRID_COLUMNS)
_CELL_SPREAD = 5e-5


class Lighting:
    """A scene's sky, sun and lamps in Blender. `listed` holds the sources that a probe would miss."""

    def __init__(self, light: Light, middle: Vector = (0, 0, 0), lamp_distance: float = _LAMP_DISTANCE) -> None:
        world = bpy.context.scene.world = bpy.data.worlds.new("world")
        # Left to itself, Cycles maps the whole HDRI for sampling, which takes longer than a small render.
        world.cycles.sampling_method = "MANUAL"
        world.cycles.sample_map_resolution = 512 if light.hdri and light.peak > _SHARP_PEAK else 128
        self._nodes = Nodes(world)
        self._cap_socket: Any = None
        self._probe_cap = 0.0
        listed = []
        if light.hdri:
            listed.append(self._add_hdri(light, light.hdri))
        else:
            self._add_sky(light)
        if light.sun:
            listed.append(_add_sun(light.sun))
        listed += [_add_lamp(lamp, middle, lamp_distance) for lamp in light.lamps]
        self.listed = Sources.join(*listed)

    @contextmanager
    def without_listed(self) -> Iterator[None]:
        """Cap the HDRI, so that a camera sees only the light that `listed` leaves out."""
        if self._cap_socket is None:
            yield
            return
        usual = tuple(self._cap_socket.default_value)
        self._cap_socket.default_value = (self._probe_cap,) * 3
        yield
        self._cap_socket.default_value = usual

    def _set_background(self, color: Any, strength: float) -> None:
        self._nodes.add("OutputWorld", {0: self._nodes.out("Background", {0: color, 1: strength})})

    def _add_hdri(self, light: Light, file_name: str) -> Sources:
        """Light the scene with an HDRI, and return the part of its light that is too bright to be probed."""
        image = bpy.data.images.load(str(hdri_path(file_name)))
        pixels = np.maximum(pixels_of(image), 0)
        cap = light.peak * _mean_luminance(pixels)
        pixels = np.minimum(pixels, cap)
        mean = _mean_luminance(pixels)
        self._probe_cap = min(cap, _PROBE_PEAK * mean)

        nodes = self._nodes
        turn = math.radians(light.hdri_turn_deg)
        turned = nodes.out("Mapping", {"Vector": nodes.out("TexCoord"), "Rotation": (0, 0, turn)})
        color = nodes.out("TexEnvironment", {"Vector": turned}, image=image)
        capped = nodes.add("VectorMath", {0: color, 1: (cap,) * 3}, operation="MINIMUM")
        self._cap_socket = capped.inputs[1]
        self._set_background(capped.outputs[0], light.ambient / mean)

        excess = _sum_by_cell(np.maximum(pixels - self._probe_cap, 0)).reshape(-1, 3)
        energy = excess * light.ambient / mean / math.pi
        return Sources(_cell_directions(turn), energy, np.full(len(energy), _CELL_SPREAD))

    def _add_sky(self, light: Light) -> None:
        """Light the scene with a physical sky over plain ground. The sun itself is a lamp."""
        assert light.sun
        nodes = self._nodes
        x, y, z = DIAL_TO_WORLD @ lamp_direction(light.sun)
        position = {"sun_elevation": math.asin(z), "sun_rotation": math.atan2(x, y)}
        sky = nodes.out("TexSky", None, sky_type=_SKY_MODEL, sun_disc=False, altitude=0, **position)
        scaled = nodes.out("VectorMath", {0: sky, "Scale": _SKY_SCALE}, operation="SCALE")
        height = nodes.add("SeparateXYZ", {0: nodes.out("TexCoord")}).outputs["Z"]
        above_horizon = nodes.out("MapRange", {0: height, 1: -0.02, 2: 0.03})
        self._set_background(nodes.out("MixRGB", {0: above_horizon, 1: _GROUND_COLOR, 2: scaled}), light.ambient)


def _sum_by_cell(hdri: Array) -> Array:
    """Return an HDRI's radiance times solid angle, for each cell of the grid."""
    small = cv2.resize(hdri, (_GRID_COLUMNS, _GRID_ROWS), interpolation=cv2.INTER_AREA)
    sums: Array = small * _CELL_SOLID_ANGLES[..., None]
    return sums


def _mean_luminance(hdri: Array) -> float:
    return float(_sum_by_cell(hdri).sum(axis=(0, 1)) @ LUMINANCE) / (4 * math.pi)


def _cell_directions(turn: float) -> Array:
    """Return where the grid's cells lie in the dial's frame, when the HDRI is turned by so many radians."""
    longitudes = _LONGITUDES - turn
    level = np.cos(_LATITUDES)
    xyz = np.broadcast_arrays(level * np.cos(longitudes), level * np.sin(longitudes), np.sin(_LATITUDES))
    directions: Array = np.stack(xyz, axis=-1).reshape(-1, 3) @ DIAL_TO_WORLD
    return directions


def _add_light(kind: str, lamp: Lamp, energy: float, position: Array) -> tuple[Any, Sources]:
    """Add a light that points at the dial. Return its Blender data, and the light as a source."""
    color = blackbody(lamp.kelvin)
    direction = lamp_direction(lamp)
    data = bpy.data.lights.new("lamp", kind)
    data.energy = energy
    data.color = color.tolist()
    light = add_object(data)
    light.visible_camera = False
    place(light, axes_along(direction), position)
    spread = math.radians(lamp.size_deg / 2) ** 2 / 2
    return data, Sources(direction[None], lamp.strength * color[None], np.array([spread]))


def _add_sun(lamp: Lamp) -> Sources:
    data, source = _add_light("SUN", lamp, lamp.strength * math.pi, lamp_direction(lamp) * _LAMP_DISTANCE)
    data.angle = math.radians(lamp.size_deg)
    return source


def _add_lamp(lamp: Lamp, middle: Vector, distance: float) -> Sources:
    radius = distance * math.tan(math.radians(lamp.size_deg / 2))
    # A disc of P watts gives P / (pi (d^2 + r^2)) on its axis.
    watts = lamp.strength * math.pi**2 * (distance**2 + radius**2)
    data, source = _add_light("AREA", lamp, watts, lamp_direction(lamp) * distance + middle)
    data.shape = "DISK"
    data.size = 2 * radius
    return source


def add_glare(scene: Scene, white: float) -> list[Sources]:
    """Hang bright panes where the glass mirrors them into the camera, and return their light.

    `white` is how bright paper is on the face.
    """
    glare = scene.light.glare
    glass = scene.housing.glass
    if not glare.strength or not glass:
        return []
    eye = scene_camera(scene).position
    spot = np.array([glare.x, max(glare.y, 0.2 - scene.housing.opening.bottom), glass.height])
    outwards = unit((spot - eye) * (1, 1, -1))
    radiance = glare.strength * _FULL_GLARE * white / reflectance(scene, outwards[2])

    # The panes are as far from the glass as the camera is, so they show at half their size.
    distance = float(np.linalg.norm(spot - eye))
    axes = axes_along(-outwards) @ rotation((0, 0, glare.turn_deg))
    middles, half_size = _lay_out_panes(glare)
    centres = middles @ axes.T + spot + distance * outwards
    two_triangles = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * half_size
    corners = (centres[:, None] + two_triangles @ axes.T).reshape(-1, 3, 3)
    panes = add_mesh(loose_triangles(corners), glowing_material((radiance,) * 3), smooth=False)
    panes.visible_camera = panes.visible_shadow = False

    solid_angle = 4 * half_size[0] * half_size[1] / (centres**2).sum(axis=1)
    energy = np.repeat(radiance * solid_angle[:, None] / math.pi, 3, axis=1)
    spread = (half_size**2).sum() / 3 / distance**2
    return [Sources(unit(centres), energy, np.full(len(centres), spread))]


def _lay_out_panes(glare: Glare) -> tuple[Array, Array]:
    """Return the middles of a window's panes in its own plane, and half of a pane's size. Bars run between them."""
    pitch = 2 * glare.width / glare.panes
    rows = min(glare.panes, 2)
    middles = [
        ((column + 0.5) * pitch - glare.width, ((row + 0.5) / rows * 2 - 1) * glare.height, 0)
        for column in range(glare.panes)
        for row in range(rows)
    ]
    return np.array(middles), np.array([0.46 * pitch, 0.94 * glare.height / rows, 0])
