"""Find which of a row's labelled points cannot be seen in the finished picture."""

from collections.abc import Sequence

import numpy as np

from dialforge.art.patch import Patch
from dialforge.common.arrays import Array, kernel
from dialforge.engines.frame import HiddenPoints
from dialforge.engines.geometry.marks import marks_of
from dialforge.engines.geometry.movement import direction
from dialforge.engines.geometry.relief import HEIGHT_LEVELS, solid_height
from dialforge.engines.legibility.visibility import PointerSight
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.spec.spec import Spec

_MARK_HEIGHT = 0.01  # in dial radii: what is no higher than this is the face itself


def find_hidden_points(
    spec: Spec, scene: LitScene, sights: Sequence[PointerSight], faint_patches: Sequence[Patch]
) -> HiddenPoints:
    """Find the points that are behind something, or lost in glare, darkness or blur. A pointer hides nothing."""
    _, on_face = marks_of(spec.style)
    marks = np.column_stack([on_face, np.full(len(on_face), _MARK_HEIGHT)])
    pivots = [(*indicator.pivot, indicator.pointer.height) for indicator in spec.indicators]
    is_covered = _are_covered(np.vstack([marks, *pivots]), scene)
    is_hidden_mark = is_covered[: len(marks)]
    for patch in faint_patches:
        if patch.kind == "marks" and patch.dial == 0:
            is_hidden_mark |= np.hypot(marks[:, 0] - patch.x, marks[:, 1] - patch.y) <= 0.55 * patch.width
    return HiddenPoints(
        pivots=is_covered[len(marks) :].tolist(),
        tips=[not sight.tip_shows for sight in sights],
        ticks=is_hidden_mark.tolist(),
    )


def covered_tips(spec: Spec, scene: LitScene) -> list[bool]:
    """Return whether each pointer's very tip is out of the picture, or behind something."""
    tips = [
        (*(np.array(direction(one.angle_deg)) * one.pointer.length + one.pivot), one.pointer.height)
        for one in spec.indicators
    ]
    covered: list[bool] = _are_covered(np.array(tips).reshape(-1, 3), scene).tolist()
    return covered


def _are_covered(points: Array, scene: LitScene) -> Array:
    """Return whether each point in the dial's space is out of the picture, or behind an obstacle or a solid."""
    is_covered = np.ones(len(points), bool)
    pixels = scene.camera.project(points)
    _look_up_cover(is_covered, pixels, points, scene.hidden_pixels(), scene.relief.height, scene.to_relief)
    return is_covered


@kernel
def _look_up_cover(out: Array, pixels: Array, points: Array, hidden: Array, relief: Array, to_relief: Array) -> None:
    rows, columns = hidden.shape
    for index in range(len(pixels)):
        x, y = pixels[index, 0], pixels[index, 1]
        if 0 <= x < columns and 0 <= y < rows and not hidden[int(y), int(x)]:
            out[index] = solid_height(relief, to_relief, x, y) > points[index, 2] * HEIGHT_LEVELS
