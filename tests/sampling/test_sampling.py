from collections import Counter
from dataclasses import replace

import pytest

from dialforge.art.face.artwork import face_artwork
from dialforge.art.lettering import lettering
from dialforge.common.errors import InputError
from dialforge.config.recipe.keys import PlateSettings
from dialforge.factory.rows.severity import illum_severity
from dialforge.sampling.schedule import MAX_ATTEMPTS, Schedule
from dialforge.spec.face import Font
from dialforge.spec.resources import can_print
from dialforge.spec.spec import Spec
from support.helpers import sampler

BOTH = pytest.mark.parametrize("recipe", ["clock_combined", "gauge_combined"])


@BOTH
def test_a_row_depends_on_neither_order_nor_count_nor_engine(recipe):
    forwards = [sampler(recipe).spec(index) for index in range(12)]
    other = sampler(recipe, count=5, shard_rows=2, engine="cycles")
    assert [other.spec(index) for index in reversed(range(12))][::-1] == forwards


@BOTH
@pytest.mark.parametrize("change", [{"seed": 1}, {"split": "test"}, {"name": "other"}])
def test_seed_split_and_name_each_give_other_styles_and_plates(recipe, change):
    first, second = ([draw.spec(index) for index in range(32)] for draw in (sampler(recipe), sampler(recipe, **change)))
    assert not {spec.style_id for spec in first} & {spec.style_id for spec in second}
    assert not {spec.scene.group_id for spec in first} & {spec.scene.group_id for spec in second}


@BOTH
def test_a_spec_survives_json_with_its_ids(recipe):
    draw = sampler(recipe, plates__frames_per_plate=1)
    for spec in map(draw.spec, range(60)):
        again = Spec.from_json(spec.to_json())
        assert again == spec
        assert (again.style_id, again.appearance_id, again.to_json()) == (
            spec.style_id,
            spec.appearance_id,
            spec.to_json(),
        )


@BOTH
def test_attempts_change_appearance_alone_and_stay_in_range(recipe):
    draw = sampler(recipe, appearance__yaw_deg=[30, 50], appearance__glare=0.5, appearance__blur=[0.2, 0.3])
    for index in range(8):
        specs = [draw.spec(index, attempt) for attempt in range(MAX_ATTEMPTS)]
        assert len({(spec.state, spec.style, spec.scene.group_id) for spec in specs}) == 1
        assert len({spec.appearance_id for spec in specs}) == MAX_ATTEMPTS
        for look in (spec.appearance for spec in specs):
            assert 30 <= look.pose.yaw_deg <= 50 and look.light.glare.strength == 0.5 and 0.2 <= look.blur.amount <= 0.3
            assert abs(look.roll_deg) <= 25 + 1e-9


@pytest.mark.parametrize("instrument", ["clock", "gauge"])
def test_view_changes_only_pose_and_illum_only_light_glare_and_blur(instrument):
    draws = [sampler(f"{instrument}_{condition}", name="same") for condition in ("clean", "view", "illum")]
    for index in range(16):
        clean, view, illum = (draw.spec(index) for draw in draws)
        assert (clean.state, clean.style) == (view.state, view.style) == (illum.state, illum.style)
        clean, view, illum = clean.appearance, view.appearance, illum.appearance
        assert view.pose != clean.pose and illum.light != clean.light
        assert replace(view, pose=clean.pose, framing=clean.framing) == clean
        grade = replace(illum.grade, exposure_ev=clean.grade.exposure_ev, color_temp_k=clean.grade.color_temp_k)
        assert replace(illum, light=clean.light, blur=clean.blur, grade=grade) == clean
        assert illum_severity(view) == illum_severity(clean)


def test_times_are_uniform():
    draw = sampler("clock_clean")
    style = draw.spec(0).style
    counts = Counter(draw.state(style, index) for index in range(21_600))
    assert set(counts) == set(range(720))
    assert sum((count - 30) ** 2 / 30 for count in counts.values()) < 719 + 4 * 38


@pytest.mark.parametrize("size", [96, 448])
def test_gauge_states_are_readable_steps_and_every_glyph_exists(size):
    draw = sampler("gauge_combined", size=size, plates__frames_per_plate=1)
    for spec in map(draw.spec, range(400)):
        scale = spec.style.scale
        assert spec.state in scale.readings() and float(spec.answer) == spec.state
        assert abs(scale.angle(scale.minimum + scale.resolution) - scale.start_deg) >= 2.6
        assert all(can_print(legend.font, legend.text) for legend in spec.style.face.legends)
        kinds = Counter(patch.kind for patch in face_artwork(spec.style).patches)
        assert (kinds["unit"], kinds["numeral"]) == (1, len(scale.labels()))


def test_a_font_is_never_used_for_a_glyph_that_it_lacks():
    unit = "Ω·м"
    draw = sampler("gauge_clean", scale={"min": -5, "max": 5, "unit": unit})
    faces = [draw.spec(index).style.face for index in range(80)]
    assert any(not can_print(face.font, unit) for face in faces)
    assert all(can_print(legend.font, unit) for face in faces for legend in face.legends if legend.is_unit)
    with pytest.raises(InputError, match="lacks a glyph"):
        lettering("压", Font("jost", 400))
    with pytest.raises(InputError, match="No font has all the glyphs"):
        sampler("gauge_clean", scale={"min": 0, "max": 5, "unit": "\N{EGYPTIAN HIEROGLYPH A001}"}).spec(0)


def test_the_hour_hand_is_always_the_shorter_and_wider():
    draw = sampler("clock_combined", plates__frames_per_plate=1)
    for style in (draw.spec(index).style for index in range(300)):
        hour, minute = style.pointers[:2]
        assert hour.length < 0.75 * minute.length and hour.width > minute.width
        assert style.pointers[-1].height + 0.02 < style.housing.glass.height


def test_families_follow_their_weights_even_in_a_short_run():
    draw = sampler("gauge_clean", families={"pressure": 3, "half_circle": 1})
    assert Counter(draw.group(group).family for group in range(16))["half_circle"] in (3, 4, 5)


def test_states_can_be_listed_and_weighted():
    states = [{"range": [8, 10], "weight": 3}, {"value": 0}]
    draw = sampler("gauge_clean", scale={"min": 0, "max": 10, "unit": "bar"}, states=states)
    values = [draw.spec(index).state for index in range(400)]
    assert all(value == 0 or 8 <= value <= 10 for value in values)
    assert 70 < values.count(0) < 130
    night = sampler("clock_clean", states=[{"range": ["11:58", "12:01"]}])
    assert {night.spec(index).answer for index in range(60)} == {"11:58", "11:59", "12:00", "12:01"}


def test_a_listed_value_between_marks_is_refused_not_moved():
    draw = sampler("gauge_clean", scale={"min": 0, "max": 10, "unit": "bar", "step": 1, "label_step": 2}, states=[3.3])
    with pytest.raises(InputError, match=r"3\.3 cannot be read .* steps of 0\.5"):
        draw.spec(0)


def test_each_plate_gets_its_frames_and_neighbours_never_share_one():
    schedule = Schedule.of(PlateSettings(frames_per_plate=5))
    slots = [schedule.slot(index) for index in range(4 * schedule.window_rows)]
    assert set(Counter(slots).values()) == {5}
    assert all(slots[index].group != slots[index + 1].group for index in range(len(slots) - 1))
    assert all(len(set(slots[index : index + 40])) <= 16 for index in range(len(slots)))


@pytest.mark.parametrize("limit", [1, 2, 3, 4, 7, 8, 32])
def test_a_plate_limit_holds_for_retries_too(limit):
    schedule = Schedule.of(PlateSettings(frames_per_plate=2, limit=limit))
    plates = {schedule.slot(index, attempt)[:3] for index in range(300) for attempt in range(MAX_ATTEMPTS)}
    assert 0.75 * limit <= len(plates) <= limit


def test_the_last_resort_keeps_state_scale_and_housing():
    draw = sampler("gauge_combined")
    usual, last = draw.spec(3), draw.spec(3, MAX_ATTEMPTS)
    assert (usual.state, usual.style.scale, usual.style.housing) == (last.state, last.style.scale, last.style.housing)
    assert usual.style.face != last.style.face


@pytest.mark.parametrize(
    ("ends", "count"),
    [(["00:00", "12:00"], 720), (["6:00", "22:00"], 720), (["11:30 am", "12:10 pm"], 41), (["23:50", "0:05"], 16)],
)
def test_ranges_of_times_of_day(ends, count):
    draw = sampler("clock_clean", states=[{"range": ends}])
    style = draw.spec(0).style
    assert len({draw.state(style, index) for index in range(12 * count)}) == count
