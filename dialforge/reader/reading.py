"""The results of reading a picture."""

from typing import NamedTuple

from dialforge.reader.finding import Finding

Box = tuple[float, float, float, float]  # left, top, right and bottom, in pixels


class PhotoReading(NamedTuple):
    """What was read of one quantity in one picture. Its fields are the keys of `read --json`."""

    image: str
    status: str  # ok, no_dial, unreadable, or error for a picture that cannot be opened
    value: float | None = None
    answer: str | None = None
    unit: str | None = None
    confidence: float | None = None
    detail: str | None = None  # why there is no value, or what was assumed to get it
    instrument: str | None = None
    box: Box | None = None
    scale_min: float | None = None
    scale_max: float | None = None
    time_s: float | None = None  # from the start of a video
    taken: str | None = None  # when a photograph was taken, in ISO 8601
    name: str | None = None  # the instrument's, in a profile

    @property
    def where(self) -> str:
        """The file, and the moment in it if it is a video."""
        return self.image if self.time_s is None else f"{self.image} at {self.time_s:.10g} s"

    @property
    def text(self) -> str:
        """The answer with its unit, or else the status."""
        return " ".join(filter(None, (self.answer, self.unit))) if self.status == "ok" else self.status


class Result(NamedTuple):
    """A reading, and what the full reader found on the way to it."""

    reading: PhotoReading
    finding: Finding | None = None
