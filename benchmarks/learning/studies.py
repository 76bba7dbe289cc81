"""The data of each study, and the commands that train and score on it."""

import json
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from dialforge.common.fields import changed
from dialforge.config.recipe.recipe_files import Layer
from dialforge.factory.execution import Execution
from dialforge.factory.jobs import Job
from dialforge.factory.run import run_job
from dialforge.training.data.training_sets import is_complete
from dialforge.training.settings_files import load_settings
from dialforge.training.training_plan import make_plan

_TEST_TRIPLETS = 2048
_TEST_TRIPLETS_A_PLATE = 128


@dataclass(frozen=True)
class Study:
    """Runs that share their data. `keys` override the training recipe's."""

    folder: Path
    method: str
    recipe: str
    instrument: str
    keys: dict[str, Any]
    flags: tuple[str, ...] = field(default=())  # for every command, such as `--device`

    def render(self) -> None:
        """Render what `dialforge train` would for itself. A study of triplets also gets some to test on."""
        settings = load_settings(self.method, self.recipe, None, [Layer("study", self.keys)], has_gpu=False)
        jobs = make_plan(self.method, settings, (), None, self.folder, "cpu").jobs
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
        keys = {"held_out": self.keys["held_out"], "eval_data": self.data("validation")} | keys
        keys |= {f"{name}_data": self.data(name) for name in ("test", "probe") if self.data(name).is_dir()}
        if start:
            keys["model"] = self.folder / start
        sets = [f"--set={key}={json.dumps(value, default=str)}" for key, value in keys.items() if value is not None]
        data = f"--data={self.data('train')}"
        self._run(run, "train", method, f"--recipe={self.recipe}", data, *arguments, *sets)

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
        """Run a command with this `--out`, unless it has been run to its end."""
        log = self.folder / "logs" / f"{out.replace('/', '-')}.txt"
        done = log.with_suffix(".done")
        if done.exists():
            return
        log.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "dialforge", *arguments, *self.flags, f"--out={self.folder / out}"]
        with log.open("w") as file:
            if subprocess.run(command, stdout=file, stderr=file).returncode:
                raise RuntimeError(f"{out} failed. See {log}.")
        done.touch()


def _for_testing(job: Job) -> Job:
    """Return a job like this one, for the split `test`, which shares no style and no plate with it."""
    (recipe,) = job.recipes
    plates = changed(recipe.plates, frames_per_plate=_TEST_TRIPLETS_A_PLATE)
    return replace(job, recipes=(changed(recipe, split="test", count=_TEST_TRIPLETS, plates=plates),))


def studies_in(out: Path, flags: tuple[str, ...] = ()) -> dict[str, Study]:
    """Return the studies of nano by name."""

    def study(name: str, method: str, recipe: str, data: str, plates: int, **held_out: int) -> Study:
        sizes = {"plates": 32, "validation_rows": 1024, "test_rows": 4096} | held_out
        keys = {"render": {"recipe": data, "plate_count": plates}, "held_out": sizes}
        return Study(out / name, method, recipe, data.partition("_")[0], keys, flags)

    return {
        "clocks": study("clocks", "trisca", "nano", "clock_combined", 96),
        "gauges": study("gauges", "trisca", "nano_gauge", "gauge_combined", 48),
        "swaps": study("swaps", "swap-dpo", "nano", "clock_wild", 96, test_rows=5000, probe_rows=0),
    }
