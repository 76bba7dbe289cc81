"""What a job's workers run: they render shards, or on a GPU bake the plates that others need."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dialforge.common.errors import DialforgeError
from dialforge.dataset.shard_tracker import ShardRecord
from dialforge.engines.plates.cache import PlateCache, StoredPlate
from dialforge.engines.registry import EngineOptions, open_engine
from dialforge.factory import hardware
from dialforge.factory.jobs import Advance, Job
from dialforge.factory.shard_plan import ShardTask
from dialforge.factory.workers.delivery import DatasetAddress, Delivery, ShardSender
from dialforge.factory.workers.plate_exchange import ExchangeSupply
from dialforge.runtime.devices import ANY_GPU, Device
from dialforge.runtime.messages import Channel
from dialforge.spec.spec import Spec

_REPORT_EVERY_S = 0.2


class ShardRequest(NamedTuple):
    """The payload of the task that renders a shard."""

    shard: ShardTask
    announces_rows: bool = False  # after a crash: render one row at a time, and send a RowAttempt before each
    next_shard: ShardTask | None = None  # one that will begin about when this one ends, whose plates can be ordered


class RowAttempt(NamedTuple):
    """A worker's notice of what it is about to render, so that a crash can be traced to a Spec."""

    row: int
    attempt: int


@dataclass(frozen=True)
class ShardWork:
    """Renders shards. It is the same work under every executor."""

    job: Job
    address: DatasetAddress | None
    exchanges_plates: bool
    baking_gpu: Device | None  # one of the cards on which others bake. None: this worker bakes

    def start(self, device: Device, channel: Channel) -> Callable[[ShardRequest], Delivery]:
        return _ShardRenderer(self, _resolve_gpu(device, self.job), channel).run


@dataclass(frozen=True)
class BakeWork:
    """Bakes plates. Each payload is a plate's key and a Spec that needs it."""

    job: Job

    def start(self, device: Device, channel: Channel) -> Callable[[tuple[str, Spec]], StoredPlate]:
        gpu = _resolve_gpu(device, self.job)
        from dialforge.engines.plates.plates_engine import bake_plate

        def bake_and_report(spec: Spec) -> StoredPlate:
            plate = bake_plate(spec, 1.0, gpu)
            channel.notify(Advance(bakes=1))
            return plate

        def fetch(payload: tuple[str, Spec]) -> StoredPlate:
            key, spec = payload
            # Another run that shares this machine's cache may be baking the same plate.
            return PlateCache().fetch(key, lambda: bake_and_report(spec))

        return fetch


class _ShardRenderer:
    """Holds a worker's engine from one shard to the next."""

    def __init__(self, work: ShardWork, device: Device, channel: Channel) -> None:
        self._channel = channel
        self._has_bakers = work.baking_gpu is not None
        self._device_label = _describe_devices(device, work.baking_gpu)
        self._row_source = cache(work.job.source)
        self._sender = ShardSender(work.address, channel)
        self._unreported_rows = 0
        self._next_report = 0.0
        options = EngineOptions(
            # A plate's key says what kind of device baked it.
            work.baking_gpu or device,
            work.job.recipes[0].engine_settings,
            plate_supply=ExchangeSupply(channel, self._has_bakers) if work.exchanges_plates else None,
            on_bake=lambda: channel.notify(Advance(bakes=1)),
        )
        self._engine = open_engine(work.job.engine, options)

    def run(self, request: ShardRequest) -> Delivery:
        shard = request.shard
        print(f"{time.strftime('%H:%M:%S')} Rendering {shard.path}, from row {shard.start}, on {self._device_label}.")
        return self._sender.deliver(shard.path, lambda path: self._render(request, path))

    def _render(self, request: ShardRequest, path: Path) -> ShardRecord:
        # The driver imports this module too, and does not need the libraries that paint.
        from dialforge.factory.shard_rendering import Watch, first_specs, render_shard

        shard, _, next_shard = request
        next_specs = []
        if next_shard and self._has_bakers:
            next_specs = first_specs(self._row_source(next_shard.recipe), range(next_shard.start, next_shard.stop))
        on_attempt = self._announce if request.announces_rows else None
        watch = Watch(self._count_row, on_attempt, self._has_bakers, next_specs)
        record = render_shard(shard, self._row_source(shard.recipe), self._engine, path, self._device_label, watch)
        self._report_rows()
        return record

    def _announce(self, row: int, attempt: int) -> None:
        self._channel.notify(RowAttempt(row, attempt))

    def _count_row(self) -> None:
        self._unreported_rows += 1
        # Waking the driver for each row would slow a fast engine.
        if time.monotonic() >= self._next_report:
            self._report_rows()

    def _report_rows(self) -> None:
        if self._unreported_rows:
            self._channel.notify(Advance(rows=self._unreported_rows))
        self._unreported_rows = 0
        self._next_report = time.monotonic() + _REPORT_EVERY_S


def _describe_devices(device: Device, baking_gpu: Device | None) -> str:
    """Return what the manifest says that a shard was rendered on."""
    if not baking_gpu:
        return device.label
    return f"{device.label}, with plates from {'GPUs' if baking_gpu == ANY_GPU else baking_gpu.label}"


def _resolve_gpu(device: Device, job: Job) -> Device:
    """Return the real card where a cluster has given this worker `ANY_GPU`, and any other device as it is."""
    if device.backend != ANY_GPU.backend:
        return device
    cards = hardware.gpus_of_this_process(job.engine)
    if not cards:
        raise DialforgeError(
            f"Ray gave {device.name} to a worker, and {job.traits.gpu_library} finds no GPU there. "
            "Mend its driver, or add --device cpu."
        )
    return replace(cards[0], threads=device.threads)
