"""Path-trace every frame whole, with its pointers and print. The plates engine is measured against this one."""

import numpy as np

from dialforge.art.canvas import Artwork
from dialforge.art.face.artwork import artwork_of
from dialforge.art.outlines import FACE_REACH
from dialforge.common.arrays import Array
from dialforge.engines.blender.studio import Studio
from dialforge.engines.blender.tracer import Denoiser
from dialforge.engines.geometry.camera import frame_camera
from dialforge.engines.geometry.coverage import rasterise
from dialforge.engines.geometry.movement import build_movement
from dialforge.engines.geometry.relief import HeightMap
from dialforge.engines.registry import EngineOptions
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.engines.traced.traced_engine import TracedEngine
from dialforge.runtime.devices import Device
from dialforge.spec.spec import Spec

_TEXELS_PER_PIXEL = 2.5
_LARGEST_TEXTURE = 3072
# Fine print needs the largest network. With noisy guide images, it would leave speckles on chrome.
_DENOISER = Denoiser(quality="HIGH", prefilter="ACCURATE")


class CyclesEngine(TracedEngine):
    """Path-traces each frame. Those of one scene are fastest one after another, since Blender keeps its geometry."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._studio: Studio | None = None

    def light(self, spec: Spec) -> LitScene:
        """Path-trace a Spec's frame."""
        scene = spec.scene
        camera = frame_camera(spec)
        artwork = artwork_of(spec)
        movement = build_movement(spec)
        if self._studio is None or self._studio is not Studio.current or self._studio.scene != scene:
            self._studio = Studio(scene, self._device)
            self._studio.add_glass()
        self._studio.paint_face(_face_texture(artwork, camera.dial_radius_px))
        self._studio.set_movement(movement)
        radiance, alpha = self._studio.photograph(camera, spec.samples, _DENOISER)

        return LitScene(
            np.ascontiguousarray(radiance),
            camera,
            artwork,
            albedo=artwork.paint(camera.homography, camera.size),
            movement=movement,
            pointers=rasterise(camera.project(movement.corners), camera.size),
            relief=HeightMap(scene, camera).relief(),
            to_relief=np.eye(2, 3),
            gaps=1 - alpha[..., 0] if alpha.size else None,
        )


def _face_texture(artwork: Artwork, radius_px: float) -> Array:
    """Paint the face head on, finely enough for a picture in which the dial has this radius."""
    side = min(_LARGEST_TEXTURE, round(2 * FACE_REACH * radius_px * _TEXELS_PER_PIXEL))
    scale = side / (2 * FACE_REACH)
    head_on = np.array([[scale, 0, side / 2], [0, -scale, side / 2], [0, 0, 1]])
    albedo: Array = artwork.paint(head_on, (side, side))[..., :3] / np.float32(255)
    return albedo


def open_engine(options: EngineOptions) -> CyclesEngine:
    """Start the cycles engine."""
    return CyclesEngine(options.device)
