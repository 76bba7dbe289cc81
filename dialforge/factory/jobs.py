"""A Job says what to make. It travels to the workers, which load the engines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dialforge.engines.devices import Device
from dialforge.factory.plan import ShardTask
from dialforge.factory.pool import Notify
from dialforge.sampling.catalog import Catalog
from dialforge.sampling.recipe import Recipe

if TYPE_CHECKING:
    from dialforge.factory.shard import ShardResult
    from dialforge.factory.sources import RowSource


class Advance(NamedTuple):
    rows: int
    bakes: int


@dataclass
class Progress:
    total: int
    kept: int  # rows that an earlier run had finished
    show: Callable[["Progress"], None]
    rendered: int = 0
    bakes: int = 0

    def advance(self, step: Advance) -> None:
        self.rendered += step.rows
        self.bakes += step.bakes
        self.show(self)


@dataclass(frozen=True)
class Job:
    recipes: tuple[Recipe, ...]
    catalog: Catalog
    kind: str = "sample"

    @property
    def engine(self) -> str:
        return self.recipes[0].engine

    def source(self, position: int) -> "RowSource":
        from dialforge.factory.sources import RowSource

        return RowSource(self.recipes[position], self.catalog)


@dataclass(frozen=True)
class ShardWork:
    job: Job
    folder: Path

    def start(self, device: Device, notify: Notify) -> Callable[[ShardTask], "ShardResult"]:
        from dialforge.engines.registry import open_engine
        from dialforge.factory.shard import render_shard

        engine = open_engine(self.job.engine, device, on_bake=lambda: notify(Advance(0, 1)))
        source = cache(self.job.source)
        label = f"{device.backend}: {device.name}" if device.is_gpu else device.backend
        return lambda task: render_shard(
            task, source(task.recipe), engine, self.folder, label, lambda: notify(Advance(1, 0))
        )
