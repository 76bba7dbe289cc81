"""Shade one frame from a plate."""

import numpy as np
from numpy import float32

from dialforge.art.face.artwork import artwork_of
from dialforge.engines.geometry.camera import Camera, pixel_map
from dialforge.engines.geometry.movement import build_movement
from dialforge.engines.light import LUMINANCE, reflectance
from dialforge.engines.plates.face_light import light_face
from dialforge.engines.plates.plate import Plate
from dialforge.engines.plates.pointer_light import facet_colors
from dialforge.engines.plates.pointer_pixels import add_pointers, rasterise_pointers, shade_each_other
from dialforge.engines.plates.shadows import shadow_maps
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.spec.spec import Spec

_INK_SHARE = 0.1  # of a typical face; it tints what the bezel mirrors


def shade(spec: Spec, camera: Camera, plate: Plate, plate_camera: Camera) -> LitScene:
    """Return the light that a camera sees of a Spec: its own face and pointers, lit by the plate of its scene."""
    to_plate = pixel_map(camera, plate_camera)
    movement = build_movement(spec)
    artwork = artwork_of(spec)
    albedo = artwork.paint(camera.homography, camera.size)
    face = spec.style.face
    mean_albedo = np.array(face.ground) * (1 - _INK_SHARE) + np.array(face.ink) * _INK_SHARE

    through_glass = 1 - reflectance(spec.scene, float(camera.position[2]) / camera.distance)
    lights = plate.shadows
    glow = spec.style.housing.glow
    face_colors = np.zeros((4, 4), float32)
    face_colors[:, :3] = (
        mean_albedo,
        lights.key * through_glass,
        lights.soft * through_glass,
        [glow * through_glass] * 3,
    )
    width, height = camera.size
    channels = np.empty(3 * height * width + 1, float32)  # `light_face` writes one number too many
    gaps = np.empty((height, width if plate.is_open else 0), float32)
    window = camera.pixel_window(camera.box_of(spec.style.housing), margin=2)
    key_shadow, soft_shadow = shadow_maps(movement, lights, camera)
    light_face(
        channels,
        gaps,
        plate.base,
        plate.gain,
        to_plate.astype(float32),
        window,
        albedo,
        face_colors,
        key_shadow,
        soft_shadow,
    )
    radiance = channels[:-1].reshape(height, width, 3)

    irradiance = lights.key + lights.soft + glow
    colors = facet_colors(movement, plate.sources, mean_albedo * irradiance, camera.position) * through_glass
    pointers = rasterise_pointers(movement, colors, camera)
    shade_each_other(pointers, movement, lights, camera)
    add_pointers(radiance, pointers, movement, plate, to_plate, float(irradiance @ LUMINANCE) * through_glass)
    open_gaps = gaps if plate.is_open else None
    return LitScene(radiance, camera, artwork, albedo, movement, pointers, plate.relief, to_plate, open_gaps)
