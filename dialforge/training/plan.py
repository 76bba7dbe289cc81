"""All that a run will do, settled and checked before any model loads or any file is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialforge.dataset.reader import Dataset
from dialforge.dial.rationale import ASK_FOR_STEPS
from dialforge.errors import InputError
from dialforge.evaluation.cases import Cases
from dialforge.evaluation.probe import independent_samples
from dialforge.factory.hardware import DeviceChoice
from dialforge.factory.jobs import Job
from dialforge.models.source import NANO
from dialforge.training import rendering
from dialforge.training.settings import Settings
from dialforge.training.sources import VALIDATION_SPLITS, Source, refuse_wrong_kind, share_out

METHODS = {
    "sft": ("sft",),
    "swap-dpo": ("sft", "pairs", "dpo"),
    "trisca": ("stage1", "stage2", "stage3"),
    "reader": ("reader",),
}
Part = tuple[Path, str | None]  # a dataset's folder, and its split


@dataclass
class Plan:
    method: str
    settings: Settings
    out: Path
    device: DeviceChoice
    stages: list[str]
    jobs: dict[Path, Job] = field(default_factory=dict)  # what must be rendered first
    data: dict[str, list[Path]] = field(default_factory=dict)
    instruments: list[str] = field(default_factory=list)
    held_out: dict[str, Part] = field(default_factory=dict)  # validation, test and probe
    notes: list[str] = field(default_factory=list)

    def prompts(self, stage: str) -> dict[str, str]:
        """How a stage's result is asked, for the instruments that do not get each row's own question."""
        if stage in ("stage2", "stage3") and self.settings.stage2.rationales == 1:
            return dict.fromkeys(self.instruments, "{prompt}" + ASK_FOR_STEPS)
        short = self.settings.prompts.short
        return {"clock": short} if short and self.method in ("sft", "swap-dpo") else {}

    def note_for(self, stage: str) -> dict[str, Any]:
        return {"instruments": self.instruments, "prompts": self.prompts(stage), "max_tokens": self.settings.max_tokens}


def make_plan(
    method: str, settings: Settings, data: Sequence[Path], stages: str | None, out: Path, device: DeviceChoice
) -> Plan:
    plan = Plan(method, settings, out.resolve(), device, _chosen_stages(method, stages))
    given, recipes = _settle_data(plan, list(dict.fromkeys(folder.resolve() for folder in data)))
    instruments = {recipe.instrument for recipe, _ in recipes}.union(*(source.instruments for source in given))
    plan.instruments = ["clock"] if method == "swap-dpo" else sorted(instruments)
    if settings.model == NANO and method != "reader":
        plan.data["base"] = list(settings.base.data) or list(
            dict.fromkeys(one for own in plan.data.values() for one in own)
        )
        plan.stages.insert(0, "base")
    if set(plan.stages) != {"pairs"}:
        _settle_held_out(plan, given, recipes)
    for job in plan.jobs.values():
        job.check()
    return plan


def _chosen_stages(method: str, text: str | None) -> list[str]:
    names = METHODS[method]
    known = {str(number): name for number, name in enumerate(names, 1)} | {name: name for name in names}
    parts = re.findall(r"[^,\s]+", text.lower()) if text is not None else names
    if not parts or not known.keys() >= set(parts):
        numbers = ",".join(str(number) for number in range(1, len(names) + 1))
        raise InputError(f"--stages {text}: {method} has the stages {numbers}. Name some of them, with commas between.")
    return [name for name in names if name in map(known.get, parts)]


def _settle_data(plan: Plan, folders: list[Path]) -> tuple[list[Source], list[rendering.Loaded]]:
    """Returns the datasets that were given, and the recipes of those that must be rendered."""
    settings, pairs = plan.settings, plan.out / "pairs"
    own = {stage: settings.stage("sft" if stage == "pairs" else stage).data for stage in plan.stages}
    if "pairs" in own and own.get("dpo"):
        plan.stages.remove("pairs")
        del own["pairs"]
    mined = "dpo" in own and not own["dpo"] and ("pairs" in own or (pairs.is_dir() and not folders) or "sft" in own)
    if mined and "pairs" not in own and not pairs.is_dir():
        mined = False
    open_stages = [stage for stage in own if not own[stage] and not (stage == "dpo" and mined)]
    if folders and not open_stages:
        raise InputError("--data would go unused, since every stage names its own data. Remove one of them.")
    shares = share_out(list(map(Source.for_training, folders)), open_stages)
    shares |= {stage: list(map(Source.for_training, some)) for stage, some in own.items() if some}
    for stage, sources in shares.items():
        for source in sources:
            refuse_wrong_kind(stage, source, plan.method == "swap-dpo")
        plan.data[stage] = [source.folder for source in sources]
    recipes = rendering.own_recipes(settings) if open_stages and not folders else []
    if plan.method == "swap-dpo" and (gauges := [one.name for one, _ in recipes if one.instrument != "clock"]):
        raise InputError(f"Swap-DPO is about a clock's two hands, and '{gauges[0]}' makes gauges. Use trisca or sft.")
    if recipes:
        kind = "triplet" if plan.method == "trisca" else "swap" if "dpo" in open_stages else "sample"
        plan.jobs = {plan.out / "data" / name: job for name, job in rendering.training_jobs(recipes, kind).items()}
        plan.data |= {stage: list(plan.jobs) for stage in open_stages}
    if mined:
        plan.data["dpo"] = []
    return list({source.folder: source for sources in shares.values() for source in sources}.values()), recipes


def _settle_held_out(plan: Plan, given: list[Source], recipes: list[rendering.Loaded]) -> None:
    settings, wanted, parts = plan.settings, plan.settings.held_out, plan.held_out
    for source in given:
        parts |= (
            _parts_of(source.dataset, [split for split in source.dataset.splits if split not in source.splits]) | parts
        )
    if settings.eval_data:
        dataset = Dataset.open(settings.eval_data)
        whole, found = (dataset.folder, None), _parts_of(dataset, dataset.splits)
        parts |= found | {
            "validation": found.get("validation") or found.get("test", whole),
            "test": found.get("test") or found.get("validation", whole),
        }
    if settings.test_data:
        dataset = Dataset.open(settings.test_data)
        found = _parts_of(dataset, dataset.splits)
        parts |= {"test": (dataset.folder, None)} | {name: found[name] for name in ("test", "probe") if name in found}
    if settings.probe_data:
        cases = Cases.open(settings.probe_data, None, wanted.limit, preferred="probe")
        independent_samples(cases)
        parts["probe"] = (settings.probe_data, cases.split)
    for part in parts.values():
        Cases.open(*part, None)
    if "probe" not in parts and "test" in parts and _can_be_probed(parts["test"]):
        parts["probe"] = parts["test"]
    _note_leaks(plan, given)

    rows = {
        "validation": wanted.validation_rows,
        "test": wanted.test_rows,
        "probe": wanted.test_rows and wanted.probe_rows,
    }
    for name, make in (
        ("validation", rendering.validation_job),
        ("test", rendering.test_job),
        ("probe", rendering.probe_job),
    ):
        if not rows[name]:
            parts.pop(name, None)
        elif name not in parts:
            missing = [one for one in plan.instruments if one not in {str(recipe.instrument) for recipe, _ in recipes}]
            plan.jobs[plan.out / "data" / name] = make(
                [*recipes, *rendering.recipes_like(given, missing, settings)], wanted
            )
            parts[name] = (plan.out / "data" / name, name)


def _parts_of(dataset: Dataset, splits: Sequence[str]) -> dict[str, Part]:
    names = {"test": "test", "probe": "probe"} | dict.fromkeys(VALIDATION_SPLITS, "validation")
    return {names[split]: (dataset.folder, split) for split in splits if split in names}


def _can_be_probed(part: Part) -> bool:
    """Times that two rows show by chance do not make a probe set."""
    cases = Cases.open(*part, None)
    try:
        return "positive" in cases.dataset.roles and len(independent_samples(cases)) > 0
    except InputError:
        return False


def _note_leaks(plan: Plan, given: list[Source]) -> None:
    test, learnt = plan.held_out.get("test"), {shard.sha256 for source in given for shard in source.shards}
    if test and not learnt.isdisjoint(shard.sha256 for shard in Dataset.open(test[0]).shards(test[1])):
        plan.notes.append(f"{test[0]} is also trained on, so its scores are not held out.")
    elif test and test == plan.held_out.get("validation") and plan.settings.held_out.validation_rows:
        plan.notes.append(
            f"{test[0]} both chooses the best checkpoint and is reported on, which flatters its scores a little. "
            "To keep the two apart, add --set test_data=DIR."
        )
