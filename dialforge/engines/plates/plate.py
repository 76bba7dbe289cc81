"""Define the plate, which is a scene's light with the face's colour factored out: `pixel = base + gain * albedo`."""

from dataclasses import dataclass

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.engines.geometry.relief import Relief
from dialforge.engines.light import Sources
from dialforge.engines.plates.cache import StoredPlate
from dialforge.engines.plates.separation import Layers
from dialforge.engines.plates.shadows import ShadowLights, fit_shadow_lights

BRIGHTEST = 6.0  # a glint far brighter than this would spread when the plate is resampled


@dataclass(frozen=True, eq=False)
class Plate:
    """A plate in memory, ready to shade frames from."""

    base: Array  # RGB with a black face; and the share of the pixel that no solid covers, which is left to a backdrop
    gain: Array  # RGB that a white face adds; and the share of the pixel that shows the face
    veil: Array  # RGB: the reflection on the glass
    relief: Relief
    sources: Sources
    shadows: ShadowLights
    is_open: bool  # a backdrop shows between its solids

    @property
    def bytes(self) -> int:
        """The memory that its arrays take."""
        return sum(layer.nbytes for layer in (self.base, self.gain, self.veil, self.relief.cover, self.relief.height))


def pack_plate(layers: Layers, gaps: Array | None, relief: Relief, sources: Sources) -> StoredPlate:
    """Return a plate as it is stored. Only an open setting has `gaps`.

    Frames are always shaded from the stored form, so a cold and a warm cache give the same bytes.
    """
    white = np.clip(layers.base + layers.gain, 0, BRIGHTEST)
    base = np.clip(layers.base, 0, BRIGHTEST)
    return {
        "base": np.dstack([base, np.zeros_like(relief.cover) if gaps is None else gaps]).astype(np.float16),
        "gain": np.dstack([white - base, relief.cover]).astype(np.float16),
        "veil": np.minimum(layers.veil, BRIGHTEST).astype(np.float16),
        "is_open": np.array(gaps is not None),
        "height": relief.height,
        "direction": sources.direction,
        "energy": sources.energy,
        "spread": sources.spread,
    }


def unpack_plate(stored: StoredPlate) -> Plate:
    """Turn a stored plate into one that frames can be shaded from."""
    base, gain, veil = (widened(stored[name]) for name in ("base", "gain", "veil"))
    sources = Sources(stored["direction"], stored["energy"], stored["spread"])
    relief = Relief(np.ascontiguousarray(gain[..., 3]), stored["height"])
    return Plate(base, gain, veil, relief, sources, fit_shadow_lights(sources), bool(stored["is_open"]))


def widened(picture: Array) -> Array:
    """Return a float16 picture as float32. OpenCV, which takes it as int16, does so ten times as fast as NumPy."""
    return cv2.convertFp16(picture.view(np.int16))
