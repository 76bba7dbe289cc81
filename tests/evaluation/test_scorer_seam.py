"""A new kind of instrument is scored by one new class and one line of the table of scorers."""

import numpy as np
import pytest

from dialforge.cli.results import evaluation_lines
from dialforge.evaluation.scoring.gauge_scorer import GaugeScorer
from dialforge.evaluation.scoring.scorer import ReportTable, ScoredAnswers, wrapped
from dialforge.evaluation.scoring.scorers import SCORERS
from support.helpers import imported, score


class VaneScorer(GaugeScorer):
    name = "vane"
    title = "Wind vanes"
    headline_metric = "within_10deg"
    summary_metrics = ("within_10deg",)
    breakdown_metrics = summary_metrics
    report_tables = (ReportTable("Overall", "overall", summary_metrics),)

    def select(self, eval_set):
        return eval_set.where("unit", "°")

    def score(self, eval_set, samples, answers):
        truth = eval_set.numbers("value")[samples]
        gap = wrapped(answers - truth, 360)
        scores = {"exact": gap == 0, "within_10deg": np.abs(gap) <= 10}
        return ScoredAnswers(self, samples, truth, answers, gap / 360, scores, best_constant=lambda _: {})


@pytest.fixture
def vane_scorer():
    SCORERS.append(VaneScorer())
    yield
    SCORERS.pop()


def test_a_new_scorer_reaches_the_metrics_the_summary_and_the_report(vane_scorer, tmp_path, open_page):
    labels = [{"value": 358, "min": 0, "max": 360, "unit": "°"}, {"value": 4, "min": 0, "max": 10, "unit": "bar"}]
    metrics = score(imported(tmp_path, labels), {"0.png": "3", "1.png": "4"}, tmp_path / "run")
    assert metrics["vane"]["overall"]["within_10deg"] == 1
    assert metrics["gauge"]["overall"]["n"] == 1
    assert "within_10deg" in "\n".join(evaluation_lines(metrics, tmp_path))
    page = open_page(tmp_path / "run/report.html")
    assert page.locator("#vane table.overall td[data-key=within_10deg]").first.inner_text() == "100.0%"
