"""Turn the paths that a user gives into pictures to read: photographs, the files of folders, and frames of videos."""

import io
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from PIL import ExifTags, Image

from dialforge.common import pictures
from dialforge.common.errors import BadItem, InputError
from dialforge.reader import video
from dialforge.reader.reading import PhotoReading

EVERY_S = 1.0


class Capture(NamedTuple):
    """One picture, upright and in RGB, or the reason why it cannot be opened."""

    path: Path
    picture: Image.Image | None
    problem: str | None = None
    time_s: float | None = None  # from the start of a video
    taken: datetime | None = None  # by the camera's own clock

    def reading(self, status: str, **fields: Any) -> PhotoReading:
        """Return a reading that says where and when this picture is from."""
        taken = self.taken.isoformat() if self.taken else None
        return PhotoReading(str(self.path), status, time_s=self.time_s, taken=taken, **fields)


def captures_in(
    paths: Iterable[Path], every_s: float = EVERY_S, skipped_folder: Path | None = None
) -> Iterator[Capture]:
    """Yield the pictures of files and folders in turn. What cannot be opened is yielded too, with its problem.

    A subfolder that is `skipped_folder`, such as the one that drawings go to, is passed over.
    """
    if not 0 <= every_s < math.inf:
        raise InputError("--every must be a number of seconds.")
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
        if skipped_folder and path.resolve() in skipped_folder.resolve().parents:
            files = [file for file in files if not file.resolve().is_relative_to(skipped_folder.resolve())]
        if not files:
            yield Capture(path, None, "the folder holds no photograph or video")
        for file in files:
            try:
                yield from _captures_of(file, every_s)
            except BadItem as problem:
                yield Capture(file, None, str(problem))


def is_one_picture(path: Path) -> bool:
    """Return whether a path is neither a folder nor a video."""
    return not path.is_dir() and _suffix_of(path) not in video.SUFFIXES


def _suffix_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _files_in(folder: Path) -> list[Path]:
    """Return the photographs and videos of a folder and its subfolders by name, without hidden ones."""
    return sorted(
        path
        for path in folder.rglob("*")
        if _suffix_of(path) in (*pictures.SUFFIXES, *video.SUFFIXES)
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def _captures_of(file: Path, every_s: float) -> Iterator[Capture]:
    if not file.exists():
        raise BadItem("there is no such file")
    if _suffix_of(file) in video.SUFFIXES and file.is_file():
        for frame in video.frames_of(file, every_s):
            yield Capture(file, frame.picture, frame.problem, frame.time_s)
    else:
        yield capture_of_file(file, pictures.read_photo(file))


def capture_of_file(path: Path, content: bytes) -> Capture:
    """Decode a photograph, or raise `BadItem`."""
    return Capture(path, pictures.decode(content).image, taken=_time_taken(content))


def _time_taken(content: bytes) -> datetime | None:
    """Return when a photograph's EXIF says that it was taken, with its time zone if it has one."""
    # A camera whose clock was never set writes zeros or blanks.
    with suppress(KeyError, ValueError, TypeError, OSError, SyntaxError):
        tags = Image.open(io.BytesIO(content)).getexif().get_ifd(ExifTags.IFD.Exif)
        taken = datetime.strptime(tags[ExifTags.Base.DateTimeOriginal].strip("\0 "), "%Y:%m:%d %H:%M:%S")
        with suppress(KeyError, ValueError):
            taken = taken.replace(tzinfo=datetime.strptime(tags[ExifTags.Base.OffsetTimeOriginal], "%z").tzinfo)
        return taken
    return None
