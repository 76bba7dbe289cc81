"""Where in the picture is a pointer's tip?"""

import math
from types import MappingProxyType

from dialforge.answers.forms.numbers import POINT_GRID, POINT_TOLERANCE
from dialforge.common.streams import Stream
from dialforge.questions.task import Point, PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording
from dialforge.spec.spec import Spec

_ROLES = ("hour", "minute", "needle")
_LEAST_CLEARANCE_DEG = 10  # any nearer, and another pointer may lie over the tip


class TipTask(Task):
    """Asks for a tip that can be seen, in coordinates that do not change when the picture is resized."""

    rules = ("clock", "gauge", "compass")
    placeholders = MappingProxyType(
        {"prompt": ("pointer", "grid"), "which": ("pointer",), "place": ("x", "y", "grid"), **dict.fromkeys(_ROLES, ())}
    )

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        spec = sight.spec
        role = stream.pick(spec.style.rule.read_roles)
        pointer = wording.say(self, role)
        prompt = wording.say(self, "prompt", pointer=pointer, grid=POINT_GRID)
        if spec.status != "ok":
            return PosedQuestion(prompt, "", [])
        is_repainted = spec.diffusion is not None and spec.diffusion.pointers == "painted"
        if role not in sight.pointers or is_repainted or _is_crowded(spec, role):
            return None
        x, y = _on_grid(sight.pointers[role].tip)
        # The mistake is to take the other hand, or else the hub. If both would count as right, the dial is too small.
        others = [place.tip for name, place in sight.pointers.items() if name in spec.style.rule.read_roles]
        rivals = map(_on_grid, [*others, sight.pointers[role].pivot])
        rival = next((point for point in rivals if math.dist(point, (x, y)) > 2 * POINT_TOLERANCE), None)
        if rival is None:
            return None
        steps = [wording.say(self, "which", pointer=pointer), wording.say(self, "place", x=x, y=y, grid=POINT_GRID)]
        return PosedQuestion(prompt, str((x, y)), steps, mistake=str(rival))


def _on_grid(point: Point) -> tuple[int, int]:
    return round(POINT_GRID * point[0]), round(POINT_GRID * point[1])


def _is_crowded(spec: Spec, role: str) -> bool:
    """Return whether a pointer that reaches as far as this one lies along it."""
    asked = next(indicator for indicator in spec.indicators if indicator.pointer.role == role and indicator.is_read)
    return any(
        other is not asked
        and other.pivot == asked.pivot
        and other.pointer.length >= asked.pointer.length
        and abs((other.angle_deg - asked.angle_deg + 180) % 360 - 180) < _LEAST_CLEARANCE_DEG
        for other in spec.indicators
    )
