"""Read a dataset folder."""

import io
import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from PIL import Image

from dialforge.common.errors import IncompleteDatasetWarning, InputError, suggest
from dialforge.common.storage import Place, locate
from dialforge.dataset.manifest import Manifest, Shard
from dialforge.dataset.schema import IMAGE_COLUMNS, Row, is_image_column
from dialforge.dataset.shard_tracker import ShardTracker
from dialforge.dataset.shards import ShardFile
from dialforge.sampling.pairs import ROLES


class RowGroup(NamedTuple):
    """The least part of a shard that can be read on its own."""

    file: ShardFile
    number: int  # within its file
    size: int  # in rows

    def read(self, columns: Sequence[str] | None = None) -> Any:
        """Return its rows as an Arrow table."""
        return self.file.read_row_group(self.number, columns)


@dataclass(frozen=True)
class Dataset:
    """A dataset on a disk or in an object store, opened for reading."""

    folder: Place
    manifest: Manifest

    @staticmethod
    def open(given: str | os.PathLike[str] | Place) -> "Dataset":
        """Open the dataset in a folder, with a warning if its run has not finished."""
        folder = locate(given)
        manifest = ShardTracker(folder).current_manifest()
        if not manifest.complete:
            message = f"{folder} is not complete. Only the {manifest.rows:,} rows of its finished shards are read."
            warnings.warn(message, IncompleteDatasetWarning, stacklevel=3)
        return Dataset(folder, manifest)

    @property
    def splits(self) -> list[str]:
        return list(dict.fromkeys(shard.split for shard in self.manifest.shards))

    @property
    def roles(self) -> tuple[str, ...]:
        """The roles of the samples in each pair or triplet, such as "anchor". A row of one sample has none."""
        return ROLES.get(self.manifest.kind, ())

    def shards(self, split: str | None = None) -> list[Shard]:
        """Return the shards of one split, or of all."""
        if split is not None and split not in self.splits:
            raise InputError(f"{self.folder} has no split '{split}'. {suggest(split, self.splits)}")
        return [shard for shard in self.manifest.shards if split in (None, shard.split)]

    def file(self, shard: Shard) -> ShardFile:
        """Return a shard's file, which is checked against the manifest as it is read."""
        return self._files[shard.path]

    @cached_property
    def _files(self) -> dict[str, ShardFile]:
        # They are kept, so that an older shard is hashed only once.
        return {shard.path: ShardFile(self.folder / shard.path, shard) for shard in self.manifest.shards}

    def row_groups(self, split: str | None = None) -> list[RowGroup]:
        """Return the row groups of one split, or of all, in order. This reads each shard's footer."""
        files = map(self.file, self.shards(split))
        return [RowGroup(file, number, size) for file in files for number, size in enumerate(file.row_group_sizes())]

    def readable_rows(self, shard: Shard) -> list[bool]:
        """Return for each row of a shard whether all of its pictures passed the legibility check. No image is read."""
        if not self.manifest.keeps_unreadable:
            return [True] * shard.rows
        columns = [f"{role}.readable" for role in self.roles] or ["readable"]
        return [is_readable(row) for row in self.file(shard).read_columns(columns).to_pylist()]

    def rows(self, split: str | None = None, columns: Sequence[str] | None = None) -> Iterator[Row]:
        """Stream the rows of one split, or of all. A wrong split is refused at once, before the first row."""
        shards = self.shards(split)
        return (row for shard in shards for row in self.file(shard).rows(columns))


def samples_in(row: Row) -> list[Row]:
    """Return the samples of a pair or triplet, with `image` and `mask` if those were read. Other rows are one."""
    roles = [role for role in ROLES["triplet"] if role in row]
    return [row[role] | {name: row.get(f"{role}_{name}") for name in IMAGE_COLUMNS} for role in roles] or [row]


def is_readable(row: Row) -> bool:
    """Return False if a picture of the row was kept although it failed the legibility check."""
    return all(sample.get("readable") is not False for sample in samples_in(row))


def decode_images(row: Row) -> Row:
    """Return the row with PIL images in its image columns."""
    return {
        key: Image.open(io.BytesIO(value["bytes"])) if is_image_column(key) and value else value
        for key, value in row.items()
    }
