"""A place is the surroundings of a whole scene: solids, a camera, a light, and layers that a picture may add.

A place has x to the right, y upwards and z towards the viewer. Its unit is about the radius of one of its dials.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.space import axes_of_view, rotation
from dialforge.spec.face import Font
from dialforge.spec.light import Light
from dialforge.spec.material import Color, Material
from dialforge.spec.style import Housing, Vector

SolidShape = Literal["box", "cylinder", "sphere", "torus", "lathe", "tube", "leaves"]
PrintKind = Literal["label", "page", "map", "picture", "package", "road_sign", "warning"]
# What shows where no solid is. A stand-in is a plain wall that only catches shadows for a photograph.
Beyond = Literal["hdri", "backdrop", "stand_in"]
ORIGIN = (0.0, 0.0, 0.0)
VIEW_MARGIN = 1.25  # a view is traced so much wider and higher than its pictures, which are crops of it
PAINTS = 3  # so many groups of props can be given another colour in each picture


@dataclass(frozen=True)
class Solid:
    """One shape. The round ones have z as their axis."""

    shape: SolidShape
    size: Vector  # of a lathe or a tube: factors on its `line`
    position: Vector = ORIGIN
    rotation_deg: Vector = ORIGIN
    line: tuple[tuple[float, ...], ...] = ()  # a lathe's radii and heights, or a tube's x, y, z and radii
    rounding: float = 0.0  # the radius of a box's edges or of a tube's bends, or the length of a leaf
    sides: int = 20  # of a round shape, which with 8 or fewer is a prism; or the number of leaves
    copies: int = 1
    every: Vector = ORIGIN  # the step from one copy to the next
    ring: float = 0.0  # the copies stand in a circle of this radius about the solid's own axis


@dataclass(frozen=True)
class Print:
    """A picture that covers the front of a prop once, in the two colours of its material."""

    kind: PrintKind
    font: Font
    seed: int = 0
    text: str = ""  # of a label, with a line break between its lines


@dataclass(frozen=True)
class Prop:
    """Solids of one material."""

    material: Material
    solids: tuple[Solid, ...]
    paint: int = 0  # from 1 to PAINTS: which of a picture's tints it gets
    print: Print | None = None
    is_soft: bool = False  # its solids melt into one, as the parts of a hand do


@dataclass(frozen=True)
class Mount:
    """Where an instrument is in a place."""

    position: Vector  # of the middle of its face
    rotation_deg: Vector
    radius: float  # of its dial

    @cached_property
    def turn(self) -> Array:
        """The matrix whose columns are the dial's right, its up and its axis."""
        return rotation(self.rotation_deg)

    def to_place(self, points: Array) -> Array:
        """Return where points of the dial's own space are in the place."""
        moved: Array = self.radius * points @ self.turn.T + self.position
        return moved


@dataclass(frozen=True)
class MountedHousing:
    """The traced part of an instrument in a place. Each picture gives it a face and pointers of its own."""

    family: str
    housing: Housing
    mount: Mount
    tag: Prop | None = None  # a plate with a label that names it


@dataclass(frozen=True)
class Layer:
    """Something that is traced apart from its place, with its shadow, so that a picture may have it or not."""

    props: tuple[Prop, ...]
    middle: Vector
    reach: Vector  # of the room that it takes up, from its middle along each axis
    instrument: MountedHousing | None = None
    is_look_alike: bool = False  # it could be taken for a dial

    def collides_with(self, other: "Layer") -> bool:
        """Return whether the two take up some of the same room, so that no picture can have both."""
        gaps = np.abs(np.subtract(self.middle, other.middle))
        return bool((gaps < np.add(self.reach, other.reach)).all())


@dataclass(frozen=True)
class Viewpoint:
    """The camera of a view. Its angles mean what a `Pose`'s do."""

    target: Vector  # what it looks at
    distance: float
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    focal_px: float

    @cached_property
    def axes(self) -> Array:
        """The picture's right, its down and the line of sight, as rows."""
        return axes_of_view(self.yaw_deg, self.pitch_deg, self.roll_deg)

    @cached_property
    def position(self) -> Array:
        position: Array = self.target - self.distance * self.axes[2]
        return position

    def look_at(self, points: Array) -> tuple[Array, Array]:
        """Return how many pixels points lie from the middle of the view, and how far they are ahead of the camera."""
        seen = (points - self.position) @ self.axes.T
        depths = seen[..., 2]
        return self.focal_px * seen[..., :2] / np.maximum(depths, 1e-3)[..., None], depths


@dataclass(frozen=True)
class View:
    """One place under one light, seen by one camera. It is traced once, into a plate that many pictures share."""

    place: str
    viewpoint: Viewpoint
    light: Light
    props: tuple[Prop, ...]
    layers: tuple[Layer, ...]
    size: tuple[int, int]  # of its pictures
    samples: int
    beyond: Beyond

    def __hash__(self) -> int:
        # A picture looks its view up several times, and hashing every solid would be slow.
        return hash(self.viewpoint)

    @property
    def traced_size(self) -> tuple[int, int]:
        return math.ceil(VIEW_MARGIN * self.size[0]), math.ceil(VIEW_MARGIN * self.size[1])

    @cached_property
    def fonts(self) -> set[Font]:
        """The fonts of all that is printed on its props and tags."""
        tags = (layer.instrument.tag for layer in self.layers if layer.instrument)
        props = (*self.props, *(prop for layer in self.layers for prop in layer.props), *tags)
        return {prop.print.font for prop in props if prop and prop.print}

    def instrument(self, layer: int) -> MountedHousing:
        """Return the instrument of a layer that has one."""
        instrument = self.layers[layer].instrument
        assert instrument
        return instrument


@dataclass(frozen=True)
class Shot:
    """What one picture makes of a view. The `Framing` of its appearance is the crop."""

    view: View
    layer: int | None  # of the instrument that is asked about. None: the picture has no instrument
    props: tuple[int, ...]  # the layers without an instrument that it has
    tints: tuple[Color, ...]  # a factor on the colour of each paint
    focus: float  # the distance that is sharp
    aperture: float  # the radius of the blur at the horizon, as a share of the picture's longer side

    def blur_px(self, distance: float, size: tuple[int, int]) -> float:
        """Return the radius of the blur at a distance from the camera."""
        return self.aperture * max(size) * abs(1 - self.focus / distance)
