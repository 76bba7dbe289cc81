"""The colours and the surfaces of things. Colours are linear RGB."""

from dataclasses import dataclass
from typing import Literal

Color = tuple[float, float, float]
Decal = Literal["dial", "clock", "display", "sign"]  # a pattern that covers a part's front once
Pattern = Literal[
    "none", "plaster", "concrete", "brick", "tiles", "planks", "wood", "stripes", "worn", "blotches", "stone", "carved",
    "marble", Decal
]  # fmt: skip


@dataclass(frozen=True)
class Material:
    """The surface of a solid."""

    color: Color
    roughness: float = 0.5
    metallic: float = 0.0
    pattern: Pattern = "none"
    accent: Color = (0.0, 0.0, 0.0)  # the pattern's second colour
    repeat: float = 1.0  # the length after which the pattern repeats
    seed: int = 0
    unlit: bool = False  # it shows its own colour whatever the light: ink on a page, or a lit display
