"""What does each instrument of a scene read?"""

from collections.abc import Sequence
from itertools import pairwise
from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.questions.naming import Shown
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording

_MOST_INSTRUMENTS = 6


def are_in_a_row(shown: Sequence[Shown]) -> bool:
    """Return whether there are several instruments, and anyone would count them from the left in this order."""
    are_apart = all(left.is_clear_of(right, 0) for left, right in pairwise(shown))
    return len(shown) > 1 and are_apart and all(one.is_plain for one in shown)


class ReadAllTask(Task):
    """Asks for every reading from left to right. It gives their units, which also say which scales are meant."""

    rules = None
    placeholders = MappingProxyType({"prompt": ("units",), "reading": ("number", "reading"), "time": ()})
    needs_scene = True
    is_about_one = False

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        shown = sight.shown
        if not are_in_a_row(shown) or len(shown) > _MOST_INSTRUMENTS:
            return None
        if not all(one.is_readable and len(set(one.units)) == len(one.units) for one in shown):
            return None
        units = [one.spec.style.rule.calibration.unit for one in shown]
        readings = [wording.reading(one.spec) for one in shown]
        prompt = wording.say(self, "prompt", units="; ".join(unit or wording.say(self, "time") for unit in units))
        steps = [
            wording.say(self, "reading", number=number, reading=f"{reading} {unit or ''}".strip())
            for number, (reading, unit) in enumerate(zip(readings, units, strict=True), 1)
        ]
        backwards = readings[::-1]
        return PosedQuestion(
            prompt, "; ".join(readings), steps, None if backwards == readings else "; ".join(backwards)
        )
