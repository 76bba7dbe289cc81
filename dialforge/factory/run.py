"""Make a dataset, or finish one."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from dialforge.dataset.ledger import Ledger
from dialforge.dataset.manifest import Manifest
from dialforge.errors import DialforgeError
from dialforge.factory.hardware import DeviceChoice, Hardware
from dialforge.factory.jobs import Job, Progress, ShardWork
from dialforge.factory.pool import run_tasks
from dialforge.factory.publish import publish, withdraw
from dialforge.factory.resume import finished_shards, settle_plan


@dataclass(frozen=True)
class Summary:
    manifest: Manifest
    progress: Progress
    workers: int
    seconds: float


def run_job(
    job: Job,
    folder: Path,
    device: DeviceChoice = "auto",
    workers: int | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> Summary:
    started = time.monotonic()
    # Every refusal that can be known comes before the first write.
    job.check()
    settle_plan(job, folder, workers or 1)
    hardware = Hardware.choose(device, workers, job.engine)
    if job.recipes[0].drawn_by == "plates":
        from dialforge.engines.plates.cache import PlateCache

        PlateCache()
    plan, _ = settle_plan(job, folder, hardware.workers)
    ledger = Ledger(folder)
    with ledger.claim([task.path for task in plan.tasks()]):
        # Until the manifest is written, a run with another recipe could still take the folder.
        with ledger.exclusive():
            plan, stored = settle_plan(job, folder, hardware.workers)
            receipts = finished_shards(plan, job, stored, ledger)
            tasks = [task for task in plan.tasks() if task.path not in receipts]
            if tasks:
                publish(job, plan, receipts, folder)
                (folder / "data").mkdir(exist_ok=True)
        progress = Progress(plan.rows, plan.rows - sum(task.rows for task in tasks), on_progress)
        seats = hardware.seats(len(tasks))

        on_progress(progress)
        try:
            with closing(run_tasks(ShardWork(job, folder), tasks, seats, progress.advance)) as results:
                for receipt in results:
                    ledger.record(receipt)
                    receipts[receipt.shard.path] = receipt
        except BaseException as error:
            with suppress(OSError):
                if isinstance(error, DialforgeError) and not stored and not any(folder.glob("data/*.parquet")):
                    withdraw(folder)
                else:
                    publish(job, plan, receipts, folder)
            raise
        manifest = publish(job, plan, receipts, folder)
    return Summary(manifest, progress, len(seats), time.monotonic() - started)
