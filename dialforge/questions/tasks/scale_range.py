"""From where to where does the scale run?"""

from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording

_ENDS = ("minimum", "maximum")


class RangeTask(Task):
    """Asks for both ends of a scale, where both have a numeral that can be read."""

    rules = ("gauge", "straight")
    placeholders = MappingProxyType(
        {"prompt": ("unit",), "first": ("numeral",), "last": ("numeral",), "result": (*_ENDS, "unit"), "answer": _ENDS}
    )
    needs_pointer = False

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        scale = sight.scale
        legible = set(scale.labels()).difference(sight.unclear_numerals)
        is_clear = scale.minimum in legible and scale.maximum in legible
        if not (is_clear and sight.has_known_print):
            return None
        ends = {"minimum": scale.minimum, "maximum": scale.maximum}
        steps = [
            *wording.scale_steps(sight.spec),
            wording.say(self, "first", numeral=scale.numeral(scale.minimum).replace("−", "-")),
            wording.say(self, "last", numeral=scale.numeral(scale.maximum).replace("−", "-")),
            wording.say(self, "result", unit=scale.unit, **ends),
        ]
        prompt = wording.say(self, "prompt", unit=scale.unit)
        one_numeral_short = wording.say(self, "answer", minimum=scale.minimum, maximum=scale.labels()[-2])
        return PosedQuestion(prompt, wording.say(self, "answer", **ends), steps, mistake=one_numeral_short)
