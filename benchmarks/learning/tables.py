"""The tables of each study, in Markdown, from the scores that its runs have written."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from runs import REJECTED, SEEDS, TRISCA_STAGES, control_name, control_steps, tuned_rate
from studies import Study

Scores = dict[str, Any]

_NEARLY_RIGHT = {"clock": "tol5", "gauge": "within_5pct"}
_ON_PHOTOGRAPHS = {"clock": "tol2", "gauge": "within_5pct"}
_SEVERITIES = [(bucket, level) for bucket in ("view_bucket", "illum_bucket") for level in ("mild", "moderate", "hard")]
_DPO_METRICS = ("full_acc", "swap_gap", "mae_total")
_SMOLVLM_METRICS = ("exact", "tol5", "mae_total")


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def read_scores(path: Path, instrument: str) -> Scores:
    scores: Scores = json.loads(path.read_bytes())[instrument]
    return scores


def with_interval(scores: Scores, metric: str) -> str:
    """Write a metric with its interval, if it has one. All but the mean error are percentages."""
    factor = 1 if metric == "mae_total" else 100
    value = f"{factor * scores[metric]:.1f}"
    interval = scores.get("ci", {}).get(metric)
    return f"{value} ({factor * interval[0]:.1f} to {factor * interval[1]:.1f})" if interval else value


def over_seeds(shares: Sequence[float]) -> str:
    """Write the mean of some shares as a percentage, with the least and the greatest if there are several."""
    mean = f"{100 * statistics.mean(shares):.1f}"
    return f"{mean} ({100 * min(shares):.1f} to {100 * max(shares):.1f})" if len(shares) > 1 else mean


def trisca_tables(study: Study, photographs: Path | None) -> list[str]:
    """Return a table of what each stage adds beside the controls, and one of `exact` by severity."""
    instrument = study.instrument
    seeds = SEEDS[instrument]
    models = {
        f"TriSCA, to stage {number}": [(f"trisca-{seed}", stage) for seed in seeds]
        for number, stage in enumerate(TRISCA_STAGES, 1)
    }
    for equal_in, steps in control_steps(study).items():
        rate = tuned_rate(study, steps)
        label = f"SFT on as many {equal_in}, {steps:,} steps at {rate:g}"
        models[label] = [(control_name(steps, rate, seed), "sft") for seed in seeds]

    def scores(run: str, folder: str, file: str = "metrics.json") -> Scores:
        return read_scores(study.folder / run / "eval" / folder / file, instrument)

    def headline(run: str, stage: str) -> dict[str, float]:
        overall = scores(run, stage)["overall"]
        consistency = scores(run, f"{stage}-on-triplets")["consistency"]
        shares = {metric: overall[metric] for metric in ("exact", _NEARLY_RIGHT[instrument])}
        shares["same_answer"] = consistency["same_state"]["same_answer"]
        shares["ordered"] = consistency["neighbor"]["ordered"]
        shares["recall_at_1"] = scores(run, stage, "probe.json")["recall_at_1"]
        if photographs:
            metric = _ON_PHOTOGRAPHS[instrument]
            shares[f"{metric} on photographs"] = scores(run, f"{stage}-on-{photographs.name}")["overall"][metric]
        return shares

    def by_severity(run: str, stage: str) -> dict[str, float]:
        buckets = scores(run, stage)["by"]
        present = [(bucket, level) for bucket, level in _SEVERITIES if level in buckets[bucket]]
        return {f"{bucket} {level}": buckets[bucket][level]["exact"] for bucket, level in present}

    tables = []
    for measure in (headline, by_severity):
        measured = {label: [measure(*model) for model in of_seeds] for label, of_seeds in models.items()}
        columns = list(next(iter(measured.values()))[0])
        rows = [
            [label, *(over_seeds([shares[column] for shares in of_seeds]) for column in columns)]
            for label, of_seeds in measured.items()
        ]
        tables.append(markdown([study.folder.name, *columns], rows))
    return tables


def swap_tables(study: Study) -> list[str]:
    """Return a table of each model's scores, and one of the paired differences from Swap-DPO."""
    folders = {"SFT": study.folder / "sft/eval/sft"}
    folders |= {f"DPO, {rejected}": study.folder / f"dpo-{rejected}/eval/dpo" for rejected in REJECTED}

    def row(label: str, scores: Scores) -> list[str]:
        return [label, *(with_interval(scores, metric) for metric in _DPO_METRICS)]

    own = [row(label, read_scores(folder / "metrics.json", "clock")["overall"]) for label, folder in folders.items()]
    *baselines, (_, mined) = folders.items()
    differences = [row(label, _paired_difference(mined, folder)) for label, folder in baselines]
    return [markdown(["model", *_DPO_METRICS], own), markdown(["Swap-DPO minus", *_DPO_METRICS], differences)]


def _paired_difference(run: Path, baseline: Path) -> Scores:
    """Return the first run's scores minus the second's, as `dialforge report` finds them."""
    file = baseline / "differences.json"
    command = ["report", str(baseline), str(run), f"--differences={file}", f"--out={baseline / 'differences.html'}"]
    subprocess.run([sys.executable, "-m", "dialforge", *command], check=True, capture_output=True)
    entries = json.loads(file.read_bytes())["differences"]
    # There is an entry for each order of the two. The first has the first as its baseline.
    scores: Scores = entries[0]["clock"]
    return scores


def smolvlm_tables(folder: Path) -> list[str]:
    """Return a table of SmolVLM's scores before and after training, on each set beside its best constant answer."""
    rows = []
    for file in sorted(folder.glob("run/eval/*/metrics.json")):
        overall = read_scores(file, "clock")["overall"]
        for label, scores in ((file.parent.name, overall), ("its best constant", overall["constant"])):
            rows.append([label, *(with_interval(scores, metric) for metric in _SMOLVLM_METRICS)])
    return [markdown(["SmolVLM", *_SMOLVLM_METRICS], rows)]
