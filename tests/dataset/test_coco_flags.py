import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import dialforge
from dialforge.dataset.dataset_reader import Dataset
from dialforge.dataset.export.exporter import export
from dialforge.dataset.export.instances import instances_in
from dialforge.engines.legibility.verdict import judge
from dialforge.engines.traced.traced_engine import develop
from dialforge.factory.rows.geometry import geometry_columns
from support.helpers import engine, row_of, rows_of, sampler

RELEASED = Path(__file__).parents[1] / "released/format_1/datasets"
GAUGE_POINTS = ["pivot", "needle_tip", "scale_min", "scale_max"]


def keypoints(row):
    return instances_in(row)[0].keypoints


def cover(scene, x, y):
    mask = np.zeros(scene.radiance.shape[:2], np.uint8)
    mask[y - 2 : y + 3, x - 2 : x + 3] = 1
    scene.hide(mask)


def wash_out(scene, x, y):
    scene.radiance[y - 20 : y + 20, x - 20 : x + 20] += 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("point", "spoil"), [("pivot", cover), ("scale_min", cover), ("scale_max", cover), ("scale_max", wash_out)]
)
def test_only_the_point_that_cannot_be_seen_is_flagged(point, spoil):
    rows = sampler("gauge_clean", size=192, plates__limit=1, families="pressure")
    readings = rows.spec(0).style.scale.readings()
    spec = replace(rows.spec(0), state=readings[len(readings) // 2])
    row = row_of(spec, rows)
    assert [flag for _, _, flag in keypoints(row)] == [2, 2, 2, 2]

    scene = engine("plates").light(spec)
    x, y, _ = keypoints(row)[GAUGE_POINTS.index(point)]
    spoil(scene, int(x), int(y))
    frame = replace(engine("plates").render(spec), verdict=judge(spec, scene, develop(spec, scene)))
    row |= geometry_columns(frame)
    assert [flag for _, _, flag in keypoints(row)] == [1 if name == point else 2 for name in GAUGE_POINTS]


def test_nothing_is_visible_on_an_unreadable_dial_or_vouched_for_behind_an_obstacle():
    row = rows_of(RELEASED / "gauges")[0]
    row["pointers"] = [pointer | {"visibility": 1.0} for pointer in row["pointers"]]
    unreadable = row | {"status": "unreadable", "pointers": []}
    obstructed = row | {"appearance": {"occlusion": 0.1}}
    flags = [[flag for _, _, flag in keypoints(one)] for one in (row, unreadable, obstructed)]
    assert flags == [[2, 2, 2, 2], [0, 0, 1, 1], [1, 2, 1, 1]]


def test_older_rows_export_and_have_a_null_hidden(tmp_path):
    export(Dataset.open(RELEASED / "gauges"), "coco", tmp_path / "coco")
    annotations = json.loads((tmp_path / "coco/annotations/train.json").read_text())["annotations"]
    hidden = [row["hidden"] for row in dialforge.read(RELEASED / "gauges", columns=["hidden"])]
    assert annotations and hidden == [None] * len(annotations)
