"""What an export format must do, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dialforge.dataset.dataset_reader import Dataset, samples_in
from dialforge.dataset.schema import HELD_OUT_SPLITS, Row


@dataclass(frozen=True)
class ExportJob:
    """One export, with its options already checked."""

    dataset: Dataset
    staging: Path  # the empty folder to write into
    destination: Path  # what `staging` will be renamed to, for configs that need an absolute path
    tasks: tuple[str, ...]
    with_rationale: bool
    with_texts: bool
    on_row: Callable[[], None]

    @property
    def training_split(self) -> str:
        """The split that the README's examples learn from. It is a held-out one only if there is no other."""
        splits = self.dataset.splits
        return next((split for split in splits if split not in HELD_OUT_SPLITS), splits[0])

    def rows(self, split: str) -> Iterator[Row]:
        """Stream a split's rows, and report progress."""
        for row in self.dataset.rows(split):
            yield row
            self.on_row()

    def samples(self, split: str) -> Iterator[Row]:
        """Stream a split's samples, with pairs and triplets taken apart, and report progress."""
        for row in self.rows(split):
            yield from samples_in(row)

    def write_text(self, name: str, text: str) -> None:
        (self.staging / name).write_text(text, encoding="utf-8")


class ExportFormat(ABC):
    """Another tool's layout for a dataset."""

    tasks: tuple[str, ...] = ()  # which of "preference", "sft" and "rl" a trainer's format can hold
    needs_geometry = False  # it holds boxes or keypoints, which imported photographs lack
    needs_masks = False
    holds_texts = False  # it can hold the numerals and units as annotations of their own

    @abstractmethod
    def write(self, job: ExportJob) -> str:
        """Write the files into `job.staging`, and return the Markdown that says how to load them."""
