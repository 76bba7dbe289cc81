"""A run's folder: `run.json` says what each stage was made from, so that a second run resumes it or is refused."""

import json
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from dialforge.engines.system import version_of
from dialforge.errors import InputError
from dialforge.files import short_hash, write_atomically
from dialforge.training.plan import METHODS, Plan
from dialforge.training.sources import Source
from dialforge.version import __version__

RUN_VERSION, RECORD = 1, "run.json"
_LIBRARIES = ("accelerate", "peft", "timm", "torch", "transformers", "trl")
_ELSEWHERE = "Nothing was changed. Choose another --out"
Json = dict[str, Any]


def result_of(out: Path, stage: str) -> Path:
    """It appears whole, once the stage is done."""
    return out / stage if stage == "pairs" else out / stage / "model"


class Record:
    def __init__(self, plan: Plan, revision: str) -> None:
        """`revision` identifies the model that the run starts from."""
        self._plan, self._stored = plan, _stored(plan.out)
        if self._stored and self._stored["method"] != plan.method:
            raise InputError(f"{plan.out} holds a run of {self._stored['method']}. {_ELSEWHERE}.")
        self.stages: dict[str, Json] = self._stored.get("stages", {})
        self.follows: dict[str, str | None] = {}  # the stage whose result each starts from
        self._inputs: dict[str, Json] = {}
        previous = None
        for stage in ("base", *METHODS[plan.method]):
            is_kept = stage in self.stages and result_of(plan.out, stage).is_dir()
            if stage not in plan.stages:
                # Stages that were finished here, before the first that is asked for, are built upon.
                if is_kept and stage != "pairs" and set(self.follows) <= {"base"}:
                    self._inputs[stage], previous = self.stages[stage]["inputs"], stage
                    if self._inputs[stage]["model"] != revision:
                        raise InputError(f"{plan.out} holds a run from another model. {_ELSEWHERE}.")
                continue
            self.follows[stage] = previous
            self._inputs[stage] = json.loads(json.dumps(self._made_from(stage, revision, previous), default=str))
            self._refuse_change(stage)
            previous = previous if stage == "pairs" else stage

    def key(self, stage: str) -> str:
        return short_hash(json.dumps(self._inputs[stage], sort_keys=True))

    def _made_from(self, stage: str, revision: str, previous: str | None) -> Json:
        plan, settings = self._plan, self._plan.settings
        own = settings.mining if stage == "pairs" else settings.stage(stage)
        shared = {"seed", "steps", "processor", "precision"} | (
            {"prompts"} if stage in ("sft", "pairs", "dpo") else set()
        )
        return {
            "model": revision,
            "start": previous,
            # nano's base sees no picture, and serves later stages that bring datasets of their own.
            "data": plan.instruments if stage == "base" else list(map(self._identity, plan.data[stage])),
            stage: own.model_dump(mode="json", exclude={"data"}),
            **settings.model_dump(mode="json", include=shared),
        }

    def _identity(self, folder: Path) -> str:
        if job := self._plan.jobs.get(folder):
            return " ".join(f"{recipe.fingerprint} {recipe.count}" for recipe in job.recipes)
        return Source.for_training(folder).hash

    def _has_work(self, stage: str) -> bool:
        out = self._plan.out
        return result_of(out, stage).is_dir() or any(out.glob(f"{stage}/checkpoints/*/trainer_state.json"))

    def _refuse_change(self, stage: str) -> None:
        out, before = self._plan.out, self.stages.get(stage, {}).get("inputs", {})
        if self._has_work(stage) and (changes := list(_changes(before, self._inputs[stage]))):
            raise InputError(f"{out / stage} was made with other settings ({'; '.join(changes[:3])}). {_ELSEWHERE}.")

    def begin(self) -> None:
        for stage in self.follows:
            if (
                stage in ("base", "reader")
                and self.stages.get(stage, {}).get("inputs") != self._inputs[stage]
                and not self._has_work(stage)
            ):
                shutil.rmtree(self._plan.out / "start", ignore_errors=True)
            self.stages[stage] = self.stages.get(stage, {}) | {"inputs": self._inputs[stage]}
        self._plan.out.mkdir(parents=True, exist_ok=True)
        self._save()
        settings = self._plan.settings.model_dump(mode="json")
        write_atomically(self._plan.out / "config.yaml", yaml.safe_dump(settings, sort_keys=False, allow_unicode=True))

    def add(self, stage: str, **facts: Any) -> None:
        self.stages[stage] |= facts
        self._save()

    def _save(self) -> None:
        versions = {"dialforge": __version__} | {name: version_of(name) for name in _LIBRARIES}
        held_out = {
            name: {"folder": str(folder), "split": split} for name, (folder, split) in self._plan.held_out.items()
        }
        head = {"run_version": RUN_VERSION, "method": self._plan.method, "versions": versions, "held_out": held_out}
        write_atomically(self._plan.out / RECORD, json.dumps(head | {"stages": self.stages}, indent=1) + "\n")


def _stored(out: Path) -> Json:
    if not (out / RECORD).is_file():
        if out.exists() and (not out.is_dir() or any(not path.name.startswith(".") for path in out.iterdir())):
            raise InputError(f"{out} is not an empty folder, and is not a training run. {_ELSEWHERE}.")
        return {}
    try:
        stored: Json = json.loads((out / RECORD).read_bytes())
        is_newer = stored["run_version"] > RUN_VERSION
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{out / RECORD} is damaged, or is not dialforge's. {_ELSEWHERE}.") from None
    if is_newer:
        raise InputError(f"{out} was written by a later dialforge. Upgrade.")
    return stored


def _changes(before: Mapping[str, Any], now: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """A setting that an earlier release did not have is no change."""
    for key in (key for key in now if key in before and before[key] != now[key]):
        if (
            isinstance(before[key], dict)
            and isinstance(now[key], dict)
            and before[key].keys() <= now[key].keys()
            and key not in ("arguments", "processor")
        ):
            yield from _changes(before[key], now[key], f"{prefix}{key}.")
        elif key in ("data", "model", "start", "prompts"):
            yield f"its {'starting point' if key == 'start' else key} differed"
        else:
            yield f"{prefix}{key} was {json.dumps(before[key])}, now {json.dumps(now[key])}"
