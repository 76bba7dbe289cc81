import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from dialforge.common.errors import InputError
from dialforge.factory.rows.columns import sample_row
from dialforge.sampling.row_plan import RowPlan
from dialforge.spec.appearance import Sensor
from dialforge.spec.material import Material
from dialforge.spec.style import Hub
from support import measure
from support.helpers import dialforge, engine, load, rows_of, shard_checksums

CHANNELS = {"minute": 0, "hour": 1}
FLAGS = ["--recipe", "synclock.yaml", "--count", 120, "--size", 160]


@pytest.fixture(scope="module")
def specs():
    plan = RowPlan(*load("synclock"))
    return [plan.specs(index, 0)[0] for index in range(3000)]


def marked_row(plan, index):
    """Only colours change, so that each hand can be told from the rest."""
    (spec,) = plan.specs(index, 0)
    style, look, grey = spec.style, spec.appearance, Material((0.1,) * 3)
    hands = tuple(replace(one, material=Material(tuple(np.eye(3)[CHANNELS[one.role]]))) for one in style.pointers)
    marks = {name: replace(getattr(style.face, name), color=None) for name in ("major", "minor")}
    face = replace(style.face, ground=(0.0,) * 3, ink=(0.2,) * 3, **marks)
    housing = replace(style.housing, bezel_material=grey)
    style = replace(style, housing=housing, face=face, pointers=hands, hub=Hub(style.hub.radius, grey))
    look = replace(look, sensor=Sensor(), flat=replace(look.flat, background=grey.color))
    spec = replace(spec, style=style, appearance=look)
    frame = engine("synclock").render(spec)
    return None if frame.verdict.fault else sample_row(frame, "test", plan.recipe, plan.sampler.wording(index))


@pytest.mark.slow
def test_hands_and_marks_are_where_their_labels_say():
    plan = RowPlan(*load("synclock", condition="view", synclock={"second_hand": 0, "alarm_hand": 0}))
    errors, marks = [], []
    for row in filter(None, (marked_row(plan, index) for index in range(60))):
        # OpenCV blends edges in the encoded values.
        picture = measure.linear_pixels(row) ** (1 / 2.2)
        hour, minute = row["pointers"]
        if 30 < measure.turn_between(hour["angle_deg"], minute["angle_deg"]) < 150:
            for hand in (one for one in (hour, minute) if min(one["tip"]) > 3 and max(one["tip"]) < 445):
                angle, tip = measure.find_flat_pointer(row, measure.colourfulness(picture, CHANNELS[hand["role"]]))
                errors.append((measure.turn_between(angle, hand["angle_deg"]), np.linalg.norm(tip - hand["tip"])))
        hours = [tick for tick in row["ticks"][1:-1] if tick["value"] % 60 == 0]
        hours = [tick for tick in hours if min(tick["point"]) > 20 and max(tick["point"]) < 428]
        found = [(measure.find_mark_angle(row, picture.min(axis=2), one["point"], 0.05), one) for one in hours]
        marks.append(np.median([measure.turn_between(angle, tick["angle_deg"]) for angle, tick in found]))
    print(f"\nsynclock: {len(errors)} hands, median {np.median(errors, 0)}, worst {np.max(errors, 0)}")
    assert len(errors) > 50 and (np.max(errors, axis=0) <= (0.5, 1.0)).all()
    assert np.median(marks) < 0.1


def test_none_of_the_published_label_faults(specs):
    hours = Counter(spec.answer[:2] for spec in specs)
    assert len(hours) == 12 and max(hours.values()) < 1.2 * len(specs) / 12
    for spec in specs:
        hands = {one.role: one for one in spec.style.pointers}
        hour, minute = map(int, spec.answer.split(":"))
        assert minute < 60 and spec.angle_of(hands["minute"]) == 6 * minute
        assert spec.angle_of(hands["hour"]) == 30 * (hour % 12) + minute / 2
        assert hands["hour"].length < 0.8 * hands["minute"].length and hands["hour"].width >= hands["minute"].width


@pytest.mark.parametrize(
    ("share", "has_it"),
    [
        (0.25, lambda spec: spec.style.housing.case.shape == "box"),
        (0.8, lambda spec: spec.style.face.minor.shape != "none"),
        (0.8, lambda spec: spec.style.face.numerals.system != "none"),
        (0.24, lambda spec: "roman" in spec.style.face.numerals.system),
        (0.7, lambda spec: any(one.tail for one in spec.style.pointers if one.role == "minute")),
        (0.5, lambda spec: any(one.shape == "arrow" for one in spec.style.pointers)),
        (0.5, lambda spec: spec.style.pointers[-1].role == "second"),
        (0.4, lambda spec: spec.style.pointers[0].role == "decoy"),
        (0.5, lambda spec: any(shadow.pointer == 0 for shadow in spec.appearance.flat.shadows)),
        (5 / 6, lambda spec: bool(spec.appearance.flat.strokes)),
        (0.5, lambda spec: spec.appearance.blur.amount > 0),
        (0.5, lambda spec: spec.appearance.sensor.noise > 0),
        (0.5, lambda spec: spec.appearance.flat.downscale < 1),
    ],
)
def test_each_published_factor_has_its_share(specs, share, has_it):
    assert np.mean([has_it(spec) for spec in specs]) == pytest.approx(share, abs=0.03)


@pytest.mark.slow
def test_rows_are_full_and_the_same_with_any_number_of_workers(tmp_path):
    for workers in (1, 2):
        dialforge("render", *FLAGS, "--workers", workers, "--out", tmp_path / str(workers))
    assert shard_checksums(tmp_path / "1") == shard_checksums(tmp_path / "2")
    for row in rows_of(tmp_path / "1"):
        empty = {name for name, value in row.items() if value is None}
        assert empty == {"unit", "distortion", "plate_id", "hidden", "mask", "period", "quantity", "count_step"}


def test_triplets_need_no_blender():
    script = """
import sys
sys.modules.update(bpy=None, numba=None, skia=None)
import dialforge
for row in dialforge.iterate("synclock", kind="triplet", count=20):
    assert row["anchor"]["value"] == row["positive"]["value"] != row["negative"]["value"]
    assert row["anchor"]["appearance_id"] != row["positive"]["appearance_id"]
    print(row["anchor_image"].size)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.count("(448, 448)") == 20, result.stderr


def test_gauges_are_refused():
    with pytest.raises(InputError, match="clocks only"):
        load("gauge_clean", engine="synclock")
