"""`dialforge.Reader`, and the choice of what reads a user's pictures."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from PIL import Image, ImageOps

from dialforge.common import pictures
from dialforge.common.errors import BadItem, InputError
from dialforge.reader.captures import EVERY_S, Capture, capture_of_file, captures_in, time_taken
from dialforge.reader.full_reader import FullReader
from dialforge.reader.networks.weights import find_full_reader
from dialforge.reader.reading import PhotoReading, Result
from dialforge.reader.request import Request, parse_box
from dialforge.reader.sight import Networks
from dialforge.runtime.machine import DeviceChoice

_IN_MEMORY = Path("<image>")


class CaptureReader(Protocol):
    """Anything that reads pictures for `read`."""

    def read_capture(self, capture: Capture, request: Request) -> list[Result]:
        """Return at least one result, even for a picture that cannot be opened."""


def open_reader(
    model: str | None,
    profile: Path | None = None,
    earlier: Iterable[PhotoReading] = (),
    processor: Mapping[str, object] | None = None,
    device: DeviceChoice = "auto",
    dtype: str = "auto",
) -> CaptureReader:
    """Return what reads with a model, or with the bundled reader. A profile's readings go on from `earlier` ones."""
    folder = find_full_reader(model)
    if not folder:
        from dialforge.models.model_source import find_model
        from dialforge.models.read_photos import OneDialReader

        if profile:
            raise InputError(f"--profile needs a full reader, and --model {model} is none. Leave out --model.")
        return OneDialReader(find_model(model or "", processor or {}, dtype), device)
    if processor or device == "gpu" or dtype not in ("auto", "float32"):
        raise InputError("This reader runs on the CPU in float32. Leave out --processor, --device and --dtype.")
    if not profile:
        return FullReader(Networks(folder))
    from dialforge.reader.profiles.profile import load_profile
    from dialforge.reader.profiles.profile_reader import ProfileReader

    return ProfileReader(Networks(folder), load_profile(profile), earlier)


class Reader:
    """Reads clocks and gauges in photographs.

    Without a `model`, it uses the reader that comes with dialforge. With a `profile`, it reads that file's instruments.

        reading, *others = dialforge.Reader().read("boiler.jpg", unit="bar")
        if reading.status == "ok":
            print(reading.value, reading.unit, reading.confidence)
    """

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, profile: str | os.PathLike[str] | None = None
    ) -> None:
        self._reader = open_reader(None if model is None else os.fspath(model), Path(profile) if profile else None)

    def read(
        self,
        image: "str | os.PathLike[str] | bytes | Image.Image | np.ndarray[Any, Any]",
        *,
        instrument: str | None = None,
        unit: str | None = None,
        min: float | None = None,
        max: float | None = None,
        box: Sequence[float] | None = None,
        min_confidence: float | None = None,
        every: float = EVERY_S,
    ) -> list[PhotoReading]:
        """Return the readings of a picture, most prominent first. The keywords are the flags of `dialforge read`.

        The picture is a path, a file's bytes, a Pillow image, or an array of bytes in RGB or grey.
        The list is never empty: a picture with no instrument, or a damaged one, gives one reading that says so.
        A folder or a video gives the readings of all its pictures in turn.
        """
        corners = None if box is None else parse_box(box)
        request = Request(instrument, (unit or "").strip() or None, min, max, corners, min_confidence, every_one=True)
        captures = captures_in([Path(image)], every) if isinstance(image, str | os.PathLike) else [_capture_of(image)]
        return [result.reading for capture in captures for result in self._reader.read_capture(capture, request)]


def _capture_of(image: object) -> Capture:
    if isinstance(image, bytes | bytearray):
        try:
            return capture_of_file(_IN_MEMORY, bytes(image))
        except BadItem as problem:
            return Capture(_IN_MEMORY, None, str(problem))
    if isinstance(image, np.ndarray):
        if image.dtype != np.uint8 or image.shape[2:] not in ((), (3,), (4,)) or image.ndim < 2:
            raise InputError(f"An array must hold uint8 by row, column and colour, not {image.dtype} in {image.shape}.")
        image = Image.fromarray(image)
    if not isinstance(image, Image.Image):
        raise InputError(f"A picture is a path, bytes, a Pillow image or an array, not {type(image).__name__}.")
    if not all(image.size):
        return Capture(_IN_MEMORY, None, "the picture has no pixels")
    try:
        return Capture(_IN_MEMORY, pictures.in_rgb(ImageOps.exif_transpose(image)), taken=time_taken(image))
    except OSError as fault:
        # Pillow decodes a file only now.
        return Capture(_IN_MEMORY, None, f"the picture is damaged: {fault}")
