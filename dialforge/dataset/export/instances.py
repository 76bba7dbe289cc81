"""Each instrument of a sample as the formats for detectors need it: a box, four keypoints, and regions of the mask."""

from collections.abc import Iterator
from typing import NamedTuple, get_args

from dialforge.common.arrays import Array
from dialforge.common.masks import Part, decode_mask, parts_of, region_of
from dialforge.dataset.dataset_reader import is_readable
from dialforge.dataset.schema import Row
from dialforge.engines.frame import LEAST_VISIBILITY
from dialforge.spec.style import StraightRole

# Each instrument is a class, in this order.
KEYPOINTS = {
    "clock": ["pivot", "hour_tip", "minute_tip", "second_tip"],
    "gauge": ["pivot", "needle_tip", "scale_min", "scale_max"],
}
# Where there are masks, these classes follow.
PART_CLASSES = [part.name.lower() for part in (Part.FACE, Part.SCALE, Part.POINTER, Part.DRUM)]
ABSENT, HIDDEN, VISIBLE = range(3)  # the flags of a keypoint


class Instance(NamedTuple):
    """One instrument in a picture."""

    instrument: str
    box: tuple[float, ...]  # left, top, right and bottom, clipped to the picture
    keypoints: list[tuple[float, float, int]]  # x, y and the flag
    labels: Row  # its entry in `objects`, which is empty in a row that lacks that column

    @property
    def is_asked(self) -> bool:
        return bool(self.labels.get("asked", True))


class Region(NamedTuple):
    """The pixels of an instrument, or of one of its parts."""

    class_name: str
    place: int  # among the instrument's pointers or dials
    pixels: Array


def instances_in(sample: Row) -> list[Instance]:
    """Return the instruments of a sample, in the order of its `objects`."""
    if not sample["bbox"]:
        return []
    size = sample["width"], sample["height"]
    instances = []
    for labels in sample.get("objects") or [{}]:
        # The row's own columns are those of the instrument that is asked.
        is_asked = labels.get("asked", True)
        own = sample if is_asked else labels
        points = _points_of_row(sample) if is_asked else _points_of_object(labels)
        box = tuple(min(max(edge, 0), limit) for edge, limit in zip(own["bbox"], 2 * size, strict=True))
        instances.append(Instance(own["instrument"], box, _keypoints(points, own["instrument"], size), labels))
    return instances


def regions_in(sample: Row, instances: list[Instance]) -> Iterator[tuple[Region, list[Region]]]:
    """Yield each instrument's whole region in the sample's mask, with the regions of its parts."""
    mask = decode_mask(sample["mask"]["bytes"])
    for number, instance in enumerate(instances):
        parts = [Region(part.name.lower(), place, pixels) for part, place, pixels in parts_of(mask, number)]
        yield Region(instance.instrument, 0, region_of(mask, number)), parts


class _Points(NamedTuple):
    """The pointers of one quantity with the finest dial's last, that dial's ticks, and which points are hidden."""

    pointers: list[Row]
    ticks: list[Row]
    hidden: dict[str, list[bool]]


def _points_of_row(sample: Row) -> _Points:
    return _Points(sample["pointers"], sample["ticks"], sample.get("hidden") or _possibly_hidden(sample))


def _points_of_object(labels: Row) -> _Points:
    """Return the points of an instrument's first quantity."""
    own = [pointer for pointer in labels["pointers"] if labels["dials"][pointer["dial"]]["quantity"] == 0]
    pointers = sorted(own, key=lambda pointer: -pointer["dial"])
    ticks = [tick for tick in labels["ticks"] if tick["dial"] == 0]
    hidden = {
        "pivots": [pointer["pivot_hidden"] for pointer in pointers],
        "tips": [pointer["tip_hidden"] for pointer in pointers],
        "ticks": [tick["hidden"] for tick in ticks],
    }
    return _Points(pointers, ticks, hidden)


def _keypoints(points: _Points, instrument: str, size: tuple[int, int]) -> list[tuple[float, float, int]]:
    pointers, ticks, hidden = points
    known = {}
    # A meter that has only drums has no marks.
    if ticks:
        known["scale_min"] = (ticks[0]["point"], hidden["ticks"][0])
        known["scale_max"] = (ticks[-1]["point"], hidden["ticks"][-1])
    for index, pointer in enumerate(pointers):
        role = "needle" if pointer["role"] in get_args(StraightRole) else pointer["role"]
        known[f"{role}_tip"] = (pointer["tip"], hidden["tips"][index])
        # Of several needles, the last is on the finest dial, as the marks are.
        if role == "needle" or (role in ("hour", "minute", "second") and "pivot" not in known):
            known["pivot"] = (pointer["pivot"], hidden["pivots"][index])
    in_frame = {
        name: (x, y, HIDDEN if is_hidden else VISIBLE)
        for name, ((x, y), is_hidden) in known.items()
        if 0 <= x <= size[0] and 0 <= y <= size[1]
    }
    return [in_frame.get(name, (0, 0, ABSENT)) for name in KEYPOINTS[instrument]]


def _possibly_hidden(sample: Row) -> dict[str, list[bool]]:
    """Stand in for the column `hidden` where a row lacks it. A point that the row cannot vouch for counts as hidden."""
    is_in_doubt = sample["status"] != "ok" or not is_readable(sample) or sample["appearance"]["occlusion"] > 0
    least_visibility = 1 if is_in_doubt else LEAST_VISIBILITY
    return {
        "pivots": [is_in_doubt for _ in sample["pointers"]],
        "tips": [pointer["visibility"] < least_visibility for pointer in sample["pointers"]],
        "ticks": [is_in_doubt for _ in sample["ticks"]],
    }
