"""A quantity is one thing that can be asked of an instrument. It is shown on one dial or on several."""

from dataclasses import dataclass
from functools import cached_property

from dialforge.common.errors import InputError, suggest
from dialforge.instruments.rules import RULES
from dialforge.instruments.rules.rule import Rule
from dialforge.instruments.scale import Scale


@dataclass(frozen=True)
class Dial:
    """A scale at its place on a face. Its pointers turn about its centre."""

    scale: Scale | None  # None: a ring of twelve hours
    centre: tuple[float, float] = (0.0, 0.0)
    size: float = 1.0  # 1: as large as the main dial


@dataclass(frozen=True)
class Quantity:
    """The dials of one reading, and the name of the rule that joins them."""

    rule_name: str
    dials: tuple[Dial, ...]

    @cached_property
    def rule(self) -> Rule:
        if self.rule_name not in RULES:
            raise InputError(f"'{self.rule_name}' is not a rule. {suggest(self.rule_name, RULES)}")
        return RULES[self.rule_name]([dial.scale for dial in self.dials])
