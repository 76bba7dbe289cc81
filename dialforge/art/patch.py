"""Define the patch, which code that has no Skia needs too."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from dialforge.common.arrays import Array

TEXT_MARGIN = 0.15  # a patch is larger than its text by this share of the text's height
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


class Patch(NamedTuple):
    """A rectangle of print that is later looked for in the finished picture."""

    # A reader needs all but a coarser dial's `caption`, a compass's `letter`, and a second scale's `other_numeral`.
    kind: Literal["numeral", "other_numeral", "unit", "caption", "letter", "marks", "drum"]
    x: float
    y: float
    width: float
    height: float
    turn_deg: float  # clockwise
    detail: float  # the length across it that must be resolved: one character, or one division
    value: float = 0.0  # where on its scale it lies. On a ring of hours, that is the hour hand's minutes
    dial: int = 0  # which of the style's dials it belongs to
    text: str = ""  # of a numeral, a unit, a caption or a letter

    def placed(self, centre: tuple[float, float], size: float, dial: int) -> "Patch":
        """Return the patch of a dial that was laid out about the origin, once that dial has its place and size."""
        x, y = centre[0] + size * self.x, centre[1] + size * self.y
        width, height, detail = size * self.width, size * self.height, size * self.detail
        return Patch(self.kind, x, y, width, height, self.turn_deg, detail, self.value, dial, self.text)


def corners_of(patches: Sequence[Patch]) -> Array:
    """Return the four corners of each patch on the face, anticlockwise from its own bottom left."""
    boxes = np.array([(patch.x, patch.y, patch.width, patch.height, patch.turn_deg) for patch in patches])
    x, y, width, height, turn_deg = boxes.reshape(-1, 5).T[..., None]
    across, up = _CORNERS[:, 0] * width, _CORNERS[:, 1] * height
    cos, sin = np.cos(np.radians(turn_deg)), np.sin(np.radians(turn_deg))
    return np.stack([x + across * cos + up * sin, y + up * cos - across * sin], axis=-1)
