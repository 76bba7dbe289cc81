"""A contact sheet of a recipe, made quickly."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dialforge.dataset.contact_sheet import Tile, contact_sheet, tiles_of
from dialforge.engines.devices import Device
from dialforge.errors import InputError
from dialforge.factory.hardware import DeviceChoice, Hardware
from dialforge.factory.jobs import Advance, Job, Progress
from dialforge.factory.pool import Notify, run_tasks
from dialforge.files import write_atomically
from dialforge.sampling.schedule import WINDOW_GROUPS, Schedule

_GROUPS, _ROWS_EACH = 6, 4
_PLATE_PIXELS = 200**2
_MOST_SAMPLES = 8
_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}


@dataclass(frozen=True)
class _PreviewWork:
    job: Job

    def start(self, device: Device, notify: Notify) -> Callable[[list[int]], dict[int, Tile]]:
        from dialforge.engines.registry import open_engine
        from dialforge.factory.samples import readable_samples

        source = self.job.source(0)
        width, height = source.recipe.size
        detail = min(1.0, round((_PLATE_PIXELS / (width * height)) ** 0.5, 2))
        engine = open_engine(self.job.engine, device, detail, lambda: notify(Advance(0, 1)), source.recipe.ctrlclock)

        def tiles(indices: list[int]) -> dict[int, Tile]:
            made = {}
            for index, samples in readable_samples(indices, source, engine, Counter()):
                (made[index],) = tiles_of(source.row(index, samples))
                notify(Advance(1, 0))
            return made

        return tiles


def write_preview(
    job: Job, path: Path, device: DeviceChoice, workers: int | None, on_progress: Callable[[Progress], None]
) -> None:
    """Rows of the recipe's first few groups, from small plates where its engine would use Blender."""
    if path.suffix.lower() not in _FORMATS or path.is_dir():
        raise InputError(f"--out {path}: name a .jpg or .png file, or a folder.")
    recipe = job.recipes[0]
    cycles = recipe.cycles.model_copy(update={"samples": min(recipe.cycles.samples, _MOST_SAMPLES)})
    engine = "plates" if recipe.engine == "cycles" else recipe.engine
    job = Job((recipe.model_copy(update={"cycles": cycles, "engine": engine}),), job.catalog)
    window_rows = Schedule.of(recipe.plates).window_rows
    tasks = [
        [
            group // WINDOW_GROUPS * window_rows + group % WINDOW_GROUPS + turn * WINDOW_GROUPS
            for turn in range(_ROWS_EACH)
        ]
        for group in range(_GROUPS)
    ]
    seats = Hardware.choose(device, workers, engine).seats(len(tasks))
    path.parent.mkdir(parents=True, exist_ok=True)
    progress = Progress(_GROUPS * _ROWS_EACH, 0, on_progress)
    on_progress(progress)
    tiles = {
        index: tile
        for made in run_tasks(_PreviewWork(job), tasks, seats, progress.advance)
        for index, tile in made.items()
    }
    in_columns = [tiles[task[turn]] for turn in range(_ROWS_EACH) for task in tasks]
    write_atomically(path, contact_sheet(in_columns, _GROUPS, _FORMATS[path.suffix.lower()]))
