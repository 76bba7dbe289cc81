"""Read a user's predictions file, and write predictions.jsonl, which is one too."""

import json
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dialforge.answers.parser import Parsed
from dialforge.common.errors import InputError
from dialforge.common.files import atomically
from dialforge.common.tables import Table, cell_text, column_key, read_table
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.scoring.scorer import Scorer
from dialforge.evaluation.scoring.scorers import scorer_of_each_sample
from dialforge.evaluation.scoring.task_scores import JudgedTask
from dialforge.models.questions import Reply

_ID_SPELLINGS = ("id", "question_id", "file", "filename", "file_name")
# The first of these that a file has is scored. `answer` is last, because datasets and other tools keep the truth there.
_REPLY_COLUMNS = (
    *("prediction", "predictions", "predicted", "predicted_answer", "predict", "pred"),
    *("model_answer", "model_prediction", "model_response", "model_output"),
    *("response", "reply", "completion", "generated_text", "output", "answer"),
)
# predictions.jsonl has these besides `id` and `answer`.
_OWN_COLUMNS = ("parsed", "parse", "truth", "task", "correct", "confidence", "error", "cut")
_MAX_COLUMNS_SHOWN = 8
_MAX_PROBLEMS_SHOWN = 20
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d+|[\d.]+,\d\d?)")
_ACCOUNTING_NEGATIVE = re.compile(r"\(\d[\d.,]*\)|\d[\d.,]*-")  # such as (2.5) or 2.5-
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?")  # such as #DIV/0!


class Predictions(NamedTuple):
    """What a predictions file holds."""

    replies: dict[str, Reply]  # by sample id
    column: str  # the one that they were taken from


def read_predictions(
    path: Path, eval_set: EvalSet, encoding: str | None = None, chosen_column: str | None = None
) -> Predictions:
    """Read the file's replies. Raise if a row is broken, and warn if the ids do not all match."""
    reply_columns = (column_key(chosen_column),) if chosen_column else _REPLY_COLUMNS
    spellings = {"id": _ID_SPELLINGS} | {name: (name,) for name in reply_columns}
    table = read_table(path, spellings, "id", encoding=encoding)
    column = _find_column(path, table, chosen_column) if chosen_column else _likeliest_column(path, table)
    scorers = dict(zip(eval_set.ids, scorer_of_each_sample(eval_set), strict=True))
    ids_by_loose_form = cache(lambda: _ids_by_loose_form(eval_set.ids))  # most files never need it
    has_decimal_commas = _has_decimal_commas(table, column)
    replies: dict[str, Reply] = {}
    first_rows: dict[str, int] = {}
    unknown_ids = []
    problems = []
    for record in table.records:
        if record.problem or "id" not in record.cells:
            problems.append(f"row {record.row}: {record.problem or 'it has no id'}")
            continue
        # Our own predictions.jsonl has a line even for a sample that had no reply.
        if column == "answer" and record.cells.get("parse") == "missing":
            continue
        given_id = cell_text(record.cells["id"])
        sample_id = given_id if given_id in scorers else ids_by_loose_form().get(_loose_form(given_id))
        if not sample_id:
            unknown_ids.append(given_id)
            continue
        reply = _reply_in(record.cells, column, sample_id, scorers[sample_id], has_decimal_commas)
        first_row = first_rows.setdefault(sample_id, record.row)
        if replies.setdefault(sample_id, reply) != reply:
            problems.append(f"row {record.row}: it gives {sample_id[:100]!r} another answer than row {first_row}")
    if problems:
        if len(problems) > _MAX_PROBLEMS_SHOWN:
            problems[_MAX_PROBLEMS_SHOWN:] = [f"and {len(problems) - _MAX_PROBLEMS_SHOWN:,} more"]
        raise InputError("\n  ".join([f"{path} cannot be scored until these rows are mended:", *problems]))
    _check_ids_match(path, eval_set, len(replies), unknown_ids)
    _warn_of_doubtful_signs(path, replies, first_rows)
    if column == "answer" and not chosen_column:
        _warn_if_labels_are_scored(path, table, replies, eval_set)
    return Predictions(replies, column)


def _find_column(path: Path, table: Table, wanted: str) -> str:
    for column in table.columns:
        if column_key(column) == column_key(wanted):
            return column
    raise InputError(f"--column: {path} has no column '{wanted}'. It has: {_listed(table.columns)}.")


def _likeliest_column(path: Path, table: Table) -> str:
    """Choose one column for all rows, so that a row without a reply never falls back on the truth."""
    candidates = [column for column in _REPLY_COLUMNS if column in table.columns]
    if not candidates:
        raise InputError(
            f"{path} has no column 'answer' or 'prediction'. It has: {_listed(table.columns)}. "
            "Name the one that holds the replies with --column."
        )
    column, *others = candidates
    if others:
        warnings.warn(
            f"The column '{column}' of {path} is scored, and not {_listed(others)}. Choose another with --column.",
            stacklevel=3,
        )
    return column


def _has_decimal_commas(table: Table, column: str) -> bool:
    answers = (record.cells.get(column, "") for record in table.records)
    return table.delimiter in (";", "\t") and any(map(_DECIMAL_COMMA.fullmatch, answers))


def _reply_in(cells: dict[str, Any], column: str, sample_id: str, scorer: Scorer, has_decimal_commas: bool) -> Reply:
    text = scorer.undo_spreadsheet(cell_text(cells.get(column, "")), has_decimal_commas)
    error = text if text.startswith("#") and _SPREADSHEET_ERROR.fullmatch(text) else None
    if column != "answer":
        return Reply(sample_id, text, error)
    # Failed and cut replies are restored, so that scoring our own predictions.jsonl again gives the same counts.
    if cells.get("parse") == "failed":
        error = cell_text(cells.get("error", "failed"))
    return Reply(sample_id, text, error, is_cut=cell_text(cells.get("cut")).lower() == "true")


def _loose_form(sample_id: str) -> str:
    """Remove the ways in which two spellings of one file's path can differ."""
    return unicodedata.normalize("NFKC", sample_id).replace("\\", "/").removeprefix("./").casefold()


def _ids_by_loose_form(ids: Sequence[str]) -> dict[str, str]:
    """Map loose forms back to ids, leaving out the forms that several ids share."""
    counts = Counter(map(_loose_form, ids))
    return {_loose_form(sample_id): sample_id for sample_id in ids if counts[_loose_form(sample_id)] == 1}


def _warn_of_doubtful_signs(path: Path, replies: Mapping[str, Reply], rows: Mapping[str, int]) -> None:
    """Warn of a number that is negative if a spreadsheet wrote it, and positive if a model did."""
    for reply in replies.values():
        if _ACCOUNTING_NEGATIVE.fullmatch(reply.text):
            warnings.warn(
                f"{path}, row {rows[reply.id]}: '{reply.text[:30]}', and any like it, is not read as negative. "
                "If it is, save the file with minus signs in front.",
                stacklevel=3,
            )
            return


def _warn_if_labels_are_scored(path: Path, table: Table, replies: Mapping[str, Reply], eval_set: EvalSet) -> None:
    """Warn if `answer` holds the labels themselves, and the replies may be in a column that we do not know."""
    others = [column for column in table.columns if column not in ("id", "answer", *_OWN_COLUMNS)]
    samples = zip(eval_set.ids, eval_set.values("answer"), strict=True)
    if others and all(_is_same(replies[key].text, label) for key, label in samples if key in replies):
        warnings.warn(
            f"Every 'answer' in {path} is the label itself. If the replies are in another column "
            f"({_listed(others)}), name it with --column.",
            stacklevel=3,
        )


def _is_same(reply: str, label: str) -> bool:
    # A spreadsheet saves 08:05 as 8:05.
    return reply.lstrip("0") == label.lstrip("0")


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(column[:30] for column in columns[:_MAX_COLUMNS_SHOWN])


def _check_ids_match(path: Path, eval_set: EvalSet, matched: int, unknown_ids: list[str]) -> None:
    """Raise if no id is in the data, and warn of ids that are in only one of the two."""
    folder = eval_set.dataset.folder
    where = f"the split '{eval_set.split}' of {folder}" if eval_set.split else folder
    if not matched:
        example = f"It has ids such as {unknown_ids[0][:100]!r}" if unknown_ids else "It has no rows"
        raise InputError(f"No id in {path} is in {where}. {example}, and the data has {eval_set.ids[0]!r}.")
    if unknown_ids:
        unknown = f"{len(unknown_ids):,} ids in {path}, such as {unknown_ids[0][:100]!r}"
        warnings.warn(f"{unknown}, are not among the samples scored.", stacklevel=3)
    if unanswered := len(eval_set) - matched:
        warnings.warn(f"{unanswered:,} samples of {where} have no prediction, and count as wrong.", stacklevel=3)


def write_predictions(
    path: Path, eval_set: EvalSet, replies: Mapping[str, Reply], parsed: Sequence[Parsed], tasks: Sequence[JudgedTask]
) -> None:
    """Write a line for each sample, with its reply, the answer that was parsed from it, and the truth."""
    samples = zip(eval_set.ids, scorer_of_each_sample(eval_set), parsed, eval_set.values("answer"), strict=True)
    judged = {
        sample: {"parsed": one.value, "parse": one.how, "task": task.name, "correct": one.is_right}
        for task in tasks
        for sample, one in zip(task.samples.tolist(), task.judgements, strict=True)
    }
    with atomically(path) as unfinished, unfinished.open("w", encoding="utf-8", newline="\n") as file:
        for sample, (sample_id, scorer, answer, truth) in enumerate(samples):
            reply = replies.get(sample_id) or Reply(sample_id, "")
            reading = None if answer.value is None else scorer.as_stored(answer.value)
            line = {"id": sample_id, "answer": reply.text, "parsed": reading, "parse": answer.how, "truth": truth}
            line |= judged.get(sample, {})
            if reply.confidence is not None:
                line["confidence"] = round(reply.confidence, 4)
            if reply.error:
                line["error"] = reply.error
            if reply.is_cut:
                line["cut"] = True
            file.write(json.dumps(line) + "\n")
