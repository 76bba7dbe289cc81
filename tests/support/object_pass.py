"""Cycles' own object pass, as a reference for masks that shares no code with them."""

import bpy
import cv2
import numpy as np

from dialforge.engines.blender.studio import Studio
from dialforge.engines.geometry.camera import frame_camera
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

    scene = bpy.context.scene
    scene.view_layers[0].use_pass_object_index = scene.use_nodes = scene.render.use_compositing = True
    nodes = scene.node_tree.nodes
    scene.node_tree.links.new(nodes["Render Layers"].outputs["IndexOB"], nodes["Composite"].inputs["Image"])
    scene.cycles.max_bounces = 0
    camera = frame_camera(spec).transformed(DETAIL, 0, (0, 0), tuple(DETAIL * side for side in spec.size))
    indices = studio.trace(camera, 1, is_clear=False)[..., 0].round()
    scene.view_layers[0].use_pass_object_index = scene.use_nodes = False

    # The row's own labels say where the lens has taken each point.
    k, *centre = row["distortion"] or (0, 0, 0)
    offsets = np.stack(np.meshgrid(*map(np.arange, spec.size)), axis=-1) + 0.5 - centre
    undistorted = centre + offsets / (1 + k * np.square(offsets).sum(axis=-1, keepdims=True))
    to_pass = camera.homography @ np.linalg.inv(np.reshape(row["homography"], (3, 3)))
    places = cv2.perspectiveTransform(undistorted, to_pass).astype(np.float32) - 0.5
    return cv2.remap(indices, places, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
