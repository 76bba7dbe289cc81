"""How much is the smallest division worth?"""

from itertools import pairwise
from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.instruments.rules.rule import Counted
from dialforge.instruments.scale import exact, is_multiple
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording


class DivisionTask(Task):
    """Asks for the step from one mark to the next, where that is the same all along the scale."""

    rules = ("gauge", "straight", "compass")
    placeholders = MappingProxyType(
        {"prompt": ("unit",), "count": ("lower", "upper", "divisions", "unit"), "result": ("step", "unit")}
    )
    needs_pointer = False

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        spec = sight.spec
        scale = sight.scale
        has_minor_marks = spec.style.face.minor.shape != "none" or spec.status == "no_dial"
        is_even = all(is_multiple(tick.value, scale.step) for tick in scale.ticks())
        if not (has_minor_marks and is_even and sight.has_known_print):
            return None
        stretches = [ends for ends in pairwise(scale.labels()) if _can_be_counted(sight, *ends)]
        if not stretches:
            return None
        lower, upper = stretches[0]
        divisions = Counted(float((exact(upper) - exact(lower)) / exact(scale.step)), "division")
        steps = [
            *wording.scale_steps(spec),
            wording.say(self, "count", lower=lower, upper=upper, divisions=divisions, unit=scale.unit),
            wording.say(self, "result", step=scale.step, unit=scale.unit),
        ]
        prompt = wording.say(self, "prompt", unit=scale.unit)
        return PosedQuestion(prompt, wording.write(scale.step), steps, mistake=wording.write(2.0 * scale.step))


def _can_be_counted(sight: Sight, lower: float, upper: float) -> bool:
    """Return whether two neighbouring numerals are clear, and all the marks between them too."""
    if lower in sight.unclear_numerals or upper in sight.unclear_numerals:
        return False
    return not any(lower <= value <= upper for value in sight.unclear_marks)
