"""The commands that work on a stored dataset."""

from pathlib import Path
from typing import Annotated

import typer

from dialforge.common.errors import DialforgeError, counted
from dialforge.dataset.export.formats import EXPORT_FORMATS

from . import options


def export(
    folder: options.DatasetFolder,
    format_name: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="F",
            help=f"One of {', '.join(EXPORT_FORMATS)}.",
        ),
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default out/<dataset>_<format>.")] = None,
    task: Annotated[
        options.ExportTask | None, typer.Option(case_sensitive=False, help="By default all that the data allows.")
    ] = None,
    rationale: Annotated[
        bool, typer.Option("--rationale", help="Ask for, and teach, the steps to the answer.")
    ] = False,
    texts: Annotated[bool, typer.Option("--texts", help="For coco: annotate each numeral and unit too.")] = False,
) -> None:
    """Write a dataset in another tool's layout, with the configuration that the tool needs."""
    from dialforge.dataset.dataset_reader import Dataset
    from dialforge.dataset.export.exporter import export
    from dialforge.factory.jobs import Advance, Progress

    from .displays import progress_display

    dataset = Dataset.open(folder)
    out = options.on_disk("--out", out or Path("out", f"{folder.resolve().name}_{format_name.lower()}"))
    with progress_display() as show:
        progress = Progress(dataset.manifest.rows, 0, show)
        tasks = export(
            dataset, format_name, out, task and task.value, rationale, lambda: progress.advance(Advance(1, 0)), texts
        )
    layouts = f" for {', '.join(tasks)}" if tasks else ""
    left_out = dataset.manifest.not_readable if tasks else 0
    rows = counted(progress.rendered - left_out, f"{dataset.manifest.kind} row" if dataset.roles else "row")
    print(f"{out}: {rows}{layouts}. {out / 'README.md'} says how to load them.")


def inspect(
    folder: options.DatasetFolder,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default DIR/inspect.html.")] = None,
) -> None:
    """Write one self-contained HTML page with a gallery and histograms."""
    from dialforge.common.storage import locate
    from dialforge.dataset.dataset_reader import Dataset
    from dialforge.dataset.inspection import write_inspect_page

    page = locate(out or folder / "inspect.html")
    write_inspect_page(Dataset.open(folder), page)
    print(page)


def verify(given: options.DatasetFolder) -> None:
    """Check that a dataset is complete, and that every shard is the one its manifest lists."""
    from dialforge.common.storage import locate
    from dialforge.dataset.verify import verify

    from .run_summary import rows_in_shards

    findings = verify(folder := locate(given))
    if findings.problems:
        advice = "Run the command that made it again, which redoes bad shards and names any file that must go."
        raise DialforgeError("\n  ".join([f"{folder} does not pass. {advice}", *findings.problems]))
    print(f"{folder} is whole: {rows_in_shards(findings.manifest.rows, len(findings.manifest.shards))}.")
