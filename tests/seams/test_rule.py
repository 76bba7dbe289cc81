"""A new rule is one class and one line of a table. A family's YAML can then name it."""

from dataclasses import replace

import pytest

from dialforge import InputError
from dialforge.instruments.rules import RULES
from dialforge.instruments.rules.gauge_rule import GaugeRule
from dialforge.sampling.row_plan import RowPlan
from support.asking import asked_row
from support.helpers import load, sampler

FAMILY = """
families:
  countdown:
    instrument: gauge
    settings: panel
    housing: {bezels: flat, bezel_materials: steel}
    face: {palettes: white, fonts: barlow, major: {length: 0.1, width: 0.02}, minor: {length: 0.05, width: 0.01}}
    pointers: {shapes: spear}
    layouts:
      quantities: {name: time_left, rule: rounded_up, unit: min, dials: {turn: 60, step: 1, label_step: 5}}
"""


class RoundedUpRule(GaugeRule):
    """A timer, whose minute counts until it is wholly gone."""

    def answer(self, state):
        return str(int(-(-state // 1)))


def test_answers_and_pairs_follow_a_new_rule(tmp_path, monkeypatch):
    monkeypatch.setitem(RULES, "rounded_up", RoundedUpRule)
    (tmp_path / "countdown.yaml").write_text(FAMILY)
    keys = {"scenes": tmp_path, "families": "countdown", "continuous": True, "states": "20.5%"}
    row = asked_row(sampler("gauge_clean", **keys), 0)
    assert (row["rule"], row["answer"], row["unit"]) == ("rounded_up", "13", "min")
    anchor, negative = RowPlan(*load("gauge_clean", **keys), "neighbor").specs(0, 0)
    assert anchor.indicators[0].angle_deg == pytest.approx(6 * 12.3) and negative.answer != anchor.answer


def test_an_unknown_rule_is_named():
    style = sampler("gauge_clean").spec(0).style
    with pytest.raises(InputError, match="'gage' is not a rule"):
        assert replace(style, rule_name="gage").rule
