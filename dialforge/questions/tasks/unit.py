"""In which unit does the gauge measure?"""

from types import MappingProxyType

from dialforge.answers.conversions import conversions_of
from dialforge.answers.units import canonical, unit_at
from dialforge.common.streams import Stream
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording

_COMMON_UNITS = ("bar", "psi")


class UnitTask(Task):
    """Asks for the unit of a gauge that prints just one, where it can be read."""

    rules = ("gauge", "straight")
    placeholders = MappingProxyType({"prompt": (), "printed": ("text",), "multiplier": ("multiplier",)})
    needs_pointer = False

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        scale = sight.scale
        if sight.spec.status == "no_dial":
            return PosedQuestion(wording.say(self, "prompt"), scale.unit, [])
        printed = [legend.text for legend in sight.spec.style.face.legends if legend.is_unit]
        if len(printed) != 1 or sight.spec.style.other_scale or not (sight.has_known_print and sight.has_clear_unit):
            return None
        steps = [wording.say(self, "printed", text=printed[0])]
        if scale.multiplier != 1:
            steps.append(wording.say(self, "multiplier", multiplier=scale.multiplier))
        return PosedQuestion(wording.say(self, "prompt"), scale.unit, steps, mistake=_another_unit(scale.unit))


def _another_unit(unit: str) -> str:
    """Return another unit of the same quantity, or failing that a common one."""
    candidates = [*(conversion.unit for conversion in conversions_of(unit)), *_COMMON_UNITS]
    # A unit that is also a word, such as "in", would not be taken for an answer at all.
    return next(other for other in candidates if unit_at(other, 0, ())[0] not in (None, canonical(unit)))
