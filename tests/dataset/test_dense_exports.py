"""Masks and texts in datasets, and in the exports for detectors."""

import json
import tarfile

import cv2
import numpy as np
import pytest
import yaml

import dialforge
from dialforge import InputError
from dialforge.common.masks import decode_mask, parts_of
from dialforge.dataset.dataset_reader import Dataset, samples_in
from dialforge.dataset.export.exporter import export
from dialforge.dataset.export.formats.coco import _annotations
from dialforge.dataset.export.formats.yolo import _one_outline
from dialforge.dataset.export.instances import instances_in
from support.helpers import load, rows_of

slow = pytest.mark.slow


def exported(folder, format_name, out, **options):
    export(Dataset.open(folder), format_name, out, **options)
    return out


def yolo_labels(out):
    """The use of each picture and the numbers on each of its lines, by its id."""
    labels = {}
    for file in out.glob("labels/*/*/*.txt"):
        assert list((out / "images" / file.parent.relative_to(out / "labels")).glob(f"{file.stem}.*"))
        lines = [list(map(float, line.split())) for line in file.read_text().splitlines()]
        labels[file.stem] = file.parent.parent.name, lines
    return labels


def filled(outline, size):
    return cv2.fillPoly(np.zeros(size, np.uint8), [np.int32(outline)], 1) > 0


@slow
def test_masks_change_nothing_else_in_a_row(gauges, masked_gauges):
    plain, masked = rows_of(gauges), rows_of(masked_gauges)
    assert [row | {"mask": None} for row in masked] == plain
    first = next(dialforge.read(masked_gauges))
    assert first["mask"].size == first["image"].size and first["mask"].mode == "RGB"
    assert next(dialforge.read(gauges))["mask"] is None


@slow
def test_each_member_of_a_pair_has_its_own_mask():
    keys = {"size": 128, "plates": {"limit": 6}, "labels": "masks", "count": 1}
    (row,) = dialforge.iterate("gauge_combined", kind="neighbor", **keys)
    for sample in samples_in(row):
        mask = np.asarray(sample["mask"])
        (pointer,) = sample["objects"][0]["pointers"]
        x, y = np.average([pointer["pivot"], pointer["tip"]], axis=0, weights=(2, 1)).astype(int)
        assert 4 in mask[y - 1 : y + 2, x - 1 : x + 2, 1]


@pytest.mark.parametrize("recipe", ["synclock", "ctrlclock"])
def test_an_engine_without_masks_refuses_them(recipe):
    with pytest.raises(InputError, match=f"labels: {recipe} makes no masks"):
        load(recipe, labels=["masks"])


@slow
def test_yolo_has_boxes_and_keypoints_and_keeps_groups_together(masked_gauges, tmp_path):
    out = exported(masked_gauges, "yolo-pose", tmp_path / "pose")
    config, labels = yaml.safe_load((out / "data.yaml").read_text()), yolo_labels(out)
    assert (config["val"], config["names"], config["kpt_shape"]) == ("images/val", {0: "clock", 1: "gauge"}, [4, 3])
    boxes = yolo_labels(exported(masked_gauges, "yolo", tmp_path / "boxes"))
    groups = {"train": set(), "val": set()}
    for row in rows_of(masked_gauges):
        use, [(kind, x, y, width, height, *points)] = labels[row["id"]]
        groups[use].add(row["group_id"])
        box = 128 * np.array([x - width / 2, y - height / 2, x + width / 2, y + height / 2])
        assert kind == 1 and box == pytest.approx(np.clip(row["bbox"], 0, 128), abs=0.01)
        assert points[3:6] == pytest.approx([*np.divide(row["pointers"][0]["tip"], 128), 2], abs=1e-5)
        assert boxes[row["id"]] == (use, [[kind, x, y, width, height]])
    assert groups["train"] and groups["val"] and not groups["train"] & groups["val"]


@slow
def test_yolos_outlines_fill_to_the_masks(masked_gauges, tmp_path):
    out = exported(masked_gauges, "yolo-seg", tmp_path / "out")
    names, labels = yaml.safe_load((out / "data.yaml").read_text())["names"], yolo_labels(out)
    for row in rows_of(masked_gauges):
        mask = decode_mask(row["mask"]["bytes"])
        regions = [("gauge", mask[..., 0] == 1), *((part.name.lower(), own) for part, _, own in parts_of(mask, 0))]
        for (name, pixels), (kind, *corners) in zip(regions, labels[row["id"]][1], strict=True):
            drawn = filled(128 * np.reshape(corners, (-1, 2)), (128, 128))
            # The ways to further pieces and holes add a few pixels.
            assert names[kind] == name and drawn[pixels].all() and (drawn & ~pixels).sum() < 60


def test_one_outline_keeps_holes_and_pieces_and_has_three_corners():
    pixels = np.zeros((40, 40), bool)
    pixels[2:30, 2:30] = pixels[33:36, 33:36] = True
    pixels[8:24, 8:24] = False
    drawn = filled(_one_outline(pixels), pixels.shape)
    assert drawn[pixels].all() and not drawn[9:23, 9:23].any()
    assert len(_one_outline(np.eye(3, dtype=bool))) == 3


@slow
def test_coco_has_the_masks_and_on_request_the_texts(masked_gauges, tmp_path):
    from pycocotools.coco import COCO

    coco = COCO(exported(masked_gauges, "coco", tmp_path / "out", with_texts=True) / "annotations/train.json")
    assert len(coco.anns) == len(coco.dataset["annotations"])
    for number, row in enumerate(rows_of(masked_gauges), 1):
        mask = decode_mask(row["mask"]["bytes"])
        whole, *others = coco.imgToAnns[number]
        assert whole["id"] == number and (coco.annToMask(whole) == mask[..., 0]).all()
        assert {one["parent_id"] for one in others} == {number}
        by_name = {}
        for one in others:
            by_name.setdefault(coco.cats[one["category_id"]]["name"], []).append(one)
        assert (coco.annToMask(by_name["face"][0]) == (mask[..., 1] >= 2)).all()
        seen = [text["text"] for text in row["objects"][0]["texts"] if text["visibility"]]
        assert [one["attributes"]["text"] for one in by_name["text"]] == seen


@slow
def test_a_further_instrument_gets_an_annotation_like_the_one_that_is_asked(gauges):
    asked, other = rows_of(gauges)[:2]
    both = asked | {"objects": [other["objects"][0] | {"asked": False}, *asked["objects"]]}
    assert [one[:3] for one in instances_in(both)] == [instances_in(row)[0][:3] for row in (other, asked)]
    first, second = _annotations(both, 7, iter([100]), with_texts=False)
    assert (first["id"], first["attributes"]["value"], second["id"]) == (100, other["value"], 7)


@slow
def test_the_general_formats_keep_masks_as_files(masked_gauges, tmp_path):
    first = rows_of(masked_gauges)[0]
    out = exported(masked_gauges, "jsonl", tmp_path / "jsonl")
    line = json.loads((out / "train.jsonl").read_text().splitlines()[0])
    assert (out / line["mask_path"]).read_bytes() == first["mask"]["bytes"]
    with tarfile.open(exported(masked_gauges, "webdataset", tmp_path / "tar") / "train-00000.tar") as archive:
        assert archive.extractfile(f"{first['id']}.mask.png").read() == first["mask"]["bytes"]
    folder = exported(masked_gauges, "imagefolder", tmp_path / "folder") / "train"
    line = json.loads((folder / "metadata.jsonl").read_text().splitlines()[0])
    assert (folder / line["mask_file_name"]).read_bytes() == first["mask"]["bytes"]


@slow
@pytest.mark.parametrize(
    ("format_name", "with_texts", "message"),
    [("yolo-seg", False, "--set labels=masks"), ("coco", True, "no row of .* has texts"), ("yolo", True, "for coco")],
)
def test_what_a_dataset_or_a_format_lacks_is_named(flat_clocks, tmp_path, format_name, with_texts, message):
    with pytest.raises(InputError, match=message):
        exported(flat_clocks, format_name, tmp_path / "out", with_texts=with_texts)
    assert not (tmp_path / "out").exists()
