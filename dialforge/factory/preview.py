"""Make quick contact sheets of a recipe, and of its families."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dialforge.common.errors import InputError
from dialforge.common.fields import changed
from dialforge.common.files import write_atomically
from dialforge.config.recipe.keys import Recipe
from dialforge.dataset.contact_sheet import Tile, contact_sheet, tiles_of
from dialforge.engines.registry import EngineOptions, open_engine
from dialforge.factory.hardware import local_slots
from dialforge.factory.jobs import Advance, Job, Progress
from dialforge.runtime.devices import Device
from dialforge.runtime.local import run_tasks
from dialforge.runtime.machine import DeviceChoice
from dialforge.runtime.messages import Channel
from dialforge.sampling.schedule import WINDOW_GROUPS, Schedule

_PREVIEW_COLUMNS = 6
_PREVIEW_PLATES = 8
_TILES_A_PLATE = 3
_FAMILIES_A_LINE = 3
_TILES_A_FAMILY = 2
_PLATE_PIXELS = 200**2
_MAX_CYCLES_SAMPLES = 8
_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}


class _RowSet(NamedTuple):
    """Rows that share their plates, so that one worker renders them all."""

    recipe: int  # which of the job's recipes
    rows: tuple[int, ...]


@dataclass(frozen=True)
class _PreviewWork:
    job: Job
    plate_pixels: int

    def start(self, device: Device, channel: Channel) -> Callable[[_RowSet], tuple[_RowSet, list[Tile]]]:
        from dialforge.factory.rows.attempts import readable_frames

        recipe = self.job.recipes[0]
        # All of a whole scene but its faces comes from the plate.
        plate_pixels = self.plate_pixels * (3 if recipe.scenery else 1)
        detail = min(1.0, round(math.sqrt(plate_pixels / math.prod(recipe.size)), 2))
        options = EngineOptions(
            device, recipe.engine_settings, detail, on_bake=lambda: channel.notify(Advance(bakes=1))
        )
        engine = open_engine(self.job.engine, options)

        def render_tiles(row_set: _RowSet) -> tuple[_RowSet, list[Tile]]:
            source = self.job.source(row_set.recipe)
            tiles = {}
            for index, samples in readable_frames(row_set.rows, source, engine, Counter()):
                (tiles[index],) = tiles_of(source.row(index, samples))
                channel.notify(Advance(rows=1))
            return row_set, [tiles[index] for index in row_set.rows]

        return render_tiles


@dataclass(frozen=True)
class Sheet:
    """A contact sheet that is to be written to `path`, and the workers that render it."""

    path: Path
    device: DeviceChoice
    workers: int | None
    on_progress: Callable[[Progress], None]

    def preview(self, job: Job) -> None:
        """Write a sheet with a few rows from each of the recipe's first groups. Those of a group share one plate."""
        recipe = _quick_recipe(job.recipes[0])
        turns = [tile * Schedule.for_recipe(recipe).views for tile in range(_TILES_A_PLATE)]
        row_sets = [_RowSet(0, _rows_of_group(recipe, group, turns)) for group in range(_PREVIEW_PLATES)]
        groups = self._render(_PreviewWork(Job((recipe,), job.catalog), _PLATE_PIXELS), row_sets)
        self._write([tile for tiles in groups for tile in tiles], _PREVIEW_COLUMNS)

    def gallery(self, job: Job) -> None:
        """Write a sheet of every family in the recipe, each with its name."""
        if job.traits.is_flat:
            raise InputError("Flat drawings have no families. Use 'preview'.")
        whole = _quick_recipe(job.recipes[0])
        if whole.scenery:
            # A family's tile must show it.
            whole = changed(whole, scenery=changed(whole.scenery, instruments=(1, 1)))
        recipes = tuple(changed(whole, families={family: 1.0}, name=family) for family in whole.families or ())
        row_sets = [
            _RowSet(index, _rows_of_group(recipe, 0, range(_TILES_A_FAMILY))) for index, recipe in enumerate(recipes)
        ]
        families = self._render(_PreviewWork(Job(recipes, job.catalog), 2 * _PLATE_PIXELS), row_sets)
        named = [
            (picture, f"{recipe.name}: {caption}")
            for recipe, tiles in zip(recipes, families, strict=True)
            for picture, caption in tiles
        ]
        self._write(named, _FAMILIES_A_LINE * _TILES_A_FAMILY)

    def _render(self, work: _PreviewWork, row_sets: list[_RowSet]) -> list[list[Tile]]:
        """Return the tiles of each set of rows, in order."""
        if self.path.suffix.lower() not in _FORMATS or self.path.is_dir():
            raise InputError(f"--out {self.path}: name a .jpg or .png file, or a folder.")
        slots = local_slots(work.job.engine, self.device, self.workers, len(row_sets))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        progress = Progress(sum(len(row_set.rows) for row_set in row_sets), 0, self.on_progress)
        self.on_progress(progress)
        tiles = dict(run_tasks(work, row_sets, slots, progress.advance))
        return [tiles[row_set] for row_set in row_sets]

    def _write(self, tiles: list[Tile], columns: int) -> None:
        write_atomically(self.path, contact_sheet(tiles, columns, _FORMATS[self.path.suffix.lower()]))


def _quick_recipe(recipe: Recipe) -> Recipe:
    """Return a recipe whose pictures look much the same, and take far less time."""
    cycles = changed(recipe.cycles, samples=min(recipe.cycles.samples, _MAX_CYCLES_SAMPLES))
    return changed(recipe, cycles=cycles, engine=recipe.traits.previewed_by or recipe.engine)


def _rows_of_group(recipe: Recipe, group: int, turns: Iterable[int]) -> tuple[int, ...]:
    """Return a group's rows in these turns. The groups of a window take the rows in turn, as do a group's views."""
    window, place = divmod(group, WINDOW_GROUPS)
    first = window * Schedule.for_recipe(recipe).window_rows + place
    return tuple(first + turn * WINDOW_GROUPS for turn in turns)
