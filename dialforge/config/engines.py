"""The table of engines: how each is made, and what it supports.

All other code asks an engine's traits, and never compares its name.
To add an engine, write its module and add one entry to `ENGINES`.
"""

from dataclasses import dataclass, replace
from typing import Literal

from dialforge.common.errors import InputError, suggest

GpuLibrary = Literal["Cycles", "PyTorch"]


@dataclass(frozen=True)
class EngineTraits:
    """What must be known of an engine before it is imported."""

    opener: str  # "module:function". The function takes `EngineOptions`, and returns an `Engine`
    instruments: tuple[str, ...] = ("clock", "gauge")
    is_flat: bool = False  # it draws in 2D, so it has no families, and `warp` and `artefacts` are its appearance keys
    paints_effects: bool = False  # without this, a recipe that sets an effect's key is refused
    repaints: bool = False  # it paints over the exact picture of another engine, its source
    uses_plates: bool = False
    makes_masks: bool = False
    makes_scenes: bool = False
    settings_block: str | None = None  # the block of a recipe that no other engine reads

    needs_blender: bool = False
    extra: str | None = None  # the optional part of the package that it needs
    libraries: tuple[str, ...] = ()  # those whose versions can change its pictures

    gpu_library: GpuLibrary | None = None  # None: it runs on the CPU only
    needs_gpu: bool = False  # it runs on the CPU only if `--device cpu` asks for that
    workers_a_card: int | None = None  # None: one worker a core, however many cards there are
    worker_memory_gb: float | None = None  # None: the usual limit
    is_slow: bool = False  # it takes seconds a picture
    previewed_by: str | None = None  # a quicker engine whose pictures look the same

    def over(self, source: "EngineTraits") -> "EngineTraits":
        """Return the traits of this engine when it repaints the pictures of `source`."""
        return replace(
            self,
            instruments=source.instruments,
            is_flat=source.is_flat,
            paints_effects=source.paints_effects,
            uses_plates=source.uses_plates,
            needs_blender=source.needs_blender,
            libraries=source.libraries + self.libraries,
        )


_BLENDER_LIBRARIES = ("bpy", "numba", "skia-python")

ENGINES = {
    "plates": EngineTraits(
        "dialforge.engines.plates.plates_engine:open_engine",
        uses_plates=True,
        makes_scenes=True,
        paints_effects=True,
        makes_masks=True,
        needs_blender=True,
        libraries=_BLENDER_LIBRARIES,
        gpu_library="Cycles",
    ),
    "cycles": EngineTraits(
        "dialforge.engines.blender.cycles:open_engine",
        paints_effects=True,
        makes_masks=True,
        needs_blender=True,
        libraries=_BLENDER_LIBRARIES,
        gpu_library="Cycles",
        workers_a_card=2,  # one builds its scene while the other renders
        is_slow=True,
        previewed_by="plates",
    ),
    "synclock": EngineTraits(
        "dialforge.engines.synclock.synclock_engine:open_engine",
        instruments=("clock",),
        is_flat=True,
        settings_block="synclock",
    ),
    "ctrlclock": EngineTraits(
        "dialforge.engines.ctrlclock.ctrlclock_engine:open_engine",
        repaints=True,
        settings_block="ctrlclock",
        extra="diffusion",
        libraries=("controlnet-aux", "diffusers", "torch", "transformers"),
        gpu_library="PyTorch",
        needs_gpu=True,
        workers_a_card=1,
        worker_memory_gb=48,
        is_slow=True,
    ),
}


def traits_of(name: str) -> EngineTraits:
    """Return an engine's own traits, or raise an error that lists the engines."""
    if name not in ENGINES:
        raise InputError(f"'{name}' is not an engine. {suggest(name, ENGINES)}")
    return ENGINES[name]


def engine_of_source(source: str) -> str:
    """Return the engine that a value of `ctrlclock.source` stands for."""
    return {"opencv": "synclock"}.get(source, source)
