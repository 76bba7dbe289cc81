"""Run a Hugging Face model over samples, in one process for each GPU."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from dialforge.arrays import Array
from dialforge.engines.devices import Device
from dialforge.engines.system import keep_tqdm_in_process
from dialforge.errors import InputError
from dialforge.evaluation.cases import Place, images_at
from dialforge.factory.hardware import DeviceChoice, Hardware, cuda_cards
from dialforge.factory.pool import Notify, Seat, Work, call_in_child, run_tasks
from dialforge.models.questions import Question, Reply
from dialforge.models.source import ModelSource


class Asking(NamedTuple):
    """A question whose picture is still on disk."""

    id: str
    place: Place
    prompt: str


def questions(askings: Sequence[Asking]) -> Iterator[Question]:
    images = images_at(asking.place for asking in askings)
    return (Question(asking.id, image, asking.prompt) for asking, image in zip(askings, images, strict=True))


def choose_seats(device: DeviceChoice, workers: int | None, cards: Sequence[Device] | None = None) -> list[Seat]:
    """With fewer workers than cards, each spreads its model over a share of them."""
    if cards is None:
        cards = [] if device == "cpu" else call_in_child(cuda_cards)
    if device == "gpu" and not cards:
        raise InputError("--device gpu: PyTorch finds no CUDA GPU here. Use --device cpu.")
    count = workers or len(cards) or 1
    shares = [cards[number::count] for number in range(min(count, len(cards)))]
    gpus = tuple(Device("CUDA", ",".join(card.id for card in share), share[0].name) for share in shares)
    return Hardware(count, gpus).seats(count)


def run_batches(work: Work, askings: Sequence[Asking], batch: int, seats: list[Seat]) -> Iterator[Any]:
    batches = (askings[start : start + batch] for start in range(0, len(askings), batch))
    with closing(run_tasks(work, batches, seats, lambda _: None)) as results:
        for result in results:
            yield from result


def _take(device: Device) -> None:
    """Before PyTorch loads, so that it sees only this worker's cards."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    own = device.id.split(",") if device.is_gpu else []
    os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(visible.split(",")[int(card)] if visible else card for card in own)
    import torch

    keep_tqdm_in_process()
    torch.set_num_threads(device.threads or 1)


@dataclass(frozen=True)
class AnswerWork:
    source: ModelSource
    max_tokens: int
    max_side: int | None

    def start(self, device: Device, notify: Notify) -> Callable[[Sequence[Asking]], list[Reply]]:
        _take(device)
        from dialforge.models.vlm import Vlm

        model = Vlm(self.source, device.is_gpu)
        return lambda batch: model.answer(list(questions(batch)), self.max_tokens, self.max_side)


@dataclass(frozen=True)
class FeatureWork:
    source: ModelSource
    max_side: int | None

    def start(self, device: Device, notify: Notify) -> Callable[[Sequence[Asking]], list[tuple[str, Array]]]:
        _take(device)
        from dialforge.models.tower import Tower

        tower = Tower(self.source, device.is_gpu)
        return lambda batch: [(one.id, tower.features(one.picture(self.max_side))) for one in questions(batch)]
