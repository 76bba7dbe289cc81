"""Masks against Cycles' object pass, and texts and marks against the picture."""

import os
from dataclasses import replace

import cv2
import numpy as np
import pytest

from dialforge.common.masks import Part
from dialforge.config.catalog.catalog import load_catalog
from dialforge.engines.legibility.verdict import judge
from dialforge.engines.registry import EngineOptions, open_engine
from dialforge.engines.traced.traced_engine import develop
from dialforge.factory.rows.columns import sample_row
from dialforge.factory.rows.geometry import geometry_columns
from support.helpers import sampler

pytestmark = pytest.mark.slow

ALL = load_catalog().sections.families
# Each takes a bake, so ALL_FAMILIES=1 asks for the others.
FAMILIES = ALL if os.environ.get("ALL_FAMILIES") else ["wall", "water_meter"]
LENS = {"skew": 1, "distortion": -0.04, "yaw_deg": 35, "pitch_deg": 15, "distance": 1.2}


@pytest.fixture(scope="module")
def engine():
    """Masks and texts do not depend on how finely the light was traced."""
    return open_engine("plates", EngineOptions(plate_detail=0.5))


def draw_of(family, **appearance):
    keys = {"families": family, "appearance": LENS | appearance, "plates__limit": 1, "cycles__samples": 1}
    return sampler(f"{ALL[family].instrument}_clean", **keys)


def rendered(draw, index, engine):
    frame = engine.render(draw.spec(index))
    return sample_row(frame, "test", draw.recipe, draw.wording(index)), frame.part_mask()


@pytest.mark.parametrize("family", FAMILIES)
def test_a_mask_agrees_with_the_object_pass(family, engine):
    from support.object_pass import agreement, object_pass

    draw = draw_of(family, mirrored=1) if family == "wall" else draw_of(family)
    index = next(index for index in range(20) if draw.spec(index).style.pointers)
    row, mask = rendered(draw, index, engine)
    traced = object_pass(draw.spec(index), row)
    whole, face, pointers = agreement(mask, 0, traced, len(row["objects"][0]["pointers"]))
    print(f"\n{family}: instrument {whole:.3f}, face {face:.3f}, pointers {np.round(pointers, 3)}")
    assert min(whole, face) >= 0.95 and all(share >= 0.8 for share in pointers)
    assert pointers or family not in ("wall", "water_meter")


def test_marks_lie_on_their_scale_and_drums_in_their_windows(engine):
    draw = draw_of("water_meter")
    row, mask = rendered(draw, next(index for index in range(20) if draw.spec(index).style.pointers), engine)
    (meter,) = row["objects"]

    def part_at(point):
        return tuple(mask[int(point[1]), int(point[0]), 1:])

    on_scale = [part_at(tick["point"]) == (Part.SCALE, tick["dial"]) for tick in meter["ticks"]]
    assert np.mean(on_scale) > 0.85
    drums = {place: dial for place, dial in enumerate(meter["dials"]) if dial["window"]}
    assert drums and all(part_at(dial["centre"]) == (Part.DRUM, place) for place, dial in drums.items())


def test_an_obstacle_is_cut_out_of_the_mask(engine):
    draw = draw_of("wall", mirrored=1, occlusion=1)
    spec = max(map(draw.spec, range(8)), key=lambda spec: engine.render(spec).occlusion)
    frame = engine.render(spec)
    clear = engine.render(replace(spec, appearance=replace(spec.appearance, obstacles=())))
    left = (frame.part_mask()[..., 1] >= Part.FACE).sum() / (clear.part_mask()[..., 1] >= Part.FACE).sum()
    assert frame.occlusion > 0.03 and left == pytest.approx(1 - frame.occlusion, abs=0.02)


def test_a_meters_texts_are_all_there_and_enclose_ink(engine):
    draw = draw_of("water_meter")
    index = next(index for index in range(20) if len(draw.spec(index).style.pointers) == 4)
    frame = engine.render(draw.spec(index))
    texts = geometry_columns(frame)["objects"][0]["texts"]
    by_role = {role: [one["text"] for one in texts if one["role"] == role] for role in ("unit", "multiplier")}
    assert by_role == {"unit": ["m³"], "multiplier": ["×0.0001", "×0.001", "×0.01", "×0.1"]}
    numerals = [one for one in texts if one["role"] == "numeral" and one["dial"] == 1]
    assert [(one["text"], one["value"]) for one in numerals] == [(str(digit), digit / 1000) for digit in range(10)]

    (unit,) = (one for one in texts if one["role"] == "unit")
    top_left, top_right, _, bottom_left = unit["quad"]
    assert top_left[0] < top_right[0] and top_left[1] < bottom_left[1]
    inside = cv2.fillPoly(np.zeros(frame.pixels.shape[:2], np.uint8), [np.int32(unit["quad"])], 1)
    around = cv2.dilate(inside, np.ones((9, 9))) - cv2.dilate(inside, np.ones((5, 5)))
    assert frame.pixels[inside > 0].std() > 4 * frame.pixels[..., 1][around > 0].std()


def test_only_what_is_covered_is_labelled_as_hidden_even_in_a_row_that_cannot_be_read(engine):
    draw = draw_of("water_meter", skew=0, distortion=0)
    spec = next(spec for spec in map(draw.spec, range(20)) if len(spec.style.pointers) == 4)
    frame = engine.render(spec)
    x, y = map(int, geometry_columns(frame)["objects"][0]["dials"][2]["centre"])
    reach = round(0.9 * spec.style.dials[2].size * (frame.box[3] - frame.box[1]) / 2)
    scene = engine.light(spec)
    scene.hide(cv2.circle(np.zeros(frame.pixels.shape[:2], np.uint8), (x, y), reach, 1, -1))
    covered = replace(frame, verdict=judge(spec, scene, develop(spec, scene)))
    (meter,) = geometry_columns(covered)["objects"]
    assert covered.verdict.fault
    assert {one["dial"] for one in meter["pointers"] if one["pivot_hidden"] and one["tip_hidden"]} == {2}
    assert {one["dial"] for one in meter["ticks"] if one["hidden"]} == {2}
    numerals = [one for one in meter["texts"] if one["role"] == "numeral"]
    assert all((one["visibility"], one["legible"]) == (0, False) for one in numerals if one["dial"] == 2)
    assert np.mean([one["legible"] for one in numerals if one["dial"] != 2]) > 0.7
