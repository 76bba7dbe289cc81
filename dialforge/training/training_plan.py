"""Settle and check all that a run will do, before any model loads or any file is written."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialforge.answers.requests import ASK_FOR_STEPS, ASK_TO_DECLINE
from dialforge.common.errors import InputError, counted
from dialforge.common.storage import Place, locate
from dialforge.factory.jobs import Job
from dialforge.factory.resume.continuation import settle_plan
from dialforge.models.model_source import NANO
from dialforge.runtime.machine import DeviceChoice
from dialforge.training.data.held_out import HeldOutPart, find_parts, leak_warnings, wanted_parts
from dialforge.training.data.rendered_data import (
    RecipeAndCatalog,
    own_languages,
    recipe_like,
    training_jobs,
    training_recipes,
    with_plain_questions,
)
from dialforge.training.data.training_sets import TrainingSet, is_complete
from dialforge.training.methods import METHODS, Method
from dialforge.training.settings import TrainingSettings
from dialforge.training.stages.stage import ModelStage, Stage, open_stage


@dataclass
class TrainingPlan:
    """The stages that a run will carry out, and the data of each."""

    method_name: str
    settings: TrainingSettings
    out: Path
    device: DeviceChoice
    all_stages: dict[str, Stage]  # every stage of the method, in order, with its warm-up first
    stages: list[Stage]  # those that this run carries out
    data: dict[str, list[Place]] = field(default_factory=dict)  # the datasets of each stage that has no feeder
    feeders: dict[str, Stage] = field(default_factory=dict)  # for a stage, the one that writes its dataset
    jobs: dict[Place, Job] = field(default_factory=dict)  # what must be rendered first
    instruments: list[str] = field(default_factory=list)
    has_blanks: bool = False  # some training rows have no reading
    held_out: dict[str, HeldOutPart] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the user

    @property
    def method(self) -> Method:
        return METHODS[self.method_name]

    @property
    def warm_up(self) -> Stage | None:
        """The stage that prepares a new model, whether or not this run has one."""
        return self.all_stages[self.method.warm_up] if self.method.warm_up else None

    @property
    def model_stages(self) -> list[ModelStage]:
        """The stages of this run that train the model."""
        return [stage for stage in self.stages if isinstance(stage, ModelStage)]

    @property
    def untrained_folder(self) -> Path:
        """Where a new model is saved before its first stage."""
        return self.out / "start"

    def open_data(self, stage: Stage) -> list[TrainingSet]:
        """Open a stage's datasets, once they have been rendered or written by its feeder."""
        feeder = self.feeders.get(stage.name)
        folders = [feeder.result_in(self.out)] if feeder else self.data[stage.name]
        return [TrainingSet.open(folder) for folder in folders]

    def prompts(self, stage: Stage | None) -> dict[str, str]:
        """Return the templates that a stage's result is asked with, or the starting model if `stage` is None.

        They are keyed by instrument. One that has none gets each row's own question.
        """
        requests = ""
        if self.has_blanks and not self.method.trains_reader:
            requests += ASK_TO_DECLINE
        if stage and stage.asks_for_steps:
            requests += ASK_FOR_STEPS
        if requests:
            return dict.fromkeys(self.instruments, "{prompt}" + requests)
        wordings = self.settings.prompts
        if self.method.uses_short_prompt and wordings.short and wordings.instrument in self.instruments:
            return {wordings.instrument: wordings.short}
        return {}

    def prompt(self, stage: Stage) -> str:
        """Return the one template of a stage that has a single instrument, or that asks them all alike."""
        return next(iter(self.prompts(stage).values()), "{prompt}")

    def model_note(self, stage: Stage) -> dict[str, Any]:
        """Return what is saved beside a stage's weights, so that `eval` and `read` know how to ask the model."""
        return {"instruments": self.instruments, "prompts": self.prompts(stage), "max_tokens": self.settings.max_tokens}


def make_plan(
    method_name: str,
    settings: TrainingSettings,
    data: Sequence[Path],
    stages: str | None,
    out: Path,
    device: DeviceChoice,
) -> TrainingPlan:
    """Return the plan for the arguments of `dialforge train`, or raise an error that says what is wrong with them."""
    method = METHODS[method_name]
    all_stages = {name: open_stage(name, settings) for name in (method.warm_up, *method.stages) if name}
    chosen = [all_stages[name] for name in _parse_stages(method_name, stages)]
    plan = TrainingPlan(method_name, settings, out.resolve(), device, all_stages, chosen)

    folders = dict.fromkeys(locate(folder).resolve() for folder in data)
    given = [TrainingSet.open(folder) for folder in folders]
    _connect_feeders(plan, given)
    needing_data = [stage for stage in plan.stages if not stage.own_data and stage.name not in plan.feeders]
    datasets = _assign_datasets(plan, given, needing_data)
    recipes = _plan_rendering(plan, needing_data) if needing_data and not given else []
    _describe_data(plan, datasets, recipes)
    if stages is None:
        _leave_out_idle_stages(plan, datasets)

    if settings.model == NANO and plan.warm_up:
        every_folder = dict.fromkeys(folder for folders in plan.data.values() for folder in folders)
        plan.data[plan.warm_up.name] = list(plan.warm_up.own_data or every_folder)
        plan.stages.insert(0, plan.warm_up)
    if plan.model_stages:
        _plan_held_out(plan, datasets, recipes)
    for job in plan.jobs.values():
        job.check()
    return plan


def _parse_stages(method_name: str, text: str | None) -> list[str]:
    """Return the stages that `--stages` gives by number or by name, in the method's order."""
    names = METHODS[method_name].stages
    if text is None:
        return list(names)
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    chosen = {numbered.get(word, word) for word in re.findall(r"[^,\s]+", text.lower())}
    if not chosen or not chosen.issubset(names):
        raise InputError(
            f"--stages {text}: {method_name} has the stages {','.join(numbered)}. "
            "Name some of them, with commas between."
        )
    return [name for name in names if name in chosen]


def _leave_out_idle_stages(plan: TrainingPlan, datasets: Sequence[TrainingSet]) -> None:
    for stage in plan.model_stages:
        if stage.is_idle(plan.instruments, datasets):
            plan.stages.remove(stage)
            plan.notes.append(f"The stage {stage.name} is left out: {stage.row_requirement}.")


def _connect_feeders(plan: TrainingPlan, given: Sequence[TrainingSet]) -> None:
    """Decide which stages learn from a dataset that another stage writes, as DPO does from mined pairs."""
    for stage in list(plan.stages):
        feeder = plan.all_stages.get(stage.fed_by or "")
        if feeder is None:
            continue
        # A stage that runs alone prefers suitable `--data` to what its feeder wrote in an earlier run.
        takes_given = plan.stages == [stage] and any(dataset.kind == stage.needed_kind for dataset in given)
        if stage.own_data:
            plan.stages = [other for other in plan.stages if other is not feeder]
        elif feeder in plan.stages or (feeder.result_in(plan.out).is_dir() and not takes_given):
            plan.feeders[stage.name] = feeder


def _assign_datasets(plan: TrainingPlan, given: list[TrainingSet], needing_data: list[Stage]) -> list[TrainingSet]:
    """Give each stage its own datasets or its share of `--data`, and return all the datasets that are used."""
    if given and not needing_data and not plan.feeders:
        raise InputError("--data would go unused, since every stage names its own data. Remove one of them.")
    shares = {stage: stage.preferred(given) or list(given) for stage in needing_data}
    if shares:
        leftovers = [dataset for dataset in given if not any(dataset in share for share in shares.values())]
        taker = next((stage for stage in needing_data if stage.takes_leftovers), needing_data[-1])
        shares[taker] += leftovers
    shares |= {stage: list(map(TrainingSet.open, stage.own_data)) for stage in plan.stages if stage.own_data}
    for stage, share in shares.items():
        for dataset in share:
            _check_instrument(plan.method, dataset)
            stage.check(dataset)
        plan.data[stage.name] = [dataset.folder for dataset in share]
    return list({dataset.folder: dataset for share in shares.values() for dataset in share}.values())


def _check_instrument(method: Method, dataset: TrainingSet) -> None:
    """Raise if the method is for one instrument, and the dataset does not show it."""
    needed = method.only_instrument
    if needed and needed not in dataset.instruments:
        raise InputError(
            f"{method.why_only}, and {shlex.quote(str(dataset.folder))} holds {min(dataset.instruments)}s. "
            f"Make {needed}s with: dialforge render --recipe {needed}_combined"
        )


def _plan_rendering(plan: TrainingPlan, stages: Sequence[Stage]) -> list[RecipeAndCatalog]:
    """Add the jobs that render these stages' data, and return their recipes."""
    method = plan.method
    named = training_recipes(plan.settings)
    recipes = [(recipe, catalog) for recipe, catalog in named if method.only_instrument in (None, recipe.instrument)]
    if not recipes:
        recipe, _ = named[0]
        others = [name for name, other in METHODS.items() if not other.only_instrument and not other.trains_reader]
        made = " and ".join(f"{instrument}s" for instrument in recipe.instruments)
        raise InputError(f"{method.why_only}, and '{recipe.name}' makes {made}. Use {' or '.join(others)}.")
    kind = next((stage.needed_kind for stage in stages if stage.needed_kind), method.rendered_kind)
    plan.jobs = {plan.out / "data" / name: job for name, job in training_jobs(recipes, kind).items()}
    plan.data |= {stage.name: list(plan.jobs) for stage in stages}
    return recipes


def _describe_data(plan: TrainingPlan, datasets: Sequence[TrainingSet], recipes: Sequence[RecipeAndCatalog]) -> None:
    """Record which instruments the training data shows and whether it has blanks, with any notes for the user."""
    shown: set[str] = {instrument for recipe, _ in recipes for instrument in recipe.instruments}
    shown.update(*(dataset.instruments for dataset in datasets))
    plan.instruments = [plan.method.only_instrument] if plan.method.only_instrument else sorted(shown)
    plan.has_blanks = any(recipe.has_blanks for recipe, _ in recipes) or any(dataset.has_blanks for dataset in datasets)
    if plan.has_blanks and plan.method.model_kind == "compact reader":
        plan.notes.append("The reader cannot decline, so it does not learn from the rows that have no reading.")
    for dataset in datasets:
        if dataset.not_readable:
            rows = counted(dataset.not_readable, "row")
            plan.notes.append(
                f"{dataset.folder} has {rows} that failed the legibility check. No stage learns from those."
            )
        if dataset.is_meant_for_testing:
            plan.notes.append(f"{dataset.folder} has only the split '{dataset.splits[0]}', which is trained on.")


def _note_own_languages(plan: TrainingPlan, datasets: Sequence[TrainingSet]) -> None:
    """Say once that held-out data which is rendered from a manifest cannot be in a language of the user's own."""
    stored = (recipe for dataset in datasets for recipe in dataset.manifest.recipes)
    for language in sorted({name for recipe in stored for name in own_languages(recipe)}):
        note = f"The run renders its held-out data in English. To score it in '{language}', give --eval-data."
        if note not in plan.notes:
            plan.notes.append(note)


def _plan_held_out(plan: TrainingPlan, datasets: Sequence[TrainingSet], recipes: Sequence[RecipeAndCatalog]) -> None:
    """Find each part of the held-out data, or else add a job that renders it."""
    settings = plan.settings
    plan.held_out = find_parts(settings, datasets, plan.instruments)
    plan.notes += leak_warnings(plan.held_out, datasets)
    rendered = {instrument for recipe, _ in recipes for instrument in recipe.instruments}
    without_recipe = [instrument for instrument in plan.instruments if instrument not in rendered]
    for name, make_job in wanted_parts(settings.held_out).items():
        if name in plan.held_out:
            continue
        folder = plan.out / "data" / name
        plan.held_out[name] = HeldOutPart(folder, name)
        similar = [recipe_like(datasets, instrument, settings) for instrument in without_recipe]
        if similar:
            _note_own_languages(plan, datasets)
        sources = [*recipes, *similar]
        job = make_job(with_plain_questions(sources) if plan.method.trains_reader else sources, settings.held_out)
        try:
            settle_plan(job, folder, 1)
        except InputError:
            # A later stage with other data is judged on the same sets as the earlier stages were.
            if not is_complete(folder):
                raise
            plan.notes.append(f"{folder} is kept as it was first rendered. Remove it to have it made anew.")
        else:
            plan.jobs[folder] = job
