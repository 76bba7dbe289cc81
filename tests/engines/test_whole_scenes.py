"""The pictures and the labels of whole scenes."""

import json
import os
from dataclasses import replace

import numpy as np
import pytest

from dialforge.common.masks import Part, region_of
from dialforge.config.places import PHOTO, PLACES
from dialforge.factory.rows.columns import sample_row
from dialforge.factory.rows.row_source import RowSource
from dialforge.spec.appearance import Sensor
from support.helpers import dialforge, engine, load, rows_of, score

pytestmark = pytest.mark.slow

# Each takes a bake, so ALL_PLACES=1 asks for the others.
TRACED_PLACES = [name for name in PLACES if name != PHOTO] if os.environ.get("ALL_PLACES") else ["control_panel"]
SHARP = {"blur": 0, "noise": 0, "sharpening": 0, "shadows": 0, "exposure_ev": 0, "glare": 0, "lighting": "studio"}
KEYS = {"size": "400x300", "plates__limit": 1, "cycles__samples": 2, "scenery__depth_of_field": 0, "appearance": SHARP}
PANEL = KEYS | {"scenery__places": "control_panel", "scenery__instruments": 3, "scenery__dial_size": 0.36}


def source_of(kind="sample", **keys):
    return RowSource(*load("scene_wild", **PANEL | keys), kind)


def rendered(source, spec):
    frame = engine("plates").render(spec)
    return frame, sample_row(frame, "test", source.recipe, source.sampler.wording(0))


@pytest.mark.parametrize("place", TRACED_PLACES)
def test_the_masks_of_a_scene_agree_with_the_object_pass(place):
    from support.object_pass import agreement, scene_object_pass

    count = min(3, PLACES[place].capacity)
    source = source_of(scenery__places=place, scenery__instruments=count, appearance=SHARP | {"skew": 0.8})
    frame, _ = rendered(source, source.specs(0, 0)[0])
    mask = frame.part_mask()
    for number, instrument in enumerate(frame.instruments):
        row = sample_row(frame.about(instrument), "test", source.recipe, source.sampler.wording(0))
        traced = scene_object_pass(instrument.spec, row)
        whole, face, pointers = agreement(mask, number, traced, len(instrument.spec.indicators))
        print(f"\n{place}: instrument {whole:.3f}, face {face:.3f}, pointers {np.round(pointers, 3)}")
        assert face >= 0.95 and whole >= 0.9 and all(share >= 0.8 for share in pointers)


def test_each_object_is_where_the_mask_has_it_and_the_row_is_about_the_asked_one():
    source = source_of()
    for index in range(6):
        frame, row = rendered(source, source.specs(index, 0)[0])
        objects, mask = row["objects"], frame.part_mask()
        (asked,) = (one for one in objects if one["asked"])
        assert (asked["bbox"], asked["quantities"][0]["value"]) == (row["bbox"], row["value"])
        middles = [one["bbox"][0] + one["bbox"][2] for one in objects]
        assert len(objects) == 3 and middles == sorted(middles)
        for number, one in enumerate(objects):
            rows, columns = np.nonzero(region_of(mask, number) & (mask[..., 1] >= Part.FACE))
            left, top, right, bottom = one["bbox"]
            assert left <= columns.min() and columns.max() <= right and top <= rows.min() and rows.max() <= bottom
            for tick in one["ticks"]:
                x, y = tick["point"]
                is_inside = 0 <= x < row["width"] and 0 <= y < row["height"]
                assert tick["hidden"] or (is_inside and mask[int(y), int(x), 0] == number + 1)


def test_the_picture_does_not_tell_which_instrument_is_asked():
    (spec,) = source_of().specs(1, 0)
    first, *others = (engine("plates").render(one).pixels for one in spec.about_each_instrument().values())
    assert len(others) == 2 and all(np.array_equal(first, other) for other in others)


def test_a_changed_neighbour_changes_the_picture_within_its_own_box_alone():
    source = source_of("same-state", pairs__vary="neighbor", pairs__gap_steps=[5, 9])
    anchor, positive = (engine("plates").render(spec) for spec in source.specs(0, 0))
    (moved,) = (
        one
        for one, other in zip(anchor.instruments, positive.instruments, strict=True)
        if one.spec.state != other.spec.state
    )
    rows, columns = np.nonzero((anchor.pixels != positive.pixels).any(axis=2))
    left, top, right, bottom = moved.box
    assert moved.layer != anchor.layer and len(rows) > 10
    assert left <= columns.min() and columns.max() <= right and top <= rows.min() and rows.max() <= bottom


def test_what_stands_in_front_hides_an_instrument_and_its_points():
    from dialforge.spec.material import Material
    from dialforge.spec.place import Layer, Prop, Solid

    source = source_of(size="200x150", scenery__instruments=1, scenery__dial_size=0.6, families="pressure")
    (spec,) = source.specs(0, 0)
    shot = spec.appearance.shot
    middle = np.array(shot.view.layers[shot.layer].middle)
    position = tuple((middle + 0.1 * (shot.view.viewpoint.position - middle) - (1.5, 0, 0)).tolist())
    board = Layer((Prop(Material((0.2, 0.1, 0.1)), (Solid("box", (3, 3, 0.1), position),)),), position, (1.5, 1.5, 0.1))
    view = replace(shot.view, layers=(*shot.view.layers, board))

    def labels(props):
        look = replace(spec.appearance, shot=replace(shot, view=view, props=props), sensor=Sensor())
        frame, row = rendered(source, replace(spec, appearance=look))
        return row, row["objects"][0], (frame.part_mask()[..., 1] >= Part.FACE).sum()

    _, clear, clear_px = labels(())
    row, covered, covered_px = labels((len(view.layers) - 1,))
    assert covered["visibility"] / clear["visibility"] == pytest.approx(covered_px / clear_px, abs=0.03)
    assert 0.3 < covered["visibility"] < 0.7 and row["readable"] is False and row["value"] == spec.state
    assert covered["ticks"][0]["hidden"] and not covered["ticks"][-1]["hidden"]


def test_an_instrument_takes_on_a_photographs_colour_and_shades_it(tmp_path):
    from PIL import Image

    def picture_on(color):
        folder = tmp_path / color
        folder.mkdir()
        Image.new("RGB", (80, 60), color).save(folder / "wall.png")
        mild = SHARP | {"vignette": 0, "monochrome": 0, "skew": 0, "distortion": 0}
        source = source_of(backgrounds=folder, size="160x120", scenery__instruments=1, families="wall", appearance=mild)
        frame = engine("plates").render(source.specs(0, 0)[0])
        return frame.pixels.astype(float), frame.part_mask()

    (warm, mask), (cold, _) = picture_on("#d0a070"), picture_on("#70a0d0")
    on_face = mask[..., 1] == Part.FACE
    red, _, blue = (warm - cold)[on_face].mean(axis=0)
    assert red > 0 > blue
    around = warm[mask[..., 0] == 0].mean(axis=1)
    assert (around < 0.93 * np.median(around)).sum() > 30


def test_scenes_go_through_the_commands(tmp_path):
    keys = ["scenery.places=studio", "scenery.instruments=[0,3]", "scenery.dial_size=[0.1,0.4]", "plates.limit=1"]
    keys += ["cycles.samples=2", "questions=varied", "languages=[en,de,zh]", "labels=[masks]"]
    data = tmp_path / "scenes"
    sets = [f"--set={key}" for key in keys]
    dialforge("render", "--recipe=scene_wild", "--count=40", "--size=256", "--workers=1", *sets, "--out", data)
    rows = rows_of(data)
    assert {row["status"] for row in rows} == {"ok", "no_dial"} and False in {row["readable"] for row in rows}
    assert all(bool(row["objects"]) == (row["status"] == "ok") for row in rows)

    dialforge("export", data, "--format=coco", "--out", tmp_path / "coco")
    (annotations,) = (tmp_path / "coco").rglob("*.json")
    coco = json.loads(annotations.read_text())
    instruments = [one for one in coco["annotations"] if one["category_id"] <= 2]
    assert (len(coco["images"]), len(instruments)) == (40, sum(len(row["objects"]) for row in rows))
    dialforge("inspect", data, "--out", tmp_path / "page.html")
    score(data, {row["id"]: row["answer"] for row in rows}, tmp_path / "scores")
