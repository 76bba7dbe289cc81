"""The `eval`, `probe` and `report` commands."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dialforge.common.errors import InputError
from dialforge.common.files import working_folder
from dialforge.common.storage import locate

from . import options

if TYPE_CHECKING:
    from dialforge.runtime.machine import DeviceChoice

Data = Annotated[Path, typer.Option("--data", metavar="DIR", help="A dataset folder.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only this many rows, the same ones each time.")]
Name = Annotated[str | None, typer.Option(metavar="TEXT", help="What reports call this run.")]
Resolution = Annotated[int | None, typer.Option(min=16, metavar="PX", help="First shrink the longer side to this.")]
Workers = Annotated[
    int | None, typer.Option(min=1, max=64, metavar="N", help="Processes. By default one for each GPU.")
]
_ENDPOINT = "With --endpoint:"


def evaluate(
    data: Data,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="bundled, a hub name or folder, or the endpoint's model.")
    ] = None,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    predictions: Annotated[Path | None, typer.Option(metavar="FILE", help="CSV or JSON Lines: id, answer.")] = None,
    encoding: options.Encoding = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --predictions: the column that holds the replies.")
    ] = None,
    out: options.OutFolder = None,
    split: Annotated[str | None, typer.Option(metavar="S", help="By default test, or else every split.")] = None,
    limit: Limit = None,
    by: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Break results down by this too.")] = None,
    name: Name = None,
    prompt: Annotated[
        str | None, typer.Option(metavar="TEXT", help="For every row. It may hold {unit} and {prompt}.")
    ] = None,
    max_tokens: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="The longest reply.")] = 256,
    resolution: Resolution = None,
    processor: options.Processor = None,
    batch: Annotated[int, typer.Option(min=1, max=4096, metavar="N", help="Pictures a model sees at once.")] = 8,
    device: options.ModelDevice = options.DeviceKind.auto,
    dtype: options.ModelDtype = options.Dtype.auto,
    workers: Workers = None,
    concurrency: Annotated[int, typer.Option(min=1, max=512, metavar="N", help=f"{_ENDPOINT} requests at once.")] = 8,
    timeout: Annotated[float, typer.Option(min=0.01, max=86400, metavar="S", help=f"{_ENDPOINT} seconds a try.")] = 120,
    retries: Annotated[int, typer.Option(min=0, max=20, metavar="N", help=f"{_ENDPOINT} further tries.")] = 5,
    request: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help=f"{_ENDPOINT} set a field of each request, or drop it with null."),
    ] = None,
) -> None:
    """Score a model, an endpoint or a file of predictions. Run it again to resume."""
    if (model is None) == (predictions is None) or (endpoint and not model):
        raise InputError("Give either --model, with --endpoint if a server runs it, or --predictions.")
    if (predictions and (prompt or resolution or processor)) or (endpoint and processor):
        raise InputError("--prompt and --resolution need --model, and --processor a model that runs here.")
    if (column or encoding) and not predictions:
        raise InputError("--column and --encoding need --predictions.")
    if dtype is not options.Dtype.auto and (predictions or endpoint):
        raise InputError("--dtype needs a model that runs here.")
    if request and not endpoint:
        raise InputError("--request needs --endpoint.")
    from dialforge.evaluation.answerers import (
        Answerer,
        LocalModel,
        RemoteModel,
        check_questions_can_be_put,
        warn_of_untrained_instruments,
    )
    from dialforge.evaluation.eval_set import EvalSet
    from dialforge.evaluation.evaluator import Evaluation
    from dialforge.evaluation.model_workers import Runner
    from dialforge.instruments.readings import READING_KINDS
    from dialforge.models.endpoint import Endpoint
    from dialforge.models.model_source import find_model

    from .displays import counter_display, resumable
    from .results import evaluation_lines

    eval_set = EvalSet.open(data, split, limit)
    place = locate(out or _default_folder(data, predictions.stem if predictions else model or ""))
    prompts = dict.fromkeys(READING_KINDS, prompt) if prompt else {}
    answerer: Answerer
    if model and endpoint:
        changes = options.settings("--request", request)
        server = Endpoint(endpoint, model, max_tokens, resolution, concurrency, timeout, retries, changes)
        check_questions_can_be_put(eval_set, prompt, None)
        answerer = RemoteModel(server)
    elif not predictions:
        source = find_model(model or "", options.settings("--processor", processor), dtype.value)
        check_questions_can_be_put(eval_set, prompt, source)
        warn_of_untrained_instruments(source, eval_set)
        answerer = LocalModel(source, max_tokens, resolution, batch, Runner(_device_for(source.kind, device), workers))
    with working_folder(place) as folder:
        evaluation = Evaluation(eval_set, folder, name, by or (), prompts)
        if predictions:
            metrics = evaluation.score_file(predictions, encoding, column)
        else:
            with resumable("Replies so far"), counter_display() as count:
                metrics = evaluation.score_model(answerer, count)
    print("\n".join(evaluation_lines(metrics, place)))


def probe(
    data: Data,
    model: Annotated[str, typer.Option(metavar="M", help="A VLM or an image encoder: a hub name or a folder.")],
    out: options.OutFolder = None,
    split: Annotated[str | None, typer.Option(metavar="S", help="By default probe, or else every split.")] = None,
    limit: Limit = None,
    name: Name = None,
    resolution: Resolution = None,
    processor: options.Processor = None,
    device: options.ModelDevice = options.DeviceKind.auto,
    dtype: options.ModelDtype = options.Dtype.auto,
    workers: Workers = None,
) -> None:
    """Measure how well a model's vision features follow the dial's state."""
    from dialforge.evaluation.eval_set import EvalSet
    from dialforge.evaluation.model_workers import Runner
    from dialforge.evaluation.probe import Probe
    from dialforge.models.model_source import find_model

    from .displays import counter_display
    from .results import probe_lines

    eval_set = EvalSet.open(data, split, limit, preferred="probe")
    place = locate(out or _default_folder(data, model))
    source = find_model(model, options.settings("--processor", processor), dtype.value)
    if source.kind == "full reader":
        raise InputError(f"--model {model} gives maps of a dial's parts, and has no one vector of features to probe.")
    with working_folder(place) as folder, counter_display() as count:
        results = Probe(eval_set, source, folder, name, resolution).run(Runner(device.value, workers), count)
    print("\n".join(probe_lines(results, place)))


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Folders that eval, probe or train wrote.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="An .html file.")] = Path("out", "comparison.html"),
    differences: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the runs' paired differences to this .json file.")
    ] = None,
) -> None:
    """Compare several runs in one report."""
    from dialforge.evaluation.report.differences import require_differences_file, write_differences
    from dialforge.evaluation.report.page import write_comparison

    if differences:
        require_differences_file(options.on_disk("--differences", differences))
    found = write_comparison(runs, options.on_disk("--out", out))
    if differences:
        write_differences(found, differences)
    print(out)


def _device_for(model_kind: str, device: options.DeviceKind) -> "DeviceChoice":
    """Return the device to evaluate on. A full reader runs on the CPU, so no card is looked for."""
    return "cpu" if model_kind == "full reader" else device.value


def _default_folder(data: Path, model: str) -> Path:
    return Path("out", re.sub(r"[^\w.-]+", "_", f"eval_{data.resolve().name}_{Path(model).name}"))
