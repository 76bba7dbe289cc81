"""Stage 3 of TriSCA: GRPO with the state-aware reward."""

from collections.abc import Sequence
from typing import Annotated

from dialforge.common.fields import Chance, integer, number
from dialforge.dataset.schema import Row
from dialforge.training.data.conversations import Example, fill_training_prompt, prompt_example
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.settings import StageSettings
from dialforge.training.stages.stage import ModelStage, open_stage

_REWARD_COLUMNS = ("answer", "scale_min", "scale_max", "unit", "task", "period", "count_step")


class GrpoSettings(StageSettings):
    """The `stage3` block of a recipe."""

    generations: Annotated[int, integer(2, 1024)]
    sigma: Annotated[float, number(1e-4, 10)]
    format_weight: Chance
    temperature: Annotated[float, number(0.01, 10)]


class GrpoStage(ModelStage):
    """Samples several replies to each prompt, and reinforces those that come nearest to the true state."""

    settings: GrpoSettings
    settings_type = GrpoSettings
    trainer = "dialforge.training.trainers.grpo_trainer:GrpoTrainer"
    also_depends_on = ("max_tokens",)
    row_requirement = "its reward needs the ends of each gauge's scale"

    @property
    def asks_for_steps(self) -> bool:
        # It asks in the way that the model has been taught to answer.
        return open_stage("stage2", self.run_settings).asks_for_steps

    @property
    def repeats(self) -> int:
        return self.settings.generations

    def preferred(self, datasets: Sequence[TrainingSet]) -> list[TrainingSet]:
        photographs = [dataset for dataset in datasets if dataset.is_imported]
        return photographs or [dataset for dataset in datasets if dataset.kind != "triplet"]

    def can_use(self, row: Row) -> bool:
        return row["scale_min"] is not None

    def example(self, row: Row, position: int, prompt: str) -> Example:
        truth = {column: row[column] for column in _REWARD_COLUMNS}
        return prompt_example(row, fill_training_prompt(prompt, row)) | truth
