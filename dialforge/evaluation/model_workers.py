"""Run a Hugging Face model over samples, in one process for each GPU."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.common.packages import keep_tqdm_in_process
from dialforge.evaluation.stored_questions import StoredQuestion, with_images
from dialforge.models.model_source import ModelSource
from dialforge.models.questions import Reply
from dialforge.runtime.devices import Device, WorkerSlot
from dialforge.runtime.local import call_in_child, divide_machine, run_tasks
from dialforge.runtime.machine import NO_CUDA, DeviceChoice, count_cards, cuda_cards
from dialforge.runtime.messages import Channel

_LAUNCHER_VARIABLES = ("ACCELERATE_", "FSDP_", "LOCAL_RANK", "RANK", "WORLD_SIZE")


def choose_slots(device: DeviceChoice, workers: int | None, cards: Sequence[Device] | None = None) -> list[WorkerSlot]:
    """Return a slot for each worker. With fewer workers than cards, each spreads its model over several."""
    if cards is None:
        cards = [] if device == "cpu" else call_in_child(cuda_cards)
    if device == "gpu" and not cards:
        raise InputError(NO_CUDA)
    count = workers or len(cards) or 1
    shares = [cards[number::count] for number in range(min(count, len(cards)))]
    gpus = tuple(Device("CUDA", ",".join(card.id for card in share), share[0].name) for share in shares)
    return divide_machine(count, gpus)


class ModelWork(ABC):
    """Work that loads a model once, and then uses it for task after task."""

    @abstractmethod
    def load(self, on_gpu: bool) -> Callable[[Any], Any]:
        """Load the model, and return the function that carries out one task."""

    def start(self, device: Device, channel: Channel) -> Callable[[Any], Any]:
        _set_up_torch(device)
        return self.load(device.is_gpu)


@dataclass(frozen=True)
class Runner:
    """Runs a model in worker processes, or in this process."""

    device: DeviceChoice
    workers: int | None = None
    in_this_process: bool = False  # for a process that has loaded PyTorch anyway

    def results(self, work: ModelWork, tasks: Iterable[Any]) -> Iterator[Any]:
        """Yield the result of each task, in the order that they finish."""
        if self.in_this_process:
            yield from map(work.load(count_cards(self.device) > 0), tasks)
            return
        with closing(run_tasks(work, tasks, choose_slots(self.device, self.workers))) as results:
            yield from results

    def in_batches(self, work: ModelWork, questions: Sequence[StoredQuestion], batch: int) -> Iterator[Any]:
        """Yield the result for each question, giving the model `batch` of them at a time."""
        batches = (questions[start : start + batch] for start in range(0, len(questions), batch))
        for results in self.results(work, batches):
            yield from results


def _set_up_torch(device: Device) -> None:
    """Load PyTorch so that it sees only this worker's cards, and uses only its share of the cores."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    cards = device.id.split(",") if device.is_gpu else []
    if visible:
        # The driver numbered only the cards that it could see.
        cards = [visible.split(",")[int(card)] for card in cards]
    os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(cards)
    # A worker that a training process has started must not take itself for one of that run's ranks.
    for name in [name for name in os.environ if name.startswith(_LAUNCHER_VARIABLES)]:
        del os.environ[name]
    import torch

    keep_tqdm_in_process()
    torch.set_num_threads(device.threads or 1)


@dataclass(frozen=True)
class AnswerWork(ModelWork):
    """Answers batches of questions."""

    source: ModelSource
    max_tokens: int
    max_side: int | None

    def start(self, device: Device, channel: Channel) -> Callable[[Any], Any]:
        needs_torch = self.source.kind != "full reader"
        return super().start(device, channel) if needs_torch else self.load(on_gpu=False)

    def load(self, on_gpu: bool) -> Callable[[Sequence[StoredQuestion]], list[Reply]]:
        from dialforge.models.auto import load_answerer

        model = load_answerer(self.source, on_gpu)
        return lambda batch: model.answer(list(with_images(batch)), self.max_tokens, self.max_side)


@dataclass(frozen=True)
class FeatureWork(ModelWork):
    """Returns the id and the visual features of each question in a batch."""

    source: ModelSource
    max_side: int | None

    def load(self, on_gpu: bool) -> Callable[[Sequence[StoredQuestion]], list[tuple[str, Array]]]:
        from dialforge.models.auto import load_feature_extractor

        extractor = load_feature_extractor(self.source, on_gpu)
        return lambda batch: [
            (question.id, extractor.features(question.picture(self.max_side))) for question in with_images(batch)
        ]
