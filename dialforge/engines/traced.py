"""The Blender engines: a renderer's light, then the camera."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dialforge.arrays import Array
from dialforge.engines.effects import develop
from dialforge.engines.frame import Renderer
from dialforge.engines.geometry.coverage import Coverage
from dialforge.engines.legibility import judge
from dialforge.engines.photo import ExactEngine, Layout, Sketch
from dialforge.errors import InputError
from dialforge.sampling.spec import Spec


class TracedEngine(ExactEngine):
    def __init__(self, renderer: Renderer) -> None:
        self.renderer = renderer

    def prepare(self, specs: Sequence[Spec]) -> None:
        self.renderer.prepare(specs)

    def sketch(self, spec: Spec) -> Sketch:
        if spec.is_flat:
            raise InputError("This Spec is a flat drawing, which Blender cannot build. Use the synclock engine.")
        frame = self.renderer.render(spec)
        drawing, camera = frame.drawing, frame.drawing.camera
        layout = Layout(camera.matrix, camera.box_of(spec.style.housing))
        pixels = develop(frame.radiance, spec.appearance)
        return Sketch(pixels, layout, partial(judge, spec, drawing), partial(_matte, drawing.pointers))


def _matte(pointers: Coverage) -> Array:
    matte: Array = np.concatenate([[0], pointers.alpha]).astype(np.float32)[pointers.slot]
    return matte
