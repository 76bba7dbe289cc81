"""Define the patch, which code that has no Skia needs too."""

from typing import Literal, NamedTuple

TEXT_MARGIN = 0.15  # a patch is larger than its text by this share of the text's height


class Patch(NamedTuple):
    """A rectangle of print that a reader needs, which is later looked for in the finished picture."""

    kind: Literal["numeral", "unit", "marks", "drum"]
    x: float
    y: float
    width: float
    height: float
    turn_deg: float  # clockwise
    detail: float  # the length across it that must be resolved: one character, or one division
    value: float = 0.0  # where on its scale it lies. On a ring of hours, that is the hour hand's minutes
    dial: int = 0  # which of the style's dials it belongs to

    def placed(self, centre: tuple[float, float], size: float, dial: int) -> "Patch":
        """Return the patch of a dial that was laid out about the origin, once that dial has its place and size."""
        x, y = centre[0] + size * self.x, centre[1] + size * self.y
        width, height, detail = size * self.width, size * self.height, size * self.detail
        return Patch(self.kind, x, y, width, height, self.turn_deg, detail, self.value, dial)
