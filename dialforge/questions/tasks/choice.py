"""Which of four readings is the right one?"""

from types import MappingProxyType

from dialforge.answers.forms.words import OPTION_LETTERS
from dialforge.common.streams import Stream
from dialforge.questions.groups import sample_group
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording

_DIVISIONS_APART = (2, 3, 4, 5)


class ChoiceTask(Task):
    """Offers the reading among three wrong ones. Whichever of the four were true, the options could be the same."""

    rules = None
    placeholders = MappingProxyType(
        {"clock_prompt": ("options",), "gauge_prompt": ("options", "unit"), "result": ("value", "letter")}
    )

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        spec = sight.spec
        rule = spec.style.rule
        states = rule.look_alikes(spec.state, stream) or _nearby_readings(sight, stream)
        if states is None:
            return None
        shuffled = sorted(sorted(states), key=lambda _: stream.unit())
        letters = dict(zip((wording.write(rule.answer(state)) for state in shuffled), OPTION_LETTERS, strict=True))
        options = "\n".join(f"{letter}) {option}" for option, letter in letters.items())
        prompt = wording.say(self, f"{rule.kind.instrument}_prompt", options=options, unit=rule.calibration.unit)
        reading = wording.reading(spec)
        step = wording.say(self, "result", value=reading, letter=letters[reading])

        # The likeliest mistake is the option nearest to the classic misreading, or else to the truth.
        misread = rule.misreading(spec.state)
        rivals = [state for state in states if rule.answer(state) != rule.answer(spec.state)]
        rival = min(rivals, key=lambda state: rule.distance(state, spec.state if misread is None else misread))
        mistake = OPTION_LETTERS[shuffled.index(rival)]
        return PosedQuestion(prompt, letters[reading], [*wording.reading_steps(spec), step], mistake)


def _nearby_readings(sight: Sight, stream: Stream) -> list[float] | None:
    scale = sight.scale
    value = float(sight.spec.style.rule.answer(sight.spec.state))
    gaps = [round(divisions * scale.step / scale.resolution) for divisions in _DIVISIONS_APART]
    return sample_group(value, scale.readings(), len(OPTION_LETTERS), gaps, stream)
