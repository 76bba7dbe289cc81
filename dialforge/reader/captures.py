"""Turn the paths that a user gives into pictures to read: photographs, the files of folders, and frames of videos."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image

from dialforge.common import pictures
from dialforge.common.errors import BadItem
from dialforge.reader import video

EVERY_S = 1.0


class Capture(NamedTuple):
    """One picture, upright and in RGB, or the reason why it cannot be opened."""

    path: Path
    picture: Image.Image | None
    problem: str | None = None
    time_s: float | None = None  # from the start of a video
    taken: datetime | None = None  # by the camera's own clock


def captures_in(paths: Iterable[Path], every_s: float = EVERY_S) -> Iterator[Capture]:
    """Yield the pictures of files and folders in turn. What cannot be opened is yielded too, with its problem."""
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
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
        content = pictures.read_photo(file)
        yield Capture(file, pictures.decode(content).image, taken=_time_taken(content))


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
