"""Run a rendering job, and say what it made or would make."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from dialforge.common.errors import counted
from dialforge.common.storage import Place, locate
from dialforge.dataset.manifest import Manifest
from dialforge.evaluation.scoring.intervals import FEW_GROUPS
from dialforge.factory.estimate import RunEstimate, estimate
from dialforge.factory.execution import Execution
from dialforge.factory.jobs import Job
from dialforge.factory.run import Summary, run_job
from dialforge.instruments.rules.clock_rule import CLOSEST_SWAP

from .displays import format_rate, progress_display, resumable


def rows_in_shards(rows: int, shards: int) -> str:
    return f"{counted(rows, 'row')} in {counted(shards, 'shard')}"


def run_and_report(job: Job, out: Path, execution: Execution, is_dry: bool) -> None:
    """Run a job with a progress bar and print its summary, or only print an estimate."""
    folder = locate(out)
    if is_dry:
        lines = list(_estimate_lines(estimate(job, folder, execution), folder))
    else:
        with resumable("Finished shards"), progress_display() as show:
            summary = run_job(job, folder, execution, show)
        lines = list(_summary_lines(summary, folder))
    print("\n".join([*lines, *_sweep_lines(job), *_limit_lines(job)]))


def _sweep_lines(job: Job) -> Iterator[str]:
    recipe = job.recipes[0]
    if not (sweep := job.source(0).sweep):
        return
    levels = " × ".join(f"{len(levels)} levels of {factor}" for factor, levels in recipe.sweep.items())
    housings = "" if recipe.traits.is_flat else f" in {counted(sweep.housings, 'housing')}"
    yield f"  sweep     {counted(sweep.series_count, 'dial')}{housings}, at {levels}"
    if housings and sweep.housings < FEW_GROUPS:
        yield (
            "  note      So few housings give wide intervals. To get more, lower plates.frames_per_plate, or raise "
            "--count and any plates.limit."
        )


def _limit_lines(job: Job) -> Iterator[str]:
    if share := job.source(0).share_narrowed_by_limit():
        yield (
            f"  note      plates.limit is {job.recipes[0].plates.limit}, so {share:.0%} of rows start from a nearly "
            "frontal view in even light, whatever the recipe's viewing angles. Raise the limit to keep them."
        )


def _estimate_lines(expected: RunEstimate, folder: Place) -> Iterator[str]:
    rates = expected.rates
    megabytes = expected.rows * rates.row_bytes / 1e6
    size = f"{megabytes / 1000:,.1f} GB" if megabytes >= 1000 else f"{megabytes:,.1f} MB"
    duration = timedelta(seconds=round(expected.seconds))
    worker_hours = expected.worker_seconds / 3600
    plates = f", and {rates.bake_s:.1f} s for each of {expected.plates:,} plates or more" if expected.plates else ""
    yield f"{folder} would get {rows_in_shards(expected.rows, expected.shards)}. Nothing was written."
    yield f"  size      about {size}"
    yield f"  time      about {duration} on {counted(expected.workers, 'worker')} ({worker_hours:,.2f} worker-hours)"
    yield f"  measured  on this machine: {1000 * rates.row_s:,.1f} ms a row{plates}"


def _summary_lines(summary: Summary, folder: Place) -> Iterator[str]:
    manifest = summary.manifest
    progress = summary.progress
    megabytes = sum(shard.bytes for shard in manifest.shards) / 1e6
    yield f"{folder}: {rows_in_shards(manifest.rows, len(manifest.shards))}, {megabytes:,.1f} MB"
    if progress.kept:
        yield f"  kept      {counted(progress.kept, 'row')} from an earlier run"
    if progress.rendered:
        devices = ", ".join(sorted({shard.device for shard in manifest.shards}))
        speed = f"{summary.seconds:.1f} s ({format_rate(progress.rendered / summary.seconds)})"
        yield f"  rendered  {counted(progress.rendered, 'row')} in {speed}; workers: {summary.workers}, on {devices}"
        if manifest.distinct_plates:
            yield f"  plates    {manifest.distinct_plates:,} distinct, {progress.bakes:,} baked"
        if not manifest.keeps_unreadable:
            yield _redrawn_line(manifest)
    yield from _departure_lines(manifest)
    if progress.replaced:
        yield f"  replaced  {counted(progress.replaced, 'lost worker')}"
    if summary.logs:
        yield f"  logs      {summary.logs}"
    if manifest.complete:
        yield f"  preview   {folder / 'preview.jpg'}"
    else:
        yield "  The dataset is complete once its other parts are."


def _redrawn_line(manifest: Manifest) -> str:
    redrawn = sum(manifest.redrawn.values())
    line = f"  redrawn   {counted(redrawn, 'rejected attempt')}, {redrawn / (redrawn + manifest.rows):.1%} of all"
    commonest = "; ".join(f"{count:,} {fault}" for fault, count in list(manifest.redrawn.items())[:3])
    return f"{line} ({commonest})" if commonest else line


def _departure_lines(manifest: Manifest) -> Iterator[str]:
    """Say where the rows are not what the recipe alone would give."""
    if manifest.narrowed:
        rows = f"{counted(manifest.narrowed, 'row')} ({manifest.narrowed / manifest.rows:.1%})"
        yield f"  narrowed  {rows} with milder viewing angles and light than the recipe's"
    if manifest.not_readable:
        rows = f"{counted(manifest.not_readable, 'row')} ({manifest.not_readable / manifest.rows:.1%})"
        yield f"  too hard  {rows} failed the legibility check, and are kept with 'readable' false"
    if manifest.restyled:
        rows = f"{counted(manifest.restyled, 'row')} ({manifest.restyled / manifest.rows:.1%})"
        yield f"  restyled  {rows} with another style, since no appearance made the first one readable"
    if manifest.kind == "swap" and manifest.dropped:
        times = counted(manifest.dropped, "time")
        yield f"  dropped   {times} whose swap is within {CLOSEST_SWAP} minutes of the truth"
