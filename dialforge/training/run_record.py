"""Keep `run.json`, which says what each stage was made from, so that a second run either resumes it or is refused."""

import json
import shutil
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from dialforge.common.errors import ELSEWHERE, InputError
from dialforge.common.files import is_empty, short_hash, write_atomically
from dialforge.common.packages import version_of
from dialforge.common.storage import Place
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.stages.stage import ModelStage, Stage
from dialforge.training.training_plan import TrainingPlan
from dialforge.version import __version__

RUN_VERSION = 1
RUN_FILE = "run.json"
_LIBRARIES = ("accelerate", "peft", "timm", "torch", "transformers", "trl")
# The settings that every stage's result depends on.
_SHARED_INPUTS = ("seed", "steps", "processor", "precision", "tower_layers")
# These inputs are hashes or long texts, so an error names them without quoting them.
_UNQUOTED_INPUTS = {
    "data": "data",
    "model": "model",
    "start": "starting point",
    "prompt": "prompt",
    "prompts": "prompts",
}
Json = dict[str, Any]


class RunRecord:
    """The inputs and the results of a run's stages. Creating one raises if the plan conflicts with stored work."""

    def __init__(self, plan: TrainingPlan, revision: str) -> None:
        """`revision` identifies the model that the run starts from."""
        stored = _read_record(plan.out)
        if stored and stored["method"] != plan.method_name:
            raise InputError(f"{plan.out} holds a run of {stored['method']}. {ELSEWHERE}.")
        self._plan = plan
        self._revision = revision
        self._entries: dict[str, Json] = stored.get("stages", {})
        self._inputs: dict[str, Json] = {}
        self.starts_from: dict[Stage, Stage | None] = {}  # for each planned stage. None: the run's starting model
        self._chain_stages()

    def inputs_hash(self, stage: Stage) -> str:
        """Return a hash of all that a stage's result depends on."""
        return short_hash(json.dumps(self._inputs[stage.name], sort_keys=True))

    def begin(self) -> None:
        """Write the planned stages' inputs to `run.json`, and the settings to `config.yaml`."""
        plan = self._plan
        first_stage = next(iter(plan.all_stages.values()))
        for stage in plan.stages:
            entry = self._entries.setdefault(stage.name, {})
            if stage is first_stage and entry.get("inputs") != self._inputs[stage.name]:
                # A new model is built from its first stage's settings, and these have changed.
                shutil.rmtree(plan.untrained_folder, ignore_errors=True)
            entry["inputs"] = self._inputs[stage.name]
        plan.out.mkdir(parents=True, exist_ok=True)
        self._save()
        recipe = {"extends": "papers"} | plan.settings.as_recipe()
        write_atomically(plan.out / "config.yaml", yaml.safe_dump(recipe, sort_keys=False, allow_unicode=True))

    def add(self, stage: Stage, **facts: Any) -> None:
        """Add facts to a stage's entry, and save the record."""
        self._entries[stage.name] |= facts
        self._save()

    def _chain_stages(self) -> None:
        """Work out each stage's inputs, and whose result it starts from. That may be a stage of an earlier run."""
        plan = self._plan
        previous = None
        for stage in plan.all_stages.values():
            if stage in plan.stages:
                self.starts_from[stage] = previous
                self._set_inputs(stage, self._planned_inputs(stage, previous))
                is_built_upon = True
            elif self._has_begun(stage):
                is_built_upon = self._adopt(stage)
            else:
                is_built_upon = False
            if is_built_upon and isinstance(stage, ModelStage):
                previous = stage

    def _adopt(self, stage: Stage) -> bool:
        """Check a stage that only an earlier run asked for, and return whether this run builds upon it."""
        plan = self._plan
        for planned in self.starts_from:
            if not planned.result_in(plan.out).is_dir():
                raise InputError(
                    f"{plan.out} holds a {stage.name} that was not built on this {planned.name}. {ELSEWHERE}."
                )
        if not stage.result_in(plan.out).is_dir():
            return False
        self._set_inputs(stage, {"model": self._revision})
        # Only the finished stages before the first that is asked for are built upon.
        return all(planned is plan.warm_up for planned in self.starts_from)

    def _planned_inputs(self, stage: Stage, previous: Stage | None) -> Json:
        inputs = {
            "model": self._revision,
            "start": f"{previous.name} {self.inputs_hash(previous)}" if previous else None,
            "data": self._data_identity(stage),
            "prompt": self._plan.prompt(stage),
            stage.name: stage.settings.model_dump(mode="json", exclude={"data", "cache_frozen"}),
        }
        return inputs | self._plan.settings.model_dump(mode="json", include={*_SHARED_INPUTS, *stage.also_depends_on})

    def _data_identity(self, stage: Stage) -> list[str]:
        plan = self._plan
        if stage is plan.warm_up:
            # It sees no picture, so it can serve later stages that bring other datasets of the same instruments.
            learnt = self._entries[stage.name]["inputs"]["data"] if self._has_begun(stage) else []
            return sorted({*learnt, *plan.instruments})
        if stage.name in plan.feeders:
            return [self.inputs_hash(plan.feeders[stage.name])]
        return [self._dataset_identity(folder) for folder in plan.data[stage.name]]

    def _dataset_identity(self, folder: Place) -> str:
        if job := self._plan.jobs.get(folder):
            return " ".join(f"{recipe.fingerprint} {recipe.count}" for recipe in job.recipes)
        return TrainingSet.open(folder).hash

    def _has_begun(self, stage: Stage) -> bool:
        """Return whether an earlier run left a result or a checkpoint of this stage."""
        out = self._plan.out
        checkpoints = out.glob(f"{stage.name}/checkpoints/*/trainer_state.json")
        return stage.name in self._entries and (stage.result_in(out).is_dir() or any(checkpoints))

    def _set_inputs(self, stage: Stage, inputs: Json) -> None:
        """Set a stage's inputs. One that has begun keeps those that it began with, and any change is an error."""
        if self._has_begun(stage):
            stored = self._entries[stage.name]["inputs"]
            if changes := "; ".join(islice(_describe_changes(stored, inputs), 3)):
                folder = self._plan.out / stage.name
                raise InputError(f"{folder} was made with other settings ({changes}). {ELSEWHERE}.")
            inputs = stored
        self._inputs[stage.name] = inputs

    def _save(self) -> None:
        plan = self._plan
        record = {
            "run_version": RUN_VERSION,
            "method": plan.method_name,
            "versions": {"dialforge": __version__} | {name: version_of(name) for name in _LIBRARIES},
            "held_out": {
                name: {"folder": str(part.folder), "split": part.split} for name, part in plan.held_out.items()
            },
            "stages": self._entries,
        }
        write_atomically(plan.out / RUN_FILE, json.dumps(record, indent=1) + "\n")


def _read_record(out: Path) -> Json:
    """Return the stored record, or nothing if the folder is new. Raise if it holds anything but a run."""
    if not (out / RUN_FILE).is_file():
        if out.exists() and (not out.is_dir() or not is_empty(out)):
            raise InputError(f"{out} is not an empty folder, and is not a training run. {ELSEWHERE}.")
        return {}
    try:
        stored: Json = json.loads((out / RUN_FILE).read_bytes())
        is_newer = stored["run_version"] > RUN_VERSION
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{out / RUN_FILE} is damaged, or is not dialforge's. {ELSEWHERE}.") from None
    if is_newer:
        raise InputError(f"{out} was written by a later dialforge. Upgrade.")
    return stored


def _describe_changes(stored: Mapping[str, Any], current: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """Yield a phrase for each input that differs. A setting that an earlier release did not have is no change."""
    for key, new in current.items():
        old = stored.get(key, new)
        if old == new:
            continue
        is_block = isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys()
        # In another library's options, a key that was added is the user's doing.
        if is_block and key not in ("arguments", "processor"):
            yield from _describe_changes(old, new, f"{prefix}{key}.")
        elif key in _UNQUOTED_INPUTS:
            yield f"its {_UNQUOTED_INPUTS[key]} differed"
        else:
            yield f"{prefix}{key} was {json.dumps(old)}, now {json.dumps(new)}"
