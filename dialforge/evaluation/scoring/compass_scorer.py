"""Score bearings. Every error is taken the shorter way round, in degrees of the circle."""

from types import MappingProxyType

import numpy as np

from dialforge.answers.reward import answer_as_number
from dialforge.common.arrays import Array
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.scoring.gauge_scorer import GaugeScorer
from dialforge.evaluation.scoring.scorer import FLOAT_SLACK, ReportTable, ScoredAnswers, Scores, wrapped

_METRICS = ("exact", "within_2deg", "within_5deg", "within_10deg", "mae_deg", "reversed")
_BLIND_ERROR_DEG = 90  # a reply with no answer costs the mean error of a blind guess
_REVERSED_FROM_DEG = 170


class CompassScorer(GaugeScorer):
    """Scores a reading that goes round, and counts those that were taken at the needle's other end."""

    name = "compass"
    title = "Compasses"
    error_metrics = MappingProxyType({"mae_deg": 180.0, "reversed": 1.0})
    plain_metrics = ("mae_deg",)
    headline_metric = "within_5deg"
    summary_metrics = _METRICS
    training_metrics = ("within_5deg", "exact")
    breakdown_metrics = _METRICS
    report_tables = (ReportTable("Overall", "overall", _METRICS),)

    def select(self, eval_set: EvalSet) -> Array:
        return eval_set.where("rule", self.name)

    def score(self, eval_set: EvalSet, samples: Array, answers: Array) -> ScoredAnswers:
        value = eval_set.numbers("value")[samples]
        to_degrees = 360 / eval_set.numbers("period")[samples]
        value_deg = value * to_degrees
        answer_deg = np.array([answer_as_number(text) for text in eval_set.values("answer", samples)]) * to_degrees

        def best_constant(subset: Array) -> dict[str, float]:
            means = [
                _means(_scores(value_deg[subset], answer_deg[subset], np.full(len(subset), one))) for one in range(360)
            ]
            best = {metric: min if metric == "mae_deg" else max for metric in _METRICS if metric != "reversed"}
            return {metric: choose(one[metric] for one in means) for metric, choose in best.items()}

        given_deg = answers * to_degrees
        error = wrapped(given_deg - value_deg, 360) / 360
        return ScoredAnswers(
            self, samples, value, answers, error, _scores(value_deg, answer_deg, given_deg), best_constant
        )

    def signed_gap(self, start: Array, end: Array) -> Array:
        """Return the shorter way round a card that is in degrees."""
        return wrapped(end - start, 360)


def _scores(value_deg: Array, answer_deg: Array, given_deg: Array) -> Scores:
    """Return each metric. Neither the exact value nor its rounded answer has any error."""
    to_answer = np.abs(wrapped(given_deg - answer_deg, 360))
    error = np.minimum(to_answer, np.abs(wrapped(given_deg - value_deg, 360)))
    hits = {f"within_{degrees}deg": error <= degrees + FLOAT_SLACK for degrees in (2, 5, 10)}
    hits |= {"exact": to_answer <= FLOAT_SLACK, "reversed": error >= _REVERSED_FROM_DEG}
    scores = {metric: hit.astype(float) for metric, hit in hits.items()}
    return scores | {"mae_deg": np.where(np.isnan(given_deg), _BLIND_ERROR_DEG, error)}


def _means(scores: Scores) -> dict[str, float]:
    return {metric: float(score.mean()) for metric, score in scores.items()}
