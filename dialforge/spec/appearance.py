"""Appearance: how an instrument was photographed."""

import math
from dataclasses import dataclass
from typing import Literal

from dialforge.spec.light import Light
from dialforge.spec.material import Color
from dialforge.spec.place import Shot
from dialforge.spec.style import Part

Point = tuple[float, float]
BackdropKind = Literal["white", "plain", "sky", "street", "foliage", "clutter", "photo"]
ObstacleKind = Literal["bar", "cable", "branch", "finger", "tag", "sheet"]
ShadeKind = Literal["edge", "bars", "dapple"]

# How far a frame may stray from its plate's view. The plate's margin is sized to cover these.
MAX_FRAME_TURN_DEG = 2.0
MAX_FRAME_SHIFT = 0.025
MAX_FRAME_ZOOM = 1.08
SENSOR_MM = 36.0  # the longer side of the sensor that focal lengths are given for
SEVERITY_BUCKETS = ("mild", "moderate", "hard")


@dataclass(frozen=True)
class Setting:
    """What stands around the instrument."""

    name: str
    parts: tuple[Part, ...]
    is_open: bool = False  # each frame has its own backdrop, wherever no solid is
    is_vacant: bool = False  # the instrument is not there


@dataclass(frozen=True)
class Pose:
    """Where the camera stands, and its lens."""

    yaw_deg: float  # positive: the camera stands to the right
    pitch_deg: float  # positive: the camera looks down
    roll_deg: float  # positive: the dial appears turned clockwise
    distance: float  # 1: the case just fills the frame's shorter side; 2: it fills half
    focal_mm: float  # on a 36 mm sensor
    offset_x: float  # 1: the case touches the frame's right edge
    offset_y: float  # 1: it touches the bottom edge

    @property
    def tilt_deg(self) -> float:
        """The angle between the line of sight and the dial's axis."""
        return math.degrees(math.acos(math.cos(math.radians(self.yaw_deg)) * math.cos(math.radians(self.pitch_deg))))


@dataclass(frozen=True)
class Framing:
    """An exact 2D change of view about the frame's centre. Shifts are shares of the longer side."""

    zoom: float = 1.0
    turn_deg: float = 0.0
    shift_x: float = 0.0
    shift_y: float = 0.0


@dataclass(frozen=True)
class Grade:
    """The camera's exposure, and what its software does to the colours."""

    exposure_ev: float = 0.0
    color_temp_k: float = 6500.0
    contrast: float = 1.0
    vignette: float = 0.0
    saturation: float = 1.0
    tint: float = 0.0  # positive: green; negative: magenta
    haze: float = 0.0  # how far black is lifted towards white
    sharpening: float = 0.0


@dataclass(frozen=True)
class Lens:
    """What happens to the whole picture. It is zoomed just enough to leave no corner empty."""

    turn_deg: float = 0.0
    stretch: float = 0.0  # the logarithm of the factor on width against height
    shear: float = 0.0
    keystone: Point = (0.0, 0.0)  # by what share the right and the bottom edge shrink
    distortion: float = 0.0  # by what share the corners move out; negative: barrel
    crop: Point = (0.0, 0.0)  # the share of the dial cut off at the right and the bottom; negative: left and top
    mirrored: bool = False


@dataclass(frozen=True)
class Backdrop:
    """What shows beyond an open setting."""

    kind: BackdropKind
    seed: int
    file: str | None = None


@dataclass(frozen=True)
class Obstacle:
    """Something between the camera and the dial. It passes `distance` from the dial's middle, in dial radii."""

    kind: ObstacleKind
    distance: float
    turn_deg: float
    width: float
    color: Color
    blur: float
    seed: int


@dataclass(frozen=True)
class Shade:
    """The shadow of something out of view."""

    kind: ShadeKind
    depth: float
    softness: float
    seed: int


@dataclass(frozen=True)
class Film:
    """What shows on the glass, each from 0 to 1."""

    seed: int
    condensation: float = 0.0
    reflections: float = 0.0


@dataclass(frozen=True)
class Blur:
    amount: float = 0.0  # 1: a disc whose radius is 1% of the shorter side, or a streak 3% long
    motion_deg: float | None = None  # None: defocus

    def radius_px(self, size: tuple[int, int]) -> float:
        """Return how far a point is smeared to either side, in a picture of this size."""
        return self.amount * min(size) * (0.01 if self.motion_deg is None else 0.015)


@dataclass(frozen=True)
class Sensor:
    noise: float = 0.0
    seed: int = 0
    jpeg_quality: int | None = None  # None: PNG

    @property
    def noise_levels(self) -> float:
        """About the noise's standard deviation in the finished picture, of 255."""
        return 12.75 * self.noise


@dataclass(frozen=True)
class Stroke:
    """A stray line. Its ends and width are shares of the canvas."""

    start: Point
    end: Point
    width: float
    color: Color


@dataclass(frozen=True)
class Shadow:
    """A darker copy of a hand, moved by so many dial radii."""

    pointer: int
    offset: Point
    opacity: float


@dataclass(frozen=True)
class Flat:
    """What SynClock has in place of a setting, a camera and a light."""

    background: Color
    corners: tuple[Point, ...] = ((0, 0), (1, 0), (1, 1), (0, 1))  # where the canvas's corners go, from the top left
    shadows: tuple[Shadow, ...] = ()
    strokes: tuple[Stroke, ...] = ()
    gain: Color = (1.0, 1.0, 1.0)
    downscale: float = 1.0


@dataclass(frozen=True)
class EffectData:
    """The data of an effect that has no field of its own in an Appearance."""

    name: str
    json: str


@dataclass(frozen=True)
class Appearance:
    """How an instrument was photographed. Its setting, pose and light are traced, and each frame adds the rest."""

    setting: Setting
    pose: Pose
    light: Light
    framing: Framing = Framing()
    grade: Grade = Grade()
    blur: Blur = Blur()
    sensor: Sensor = Sensor()
    second_hand_deg: float = 0.0
    decoy_deg: float = 0.0  # on a gauge, 360 stands for its whole sweep
    flat: Flat | None = None
    lens: Lens | None = None
    backdrop: Backdrop | None = None
    obstacles: tuple[Obstacle, ...] = ()
    shade: Shade | None = None
    film: Film | None = None
    effects: tuple[EffectData, ...] = ()
    shot: Shot | None = None  # of a whole scene. Its setting and its pose then only describe it

    @property
    def roll_deg(self) -> float:
        """How far the dial is turned clockwise, before any mirroring."""
        return self.pose.roll_deg + self.framing.turn_deg + (self.lens.turn_deg if self.lens else 0.0)

    @property
    def is_mirrored(self) -> bool:
        return bool(self.lens and self.lens.mirrored)
