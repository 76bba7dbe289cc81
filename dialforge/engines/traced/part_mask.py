"""Find which part of the instrument each pixel of a finished picture shows, from the geometry that made it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.common.arrays import Array, kernel
from dialforge.common.masks import Part
from dialforge.engines.frame import Projection
from dialforge.engines.geometry.camera import Camera, fits_plate, pixel_map, plate_camera
from dialforge.engines.geometry.coverage import rasterise
from dialforge.engines.geometry.marks import scale_outlines, window_of
from dialforge.engines.geometry.movement import Movement
from dialforge.engines.geometry.relief import HEIGHT_LEVELS, NOTHING, raise_heights, solid_height
from dialforge.engines.geometry.solids import face_mesh, opaque_solids
from dialforge.engines.traced.lens_view import LensView
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.spec.spec import Scene, Spec
from dialforge.spec.style import Style

_DETAIL = 2  # points along each side of a pixel, at which a scene's solids are told apart
_CASE_SOLIDS = 2  # the first of a scene's solids are the bezel and the body
_FRACTION_BITS = 4
# Until the end, a pixel is one number: its part, and above that its place.
_PLACE_SHIFT = 8
_FACE = int(Part.FACE)
_ZERO, _ONE = np.float32(0), np.float32(1)


class Solids(NamedTuple):
    """A picture of where an instrument's housing and its face are seen, and the camera that sees them so."""

    parts: Array
    camera: Camera


def part_mask(spec: Spec, scene: LitScene, obstacles: Array, projection: Projection, view: LensView | None) -> Array:
    """Return the mask of a close-up. `obstacles` is 1 where something that was not traced hides it, before the lens."""
    width, height = spec.size
    mask = np.zeros((height, width, 3), np.uint8)
    if spec.status == "no_dial":
        return mask
    if fits_plate(spec.appearance.framing):
        solids = _solids_on_the_plate(spec.scene)
    else:
        camera = scene.camera.transformed(_DETAIL, 0.0, (0.0, 0.0), (_DETAIL * width, _DETAIL * height))
        solids = Solids(_solids_seen_by(camera, spec.scene), camera)
    add_parts(mask, 1, spec, scene, solids, obstacles, projection, view.to_plain if view else np.eye(3))
    return mask


def add_parts(
    mask: Array,
    number: int,
    spec: Spec,
    scene: LitScene,
    solids: Solids,
    obstacles: Array,
    projection: Projection,
    to_plain: Array,
) -> None:
    """Write the parts of the instrument with this number into a mask.

    `projection` leads from the dial to the mask. `to_plain` leads from the mask, once it is undistorted, to the scene.
    """
    size = mask.shape[1], mask.shape[0]
    _fill_mask(
        mask,
        number,
        to_plain.astype(np.float32),
        np.array(projection.distortion or (0, 0, 0), np.float32),
        obstacles,
        solids.parts,
        pixel_map(scene.camera, solids.camera).astype(np.float32),
        _printed_parts(spec.style, projection, size),
        *_moving_parts(scene.movement, projection, size, spec.appearance.is_mirrored),
        scene.relief.height,
        scene.to_relief,
    )


@lru_cache(maxsize=16)
def _solids_on_the_plate(scene: Scene) -> Solids:
    camera = plate_camera(scene, _DETAIL)
    return Solids(_solids_seen_by(camera, scene), camera)


def _solids_seen_by(camera: Camera, scene: Scene) -> Array:
    """Return where a camera sees the housing and where the face. Fittings and the setting are 0, and hide both."""
    meshes = [mesh for mesh, _ in opaque_solids(scene)]
    groups = {Part.HOUSING: meshes[:_CASE_SOLIDS], Part.FACE: [face_mesh(scene.housing)], 0: meshes[_CASE_SOLIDS:]}
    parts = np.zeros(camera.size[::-1], np.uint8)
    heights = np.full(parts.shape, NOTHING)
    for part, group in groups.items():
        before = heights.copy()
        raise_heights(heights, np.concatenate([np.empty((0, 3, 3)), *(mesh.corners for mesh in group)]), camera.matrix)
        parts[heights > before] = part
    return parts


def _printed_parts(style: Style, projection: Projection, size: tuple[int, int]) -> Array:
    """Return what each pixel shows if it shows the face: a scale, a drum or just the face."""
    parts = np.full(size[::-1], Part.FACE, np.uint16)
    for part, place, outline in _printed_outlines(style):
        # OpenCV's first pixel has its centre at 0.
        corners = np.round((projection.project(outline) - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
        cv2.fillPoly(parts, [corners], (part + (place << _PLACE_SHIFT),), shift=_FRACTION_BITS)
    return parts


def _printed_outlines(style: Style) -> Iterator[tuple[Part, int, Array]]:
    for place, dial in enumerate(style.dials):
        if (window := window_of(dial)) is not None:
            yield Part.DRUM, place, window
        elif dial.is_printed:
            yield from ((Part.SCALE, place, outline) for outline in scale_outlines(style, dial))


def _moving_parts(
    movement: Movement, projection: Projection, size: tuple[int, int], is_mirrored: bool
) -> tuple[Array, Array, Array]:
    """Return the `slot` of what pointers and hubs cover, and for each slot the part that shows and its height."""
    triangles = projection.project_solid(movement.corners.reshape(-1, 3)).reshape(-1, 3, 2)
    owners = np.arange(len(movement.materials))
    is_owned = (movement.owner[:, None] == owners).astype(float)
    # A mirror turns every triangle's back to the camera.
    covered = rasterise(np.ascontiguousarray(triangles[:, ::-1]) if is_mirrored else triangles, size, is_owned)
    codes = np.append(Part.POINTER + (owners[:-1] << _PLACE_SHIFT), Part.HUB)
    parts = np.where(covered.alpha >= 0.5, codes[covered.color.argmax(axis=1)], 0)
    return covered.slot, parts, movement.corners[covered.first, 0, 2]


@kernel
def _fill_mask(
    mask: Array,
    number: int,
    to_plain: Array,
    distortion: Array,
    obstacles: Array,
    solids: Array,
    to_solids: Array,
    printed: Array,
    slot: Array,
    moving: Array,
    moving_heights: Array,
    relief: Array,
    to_relief: Array,
) -> None:
    """Follow each pixel back through the lens, and find what lies in front there."""
    rows, columns = printed.shape
    xs, ys = np.empty(columns, np.float32), np.empty(columns, np.float32)
    on_solids = np.empty(columns, np.uint32)
    all_solids = solids.ravel()
    for row in range(rows):
        _trace_row(xs, ys, row, to_plain, distortion, obstacles.shape[1], obstacles.shape[0])
        _index_row(on_solids, xs, ys, to_solids, solids.shape[1], solids.shape[0])
        for column in range(columns):
            code = np.int64(all_solids[on_solids[column]])
            if code == _FACE:
                code = printed[row, column]
            elif code > _FACE:  # the solids have parts that a mask leaves out
                code = np.int64(0)
            index = slot[row, column] - 1
            if index >= 0 and moving[index] > 0:
                nearest_solid = solid_height(relief, to_relief, xs[column], ys[column])
                if nearest_solid <= moving_heights[index] * HEIGHT_LEVELS:
                    code = moving[index]
            if code and not obstacles[int(ys[column]), int(xs[column])]:
                mask[row, column, 0] = number
                mask[row, column, 1] = code & 0xFF
                mask[row, column, 2] = code >> _PLACE_SHIFT


@kernel
def _trace_row(xs: Array, ys: Array, row: int, to_plain: Array, distortion: Array, columns: int, rows: int) -> None:
    """Find where each pixel of a row lies in the picture before the lens, which has so many columns and rows."""
    strength, middle_x, middle_y = distortion[0], distortion[1], distortion[2]
    (x_across, x_down, x_start), (y_across, y_down, y_start), (w_across, w_down, w_start) = to_plain
    last_x, last_y = np.float32(columns - 0.01), np.float32(rows - 0.01)
    for column in range(len(xs)):
        across, down = np.float32(column + 0.5) - middle_x, np.float32(row + 0.5) - middle_y
        shrink = _ONE / (_ONE + strength * (across * across + down * down))
        across, down = across * shrink + middle_x, down * shrink + middle_y
        nearness = _ONE / (w_across * across + w_down * down + w_start)
        xs[column] = min(max((x_across * across + x_down * down + x_start) * nearness, _ZERO), last_x)
        ys[column] = min(max((y_across * across + y_down * down + y_start) * nearness, _ZERO), last_y)


@kernel
def _index_row(indices: Array, xs: Array, ys: Array, affine: Array, width: int, height: int) -> None:
    """Find which pixel of another picture each point lies in, counting along its rows."""
    (x_across, x_down, x_start), (y_across, y_down, y_start) = affine
    for point in range(len(xs)):
        column = int(x_across * xs[point] + x_down * ys[point] + x_start)
        row = int(y_across * xs[point] + y_down * ys[point] + y_start)
        indices[point] = min(max(row, 0), height - 1) * width + min(max(column, 0), width - 1)
