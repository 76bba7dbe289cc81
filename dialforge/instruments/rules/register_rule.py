"""The rule of a meter's register: each dial or drum gives one digit of a count."""

from collections.abc import Sequence
from decimal import Decimal
from types import MappingProxyType

from dialforge.instruments.rules.geared_rule import GearedRule
from dialforge.instruments.rules.rule import Distractions, Step
from dialforge.instruments.scale import Scale, exact

_NEAR = 0.15  # of a digit: a pointer this near to one seems to be on it
_AT_REST = 0.05  # of a digit: a drum has not visibly begun to roll
_OF_A_DIGIT = ("place", "unit", "digit", "next_digit")


class RegisterRule(GearedRule):
    """The answer is the count that has been completed, so nothing is ever rounded up."""

    wording_key = "register"
    placeholders = MappingProxyType(
        {
            **dict.fromkeys(("digits", "alternate", "test_dials"), ()),
            **dict.fromkeys(("between", "on_digit", "just_past", "not_yet", "drum", "rolling"), _OF_A_DIGIT),
            "reading": ("digits", "value", "unit"),
        }
    )
    # Any nearer to the next digit, and the finest pointer would seem to be on it, with no finer one to ask.
    offsets = (0.03, 0.84)

    @classmethod
    def check_scales(cls, scales: Sequence[Scale]) -> None:
        super().check_scales(scales)
        if any(10 * exact(scale.step) != exact(scale.maximum) for scale in scales):
            raise ValueError("each dial of a register shows one digit, so its 'step' is a tenth of its 'turn'.")
        if exact(scales[0].step).normalize().as_tuple().digits != (1,):
            raise ValueError("each dial of a register shows one digit, so its 'turn' is a power of ten.")

    def reading(self, state: float) -> Decimal:
        return exact(state) // self.resolution * self.resolution

    def interval(self, state: float) -> tuple[float, float]:
        """Return the count, up to where its finest indicator truly stands."""
        return float(self.reading(state)), state

    def steps(self, state: float, distractions: Distractions) -> list[Step]:
        steps = [Step("digits", {})]
        if len({scale.sweep_deg for scale in self.dials if scale.path == "arc"}) > 1:
            steps.append(Step("alternate", {}))
        if distractions.has_test_dials:
            steps.append(Step("test_dials", {}))
        unit = self.finest.unit
        digits = []
        for dial in reversed(range(len(self.dials))):
            digit = self.turns_counted(exact(state), dial)
            facts = {"place": self.dials[dial].step, "unit": unit, "digit": digit, "next_digit": (digit + 1) % 10}
            steps.append(Step(self._sentence_for(state, dial), facts))
            digits.append(str(digit))
        return [*steps, Step("reading", {"digits": " ".join(digits), "value": self.answer(state), "unit": unit})]

    def _sentence_for(self, state: float, dial: int) -> str:
        """Return the sentence that says where a dial's indicator seems to be, and which digit that is."""
        lead = self.lead(state, dial)
        if self.dials[dial].path == "drum":
            return "rolling" if lead > _AT_REST else "drum"
        if lead < _NEAR:
            return "just_past" if dial else "on_digit"
        return "not_yet" if dial and lead > 1 - _NEAR else "between"
