"""The Specs of whole scenes. Nothing here is rendered."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from dialforge.common.errors import InputError
from dialforge.config.places import PHOTO, PLACES
from dialforge.engines.geometry.camera import framed, pixel_map, view_camera
from dialforge.engines.geometry.props import solid_mesh
from dialforge.sampling.row_plan import RowPlan
from dialforge.spec.spec import Spec
from support.helpers import load, photo


def plan_of(kind="sample", **keys):
    return RowPlan(*load("scene_wild", **keys), kind)


def specs_of(plan, count):
    return [plan.specs(index, 0)[0] for index in range(count)]


@pytest.mark.parametrize("place", [name for name in PLACES if name != PHOTO])
def test_each_place_gives_scenes_whose_layers_have_room_and_whose_crops_stay_in_the_view(place):
    for spec in specs_of(plan_of(scenery__places=place, scenery__instruments=[1, 12], plates__limit=3), 9):
        shot = spec.appearance.shot
        view = shot.view
        assert view.place == place and 1 <= len(spec.layers) <= PLACES[place].capacity
        present = [view.layers[number] for number in (*spec.layers, *shot.props)]
        assert not any(first.collides_with(second) for first, second in combinations(present, 2))
        width, height = spec.size
        corners = np.array([(0, 0, 1), (width, 0, 1), (0, height, 1), (width, height, 1)])
        on_the_plate = corners @ pixel_map(framed(view_camera(view), spec), view_camera(view)).T
        assert (on_the_plate >= 0).all() and (on_the_plate <= view.traced_size).all()
    assert all(np.isfinite(solid_mesh(solid).vertices).all() for prop in view.props for solid in prop.solids)
    assert Spec.from_json(spec.to_json()) == spec


def test_a_row_is_the_same_in_any_order_and_none_is_another():
    forwards = specs_of(plan_of(), 40)
    plan = plan_of()
    assert [plan.specs(index, 0)[0] for index in reversed(range(40))] == forwards[::-1]
    assert len({spec.appearance.framing for spec in forwards}) == 40


def test_no_view_serves_more_than_a_hundredth_of_the_bundled_recipe():
    plan = plan_of()
    groups = Counter(plan.sampler.schedule.slot(index)[:2] for index in range(plan.recipe.count))
    assert max(groups.values()) <= plan.recipe.count / 100


@pytest.mark.parametrize("count", [4, 12])
def test_a_scene_has_as_many_instruments_as_are_asked_for(count):
    specs = specs_of(plan_of(scenery__instruments=count, plates__frames_per_plate=2), 16)
    assert [len(spec.layers) for spec in specs] == [count] * 16
    assert all(len({one.style for one in (spec, *spec.neighbours)}) == count for spec in specs)


def test_an_empty_scene_declines_and_all_rows_may():
    plan = plan_of(scenery__instruments=0, plates__limit=1)
    (spec,) = plan.specs(0, 0)
    assert (spec.status, spec.layers, spec.answer) == ("no_dial", [], "no dial")
    assert (
        plan.sampler.wording(0).may_decline and not plan_of(scenery__instruments=[1, 3]).sampler.wording(0).may_decline
    )


def test_size_is_the_longer_side_unless_both_are_given():
    sizes = {
        spec.size for spec in specs_of(plan_of(size=2048, scenery__places="studio", plates__frames_per_plate=1), 12)
    }
    assert {(2048, 1536), (1536, 2048)} <= sizes and {max(size) for size in sizes} == {2048}
    assert {spec.size for spec in specs_of(plan_of(size="300x200", scenery__places="studio"), 4)} == {(300, 200)}


def test_families_go_to_the_places_that_suit_them_unless_none_does():
    usual = specs_of(plan_of(scenery__places="tower"), 4)
    assert {spec.style.instrument for spec in usual} == {"clock"}
    assert {spec.style.family for spec in specs_of(plan_of(scenery__places="tower", families="compass"), 4)} == {
        "compass"
    }
    places = {spec.appearance.setting.name for spec in specs_of(plan_of(families="gas_density"), 4)}
    assert places == {"pipework", "substation"}


def test_without_look_alikes_no_layer_is_one():
    def count(chance):
        specs = specs_of(plan_of(scenery__places=["pipework", "control_panel"], scenery__look_alikes=chance), 4)
        return sum(layer.is_look_alike for spec in specs for layer in spec.appearance.shot.view.layers)

    assert count(0) == 0 < count(1)


def test_backgrounds_become_a_place(tmp_path):
    photo(tmp_path / "yard.jpg")
    for spec in specs_of(plan_of(backgrounds=tmp_path), 4):
        assert spec.appearance.shot.view.place == PHOTO and spec.appearance.backdrop.file


def test_pairs_differ_in_what_they_vary_alone():
    keys = {"scenery__instruments": [2, 4], "scenery__places": "control_panel", "plates__limit": 3}
    neighbors = plan_of("neighbor", **keys)
    same_state = {
        factor: plan_of("same-state", pairs__vary=factor, **keys) for factor in ("neighbor", "pose", "light", "style")
    }
    for index in range(4):
        anchor, negative = neighbors.specs(index, 0)
        assert anchor.state != negative.state and replace(negative, state=anchor.state) == anchor

        anchor, positive = same_state["neighbor"].specs(index, 0)
        moved = [
            (one, other) for one, other in zip(anchor.neighbours, positive.neighbours, strict=True) if one != other
        ]
        assert [replace(other, states=one.states) == one for one, other in moved] == [True]
        assert replace(positive, neighbours=anchor.neighbours) == anchor

        for factor in ("pose", "light"):
            anchor, positive = same_state[factor].specs(index, 0)
            first, second = anchor.appearance.shot.view, positive.appearance.shot.view
            assert (first.viewpoint != second.viewpoint, first.light != second.light) == (
                factor == "pose",
                factor == "light",
            )
            assert (anchor.states, anchor.style, anchor.layers) == (positive.states, positive.style, positive.layers)
            assert anchor.group_id == positive.group_id and anchor.plate_id != positive.plate_id

        anchor, positive = same_state["style"].specs(index, 0)
        assert anchor.style != positive.style and anchor.answer == positive.answer


@pytest.mark.parametrize(
    ("recipe", "keys", "message"),
    [
        ("scene_wild", {"engine": "cycles"}, "engine: cycles makes no whole scenes"),
        ("scene_wild", {"blanks__no_dial": 0.1}, "let scenery.instruments start at 0"),
        ("scene_wild", {"scenery__places": "photo"}, "needs a folder of pictures"),
        ("scene_wild", {"scenery__places": "pipewrk"}, "pipework"),
        ("scene_wild", {"scenery__places": "hand", "scenery__instruments": 3}, "holds 3 instruments"),
        ("scene_wild", {"scenery__instruments": 1.5}, "whole numbers"),
        ("scene_wild", {"scenery__instruments": [1, 13]}, "12"),
        ("gauge_wild", {"instrument": "any"}, "only whole scenes"),
        ("gauge_wild", {"pairs__vary": "neighbor"}, "only in a whole scene"),
        ("gauge_wild", {"questions": "count"}, "'count' cannot be asked"),
    ],
)
def test_keys_that_do_not_go_together_are_refused(recipe, keys, message):
    with pytest.raises(InputError, match=message):
        load(recipe, **keys)


def test_a_neighbour_can_be_varied_only_where_there_is_one():
    with pytest.raises(InputError, match="each scene needs one"):
        plan_of("same-state", pairs__vary="neighbor")
