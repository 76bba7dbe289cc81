"""Path-trace a scene's light, and make its plate.

The scene is traced once in full, with a grey face and no glass. Two small passes then tell what the glass adds, and how
much of the light round the face comes from the face. Each of them takes the Studio further apart.
"""

import math

import bpy
import numpy as np

from dialforge.common.arrays import Array
from dialforge.engines.blender.materials import glowing_face_material, mirror_material
from dialforge.engines.blender.objects import add_sheet
from dialforge.engines.blender.studio import Studio
from dialforge.engines.blender.tracer import Denoiser
from dialforge.engines.geometry.camera import Camera, plate_camera
from dialforge.engines.geometry.relief import HeightMap
from dialforge.engines.geometry.solids import glass_mesh
from dialforge.engines.light import head_on_reflectance, reflectance
from dialforge.engines.plates.cache import StoredPlate
from dialforge.engines.plates.plate import pack_plate
from dialforge.engines.plates.separation import FACE_GREY, SHRINK, GlassPass, separate
from dialforge.runtime.devices import Device
from dialforge.spec.spec import Scene

# A plate has no print, pointers or glass, so it needs fewer samples than a whole frame, and a lighter denoiser.
_SHARE_OF_SAMPLES = 1 / 2
_DENOISER = Denoiser(quality="BALANCED", prefilter="FAST")
_FACE_RADIANCE = 1e5  # beside a face that is this bright, whatever else glows is nothing


def bake(scene: Scene, detail: float, device: Device) -> StoredPlate:
    """Return the plate of a scene, at `detail` times the resolution of its frames."""
    samples = math.ceil(scene.samples * _SHARE_OF_SAMPLES)
    camera = plate_camera(scene, detail)
    window = camera.pixel_window(camera.box_of(scene.housing))
    small_camera = camera.cropped(window, SHRINK)
    heights = HeightMap(scene, camera)

    studio = Studio(scene, device)
    studio.paint_face(FACE_GREY)
    lit, _ = studio.photograph(camera, samples, _DENOISER)
    glass = None
    if scene.glass:
        mesh = glass_mesh(scene.housing, scene.glass)
        sheet = add_sheet(mesh, mirror_material(head_on_reflectance(scene), scene.glass.roughness))
        mirrored = reflectance(scene, float(camera.position[2]) / camera.distance)
        glass = GlassPass(_trace_veil(studio, sheet, small_camera, samples), heights.share_seen_through(mesh), mirrored)
        bpy.data.objects.remove(sheet)
    spill = _trace_spill(studio, small_camera, samples)

    relief = heights.relief()
    # Cycles' own alpha is not denoised, and would leave outlines ragged.
    gaps = heights.gaps() if scene.setting.is_open else None
    return pack_plate(separate(lit, spill, glass, window, relief.cover), gaps, relief, studio.sources)


def _trace_veil(studio: Studio, sheet: bpy.types.Object, camera: Camera, samples: int) -> Array:
    """Return what a sheet of glass mirrors, as exposed and premultiplied RGBA."""
    others = [one for one in bpy.data.objects if one != sheet]
    for other in others:
        other.is_holdout = True
    veil = studio.trace(camera, samples, _DENOISER, is_clear=True)
    for other in others:
        other.is_holdout = False
    veil[..., :3] *= studio.exposure.astype(np.float32)
    return veil


def _trace_spill(studio: Studio, camera: Camera, samples: int) -> Array:
    """Return the share of the face's own light that the solids round it send to the camera, in RGB."""
    bpy.data.batch_remove([*bpy.data.lights, *bpy.data.worlds])
    studio.face.data.materials[0] = glowing_face_material(_FACE_RADIANCE)
    studio.face.is_holdout = True
    bpy.context.scene.cycles.max_bounces = 0
    spill: Array = studio.trace(camera, samples, is_clear=True)[..., :3] / np.float32(_FACE_RADIANCE)
    return spill
