"""Run the synclock engine. It warps shapes before it paints them, which is faster and sharper than warping pixels."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.engines.engine import Engine
from dialforge.engines.frame import Frame, Projection
from dialforge.engines.registry import EngineOptions
from dialforge.engines.synclock.degrade import degrade
from dialforge.engines.synclock.flat_verdict import Probes, judge_flat, place_probes
from dialforge.engines.synclock.painting import Fill, lay_out, paint, paint_pointer_mask
from dialforge.engines.synclock.shapes import body_outline
from dialforge.sampling.flat.flat_style import BODY_RADIUS_PX, CANVAS_PX
from dialforge.spec.appearance import Flat
from dialforge.spec.spec import Spec

_PLAIN = Flat(background=(0.4, 0.4, 0.4))


class _Geometry(NamedTuple):
    """All that is worked out before a pixel is painted."""

    spec: Spec  # held, so that no other Spec can take its id
    projection: Projection
    box: tuple[float, ...]
    fills: list[Fill]
    probes: Probes


class SynClockEngine(Engine):
    """Paints flat clocks with OpenCV."""

    def __init__(self) -> None:
        self._ready: dict[int, _Geometry] = {}

    def prepare(self, specs: Sequence[Spec]) -> None:
        """Work out the geometry of all these Specs."""
        # Each picture pushes the interpreter out of the processor's cache, so all geometry is done before any.
        self._ready = {id(spec): _geometry(spec) for spec in specs}

    def render(self, spec: Spec) -> Frame:
        """Paint a Spec's clock, and judge the picture."""
        prepared = self._ready.pop(id(spec), None)
        _, projection, box, fills, probes = prepared or _geometry(spec)
        flat = spec.appearance.flat or _PLAIN
        pixels = degrade(paint(fills, flat, spec.size), spec.appearance, flat)
        check = partial(judge_flat, spec, probes)
        mask = partial(paint_pointer_mask, spec, projection)
        return Frame(spec, pixels, projection, box, check(pixels), recheck=check, pointer_mask=mask)


def open_engine(options: EngineOptions) -> SynClockEngine:
    """Start the synclock engine."""
    return SynClockEngine()


def _geometry(spec: Spec) -> _Geometry:
    if spec.style.scale or spec.style.layout:
        raise InputError("The synclock engine draws clocks only, with one dial. Use plates or cycles for gauges.")
    # Nothing has a height in a flat picture.
    matrix = np.zeros((3, 4))
    matrix[:, [0, 1, 3]] = _homography(spec)
    projection = Projection(matrix)
    housing = spec.style.housing
    edge = projection.project(body_outline(housing.case, housing.bezel_width))
    box = (*edge.min(axis=0).tolist(), *edge.max(axis=0).tolist())
    fills = lay_out(spec, spec.appearance.flat or _PLAIN, projection)
    return _Geometry(spec, projection, box, fills, place_probes(spec, projection, box))


def _homography(spec: Spec) -> Array:
    """Return the map from the dial's plane to pixels."""
    flat = spec.appearance.flat
    if flat is None:
        from dialforge.engines.geometry.camera import frame_camera

        return frame_camera(spec).homography
    width, height = spec.size
    side = min(width, height)
    corners = (np.array(flat.corners) - 0.5) * side + (width / 2, height / 2)
    reach = (1 + spec.style.housing.bezel_width) * CANVAS_PX / 2 / BODY_RADIUS_PX
    corners_on_dial = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * reach
    return cv2.getPerspectiveTransform(corners_on_dial.astype(np.float32), corners.astype(np.float32))
