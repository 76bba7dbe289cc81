"""Is the reading above or below a limit?"""

import math
from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.instruments.scale import exact
from dialforge.questions.groups import sample_group
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording

_LEAST_DIVISIONS = 1.5  # from the answer to the limit. A needle may be half a division from its answer
_LARGEST_SHARE = 0.2  # of the scale, from the answer to the limit
_COMPARISON = ("value", "limit", "unit")


class LimitTask(Task):
    """Names a limit a division or more from the needle, which is as likely to be on one side as on the other."""

    rules = ("gauge", "straight", "coarse_and_fine", "register")
    placeholders = MappingProxyType(
        {
            "prompt": ("limit", "unit", "above", "below"),
            "above": _COMPARISON,
            "below": _COMPARISON,
            "above_answer": (),
            "below_answer": (),
        }
    )

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        spec = sight.spec
        scale = sight.scale
        nearest = math.ceil(_LEAST_DIVISIONS * scale.step / scale.resolution)
        rule = spec.style.rule
        readings = rule.readings_around(spec.state)
        if scale.is_full_circle and not rule.is_geared:
            # Where the ends of a full circle meet, the lowest readings look like the highest.
            readings = readings[nearest:-nearest]
        farthest = max(nearest, int(_LARGEST_SHARE * len(readings)))
        value = float(rule.answer(spec.state))
        # The limit lies halfway between the reading and a rival.
        pair = sample_group(value, readings, 2, range(2 * nearest, 2 * farthest + 1, 2), stream)
        if pair is None:
            return None
        limit = scale.format(float(sum(map(exact, pair)) / 2))
        side, other_side = ("above", "below") if value == max(pair) else ("below", "above")
        answers = {name: wording.say(self, f"{name}_answer") for name in ("above", "below")}
        comparison = wording.say(self, side, value=wording.reading(spec), limit=limit, unit=scale.unit)
        prompt = wording.say(self, "prompt", limit=limit, unit=scale.unit, **answers)
        return PosedQuestion(
            prompt, answers[side], [*wording.reading_steps(spec), comparison], mistake=answers[other_side]
        )
