"""Run the plates engine, which finds or bakes each scene's plate and shades frames from it."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial

from dialforge.common.errors import InputError
from dialforge.common.files import short_hash
from dialforge.engines.frame import Frame
from dialforge.engines.geometry.camera import Camera, fits_plate, frame_camera, plate_camera, view_camera
from dialforge.engines.plates.baking_code import baking_code_hash
from dialforge.engines.plates.cache import StoredPlate
from dialforge.engines.plates.plate import Plate, unpack_plate
from dialforge.engines.plates.shading import shade
from dialforge.engines.plates.supply import PlateOrder, Supply
from dialforge.engines.registry import EngineOptions
from dialforge.engines.scenes.photograph import photograph_place
from dialforge.engines.scenes.place_plate import PlacePlate
from dialforge.engines.system import require_blender
from dialforge.engines.traced.lens_view import LensView
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.engines.traced.traced_engine import TracedEngine
from dialforge.runtime.devices import Device
from dialforge.spec.place import View
from dialforge.spec.resources import content_hash, hdri_path
from dialforge.spec.spec import Scene, Spec, view_id

_MEMORY_BYTES = 200_000_000  # for the plates that were used last
Traced = Scene | View  # what one plate is of


class PlatesEngine(TracedEngine):
    """Shades each frame from the plate of its scene, and bakes that plate if nobody has."""

    def __init__(self, options: EngineOptions) -> None:
        self._device = options.device
        self._supply = options.plate_supply or Supply()
        self._detail = options.plate_detail
        self._on_bake = options.on_bake
        self._loaded: OrderedDict[Traced, tuple[Plate | PlacePlate, Camera]] = OrderedDict()

    def key(self, traced: Traced) -> str:
        """Return the name of a plate in the cache. It changes with anything that changes the plate."""
        plate_id = view_id(traced) if isinstance(traced, View) else traced.id
        hdri = content_hash(hdri_path(traced.light.hdri)) if traced.light.hdri else ""
        return short_hash(plate_id, hdri, baking_code_hash(), self._device.backend, repr(self._detail)) + plate_id

    def prepare(self, specs: Sequence[Spec]) -> None:
        """Tell the supply which plates are coming."""
        for traced, spec in {_traced_for(spec): spec for spec in specs}.items():
            if traced not in self._loaded:
                self._supply.foresee(self._order(spec))

    def judged(self, spec: Spec) -> tuple[Frame, LensView | None]:
        if not spec.appearance.shot:
            return super().judged(spec)
        plate, _ = self._plate(spec)
        assert isinstance(plate, PlacePlate)
        return photograph_place(spec, plate)

    def light(self, spec: Spec) -> LitScene:
        """Shade a close-up from its plate."""
        if not fits_plate(spec.appearance.framing):
            raise InputError("The Spec's framing leaves its plate. Change the pose instead, or use the cycles engine.")
        plate, camera = self._plate(spec)
        assert isinstance(plate, Plate)
        return shade(spec, frame_camera(spec), plate, camera)

    def _plate(self, spec: Spec) -> tuple[Plate | PlacePlate, Camera]:
        """Return a Spec's plate and its camera, and forget the plates that no longer fit in memory."""
        traced = _traced_for(spec)
        if traced not in self._loaded:
            stored = self._supply.fetch(self._order(spec))
            if isinstance(traced, View):
                camera = view_camera(traced, self._detail)
                self._loaded[traced] = PlacePlate(stored, camera), camera
            else:
                self._loaded[traced] = unpack_plate(stored), plate_camera(traced, self._detail)
            while len(self._loaded) > 1 and sum(plate.bytes for plate, _ in self._loaded.values()) > _MEMORY_BYTES:
                self._loaded.popitem(last=False)
        self._loaded.move_to_end(traced)
        return self._loaded[traced]

    def _order(self, spec: Spec) -> PlateOrder:
        return PlateOrder(self.key(_traced_for(spec)), spec, partial(self._bake, spec))

    def _bake(self, spec: Spec) -> StoredPlate:
        stored = bake_plate(spec, self._detail, self._device)
        self._on_bake()
        return stored


def _traced_for(spec: Spec) -> Traced:
    shot = spec.appearance.shot
    return shot.view if shot else spec.scene


def bake_plate(spec: Spec, detail: float, device: Device) -> StoredPlate:
    """Return the plate that a Spec needs, at `detail` times the resolution of its picture."""
    # A run from a warm cache never loads Blender.
    require_blender()
    from dialforge.engines.blender.bake import bake
    from dialforge.engines.blender.place_bake import bake_view

    traced = _traced_for(spec)
    return bake_view(traced, detail, device) if isinstance(traced, View) else bake(traced, detail, device)


def open_engine(options: EngineOptions) -> PlatesEngine:
    """Start the plates engine."""
    return PlatesEngine(options)
