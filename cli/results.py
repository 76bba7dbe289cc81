"""The closing lines of `eval` and `probe`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

_HEADLINES = {
    "clock": ("exact", "full_acc", "tol2", "within_interval", "mae_total"),
    "gauge": ("exact", "within_interval", "within_5pct", "mean_error"),
}


def _figure(key: str, value: float) -> str:
    return f"{value:.2f}" if key in ("mae_total", "silhouette", "distance_correlation") else f"{value:.1%}"


def _line(table: dict[str, Any], key: str, baseline: str = "") -> str:
    ends = table["ci"].get(key)
    interval = f"({' to '.join(_figure(key, end) for end in ends)})" if ends else ""
    return f"  {key:<22}{_figure(key, table[key]):>7}  {interval:<22}{baseline}".rstrip()


def evaluation_lines(metrics: dict[str, Any], out: Path) -> Iterator[str]:
    for instrument in (name for name in _HEADLINES if name in metrics):
        table, reasons = metrics[instrument]["overall"], metrics[instrument]["unparsed_reasons"]
        why = f" ({', '.join(f'{count:,} {reason}' for reason, count in reasons.items())})" if reasons else ""
        yield f"{instrument}: {table['n']:,} samples, {table['unparsed']:,} unparsed{why}"
        for key in (key for key in _HEADLINES[instrument] if table.get(key) is not None):
            constant = table["constant"].get(key)
            yield _line(table, key, "" if constant is None else f"best constant {_figure(key, constant)}")
        for kind, key in (("same_state", "same_answer"), ("neighbor", "ordered")):
            if pairs := metrics[instrument].get("consistency", {}).get(kind):
                yield _line(pairs, key)
        if "failed" in reasons:
            yield "  Failed requests count as wrong. The same command asks them again."
    if metrics["cut_replies"]:
        yield f"{metrics['cut_replies']:,} replies ran into the limit of --max-tokens."
    yield str(out / "report.html")


def probe_lines(results: dict[str, Any], out: Path) -> Iterator[str]:
    for instrument in (name for name in _HEADLINES if name in results):
        table = results[instrument]
        yield f"{instrument}: {table['n']:,} samples of {table['states']:,} states"
        for key in (key for key in ("recall_at_1", "silhouette", "distance_correlation") if table[key] is not None):
            yield _line(table, key, f"chance {table['chance_recall_at_1']:.1%}" if key == "recall_at_1" else "")
    yield str(out / "probe.html")
