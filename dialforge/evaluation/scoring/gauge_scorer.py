"""Score numbers that are read from a scale. Errors are measured as shares of the scale's range."""

import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from dialforge.answers.reward import answer_as_number
from dialforge.common.arrays import Array
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.scoring.scorer import FLOAT_SLACK, ChartScales, ReportTable, ScoredAnswers, Scorer, Scores
from dialforge.instruments.readings import NUMBER

_METRICS = ("exact", "within_interval", "within_2pct", "within_5pct", "mean_error")
_TOLERANCES = {"within_2pct": 0.02, "within_5pct": 0.05}
_BLIND_ERROR = 1 / 3  # a reply with no answer costs the mean error of a blind guess
_CONTINENTAL_NUMBER = re.compile(r"-?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")  # such as 1.250,5


class GaugeLabels(NamedTuple):
    """The labels of some samples, as columns. NaN stands for one that a sample lacks."""

    answer: Array  # the value at the scale's precision
    value: Array
    scale_min: Array
    scale_range: Array
    interval_low: Array
    interval_high: Array

    def take(self, subset: Array) -> "GaugeLabels":
        return GaugeLabels(*(column[subset] for column in self))

    def as_shares(self, readings: Array) -> Array:
        shares: Array = (readings - self.scale_min) / self.scale_range
        return shares

    @property
    def faultless(self) -> tuple[Array, Array]:
        """The lowest and the highest reading that has no error. They are the exact value and the rounded answer."""
        return np.fmin(self.value, self.answer), np.fmax(self.value, self.answer)

    def signed_error(self, readings: Array) -> Array:
        """Return how far each reading lies above the faultless ones, as a share of the scale."""
        error: Array = (readings - np.clip(readings, *self.faultless)) / self.scale_range
        return error

    def capped_error(self, readings: Array) -> Array:
        """Return the size of each error as a share of the scale, at most 1."""
        error: Array = np.minimum(1, np.abs(self.signed_error(readings)))
        return error


class GaugeScorer(Scorer):
    """Scores numbers against the exact answer, the accepted interval and the range of the scale."""

    name = "gauge"
    title = "Gauges"
    kind = NUMBER
    error_metrics = MappingProxyType({"mean_error": 1.0})
    headline_metric = "within_5pct"
    summary_metrics: Sequence[str] = _METRICS
    training_metrics = ("within_5pct", "within_2pct")
    breakdown_metrics: Sequence[str] = _METRICS
    report_tables = (ReportTable("Overall", "overall", _METRICS),)
    chart_scales = ChartScales(
        reading_label="share of the scale",
        reading_ticks={0: "0%", 0.25: "25%", 0.5: "50%", 0.75: "75%", 1: "100%"},
        reading_margin=0.07,
        error_label="share of the scale",
        error_unit="%",
        largest_error=1,
        small_error=0.12,
    )

    def score(self, eval_set: EvalSet, samples: Array, answers: Array) -> ScoredAnswers:
        labels = _read_labels(eval_set, samples)
        return ScoredAnswers(
            self,
            samples,
            labels.value,
            answers,
            error=labels.signed_error(answers),
            scores=_gauge_scores(labels, answers),
            best_constant=lambda subset: _best_constant_reading(labels.take(subset)),
        )

    def normalize(self, eval_set: EvalSet, samples: Array, readings: Array) -> Array:
        low = eval_set.numbers("scale_min")[samples]
        shares: Array = (readings - low) / (eval_set.numbers("scale_max")[samples] - low)
        return shares

    def chart_position(self, normalized: Array) -> Array:
        # An answer that is off the scale is drawn just beyond its end.
        return np.clip(normalized, -0.05, 1.05)

    def undo_spreadsheet(self, cell: str, has_decimal_commas: bool) -> str:
        if has_decimal_commas and _CONTINENTAL_NUMBER.fullmatch(cell):
            return cell.replace(".", "").replace(",", ".")
        return cell


def _read_labels(eval_set: EvalSet, samples: Array) -> GaugeLabels:
    low, high, value = (eval_set.numbers(name)[samples] for name in ("scale_min", "scale_max", "value"))
    # A sample with no scale may have only a published interval, whose middle is no exact answer.
    answer = np.where(np.isnan(low), np.nan, [answer_as_number(text) for text in eval_set.values("answer", samples)])
    intervals = np.array([interval or (np.nan, np.nan) for interval in eval_set.values("interval", samples)])
    return GaugeLabels(answer, value, low, high - low, *intervals.T)


def _gauge_scores(labels: GaugeLabels, answers: Array) -> Scores:
    slack = FLOAT_SLACK * np.abs(labels.value) + FLOAT_SLACK**2
    is_exact = np.abs(answers - labels.answer) <= slack
    is_inside = (labels.interval_low - slack <= answers) & (answers <= labels.interval_high + slack)
    error = labels.capped_error(answers)
    scores = {
        "exact": _where_known(labels.answer, is_exact),
        "within_interval": _where_known(labels.interval_low, is_inside),
    }
    for metric, tolerance in _TOLERANCES.items():
        scores[metric] = _where_known(labels.scale_range, error <= tolerance + FLOAT_SLACK)
    scores["mean_error"] = _where_known(labels.scale_range, np.where(np.isnan(answers), _BLIND_ERROR, error))
    return scores


def _where_known(label: Array, score: Array) -> Array:
    """Return the score, with NaN for the samples that lack the label that it needs."""
    return np.where(np.isnan(label), np.nan, score)


def _best_constant_reading(labels: GaugeLabels) -> dict[str, float]:
    """Return the best score on each metric of one number for all gauges, or of one share of each gauge's scale."""
    right_answers = {
        "exact": (labels.answer, labels.answer),
        "within_interval": (labels.interval_low, labels.interval_high),
    }
    lowest, highest = labels.faultless
    for metric, tolerance in _TOLERANCES.items():
        margin = tolerance * labels.scale_range
        right_answers[metric] = (lowest - margin, highest + margin)
    best = {}
    for metric, (low, high) in right_answers.items():
        if count := int(np.isfinite(low).sum()):
            hits_of_a_share = _most_overlapping(labels.as_shares(low), labels.as_shares(high))
            best[metric] = max(_most_overlapping(low, high), hits_of_a_share) / count

    scaled = labels.take(np.isfinite(labels.scale_range))
    if len(scaled.value):
        share = np.median(scaled.as_shares(scaled.value))
        error_of_a_share = scaled.capped_error(scaled.scale_min + share * scaled.scale_range).mean()
        numbers = np.unique(np.quantile(scaled.value, np.linspace(0, 1, 41), method="nearest"))
        best["mean_error"] = float(min(error_of_a_share, *(scaled.capped_error(number).mean() for number in numbers)))
    return best


def _most_overlapping(lows: Array, highs: Array) -> int:
    """Return the largest number of these closed intervals that one point lies in."""
    lows = np.sort(lows[np.isfinite(lows)])
    highs = np.sort(highs[np.isfinite(highs)])
    opened = np.arange(1, len(lows) + 1)
    closed = np.searchsorted(highs, lows - FLOAT_SLACK * np.maximum(1, np.abs(lows)))
    return int((opened - closed).max(initial=0))
