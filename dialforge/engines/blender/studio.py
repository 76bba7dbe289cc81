"""Set a Scene up in Blender, and photograph it. Both Blender engines do so here, so they cannot drift apart."""

from typing import Any

import bpy
import numpy as np

from dialforge.art.decals import DECALS
from dialforge.art.outlines import FACE_REACH
from dialforge.common.arrays import Array
from dialforge.engines.blender.lighting import Lighting, add_glare
from dialforge.engines.blender.materials import face_material, glass_materials, solid_material, unlit_material
from dialforge.engines.blender.objects import add_mesh, add_sheet, box_uv, decal_uv, loose_triangles
from dialforge.engines.blender.session import new_image
from dialforge.engines.blender.tracer import PROBE_HEIGHT, Denoiser, Tracer
from dialforge.engines.geometry.camera import Camera
from dialforge.engines.geometry.mesh import Mesh
from dialforge.engines.geometry.movement import Movement
from dialforge.engines.geometry.solids import face_mesh, glass_mesh, opaque_solids
from dialforge.engines.light import LISTED_CELLS, LUMINANCE, PROBED_CELLS, Sources, auto_exposure, head_on_reflectance
from dialforge.runtime.devices import Device
from dialforge.spec.material import Material
from dialforge.spec.spec import Scene

_WHITE_FACE = 0.8  # the albedo that a face has until it is painted
_SHEET_GAP = 0.001  # between the two sheets of the glass


class Studio(Tracer):
    """A Scene as Blender holds it, at first without its glass."""

    def __init__(self, scene: Scene, device: Device) -> None:
        super().__init__(scene.id, device)
        self.scene = scene
        self._movement: list[Any] = []
        solids = opaque_solids(scene)
        self._add_solids([(mesh, material) for mesh, material in solids if not material.unlit])
        self.face = self._add_face()
        self.exposure, self.sources = self._add_lights()
        # These shine in the camera's own units, which the exposure has only now fixed.
        self._add_solids([(mesh, material) for mesh, material in solids if material.unlit])
        self._glow = scene.housing.glow / self.exposure if scene.housing.glow else None

    def paint_face(self, albedo: float | Array) -> None:
        """Give the face a grey level, or a square picture that reaches FACE_REACH from the middle."""
        grey_or_image = albedo if isinstance(albedo, float) else new_image(albedo)
        self.face.data.materials[0] = face_material(grey_or_image, self._glow)

    def set_movement(self, movement: Movement) -> None:
        """Replace the pointers and their hubs."""
        bpy.data.batch_remove(self._movement)
        self._movement = [
            add_mesh(loose_triangles(movement.corners[movement.owner == owner]), self._material(source), smooth=False)
            for owner, source in enumerate(movement.materials)
        ]

    def add_glass(self) -> None:
        """Add glass that mirrors and can be seen through, if the housing has any."""
        if not (glass := self.scene.glass):
            return
        mesh = glass_mesh(self.scene.housing, glass)
        materials = glass_materials(head_on_reflectance(self.scene), glass.roughness)
        for material, drop in zip(materials, (0, _SHEET_GAP), strict=True):
            add_sheet(Mesh(mesh.vertices - (0, 0, drop), mesh.triangles), material)

    def photograph(self, camera: Camera, samples: int, denoiser: Denoiser) -> tuple[Array, Array]:
        """Return exposed linear RGB, and alpha, which has one channel if the setting is open and otherwise none."""
        pixels = self.trace(camera, samples, denoiser, is_clear=self.scene.setting.is_open)
        pixels[..., :3] *= self.exposure.astype(np.float32)
        return pixels[..., :3], pixels[..., 3:]

    def _material(self, source: Material) -> Any:
        return unlit_material(source, self.exposure) if source.unlit else solid_material(source)

    def _add_solids(self, solids: list[tuple[Mesh, Material]]) -> None:
        distinct = dict.fromkeys(source for _, source in solids)
        materials = {source: self._material(source) for source in distinct}
        for mesh, source in solids:
            uv = decal_uv(mesh) if source.pattern in DECALS else box_uv(mesh, source.repeat)
            add_mesh(mesh, materials[source], smooth=True, uv=None if source.pattern == "none" else uv)

    def _add_face(self) -> Any:
        mesh = face_mesh(self.scene.housing)
        uv = mesh.corners[..., :2] / (2 * FACE_REACH) + 0.5
        face = add_mesh(mesh, face_material(_WHITE_FACE), smooth=False, uv=uv)
        face.hide_render = self.scene.setting.is_vacant
        return face

    def _add_lights(self) -> tuple[Array, Sources]:
        """Light the scene. Return the camera's exposure, and the light at the dial's middle at that exposure."""
        lighting = Lighting(self.scene.light)
        with lighting.without_listed():
            probed = self.probe(np.eye(3), np.array([0, 0, PROBE_HEIGHT]))
        sources = Sources.join(probed.merged(PROBED_CELLS), lighting.listed.merged(LISTED_CELLS))
        white = float(sources.on_face.sum(axis=0) @ LUMINANCE)
        sources = Sources.join(sources, *add_glare(self.scene, white))
        exposure = auto_exposure(sources.on_face.sum(axis=0)) * (1 - self.scene.housing.glow)
        return exposure, sources.scaled(exposure)
