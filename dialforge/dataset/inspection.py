"""The page that `dialforge inspect` writes: a gallery of a dataset's rows, and histograms over all of them."""

import base64
import io
from collections.abc import Iterator

from PIL import Image

from dialforge.answers.tasks import READ
from dialforge.common import pages
from dialforge.common.masks import decode_mask
from dialforge.common.storage import Place
from dialforge.config.recipe.sweep import combination_count, level_name
from dialforge.dataset.dataset_reader import Dataset, is_readable, samples_in
from dialforge.dataset.histograms import histograms
from dialforge.dataset.schema import Row

GALLERY_PICTURES = 240
_RUN_ROWS = 8  # neighbouring rows show different plates, so the gallery takes short runs of them
_THUMBNAIL_PX = 448
_SHOWN = ("id", "width", "height", "answer", "unit", "prompt", "rationale", "pointers", "ticks", "appearance")
_FILTERS = (
    "split",
    "instrument",
    "family",
    "quantity",
    "condition",
    "status",
    "view_bucket",
    "illum_bucket",
    "task",
    "language",
)
# Of no part, and then of each `Part` in its order.
_PART_COLORS = ((0, 0, 0), (255, 196, 0), (0, 110, 255), (0, 230, 140), (255, 45, 149), (170, 90, 255), (255, 255, 255))
_PAIR_COLUMNS = ("state_gap", "margin", "negative_look", "rejected")


def write_inspect_page(dataset: Dataset, path: Place) -> None:
    pages.require_html(path)
    manifest = dataset.manifest
    data = {
        "name": manifest.title,
        "kind": manifest.kind,
        "rows": manifest.rows,
        "plates": manifest.distinct_plates,
        "complete": manifest.complete,
        "gallery": [_gallery_item(row, dataset.roles) for row in _gallery_rows(dataset)],
        "histograms": histograms(dataset),
    }
    pages.write_page("inspect", data, path)


def _gallery_rows(dataset: Dataset) -> Iterator[Row]:
    """Yield short runs of rows from evenly spaced points, reading only the row groups that hold them."""
    total = sum(shard.rows for shard in dataset.shards())
    # In a sweep, each run is made of whole series.
    series_rows = combination_count(dataset.manifest.sweep)
    run_rows = min(GALLERY_PICTURES, max(1, _RUN_ROWS // series_rows) * series_rows)
    runs = GALLERY_PICTURES // max(1, len(dataset.roles)) // run_rows
    starts = (run * total // runs // series_rows * series_rows for run in range(runs))
    wanted = sorted({start + step for start in starts for step in range(run_rows)})

    def wanted_offsets(start: int, size: int) -> list[int]:
        return [index - start for index in wanted if start <= index < start + size]

    shard_start = 0
    for shard in dataset.shards():
        if wanted_offsets(shard_start, shard.rows):
            file = dataset.file(shard)
            group_start = shard_start
            for group, size in enumerate(file.row_group_sizes()):
                if offsets := wanted_offsets(group_start, size):
                    rows = file.read_row_group(group).to_pylist()
                    yield from (rows[offset] for offset in offsets)
                group_start += size
        shard_start += shard.rows


def _gallery_item(row: Row, roles: tuple[str, ...]) -> Row:
    """Return what inspect.js needs to show one row."""
    samples = samples_in(row)
    first = samples[0]
    study = {factor: level_name(level) for factor, level in row.get("levels", {}).items()}
    if not is_readable(row):
        study["readable"] = "no"
    return {
        "members": [
            {name: sample[name] for name in _SHOWN}
            | {"task": sample.get("task") or READ}
            | _labels_of_all_dials(sample)
            | {"mask": _coloured_mask(sample["mask"]["bytes"]) if sample.get("mask") else None}
            | {"role": role, "image": pages.thumbnail(sample["image"]["bytes"], _THUMBNAIL_PX)}
            for sample, role in zip(samples, roles or ("",), strict=True)
        ],
        "facts": {name: row[name] for name in _PAIR_COLUMNS if name in row} | study,
        "filters": {name: first.get(name) for name in _FILTERS}
        | {"lighting": (first["appearance"] or {}).get("lighting"), "negative_look": row.get("negative_look")}
        | {"readable": "yes"}
        | study,
    }


def _labels_of_all_dials(sample: Row) -> Row:
    """Return the boxes, pointers, ticks, texts and drums' windows of every instrument, if the row has `objects`."""
    objects = sample.get("objects")
    if not objects:
        return {"windows": [], "texts": [], "boxes": [sample["bbox"]] if sample["bbox"] else []}
    labels = {name: [label for one in objects for label in one[name] or ()] for name in ("pointers", "ticks", "texts")}
    windows = [dial["window"] for one in objects for dial in one["dials"] if dial["window"]]
    return labels | {"windows": windows, "boxes": [one["bbox"] for one in objects]}


def _coloured_mask(file: bytes) -> str:
    """Return a mask as a small PNG data URL that has a colour for each part, and is clear elsewhere."""
    picture = Image.fromarray(decode_mask(file)[..., 1].copy())
    picture.putpalette([channel for color in _PART_COLORS for channel in color])
    picture.thumbnail((_THUMBNAIL_PX, _THUMBNAIL_PX), Image.Resampling.NEAREST)
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", transparency=0)
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"
