"""Engines by name. Each is imported only when it is used."""

from collections.abc import Callable
from functools import cache
from typing import get_args

from dialforge.engines.devices import Device
from dialforge.engines.photo import Engine, ExactEngine
from dialforge.engines.plates.cache import Supply
from dialforge.engines.system import require_blender, require_extra
from dialforge.errors import InputError, suggest
from dialforge.sampling import recipe
from dialforge.sampling.engine_settings import CtrlClockSettings


def open_engine(
    name: str,
    device: Device,
    plate_detail: float = 1.0,
    on_bake: Callable[[], None] = lambda: None,
    ctrlclock: CtrlClockSettings | None = None,
    supply: Supply | None = None,
) -> Engine:
    if name != "ctrlclock":
        return _open_exact(name, device, plate_detail, on_bake, supply)
    require_extra("diffusion")
    from dialforge.engines.ctrlclock.engine import CtrlClockEngine
    from dialforge.engines.ctrlclock.pipeline import Painter

    @cache
    def source(name: str) -> ExactEngine:
        if name == "opencv":
            return _open_exact("synclock", device, plate_detail, on_bake, supply)
        return _open_exact(name, _same_card_in_cycles(device), plate_detail, on_bake, supply)

    settings = ctrlclock or CtrlClockSettings()
    return CtrlClockEngine(source, Painter(device, settings.batch, settings.offload).paint, settings.batch)


def _open_exact(
    name: str, device: Device, plate_detail: float, on_bake: Callable[[], None], supply: Supply | None
) -> ExactEngine:
    if name == "synclock":
        from dialforge.engines.synclock.engine import SynClockEngine

        return SynClockEngine()
    if name not in ("plates", "cycles"):
        raise InputError(f"'{name}' is not an engine. {suggest(name, get_args(recipe.Engine))}")
    require_blender()
    from dialforge.engines.traced import TracedEngine

    if name == "plates":
        from dialforge.engines.plates.engine import PlatesEngine

        return TracedEngine(PlatesEngine(device, supply, plate_detail, on_bake))
    from dialforge.engines.blender.cycles import CyclesEngine

    return TracedEngine(CyclesEngine(device))


def _same_card_in_cycles(device: Device) -> Device:
    """PyTorch and Cycles both list cards in CUDA's order."""
    if not device.is_gpu:
        return device
    require_blender()
    from dialforge.engines.blender.runtime import find_gpus

    gpus = find_gpus()
    return gpus[int(device.id) % len(gpus)] if gpus else Device(threads=device.threads)
