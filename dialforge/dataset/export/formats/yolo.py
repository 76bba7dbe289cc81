"""Export for Ultralytics YOLO: boxes, boxes with keypoints, or outlines."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
import yaml

from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.common.files import short_hash
from dialforge.dataset.dataset_reader import samples_in
from dialforge.dataset.export.instances import KEYPOINTS, PART_CLASSES, Instance, instances_in, regions_in
from dialforge.dataset.export.interface import ExportFormat, ExportJob
from dialforge.dataset.export.writers import ImageFiles
from dialforge.dataset.schema import HELD_OUT_SPLITS, VALIDATION_SPLITS, Row

_VALIDATION_SHARE = 0.1  # of the groups
_LEAST_CORNERS = 3  # with fewer, Ultralytics would take an outline for a box


class YoloFormat(ExportFormat):
    """Image files, a text file of labels for each, and `data.yaml`. This one has each instrument's box."""

    needs_geometry = True
    model = "yolo11n.pt"
    class_names = tuple(KEYPOINTS)

    def write(self, job: ExportJob) -> str:
        uses = {split: _use_of(split, job) for split in job.dataset.splits}
        validation_groups = set() if "val" in uses.values() else _choose_validation_groups(job, uses)
        images = {use: ImageFiles(job.staging / "images", use) for use in ("train", "val", *uses.values())}
        for split, use in uses.items():
            for sample in job.samples(split):
                is_held_back = use == "train" and sample["group_id"] in validation_groups
                image_path = Path(images["val" if is_held_back else use].save(sample))
                label_path = job.staging / "labels" / image_path.with_suffix(".txt")
                label_path.parent.mkdir(parents=True, exist_ok=True)
                label_path.write_text("".join(self.lines(sample)), encoding="ascii", newline="\n")
        # With no `path`, these start from the file's own folder, so the export can be moved.
        config = {use: f"images/{use}" for use in images} | self.config()
        job.write_text("data.yaml", yaml.safe_dump(config, sort_keys=False))
        data = str(job.destination / "data.yaml")
        return (
            "A mirrored dial is not a real one, so turn flipping off.\n\n"
            f"```python\nultralytics.YOLO({self.model!r}).train(data={data!r}, fliplr=0)\n```"
        )

    def config(self) -> Row:
        """Return what `data.yaml` has beside the folders."""
        return {"names": dict(enumerate(self.class_names))}

    def lines(self, sample: Row) -> Iterator[str]:
        """Yield the lines of a sample's label file."""
        size = np.array([sample["width"], sample["height"]])
        for instance in instances_in(sample):
            near, far = np.reshape(instance.box, (2, 2)) / size
            yield self._line(instance.instrument, [*(near + far) / 2, *(far - near), *self.further(instance, size)])

    def further(self, instance: Instance, size: Array) -> list[float]:
        """Return the numbers that follow an instrument's box."""
        return []

    def _line(self, class_name: str, numbers: Iterable[float]) -> str:
        written = (f"{number:.6f}".rstrip("0").rstrip(".") for number in numbers)
        return f"{self.class_names.index(class_name)} {' '.join(written)}\n"


class YoloPoseFormat(YoloFormat):
    """Each instrument's box, with its four keypoints."""

    model = "yolo11n-pose.pt"

    def config(self) -> Row:
        names = {number: list(points) for number, points in enumerate(KEYPOINTS.values())}
        return super().config() | {"kpt_shape": [4, 3], "kpt_names": names}

    def further(self, instance: Instance, size: Array) -> list[float]:
        numbers: list[float] = (np.array(instance.keypoints) / (*size, 1)).ravel().tolist()
        return numbers


class YoloSegmentFormat(YoloFormat):
    """The outline of each instrument, and those of its face, scales and indicators."""

    needs_masks = True
    model = "yolo11n-seg.pt"
    class_names = (*KEYPOINTS, *PART_CLASSES)

    def lines(self, sample: Row) -> Iterator[str]:
        for whole, parts in regions_in(sample, instances_in(sample)):
            for region in (whole, *parts):
                if region.pixels.any():
                    # An outline runs through the middles of its outermost pixels.
                    corners = (_one_outline(region.pixels) + 0.5) / (sample["width"], sample["height"])
                    yield self._line(region.class_name, corners.ravel().tolist())


def _use_of(split: str, job: ExportJob) -> str:
    """Return what YOLO is to use a split for."""
    if split == job.training_split or split not in HELD_OUT_SPLITS:
        return "train"
    return "val" if split in VALIDATION_SPLITS else "test"


def _choose_validation_groups(job: ExportJob, uses: dict[str, str]) -> set[str]:
    """Choose whole groups of the training rows, so that validation shows no housing that training does."""
    columns = [f"{role}.group_id" for role in job.dataset.roles] or ["group_id"]
    rows = (row for split, use in uses.items() if use == "train" for row in job.dataset.rows(split, columns))
    groups = {sample["group_id"] for row in rows for sample in samples_in(row)}
    if len(groups) < 2:
        raise InputError(
            f"All rows of {job.dataset.folder} have one group_id, so none can be held back for validation, which YOLO "
            "needs. Render more rows, or raise plates.limit."
        )
    return set(sorted(groups, key=short_hash)[: math.ceil(_VALIDATION_SHARE * len(groups))])


def _one_outline(pixels: Array) -> Array:
    """Return a single outline of a region, as YOLO needs. It goes to each further piece or hole, and comes back."""
    contours, _ = cv2.findContours(pixels.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    outline, *others = sorted((contour[:, 0] for contour in contours), key=len, reverse=True)
    while others:
        gaps = [np.square(outline[:, None] - other).sum(axis=2) for other in others]
        nearest = int(np.argmin([gap.min() for gap in gaps]))
        here, there = np.unravel_index(gaps[nearest].argmin(), gaps[nearest].shape)
        detour = np.roll(others.pop(nearest), -there, axis=0)
        outline = np.concatenate([outline[: here + 1], detour, detour[:1], outline[here:]])
    return np.resize(outline, (max(len(outline), _LEAST_CORNERS), 2))
