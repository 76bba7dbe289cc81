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
    of_dials = [marks_of(spec.style, number)[1] for number in range(len(spec.style.dials))]
    ends = np.cumsum([len(on_face) for on_face in of_dials])
    marks = np.column_stack([np.concatenate(of_dials), np.full(ends[-1], _MARK_HEIGHT)])
    pivots = [(*indicator.pivot, indicator.pointer.height) for indicator in spec.indicators]
    *hidden_marks, hidden_pivots = np.split(_are_covered(np.vstack([marks, *pivots]), scene), ends)
    for patch in faint_patches:
        if patch.kind == "marks":
            x, y = of_dials[patch.dial].T
            hidden_marks[patch.dial] |= np.hypot(x - patch.x, y - patch.y) <= 0.55 * patch.width
    return HiddenPoints(
        pivots=hidden_pivots.tolist(),
        tips=[not sight.tip_shows for sight in sights],
        ticks=[of_dial.tolist() for of_dial in hidden_marks],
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
