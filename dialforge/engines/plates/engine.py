"""The plates engine."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from dialforge.engines.devices import Device
from dialforge.engines.frame import Frame
from dialforge.engines.geometry.camera import Camera, fits_plate, plate_camera
from dialforge.engines.plates.cache import StoredPlate, Supply
from dialforge.engines.plates.plate import Plate, unpack_plate
from dialforge.engines.plates.shading import shade
from dialforge.engines.system import require_blender, version_of
from dialforge.errors import InputError
from dialforge.files import short_hash
from dialforge.sampling.resources import content_hash, hdri_path
from dialforge.sampling.spec import Scene, Spec

_MEMORY_BYTES = 200_000_000
_BAKING_CODE = (
    "art/decals.py",
    "art/outlines.py",
    "art/textures.py",
    "engines/blender/*.py",
    "engines/geometry/camera.py",
    "engines/geometry/mesh.py",
    "engines/geometry/relief.py",
    "engines/geometry/solids.py",
    "engines/light.py",
    "engines/plates/plate.py",
)


@cache
def _baker_id() -> str:
    """The code that bakes, by content, so that nobody has to remember to raise a version."""
    root = Path(__file__).parents[2]
    sources = [path.read_text(encoding="utf-8") for pattern in _BAKING_CODE for path in sorted(root.glob(pattern))]
    return short_hash(*sources, *(str(version_of(name)) for name in ("bpy", "numpy", "opencv-python-headless")))


class PlatesEngine:
    """`detail` below 1 bakes smaller plates: quick, with a soft housing around a sharp face."""

    def __init__(
        self,
        device: Device,
        supply: Supply | None = None,
        detail: float = 1.0,
        on_bake: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_bake = on_bake
        self._device, self._supply, self._detail = device, supply or Supply(), detail
        self._loaded: OrderedDict[Scene, tuple[Plate, Camera]] = OrderedDict()

    def key(self, scene: Scene) -> str:
        hdri = content_hash(hdri_path(scene.light.hdri)) if scene.light.hdri else ""
        return short_hash(scene.id, hdri, _baker_id(), self._device.backend, repr(self._detail)) + scene.id

    def prepare(self, specs: Sequence[Spec]) -> None:
        for scene, spec in {spec.scene: spec for spec in specs}.items():
            if scene not in self._loaded:
                self._supply.foresee(self.key(scene), spec, partial(self._bake, scene))

    def render(self, spec: Spec) -> Frame:
        if not fits_plate(spec.appearance.framing):
            raise InputError("The Spec's framing leaves its plate. Change the pose instead, or use the cycles engine.")
        return shade(spec, *self._plate(spec))

    def _plate(self, spec: Spec) -> tuple[Plate, Camera]:
        if (scene := spec.scene) not in self._loaded:
            stored = self._supply.fetch(self.key(scene), spec, partial(self._bake, scene))
            self._loaded[scene] = unpack_plate(stored), plate_camera(scene, self._detail)
            while len(self._loaded) > 1 and sum(plate.bytes for plate, _ in self._loaded.values()) > _MEMORY_BYTES:
                self._loaded.popitem(last=False)
        self._loaded.move_to_end(scene)
        return self._loaded[scene]

    def _bake(self, scene: Scene) -> StoredPlate:
        # A run from a warm cache never loads Blender.
        require_blender()
        from dialforge.engines.blender.bake import bake

        stored = bake(scene, self._detail, self._device)
        self._on_bake()
        return stored
