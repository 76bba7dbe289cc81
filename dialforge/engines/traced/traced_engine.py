"""The part of the Blender engines that comes after the light: effects, the camera, and the legibility check."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from dialforge.art.scene.foreground import paint_night
from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.effects.effect import Effect
from dialforge.effects.stored import effects_in
from dialforge.engines.engine import Engine
from dialforge.engines.frame import Frame, Projection
from dialforge.engines.geometry.coverage import Coverage
from dialforge.engines.legibility.verdict import judge
from dialforge.engines.traced.canvases import DialCanvas
from dialforge.engines.traced.exposure import expose
from dialforge.engines.traced.lens_view import LensView
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.engines.traced.part_mask import part_mask
from dialforge.spec.appearance import Appearance
from dialforge.spec.spec import Spec


class TracedEngine(Engine):
    """An engine that gives linear light, as both Blender engines do. This class makes the picture from it."""

    @abstractmethod
    def light(self, spec: Spec) -> LitScene:
        """Return the light that reaches the camera, before any effect."""

    def render(self, spec: Spec) -> Frame:
        return through_lens(*self.judged(spec))

    def render_if_readable(self, spec: Spec) -> Frame | str:
        frame, view = self.judged(spec)
        return frame.verdict.fault or through_lens(frame, view)

    def judged(self, spec: Spec) -> tuple[Frame, LensView | None]:
        """Return a Frame with its verdict and its labels, and the lens that its pixels have yet to pass through."""
        if spec.is_flat:
            raise InputError("This Spec is a flat drawing, which Blender cannot build. Use the synclock engine.")
        if spec.appearance.shot:
            raise InputError("This Spec is a whole scene, which only the plates engine makes.")
        scene = self.light(spec)
        pixels = develop(spec, scene)
        occlusion = scene.hidden_share()
        box = scene.camera.box_of(spec.style.housing)
        check = partial(judge, spec, scene)
        mask_through = partial(part_mask, spec, scene, scene.hidden_pixels())
        if spec.appearance.lens is None:
            projection = Projection(scene.camera.matrix)
            frame = Frame(spec, pixels, projection, box, check(pixels), occlusion)
            frame = replace(frame, recheck=check, pointer_mask=partial(_as_mask, scene.pointers))
            return replace(frame, part_mask=partial(mask_through, projection, None)), None

        # The lens only ever enlarges, so the picture is judged before it. What it cuts off counts as hidden.
        view = LensView.of(spec.appearance.lens, spec.size, box)
        if not view.holds(box):
            scene.hide(view.left_out())
        projection, box = view.carry_labels(scene.camera, spec.style.housing)
        mask = partial(mask_through, projection, view)
        return Frame(spec, pixels, projection, box, check(pixels), occlusion, part_mask=mask), view


def through_lens(frame: Frame, view: LensView | None) -> Frame:
    """Return a Frame whose pixels have passed through its lens, as its labels have already."""
    return replace(frame, pixels=view.apply(frame.pixels)) if view else frame


def develop(spec: Spec, scene: LitScene) -> Array:
    """Paint a Spec's effects on its light, and return the 8-bit picture as it is before the lens."""
    look = spec.appearance
    effects = effects_in(look)
    canvas = DialCanvas(spec, scene)
    canvas.add_liquid()
    if look.light.night:
        with canvas.over_the_dial() as sheet:
            paint_night(sheet, look.light.night)
    for effect, data in effects.items():
        effect.paint_light(data, canvas)
    if canvas.hidden is not None:
        scene.hide(canvas.hidden)
    return exposed(canvas.radiance, look, effects)


def exposed(radiance: Array, look: Appearance, effects: Mapping[Effect[Any, Any], Any]) -> Array:
    """Return the 8-bit picture of some light, with what the effects then paint on it."""
    pixels = expose(radiance, look.grade, look.sensor)
    for effect, data in effects.items():
        pixels = effect.paint_picture(data, pixels)
    return pixels


def _as_mask(pointers: Coverage) -> Array:
    mask: Array = np.concatenate([[0], pointers.alpha]).astype(np.float32)[pointers.slot]
    return mask
