"""Append readings to a CSV file, which grows over many runs and opens in a spreadsheet."""

import codecs
import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from io import SEEK_END
from pathlib import Path

from dialforge.common.errors import InputError
from dialforge.instruments.clock import parse_time
from dialforge.reader.reading import PhotoReading

COLUMNS = ("time", "name", "value", "unit", "status", "confidence", "image", "box", "detail")
_HEADING = ",".join(COLUMNS)
_LATEST_BYTES = 200_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@contextmanager
def reading_log(path: Path) -> Iterator[Callable[[PhotoReading], object]]:
    """Open a log, and yield a function that saves one reading. Raise if the file holds anything but such a log."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        beginning = _beginning_for(path)
        # A file's name may have bytes that are not UTF-8.
        file = path.open("a", encoding="utf-8", errors="backslashreplace", newline="", buffering=1)
    except OSError as error:
        raise InputError(f"--csv {path} cannot be written: {error.strerror}.") from None
    with file:
        file.write(beginning)
        writer = csv.writer(file)
        yield lambda reading: writer.writerow(_cells_of(reading))


def logged_readings(path: Path) -> Iterator[PhotoReading]:
    """Yield the readings at the end of a log, if there is one. Rows that a spreadsheet has garbled are passed over."""
    if not path.is_file():
        return
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LATEST_BYTES))
        # The first line is the heading, or is cut.
        lines = file.read().decode(errors="replace").splitlines()[1:]
    for cells in csv.reader(lines):
        with suppress(ValueError):
            time, name, answer, unit, status, _, image, *_ = cells
            value = (parse_time(answer) if ":" in answer else float(answer)) if status == "ok" else None
            yield PhotoReading(
                image, status, value, answer, _as_written(unit), taken=_iso(time), name=_as_written(name)
            )


def _iso(time: str) -> str | None:
    """Return a logged date and time in ISO 8601, or None if a spreadsheet has put it in some country's order."""
    with suppress(ValueError):
        return datetime.fromisoformat(time).isoformat() if ":" in time else None
    return None


def _beginning_for(path: Path) -> str:
    """Return what must come before the first new row: a heading, the end of an unfinished line, or nothing."""
    if not path.exists() or not path.stat().st_size:
        # Excel takes a file for UTF-8 only if it has this mark.
        return f"\ufeff{_HEADING}\r\n"
    with path.open("rb") as file:
        heading = file.readline(1000).removeprefix(codecs.BOM_UTF8).replace(b'"', b"").strip()
        # The user may have added columns of their own after ours.
        if not (heading + b",").startswith(f"{_HEADING},".encode()):
            raise InputError(
                f"--csv {path} does not begin with the line {_HEADING}. Nothing was changed. "
                "If it is such a log, save it again as UTF-8 with commas. Otherwise name another file."
            )
        file.seek(-1, SEEK_END)
        return "" if file.read() == b"\n" else "\r\n"


def _cells_of(reading: PhotoReading) -> list[object]:
    """Return a reading's row. A time is written with a space before the hours, which spreadsheets understand."""
    time = reading.taken.replace("T", " ") if reading.taken else reading.time_s
    name, unit, image = map(_as_text, (reading.name or Path(reading.image).name, reading.unit or "", reading.image))
    box = " ".join(f"{max(0, corner):.0f}" for corner in reading.box or ())
    detail = _as_text(" ".join((reading.detail or "").split()))
    return [time, name, reading.answer, unit, reading.status, reading.confidence, image, box, detail]


def _as_text(text: str) -> str:
    """Return a user's text so that no spreadsheet runs it as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def _as_written(cell: str) -> str:
    """Return the text that `_as_text` was given."""
    return cell[1:] if _as_text(cell[1:]) == cell else cell
