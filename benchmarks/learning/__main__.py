"""Measure what each training method adds, and print the tables. Runs that are finished are kept.

python benchmarks/learning [clocks gauges swaps smolvlm] [--photographs FOLDER]
"""

import argparse
from pathlib import Path

from runs import run_smolvlm, run_swap_study, run_trisca_study
from studies import Runner, studies_in
from tables import smolvlm_tables, swap_tables, trisca_tables

NAMES = ("clocks", "gauges", "swaps", "smolvlm")


def tables_of(name: str, out: Path, runner: Runner, photographs: Path | None) -> list[str]:
    """Carry out a study, or what is left of it, and return its tables."""
    own_photographs = photographs and photographs.resolve() / ("gauges" if name == "gauges" else "clocks")
    if name == "smolvlm":
        run_smolvlm(out / name, runner, own_photographs)
        return smolvlm_tables(out / name)
    study = studies_in(out, runner)[name]
    study.render()
    if name == "swaps":
        run_swap_study(study)
        return swap_tables(study)
    run_trisca_study(study, own_photographs)
    return trisca_tables(study, own_photographs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=NAMES, help=f"by default all: {', '.join(NAMES)}")
    parser.add_argument("--out", type=Path, default=Path("out/learning"))
    parser.add_argument("--photographs", type=Path, help="a folder with the imported datasets 'clocks' and 'gauges'")
    parser.add_argument("--jobs", type=int, default=1, help="how many runs to train at once")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--set", action="append", default=[], help="override a key of nano's runs, as KEY=VALUE")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(NAMES):
        parser.error(f"no such study: {', '.join(unknown)}")

    runner = Runner(arguments.jobs, arguments.device, arguments.set)
    for name in arguments.studies:
        for table in tables_of(name, arguments.out.resolve(), runner, arguments.photographs):
            print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
