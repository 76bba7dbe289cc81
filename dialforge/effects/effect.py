"""What an effect must know, and what it is given to sample from and to paint on."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from dialforge.common.arrays import Array
from dialforge.common.fields import Model
from dialforge.common.streams import Stream
from dialforge.spec.appearance import BackdropKind
from dialforge.spec.spec import Spec

Keys = TypeVar("Keys", bound=Model)
Data = TypeVar("Data")


class Situation(NamedTuple):
    """What an effect may know of the row that it is sampled for. It never learns the state."""

    ease: float  # 0: the recipe's whole range. It rises to 1, the mildest values, while a row cannot be read
    has_glass: bool
    is_jpeg: bool
    backdrops: Mapping[BackdropKind, float] | None = None  # what may lie beyond an open setting
    photographs: Sequence[str] = ()  # the user's backgrounds that this row may have


class LightCanvas(Protocol):
    """The light of one frame, before the camera exposes it.

    Each context gives a Skia canvas whose unit is the dial's radius, and whose colours are linear.
    """

    spec: Spec
    radiance: Array  # linear RGB, in which white paper on the face is about 1. An effect may replace it

    def over_the_dial(self) -> AbstractContextManager[Any]:
        """Paint over the whole picture, about the middle of the face, or of the picture if it is a whole scene."""

    def on_the_glass(self) -> AbstractContextManager[Any]:
        """Paint on the glass, about the pivot. What lies beyond the glass is cut off."""

    def in_front(self) -> AbstractContextManager[Any]:
        """Paint as `over_the_dial` does, and count what the paint covers as hidden."""

    def fill_gaps(self, backdrop: Array, brightness: float, is_blown_out: bool) -> None:
        """Show float32 RGBA wherever an open setting has no solid. Its longer side is stretched to the frame's."""


class NoKeys(Model):
    """The keys of an effect that a recipe cannot set."""


class Effect(ABC, Generic[Keys, Data]):
    """One thing that happens to a picture, with its recipe keys, its own random stream, its data and its painting.

    Painting must move nothing, since the labels are computed and not measured.
    """

    name: ClassVar[str]  # of its random stream, and of its data in an `Appearance`
    keys: type[Keys]  # what it adds to a recipe's `appearance`. Their defaults must turn a new effect off
    data: type[Data]  # a frozen dataclass
    follows: ClassVar[Literal["pose", "light"]]  # the members of a pair differ in it when they differ in this factor
    # In a whole scene it paints behind all layers, on each instrument's glass, or else over the picture.
    where: ClassVar[Literal["behind", "glass", "picture"]] = "picture"
    survives_repainting: ClassVar[bool] = True  # False: an engine that repaints gets a picture without it

    @abstractmethod
    def sample(self, keys: Keys, situation: Situation, stream: Stream) -> Data | None:
        """Sample one frame's data, or return None if this frame goes without the effect."""

    def paint_light(self, data: Data, canvas: LightCanvas) -> None:
        """Change the light, before the camera exposes it."""

    def paint_picture(self, data: Data, pixels: Array) -> Array:
        """Return the exposed 8-bit RGB picture with the effect. Its legibility is checked afterwards."""
        return pixels

    def severity(self, data: Data) -> float:
        """Return what the effect adds to a row's `illum_severity`."""
        return 0.0

    def shared(self, anchors: Data | None, own: Data | None) -> Data | None:
        """Return a member's data in a pair that does not vary the factor in `follows`. That is usually the anchor's."""
        return anchors

    def before_repainting(self, data: Data) -> Data | None:
        """Return the data for a picture that CtrlClock will repaint, or None to leave the effect out of it."""
        return data if self.survives_repainting else None
