"""A new rule may join several dials, and painting and labelling follow it without a change."""

from dataclasses import replace

import numpy as np
import pytest

from dialforge import InputError, Spec
from dialforge.instruments.rules import RULES
from dialforge.instruments.rules.gauge_rule import GaugeRule
from dialforge.spec.quantity import Dial, Quantity
from support.helpers import engine, row_of, sampler

pytestmark = pytest.mark.slow
CENTRE = (0.0, -0.55)


class CoarseAndFineRule(GaugeRule):
    """A second needle crosses its small dial once for each ten units."""

    def angle(self, state, role, dial):
        return self.scales[dial].angle(state % 10 * 10 if dial else state)


@pytest.fixture
def rows():
    scale = {"min": 0, "max": 100, "unit": "bar", "step": 2, "label_step": 20, "sweep_deg": 180}
    return sampler("gauge_clean", families="pressure", scale=scale, size=256, plates__limit=1, cycles__samples=1)


def with_small_needle(style, **place):
    needle = style.pointers[-1]
    small = replace(needle, length=0.25, tail=0.04, width=0.03, collar=0.03, height=0.02, **place)
    return replace(style, pointers=(small, needle), face=replace(style.face, legends=style.face.legends[:1]))


def assert_small_needle_is_where_its_label_says(spec, rows, angle_deg):
    label = row_of(spec, rows)["pointers"][0]
    scene = engine("plates").light(spec)
    assert label["angle_deg"] == pytest.approx(angle_deg)
    assert label["pivot"] == pytest.approx(scene.camera.project(np.array([*CENTRE, 0.02])), abs=0.01)
    own_pixels = scene.pointers.pixel[scene.movement.owner[scene.pointers.first] == 0] + 0.5
    farthest = own_pixels[np.linalg.norm(own_pixels - label["pivot"], axis=1).argmax()]
    assert farthest == pytest.approx(label["tip"], abs=1.5)


def test_one_quantity_may_move_needles_on_two_dials(rows, monkeypatch):
    monkeypatch.setitem(RULES, "coarse_and_fine", CoarseAndFineRule)
    spec = rows.spec(0)
    style = with_small_needle(spec.style, dial=1)
    style = replace(style, rule_name="coarse_and_fine", sub_dials=(Dial(style.scale, CENTRE, size=0.3),))
    spec = Spec.from_json(replace(spec, state=48.0, style=style).to_json())
    assert spec.answer == "48"
    assert_small_needle_is_where_its_label_says(spec, rows, style.scale.angle(80))


def test_a_quantity_that_is_not_asked_has_a_state_of_its_own(rows):
    spec = rows.spec(0)
    style = with_small_needle(spec.style, quantity=1)
    style = replace(style, other_quantities=(Quantity("gauge", (Dial(style.scale, CENTRE, size=0.3),)),))
    spec = replace(spec, state=48.0, other_states=(20.0,), style=style)
    assert [indicator.is_read for indicator in spec.indicators] == [False, True]
    assert_small_needle_is_where_its_label_says(spec, rows, style.scale.angle(20))


def test_an_unknown_rule_is_named(rows):
    spec = rows.spec(0)
    with pytest.raises(InputError, match="'gage' is not a rule"):
        row_of(replace(spec, style=replace(spec.style, rule_name="gage")), rows)
