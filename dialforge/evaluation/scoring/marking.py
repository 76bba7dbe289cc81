"""Parse each reply, and have the right scorer score it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from dialforge.answers.forms.form import Asked
from dialforge.answers.parser import Parsed, parse_reply, reason_to_decline
from dialforge.answers.tasks import READ, judge_task
from dialforge.answers.units import canonical
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.scoring.scorer import FLOAT_SLACK, ScoredAnswers
from dialforge.evaluation.scoring.scorers import SCORERS, scorer_of_each_sample
from dialforge.evaluation.scoring.task_scores import TASK_HEADLINE, asks_for_readings, judge_tasks, reason_for_no_reply
from dialforge.instruments.readings import ReadingKind
from dialforge.models.questions import Reply

# Loading these at once saves passes over the shards. A scorer may read other columns too.
LABEL_COLUMNS = (
    *("id", "instrument", "status", "group_id", "task", "language", "rule"),
    *("value", "answer", "unit", "scale_min", "scale_max", "interval"),
)


def parse_replies(eval_set: EvalSet, replies: Mapping[str, Reply]) -> list[Parsed]:
    """Return the answer in each sample's reply, or the reason why there is none."""
    parse = cache(parse_reply)
    accepted = _accepted_answers(eval_set)
    rows = zip(eval_set.ids, eval_set.values("instrument"), eval_set.values("unit"), strict=True)
    parsed = []
    for sample, (sample_id, instrument, unit) in enumerate(rows):
        if reason := reason_for_no_reply(replies.get(sample_id)):
            parsed.append(Parsed(None, reason))
            continue
        units = [name for choice in accepted[sample] for name in choice["units"]] if sample in accepted else [unit]
        parsed.append(parse(replies[sample_id].text, instrument, tuple(filter(None, units))))
    return _with_refusals_in_own_languages(eval_set, replies, parsed)


def _with_refusals_in_own_languages(
    eval_set: EvalSet, replies: Mapping[str, Reply], parsed: list[Parsed]
) -> list[Parsed]:
    """Count the very words of a blank row's answer as declining, since the parser does not know a user's language."""
    blanks = np.flatnonzero(~eval_set.where("status", "ok"))
    labels = (eval_set.values(name, blanks) for name in ("id", "status", "answer"))
    for sample, sample_id, status, answer in zip(blanks.tolist(), *labels, strict=True):
        is_unknown = not (reason_for_no_reply(replies.get(sample_id)) or reason_to_decline(answer))
        if is_unknown and judge_task(replies[sample_id].text, READ, Asked(answer)).is_right:
            parsed[sample] = Parsed(None, status)
    return parsed


def score_answers(eval_set: EvalSet, parsed: Sequence[Parsed]) -> list[ScoredAnswers]:
    """Score the samples that ask for a reading and have one. There is one result for each scorer that has any."""
    answers = np.array([answer.value for answer in parsed], float)
    scorers = scorer_of_each_sample(eval_set)
    has_reading = eval_set.where("status", "ok") & asks_for_readings(eval_set)
    results = []
    for scorer in SCORERS:
        samples = np.flatnonzero((scorers == scorer) & has_reading)
        if len(samples):
            results.append(scorer.score(eval_set, samples, answers[samples]))
    if accepted := _accepted_answers(eval_set):
        for scored in results:
            _score_by_accepted_answers(scored, parsed, accepted)
    return results


def headline_accuracy(eval_set: EvalSet, replies: Sequence[Reply]) -> float:
    """Return the mean of the headline metrics of all scorers and tasks, by which training chooses a checkpoint."""
    eval_set.load(LABEL_COLUMNS)
    replies_by_id = {reply.id: reply for reply in replies}
    accuracies = [_headline(scored) for scored in score_answers(eval_set, parse_replies(eval_set, replies_by_id))]
    accuracies += [float(task.scores[TASK_HEADLINE].mean()) for task in judge_tasks(eval_set, replies_by_id)]
    return float(np.mean(accuracies)) if accuracies else 0.0


def _headline(scored: ScoredAnswers) -> float:
    # Samples with no scale can be scored only by their intervals.
    for metric in (scored.scorer.headline_metric, "within_interval"):
        if metric in scored.scores and np.isfinite(scored.scores[metric]).any():
            return float(np.nanmean(scored.scores[metric]))
    return 0.0


def _accepted_answers(eval_set: EvalSet) -> dict[int, list[dict[str, Any]]]:
    """Return, by sample, the choices of `interval` and `units` that MeasureBench accepts.

    Its rows are the only imported ones that have an interval.
    """
    if not eval_set.dataset.manifest.imported_from:
        return {}
    samples = np.flatnonzero(eval_set.column("interval").is_valid().to_numpy()).tolist()
    return {sample: eval_set.extras[sample]["accepted"] for sample in samples}


def _score_by_accepted_answers(
    scored: ScoredAnswers, parsed: Sequence[Parsed], accepted: Mapping[int, list[dict[str, Any]]]
) -> None:
    """Set `within_interval` by MeasureBench's own rule, for the samples that come from it."""
    kind = scored.scorer.kind
    for position, sample in enumerate(scored.samples.tolist()):
        if sample in accepted:
            is_inside = scored.scores.setdefault("within_interval", np.full(len(scored.samples), np.nan))
            is_inside[position] = any(_is_accepted(parsed[sample], choice, kind) for choice in accepted[sample])


def _is_accepted(answer: Parsed, choice: dict[str, Any], kind: ReadingKind) -> bool:
    if answer.value is None:
        return False
    units = {canonical(unit) for unit in choice["units"] if unit}
    if kind.has_own_scale and units and answer.unit not in units:
        return False
    low, high = choice["interval"]
    if kind.period:
        return bool((answer.value - low + FLOAT_SLACK) % kind.period <= (high - low) % kind.period + 2 * FLOAT_SLACK)
    return bool(low - FLOAT_SLACK <= answer.value <= high + FLOAT_SLACK)
