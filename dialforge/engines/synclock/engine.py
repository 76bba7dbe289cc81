"""The synclock engine. Shapes are warped before they are drawn, which is faster and sharper than warping a picture."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from dialforge.arrays import Array
from dialforge.engines.photo import ExactEngine, Layout, Sketch
from dialforge.engines.synclock.degrade import degrade
from dialforge.engines.synclock.painting import paint, paint_matte
from dialforge.engines.synclock.shapes import body_outline
from dialforge.engines.synclock.sight import judge
from dialforge.errors import InputError
from dialforge.sampling.appearance import Flat
from dialforge.sampling.draw_flat_style import BODY_RADIUS_PX, CANVAS_PX
from dialforge.sampling.spec import Spec

_PLAIN = Flat(background=(0.4, 0.4, 0.4))


class SynClockEngine(ExactEngine):
    def prepare(self, specs: Sequence[Spec]) -> None:
        """Clocks share nothing."""

    def sketch(self, spec: Spec) -> Sketch:
        if spec.style.scale:
            raise InputError("The synclock engine draws clocks only. Use plates or cycles for gauges.")
        flat = spec.appearance.flat or _PLAIN
        layout = _layout(spec)
        pixels = degrade(paint(spec, flat, layout), spec.appearance, flat)
        return Sketch(pixels, layout, partial(judge, spec, layout), partial(paint_matte, spec, layout))


def _layout(spec: Spec) -> Layout:
    homography = _homography(spec)
    # Nothing has a height in a flat drawing.
    matrix = np.zeros((3, 4))
    matrix[:, [0, 1, 3]] = homography
    housing = spec.style.housing
    edge = Layout(matrix, ()).project(body_outline(housing.case, housing.bezel_width))
    return Layout(matrix, (*edge.min(axis=0).tolist(), *edge.max(axis=0).tolist()))


def _homography(spec: Spec) -> Array:
    flat, (width, height) = spec.appearance.flat, spec.size
    if flat is None:
        from dialforge.engines.geometry.camera import frame_camera

        return frame_camera(spec).homography
    side = min(width, height)
    corners = (np.array(flat.corners) - 0.5) * side + (width / 2, height / 2)
    reach = (1 + spec.style.housing.bezel_width) * CANVAS_PX / 2 / BODY_RADIUS_PX
    on_dial = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * reach
    return cv2.getPerspectiveTransform(on_dial.astype(np.float32), corners.astype(np.float32))
