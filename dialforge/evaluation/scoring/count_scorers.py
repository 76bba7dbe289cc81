"""Score what is read from geared dials. Their range is so wide that a share of it would pass any near number."""

from collections import Counter
from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from dialforge.answers.reward import answer_as_number
from dialforge.common.arrays import Array
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.scoring.gauge_scorer import GaugeScorer
from dialforge.evaluation.scoring.scorer import ReportTable, ScoredAnswers, Scores

_SLACK = 1e-4  # of a step
_CONSTANTS_TRIED = 20
_LARGEST_COUNT = 1e15  # an answer beyond it is as wrong as one at it


class _Counts(NamedTuple):
    """The labels of some samples, in the steps that each one's dials count in."""

    answer: Array
    value: Array
    capacity: Array
    division: Array  # of the finest scale

    def take(self, subset: Array) -> "_Counts":
        return _Counts(*(column[subset] for column in self))


class CoarseAndFineScorer(GaugeScorer):
    """Scores the total of a fine scale and its counted turns."""

    name = "coarse_and_fine"
    title = "Stopwatches, dial indicators and altimeters"
    error_metrics = MappingProxyType({"count_error": 1.0})
    headline_metric = "within_1div"
    summary_metrics: Sequence[str] = ("exact", "within_1div", "count_error")
    training_metrics = ("exact", "within_1div")
    breakdown_metrics = summary_metrics
    report_tables = (ReportTable("Overall", "overall", summary_metrics),)

    def select(self, eval_set: EvalSet) -> Array:
        return eval_set.where("rule", self.name)

    def score(self, eval_set: EvalSet, samples: Array, answers: Array) -> ScoredAnswers:
        value, low, high, division, step = (
            eval_set.numbers(name)[samples] for name in ("value", "scale_min", "scale_max", "scale_step", "count_step")
        )
        truth = np.array([answer_as_number(text) for text in eval_set.values("answer", samples)])
        counts = _Counts(truth / step, value / step, (high - low) / step, division / step)

        def best_constant(subset: Array) -> dict[str, float]:
            """Try the commonest true answers, which for so wide a range come near to the best."""
            common = Counter(truth[subset].tolist()).most_common(_CONSTANTS_TRIED)
            tried = [self._scores(counts.take(subset), answer / step[subset]) for answer, _ in common]
            best = {metric: min if metric in self.error_metrics else max for metric in tried[0]}
            return {metric: choose(float(one[metric].mean()) for one in tried) for metric, choose in best.items()}

        scores = self._scores(counts, np.clip(answers / step, -_LARGEST_COUNT, _LARGEST_COUNT))
        return ScoredAnswers(self, samples, value, answers, (answers - truth) / (high - low), scores, best_constant)

    def _scores(self, counts: _Counts, given: Array) -> Scores:
        """Return each metric. `count_error` is the share of the digits that the error reaches into."""
        lowest, highest = np.fmin(counts.value, counts.answer), np.fmax(counts.value, counts.answer)
        gap = np.abs(given - np.clip(given, lowest, highest))
        reach = np.minimum(1, np.log1p(gap) / np.log1p(counts.capacity))
        return {
            "exact": (np.abs(given - counts.answer) <= _SLACK).astype(float),
            "within_1div": (gap <= counts.division + _SLACK).astype(float),
            "count_error": np.where(np.isnan(given), 1.0, reach),
        }


class RegisterScorer(CoarseAndFineScorer):
    """Scores a meter's count, as a whole and digit by digit."""

    name = "register"
    title = "Meters"
    headline_metric = "exact"
    summary_metrics = ("exact", "within_1div", "digit_acc", "count_error")
    training_metrics = ("exact", "digit_acc")
    breakdown_metrics = summary_metrics
    report_tables = (ReportTable("Overall", "overall", summary_metrics),)

    def _scores(self, counts: _Counts, given: Array) -> Scores:
        scores = super()._scores(counts, given)
        # Whoever adds a fraction of the last digit has still read the count.
        completed, true_count = np.floor(given + _SLACK), np.floor(counts.answer + _SLACK)
        digits = np.maximum(1, np.ceil(np.log10(counts.capacity) - 1e-9))
        places = 10.0 ** np.arange(int(digits.max()))
        with np.errstate(invalid="ignore"):
            is_same = completed[:, None] // places % 10 == true_count[:, None] // places % 10
        is_right = is_same & (np.arange(len(places)) < digits[:, None]) & (completed[:, None] >= 0)
        return scores | {"exact": (completed == true_count).astype(float), "digit_acc": is_right.sum(axis=1) / digits}
