"""Engines by name. Each is imported only when it is used."""

from collections.abc import Callable

from dialforge.engines.devices import Device
from dialforge.engines.frame import Engine
from dialforge.engines.system import require_blender
from dialforge.errors import InputError, suggest


def open_engine(
    name: str, device: Device, plate_detail: float = 1.0, on_bake: Callable[[], None] = lambda: None
) -> Engine:
    if name == "plates":
        from dialforge.engines.plates.engine import PlatesEngine

        return PlatesEngine(device, detail=plate_detail, on_bake=on_bake)
    if name == "cycles":
        require_blender()
        from dialforge.engines.blender.cycles import CyclesEngine

        return CyclesEngine(device)
    raise InputError(f"'{name}' is not an engine. {suggest(name, ('plates', 'cycles'))}")
