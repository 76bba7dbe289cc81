"""The `read` command."""

import json
from contextlib import nullcontext
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dialforge.common.errors import InputError

from . import options

if TYPE_CHECKING:
    from dialforge.reader.reading import PhotoReading


class Instrument(Enum):
    clock = "clock"
    gauge = "gauge"


def read(
    context: typer.Context,
    images: Annotated[list[Path], typer.Argument(metavar="FILE|FOLDER...", help="Photographs or videos.")],
    model: Annotated[
        str | None,
        typer.Option(metavar="M", help="A run, a model's folder or a hub name. By default the bundled reader."),
    ] = None,
    low: Annotated[float | None, typer.Option("--min", metavar="X", help="The low end of a gauge's scale.")] = None,
    high: Annotated[float | None, typer.Option("--max", metavar="Y", help="Its high end.")] = None,
    unit: Annotated[str | None, typer.Option(metavar="U", help="The unit to read it in.")] = None,
    box: Annotated[str | None, typer.Option(metavar="X0,Y0,X1,Y1", help="Where the dial is, in pixels.")] = None,
    instrument: Annotated[
        Instrument | None, typer.Option(case_sensitive=False, help="By default a gauge if it has a scale or a unit.")
    ] = None,
    every_one: Annotated[
        bool, typer.Option("--all", help="Read every instrument, not only the most prominent.")
    ] = False,
    profile: Annotated[Path | None, typer.Option(metavar="FILE", help="Read this profile's named instruments.")] = None,
    write_profile: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a profile of one photograph, for you to correct.")
    ] = None,
    min_confidence: Annotated[
        float,
        typer.Option(
            min=0, max=1, metavar="P", show_default=False, help="Call a reading that is less sure unreadable."
        ),
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each reading.")] = False,
    every: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="The time between a video's readings. 0 reads every frame.")
    ] = 1,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Append a row for each reading.")] = None,
    draw: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each picture with what was read.")] = None,
    processor: options.Processor = None,
    device: options.ModelDevice = options.DeviceKind.auto,
    dtype: options.ModelDtype = options.Dtype.auto,
) -> None:
    """Print what the clock or gauge in each photograph reads."""
    from dialforge.models.any_reader import open_reader
    from dialforge.reader.captures import captures_in, is_one_picture
    from dialforge.reader.drawing import DrawingFolder
    from dialforge.reader.networks.weights import find_full_reader
    from dialforge.reader.profiles import writing
    from dialforge.reader.reading_log import logged_readings, reading_log
    from dialforge.reader.request import Request, parse_box

    has_many = len(images) > 1 or not is_one_picture(images[0])
    every_one = every_one or bool(write_profile)
    corners = None if box is None else parse_box(box)
    kind = instrument.value if instrument else None
    # Each kind of model has a default of its own.
    source = context.get_parameter_source("min_confidence")
    least = None if source and source.name == "DEFAULT" else min_confidence
    request = Request(kind, (unit or "").strip() or None, low, high, corners, least, every_one)
    if every_one and not find_full_reader(model):
        raise InputError(f"--all and --write-profile need a full reader, and --model {model} is none. Leave it out.")
    if write_profile and (has_many or profile):
        raise InputError("--write-profile takes one photograph, and no --profile.")
    if draw and draw.resolve() in (image.resolve() for image in images):
        raise InputError(
            f"--draw {draw} is a folder that is read, so its drawings would be read next time. Name another."
        )
    if write_profile:
        writing.check_can_write(write_profile)
    earlier = logged_readings(csv) if csv else ()
    reader = open_reader(model, profile, earlier, options.settings("--processor", processor), device.value, dtype.value)
    drawings = DrawingFolder(draw) if draw else None

    count = 0
    failed = []
    with reading_log(csv) if csv else nullcontext() as save:
        for capture in captures_in(images, every, skipped_folder=draw):
            count += 1
            results = reader.read_capture(capture, request)
            if write_profile and capture.picture:
                results = writing.write_profile(write_profile, capture.picture, results)
                typer.echo(f"Wrote {write_profile} and {writing.picture_beside(write_profile)}.", err=True)
            if (first := results[0].reading).status == "error":
                failed.append(f"{first.where}: {first.detail}")
            for reading, _ in results:
                if save:
                    save(reading)
                if as_json or reading.status != "error":
                    print(json.dumps(reading._asdict()) if as_json else _line_of(reading, has_many), flush=True)
            if drawings:
                drawings.save(capture, results)
    if failed:
        raise InputError("\n  ".join([f"{len(failed):,} of {count:,} images could not be opened or used.", *failed]))


def _line_of(reading: "PhotoReading", with_file: bool) -> str:
    reason = "" if reading.status == "ok" else f" ({' '.join(str(reading.detail).split())})"
    return ": ".join(filter(None, (reading.where if with_file else None, reading.name, reading.text + reason)))
