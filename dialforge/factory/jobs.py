"""A Job says what to make. It travels to the workers, which load the engines."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dialforge.dataset.ledger import Receipt
from dialforge.engines.devices import Device
from dialforge.factory.plan import ShardTask
from dialforge.factory.pool import Notify
from dialforge.sampling.catalog import Catalog
from dialforge.sampling.pairs import ROLES
from dialforge.sampling.recipe import Recipe
from dialforge.sampling.row_plan import RowPlan

if TYPE_CHECKING:
    from dialforge.factory.sources import RowSource

_TRIAL_ROWS = 300
_REPORT_EVERY_S = 0.2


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

    @property
    def pictures(self) -> int:
        """In each row."""
        return len(ROLES.get(self.kind, [""]))

    def check(self) -> None:
        """Draw the first rows, so that a recipe that cannot be drawn is refused before anything is written."""
        for recipe in self.recipes:
            plan = RowPlan(recipe, self.catalog, self.kind)
            for index in range(min(recipe.count, _TRIAL_ROWS if recipe.states or recipe.scenes else 1)):
                plan.specs(index, 0)

    def source(self, position: int) -> "RowSource":
        from dialforge.factory.sources import RowSource

        return RowSource(self.recipes[position], self.catalog, self.kind)


@dataclass(frozen=True)
class ShardWork:
    job: Job
    folder: Path

    def start(self, device: Device, notify: Notify) -> Callable[[ShardTask], Receipt]:
        from dialforge.engines.registry import open_engine
        from dialforge.factory.shard import render_shard

        settings = self.job.recipes[0].ctrlclock
        engine = open_engine(self.job.engine, device, on_bake=lambda: notify(Advance(0, 1)), ctrlclock=settings)
        source = cache(self.job.source)
        label = f"{device.backend}: {device.name}" if device.is_gpu else device.backend
        tally = _Tally(notify)

        def render(task: ShardTask) -> Receipt:
            receipt = render_shard(task, source(task.recipe), engine, self.folder, label, tally.add_row)
            tally.flush()
            return receipt

        return render


class _Tally:
    """Reports rows a few times a second. A fast engine would notice waking the parent for each."""

    def __init__(self, notify: Notify) -> None:
        self._notify, self._rows, self._due = notify, 0, 0.0

    def add_row(self) -> None:
        self._rows += 1
        if time.monotonic() >= self._due:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._notify(Advance(self._rows, 0))
        self._rows, self._due = 0, time.monotonic() + _REPORT_EVERY_S
