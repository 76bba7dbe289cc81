"""`--dry-run`: time a few samples on this machine, and work out the whole run from them."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from dialforge.common.storage import Place
from dialforge.config.engines import EngineTraits
from dialforge.config.recipe.keys import Recipe
from dialforge.config.recipe.sweep import plates_a_housing
from dialforge.engines.plates.cache import PlateCache, StoredPlate
from dialforge.engines.plates.supply import PlateOrder, Supply
from dialforge.engines.registry import EngineOptions, open_engine
from dialforge.factory.execution import Execution
from dialforge.factory.jobs import Job
from dialforge.factory.resume.continuation import settle_plan
from dialforge.factory.shard_plan import ShardTask
from dialforge.factory.workers.pools import local_pools
from dialforge.runtime.devices import Device
from dialforge.runtime.local import divide_machine, run_tasks
from dialforge.runtime.messages import Channel
from dialforge.sampling.row_plan import RowPlan
from dialforge.sampling.schedule import WINDOW_GROUPS

_TRIAL_PLATES = 3
_TRIAL_PLATES_FOR_PAIRS = 12  # the pictures of one row need several


class Rates(NamedTuple):
    """What one row and one plate cost a worker."""

    row_s: float
    row_bytes: float
    bake_s: float


class RunEstimate(NamedTuple):
    """The size of a run, and the rates that were measured for it."""

    rows: int
    shards: int
    plates: int
    workers: int
    bakers: int  # 0: the workers bake
    rates: Rates

    @property
    def worker_seconds(self) -> float:
        return self.rows * self.rates.row_s + self.plates * self.rates.bake_s

    @property
    def seconds(self) -> float:
        """The time that the run takes. Bakers run beside the workers, and the slower of the two set the pace."""
        if not self.bakers:
            return self.worker_seconds / self.workers
        return max(self.rows * self.rates.row_s / self.workers, self.plates * self.rates.bake_s / self.bakers)


def estimate(job: Job, folder: Place, execution: Execution) -> RunEstimate:
    """Return what `run_job` would take on this machine. Nothing is written to `folder` or to the plate cache."""
    job.check()
    pools = local_pools(job, execution)
    plan, _ = settle_plan(job, folder, execution.fewest_shards(pools.workers))
    shards = execution.part.select(list(plan.tasks()))
    rows = sum(shard.rows for shard in shards)
    plates = sum(_count_plates(recipe, job) for recipe in plan.recipes) * rows // plan.rows
    # The trial has only one worker's share of the cores, as each worker of the real run would.
    slots = divide_machine(pools.workers, (pools.bakers or pools.renderers).gpus)
    (rates,) = run_tasks(_TrialWork(), [_trial_job(job)], slots[:1])
    workers = max(1, min(pools.workers, len(shards)))
    return RunEstimate(rows, len(shards), plates, workers, pools.bakers.max_workers if pools.bakers else 0, rates)


def _count_plates(recipe: Recipe, job: Job) -> int:
    """Return how many plates a recipe's rows need, not counting the spares that retries use."""
    if not recipe.traits.uses_plates:
        return 0
    plan = RowPlan(recipe, job.catalog, job.kind)
    if plan.sweep:
        return plan.sweep.housings * plates_a_housing(recipe.sweep)
    window_rows = plan.sampler.schedule.window_rows
    first_rows = range(min(recipe.count, window_rows, 6 * WINDOW_GROUPS))
    scenes_a_window = {spec.plate_id for index in first_rows for spec in plan.specs(index, 0)}
    plates = len(scenes_a_window) * math.ceil(recipe.count / window_rows)
    return min(plates, recipe.plates.limit or plates)


def _trial_job(job: Job) -> Job:
    """Return a job of the first recipe alone, with few plates to bake."""
    recipe = job.recipes[0]
    plates = recipe.plates.model_copy(update={"limit": _TRIAL_PLATES if job.pictures == 1 else _TRIAL_PLATES_FOR_PAIRS})
    return replace(job, recipes=(recipe.model_copy(update={"plates": plates}),))


def _trial_rows(traits: EngineTraits) -> tuple[int, int]:
    """Return how many rows pay for loading, compiling and filling caches, and how many are timed after them."""
    if traits.is_slow:
        return 1, 2
    return (100 if traits.uses_plates else 20), 100


class _TimedSupply(Supply):
    """Times each bake. It has a temporary cache, so that it does bake, and leaves nothing behind."""

    def __init__(self) -> None:
        super().__init__(PlateCache(Path(gettempdir(), "plates")))
        self.bake_seconds: list[float] = []

    def fetch(self, order: PlateOrder) -> StoredPlate:
        is_new = not self.cache.has(order.key)
        started = time.monotonic()
        plate = super().fetch(order)
        if is_new:
            self.bake_seconds.append(time.monotonic() - started)
        return plate


class _TrialWork:
    def start(self, device: Device, channel: Channel) -> Callable[[Job], Rates]:
        return lambda job: _measure_rates(job, device)


def _measure_rates(job: Job, device: Device) -> Rates:
    """Render two small shards into the worker's temporary folder, and time the second."""
    from dialforge.factory.shard_rendering import Watch, render_shard

    supply = _TimedSupply()
    engine = open_engine(job.engine, EngineOptions(device, job.recipes[0].engine_settings, plate_supply=supply))
    source = job.source(0)
    path = Path(gettempdir(), "trial.parquet")
    warm_up_rows, rows = _trial_rows(job.traits)
    render_shard(ShardTask("data/warm-up.parquet", 0, 0, warm_up_rows), source, engine, path, "", Watch())

    warm_up_bakes = len(supply.bake_seconds)
    started = time.monotonic()
    task = ShardTask("data/trial.parquet", 0, warm_up_rows, warm_up_rows + rows)
    shard = render_shard(task, source, engine, path, "", Watch()).shard
    seconds = time.monotonic() - started - sum(supply.bake_seconds[warm_up_bakes:])
    # The first bake also loads Blender, so it counts only if there was no other.
    bakes = supply.bake_seconds[1:] or supply.bake_seconds or [0]
    return Rates(seconds / rows, shard.bytes / rows, statistics.mean(bakes))
