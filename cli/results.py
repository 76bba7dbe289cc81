"""The closing lines that `eval`, `probe` and `train` print."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dialforge.answers.tasks import TASKS
from dialforge.common.errors import counted
from dialforge.common.storage import Place
from dialforge.config.recipe.sweep import level_name
from dialforge.evaluation.scoring.scorers import SCORERS
from dialforge.evaluation.scoring.task_scores import TASK_HEADLINE, TASK_METRICS

if TYPE_CHECKING:
    from dialforge.training.training_run import TrainingOutcome

Table = dict[str, Any]  # metrics by name, as metrics.json holds them
_BLANK_METRICS = ("declined", "exact")
_PAIR_METRICS = {"same_state": "same_answer", "neighbor": "ordered"}  # by consistency table
# These are printed as they are, and all others as percentages.
_PLAIN_METRICS = {"silhouette", "distance_correlation"}.union(*(scorer.plain_metrics for scorer in SCORERS))


def evaluation_lines(metrics: dict[str, Any], out: Place) -> Iterator[str]:
    for scorer in SCORERS:
        if scorer.name in metrics:
            yield from _section_lines(scorer.name, scorer.summary_metrics, scorer.headline_metric, metrics[scorer.name])
    for task, section in metrics.get("tasks", {}).items():
        yield from _section_lines(f"task {task}", TASK_METRICS, TASK_HEADLINE, section)
    if blanks := metrics.get("blanks"):
        yield f"blanks: {counted(blanks['n'], 'sample')} with no reading"
        yield from (_metric_line(blanks, metric) for metric in _BLANK_METRICS)
    if metrics["cut_replies"]:
        yield f"The limit of --max-tokens cut {metrics['cut_replies']:,} of the replies short. They count as wrong."
    yield str(out / "report.html")


def _section_lines(title: str, metrics: Sequence[str], headline: str, section: dict[str, Any]) -> Iterator[str]:
    table = section["overall"]
    reasons = section["unparsed_reasons"]
    why = f" ({', '.join(f'{count:,} {reason}' for reason, count in reasons.items())})" if reasons else ""
    yield f"{title}: {counted(table['n'], 'sample')}, {table['unparsed']:,} unparsed{why}"
    for metric in _with_values(table, metrics):
        constant = table["constant"].get(metric)
        yield _metric_line(table, metric, "" if constant is None else f"best constant {_figure(metric, constant)}")
    for name, metric in _PAIR_METRICS.items():
        if pairs := section.get("consistency", {}).get(name):
            yield _metric_line(pairs, metric)
    if not_readable := section.get("not_readable"):
        yield f"  These include {counted(not_readable, 'sample')} that failed the legibility check."
    for factor, curve in section.get("sweep", {}).items():
        yield from _curve_lines(factor, curve, headline)
    if "failed" in reasons:
        yield "  Failed requests count as wrong. The same command asks them again."


def _curve_lines(factor: str, curve: Table, metric: str) -> Iterator[str]:
    """Yield a table of one factor of a sweep, with a line for each level."""
    change_heading = f"change from {level_name(curve['baseline'])}"
    yield f"  {factor:<14}{metric:<26}{change_heading:<28}{'flipped':<9}readable"
    for point in curve["levels"]:
        change = _with_interval(point["change"], metric) if "change" in point else ""
        flipped = _figure("changed", point["flips"]["changed"]) if "flips" in point else ""
        cells = f"{_with_interval(point, metric):<26}{change:<28}{flipped:<9}{point['readable']:.1%}"
        yield f"    {level_name(point['level']):<12}{cells}"


def probe_lines(results: dict[str, Any], out: Place) -> Iterator[str]:
    for scorer in SCORERS:
        if table := results.get(scorer.name):
            yield f"{scorer.name}: {table['n']:,} samples of {table['states']:,} states"
            for metric in _with_values(table, ("recall_at_1", "silhouette", "distance_correlation")):
                chance = f"chance {table['chance_recall_at_1']:.1%}" if metric == "recall_at_1" else ""
                yield _metric_line(table, metric, chance)
    yield str(out / "probe.html")


def training_lines(outcome: "TrainingOutcome", out: Place) -> Iterator[str]:
    if mining := outcome.mining:
        for fate in ("kept", "dropped"):
            reasons = ", ".join(f"{reason}: {count:,}" for reason, count in mining[fate].items())
            yield f"pairs {fate}: {sum(mining[fate].values()):,}{f' ({reasons})' if reasons else ''}"
    for scorer in SCORERS:
        tables = {
            stage: result.get("probe", {}).get(scorer.name, {}) | result["metrics"][scorer.name]["overall"]
            for stage, result in outcome.results.items()
            if scorer.name in result["metrics"]
        }
        yield from _stage_table(scorer.name, tables, (*scorer.training_metrics, "recall_at_1", "silhouette"))
    for task in TASKS:
        sections = {stage: result["metrics"].get("tasks", {}).get(task) for stage, result in outcome.results.items()}
        tables = {stage: section["overall"] for stage, section in sections.items() if section}
        yield from _stage_table(f"task {task}", tables, TASK_METRICS)
    blanks = {
        stage: result["metrics"]["blanks"] for stage, result in outcome.results.items() if "blanks" in result["metrics"]
    }
    yield from _stage_table("blanks", blanks, _BLANK_METRICS)
    for name, path in (("model", outcome.model), ("report", outcome.report)):
        if path:
            yield f"{name:<8}{out / path.name}"


def _stage_table(title: str, tables: Mapping[str, Table], metrics: Sequence[str]) -> Iterator[str]:
    """Yield a heading, a line for each stage, and one for the baseline. With no stages, yield nothing."""
    if not tables:
        return
    last = list(tables.values())[-1]
    shown = _with_values(last, metrics)
    yield f"{title:<16}{''.join(f'{metric:<26}' for metric in shown)}".rstrip()
    baseline = {"best constant": last["constant"]} if "constant" in last else {}
    for name, table in {**tables, **baseline}.items():
        cells = ("" if table.get(metric) is None else _with_interval(table, metric) for metric in shown)
        yield f"  {name:<14}{''.join(f'{cell:<26}' for cell in cells)}".rstrip()


def _with_values(table: Table, metrics: Sequence[str]) -> list[str]:
    return [metric for metric in metrics if table.get(metric) is not None]


def _metric_line(table: Table, metric: str, baseline: str = "") -> str:
    return f"  {metric:<22}{_figure(metric, table[metric]):>7}  {_interval(table, metric):<22}{baseline}".rstrip()


def _with_interval(table: Table, metric: str) -> str:
    return f"{_figure(metric, table[metric])} {_interval(table, metric)}"


def _figure(metric: str, value: float) -> str:
    return f"{value:.2f}" if metric in _PLAIN_METRICS else f"{value:.1%}"


def _interval(table: Table, metric: str) -> str:
    ends = table.get("ci", {}).get(metric)
    return f"({' to '.join(_figure(metric, end) for end in ends)})" if ends else ""
