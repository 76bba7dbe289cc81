"""Define the pinhole camera that both Blender engines and all labels share."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dialforge.art.outlines import outline_points
from dialforge.common.arrays import Array
from dialforge.common.space import axes_of_view, direction_to_viewer, picture_turn
from dialforge.engines.geometry.solids import bezel_rings
from dialforge.spec.appearance import MAX_FRAME_SHIFT, MAX_FRAME_TURN_DEG, SENSOR_MM, Framing
from dialforge.spec.place import Mount, View
from dialforge.spec.spec import Scene, Spec
from dialforge.spec.style import Housing

NEAR_CLIP = 0.05  # a camera sees nothing nearer than this
Box = tuple[float, float, float, float]  # left, top, right and bottom
Window = tuple[int, int, int, int]  # a box of whole pixels


@dataclass(frozen=True, eq=False)
class Camera:
    """A pinhole camera. Pixels count from the picture's top left corner, so the first one's centre is (0.5, 0.5)."""

    position: Array
    axes: Array  # rows: the picture's right, its down, and the line of sight
    focal_px: float
    centre: tuple[float, float]  # where the line of sight meets the picture
    size: tuple[int, int]

    @cached_property
    def matrix(self) -> Array:
        """The 3x4 map from the dial's space to pixels."""
        lens = np.array([[self.focal_px, 0, self.centre[0]], [0, self.focal_px, self.centre[1]], [0, 0, 1]])
        matrix: Array = lens @ np.column_stack([self.axes, -self.axes @ self.position])
        return matrix

    @cached_property
    def homography(self) -> Array:
        """The 3x3 map from the face's plane to pixels."""
        homography: Array = self.matrix[:, [0, 1, 3]] / self.matrix[2, 3]
        return homography

    @cached_property
    def distance(self) -> float:
        """How far the camera is from the dial's middle."""
        return float(np.linalg.norm(self.position))

    @property
    def dial_radius_px(self) -> float:
        """How many pixels the dial's radius spans when it is seen head on."""
        return self.focal_px / self.distance

    def project(self, points: Array) -> Array:
        """Return the pixels of 3D points."""
        projected = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        pixels: Array = projected[..., :2] / projected[..., 2:]
        return pixels

    def project_face(self, points: Array) -> Array:
        """Return the pixels of 2D points on the face."""
        projected = points @ self.homography[:, :2].T + self.homography[:, 2]
        pixels: Array = projected[..., :2] / projected[..., 2:]
        return pixels

    def rays(self, detail: int = 1) -> Array:
        """Return the line of sight through each point of the picture. Each is one unit deep."""
        xs, ys = (
            ((np.arange(side * detail, dtype=np.float32) + 0.5) / detail - middle) / self.focal_px
            for side, middle in zip(self.size, self.centre, strict=True)
        )
        right, down, ahead = self.axes.astype(np.float32)
        rays: Array = xs[:, None] * right + (ys[:, None] * down + ahead)[:, None]
        return rays

    def transformed(self, zoom: float, turn_deg: float, shift: tuple[float, float], size: tuple[int, int]) -> "Camera":
        """Return the camera whose picture is this one's, zoomed and turned clockwise about its middle, and shifted."""
        turn = picture_turn(turn_deg)
        from_middle = np.array(self.centre) - np.array(self.size) / 2
        x, y = zoom * turn[:2, :2] @ from_middle + np.array(size) / 2 + shift
        return Camera(self.position, turn @ self.axes, self.focal_px * zoom, (float(x), float(y)), size)

    def cropped(self, window: Window, shrink: int) -> "Camera":
        """Return the camera that sees just a window of this one's picture, with pixels `shrink` times as wide."""
        left, top, right, bottom = window
        centre = (self.centre[0] - left) / shrink, (self.centre[1] - top) / shrink
        size = math.ceil((right - left) / shrink), math.ceil((bottom - top) / shrink)
        return Camera(self.position, self.axes, self.focal_px / shrink, centre, size)

    def seen_from(self, mount: Mount) -> "Camera":
        """Return this camera of a place in the space of one of its dials."""
        position = (self.position - mount.position) @ mount.turn / mount.radius
        return Camera(position, self.axes @ mount.turn, self.focal_px, self.centre, self.size)

    def box_of(self, housing: Housing) -> Box:
        """Return the box around the dial with its bezel."""
        return box_around(self.project(bezel_hull(housing)))

    def pixel_window(self, box: Box, margin: float = 0.0) -> Window:
        """Return the box of whole pixels that covers a box and its margin, as far as the picture reaches."""
        left, top = max(0, math.floor(box[0] - margin)), max(0, math.floor(box[1] - margin))
        right, bottom = min(self.size[0], math.ceil(box[2] + margin)), min(self.size[1], math.ceil(box[3] + margin))
        return left, top, right, bottom


def box_around(pixels: Array) -> Box:
    """Return the smallest box that holds these points."""
    x, y = np.ascontiguousarray(pixels.T)  # NumPy reduces long rows far faster than long columns
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


@lru_cache(maxsize=64)
def bezel_hull(housing: Housing) -> Array:
    """Return enough of the bezel's points to find its box in any view."""
    return bezel_rings(housing)[::2, ::2].reshape(-1, 3).copy()


@lru_cache(maxsize=64)
def scene_camera(scene: Scene) -> Camera:
    """Return the camera that a scene's pose gives, before a frame's own reframing."""
    pose = scene.pose
    housing = scene.housing
    width, height = scene.size
    case = outline_points(housing.case, housing.bezel_width)
    target = np.append((case.min(axis=0) + case.max(axis=0)) / 2, 0.0)
    focal_px = pose.focal_mm / SENSOR_MM * max(width, height)
    # At distance 1 a ball as wide as the case just fills the frame, whatever the lens and the angle.
    radius = float((case - target[:2]).max())
    reach = radius * math.hypot(1, pose.distance * focal_px / (min(width, height) / 2))
    axes = axes_of_view(pose.yaw_deg, pose.pitch_deg, pose.roll_deg)
    position = target + reach * direction_to_viewer(pose.yaw_deg, pose.pitch_deg)

    left, top, right_edge, bottom = Camera(position, axes, focal_px, (0.0, 0.0), scene.size).box_of(housing)
    centre = _shift_to(pose.offset_x, left, right_edge, width), _shift_to(pose.offset_y, top, bottom, height)
    return Camera(position, axes, focal_px, centre, scene.size)


def _shift_to(offset: float, low: float, high: float, side: int) -> float:
    """Return the shift that centres a span on a side of the picture at offset 0, and takes it to the edge at 1."""
    room = max(0.0, side - high + low)
    return (side - low - high + offset * room) / 2


def view_camera(view: View, detail: float = 1.0) -> Camera:
    """Return the camera that traces a view of a place, at `detail` times the resolution of its pictures."""
    width, height = (math.ceil(side * detail) for side in view.traced_size)
    viewpoint = view.viewpoint
    centre = width / 2, height / 2
    return Camera(viewpoint.position, viewpoint.axes, viewpoint.focal_px * detail, centre, (width, height))


def framed(camera: Camera, spec: Spec) -> Camera:
    """Return a camera with the zoom, the turn and the shift of a Spec's own picture."""
    framing = spec.appearance.framing
    shift = (framing.shift_x * max(spec.size), framing.shift_y * max(spec.size))
    return camera.transformed(framing.zoom, framing.turn_deg, shift, spec.size)


def frame_camera(spec: Spec) -> Camera:
    """Return the camera of a Spec's own picture, in the space of its dial. A place with no dial keeps its own."""
    shot = spec.appearance.shot
    if shot is None:
        return framed(scene_camera(spec.scene), spec)
    camera = framed(view_camera(shot.view), spec)
    return camera if shot.layer is None else camera.seen_from(shot.view.instrument(shot.layer).mount)


def plate_camera(scene: Scene, detail: float) -> Camera:
    """Return the scene's camera with a margin for reframing, at `detail` times the frame's resolution."""
    for_shifts = MAX_FRAME_SHIFT * 1.04  # a diagonal shift reaches a little further once it is turned
    for_turns = math.sin(math.radians(MAX_FRAME_TURN_DEG)) / 2
    margin = math.ceil(max(scene.size) * (for_shifts + for_turns)) + 1
    width, height = (math.ceil((side + 2 * margin) * detail) for side in scene.size)
    return scene_camera(scene).transformed(detail, 0.0, (0.0, 0.0), (width, height))


def fits_plate(framing: Framing) -> bool:
    """Return whether a frame with this framing stays within its plate's margin."""
    shift = max(abs(framing.shift_x), abs(framing.shift_y))
    return framing.zoom >= 1 and abs(framing.turn_deg) <= MAX_FRAME_TURN_DEG and shift <= MAX_FRAME_SHIFT


def pixel_map(source: Camera, target: Camera) -> Array:
    """Return the 2x3 map from one camera's pixels to another's. They must stand in one place and look one way."""
    affine: Array = (target.matrix[:, :3] @ np.linalg.inv(source.matrix[:, :3]))[:2]
    return affine
