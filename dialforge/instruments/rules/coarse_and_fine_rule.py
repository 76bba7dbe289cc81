"""The rule of a stopwatch, a dial indicator or an altimeter: a fine scale, and dials that count its turns."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from types import MappingProxyType

from dialforge.instruments.rules.geared_rule import GearedRule
from dialforge.instruments.rules.rule import Counted, Distractions, Step, Sum
from dialforge.instruments.scale import Scale, exact

_SEEMS_REACHED = 0.85  # of the way to a counter's next mark
_OF_A_COUNTER = ("turn", "unit", "turns", "amount")


class CoarseAndFineRule(GearedRule):
    """The answer is the whole turns, and then the nearest readable step of the fine scale."""

    wording_key = "coarse_and_fine"
    placeholders = MappingProxyType(
        {
            "gears": ("turn", "unit"),
            "counted": _OF_A_COUNTER,
            "not_yet": _OF_A_COUNTER,
            "fine": ("step", "unit", "divisions", "amount"),
            "reading": ("sum", "value", "unit"),
        }
    )
    offsets = (-0.49, 0.49)

    @classmethod
    def check_scales(cls, scales: Sequence[Scale]) -> None:
        super().check_scales(scales)
        if any(scale.path != "arc" for scale in scales):
            raise ValueError("only the rule 'register' reads drums.")

    def reading(self, state: float) -> Decimal:
        return (exact(state) / self.resolution).to_integral_value(ROUND_HALF_UP) * self.resolution

    def interval(self, state: float) -> tuple[float, float]:
        half = exact(self.finest.step) / 2
        return max(0.0, float(exact(state) - half)), float(exact(state) + half)

    def steps(self, state: float, distractions: Distractions) -> list[Step]:
        finest = self.finest
        unit = finest.unit
        reading = self.reading(state)
        steps = [Step("gears", {"turn": finest.maximum, "unit": unit})]
        amounts = []
        for dial in reversed(range(1, len(self.dials))):
            turns = self.turns_counted(reading, dial)
            amounts.append(float(turns * self.unit_of(dial)))
            facts = {"turn": float(self.unit_of(dial)), "unit": unit, "turns": turns, "amount": amounts[-1]}
            steps.append(Step("not_yet" if self.lead(state, dial) > _SEEMS_REACHED else "counted", facts))
        rest = reading % self.turns[0]
        divisions = Counted(float(rest / exact(finest.step)), "division")
        steps.append(Step("fine", {"step": finest.step, "unit": unit, "divisions": divisions, "amount": float(rest)}))
        total = Sum((*amounts, float(rest)))
        return [*steps, Step("reading", {"sum": total, "value": self.answer(state), "unit": unit})]
