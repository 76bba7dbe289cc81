"""Path-trace a scene's light once, with a white face and with a black one."""

import numpy as np

from dialforge.engines.blender.stage import WHITE_FACE, Stage
from dialforge.engines.devices import Device
from dialforge.engines.geometry.camera import plate_camera
from dialforge.engines.geometry.relief import relief
from dialforge.engines.plates.plate import StoredPlate, pack_plate
from dialforge.sampling.spec import Scene


def bake(scene: Scene, detail: float, device: Device) -> StoredPlate:
    stage, camera = Stage(scene, device), plate_camera(scene, detail)
    white = stage.shoot(camera, fine_print=False)
    # The face's colour reaches nothing beyond the bezel, so the second render covers only that box.
    left, top, right, bottom = window = camera.pixel_window(camera.box_of(scene.housing), margin=2)
    stage.paint_face(0.0)
    black = white.copy()
    black[top:bottom, left:right] = stage.shoot(camera, fine_print=False, window=window)[top:bottom, left:right]
    return pack_plate(black, (white - black) / np.float32(WHITE_FACE), relief(scene, camera), stage.sources)
