"""Stage 1 of TriSCA: the vision side alone learns, from the answer and a triplet loss."""

from collections.abc import Sequence
from typing import Annotated, Literal

from dialforge.common.errors import InputError
from dialforge.common.fields import Chance, name_from, number
from dialforge.dataset.schema import Row
from dialforge.training.data.conversations import Example, supervised_example
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.settings import StageSettings
from dialforge.training.stages.stage import ModelStage

Answers = Literal["anchor", "all"]
_ROLES = ("anchor", "positive", "negative")


class TripletSettings(StageSettings):
    """The `stage1` block of a recipe."""

    weight: Annotated[float, number(0, 100)]
    weight_warmup: Chance
    answers: Annotated[Answers, name_from(Answers)] = "anchor"  # the members of a triplet whose answers are learnt


class TripletStage(ModelStage):
    """Pulls together the features of pictures with the same state, and pushes apart those of other states."""

    settings_type = TripletSettings
    trainer = "dialforge.training.trainers.sft_trainer:TripletTrainer"
    needed_kind = "triplet"
    columns = ("id", "margin", *(role + column for role in _ROLES for column in (".prompt", ".answer", "_image")))
    reads_whole_rows = True

    def preferred(self, datasets: Sequence[TrainingSet]) -> list[TrainingSet]:
        return [dataset for dataset in datasets if dataset.kind == self.needed_kind]

    def check(self, dataset: TrainingSet) -> None:
        if dataset.kind != self.needed_kind:
            raise InputError(
                f"Stage 1 of TriSCA learns from triplets, and {dataset.contents}. Leave it out with --stages 2,3, "
                f"or make triplets with: dialforge pairs --kind triplet --recipe {dataset.similar_recipe}"
            )

    def example(self, row: Row, position: int, prompt: str) -> Example:
        members = [row[role] | {"id": row["id"], "image": row[f"{role}_image"]} for role in _ROLES]
        anchor, *others = (supervised_example(member, member["prompt"], member["answer"]) for member in members)
        return anchor | {"others": others, "margin": row["margin"]}
