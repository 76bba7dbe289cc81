"""Write and read Parquet shards, a row group at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dialforge.dataset.schema import IMAGE, Row
from dialforge.errors import InputError
from dialforge.files import atomically

ROW_GROUP_ROWS = 100


def shard_name(split: str, number: int) -> str:
    return f"{split}-{number:05d}.parquet"


def write_shard(path: Path, schema: Any, row_groups: Iterable[Sequence[Row]]) -> int:
    """The file appears whole or not at all. Returns the number of rows."""
    rows = 0
    # Dictionaries and statistics help with the short columns, and only bloat a file with the long ones.
    short = [field.name for field in schema if field.type != IMAGE and field.name not in ("spec", "rationale")]
    options = {"compression": "zstd", "compression_level": 1, "use_dictionary": short, "write_statistics": short}
    with atomically(path) as partial, pq.ParquetWriter(partial, schema, **options) as writer:
        for group in row_groups:
            writer.write_table(pa.Table.from_pylist(group, schema))
            rows += len(group)
    return rows


def read_shard(path: Path, columns: Sequence[str] | None = None) -> Iterator[Row]:
    try:
        with pq.ParquetFile(path) as file:
            # Whole-file batch readers hold on to what they have read.
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group, columns, use_threads=False).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} cannot be read ({error}). Check the dataset with 'dialforge verify'.") from None
