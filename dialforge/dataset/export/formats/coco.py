"""Export COCO boxes and keypoints, with any masks, and on request the texts."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count

import cv2
import numpy as np

from dialforge.dataset.export.instances import (
    ABSENT,
    KEYPOINTS,
    PART_CLASSES,
    Instance,
    Region,
    instances_in,
    regions_in,
)
from dialforge.dataset.export.interface import ExportFormat, ExportJob
from dialforge.dataset.export.writers import ImageFiles, as_json
from dialforge.dataset.schema import Row

_TEXT = "text"
_CATEGORY_IDS = {name: number for number, name in enumerate([*KEYPOINTS, *PART_CLASSES, _TEXT], 1)}
_SKELETON = [[1, 2], [1, 3], [1, 4]]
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
_TEXT_ATTRIBUTES = ("text", "role", "value", "visibility", "legible")


class CocoFormat(ExportFormat):
    """Image files, and a JSON file of annotations for each split."""

    needs_geometry = True
    holds_texts = True

    def write(self, job: ExportJob) -> str:
        (job.staging / "annotations").mkdir()
        for split in job.dataset.splits:
            _write_split(job, split)
        path = job.destination / "annotations" / f"{job.training_split}.json"
        return f"File names start from `images/`.\n\n```python\npycocotools.coco.COCO({str(path)!r})\n```"


def _categories(job: ExportJob) -> list[Row]:
    instruments: list[Row] = [
        {"id": _CATEGORY_IDS[name], "name": name, "supercategory": "dial", "keypoints": points, "skeleton": _SKELETON}
        for name, points in KEYPOINTS.items()
    ]
    further = [*(PART_CLASSES if job.dataset.manifest.has_masks else ()), *([_TEXT] if job.with_texts else ())]
    return instruments + [{"id": _CATEGORY_IDS[name], "name": name, "supercategory": "part"} for name in further]


def _write_split(job: ExportJob, split: str) -> None:
    images = ImageFiles(job.staging / "images", split)
    # The instrument that is asked has its picture's id, so other annotations count on from the last picture's.
    further_ids = count(job.dataset.manifest.rows * max(1, len(job.dataset.roles)) + 1)
    # COCO keeps images and annotations in two lists. To keep memory flat, the second waits in a file.
    with (
        (job.staging / "annotations" / f"{split}.json").open("w", encoding="utf-8") as file,
        tempfile.TemporaryFile("w+", encoding="utf-8", dir=job.staging) as annotations,
    ):
        file.write(f'{{"info": {{}}, "licenses": [], "categories": {as_json(_categories(job))},\n"images": [')
        for number, sample in enumerate(job.samples(split), 1):
            image = {
                "id": number,
                "file_name": images.save(sample),
                "width": sample["width"],
                "height": sample["height"],
            }
            file.write((",\n" if number > 1 else "\n") + as_json(image))
            for annotation in _annotations(sample, number, further_ids, job.with_texts):
                annotations.write((",\n" if annotations.tell() else "\n") + as_json(annotation))
        file.write('],\n"annotations": [')
        annotations.seek(0)
        shutil.copyfileobj(annotations, file)
        file.write("]}\n")


def _annotations(sample: Row, image_id: int, further_ids: Iterator[int], with_texts: bool) -> Iterator[Row]:
    """Yield the annotation of each instrument, and after it those of its parts and texts."""
    instances = instances_in(sample)
    regions = regions_in(sample, instances) if sample.get("mask") else None
    for instance in instances:
        own_id = image_id if instance.is_asked else next(further_ids)
        annotation = _of_instrument(sample, instance)
        children: list[Row] = []
        if regions:
            whole, parts = next(regions)
            annotation |= _segmentation(whole)
            children += map(_of_part, parts)
        if with_texts:
            children += (_of_text(text, sample) for text in instance.labels.get("texts") or () if text["visibility"])
        yield {"id": own_id, "image_id": image_id} | annotation
        for child in children:
            yield {"id": next(further_ids), "image_id": image_id, "parent_id": own_id} | child


def _boxed(class_name: str, box: Sequence[float]) -> Row:
    """Return what every annotation has, given its left, top, right and bottom."""
    left, top, right, bottom = (round(edge, 2) for edge in box)
    return {
        "category_id": _CATEGORY_IDS[class_name],
        "bbox": [left, top, round(right - left, 2), round(bottom - top, 2)],
        "area": round((right - left) * (bottom - top), 2),
        "iscrowd": 0,
    }


def _of_instrument(sample: Row, instance: Instance) -> Row:
    if instance.is_asked:
        attributes = {name: sample[name] for name in _ATTRIBUTES if name in sample}
    else:
        attributes = {"family": instance.labels["family"]} | instance.labels["quantities"][0]
    return _boxed(instance.instrument, instance.box) | {
        "keypoints": [value for keypoint in instance.keypoints for value in keypoint],
        "num_keypoints": sum(flag != ABSENT for _, _, flag in instance.keypoints),
        "attributes": {"sample_id": sample["id"]} | attributes | {"asked": instance.is_asked},
    }


def _of_part(region: Region) -> Row:
    left, top, width, height = cv2.boundingRect(region.pixels.view(np.uint8))
    box = (left, top, left + width, top + height)
    return _boxed(region.class_name, box) | _segmentation(region) | {"attributes": {"place": region.place}}


def _of_text(text: Row, sample: Row) -> Row:
    corners = np.clip(text["quad"], 0, (sample["width"], sample["height"]))
    box = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
    attributes = {name: text[name] for name in _TEXT_ATTRIBUTES}
    return _boxed(_TEXT, box) | {"segmentation": [np.ravel(text["quad"]).tolist()], "attributes": attributes}


def _segmentation(region: Region) -> Row:
    """Return a region's area, and the lengths of its runs down the columns, starting with a run outside it."""
    pixels = region.pixels.ravel(order="F")
    changes = np.flatnonzero(np.diff(pixels, prepend=False))
    runs = np.diff(changes, prepend=0, append=len(pixels)).tolist()
    return {"segmentation": {"size": list(region.pixels.shape), "counts": runs}, "area": int(pixels.sum())}
