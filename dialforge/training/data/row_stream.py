"""Stream the samples of several datasets in an endless shuffled order, in which any position can be reached at once."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from dialforge.answers.requests import QUESTION_COLUMNS
from dialforge.common.arrays import Array
from dialforge.dataset.schema import Row
from dialforge.dataset.shards import ShardFile
from dialforge.training.data.training_sets import TrainingSet

LABEL_COLUMNS = (
    "id",
    "instrument",
    "status",
    *QUESTION_COLUMNS,
    "value",
    "answer",
    "scale_min",
    "scale_max",
    "period",
    "count_step",
    "rationale",
)
SAMPLE_COLUMNS = (*LABEL_COLUMNS, "image")
_FILTER_COLUMNS = ["instrument", "status", "scale_min", "quantity"]
WINDOW_BYTES = 200_000_000
_WHOLE_ROW = ""  # the role of a sample that is a row, and not a member of one
RowFilter = Callable[[Row], bool]


@dataclass(frozen=True)
class RowBlock:
    """The wanted rows of one Parquet row group. Each row gives one sample for each role, such as `anchor`."""

    shard: ShardFile
    group: int
    rows: Sequence[int]
    roles: tuple[str, ...]
    bytes: int

    @property
    def size(self) -> int:
        """The number of its samples."""
        return len(self.rows) * len(self.roles)

    def read(self, columns: Sequence[str]) -> Any:
        """Return the row group as an Arrow table, with these columns of each role."""
        stored = [_stored_column(role, column) for role in self.roles for column in columns]
        return self.shard.read_row_group(self.group, stored)

    def sample(self, table: Any, number: int) -> Row:
        """Return one sample from the table that `read` gave."""
        row_number, role_number = divmod(number, len(self.roles))
        role = self.roles[role_number]
        # Selecting the role's columns first spares converting the other members.
        member = table.select([column for column in table.column_names if column.startswith(role)])
        (cells,) = member.slice(self.rows[row_number], 1).to_pylist()
        sample: Row = cells if role == _WHOLE_ROW else cells[role] | {"image": cells.get(f"{role}_image")}
        return sample

    def all_samples(self, columns: Sequence[str]) -> list[Row]:
        table = self.read(columns)
        return [self.sample(table, number) for number in range(self.size)]


def _stored_column(role: str, column: str) -> str:
    """Return the name under which a shard holds a column of this role."""
    if role == _WHOLE_ROW:
        return column
    return f"{role}_image" if column == "image" else f"{role}.{column}"


def blocks_of(
    datasets: Sequence[TrainingSet], whole_rows: bool = False, keep: RowFilter | None = None
) -> list[RowBlock]:
    """Return the blocks of the rows that `keep` accepts, given `instrument`, `status`, `scale_min`, `quantity`.

    A row that is not `readable` is always left out, because it could only teach guessing.
    Without `whole_rows`, each member of a pair or a triplet is a sample of its own.
    """
    return [block for dataset in datasets for block in _blocks(dataset, whole_rows, keep) if block.rows]


def _blocks(dataset: TrainingSet, whole_rows: bool, keep: RowFilter | None) -> Iterator[RowBlock]:
    roles = dataset.dataset.roles if dataset.dataset.roles and not whole_rows else (_WHOLE_ROW,)
    # The members of a pair are alike in these columns.
    filter_columns = [
        _stored_column(dataset.dataset.roles[0] if dataset.dataset.roles else _WHOLE_ROW, name)
        for name in _FILTER_COLUMNS
    ]
    for shard in dataset.shards:
        file = dataset.dataset.file(shard)
        is_kept = dataset.dataset.readable_rows(shard) if dataset.manifest.keeps_unreadable else None
        if keep:
            labels = (
                file.read_columns(filter_columns)
                .flatten()
                .select(filter_columns)
                .rename_columns(_FILTER_COLUMNS)
                .to_pylist()
            )
            is_kept = [keep(row) and (is_kept is None or is_kept[number]) for number, row in enumerate(labels)]
        start = 0
        for group, size in enumerate(file.row_group_sizes()):
            rows = range(size) if is_kept is None else [row for row in range(size) if is_kept[start + row]]
            yield RowBlock(file, group, rows, roles, shard.bytes * size // shard.rows)
            start += size


class RowStream:
    """Each epoch shuffles the blocks, and then the samples within each window of blocks. One window is in memory."""

    def __init__(
        self, blocks: Sequence[RowBlock], columns: Sequence[str], seed: str, window_bytes: int = WINDOW_BYTES
    ) -> None:
        self.epoch_size = sum(block.size for block in blocks)
        self._blocks = blocks
        self._columns = columns
        self._seed = seed
        stored_bytes = sum({id(block): block.bytes for block in blocks}.values())
        self._blocks_per_window = max(1, window_bytes * len(blocks) // max(1, stored_bytes))

        self._epoch: int | None = None
        self._order: list[RowBlock] = []  # the blocks, as this epoch has them
        self._starts: list[int] = []  # the offset in the epoch of each of them, and then the epoch's end

        self._window = range(0)  # the offsets that are in memory
        self._shuffled: Array = np.zeros(0, int)  # the same offsets, in the order in which they are given out
        self._tables: dict[int, Any] = {}  # by the identity of a block, which an epoch may have several times

    def __getitem__(self, position: int) -> Row:
        epoch, offset = divmod(position, self.epoch_size)
        if epoch != self._epoch:
            self._enter_epoch(epoch)
        if offset not in self._window:
            self._enter_window(offset)
        offset = int(self._shuffled[offset - self._window.start])
        number = self._block_at(offset)
        block = self._order[number]
        if id(block) not in self._tables:
            self._tables[id(block)] = block.read(self._columns)
        return block.sample(self._tables[id(block)], offset - self._starts[number])

    def _block_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _enter_epoch(self, epoch: int) -> None:
        self._epoch = epoch
        self._order = random.Random(f"{self._seed} {epoch}").sample(self._blocks, len(self._blocks))
        self._starts = [0, *accumulate(block.size for block in self._order)]
        self._window = range(0)

    def _enter_window(self, offset: int) -> None:
        first = self._block_at(offset) // self._blocks_per_window * self._blocks_per_window
        end = min(first + self._blocks_per_window, len(self._order))
        self._window = range(self._starts[first], self._starts[end])
        rng = np.random.RandomState(random.Random(f"{self._seed} {self._epoch} {first}").getrandbits(32))
        self._shuffled = self._window.start + rng.permutation(len(self._window))
        self._tables = {}
