"""Carry out a plan: render, run stage after stage, and report. A second run goes on where the first stopped."""

import shutil
import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from dialforge.common.errors import InputError, counted
from dialforge.common.files import link_or_copy, new_folder, short_hash
from dialforge.common.packages import require_extra
from dialforge.common.storage import Place
from dialforge.dataset.manifest import load_manifest
from dialforge.evaluation.model_workers import Runner
from dialforge.evaluation.output_folder import claim_output_folder
from dialforge.evaluation.report.page import REPORT, write_comparison
from dialforge.factory.execution import Execution
from dialforge.factory.jobs import Job
from dialforge.factory.run import run_job
from dialforge.models.model_source import NANO, ModelSource, find_model
from dialforge.training.data.training_sets import TrainingSet, is_complete
from dialforge.training.distributed import is_main_process, wait_until, world_size
from dialforge.training.methods import METHODS
from dialforge.training.run_record import Json, RunRecord
from dialforge.training.stages.stage import DataRequest, DataStage, ModelStage, Stage
from dialforge.training.training_plan import TrainingPlan
from dialforge.training.validation import score_on_test_data


class TrainingListener(Protocol):
    """Shows the user what a run is doing."""

    def say(self, text: str) -> None: ...

    def progress(self, task: str, done: int, total: int, detail: str = "") -> None: ...


@dataclass
class TrainingOutcome:
    """What a finished run has to show."""

    results: dict[str, Json] = field(default_factory=dict)  # of eval and probe, by stage
    mining: Json | None = None
    model: Path | None = None
    report: Path | None = None


class TrainingRun:
    """One run of a plan. Creating it checks the model, the trainers' arguments and the folder, and writes nothing."""

    def __init__(self, plan: TrainingPlan, listener: TrainingListener) -> None:
        require_extra("train")
        self._plan = plan
        self._listener = listener
        self._start = _find_starting_model(plan)
        for stage in plan.model_stages:
            if stage.settings.arguments:
                stage.trainer_class().check_arguments(stage)
        self._revision = self._start.revision if self._start else NANO
        self._record = RunRecord(plan, self._revision)
        # A launched process has a card of its own, and mining and reports should use them all.
        self._runner = Runner(plan.device, in_this_process=world_size() == 1)

    def carry_out(self) -> TrainingOutcome:
        """Do whatever is not yet done. The outcome is empty in all processes but the main one."""
        with ExitStack() as stack:
            if is_main_process():
                stack.enter_context(claim_output_folder(self._plan.out, {}))
                # Another run may have written to the folder before this one claimed it.
                self._record = RunRecord(self._plan, self._revision)
                self._record.begin()
                for note in self._plan.notes:
                    self._listener.say(f"Note: {note}")
            for folder, job in self._plan.jobs.items():
                if is_main_process():
                    self._render(job, folder)
                else:
                    wait_until(partial(is_complete, folder))
            for stage in self._plan.stages:
                self._run_stage(stage)
            return self._finish() if is_main_process() else TrainingOutcome()

    def _render(self, job: Job, folder: Place) -> None:
        if not is_complete(folder):
            is_held_out = any(part.folder == folder for part in self._plan.held_out.values())
            flag = "--eval-data" if is_held_out else "--data"
            rows = " and ".join(
                f"{recipe.count:,} {recipe.split} rows of {recipe.name} at {recipe.size[0]} px"
                for recipe in job.recipes
            )
            self._listener.say(f"Rendering {rows} into {folder}, since {flag} gives none.")

        def show(progress: Any) -> None:
            if progress.kept < progress.total:
                baked = f"{counted(progress.bakes, 'plate')} baked" if progress.bakes else ""
                done = progress.kept + progress.rendered
                self._listener.progress(f"render {folder.name}", done, progress.total, baked)

        run_job(job, folder, Execution("cpu" if self._plan.device == "cpu" else "auto"), show)

    def _run_stage(self, stage: Stage) -> None:
        result = stage.result_in(self._plan.out)
        if result.is_dir():
            self._listener.say(f"{stage.name}: kept from an earlier run.")
            return
        started = time.monotonic()
        datasets = self._plan.open_data(stage)
        if is_main_process():
            self._record.add(stage, data=[dataset.describe() for dataset in datasets])
        facts: Json = {}
        if isinstance(stage, ModelStage):
            facts = self._train(stage, datasets)
        elif isinstance(stage, DataStage) and is_main_process():
            facts = self._write_dataset(stage, datasets)
        if is_main_process():
            self._record.add(stage, seconds=round(time.monotonic() - started), **facts)
        wait_until(result.is_dir)

    def _train(self, stage: ModelStage, datasets: list[TrainingSet]) -> Json:
        from dialforge.training.trainers.stage_setup import StageSetup
        from dialforge.training.trainers.training_loop import train_stage

        setup = StageSetup(self._plan, stage, datasets)
        return train_stage(setup, self._model_before(stage), self._runner, self._listener.progress)

    def _write_dataset(self, stage: DataStage, datasets: list[TrainingSet]) -> Json:
        plan = self._plan
        model = self._model_before(stage)
        assert model, "A new model has had its warm-up by now."
        request = DataRequest(
            datasets=datasets,
            instruments=plan.instruments,
            model=model,
            prompt=plan.prompt(stage),
            runner=self._runner,
            out=stage.result_in(plan.out),
            journal=plan.out / f".replies-{self._record.inputs_hash(stage)}.jsonl",
            on_progress=self._listener.progress,
        )
        return {"mining": stage.write_dataset(request).mining}

    def _model_before(self, stage: Stage) -> ModelSource | None:
        """Return the model that a stage starts from, or None if it must build a new one."""
        previous = self._record.starts_from[stage]
        if previous:
            return self._model_after(previous)
        layers = self._plan.settings.tower_layers
        return self._with_short_tower(self._start, layers) if self._start and layers else self._start

    def _with_short_tower(self, start: ModelSource, layers: int) -> ModelSource:
        """Return a copy of the starting model with so many layers in its tower. The main process saves it once."""
        from dialforge.training.trainers.short_tower import save_with_short_tower

        inputs = short_hash(start.revision, str(layers), repr(start.processor_options))
        folder = self._plan.out / f"short_tower-{inputs[:6]}"
        if is_main_process() and not folder.is_dir():
            save_with_short_tower(start, layers, folder)
        wait_until(folder.is_dir)
        return find_model(str(folder), {})

    def _model_after(self, stage: Stage) -> ModelSource:
        return replace(find_model(str(stage.result_in(self._plan.out)), {}), name=stage.name)

    def _finish(self) -> TrainingOutcome:
        """Publish the last model and write the report. Both cover the stages of earlier runs too."""
        plan = self._plan
        outcome = TrainingOutcome()
        finished = [stage for stage in plan.all_stages.values() if stage.result_in(plan.out).is_dir()]
        trained = [stage for stage in finished if isinstance(stage, ModelStage)]
        for stage in finished:
            if isinstance(stage, DataStage):
                outcome.mining = load_manifest(stage.result_in(plan.out)).mining
        if trained:
            outcome.model = plan.out / "model"
            _link_folder(trained[-1].result_in(plan.out), outcome.model)
        if "test" in plan.held_out and (models := self._models_to_score(trained)):
            outcome.report = plan.out / REPORT
            outcome.results = self._write_report(models, outcome.report)
        return outcome

    def _models_to_score(self, trained: list[ModelStage]) -> dict[str, ModelSource]:
        """Return the starting model and each stage's result, if they can answer."""
        plan = self._plan
        models: dict[str, ModelSource] = {}
        # A new model that needs a warm-up can say nothing before it.
        if self._start or not plan.warm_up:
            models["start"] = self._start or find_model(str(plan.untrained_folder), {})
        models |= {stage.name: self._model_after(stage) for stage in trained}
        return {name: model for name, model in models.items() if model.can_answer}

    def _write_report(self, models: dict[str, ModelSource], report: Path) -> dict[str, Json]:
        """Score some models, compare them in one page, and return the scores."""
        plan = self._plan
        folders = []
        results = {}
        for name, model in models.items():
            folder, results[name] = score_on_test_data(plan, name, model, self._runner, self._listener.progress)
            folders.append(folder)
        write_comparison(folders, report)
        return results


def _find_starting_model(plan: TrainingPlan) -> ModelSource | None:
    """Return the model that `--model` names, or None for a new one. Raise if this run cannot train it."""
    name = plan.settings.model
    if plan.settings.tower_layers and (name == NANO or plan.method.trains_reader):
        raise InputError("tower_layers: nano and the readers have no vision tower of transformer layers.")
    if name == NANO:
        return None
    model = find_model(name, plan.settings.processor)
    if model.kind != plan.method.model_kind:
        kind = f"a {model.kind}" if model.is_reader else f"no {plan.method.model_kind}"
        suitable = next(key for key, method in METHODS.items() if method.model_kind == model.kind)
        raise InputError(f"--model {name} is {kind}. Train it with: dialforge train {suitable}")
    if Path(model.location) == plan.out / "model":
        raise InputError(f"--model {name} would be lost under the new result. Choose another --out.")
    return model


def _link_folder(source: Path, destination: Path) -> None:
    """Replace `destination` with a folder of the same files as `source`."""
    shutil.rmtree(destination, ignore_errors=True)
    with new_folder(destination) as folder:
        for path in source.iterdir():
            link_or_copy(path, folder / path.name)
