"""Export COCO boxes and keypoints."""

import shutil
import tempfile
from typing import get_args

from dialforge.dataset.dataset_reader import is_readable
from dialforge.dataset.export.interface import ExportFormat, ExportJob
from dialforge.dataset.export.writers import ImageFiles, as_json
from dialforge.dataset.schema import Row
from dialforge.engines.frame import LEAST_VISIBILITY
from dialforge.spec.style import StraightRole

# Each instrument is a category, numbered from 1 in this order.
_KEYPOINTS = {
    "clock": ["pivot", "hour_tip", "minute_tip", "second_tip"],
    "gauge": ["pivot", "needle_tip", "scale_min", "scale_max"],
}
_CATEGORIES = [
    {"id": number, "name": name, "supercategory": "dial", "keypoints": points, "skeleton": [[1, 2], [1, 3], [1, 4]]}
    for number, (name, points) in enumerate(_KEYPOINTS.items(), 1)
]
_ATTRIBUTES = (
    "value",
    "prompt",
    "task",
    "answer",
    "unit",
    "scale_min",
    "scale_max",
    "family",
    "rule",
    "quantity",
    "group_id",
    "readable",
    "series_id",
    "levels",
)
_ABSENT, _HIDDEN, _VISIBLE = range(3)  # COCO's flags for a keypoint


class CocoFormat(ExportFormat):
    """Image files, and a JSON file of annotations for each split."""

    needs_geometry = True

    def write(self, job: ExportJob) -> str:
        (job.staging / "annotations").mkdir()
        for split in job.dataset.splits:
            _write_split(job, split)
        path = job.destination / "annotations" / f"{job.training_split}.json"
        return f"File names start from `images/`.\n\n```python\npycocotools.coco.COCO({str(path)!r})\n```"


def _write_split(job: ExportJob, split: str) -> None:
    images = ImageFiles(job.staging / "images", split)
    # COCO keeps images and annotations in two lists. To keep memory flat, the second waits in a file.
    with (
        (job.staging / "annotations" / f"{split}.json").open("w", encoding="utf-8") as file,
        tempfile.TemporaryFile("w+", encoding="utf-8", dir=job.staging) as annotations,
    ):
        file.write(f'{{"info": {{}}, "licenses": [], "categories": {as_json(_CATEGORIES)},\n"images": [')
        for number, sample in enumerate(job.samples(split), 1):
            image = {
                "id": number,
                "file_name": images.save(sample),
                "width": sample["width"],
                "height": sample["height"],
            }
            file.write((",\n" if number > 1 else "\n") + as_json(image))
            if sample["bbox"]:
                annotations.write((",\n" if annotations.tell() else "\n") + as_json(_annotation(sample, number)))
        file.write('],\n"annotations": [')
        annotations.seek(0)
        shutil.copyfileobj(annotations, file)
        file.write("]}\n")


def _annotation(sample: Row, number: int) -> Row:
    limits = (sample["width"], sample["height"], sample["width"], sample["height"])
    left, top, right, bottom = (
        round(min(max(edge, 0), limit), 2) for edge, limit in zip(sample["bbox"], limits, strict=True)
    )
    keypoints = _keypoints(sample)
    return {
        "id": number,
        "image_id": number,
        "category_id": list(_KEYPOINTS).index(sample["instrument"]) + 1,
        "bbox": [left, top, round(right - left, 2), round(bottom - top, 2)],
        "area": round((right - left) * (bottom - top), 2),
        "iscrowd": 0,
        "keypoints": [value for keypoint in keypoints for value in keypoint],
        "num_keypoints": sum(flag != _ABSENT for _, _, flag in keypoints),
        "attributes": {"sample_id": sample["id"]} | {name: sample[name] for name in _ATTRIBUTES if name in sample},
    }


def _keypoints(sample: Row) -> list[tuple[float, float, int]]:
    """Return x, y and the flag of each of the category's keypoints."""
    hidden = sample.get("hidden") or _possibly_hidden(sample)
    known = {}
    # A meter that has only drums has no marks.
    if sample["ticks"]:
        known["scale_min"] = (sample["ticks"][0]["point"], hidden["ticks"][0])
        known["scale_max"] = (sample["ticks"][-1]["point"], hidden["ticks"][-1])
    for index, pointer in enumerate(sample["pointers"]):
        role = "needle" if pointer["role"] in get_args(StraightRole) else pointer["role"]
        known[f"{role}_tip"] = (pointer["tip"], hidden["tips"][index])
        # Of several needles, the last is on the finest dial, as the marks are.
        if role == "needle" or (role in ("hour", "minute", "second") and "pivot" not in known):
            known["pivot"] = (pointer["pivot"], hidden["pivots"][index])
    in_frame = {
        name: (x, y, _HIDDEN if is_hidden else _VISIBLE)
        for name, ((x, y), is_hidden) in known.items()
        if 0 <= x <= sample["width"] and 0 <= y <= sample["height"]
    }
    return [in_frame.get(name, (0, 0, _ABSENT)) for name in _KEYPOINTS[sample["instrument"]]]


def _possibly_hidden(sample: Row) -> dict[str, list[bool]]:
    """Stand in for the column `hidden` where a row lacks it. A point that the row cannot vouch for counts as hidden."""
    is_in_doubt = sample["status"] != "ok" or not is_readable(sample) or sample["appearance"]["occlusion"] > 0
    least_visibility = 1 if is_in_doubt else LEAST_VISIBILITY
    return {
        "pivots": [is_in_doubt for _ in sample["pointers"]],
        "tips": [pointer["visibility"] < least_visibility for pointer in sample["pointers"]],
        "ticks": [is_in_doubt for _ in sample["ticks"]],
    }
