"""What a stage of training is. A `ModelStage` trains a model, and a `DataStage` writes a dataset for a later stage."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar

from dialforge.common.fields import Model
from dialforge.dataset.manifest import Manifest
from dialforge.dataset.schema import Row
from dialforge.evaluation.model_workers import Runner
from dialforge.models.model_source import ModelSource
from dialforge.training.data.row_stream import SAMPLE_COLUMNS, WINDOW_BYTES
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.methods import STAGES
from dialforge.training.settings import StageSettings, TrainingSettings


class Stage(ABC):
    """One step of a method: its settings, and which datasets it takes."""

    settings_type: ClassVar[type[Model]]
    settings_key: ClassVar[str | None] = None  # its block in a recipe. None: the stage's name
    also_depends_on: ClassVar[tuple[str, ...]] = ()  # shared keys that a resumed run must keep, beyond the usual ones

    needed_kind: ClassVar[str | None] = None  # the kind of dataset to render for it. None: any kind will do
    fed_by: ClassVar[str | None] = None  # a `DataStage` whose result it learns from
    takes_leftovers: ClassVar[bool] = False  # it gets the datasets that no stage prefers

    def __init__(self, name: str, run_settings: TrainingSettings) -> None:
        self.name = name
        self.run_settings = run_settings
        self.settings: Any = getattr(run_settings, self.settings_key or name)

    @property
    @abstractmethod
    def own_data(self) -> Sequence[Path]:
        """The datasets that the recipe names for this stage, which it takes in place of `--data`."""

    @property
    def asks_for_steps(self) -> bool:
        """Whether its result is asked for the steps that lead to an answer."""
        return False

    @abstractmethod
    def result_in(self, run_folder: Path) -> Path:
        """Return the folder of its result, which appears whole once the stage is done."""

    def preferred(self, datasets: Sequence[TrainingSet]) -> list[TrainingSet]:
        """Return the datasets of `--data` that suit it best. If none does, it gets them all."""
        return []

    def is_idle(self, instruments: Sequence[str], datasets: Sequence[TrainingSet]) -> bool:
        """Return whether the run's data has nothing for it. It is then left out, unless `--stages` names it."""
        return False

    def check(self, dataset: TrainingSet) -> None:  # noqa: B027
        """Raise an error that says what to do, if it cannot learn from this dataset."""


class ModelStage(Stage):
    """A stage that trains the model. A subclass must name its trainer, and say how a row becomes an example."""

    settings: StageSettings
    settings_type: ClassVar[type[StageSettings]] = StageSettings
    trainer: ClassVar[str]  # "module:Class" of a `StageTrainer`, which is imported only when it is needed

    columns: ClassVar[tuple[str, ...]] = SAMPLE_COLUMNS
    reads_whole_rows: ClassVar[bool] = False  # otherwise each member of a pair or a triplet is a sample of its own
    row_requirement: ClassVar[str] = "it needs rows with a reading"  # ends the error for data with no usable row
    window_bytes: ClassVar[int] = WINDOW_BYTES  # how much of its data is in memory, and so is shuffled together

    @property
    def own_data(self) -> Sequence[Path]:
        return self.settings.data

    @property
    def repeats(self) -> int:
        """How many times each sample appears in its step."""
        return 1

    @property
    def sequences_per_step(self) -> int:
        """The size of a step, which the processes share equally."""
        return self.settings.batch * self.repeats

    def result_in(self, run_folder: Path) -> Path:
        return run_folder / self.name / "model"

    def repeats_of(self, dataset: TrainingSet) -> int:
        """Return how many times an epoch goes through a dataset."""
        return 1

    def can_use(self, row: Row) -> bool:
        """Return whether it learns from a row, given its `instrument`, `status`, `scale_min` and `quantity`."""
        return True

    @abstractmethod
    def example(self, row: Row, position: int, prompt: str) -> dict[str, Any]:
        """Return what the trainer's collator gets for a row.

        `position` is the row's place in the stream, and must seed any random choice.
        `prompt` is the template that the stage's result will be asked with.
        """

    def trainer_class(self) -> Any:
        """Import its trainer, and PyTorch with it. Override this to define a trainer in the stage's own module."""
        return resolve_name(self.trainer)


@dataclass(frozen=True)
class DataRequest:
    """All that a `DataStage` works from."""

    datasets: Sequence[TrainingSet]
    instruments: Sequence[str]
    model: ModelSource
    prompt: str
    runner: Runner
    out: Path
    journal: Path  # a file for unfinished work, which a resumed run finds again
    on_progress: Callable[[str, int, int], None]


class DataStage(Stage):
    """A stage that uses the model to write a dataset. Only the main process runs it."""

    def result_in(self, run_folder: Path) -> Path:
        return run_folder / self.name

    @abstractmethod
    def write_dataset(self, request: DataRequest) -> Manifest:
        """Write the dataset to `request.out`, and return its manifest."""


def stage_class(name: str) -> type[Stage]:
    """Import the class that the table of stages has under this name."""
    found: type[Stage] = resolve_name(STAGES[name])
    return found


def open_stage(name: str, run_settings: TrainingSettings) -> Stage:
    """Return the stage of this name, with its block of the settings."""
    return stage_class(name)(name, run_settings)
