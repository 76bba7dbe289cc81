"""A set in which some rows have no reading goes through every tool."""

import json

from pycocotools.coco import COCO

from helpers import SMALL, dialforge, rows_of, score


def test_blank_rows_are_labelled_exported_and_scored(gauges, tmp_path):
    data = tmp_path / "set"
    flags = ["--count=16", "--set=plates.limit=3", "--set=blanks={no_dial: 0.35, unreadable: 0.3}"]
    dialforge("render", *SMALL, *flags, "--out", data)
    rows = rows_of(data)
    assert {(row["status"], row["answer"]) for row in rows if row["value"] is None} == {
        ("no_dial", "no dial"),
        ("unreadable", "unreadable"),
    }
    assert any(json.loads(row["spec"])["appearance"]["setting"].get("is_vacant") for row in rows)
    for row in rows:
        assert "no dial" in row["prompt"] and row["rationale"].endswith(row["answer"])
        assert (row["bbox"] is None, bool(row["pointers"])) == (row["status"] == "no_dial", row["status"] == "ok")

    metrics = score(data, {row["id"]: row["answer"] for row in rows}, tmp_path / "scores")
    assert metrics["gauge"]["overall"]["n"] == sum(row["status"] == "ok" for row in rows)
    dialforge("export", data, "--format=coco", "--out", tmp_path / "coco")
    boxes = COCO(tmp_path / "coco/annotations/train.json")
    assert (len(boxes.imgs), len(boxes.anns)) == (16, sum(row["status"] != "no_dial" for row in rows))
    assert "inspect.html" in dialforge("inspect", data).stdout
