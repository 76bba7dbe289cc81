"""The plain question: what does the instrument read?"""

from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording
from dialforge.spec.spec import Spec


class ReadTask(Task):
    """Asks for the reading. Its sentences are those of a language's wordings."""

    rules = None
    placeholders = MappingProxyType({})

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion:
        return reading_question(sight.spec, wording)


def reading_question(spec: Spec, wording: Wording) -> PosedQuestion:
    """Return the question about a picture's reading, which can always be asked."""
    return PosedQuestion(_prompt(spec, wording), wording.reading(spec), wording.reading_steps(spec))


def _prompt(spec: Spec, wording: Wording) -> str:
    unit = spec.style.rule.calibration.unit
    if wording.own_prompt is None:
        return wording.reading_prompt(spec)
    prompt = wording.own_prompt.replace("{unit}", unit or "")
    if spec.style.other_scale and "{unit}" not in wording.own_prompt:
        return prompt + wording.request("scale", unit=unit)
    return prompt
