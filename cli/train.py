"""The `train` command."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from dialforge.common.errors import InputError, suggest
from dialforge.common.files import working_folder
from dialforge.common.storage import locate
from dialforge.training.methods import METHODS, method_meant

from . import options

_PRECISION_OF_DTYPE = {options.Dtype.float32: "fp32", options.Dtype.bfloat16: "bf16"}


def _parse_method(text: str) -> str:
    name = text.lower().replace("_", "-")
    if name not in METHODS:
        raise typer.BadParameter(f"there is no '{text}'. {suggest(name, METHODS)}")
    return name


def train(
    method: Annotated[str, typer.Argument(parser=_parse_method, metavar="METHOD", help=f"{', '.join(METHODS)}.")],
    recipe: Annotated[
        str | None,
        typer.Option(
            metavar="R", help="A training recipe, or one to render the data from. By default the model's own."
        ),
    ] = None,
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A dataset; repeat it for more. Without one, data is rendered."),
    ] = None,
    eval_data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Held-out data. Without it, some is rendered.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="nano, a hub name, a folder, or a run or one of its stages.")
    ] = None,
    stages: Annotated[str | None, typer.Option(metavar="1,2,3", help="Only these stages.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default out/<method>.")] = None,
    device: options.ModelDevice = options.DeviceKind.auto,
    dtype: options.ModelDtype = options.Dtype.auto,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a key, such as stage1.rate=1e-5.")
    ] = None,
) -> None:
    """Train a model, and report on it before and after each stage. Run it again to resume."""
    if dtype is options.Dtype.float16:
        raise InputError("--dtype float16 overflows in some models, so training does not use it. Choose float32.")
    # Threads that spin while they wait are many times slower on a machine that is busy with something else.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    from dialforge.runtime.machine import count_cards
    from dialforge.training.distributed import is_main_process, relaunch_if_needed
    from dialforge.training.settings_files import load_settings
    from dialforge.training.training_plan import make_plan
    from dialforge.training.training_run import TrainingRun

    from .displays import TaskDisplay, resumable
    from .results import training_lines

    cards = count_cards(device.value)
    precision = _PRECISION_OF_DTYPE.get(dtype)
    overrides = options.layers(assignments, eval_data=str(eval_data) if eval_data else None, precision=precision)
    settings = load_settings(method, recipe, model, overrides, has_gpu=cards > 0)
    destination = locate(out or Path("out", method))
    display = TaskDisplay(is_silent=not is_main_process())
    with working_folder(destination, uploads=is_main_process()) as folder, resumable("Checkpoints"), closing(display):
        plan = make_plan(method_meant(method, settings.networks), settings, data or (), stages, folder, device.value)
        # The run's checks come first, so that an error is shown once and not by every process.
        run = TrainingRun(plan, display)
        relaunch_if_needed(plan, cards, sys.argv[1:])
        outcome = run.carry_out()
    if is_main_process():
        print("\n".join(training_lines(outcome, destination)))
