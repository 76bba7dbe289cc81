"""The rule of a straight scale: a liquid, a float or a pointer moves along a line."""

from collections.abc import Sequence
from types import MappingProxyType

from dialforge.instruments.rules.gauge_rule import GaugeRule
from dialforge.instruments.rules.rule import Distractions
from dialforge.instruments.scale import Scale

_ROLES = ("column", "float", "slider")
# A gauge's other sentences name its needle.
_REWORDED = ("two_scales", "on_label", "near_label", "between", "count_up", "count_down", "reading")


class StraightRule(GaugeRule):
    """It is read as a gauge is, in other words."""

    read_roles = _ROLES
    wording_key = "straight"
    placeholders = MappingProxyType(
        dict.fromkeys(_ROLES, GaugeRule.placeholders["needle"])
        | {name: GaugeRule.placeholders[name] for name in _REWORDED}
    )

    @classmethod
    def check_scales(cls, scales: Sequence[Scale]) -> None:
        if len(scales) > 1 or scales[0].path != "line":
            raise ValueError("the rule 'straight' reads one dial, with 'path: line'.")

    def _opening_sentences(self, distractions: Distractions) -> list[str]:
        return [role for role in _ROLES if role in distractions.roles]
