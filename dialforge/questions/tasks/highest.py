"""Which of a scene's gauges reads highest?"""

from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.tasks.read_all import are_in_a_row
from dialforge.questions.wording import Wording

_LEAST_LEAD = 0.04  # of the highest reading over the next, as a share of the wider of their scales


class HighestTask(Task):
    """Asks which of the gauges that have one unit reads highest. The answer is its place from the left."""

    rules = ("gauge", "straight")
    placeholders = MappingProxyType(
        {"prompt": ("unit",), "reading": ("number", "reading", "unit"), "result": ("number",)}
    )
    needs_scene = True
    is_about_one = False

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        if not are_in_a_row(sight.shown):
            return None
        unit = sight.spec.style.rule.calibration.unit
        rivals = {number: one for number, one in enumerate(sight.shown, 1) if unit in one.units}
        are_comparable = all(one.is_readable and unit not in one.units[1:] for one in rivals.values())
        if len(rivals) < 2 or not are_comparable:
            return None
        first, second, *_ = sorted(rivals, key=lambda number: -rivals[number].spec.state)
        calibrations = (rivals[number].spec.style.rule.calibration for number in (first, second))
        extent = max(one.maximum - one.minimum for one in calibrations)
        if rivals[first].spec.state - rivals[second].spec.state < _LEAST_LEAD * extent:
            return None
        if float(rivals[first].spec.answer) <= float(rivals[second].spec.answer):
            return None
        steps = [
            wording.say(self, "reading", number=number, reading=wording.reading(one.spec), unit=unit)
            for number, one in rivals.items()
        ]
        steps.append(wording.say(self, "result", number=first))
        return PosedQuestion(wording.say(self, "prompt", unit=unit), str(first), steps, str(second))
