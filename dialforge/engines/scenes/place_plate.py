"""Define the plate of a view: the empty place, and the layers that a picture may lay over it."""

from functools import cached_property

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.engines.geometry.camera import Camera, Window
from dialforge.engines.geometry.depth_map import DepthMap
from dialforge.engines.plates.cache import StoredPlate
from dialforge.engines.plates.plate import BRIGHTEST, Plate, unpack_plate, widened
from dialforge.spec.place import PAINTS, View

NEARNESS_SHRINK = 4  # pixels of the plate along each side of one of its map of nearness
_BYTES_IN_MEMORY = 2  # for each one that is stored


def pack_place(view: View, empty: Array, depths: DepthMap) -> StoredPlate:
    """Return the empty place as it is stored. Its depth map has the code 1 + `paint` for each prop."""
    gaps = depths.share(depths.codes == 0) if view.beyond == "backdrop" else np.zeros(empty.shape[:2], np.float32)
    if view.beyond == "stand_in":
        empty, gaps = 0 * empty, gaps + 1
    paints = np.dstack([depths.share(depths.codes == 2 + paint) for paint in range(PAINTS)])
    step = NEARNESS_SHRINK * depths.detail
    nearness = -1 / depths.heights[step // 2 :: step, step // 2 :: step]
    return {
        "base": np.dstack([np.clip(empty, 0, BRIGHTEST), gaps]).astype(np.float16),
        "paints": np.round(255 * np.dstack([paints, 0 * gaps])).astype(np.uint8),
        # The blur of what lies behind a sharp edge must not eat into that edge.
        "nearness": cv2.dilate(nearness, np.ones((3, 3), np.uint8)),
    }


class LayerPlate:
    """One layer in memory. Its cameras are in the space of the place."""

    def __init__(self, stored: StoredPlate, view_camera: Camera) -> None:
        self._stored = stored
        self.window: Window = tuple(stored["windows"][0].tolist())
        self.shadow_window: Window = tuple(stored["windows"][1].tolist())
        self.camera = view_camera.cropped(self.window, 1)
        self.shadow_camera = view_camera.cropped(self.shadow_window, 1)
        self.darkness = stored["darkness"]  # 8 bits: the share of the place's light that its shadow takes away

    @cached_property
    def base(self) -> Array:
        """The premultiplied RGB of a layer that has no instrument, and the share of each pixel that it leaves free."""
        return widened(self._stored["base"])

    @cached_property
    def plate(self) -> Plate:
        """The plate of a layer that has an instrument. Its gaps are what the layer leaves free."""
        return unpack_plate(self._stored)

    @property
    def parts(self) -> Array:
        """Where an instrument's housing, its face and its tag show, at several points in each pixel."""
        return self._stored["parts"]


class PlacePlate:
    """A view's plate in memory. A layer that does not show in the view is not among its `layers`."""

    def __init__(self, stored: StoredPlate, camera: Camera) -> None:
        self.camera = camera
        self.base = widened(stored["base"])  # RGB, and the share of the pixel that is left to a backdrop
        self.paints = stored["paints"]  # 8 bits: the share of the pixel that each paint has
        self.nearness = stored["nearness"]  # one over the distance
        self.bytes = _BYTES_IN_MEMORY * sum(array.nbytes for array in stored.values())
        of_layers: dict[int, StoredPlate] = {}
        for key, array in stored.items():
            number, is_of_layer, name = key.partition(".")
            if is_of_layer:
                of_layers.setdefault(int(number), {})[name] = array
        self.layers = {number: LayerPlate(arrays, camera) for number, arrays in of_layers.items()}
