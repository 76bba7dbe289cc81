"""The result of reading one picture."""

from typing import NamedTuple

Box = tuple[float, float, float, float]  # left, top, right and bottom, in pixels


class PhotoReading(NamedTuple):
    """What was read in one picture. Its fields are the keys of `read --json`."""

    image: str
    status: str  # ok, no_dial, unreadable, or error for a picture that cannot be opened
    value: float | None = None
    answer: str | None = None
    unit: str | None = None
    confidence: float | None = None
    detail: str | None = None  # why there is no value
    instrument: str | None = None
    box: Box | None = None
    scale_min: float | None = None
    scale_max: float | None = None
    time_s: float | None = None  # from the start of a video
    taken: str | None = None  # when a photograph was taken, in ISO 8601

    @property
    def where(self) -> str:
        """The file, and the moment in it if it is a video."""
        return self.image if self.time_s is None else f"{self.image} at {self.time_s:.10g} s"
