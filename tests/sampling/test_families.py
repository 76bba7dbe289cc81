"""What every family draws, before anything is rendered."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from dialforge.answers.reward import score
from dialforge.art.canvas import polar
from dialforge.art.face.artwork import face_artwork
from dialforge.common.errors import InputError
from dialforge.config.catalog.catalog import load_catalog
from dialforge.factory.rows.columns import reading_columns
from dialforge.sampling.row_plan import RowPlan
from dialforge.sampling.schedule import MAX_ATTEMPTS
from dialforge.spec.spec import Spec
from support.helpers import load, sampler

SECTIONS = load_catalog().sections
WITH_ONE_DIAL = [name for name, family in SECTIONS.families.items() if not family.layouts]


def specs(family, count=40, **keys):
    draw = sampler(f"{SECTIONS.families[family].instrument}_wild", families=family, plates__frames_per_plate=1, **keys)
    return draw, list(map(draw.spec, range(count)))


@pytest.mark.parametrize("family", WITH_ONE_DIAL)
def test_a_family_draws_dials_that_can_be_stored_and_read(family):
    for spec in specs(family, 16, size=256)[1]:
        assert Spec.from_json(spec.to_json()) == spec
        style, kinds = spec.style, Counter(patch.kind for patch in face_artwork(spec.style).patches)
        roles = {one.role: one for one in style.pointers}
        if style.scale:
            assert (kinds["unit"], kinds["numeral"]) == (1 + bool(style.face.other), len(style.scale.labels()))
            assert float(spec.answer) in style.scale.readings() and style.pointers[-1].role == "needle"
        else:
            assert roles["hour"].length < 0.81 * roles["minute"].length
            assert roles["hour"].width >= roles["minute"].width
        assert not style.housing.glass or style.pointers[-1].height < style.housing.glass.height


@pytest.mark.parametrize("family", WITH_ONE_DIAL)
def test_the_point_of_a_numbered_tick_lies_on_its_mark(family):
    for spec in specs(family, 16)[1]:
        face = replace(spec.style.face, ground=(0, 0, 0), ink=(1, 1, 1), bands=(), ornaments=(), legends=(), screws=())
        face = replace(face, major=replace(face.major, color=None), grain=None, wear=None, other=None, labels=())
        art = face_artwork(replace(spec.style, face=face))
        marked = [tick.angle_deg for tick in spec.style.ticks() if tick.labelled]
        for angle in marked if spec.style.scale else face.hour_mark_angles:
            x, y = polar(face.mark_radius, angle)
            magnified = np.array([[2000, 0, 0.5 - 2000 * x], [0, 2000, 0.5 - 2000 * y], [0, 0, 1]])
            assert art.paint(magnified, (1, 1))[0, 0, 0] > 200 or face.major.shape == "none"


@pytest.mark.parametrize("instrument", ["clock", "gauge"])
def test_the_wild_mixes_hold_every_family_and_a_dozen_fonts(instrument):
    draw = sampler(f"{instrument}_wild", plates__frames_per_plate=1)
    others = [load(name)[0] for name in ("meter_wild", "linear_wild") if instrument == "gauge"]
    assert sorted(name for recipe in (draw.recipe, *others) for name in recipe.families) == [
        name for name, one in SECTIONS.families.items() if one.instrument == instrument
    ]
    assert len({draw.spec(index).style.face.font.family for index in range(500)}) >= 12
    assert not draw.recipe.states and not draw.recipe.blanks


def test_both_scales_of_a_dual_gauge_tell_the_same_temperature():
    draw, drawn = specs("garden_thermometer")
    duals = [spec for spec in drawn if spec.style.face.other]
    assert {spec.style.face.other.radius > spec.style.face.radius for spec in duals} == {True, False}
    for spec in duals:
        own, other = spec.style.scale, spec.style.face.other.scale
        celsius, fahrenheit = (own, other) if own.unit == "°C" else (other, own)
        assert celsius.angle(20) == pytest.approx(fahrenheit.angle(68), abs=1e-4)
        assert all(tick.value % 1 == 0 for tick in other.ticks() if tick.labelled)
        row = reading_columns(spec, draw.wording(0))
        assert own.unit in row["prompt"] and other.unit not in row["prompt"] and other.unit in row["rationale"]


def test_an_uneven_scale_is_linear_between_its_ticks():
    uneven = [spec.style.scale for spec in specs("panel_meter")[1] if spec.style.scale.knots]
    assert len(uneven) > 10 and min(scale.tightest for scale in uneven) < 0.75
    for scale in uneven:
        values, angles, _ = zip(*scale.ticks(), strict=True)
        assert (angles[0], angles[-1]) == (-90, 0)
        for reading in scale.readings():
            assert scale.angle(reading) == pytest.approx(np.interp(reading, values, angles))
            assert scale.value_at(scale.angle(reading)) == pytest.approx(reading)


def test_a_multiplier_is_printed_and_the_answer_includes_it():
    multiplied = [spec for spec in specs("tachometer")[1] if spec.style.scale.multiplier == 1000]
    assert multiplied
    for spec in multiplied:
        scale = spec.style.scale
        assert float(scale.numeral(scale.maximum)) * 1000 == scale.maximum
        assert float(spec.answer) == pytest.approx(spec.state, abs=scale.resolution / 2)
        assert "×1000" in spec.style.face.legends[0].text


def test_a_set_point_stays_on_the_scale_and_says_nothing_of_the_reading():
    drawn = [spec for spec in specs("process", 150)[1] if spec.style.pointers[0].role == "decoy"]
    assert len(drawn) > 5
    for spec in drawn:
        decoy, scale = spec.style.pointers[0], spec.style.scale
        assert scale.minimum <= scale.value_at(spec.angle_of(decoy)) <= scale.maximum
        assert replace(spec, state=scale.minimum).angle_of(decoy) == spec.angle_of(decoy)


def test_a_setting_narrows_a_recipes_ranges_and_never_leaves_them():
    assert max(spec.appearance.pose.pitch_deg for spec in specs("tower")[1]) < 0
    for spec in specs("tower", appearance={"pitch_deg": [10, 20], "lighting": "lamp", "occlusion": 1})[1]:
        look = spec.appearance
        assert look.pose.pitch_deg == 10 and look.light.rig == "lamp" and look.obstacles


def test_an_antique_clock_may_have_hands_that_are_not_a_pair():
    def is_pair(spec):
        shapes = {one.role: one.shape for one in spec.style.pointers}
        return shapes["minute"] == (SECTIONS.pointers[shapes["hour"]].minute or shapes["hour"])

    assert {is_pair(spec) for spec in specs("antique")[1]} == {True, False}
    assert all(map(is_pair, specs("mantel")[1]))


def test_north_is_the_longer_end_and_is_red_on_a_light_card():
    seen = set()
    for spec in specs("compass", 60)[1]:
        ends = {one.role: one for one in spec.style.pointers}
        assert ends["needle"].length > ends["south"].length
        red, green, _ = ends["needle"].material.color
        seen.add(("dark" if max(spec.style.face.ground) < 0.1 else "light", "red" if red > 2 * green else "pale"))
    assert seen == {("light", "red"), ("dark", "red"), ("dark", "pale")}


def test_a_mild_view_spares_the_bakes_of_others():
    draw = sampler("clock_wild")
    assert len({draw.spec(0, attempt).plate_id for attempt in range(MAX_ATTEMPTS)}) == 3
    assert len({draw.spec(index).plate_id for index in range(0, 4 * 3, 4)}) == 3


def test_blank_rows_come_in_their_shares_and_only_as_samples():
    drawn = specs("process", 300, blanks={"no_dial": 0.2, "unreadable": 0.1})[1]
    counts = Counter(spec.status for spec in drawn)
    declining = {"no_dial": "I see no gauge here.", "unreadable": "The gauge is unreadable."}
    assert 40 < counts["no_dial"] < 80 and 15 < counts["unreadable"] < 45
    for spec in (spec for spec in drawn if spec.status != "ok"):
        assert not spec.style.pointers and '"pattern":"dial"' not in spec.to_json()
        assert score(declining[spec.status], spec.answer, 0, 1).overall == 1 > score("0.5", spec.answer, 0, 1).overall
    with pytest.raises(InputError, match="no reading"):
        RowPlan(*load("clock_wild", blanks__no_dial=0.1), "triplet")
    with pytest.raises(InputError, match="add up to 1"):
        load("clock_wild", blanks={"no_dial": 0.6, "unreadable": 0.6})
