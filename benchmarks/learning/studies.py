"""The data of each study, and the commands that train and score on it."""

import json
import subprocess
import sys
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dialforge.common.fields import changed
from dialforge.config.recipe.recipe_files import Layer, assignment_layer
from dialforge.factory.execution import Execution
from dialforge.factory.jobs import Job
from dialforge.factory.run import run_job
from dialforge.training.data.training_sets import is_complete
from dialforge.training.settings_files import load_settings
from dialforge.training.training_plan import make_plan

_TEST_TRIPLETS = 2048
_TEST_TRIPLETS_A_PLATE = 128


class Runner:
    """Runs dialforge's commands, so many at a time. One that has been run to its end is not run again."""

    def __init__(self, jobs: int, device: str, assignments: list[str]) -> None:
        self.assignments = assignments  # for the `--set` of every training run
        self._slots = threading.Semaphore(jobs)
        # A CPU's arithmetic, so that the device changes no more than it must.
        self._flags = (f"--device={device}", "--dtype=float32")

    def run(self, out: Path, log: Path, *arguments: str) -> None:
        done = log.with_suffix(".done")
        if done.exists():
            return
        log.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "dialforge", *arguments, *self._flags, f"--out={out}"]
        with self._slots, log.open("w") as file:
            if subprocess.run(command, stdout=file, stderr=file).returncode:
                raise RuntimeError(f"{out} failed. See {log}.")
        done.touch()


@dataclass(frozen=True)
class Study:
    """Runs that share their data. `keys` override the training recipe's."""

    folder: Path
    method: str
    recipe: str
    instrument: str
    keys: dict[str, Any]
    runner: Runner

    @property
    def settings(self) -> Any:
        """The settings of its runs."""
        layers = [Layer("study", self.keys), *map(assignment_layer, self.runner.assignments)]
        return load_settings(self.method, self.recipe, None, layers, has_gpu=False)

    def render(self) -> None:
        """Render what `dialforge train` would for itself. A study of triplets also gets some to test on."""
        jobs = make_plan(self.method, self.settings, (), None, self.folder, "cpu").jobs
        named = dict(zip(("train", "validation", "test", "probe"), jobs.values(), strict=False))
        if named["train"].kind == "triplet":
            named["triplets"] = _for_testing(named["train"])
        for name, job in named.items():
            if not is_complete(self.data(name)):
                run_job(job, self.data(name), Execution("cpu"), lambda _: None)

    def data(self, name: str) -> Path:
        return self.folder / "data" / name

    def train(self, run: str, method: str, start: str | None, *arguments: str, **keys: Any) -> None:
        """Train from another run's stage, such as `base-0/base`. In a key, `__` stands for a dot."""
        keys = {key.replace("__", "."): value for key, value in keys.items()}
        held_out = {f"{name}_data": self.data(name) for name in ("test", "probe") if self.data(name).is_dir()}
        keys = {"held_out": self.keys["held_out"], "eval_data": self.data("validation")} | held_out | keys
        if start:
            keys["model"] = self.folder / start
        own = [f"{key}={json.dumps(value, default=str)}" for key, value in keys.items() if value is not None]
        sets = [f"--set={assignment}" for assignment in (*self.runner.assignments, *own)]
        self._run(run, "train", method, f"--recipe={self.recipe}", f"--data={self.data('train')}", *arguments, *sets)

    def warm_up(self, seed: int) -> str:
        """Make the model that all runs of one seed start from, and return its name."""
        run = f"base-{seed}"
        no_scores = {"validation_rows": 0, "test_rows": 0}
        self.train(run, "sft", None, seed=seed, sft__steps=1, held_out=no_scores, eval_data=None)
        return f"{run}/base"

    def score(self, model: str, data: Path) -> None:
        """Score a run's stage on a further dataset, into the folder that the run has its own scores in."""
        run, stage = model.split("/")
        arguments = (f"--data={data}", f"--model={self.folder / model}", "--batch=256")
        self._run(f"{run}/eval/{stage}-on-{data.name}", "eval", *arguments)

    def stages(self, run: str) -> dict[str, Any]:
        """Return what a run has recorded of each of its stages."""
        stages: dict[str, Any] = json.loads((self.folder / run / "run.json").read_bytes())["stages"]
        return stages

    def _run(self, out: str, *arguments: str) -> None:
        self.runner.run(self.folder / out, self.folder / "logs" / f"{out.replace('/', '-')}.txt", *arguments)


def _for_testing(job: Job) -> Job:
    """Return a job like this one, for the split `test`, which shares no style and no plate with it."""
    (recipe,) = job.recipes
    plates = changed(recipe.plates, frames_per_plate=_TEST_TRIPLETS_A_PLATE)
    return replace(job, recipes=(changed(recipe, split="test", count=_TEST_TRIPLETS, plates=plates),))


def studies_in(out: Path, runner: Runner) -> dict[str, Study]:
    """Return the studies of nano by name."""

    def study(name: str, method: str, recipe: str, data: str, plates: int, **held_out: int) -> Study:
        sizes = {"plates": 32, "validation_rows": 1024, "test_rows": 4096} | held_out
        keys = {"render": {"recipe": data, "plate_count": plates}, "held_out": sizes}
        return Study(out / name, method, recipe, data.partition("_")[0], keys, runner)

    return {
        "clocks": study("clocks", "trisca", "nano", "clock_combined", 96),
        "gauges": study("gauges", "trisca", "nano_gauge", "gauge_combined", 48),
        "swaps": study("swaps", "swap-dpo", "nano", "clock_wild", 96, test_rows=5000, probe_rows=0),
    }
