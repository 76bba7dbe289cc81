"""The full reader's stages. Each trains one of its networks, and leaves the others as they are."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from dialforge.common.errors import InputError
from dialforge.common.packages import require_extra
from dialforge.dataset.schema import Row
from dialforge.training.data.full_reader.labels import COLUMNS
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.settings import StageSettings, TrainingSettings
from dialforge.training.stages.stage import ModelStage

_EXAMPLES = "dialforge.training.data.full_reader"


class NetworkSettings(StageSettings):
    """The `finder`, `face`, `text` and `hands` blocks of a recipe."""

    @model_validator(mode="after")
    def _learns_whole(self) -> Self:
        if self.lora or self.frozen_layers or self.projector_rate:
            raise ValueError("all of this network learns, so it takes no lora, frozen_layers or projector_rate.")
        return self


class NetworkStage(ModelStage):
    """Teaches the network of its own name, from the column `objects`."""

    settings_type = NetworkSettings
    trainer = "dialforge.training.trainers.full_reader_trainer:FullReaderTrainer"
    also_depends_on = ("reader",)
    columns = COLUMNS
    # Each of its datasets has other kinds of instrument, and a batch should have some of all.
    window_bytes = 2_000_000_000
    make_example: ClassVar[str]  # "module:function", which takes a row and a random generator
    scene_repeats: ClassVar[int] = 1  # how often an epoch has each whole scene

    def __init__(self, name: str, run_settings: TrainingSettings) -> None:
        super().__init__(name, run_settings)
        require_extra("train", "onnx", "onnxscript")
        if run_settings.held_out.validation_rows or run_settings.held_out.probe_rows:
            raise InputError(
                "The full reader keeps its last checkpoints, and has no features to probe. "
                "Leave held_out.validation_rows and held_out.probe_rows at 0."
            )

    def check(self, dataset: TrainingSet) -> None:
        recipes = dataset.manifest.recipes
        is_traced = dataset.is_rendered and all(recipe["engine"] in ("plates", "cycles") for recipe in recipes)
        if not is_traced or dataset.manifest.generator < 2:
            raise InputError(
                f"The full reader learns from the texts and marks that the engines plates and cycles have labelled "
                f"since release 0.2, and {dataset.folder} has none. Make some: dialforge render --recipe gauge_wild"
            )

    def repeats_of(self, dataset: TrainingSet) -> int:
        return self.scene_repeats if any(recipe.get("scenery") for recipe in dataset.manifest.recipes) else 1

    def can_use(self, row: Row) -> bool:
        return bool(row["status"] != "unreadable")

    def example(self, row: Row, position: int, prompt: str) -> dict[str, Any]:
        rng = np.random.default_rng([self.run_settings.seed, position])
        example: dict[str, Any] = resolve_name(self.make_example)(row, rng)
        return example


class FinderStage(NetworkStage):
    """Teaches where instruments are in a picture."""

    make_example = f"{_EXAMPLES}.finder_examples:finder_example"
    scene_repeats = 20


class FaceStage(NetworkStage):
    """Teaches the parts of an instrument's face."""

    make_example = f"{_EXAMPLES}.face_examples:face_example"
    scene_repeats = 2


class TextStage(NetworkStage):
    """Teaches what numerals, legends and drums say."""

    make_example = f"{_EXAMPLES}.text_examples:text_example"
    row_requirement = "it needs gauges with labelled numerals, which a face from a photograph lacks"

    def is_idle(self, instruments: Sequence[str], datasets: Sequence[TrainingSet]) -> bool:
        return "gauge" not in instruments or (bool(datasets) and not any(map(self.repeats_of, datasets)))

    def repeats_of(self, dataset: TrainingSet) -> int:
        # Such rows would teach only that there is no print.
        return 0 if any(recipe.get("photo") for recipe in dataset.manifest.recipes) else 1

    def can_use(self, row: Row) -> bool:
        return bool(row["status"] == "ok" and row["scale_min"] is not None)


class HandsStage(NetworkStage):
    """Teaches which of a clock's hands is which."""

    make_example = f"{_EXAMPLES}.hands_examples:hands_example"
    row_requirement = "it needs clocks with a reading"

    def is_idle(self, instruments: Sequence[str], datasets: Sequence[TrainingSet]) -> bool:
        return "clock" not in instruments

    def can_use(self, row: Row) -> bool:
        return bool(row["status"] == "ok" and row["instrument"] == "clock")
