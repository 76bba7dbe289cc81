"""Hold Blender's scene, and trace it with our cameras."""

import math
from typing import Any, NamedTuple

import bpy
import numpy as np

from dialforge.common.arrays import Array
from dialforge.engines.blender.objects import add_object, place
from dialforge.engines.blender.session import quietly, render_pixels, use_device
from dialforge.engines.geometry.camera import NEAR_CLIP, Camera, Window
from dialforge.engines.light import PROBE_SIDE, Sources
from dialforge.runtime.devices import Device
from dialforge.spec.appearance import SENSOR_MM

PROBE_HEIGHT = 0.03  # above a face, in dial radii
_PROBE_SAMPLES = 32
_FAR_CLIP = 5000
_DATA_KINDS = ("objects", "meshes", "materials", "lights", "cameras", "worlds", "images")


class Denoiser(NamedTuple):
    """Settings of Open Image Denoise."""

    quality: str  # chooses how large its network is
    prefilter: str  # ACCURATE denoises the guide images too, which takes twice as long


class Tracer:
    """Blender's scene, which is empty at first. A process has only one, so a new Tracer replaces the one before."""

    current: "Tracer | None" = None

    def __init__(self, plate_id: str, device: Device) -> None:
        self._blender = _empty_scene(device)
        Tracer.current = self
        self._blender.cycles.seed = int(plate_id[:7], 16)
        self._camera = self._blender.camera = add_object(bpy.data.cameras.new("camera"))

    def trace(
        self,
        camera: Camera,
        samples: int,
        denoiser: Denoiser | None = None,
        *,
        is_clear: bool,
        window: Window | None = None,
    ) -> Array:
        """Return linear RGB before exposure. If the background `is_clear`, it is premultiplied RGBA.

        The pixels of a `window` get the random numbers that they have in the whole picture, and so the same noise.
        """
        self._aim(camera)
        cycles = self._blender.cycles
        cycles.use_denoising = denoiser is not None
        if denoiser:
            cycles.denoising_quality, cycles.denoising_prefilter = denoiser
        self._blender.render.film_transparent = is_clear
        return self._render(camera.size, samples, window)

    def probe(self, axes: Array, position: Array) -> Sources:
        """Render what a dial's middle sees through a fisheye lens, and return each pixel as a source.

        The dial's axes are the columns of `axes`, and the sources are in its space.
        """
        lens = self._camera.data
        lens.type = "PANO"
        lens.panorama_type = "FISHEYE_EQUIDISTANT"
        lens.fisheye_fov = math.pi
        lens.clip_start = 1e-3
        place(self._camera, axes * (-1, 1, -1), position)
        self._blender.cycles.use_denoising = self._blender.render.film_transparent = False
        radiance = self._render((PROBE_SIDE, PROBE_SIDE), _PROBE_SAMPLES).reshape(-1, 3)

        down, across = (np.mgrid[:PROBE_SIDE, :PROBE_SIDE].reshape(2, -1) + 0.5) / PROBE_SIDE * 2 - 1
        angle = np.hypot(across, down) * math.pi / 2  # from the dial's axis
        shrink = np.sin(angle) / angle  # a pixel far from the axis sees less of the sky
        direction = np.column_stack([-across * shrink * math.pi / 2, -down * shrink * math.pi / 2, np.cos(angle)])
        pixel_angle = math.pi / PROBE_SIDE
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

    def _render(self, size: tuple[int, int], samples: int, window: Window | None = None) -> Array:
        render = self._blender.render
        render.resolution_x, render.resolution_y = width, height = size
        render.use_border = render.use_crop_to_border = window is not None
        if window:
            left, top, right, bottom = window
            # Blender counts from the bottom, and rounds down.
            render.border_min_x, render.border_max_x = ((x + 0.25) / width for x in (left, right))
            render.border_min_y, render.border_max_y = ((height - y + 0.25) / height for y in (bottom, top))
        self._blender.cycles.samples = samples
        bpy.data.orphans_purge(do_recursive=True)
        return render_pixels(self._blender)


def _empty_scene(device: Device) -> Any:
    """Remove everything from Blender's scene, and return it ready to render."""
    if Tracer.current is None:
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
