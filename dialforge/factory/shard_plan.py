"""How a dataset's rows are divided into shards."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dialforge.common.errors import InputError
from dialforge.config.recipe.keys import Recipe
from dialforge.dataset.shards import shard_name
from dialforge.sampling.schedule import Schedule

MAX_SHARDS = 100_000
MAX_SHARD_BYTES = 500_000_000
_FEWEST_SHARDS = 8
# A killed run loses the shards that it was writing, so none may take long.
_MAX_SHARD_ROWS = 4096
_MAX_SLOW_PICTURES = 96
_LABEL_BYTES = 6000
_SCENE_LABEL_BYTES = 300_000


class ShardTask(NamedTuple):
    """One shard that is to be rendered: its path in the dataset, and its range of rows."""

    path: str
    recipe: int  # which of the dataset's recipes
    start: int
    stop: int

    @property
    def rows(self) -> int:
        return self.stop - self.start


class DatasetPart(NamedTuple):
    """One of the equal parts into which separate runs divide a dataset."""

    number: int = 0  # from 0
    parts: int = 1

    def select(self, shards: list[ShardTask]) -> list[ShardTask]:
        """Return this part's shards. They are consecutive, so that parts have few plates in common."""
        start = len(shards) * self.number // self.parts
        stop = len(shards) * (self.number + 1) // self.parts
        return shards[start:stop]


def most_row_bytes(recipe: Recipe, pictures: int = 1) -> int:
    """Return more bytes than a row takes, even when its pictures are full of noise."""
    _, highest_quality = recipe.appearance.jpeg_quality
    bytes_a_pixel = 1 if recipe.image_format == "jpeg" and highest_quality <= 95 else 3.1
    label_bytes = _SCENE_LABEL_BYTES if recipe.scenery else _LABEL_BYTES
    return pictures * (int(math.prod(recipe.size) * bytes_a_pixel) + label_bytes)


def default_shard_rows(recipe: Recipe, workers: int, recipes: int, pictures: int) -> int:
    """Return the rows of a shard: few enough that every worker has a shard, and that none is large or takes long."""
    limit_by_workers = recipe.count // math.ceil(max(_FEWEST_SHARDS, workers) / recipes)
    limit_by_size = MAX_SHARD_BYTES // most_row_bytes(recipe, pictures)
    limit_by_time = _MAX_SLOW_PICTURES // pictures if recipe.traits.is_slow else _MAX_SHARD_ROWS
    # The limit on the number of shards comes before that on their time.
    limit_by_time = max(limit_by_time, math.ceil(recipe.count / MAX_SHARDS))
    rows = max(1, min(limit_by_workers, limit_by_size, limit_by_time))
    window = Schedule.for_recipe(recipe).window_rows
    # The shards of a long run end where their plates do, so that none is wanted again much later or elsewhere.
    aligned = rows // window * window
    return aligned if rows < limit_by_workers and aligned * MAX_SHARDS >= recipe.count else rows


@dataclass(frozen=True)
class Plan:
    """The shards of a dataset, given by recipes that each have their `shard_rows` set."""

    recipes: tuple[Recipe, ...]

    def __post_init__(self) -> None:
        shards = sum(math.ceil(recipe.count / (recipe.shard_rows or 1)) for recipe in self.recipes)
        if shards > MAX_SHARDS:
            raise InputError(
                f"{self.rows:,} rows would take {shards:,} shards, and the limit is {MAX_SHARDS:,}. "
                "Lower --count, or start a new dataset with a larger 'shard_rows'."
            )

    @property
    def rows(self) -> int:
        return sum(recipe.count for recipe in self.recipes)

    def tasks(self) -> Iterator[ShardTask]:
        """Yield every shard, recipe by recipe."""
        for position, recipe in enumerate(self.recipes):
            assert recipe.shard_rows
            siblings = [index for index, other in enumerate(self.recipes) if other.split == recipe.split]
            for number, start in enumerate(range(0, recipe.count, recipe.shard_rows)):
                # The recipes of a split take its numbers in turn, so every shard keeps its name when the count grows.
                name = shard_name(recipe.split, number * len(siblings) + siblings.index(position))
                yield ShardTask(f"data/{name}", position, start, min(recipe.count, start + recipe.shard_rows))
