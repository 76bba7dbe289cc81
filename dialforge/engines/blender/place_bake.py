"""Path-trace a view of a place, and make its plate.

The place is traced once, empty. Each layer is then put into it alone, and traced within a small window. What differs
there is the layer itself, lit by the place, and the shadow that it casts.
"""

import math

import numpy as np

from dialforge.common.arrays import Array
from dialforge.engines.blender.place_studio import PlaceStudio
from dialforge.engines.blender.tracer import Denoiser
from dialforge.engines.geometry.camera import view_camera
from dialforge.engines.geometry.depth_map import DepthMap
from dialforge.engines.light import LUMINANCE, auto_exposure
from dialforge.engines.plates.cache import StoredPlate
from dialforge.engines.scenes.layer_light import TracedLayer, find_layer
from dialforge.engines.scenes.place_plate import pack_place
from dialforge.runtime.devices import Device
from dialforge.spec.place import PAINTS, View

_SHARE_OF_SAMPLES = 1 / 2
_DENOISER = Denoiser(quality="FAST", prefilter="FAST")
_MOST_PIXELS_IN_FINE_DETAIL = 1200**2
_BRIGHT_PERCENTILE = 80
_MOST_BRIGHTNESS = 1.3  # of that percentile of the place, where white paper on a face would be 1
_LEAST_BRIGHTNESS = 0.45
_MOST_LIFT = 1.35  # more would bleach the faces


def bake_view(view: View, detail: float, device: Device) -> StoredPlate:
    """Return the plate of a view, at `detail` times the resolution of its pictures."""
    samples = math.ceil(view.samples * _SHARE_OF_SAMPLES)
    camera = view_camera(view, detail)
    studio = PlaceStudio(view, device)
    depths = DepthMap.empty(camera, 3 if math.prod(camera.size) <= _MOST_PIXELS_IN_FINE_DETAIL else 2)
    for paint in range(PAINTS + 1):
        painted = (mesh for mesh, prop in zip(studio.meshes, view.props, strict=True) if prop.paint == paint)
        depths.add(painted, 1 + paint)
    seen = {number: found for number, meshes in enumerate(studio.layers) if (found := find_layer(meshes, depths))}
    lights = studio.light_on_dials([number for number in seen if view.layers[number].instrument])

    is_clear = view.beyond == "backdrop"
    empty = studio.trace(camera, samples, _DENOISER, is_clear=is_clear)[..., :3]
    layers = {}
    for number, found in seen.items():
        with studio.showing(number):
            lit = studio.trace(camera, samples, _DENOISER, is_clear=is_clear, window=found.shadow_window)[..., :3]
        layers[number] = TracedLayer(found, lit, empty)
    exposure = _meter(empty, [layers[number] for number in lights])
    stored = pack_place(view, empty * exposure, depths)
    for number, layer in layers.items():
        packed = layer.packed(view, number, exposure, lights.get(number))
        stored |= {f"{number}.{name}": array for name, array in packed.items()}
    return stored


def _meter(empty: Array, instruments: list[TracedLayer]) -> Array:
    """Return the exposure for the dials' faces, with less for a place that is bright and more for a dark one."""
    on_faces = [light for layer in instruments if (light := layer.light_on_face()) is not None]
    exposure = auto_exposure(np.median(on_faces, axis=0) if on_faces else 4 * empty.mean(axis=(0, 1)))
    brightness = np.percentile(empty[::4, ::4] @ (exposure * LUMINANCE), _BRIGHT_PERCENTILE)
    lift = min(_MOST_LIFT, max(1.0, _LEAST_BRIGHTNESS / max(brightness, 1e-6)))
    metered: Array = exposure * lift * _MOST_BRIGHTNESS / max(_MOST_BRIGHTNESS, brightness)
    return metered.astype(np.float32)
