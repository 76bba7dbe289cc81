"""The members of a pair differ in the chosen factors and in nothing else. Every field of a Spec is checked."""

from dataclasses import fields, is_dataclass

import pytest

from dialforge.sampling.row_plan import RowPlan
from dialforge.sampling.schedule import MAX_ATTEMPTS
from support.helpers import load

RECIPES = ["clock_combined", "gauge_combined", "clock_wild", "gauge_wild", "synclock"]
# The factor that each part of a Spec belongs to. The longest matching path counts, and a new field must be added here.
FACTORS = {
    "state": "state",
    "size": "fixed",
    "samples": "fixed",
    "status": "fixed",
    "diffusion": "fixed",
    "other_states": "state",
    # These belong to whole scenes, whose pairs test_scenes.py checks.
    "neighbours": "fixed",
    "appearance.shot": "fixed",
    "style": "style",
    "style.instrument": "fixed",
    "style.family": "fixed",
    "style.scale": "state",
    "appearance.setting": "style",  # it is built around the housing
    "appearance.pose": "pose",
    "appearance.framing": "pose",
    "appearance.lens": "pose",
    "appearance.backdrop": "pose",
    "appearance.obstacles": "pose",
    "appearance.flat.corners": "pose",
    "appearance.flat": "light",
    "appearance.light": "light",
    "appearance.grade": "light",
    "appearance.blur": "light",
    "appearance.sensor": "light",
    "appearance.shade": "light",
    "appearance.film": "light",
    "appearance.effects": "fixed",  # an effect that is stored there follows a factor of its own choice
    # Two photographs never share their noise, and a distractor says nothing of the state.
    "appearance.sensor.seed": "photograph",
    "appearance.second_hand_deg": "photograph",
    "appearance.decoy_deg": "photograph",
}


def changed_paths(first, second, path=""):
    """List the dotted paths of the innermost fields in which two pieces of frozen data differ."""
    if not (is_dataclass(first) and is_dataclass(second)):
        return [] if first == second else [path]
    names = [field.name for field in fields(first)]
    return [
        inner
        for name in names
        for inner in changed_paths(getattr(first, name), getattr(second, name), f"{path}.{name}".lstrip("."))
    ]


def factor_of(path):
    matches = [known for known in FACTORS if f"{path}.".startswith(f"{known}.")]
    assert matches, f"{path} belongs to no factor"
    return FACTORS[max(matches, key=len)]


def changed_factors(first, second):
    paths = changed_paths(first, second)
    if bool(first.style.housing.glass) != bool(second.style.housing.glass):
        # Glare needs a glass to show on.
        paths = [path for path in paths if path != "appearance.light.glare.strength"]
    if first.appearance.setting.is_open != second.appearance.setting.is_open:
        # So does a backdrop need a gap.
        paths = [path for path in paths if path != "appearance.backdrop"]
    return {factor_of(path) for path in paths}


def all_members(recipe, kind, **keys):
    plan = RowPlan(*load(recipe, plates__frames_per_plate=1, **keys), kind)
    return [plan.specs(index, attempt) for index in range(16) for attempt in range(0, MAX_ATTEMPTS, 2)]


def test_every_field_of_a_spec_belongs_to_a_factor():
    ((spec, _), *_) = all_members("gauge_wild", "neighbor")
    paths = [field.name for field in fields(spec) if field.name != "appearance"]
    paths += [f"appearance.{field.name}" for field in fields(spec.appearance)]
    assert {factor_of(path) for path in paths} == set(FACTORS.values())


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    ("vary", "factors"),
    [
        ("pose", {"pose"}),
        ("light", {"light"}),
        ("style", {"style"}),
        ("both", {"pose", "light"}),
        (["Both", "style"], {"pose", "light", "style"}),
    ],
)
def test_same_state_pairs_change_the_chosen_factors_only(recipe, vary, factors):
    for anchor, positive in all_members(recipe, "same-state", pairs__vary=vary):
        assert changed_factors(anchor, positive) - {"photograph"} == factors


@pytest.mark.parametrize("recipe", RECIPES)
def test_neighbours_change_the_state_only(recipe):
    for anchor, negative in all_members(recipe, "neighbor"):
        assert changed_paths(anchor, negative) == ["state"]


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(("look", "member"), [("anchor", 0), ("positive", 1)])
def test_a_triplets_negative_differs_in_state_only_from_the_member_that_it_looks_like(recipe, look, member):
    for specs in all_members(recipe, "triplet", pairs__negative_look=look):
        assert changed_paths(specs[member], specs[2]) == ["state"]
