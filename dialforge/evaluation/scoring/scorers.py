"""The table of scorers. To score a new kind of instrument, write a `Scorer` in a module of its own and list it here."""

import numpy as np

from dialforge.common.arrays import Array
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.scoring.clock_scorer import ClockScorer
from dialforge.evaluation.scoring.compass_scorer import CompassScorer
from dialforge.evaluation.scoring.count_scorers import CoarseAndFineScorer, RegisterScorer
from dialforge.evaluation.scoring.gauge_scorer import GaugeScorer
from dialforge.evaluation.scoring.scorer import Scorer

# A sample belongs to the last scorer that selects it, so one for some families of gauge goes after GaugeScorer.
SCORERS: list[Scorer] = [
    ClockScorer(),
    GaugeScorer(),
    RegisterScorer(),
    CoarseAndFineScorer(),
    CompassScorer(),
]


def scorer_of_each_sample(eval_set: EvalSet) -> Array:
    """Return an array that holds each sample's `Scorer`."""
    scorers = np.empty(len(eval_set), object)
    for scorer in SCORERS:
        scorers[scorer.select(eval_set)] = scorer
    return scorers
