"""How many workers to run, and which cores and which card each gets."""

import math
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, get_args

from dialforge.engines.devices import Device
from dialforge.engines.system import require_blender, require_extra
from dialforge.errors import InputError, suggest
from dialforge.factory.pool import call_in_child
from dialforge.factory.worker import Seat

DeviceChoice = Literal["auto", "cpu", "gpu"]
MAX_WORKERS = 1024
NO_CUDA = "--device gpu: PyTorch finds no CUDA GPU here. Use --device cpu."
_WORKER_BYTES = 1_500_000_000
_CYCLES_WORKERS_PER_GPU = 2  # one builds its scene while the other renders
_CGROUP = Path("/sys/fs/cgroup")


def _allowed_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


def usable_cores() -> int:
    """A container sees all of its host's cores, whatever its quota."""
    cores = len(_allowed_cores())
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((_CGROUP / name).read_text() for name in files).split())
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores


def usable_memory() -> float:
    limits = [math.inf]
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int((_CGROUP / name).read_text()))
    return min(limits)


def usual_workers() -> int:
    return max(1, int(min(usable_cores(), usable_memory() / _WORKER_BYTES)))


def gpus_of_this_process(engine: str) -> list[Device]:
    if engine != "ctrlclock":
        from dialforge.engines.blender.runtime import find_gpus

        return find_gpus()
    return cuda_cards()


def cuda_cards() -> list[Device]:
    import torch

    return [Device("CUDA", str(card), torch.cuda.get_device_name(card)) for card in range(torch.cuda.device_count())]


def count_cards(device: DeviceChoice) -> int:
    """Those that a model may use. Without a driver there are none, and PyTorch need not be loaded to learn it."""
    has_driver = sys.platform != "linux" or any(Path("/dev", name).exists() for name in ("nvidiactl", "kfd", "dxg"))
    cards = 0
    if device != "cpu" and has_driver:
        import torch

        cards = torch.cuda.device_count()
    if device == "gpu" and not cards:
        raise InputError(NO_CUDA)
    return cards


def find_gpus(engine: str) -> list[Device]:
    """Asked of a child, since a process that has loaded Blender or CUDA cannot safely start others."""
    if engine != "ctrlclock":
        require_blender()
    return call_in_child(partial(gpus_of_this_process, engine))


def check_workers(workers: int | None) -> None:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers must be from 1 to {MAX_WORKERS}, not {workers}.")


def choose_gpus(device: DeviceChoice, engine: str, find: Callable[[str], list[Device]]) -> tuple[Device, ...]:
    if device not in get_args(DeviceChoice):
        raise InputError(f"'{device}' is not a device. {suggest(device, get_args(DeviceChoice))}")
    if engine == "synclock":
        if device == "gpu":
            raise InputError("--device gpu: the synclock engine runs on the CPU only. Use --device cpu.")
        return ()
    if engine == "ctrlclock":
        require_extra("diffusion")
    else:
        require_blender()
    gpus = () if device == "cpu" else tuple(find(engine))
    if engine == "ctrlclock" and device != "cpu" and not gpus:
        raise InputError(
            "The ctrlclock engine runs on CUDA, and PyTorch finds no CUDA GPU here. "
            "With --device cpu it runs without one, at many minutes a picture."
        )
    if device == "gpu" and not gpus:
        raise InputError("--device gpu: Cycles finds no OptiX, CUDA, HIP or Metal GPU here. Use --device cpu.")
    return gpus


@dataclass(frozen=True)
class Hardware:
    workers: int
    gpus: tuple[Device, ...]

    @staticmethod
    def choose(device: DeviceChoice, workers: int | None, engine: str) -> "Hardware":
        check_workers(workers)
        gpus = choose_gpus(device, engine, find_gpus)
        usual = usual_workers()
        if gpus and engine == "cycles":
            usual = min(usual, _CYCLES_WORKERS_PER_GPU * len(gpus))
        if engine == "ctrlclock":
            usual = max(1, len(gpus))
        return Hardware(workers or usual, gpus)

    def seats(self, tasks: int) -> list[Seat]:
        count = min(self.workers, tasks)
        allowed, cores = _allowed_cores(), usable_cores()
        seats = []
        for number in range(count):
            first, stop = number * cores // count, (number + 1) * cores // count
            # Cycles keeps idle threads spinning on every core that it may use, so each worker gets cores of its own.
            # Under a quota, which cores are free is not ours to know.
            own = tuple(allowed[first : max(stop, first + 1)]) if cores == len(allowed) else ()
            device = self.gpus[number % len(self.gpus)] if self.gpus else Device()
            seats.append(Seat(replace(device, threads=max(1, stop - first)), own))
        return seats
