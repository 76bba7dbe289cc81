"""What is the reading in another unit?"""

import math
from decimal import ROUND_HALF_UP, Decimal
from types import MappingProxyType

from dialforge.answers.conversions import Conversion, conversions_of
from dialforge.answers.units import canonical
from dialforge.common.streams import Stream
from dialforge.instruments.scale import exact
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording

_STEPS_OF_A_MISREADING = 4


class ConvertTask(Task):
    """Asks for the reading in a unit that the dial does not show, and gives the formula and the precision."""

    rules = ("gauge", "straight", "coarse_and_fine", "register")
    placeholders = MappingProxyType(
        {"prompt": ("unit", "target", "formula", "precision"), "result": ("calculation", "result", "target")}
    )

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        spec = sight.spec
        scale = sight.scale
        other = spec.style.other_scale
        shown_unit = canonical(other.unit) if other else None
        conversions = [one for one in conversions_of(scale.unit) if canonical(one.unit) != shown_unit]
        if not conversions:
            return None
        conversion = stream.pick(conversions)
        target = conversion.unit
        # The precision is ten or more times finer than the scale's, so that no two readings have the same answer.
        places = max(0, 1 + math.ceil(-math.log10(scale.resolution * conversion.factor)))
        precision = Decimal(10) ** -places
        rule = spec.style.rule

        def converted(state: float) -> str:
            product = Decimal(rule.answer(state)) * exact(conversion.factor) + exact(conversion.offset)
            return wording.write(float(product.quantize(precision, ROUND_HALF_UP)))

        result = converted(spec.state)
        misread = rule.neighbour(spec.state, lambda most: min(most, _STEPS_OF_A_MISREADING), stream)
        formula = f"{target} = {_calculation(scale.unit, conversion, wording)}"
        prompt = wording.say(
            self, "prompt", unit=scale.unit, target=target, formula=formula, precision=float(precision)
        )
        calculation = _calculation(wording.reading(spec), conversion, wording)
        step = wording.say(self, "result", calculation=calculation, result=result, target=target)
        steps = [*wording.reading_steps(spec), step]
        return PosedQuestion(prompt, f"{result} {target}", steps, mistake=f"{converted(misread)} {target}")


def _calculation(amount: str, conversion: Conversion, wording: Wording) -> str:
    """Write a conversion as `20 × 1.8 + 32`."""
    product = f"{amount} × {wording.write(float(conversion.factor))}"
    if not conversion.offset:
        return product
    sign = "+" if conversion.offset > 0 else "-"
    return f"{product} {sign} {wording.write(float(abs(conversion.offset)))}"
