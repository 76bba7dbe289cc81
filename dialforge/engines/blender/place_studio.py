"""Set a view of a place up in Blender. Its layers are hidden, and can be shown one at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import bpy
import numpy as np

from dialforge.art.decals import DECALS
from dialforge.art.scene.prints import paint_print
from dialforge.art.textures import grime, texture
from dialforge.engines.blender.lighting import Lighting
from dialforge.engines.blender.materials import face_material, prop_material, unlit_material
from dialforge.engines.blender.objects import add_mesh, box_uv, decal_uv
from dialforge.engines.blender.session import new_image
from dialforge.engines.blender.tracer import PROBE_HEIGHT, Tracer
from dialforge.engines.geometry.mesh import Mesh
from dialforge.engines.geometry.props import joined, own_mesh, solid_mesh
from dialforge.engines.geometry.solids import face_mesh, housing_solids
from dialforge.engines.light import LISTED_CELLS, LUMINANCE, PROBED_CELLS, Sources
from dialforge.engines.plates.separation import FACE_GREY
from dialforge.engines.scenes.layer_light import DialLight, LayerMeshes
from dialforge.runtime.devices import Device
from dialforge.spec.material import Material
from dialforge.spec.place import Layer, Print, Prop, View
from dialforge.spec.spec import view_id

_LAMP_DISTANCE = 3.0  # in half diagonals of what the camera sees at its target
_LEAST_LAMP_DISTANCE = 14.0
_CASE_SOLIDS = 2  # the first of a housing's solids are the bezel and the body
_VOXELS = 110  # along the longest side of a soft prop


class PlaceStudio(Tracer):
    """A View as Blender holds it. `meshes` are those of the place's props, and `layers` those of each layer."""

    def __init__(self, view: View, device: Device) -> None:
        super().__init__(view_id(view), device)
        self._view = view
        viewpoint = view.viewpoint
        half_diagonal = viewpoint.distance * np.hypot(*view.traced_size) / 2 / viewpoint.focal_px
        lamp_distance = max(_LEAST_LAMP_DISTANCE, _LAMP_DISTANCE * half_diagonal)
        self._lighting = Lighting(view.light, viewpoint.target, lamp_distance)
        # Whatever shines is measured against white paper that faces the viewer, with nothing to shade it.
        self._white = 0.7 * view.light.ambient + float(self._lighting.listed.on_face.sum(axis=0) @ LUMINANCE)
        self._grime = new_image(grime(int(view_id(view)[:7], 16)))
        self._grime.use_fake_user = True
        self._material = cache(self._new_material)

        self._objects: list[Any] = []
        self.meshes = [self._add_prop(prop) for prop in view.props]
        self.layers: list[LayerMeshes] = []
        self._layer_objects: list[list[Any]] = []
        for layer in view.layers:
            self._objects = []
            self.layers.append(self._add_layer(layer))
            self._layer_objects.append(self._objects)
            _set_hidden(self._objects, True)

    @contextmanager
    def showing(self, layer: int) -> Iterator[None]:
        """Put one layer into the place for a while."""
        _set_hidden(self._layer_objects[layer], False)
        yield
        _set_hidden(self._layer_objects[layer], True)

    def light_on_dials(self, layers: Sequence[int]) -> dict[int, DialLight]:
        """Return the light at the middle of each of these layers' dials."""
        listed = self._lighting.listed
        lights = {}
        with self._lighting.without_listed():
            for layer in layers:
                instrument = self._view.instrument(layer)
                mount = instrument.mount
                with self.showing(layer):
                    probed = self.probe(mount.turn, mount.to_place(np.array([0, 0, PROBE_HEIGHT])))
                turned = Sources(listed.direction @ mount.turn, listed.energy, listed.spread)
                glow = self._glow(instrument.housing.glow)
                lights[layer] = DialLight(probed.merged(PROBED_CELLS), turned.merged(LISTED_CELLS), glow)
        return lights

    def _glow(self, share: float) -> float:
        """Return how brightly a white face shines, if that share of its light is to come from behind it."""
        return self._white * share / (1 - share)

    def _add_layer(self, layer: Layer) -> LayerMeshes:
        others = [self._add_prop(prop) for prop in layer.props]
        if not (instrument := layer.instrument):
            return LayerMeshes(others)
        housing, mount = instrument.housing, instrument.mount
        solids = []
        for mesh, material in housing_solids(housing):
            solids.append(Mesh(mount.to_place(mesh.vertices), mesh.triangles))
            uv = decal_uv(mesh) if material.pattern in DECALS else box_uv(mesh, material.repeat)
            self._objects.append(add_mesh(solids[-1], self._material(material), smooth=True, uv=uv))
        own_face = face_mesh(housing)
        face = Mesh(mount.to_place(own_face.vertices), own_face.triangles)
        glow = np.full(3, self._glow(housing.glow)) if housing.glow else None
        self._objects.append(add_mesh(face, face_material(FACE_GREY, glow), smooth=False))
        tag = [self._add_prop(instrument.tag)] if instrument.tag else []
        return LayerMeshes(others + solids[_CASE_SOLIDS:], solids[:_CASE_SOLIDS], [face], tag)

    def _add_prop(self, prop: Prop) -> Mesh:
        mesh = joined(map(solid_mesh, prop.solids))
        if prop.is_soft:
            mesh = _melted(mesh)
        width, height, _ = prop.solids[0].size
        uv = None
        if prop.print or prop.material.pattern in DECALS:
            uv = np.concatenate([np.tile(decal_uv(own_mesh(one)), (one.copies, 1, 1)) for one in prop.solids])
        elif prop.material.pattern != "none":
            uv = box_uv(mesh, prop.material.repeat)
        material = self._material(prop.material, prop.print, round(width / height, 2) if prop.print else 1.0)
        self._objects.append(add_mesh(mesh, material, smooth=True, uv=uv))
        return mesh

    def _new_material(self, source: Material, what: Print | None = None, aspect: float = 1.0) -> Any:
        if source.unlit and not what:
            return unlit_material(source, np.full(3, 1 / self._white))
        picture = relief = None
        if what:
            picture = new_image(paint_print(what, source, aspect))
        elif source.pattern != "none":
            color, height = texture(source)
            picture = new_image(color)
            relief = None if height is None else new_image(height)
        return prop_material(source, picture, relief, self._grime)


def _set_hidden(objects: list[Any], is_hidden: bool) -> None:
    for one in objects:
        one.hide_render = is_hidden


def _melted(mesh: Mesh) -> Mesh:
    """Return one smooth skin over a mesh's overlapping solids."""
    rough = add_mesh(mesh, None, smooth=False)
    rough.modifiers.new("skin", "REMESH").voxel_size = float(np.ptp(mesh.vertices, axis=0).max()) / _VOXELS
    smoothing = rough.modifiers.new("smoothing", "SMOOTH")
    smoothing.factor, smoothing.iterations = 1.0, 6
    skin = rough.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    vertices = np.empty((len(skin.vertices), 3), np.float32)
    triangles = np.empty((len(skin.loop_triangles), 3), np.int32)
    skin.vertices.foreach_get("co", vertices.ravel())
    skin.loop_triangles.foreach_get("vertices", triangles.ravel())
    bpy.data.objects.remove(rough)
    return Mesh(vertices.astype(float), triangles)
