"""The `read` command."""

import json
import math
from contextlib import nullcontext
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from dialforge.common.errors import InputError

from . import options


class Instrument(Enum):
    clock = "clock"
    gauge = "gauge"


def read(
    images: Annotated[list[Path], typer.Argument(metavar="FILE|FOLDER...", help="Photographs or videos of one dial.")],
    model: Annotated[str, typer.Option(metavar="M", help="A run, a model's folder or a hub name.")],
    low: Annotated[float | None, typer.Option("--min", metavar="X", help="The low end of a gauge's scale.")] = None,
    high: Annotated[float | None, typer.Option("--max", metavar="Y", help="Its high end.")] = None,
    unit: Annotated[str | None, typer.Option(metavar="U", help="Its unit.")] = None,
    box: Annotated[str | None, typer.Option(metavar="X0,Y0,X1,Y1", help="Where the dial is, in pixels.")] = None,
    instrument: Annotated[
        Instrument | None, typer.Option(case_sensitive=False, help="By default a gauge if it has a scale or a unit.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Call a reading that is less sure unreadable.")
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each image.")] = False,
    every: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="The time between a video's readings. 0 reads every frame.")
    ] = 1,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Append a row for each reading.")] = None,
    processor: options.Processor = None,
    device: options.ModelDevice = options.DeviceKind.auto,
    dtype: options.ModelDtype = options.Dtype.auto,
) -> None:
    """Print what the clock or gauge in each photograph reads."""
    from dialforge.models.model_source import find_model
    from dialforge.models.read_photos import PhotoReader, make_hint, parse_box
    from dialforge.reader.captures import is_one_picture
    from dialforge.reader.reading_log import reading_log

    from .results import reading_line

    if not math.isfinite(every):
        raise InputError("--every must be a number of seconds.")
    corners = None if box is None else parse_box(box)
    unit = (unit or "").strip() or None
    source = find_model(model, options.settings("--processor", processor), dtype.value)
    hint = make_hint(source, instrument and instrument.value, low, high, unit)
    reader = PhotoReader(source, hint, unit, corners, min_confidence, device.value)
    with_names = len(images) > 1 or not is_one_picture(images[0])
    count = 0
    failed = []
    with reading_log(csv) if csv else nullcontext() as save:
        for reading in reader.read(images, every):
            count += 1
            if save:
                save(reading)
            if reading.status == "error":
                failed.append(f"{reading.where}: {reading.detail}")
            if as_json:
                print(json.dumps(reading._asdict()), flush=True)
            elif reading.status != "error":
                print(reading_line(reading, with_names), flush=True)
    if failed:
        raise InputError("\n  ".join([f"{len(failed):,} of {count:,} images could not be opened.", *failed]))
