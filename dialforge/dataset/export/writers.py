"""Write the files that exports are made of: images, JSON Lines and Parquet."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dialforge.common.files import short_hash
from dialforge.dataset.schema import Row, is_image_column
from dialforge.dataset.shards import ROW_GROUP_ROWS

WriteRecord = Callable[[Row], object]
_FILES_PER_FOLDER = 5000
_ROWS_PER_FILE = 2000
_MOST_GROUP_BYTES = 64_000_000


def file_stem(row_id: str) -> str:
    """Return a safe, unique file name for an id. It has no dot, because WebDataset ends a key at the first one."""
    stem = re.sub(r"[^A-Za-z0-9_-]", "_", row_id)[:150]
    return stem if stem == row_id else f"{stem}-{short_hash(row_id)[:8]}"


def image_suffix(sample: Row) -> str:
    return "png" if sample["image"]["bytes"].startswith(b"\x89PNG") else "jpg"


def without_images(row: Row) -> Row:
    return {key: value for key, value in row.items() if not is_image_column(key)}


def as_json(record: object) -> str:
    return json.dumps(record, ensure_ascii=False)


class ImageFiles:
    """Saves images in numbered folders within `root / subfolder`, so that no folder gets too many."""

    def __init__(self, root: Path, subfolder: str = "") -> None:
        self._root = root
        self._subfolder = subfolder
        self._count = 0

    def save(self, sample: Row) -> str:
        """Save a sample's image, and return its path from `root`."""
        name = f"{file_stem(sample['id'])}.{image_suffix(sample)}"
        path = Path(self._subfolder, f"{self._count // _FILES_PER_FOLDER:04d}", name)
        if self._count % _FILES_PER_FOLDER == 0:
            (self._root / path.parent).mkdir(parents=True, exist_ok=True)
        (self._root / path).write_bytes(sample["image"]["bytes"])
        self._count += 1
        return path.as_posix()

    def save_with_mask(self, sample: Row) -> dict[str, str]:
        """Save a sample's image with any mask beside it, and return each one's path by its column."""
        image_path = self.save(sample)
        if not sample.get("mask"):
            return {"image": image_path}
        mask_path = f"{image_path.rpartition('.')[0]}.mask.png"
        (self._root / mask_path).write_bytes(sample["mask"]["bytes"])
        return {"image": image_path, "mask": mask_path}


@contextmanager
def json_lines(path: Path) -> Iterator[WriteRecord]:
    """Yield a function that writes a record as a line of this file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        yield lambda record: file.write(as_json(record) + "\n")


class ParquetFiles:
    """Writes records that have an `images` list into numbered files. Entering it gives the function that adds one.

    The first record of a file sets its schema, and so may hold no null.
    """

    def __init__(self, folder: Path, *, decode_images: bool) -> None:
        folder.mkdir(parents=True)
        self._folder = folder
        self._decode_images = decode_images
        self._pending: list[Row] = []
        self._pending_bytes = 0
        self._written = 0
        self._writer: Any = None

    def __enter__(self) -> WriteRecord:
        return self._add

    def __exit__(self, *_: object) -> None:
        self._flush()
        if self._writer:
            self._writer.close()

    def _add(self, record: Row) -> None:
        self._pending.append(record)
        self._pending_bytes += len(record["images"][0]["bytes"])
        if len(self._pending) == ROW_GROUP_ROWS or self._pending_bytes > _MOST_GROUP_BYTES:
            self._flush()

    def _flush(self) -> None:
        """Write the pending records as a row group, in a new file if the last is full."""
        if not self._pending:
            return
        table = pa.Table.from_pylist(self._pending)
        if self._decode_images:
            features = {"images": {"_type": "List", "feature": {"_type": "Image"}}}
            table = table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})})
        path = self._folder / f"{self._written // _ROWS_PER_FILE:05d}.parquet"
        if not path.exists():
            if self._writer:
                self._writer.close()
            self._writer = pq.ParquetWriter(path, table.schema, use_dictionary=False, write_statistics=False)
        self._writer.write_table(table)
        self._written += len(self._pending)
        self._pending = []
        self._pending_bytes = 0
