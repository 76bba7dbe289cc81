"""The compact reader's only stage."""

from typing import Annotated, Any

from pydantic import AfterValidator

from dialforge.common.errors import InputError
from dialforge.dataset.schema import Row
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.settings import Channels, StageSettings
from dialforge.training.stages.stage import ModelStage


def _three_or_none(channels: tuple[int, ...]) -> tuple[int, ...]:
    if len(channels) not in (0, 3):
        raise ValueError("must be three widths, or null for the whole trunk.")
    return channels


def _none_frozen(layers: int) -> int:
    if layers:
        raise ValueError("the compact reader has no vision tower, and all of it learns.")
    return layers


class ReaderSettings(StageSettings):
    """The `reader` block of a recipe."""

    trunk: str
    channels: Annotated[Channels, AfterValidator(_three_or_none)] = ()
    frozen_layers: Annotated[int, AfterValidator(_none_frozen)] = 0


class ReaderStage(ModelStage):
    """Teaches a row's geometry: its homography, and the angles of its pointers and marks."""

    settings_type = ReaderSettings
    trainer = "dialforge.training.trainers.reader_trainer:ReaderTrainer"
    columns = ("id", "image", "instrument", "homography", "distortion", "pointers", "ticks")
    row_requirement = "it needs rows with a reading, on a face that has one round dial and no layout"

    def check(self, dataset: TrainingSet) -> None:
        if not dataset.is_rendered:
            raise InputError(
                f"The reader learns from rendered geometry, and {dataset.contents}. Give it as --eval-data, and make "
                f"training data with: dialforge render --recipe {dataset.similar_recipe}"
            )

    def can_use(self, row: Row) -> bool:
        return bool(row["status"] == "ok" and row["quantity"] is None)

    def example(self, row: Row, position: int, prompt: str) -> dict[str, Any]:
        from dialforge.training.data.reader_views import reader_example  # It loads PyTorch.

        return reader_example(row, position, self.run_settings.seed)
