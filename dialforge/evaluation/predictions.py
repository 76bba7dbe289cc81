"""Read a predictions file, and write ours."""

import json
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from dialforge.dial import clock
from dialforge.dial.parser import Parsed
from dialforge.errors import InputError
from dialforge.evaluation.cases import Cases
from dialforge.files import atomically
from dialforge.models.questions import Reply
from dialforge.tables import Record, cell_text, read_table

_COLUMNS = {
    "id": ("id", "question_id", "file", "filename", "file_name"),
    "answer": ("answer", "prediction", "response", "reply", "output"),
}
_DAY_SHARE = re.compile(r"0[.,]\d{3,}")


def read_predictions(path: Path, cases: Cases) -> dict[str, Reply]:
    records = read_table(path, _COLUMNS, "id", also_needed="answer").records
    known, replies, rows, strangers = set(cases.ids), dict[str, Reply](), dict[str, int](), []
    loose: dict[str, str] | None = None
    instruments = dict(zip(cases.ids, cases.values("instrument"), strict=True))
    problems = []
    for record in records:
        if record.problem or "id" not in record.cells:
            problems.append(f"row {record.row}: {record.problem or 'it has no id'}")
            continue
        name = cell_text(record.cells["id"])
        if name not in known:
            loose = _loose_ids(cases.ids) if loose is None else loose
            if _loosely(name) not in loose:
                strangers.append(name)
                continue
            name = loose[_loosely(name)]
        reply = _reply(name, record, instruments[name])
        if replies.setdefault(name, reply) != reply:
            problems.append(f"row {record.row}: it gives {name[:100]!r} another answer than row {rows[name]}")
        rows.setdefault(name, record.row)
    if problems:
        more = [f"and {len(problems) - 20:,} more"] * (len(problems) > 20)
        raise InputError("\n  ".join([f"{path} cannot be scored until these rows are mended:", *problems[:20], *more]))
    where = f"the split '{cases.split}' of {cases.dataset.folder}" if cases.split else cases.dataset.folder
    if not replies:
        example = f"It has ids such as {strangers[0][:100]!r}" if strangers else "It has no rows"
        raise InputError(f"No id in {path} is in {where}. {example}, and the data has {cases.ids[0]!r}.")
    if strangers:
        message = f"{len(strangers):,} ids in {path}, such as {strangers[0][:100]!r}, are not among the samples scored."
        warnings.warn(message, stacklevel=2)
    if len(replies) < len(cases):
        warnings.warn(
            f"{len(cases) - len(replies):,} samples of {where} have no prediction, and count as wrong.", stacklevel=2
        )
    return replies


def _reply(name: str, record: Record, instrument: str) -> Reply:
    cells = record.cells
    text = cell_text(cells.get("answer", ""))
    if instrument == "clock" and _DAY_SHARE.fullmatch(text):
        # A time from a spreadsheet's cell that lost its format.
        text = clock.format_time(float(text.replace(",", ".")) * 2 * clock.MINUTES)
    # So that scoring our own predictions file again gives the same counts.
    return Reply(
        name,
        text,
        cell_text(cells.get("error", "failed")) if cells.get("parse") == "failed" else None,
        cells.get("cut") is True,
    )


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./").casefold()


def _loose_ids(ids: Sequence[str]) -> dict[str, str]:
    counts = Counter(map(_loosely, ids))
    return {_loosely(name): name for name in ids if counts[_loosely(name)] == 1}


def write_predictions(path: Path, cases: Cases, replies: Mapping[str, Reply], parsed: Sequence[Parsed]) -> None:
    def lines() -> Iterator[str]:
        for name, instrument, truth, one in zip(
            cases.ids, *map(cases.values, ("instrument", "answer")), parsed, strict=True
        ):
            reply = replies.get(name) or Reply(name, "")
            read = clock.format_time(one.value // 1) if instrument == "clock" and one.value is not None else one.value
            line = {"id": name, "answer": reply.text, "parsed": read, "parse": one.how, "truth": truth}
            yield (
                json.dumps(line | {key: note for key, note in (("error", reply.error), ("cut", reply.is_cut)) if note})
                + "\n"
            )

    with atomically(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(lines())
