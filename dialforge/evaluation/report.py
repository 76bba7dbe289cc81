"""Reports of one run or of several. A page holds all of its data, so runs are compared from their pages alone."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dialforge.errors import InputError
from dialforge.evaluation.metrics import Json
from dialforge.pages import data_of, write_page

REPORT, PROBE_REPORT = "report.html", "probe.html"
REPORT_SIGN = '"report_version"'
_VERSION, MOST_RUNS = 1, 12


def write_report(runs: Sequence[Json], path: Path) -> None:
    write_page("report", {"report_version": _VERSION, "runs": runs}, path)


def compare(folders: Sequence[Path], path: Path) -> None:
    if len(folders) > MOST_RUNS:
        raise InputError(f"A report compares at most {MOST_RUNS} runs, not {len(folders)}.")
    pages = [[folder / name for name in (REPORT, PROBE_REPORT) if (folder / name).is_file()] for folder in folders]
    if any(page.resolve() == path.resolve() for own in pages for page in own):
        raise InputError(f"--out {path} is one of the runs' own reports. Choose another file.")
    runs = [_run_in(folder, own) for folder, own in zip(folders, pages, strict=True)]
    names = Counter(run["name"] for run in runs)
    for run, folder in zip(runs, folders, strict=True):
        run["name"] += f" ({folder.resolve().name})" * (names[run["name"]] > 1)
    write_report(runs, path)


def _run_in(folder: Path, pages: list[Path]) -> Json:
    if not pages:
        raise InputError(f"{folder} has no {REPORT} or {PROBE_REPORT}. Name a folder that eval or probe finished.")
    run: Json = {}
    for page in reversed(pages):
        data = data_of(page)
        if not isinstance(data, dict) or len(data.get("runs") or ()) != 1:
            raise InputError(f"{page} is not the report of one run. Run eval or probe again to write it.")
        if data["report_version"] > _VERSION:
            raise InputError(f"{page} was written by a later dialforge. Upgrade.")
        run |= data["runs"][0]
    return run
