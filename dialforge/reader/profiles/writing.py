"""Write a first profile from what was found in one photograph, for the user to name and correct."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from PIL import Image

from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.common.files import write_atomically
from dialforge.reader.captures import REFERENCE_ENDING
from dialforge.reader.finding import Indication
from dialforge.reader.reading import Result

_LONGEST_SIDE = 1600  # of the copy of the photograph
_HEADING = """\
# Give each instrument a name, and check its unit and the values of its marks. Remove any that you do not want.
# A mark is [x, y, value], in pixels from the top left. A dial's turn is the value of one whole turn of it.
"""


def picture_beside(path: Path) -> Path:
    """Return where a new profile keeps its copy of the photograph."""
    return path.with_name(path.stem + REFERENCE_ENDING)


def check_can_write(path: Path) -> None:
    """Raise if writing a profile here would replace a file, which the user may have corrected."""
    for file in (path, picture_beside(path)):
        if file.exists():
            raise InputError(f"--write-profile: {file} exists. Nothing was changed. Remove it, or name another file.")


def write_profile(path: Path, picture: Image.Image, results: Sequence[Result]) -> list[Result]:
    """Write the instruments of a picture from left to right, and a copy of the picture. Return them, named."""
    found = sorted((result for result in results if result.finding), key=lambda result: result.reading.box or ())
    if not found:
        raise InputError(f"--write-profile: {results[0].reading.detail}. Try a closer photograph, or --box.")
    counts: Counter[str] = Counter()
    instruments = []
    named = []
    for reading, finding in found:
        assert finding
        counts[finding.rule] += 1
        entry: dict[str, Any] = {"name": f"{finding.rule}_{counts[finding.rule]}", "rule": finding.rule}
        entry |= {} if finding.rule == "clock" else {"unit": reading.unit}
        has_scales = all(len(one.marks) or one.window is not None for one in finding.indications)
        if finding.value is not None and has_scales:
            entry["dials"] = [_dial_keys(one) for one in finding.indications]
        else:
            entry["box"] = list(reading.box or ())
        instruments.append(entry)
        named.append(Result(reading._replace(name=entry["name"]), finding))
    keys = {"size": list(picture.size), "picture": picture_beside(path).name, "instruments": instruments}
    path.parent.mkdir(parents=True, exist_ok=True)
    copy = picture.copy()
    copy.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    copy.save(picture_beside(path), quality=92)
    write_atomically(
        path, _HEADING + yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, default_flow_style=None)
    )
    return named


def _dial_keys(indication: Indication) -> dict[str, Any]:
    keys: dict[str, Any] = {"turn": _tidy(indication.turn)} if indication.turn else {}
    if indication.window is not None:
        return keys | {"window": _pixels(indication.window)}
    if indication.centre is not None:
        keys["centre"] = _pixels(indication.centre)
    return keys | {"marks": [[*_pixels(mark[:2]), _tidy(mark[2])] for mark in indication.marks]}


def _pixels(points: Array) -> Any:
    return points.astype(float).round(1).tolist()


def _tidy(value: float) -> float:
    rounded = float(f"{value:.8g}")
    return int(rounded) if rounded.is_integer() else rounded
