"""A user's own layout works from one YAML file, and one that cannot be built is refused by its key."""

import re
from pathlib import Path

import pytest

from dialforge import InputError, gauge_spec
from dialforge.config.catalog.catalog import load_catalog
from support.asking import asked_row
from support.helpers import load, sampler

MANUAL = Path(__file__).parents[2] / "docs/reference/layouts.md"
EXAMPLE = re.search(r"```yaml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]


def scenes(folder, old="", new=""):
    assert old in EXAMPLE
    (folder / "meter.yaml").write_text(EXAMPLE.replace(old, new, 1), encoding="utf-8")
    return folder


def test_the_manuals_example_is_asked_about_each_quantity_by_name(tmp_path):
    draw = sampler("meter_wild", scenes=scenes(tmp_path), families="fuel_meter")
    rows = {row["quantity"]: row for row in (asked_row(draw, index) for index in range(12))}
    assert rows["volume"]["prompt"].startswith("The question is about the volume. ")
    assert (rows["volume"]["rule"], rows["volume"]["scale_max"], rows["volume"]["count_step"]) == (
        "register",
        100000,
        1,
    )
    assert "temperature" in rows["temperature"]["prompt"] and rows["temperature"]["unit"] in ("°C", "°F")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("every: [0.9, 0]", "every: [0.5, 0]", "the dials of layouts.0.quantities.0.dials.1 overlap"),
        (
            "at: [0, -0.55]",
            "at: [-0.3, -0.4]",
            "layouts.0.quantities.1.dials.0 overlaps layouts.0.quantities.0.dials.1",
        ),
        ("at: [0, -0.55]", "at: [0, -0.8]", "layouts.0.quantities.1.dials.0 leaves the face"),
        ("turn: 100,", "turn: 300,", "layouts.0.quantities.0: the gears do not fit: a 'turn' of 1000"),
        ("turn: 100,", "turn: 10,", "layouts.0.quantities.0: the gears do not fit"),
        ("rule: register", "rule: coarse_and_fine", "only the rule 'register' reads drums"),
        ("rule: register", "rule: gauge", "layouts.0.quantities.0: its rule reads one round dial"),
        ("rule: register", "rule: regster", "layouts.0.quantities.0.rule: 'regster'"),
        ("radius: 0.36", "length: 1", "layouts.0.quantities.1.dials.0: 'length' does not go with"),
        ("measures: process_heat", "unit: K", "layouts.0.quantities.1: give it 'measures'"),
        ("name: temperature", "name: Volume", "the same 'name'"),
        ("×{step}", "×{stepp}", "dials.1.caption: '{stepp}' is not a placeholder"),
        ("settings: panel", "settings: panel\n    dual: 1", "'dual' is for a face with one dial"),
    ],
)
def test_a_layout_that_cannot_be_built_is_refused_by_its_key(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=f"meter.yaml: families.fuel_meter.*{re.escape(complaint)}"):
        load_catalog((scenes(tmp_path, old, new),))


def test_a_language_needs_a_name_for_each_quantity(tmp_path):
    keys = {"families": "fuel_meter", "languages": "de", "scale": {"min": 0, "max": 100000, "unit": "L"}}
    with pytest.raises(InputError, match=re.escape("'volume' the key called: {de: ITS NAME}")):
        load("meter_wild", scenes=scenes(tmp_path), **keys)
    scenes(tmp_path, "name: volume", "name: volume\n            called: {de: Menge}")
    assert "Messgröße: Menge." in asked_row(sampler("meter_wild", scenes=tmp_path, **keys), 0)["prompt"]


@pytest.mark.parametrize(
    ("recipe", "keys", "complaint"),
    [
        ("meter_wild", {"size": 256}, "size: the dials of 'electricity_meter' cannot be read under 307"),
        (
            "meter_wild",
            {"scale": {"min": 0, "max": 5, "unit": "bar"}},
            "'altimeter' has no such scale. It has 0 to 100000 ft",
        ),
        ("linear_wild", {"scale": {"sweep_deg": 90}}, "place its scales"),
        ("gauge_wild", {"carry": 0.5}, "carry: none of these families has geared dials"),
    ],
)
def test_a_recipe_that_does_not_suit_a_layout_is_refused(recipe, keys, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        load(recipe, **keys)


def test_a_recipe_that_names_no_families_gets_those_of_the_first_release(tmp_path):
    (tmp_path / "mine.yaml").write_text("instrument: gauge\n")
    recipe, _ = load(tmp_path / "mine.yaml")
    assert set(recipe.families) == {
        *("automotive", "garden_thermometer", "half_circle", "hygrometer", "moving_coil", "panel_meter"),
        *("pressure", "process", "tachometer", "thermometer", "vacuum", "weighing_scale"),
    }


@pytest.mark.parametrize(
    ("arguments", "family", "quantity"),
    [
        ((4987, 0, 10000, "kWh"), "electricity_meter", "energy"),
        ((21.5, -10, 50, "°C"), "liquid_thermometer", "temperature"),
        ((60, 0, 100, "%"), "weather_station", "humidity"),
    ],
)
def test_gauge_spec_chooses_the_quantity_by_its_scale(arguments, family, quantity):
    spec = gauge_spec(*arguments, family=family)
    assert (spec.state, *spec.style.rule.calibration[:2], spec.style.scale.unit) == arguments
    assert spec.style.quantities[0].name == quantity


def test_a_recipe_with_carries_can_be_narrowed_to_a_family_without_gears():
    assert load("meter_wild", families="compass")[0].carry is None
    assert load("meter_wild", families="gas_meter")[0].carry == 0.5
