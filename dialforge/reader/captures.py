"""Turn the paths that a user gives into pictures to read: photographs, the files of folders, and frames of videos."""

import io
import math
import os
import re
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
REFERENCE_ENDING = ".reference.jpg"  # of the picture that is kept beside a profile
_SUFFIXES = (*pictures.SUFFIXES, "jfif", *video.SUFFIXES)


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
        if _is_folder(path):
            yield from _captures_in_folder(path, every_s, skipped_folder)
        else:
            yield from _captures_of(path, every_s)


def is_one_picture(path: Path) -> bool:
    """Return whether a path is neither a folder nor a video."""
    return not _is_folder(path) and _suffix_of(path) not in video.SUFFIXES


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  Path.is_dir would raise within a folder that is locked


def _suffix_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _captures_in_folder(folder: Path, every_s: float, skipped_folder: Path | None) -> Iterator[Capture]:
    """Yield the pictures of a folder and its subfolders by name. Hidden files and profiles' pictures are left out."""
    files: list[Path] = []
    faults: list[OSError] = []
    skipped = skipped_folder and skipped_folder.resolve()
    for parent, subfolders, names in os.walk(folder, onerror=faults.append):
        subfolders[:] = [one for one in subfolders if one[0] != "." and Path(parent, one).resolve() != skipped]
        files += [Path(parent, name) for name in names if name[0] != "." and not name.endswith(REFERENCE_ENDING)]
    files = [file for file in files if _suffix_of(file) in _SUFFIXES]
    for fault in faults:
        yield Capture(Path(fault.filename), None, f"the folder cannot be read: {fault.strerror}")
    if not (files or faults):
        yield Capture(folder, None, "the folder holds no photograph or video")
    for file in sorted(files, key=_in_counting_order):
        yield from _captures_of(file, every_s)


def _in_counting_order(path: Path) -> list[list[str | int]]:
    """Return a key that puts 2.jpg before 10.jpg."""
    split = (re.split("([0-9]+)", part) for part in path.parts)
    return [[int(piece) if place % 2 else piece for place, piece in enumerate(pieces)] for pieces in split]


def _captures_of(file: Path, every_s: float) -> Iterator[Capture]:
    try:
        if not file.exists():
            raise BadItem("there is no such file")
        if _suffix_of(file) in video.SUFFIXES and file.is_file():
            for frame in video.frames_of(file, every_s):
                yield Capture(file, frame.picture, frame.problem, frame.time_s)
        else:
            yield capture_of_file(file, pictures.read_photo(file))
    except BadItem as problem:
        yield Capture(file, None, str(problem))
    except OSError as fault:
        yield Capture(file, None, f"it cannot be read: {fault.strerror}")


def capture_of_file(path: Path, content: bytes) -> Capture:
    """Decode a photograph, or raise `BadItem`."""
    return Capture(path, pictures.decode(content).image, taken=time_taken(Image.open(io.BytesIO(content))))


def time_taken(photograph: Image.Image) -> datetime | None:
    """Return when a photograph's EXIF says that it was taken, with its time zone if it has one."""
    # A camera whose clock was never set writes zeros or blanks.
    with suppress(KeyError, ValueError, TypeError, OSError, SyntaxError):
        tags = photograph.getexif().get_ifd(ExifTags.IFD.Exif)
        taken = datetime.strptime(tags[ExifTags.Base.DateTimeOriginal].strip("\0 "), "%Y:%m:%d %H:%M:%S")
        with suppress(KeyError, ValueError):
            taken = taken.replace(tzinfo=datetime.strptime(tags[ExifTags.Base.OffsetTimeOriginal], "%z").tzinfo)
        return taken
    return None
