"""A dataset as a run sees it: the splits that may be trained on, and what they hold."""

import shlex
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dialforge.common.errors import InputError
from dialforge.common.files import short_hash
from dialforge.common.storage import Place
from dialforge.config.recipe.keys import ANY_INSTRUMENT
from dialforge.dataset.dataset_reader import Dataset
from dialforge.dataset.manifest import Manifest, Shard, load_manifest
from dialforge.dataset.schema import HELD_OUT_SPLITS
from dialforge.instruments.readings import TIME
from dialforge.sampling.row_plan import RESERVED_KINDS


@dataclass(frozen=True)
class TrainingSet:
    """The splits of one dataset that a run may learn from."""

    dataset: Dataset
    splits: tuple[str, ...]

    @staticmethod
    def open(folder: Place) -> "TrainingSet":
        """Open a dataset, and raise if it has nothing that may be trained on."""
        dataset = Dataset.open(folder)
        if dataset.manifest.kind in RESERVED_KINDS:
            raise InputError(
                f"{dataset.folder} is held-out data, which no model may learn from. Give it as --eval-data, and make "
                "training data with: dialforge render --recipe clock_combined"
            )
        if not dataset.manifest.shards:
            raise InputError(f"{dataset.folder} has no finished shard yet. Finish it first.")
        # An import that was not split calls all of its rows `test`, so a lone split is always taken.
        splits = [split for split in dataset.splits if split not in HELD_OUT_SPLITS or len(dataset.splits) == 1]
        if not splits:
            raise InputError(
                f"{dataset.folder} has only the splits {', '.join(dataset.splits)}. "
                "Make one to learn from with: dialforge import FOLDER --labels FILE --split train=0.8,test=0.2"
            )
        return TrainingSet(dataset, tuple(splits))

    @property
    def folder(self) -> Place:
        return self.dataset.folder

    @property
    def manifest(self) -> Manifest:
        return self.dataset.manifest

    @property
    def kind(self) -> str:
        return self.manifest.kind

    @property
    def is_imported(self) -> bool:
        return bool(self.manifest.imported_from)

    @property
    def is_rendered(self) -> bool:
        """Whether its manifest has the recipes of all its rows, as an import or mined pairs do not."""
        return not (self.is_imported or self.manifest.mining)

    @property
    def has_blanks(self) -> bool:
        """Whether some of its rows have no reading."""
        recipes = self.manifest.recipes
        has_empty_scenes = any(recipe.get("scenery") and not recipe["scenery"]["instruments"][0] for recipe in recipes)
        return has_empty_scenes or any(any(recipe.get("blanks", {}).values()) for recipe in recipes)

    @cached_property
    def not_readable(self) -> int:
        """The number of its rows that failed the legibility check, which no stage learns from."""
        return sum(self.dataset.readable_rows(shard).count(False) for shard in self.shards)

    @property
    def is_meant_for_testing(self) -> bool:
        return self.splits[0] in HELD_OUT_SPLITS

    @property
    def shards(self) -> list[Shard]:
        return [shard for shard in self.manifest.shards if shard.split in self.splits]

    @cached_property
    def instruments(self) -> set[str]:
        if self.manifest.mining:
            return {TIME.instrument}  # A mined pair is a pair of times.
        if self.is_rendered and ANY_INSTRUMENT not in (named := {one["instrument"] for one in self.manifest.recipes}):
            return named
        columns = (self.dataset.file(shard).read_columns(["instrument"])["instrument"] for shard in self.shards)
        return {name for column in columns for name in column.unique().to_pylist()}

    @property
    def hash(self) -> str:
        return short_hash(*(shard.sha256 for shard in self.shards))

    @property
    def contents(self) -> str:
        """A clause for error messages, such as "out/photos holds imported photographs"."""
        rows = "imported photographs" if self.is_imported else f"rows of the kind '{self.kind}'"
        return f"{shlex.quote(str(self.folder))} holds {rows}"

    @property
    def similar_recipe(self) -> str:
        """The bundled recipe that error messages suggest in its place."""
        return f"{min(self.instruments)}_combined"

    def describe(self) -> dict[str, Any]:
        """Return what `run.json` says of it."""
        rows = sum(shard.rows for shard in self.shards)
        return {"folder": str(self.folder), "kind": self.kind, "splits": self.splits, "rows": rows, "hash": self.hash}


def is_complete(folder: Place) -> bool:
    """Return whether the folder holds a dataset that has been rendered to its end."""
    with suppress(InputError):
        return load_manifest(folder).complete
    return False
