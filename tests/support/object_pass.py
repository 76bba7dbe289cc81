"""Cycles' own object pass, as a reference for masks that shares no code with them."""

from contextlib import ExitStack

import bpy
import cv2
import numpy as np

from dialforge.common.masks import Part, parts_of, region_of
from dialforge.engines.blender.objects import add_mesh, loose_triangles
from dialforge.engines.blender.place_studio import PlaceStudio
from dialforge.engines.blender.studio import Studio
from dialforge.engines.geometry.camera import frame_camera, framed, view_camera
from dialforge.engines.geometry.movement import build_movement
from dialforge.runtime.devices import Device

CASE, FACE, FIRST_POINTER = 1, 2, 3  # the hubs come after the pointers
DETAIL = 3


def object_pass(spec, row):
    """The index of the object at each pixel of a row's picture. Painted obstacles are not in it."""
    studio = Studio(spec.scene, Device())
    solids = sorted((one for one in bpy.data.objects if one.type == "MESH"), key=lambda one: one.name)
    solids[0].pass_index = solids[1].pass_index = CASE
    studio.face.pass_index = FACE
    studio.set_movement(build_movement(spec))
    for index, moving_part in enumerate(studio._movement, FIRST_POINTER):
        moving_part.pass_index = index

    return _trace_indices(studio, spec, row)


def scene_object_pass(spec, row):
    """The same for a whole scene, with all of its layers in place at once. Only the asked instrument has indices."""
    shot = spec.appearance.shot
    studio = PlaceStudio(shot.view, Device())
    mount = shot.view.instrument(shot.layer).mount
    own = studio._layer_objects[shot.layer][len(shot.view.layers[shot.layer].props) :]
    own[0].pass_index = own[1].pass_index = CASE
    own[2 + len(spec.style.housing.fittings)].pass_index = FACE
    movement = build_movement(spec)
    for owner in range(len(movement.materials)):
        corners = mount.to_place(movement.corners[movement.owner == owner])
        add_mesh(loose_triangles(corners), None, smooth=False).pass_index = FIRST_POINTER + owner
    with ExitStack() as layers:
        for layer in (*spec.layers, *shot.props):
            layers.enter_context(studio.showing(layer))
        return _trace_indices(studio, spec, row, framed(view_camera(shot.view), spec))


def _trace_indices(studio, spec, row, place_camera=None):
    scene = bpy.context.scene
    scene.view_layers[0].use_pass_object_index = scene.use_nodes = scene.render.use_compositing = True
    nodes = scene.node_tree.nodes
    scene.node_tree.links.new(nodes["Render Layers"].outputs["IndexOB"], nodes["Composite"].inputs["Image"])
    scene.cycles.max_bounces = 0
    finer = (DETAIL, 0, (0, 0), tuple(DETAIL * side for side in spec.size))
    camera = frame_camera(spec).transformed(*finer)
    indices = studio.trace(place_camera.transformed(*finer) if place_camera else camera, 1, is_clear=False)
    scene.view_layers[0].use_pass_object_index = scene.use_nodes = False

    # The row's own labels say where the lens has taken each point.
    k, *centre = row["distortion"] or (0, 0, 0)
    offsets = np.stack(np.meshgrid(*map(np.arange, spec.size)), axis=-1) + 0.5 - centre
    undistorted = centre + offsets / (1 + k * np.square(offsets).sum(axis=-1, keepdims=True))
    to_pass = camera.homography @ np.linalg.inv(np.reshape(row["homography"], (3, 3)))
    places = cv2.perspectiveTransform(undistorted, to_pass).astype(np.float32) - 0.5
    return cv2.remap(indices[..., 0].round(), places, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()


def mean_width(pixels):
    """A long, thin region's area over its length."""
    _, sides, _ = cv2.minAreaRect(cv2.findNonZero(pixels.view(np.uint8)))
    return pixels.sum() / (max(sides) + 1)


def agreement(mask, instrument, traced, pointer_count):
    """The overlap of a mask with an object pass: of the instrument, of its face, and of each pointer 3 px wide."""
    parts = {(part, place): pixels for part, place, pixels in parts_of(mask, instrument)}
    traced_pointers = {place: traced == FIRST_POINTER + place for place in range(pointer_count)}
    wide = {place: own for place, own in traced_pointers.items() if own.any() and mean_width(own) >= 3}
    pointers = [overlap(parts[Part.POINTER, place], own) for place, own in wide.items()]
    return overlap(region_of(mask, instrument), traced > 0), overlap(parts[Part.FACE, 0], traced >= FACE), pointers
