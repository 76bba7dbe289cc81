"""Set a Scene up in Blender, and photograph it. Both Blender engines do so here, so they cannot drift apart."""

import math
from typing import Any, NamedTuple

import bpy
import numpy as np

from dialforge.art.decals import DECALS
from dialforge.art.outlines import FACE_REACH
from dialforge.common.arrays import Array
from dialforge.engines.blender.lighting import Lighting, add_glare
from dialforge.engines.blender.materials import face_material, glass_materials, solid_material, unlit_material
from dialforge.engines.blender.objects import add_mesh, add_object, add_sheet, box_uv, decal_uv, loose_triangles, place
from dialforge.engines.blender.session import new_image, quietly, render_pixels, use_device
from dialforge.engines.geometry.camera import NEAR_CLIP, SENSOR_MM, Camera
from dialforge.engines.geometry.mesh import Mesh
from dialforge.engines.geometry.movement import Movement
from dialforge.engines.geometry.solids import face_mesh, glass_mesh, opaque_solids
from dialforge.engines.light import LUMINANCE, Sources, auto_exposure, head_on_reflectance
from dialforge.runtime.devices import Device
from dialforge.spec.material import Material
from dialforge.spec.spec import Scene

_WHITE_FACE = 0.8  # the albedo that a face has until it is painted
_PROBE_SIDE = 24
_PROBE_SAMPLES = 32
_PROBE_HEIGHT = 0.03
# Light is merged into one source for each cell of a grid that is this many cells across.
_PROBED_CELLS = 6
_LISTED_CELLS = 9
_FAR_CLIP = 5000
_SHEET_GAP = 0.001  # between the two sheets of the glass
_DATA_KINDS = ("objects", "meshes", "materials", "lights", "cameras", "worlds", "images")


class Denoiser(NamedTuple):
    """Settings of Open Image Denoise."""

    quality: str  # chooses how large its network is
    prefilter: str  # ACCURATE denoises the guide images too, which takes twice as long


class Studio:
    """A Scene as Blender holds it, at first without its glass.

    A process has one Blender scene, so a new Studio replaces the one before.
    """

    current: "Studio | None" = None

    def __init__(self, scene: Scene, device: Device) -> None:
        self.scene = scene
        self._blender = _empty_scene(device)
        Studio.current = self
        self._blender.cycles.seed = int(scene.id[:7], 16)
        self._camera = self._blender.camera = add_object(bpy.data.cameras.new("camera"))
        self._movement: list[Any] = []
        solids = opaque_solids(scene)
        self._add_solids([(mesh, material) for mesh, material in solids if not material.unlit])
        self.face = self._add_face()
        self.exposure, self.sources = self._add_lights()
        # These shine in the camera's own units, which the exposure has only now fixed.
        self._add_solids([(mesh, material) for mesh, material in solids if material.unlit])
        self._glow = scene.housing.glow / self.exposure if scene.housing.glow else None

    def paint_face(self, albedo: float | Array) -> None:
        """Give the face a grey level, or a square picture that reaches FACE_REACH from the middle."""
        grey_or_image = albedo if isinstance(albedo, float) else new_image(albedo)
        self.face.data.materials[0] = face_material(grey_or_image, self._glow)

    def set_movement(self, movement: Movement) -> None:
        """Replace the pointers and their hubs."""
        bpy.data.batch_remove(self._movement)
        self._movement = [
            add_mesh(loose_triangles(movement.corners[movement.owner == owner]), self._material(source), smooth=False)
            for owner, source in enumerate(movement.materials)
        ]

    def add_glass(self) -> None:
        """Add glass that mirrors and can be seen through, if the housing has any."""
        if not (glass := self.scene.glass):
            return
        mesh = glass_mesh(self.scene.housing, glass)
        materials = glass_materials(head_on_reflectance(self.scene), glass.roughness)
        for material, drop in zip(materials, (0, _SHEET_GAP), strict=True):
            add_sheet(Mesh(mesh.vertices - (0, 0, drop), mesh.triangles), material)

    def photograph(self, camera: Camera, samples: int, denoiser: Denoiser) -> tuple[Array, Array]:
        """Return exposed linear RGB, and alpha, which has one channel if the setting is open and otherwise none."""
        pixels = self.trace(camera, samples, denoiser, is_clear=self.scene.setting.is_open)
        pixels[..., :3] *= self.exposure.astype(np.float32)
        return pixels[..., :3], pixels[..., 3:]

    def trace(self, camera: Camera, samples: int, denoiser: Denoiser | None = None, *, is_clear: bool) -> Array:
        """Return linear RGB before exposure. If the background `is_clear`, it is premultiplied RGBA."""
        self._aim(camera)
        cycles = self._blender.cycles
        cycles.use_denoising = denoiser is not None
        if denoiser:
            cycles.denoising_quality, cycles.denoising_prefilter = denoiser
        self._blender.render.film_transparent = is_clear
        return self._render(camera.size, samples)

    def _material(self, source: Material) -> Any:
        return unlit_material(source, self.exposure) if source.unlit else solid_material(source)

    def _add_solids(self, solids: list[tuple[Mesh, Material]]) -> None:
        distinct = dict.fromkeys(source for _, source in solids)
        materials = {source: self._material(source) for source in distinct}
        for mesh, source in solids:
            uv = decal_uv(mesh) if source.pattern in DECALS else box_uv(mesh, source.repeat)
            add_mesh(mesh, materials[source], smooth=True, uv=None if source.pattern == "none" else uv)

    def _add_face(self) -> Any:
        mesh = face_mesh(self.scene.housing)
        uv = mesh.corners[..., :2] / (2 * FACE_REACH) + 0.5
        face = add_mesh(mesh, face_material(_WHITE_FACE), smooth=False, uv=uv)
        face.hide_render = self.scene.setting.is_vacant
        return face

    def _add_lights(self) -> tuple[Array, Sources]:
        """Light the scene. Return the camera's exposure, and the light at the dial's middle at that exposure."""
        lighting = Lighting(self.scene.light)
        with lighting.without_listed():
            sources = Sources.join(self._probe().merged(_PROBED_CELLS), lighting.listed.merged(_LISTED_CELLS))
        white = float(sources.on_face.sum(axis=0) @ LUMINANCE)
        sources = Sources.join(sources, *add_glare(self.scene, white))
        exposure = auto_exposure(sources.on_face.sum(axis=0)) * (1 - self.scene.housing.glow)
        return exposure, sources.scaled(exposure)

    def _probe(self) -> Sources:
        """Render what the dial's middle sees through a fisheye lens, and return each pixel as a source."""
        lens = self._camera.data
        lens.type = "PANO"
        lens.panorama_type = "FISHEYE_EQUIDISTANT"
        lens.fisheye_fov = math.pi
        lens.clip_start = 1e-3
        place(self._camera, np.diag([-1.0, 1.0, -1.0]), np.array([0, 0, _PROBE_HEIGHT]))
        self._blender.cycles.use_denoising = False
        radiance = self._render((_PROBE_SIDE, _PROBE_SIDE), _PROBE_SAMPLES).reshape(-1, 3)

        down, across = (np.mgrid[:_PROBE_SIDE, :_PROBE_SIDE].reshape(2, -1) + 0.5) / _PROBE_SIDE * 2 - 1
        angle = np.hypot(across, down) * math.pi / 2  # from the dial's axis
        shrink = np.sin(angle) / angle  # a pixel far from the axis sees less of the sky
        direction = np.column_stack([-across * shrink * math.pi / 2, -down * shrink * math.pi / 2, np.cos(angle)])
        pixel_angle = math.pi / _PROBE_SIDE
        energy = radiance * (pixel_angle**2 * shrink / math.pi)[:, None]
        return Sources(direction, energy, np.full(len(angle), pixel_angle**2 / 6))

    def _aim(self, camera: Camera) -> None:
        """Make Blender's camera match ours."""
        width, height = camera.size
        lens = self._camera.data
        lens.type = "PERSP"
        lens.sensor_fit = "HORIZONTAL"
        lens.sensor_width = SENSOR_MM
        lens.lens = camera.focal_px / width * SENSOR_MM
        lens.clip_start, lens.clip_end = NEAR_CLIP, _FAR_CLIP
        lens.shift_x = (width / 2 - camera.centre[0]) / width
        lens.shift_y = (camera.centre[1] - height / 2) / width
        place(self._camera, camera.axes.T * (1, -1, -1), camera.position)

    def _render(self, size: tuple[int, int], samples: int) -> Array:
        self._blender.render.resolution_x, self._blender.render.resolution_y = size
        self._blender.cycles.samples = samples
        bpy.data.orphans_purge(do_recursive=True)
        return render_pixels(self._blender)


def _empty_scene(device: Device) -> Any:
    """Remove everything from Blender's scene, and return it ready to render."""
    if Studio.current is None:
        with quietly():
            bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    # Switching persistent data off frees what Cycles kept, so no picture depends on the scene before it.
    scene.render.use_persistent_data = False
    bpy.data.batch_remove([block for kind in _DATA_KINDS for block in getattr(bpy.data, kind)])
    _set_up_output(scene.render)
    with quietly():  # Blender 5 warns of each GPU driver that it does not find
        _set_up_cycles(scene.cycles)
    use_device(scene, device)
    return scene


def _set_up_output(render: Any) -> None:
    render.engine = "CYCLES"
    render.use_persistent_data = True
    render.resolution_percentage = 100
    render.use_border = render.use_compositing = render.use_sequencer = render.film_transparent = False
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.exr_codec = "NONE"
    render.image_settings.color_depth = "32"
    render.image_settings.color_mode = "RGBA"


def _set_up_cycles(cycles: Any) -> None:
    cycles.max_bounces = 3
    cycles.diffuse_bounces = 2
    cycles.glossy_bounces = 3
    cycles.transparent_max_bounces = 8
    # Rays dimmed between the sheets of the glass must not be ended early.
    cycles.min_transparent_bounces = 2
    cycles.min_light_bounces = 1
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.use_adaptive_sampling = cycles.use_light_tree = cycles.use_auto_tile = False
    cycles.sampling_pattern = "TABULATED_SOBOL"
    cycles.denoiser = "OPENIMAGEDENOISE"
    # Each pixel is the plain mean over its own square, as in the 2D rasterisers.
    cycles.pixel_filter_type = "BOX"
