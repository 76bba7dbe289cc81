"""Whether nano learns, and what each stage of each method adds. Runs that are finished are kept."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

TRIPLETS, SAMPLES = "trisca/data/clock_clean_triplet", "swap-dpo/data/clock_clean"
HELD_OUT = [
    "--eval-data=trisca/data/validation",
    "--set=test_data=trisca/data/test",
    "--set=probe_data=trisca/data/probe",
]
FROM_BASE = ["--model=trisca/base", f"--data={TRIPLETS}", *HELD_OUT]
FROM_SFT = ["swap-dpo", "--model=swap-dpo/sft", f"--data={SAMPLES}", "--stages=2,3", *HELD_OUT]
RUNS = {
    "trisca": ["trisca"],
    "control": ["sft", *FROM_BASE, "--set=prompts.rotating=", "--set=prompts.short="],
    "gauge": ["trisca", "--recipe=nano_gauge"],
    "swap-dpo": ["swap-dpo"],
    "random": [*FROM_SFT, "--set=mining.rejected=random"],
    "always-swap": [*FROM_SFT, "--set=mining.rejected=swap"],
}
STAGES = {"base": "base", "stage 1": "stage1", "stages 1, 2": "stage2", "stages 1, 2, 3": "stage3"}
TABLES = [
    (
        "clock",
        ["tol5", "exact", "recall_at_1", "silhouette"],
        {label: ("trisca", stage) for label, stage in STAGES.items()}
        | {
            "SFT, equal steps": ("control", "sft"),
        },
    ),
    (
        "gauge",
        ["within_5pct", "exact", "recall_at_1", "silhouette"],
        {label: ("gauge", stage) for label, stage in STAGES.items()},
    ),
    (
        "clock",
        ["full_acc", "swap.full_acc", "swap_gap", "mae_total"],
        {
            "SFT": ("swap-dpo", "sft"),
            "random DPO": ("random", "dpo"),
            "always-swap DPO": ("always-swap", "dpo"),
            "Swap-DPO": ("swap-dpo", "dpo"),
        },
    ),
]


def train(name, out):
    arguments = RUNS[name]
    if name == "control":
        stages = json.loads((out / "trisca/run.json").read_text())["stages"]
        arguments = [*arguments, f"--set=sft.steps={sum(stages[f'stage{number}']['steps'] for number in (1, 2, 3))}"]
    # A cache of the benchmark's own, so that the first run's time includes every bake.
    variables, started = os.environ | {"DIALFORGE_CACHE": str(out / "cache")}, time.monotonic()
    command = [sys.executable, "-m", "dialforge", "train", *arguments, "--device=cpu", f"--out={name}"]
    subprocess.run(command, cwd=out, env=variables, check=True, stdout=sys.stderr)
    print(f"{name}: {(time.monotonic() - started) / 60:.1f} minutes", flush=True)


def lookup(table, key):
    for part in key.split("."):
        table = (table or {}).get(part)
    return table


def cell(table, key):
    def shown(value):
        return f"{value:.2f}" if key == "silhouette" else f"{value:.1f}" if key == "mae_total" else f"{100 * value:.1f}"

    value, ends = lookup(table, key), lookup(table.get("ci"), key)
    return "" if value is None else shown(value) + (f" ({' to '.join(map(shown, ends))})" if ends else "")


def print_table(out, instrument, keys, rows):
    lines = []
    for label, (run, stage) in rows.items():
        if (out / run / "report.html").is_file():
            scores, probe = (
                json.loads((out / run / "eval" / stage / f"{part}.json").read_text())[instrument]
                for part in ("metrics", "probe")
            )
            table = probe | scores["overall"] | {"ci": probe["ci"] | scores["overall"]["ci"]}
            lines.append([label, *(cell(table, key) for key in keys)])
    if lines:
        chance = table["constant"] | {"recall_at_1": table["chance_recall_at_1"]}
        lines = [
            [instrument, *keys],
            ["---"] * (len(keys) + 1),
            *lines,
            ["best constant, or chance", *(cell(chance, key) for key in keys)],
        ]
        print("", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", help=f"by default all: {', '.join(RUNS)}")
    parser.add_argument("--out", type=Path, default=Path("out/learning"))
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    for name in arguments.runs or RUNS:
        if not (out / name / "report.html").is_file():
            train(name, out)
    for table in TABLES:
        print_table(out, *table)


if __name__ == "__main__":
    main()
