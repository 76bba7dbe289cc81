"""Make the Frame of a whole scene from the plate of its view."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.effects.effect import Effect, LightCanvas
from dialforge.effects.stored import effects_in
from dialforge.engines.frame import Frame, Projection, Verdict
from dialforge.engines.geometry.camera import Camera, framed, view_camera
from dialforge.engines.light import LUMINANCE
from dialforge.engines.plates.shading import shade
from dialforge.engines.scenes import compositing
from dialforge.engines.scenes.compositing import Cutout
from dialforge.engines.scenes.place_plate import PlacePlate
from dialforge.engines.scenes.sightings import Sighting
from dialforge.engines.traced.canvases import DialCanvas, PictureCanvas
from dialforge.engines.traced.lens_view import LensView
from dialforge.engines.traced.traced_engine import exposed
from dialforge.spec.place import Shot
from dialforge.spec.spec import Spec

_USUAL_PHOTO_BRIGHTNESS = 0.22
_COLOR_MATCH = 0.35  # how far the layers take on a photograph's mean colour, most of which is not its light's


def photograph_place(spec: Spec, plate: PlacePlate) -> tuple[Frame, LensView | None]:
    """Return a Frame with the labels of all its instruments, and the lens that its pixels have yet to pass through."""
    look = spec.appearance
    shot = look.shot
    assert shot
    camera = framed(view_camera(shot.view), spec)
    effects = effects_in(look)
    # The effects of the whole picture must not depend on which instrument is asked about.
    whole = replace(spec, style=replace(spec.style, housing=replace(spec.style.housing, glow=0.0)))
    canvas = PictureCanvas(whole, *compositing.empty_place(plate, camera, shot))
    _paint(effects, "behind", canvas)
    topmost, sightings = _add_layers(canvas.radiance, spec, shot, plate, camera)
    _paint(effects, "picture", canvas)
    pixels = exposed(canvas.radiance, look, effects)

    whole_box = (0.0, 0.0, float(spec.size[0]), float(spec.size[1]))
    lens = LensView.of(look.lens, spec.size, whole_box) if look.lens else None
    covers = [cover for cover in (canvas.hidden, lens.left_out() if lens else None) if cover is not None]
    seen = []
    for number, sighting in sightings.items():
        hidden = topmost[sighting.in_window] > number
        for cover in covers:
            hidden |= cover[sighting.in_window] > 0
        sighting.scene.hide(hidden.view(np.uint8))
        labels = sighting.labels(pixels, camera, lens)
        if labels.visibility or labels.layer == shot.layer:
            seen.append((labels, sighting))
    seen.sort(key=lambda pair: pair[0].box[0] + pair[0].box[2])

    # These labels stand if there is no instrument, or if nothing of the asked one is in the view.
    verdict = Verdict((0.0,) * len(spec.style.pointers), None if shot.layer is None else "instrument out of view")
    own_camera = camera.seen_from(shot.view.instrument(shot.layer or 0).mount)
    box = own_camera.box_of(spec.style.housing)
    frame = Frame(spec, pixels, Projection(own_camera.matrix), box, verdict, visibility=0.0)
    frame = replace(frame, instruments=tuple(labels for labels, _ in seen), part_mask=partial(_mask, spec, seen, lens))
    asked = next((labels for labels in frame.instruments if labels.layer == shot.layer), None)
    return frame.about(asked) if asked else frame, lens


def _paint(effects: dict[Effect[Any, Any], Any], where: str, canvas: LightCanvas) -> None:
    for effect, data in effects.items():
        if effect.where == where:
            effect.paint_light(data, canvas)


def _add_layers(
    radiance: Array, spec: Spec, shot: Shot, plate: PlacePlate, camera: Camera
) -> tuple[Array, dict[int, Sighting]]:
    """Add a picture's layers to the light of its empty place. They are numbered from the farthest, which is 1.

    Return the number of the layer that shows at each pixel, and the instruments by their numbers.
    """
    view = shot.view
    specs = spec.about_each_instrument()
    distances = {
        layer: float((view.layers[layer].middle - camera.position) @ camera.axes[2]) for layer in (*specs, *shot.props)
    }
    layers = sorted((layer for layer in distances if layer in plate.layers), key=distances.__getitem__, reverse=True)
    gain = _matching_gain(radiance) if spec.appearance.backdrop and spec.appearance.backdrop.file else np.ones(3)
    for layer in layers:
        compositing.cast_shadow(radiance, plate.layers[layer], camera)
    compositing.defocus(radiance, plate, camera, shot)

    topmost = np.zeros(radiance.shape[:2], np.uint8)
    sightings = {}
    for number, layer in enumerate(layers, 1):
        own_plate = plate.layers[layer]
        blur_px = shot.blur_px(distances[layer], spec.size)
        window = compositing.window_of(own_plate.camera, camera, math.ceil(blur_px))
        if window is None:
            continue
        if layer in specs:
            mounted = view.instrument(layer)
            own_camera, plate_camera = (
                one.seen_from(mounted.mount) for one in (camera.cropped(window, 1), own_plate.camera)
            )
            scene = shade(specs[layer], own_camera, own_plate.plate, plate_camera)
            glass = DialCanvas(specs[layer], scene)
            glass.add_liquid()
            _paint(effects_in(specs[layer].appearance), "glass", glass)
            sightings[number] = Sighting(specs[layer], scene, window, own_plate, mounted, blur_px)
            assert scene.gaps is not None
            cutout = Cutout(window, glass.radiance, scene.gaps)
        else:
            cutout = compositing.prop_cutout(own_plate, camera, window)
        compositing.lay_over(radiance, topmost, cutout.blurred(blur_px), number, gain)
    return topmost, sightings


def _matching_gain(photograph: Array) -> Array:
    """Return the factors that bring traced layers towards the colour and the brightness of a photograph."""
    mean = np.array(cv2.mean(photograph)[:3]) + 1e-3
    brightness = float(mean @ LUMINANCE)
    gain: Array = np.clip((mean / brightness) ** _COLOR_MATCH, 0.7, 1.3)
    return gain * min(1.15, max(0.55, (brightness / _USUAL_PHOTO_BRIGHTNESS) ** _COLOR_MATCH))


def _mask(spec: Spec, seen: list[tuple[Frame, Sighting]], lens: LensView | None) -> Array:
    mask = np.zeros((spec.size[1], spec.size[0], 3), np.uint8)
    for number, (labels, sighting) in enumerate(seen, 1):
        sighting.add_to_mask(mask, number, labels, lens)
    return mask
