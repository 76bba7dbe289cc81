"""The `dialforge` command. Library imports are inside the commands, so that `--help` is quick."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from dialforge.errors import DialforgeError, InputError
from dialforge.version import __version__

from . import options

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"dialforge {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Exactly labelled pictures of analog clocks and gauges."""


@app.command()
def render(
    recipe: options.RecipeName,
    out: options.OutFolder = None,
    count: options.Count = None,
    seed: options.Seed = None,
    size: options.Size = None,
    engine: options.Engine = None,
    workers: options.Workers = None,
    device: options.DeviceName = options.Device.auto,
    assignments: options.Assignments = None,
) -> None:
    """Render a recipe into a Parquet dataset. Run it again to resume, or with a larger --count to extend."""
    from dialforge.factory.jobs import Job
    from dialforge.sampling.recipe_files import load_recipe

    from .report import run_and_report

    loaded, catalog = load_recipe(recipe, options.layers(assignments, count=count, seed=seed, size=size, engine=engine))
    run_and_report(Job((loaded,), catalog), out or Path("out", loaded.name), device.value, workers)


@app.command()
def preview(
    recipe: options.RecipeName,
    out: Annotated[
        Path | None, typer.Option(help="A .jpg or .png file, or a folder. By default out/<name>-preview.jpg.")
    ] = None,
    seed: options.Seed = None,
    size: options.Size = None,
    workers: options.Workers = None,
    device: options.DeviceName = options.Device.auto,
    assignments: options.Assignments = None,
) -> None:
    """Make a contact sheet of a recipe, within a minute."""
    from dialforge.factory.jobs import Job
    from dialforge.factory.preview import write_preview
    from dialforge.sampling.recipe_files import load_recipe

    from .report import progress_display

    loaded, catalog = load_recipe(recipe, options.layers(assignments, seed=seed, size=size))
    if out is None or out.is_dir() or not out.suffix:
        out = (out or Path("out")) / f"{loaded.name}-preview.jpg"
    with progress_display() as show:
        write_preview(Job((loaded,), catalog), out, device.value, workers, show)
    print(out)


@app.command()
def verify(folder: options.DatasetFolder) -> None:
    """Check that a dataset is complete, and that every shard is the one its manifest lists."""
    from dialforge.dataset.verify import verify

    findings = verify(folder)
    if findings.problems:
        advice = "Move foreign files away, then run the command that made it again: it redoes bad shards."
        raise DialforgeError("\n  ".join([f"{folder} does not pass. {advice}", *findings.problems]))
    print(f"{folder} is whole: {findings.manifest.rows:,} rows in {len(findings.manifest.shards):,} shards.")


@app.command()
def recipes() -> None:
    """List the bundled recipes."""
    from dialforge.sampling.recipe_files import bundled_recipes, load_recipe

    for name, path in bundled_recipes().items():
        print(f"{name:<16}{load_recipe(path)[0].description}")


@app.command()
def doctor() -> None:
    """Check that this machine can render."""
    from dialforge.factory.doctor import examine

    failed = []
    for check in examine():
        print(f"{'ok' if check.passed else 'FAILED':<8}{check.subject:<13}{check.finding}", flush=True)
        failed += [] if check.passed else [check.subject]
    if failed:
        raise DialforgeError(f"These checks failed: {', '.join(failed)}. The lines above say what to do.")


def main() -> None:
    # As an exception, a scheduler's SIGTERM stops the workers and leaves the manifest up to date.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app()
    except DialforgeError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(
            f"Error: {where}{error.strerror or error}. Check the path, its permissions and free space.", file=sys.stderr
        )
        sys.exit(2 if isinstance(error, NotADirectoryError | FileExistsError | FileNotFoundError) else 1)
