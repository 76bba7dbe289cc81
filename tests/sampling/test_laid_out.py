"""What the families with layouts sample, before anything is rendered."""

from dataclasses import replace

import numpy as np
import pytest

from dialforge.art.face.artwork import artwork_of
from dialforge.config.catalog.catalog import load_catalog
from dialforge.engines.geometry.marks import marks_of
from dialforge.sampling.row_plan import RowPlan
from dialforge.spec.spec import Spec
from support.helpers import load, sampler

FAMILIES = [name for name, family in load_catalog().sections.families.items() if family.layouts]
GEARED = ["electricity_meter", "water_meter", "stopwatch"]


def specs(family, count, **keys):
    draw = sampler("gauge_clean", families=family, continuous=True, plates__frames_per_plate=1, **keys)
    return list(map(draw.spec, range(count)))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_can_be_stored_and_read_back_by_its_rules(family):
    for spec in specs(family, 12):
        assert Spec.from_json(spec.to_json()) == spec
        style = spec.style
        for number, (quantity, state) in enumerate(zip(style.quantities, spec.states, strict=True)):
            shown = [spec.shown[place] for place in style.dial_numbers(number)]
            assert quantity.rule.read(shown) == pytest.approx(state, abs=1e-6)
        needed = {patch.dial for patch in artwork_of(spec).patches}
        assert all(place in needed for place in style.dial_numbers(0) if style.dials[place].is_printed)
        assert all(not style.housing.glass or one.height < style.housing.glass.height for one in style.pointers)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_point_of_each_numbered_tick_lies_on_its_mark(family):
    for spec in specs(family, 4):
        face = replace(spec.style.face, grain=None, ornaments=(), legends=(), labels=())
        art = artwork_of(replace(spec, style=replace(spec.style, face=face)))
        for number, dial in enumerate(spec.style.dials):
            ticks, points = marks_of(spec.style, number)
            for x, y in points[[tick.labelled and dial.is_printed for tick in ticks]]:
                magnified = np.array([[4000, 0, 0.5 - 4000 * x], [0, 4000, 0.5 - 4000 * y], [0, 0, 1]])
                assert art.paint(magnified, (1, 1))[0, 0, :3] / 255 == pytest.approx(dial.look.ink, abs=0.01)


@pytest.mark.parametrize("share", [0, 0.8, 1])
def test_a_carry_is_as_common_as_the_recipe_asks(share):
    draw = sampler("meter_wild", families=GEARED, carry=share)
    styles = [draw.style(group, 0) for group in range(6)]
    carries = [style.rule.is_at_carry(draw.state(style, index)) for style in styles for index in range(100)]
    assert np.mean(carries) == pytest.approx(share, abs=0.04 if 0 < share < 1 else 0)


def test_the_members_of_a_triplet_agree_in_all_that_is_not_varied():
    plan = RowPlan(
        *load("meter_wild", pairs={"vary": ["style", "pose"], "swapped": 0.5}, plates__frames_per_plate=1), "triplet"
    )
    misread = 0
    for index in range(60):
        anchor, positive, negative = plan.specs(index, 0)
        assert anchor.style.housing != positive.style.housing and anchor.states == positive.states
        assert [dial.scale for dial in anchor.style.dials] == [dial.scale for dial in positive.style.dials]
        assert negative.other_states == anchor.other_states and negative.answer != anchor.answer
        misread += negative.state == anchor.style.rule.misreading(anchor.state)
    assert misread > 8


def test_a_swap_set_takes_geared_dials_and_no_other_gauges():
    assert RowPlan(*load("meter_wild", families=GEARED), "swap").specs(0, 0)
    with pytest.raises(Exception, match="only geared dials"):
        RowPlan(*load("meter_wild"), "swap")


def test_a_drag_pointer_is_never_behind_its_needle():
    dragged = [spec for spec in specs("oil_temperature", 30) if spec.style.pointers[0].role == "drag"]
    assert len(dragged) > 10
    assert all(spec.indicators[0].angle_deg > spec.indicators[1].angle_deg for spec in dragged)


@pytest.mark.parametrize("unit", ["兆帕", "кгс/см²"])
def test_a_users_unit_prints_in_chinese_and_cyrillic(unit):
    (spec,) = specs("pressure", 1, scale={"min": 0, "max": 10, "unit": unit})
    art = artwork_of(spec)
    (patch,) = (patch for patch in art.patches if patch.kind == "unit")
    on_the_unit = np.array([[200, 0, 16 - 200 * patch.x], [0, 200, 8 - 200 * patch.y], [0, 0, 1]])
    assert spec.style.face.legends[0].text == unit and art.paint(on_the_unit, (32, 16))[..., 1].std() > 20
