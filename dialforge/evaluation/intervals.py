"""Means with 95% intervals, from a bootstrap that resamples whole groups."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dialforge.arrays import Array
from dialforge.evaluation.scores import is_error

RESAMPLES = 1000
# Sums of independent groups are independent too, so more groups than this are pooled at random.
_MOST_GROUPS = 1000
_Z = 1.959964


class Estimate(NamedTuple):
    mean: float | None  # None: the key applies to no sample
    interval: list[float] | None  # None: one group says nothing of how groups vary


def estimate(scores: Mapping[str, Array], groups: Array) -> dict[str, Estimate]:
    _, codes = np.unique(groups, return_inverse=True)
    count = int(codes.max()) + 1
    pools = np.random.RandomState(0).permutation(count)[codes] % _MOST_GROUPS
    weights = _resamples(min(count, _MOST_GROUPS))
    sums = np.array([np.bincount(pools, np.nan_to_num(score)) for score in scores.values()])
    sizes = np.array([np.bincount(pools, ~np.isnan(score)) for score in scores.values()])
    estimates = {}
    for key, own, size, totals, drawn in zip(scores, sums, sizes, sums @ weights, sizes @ weights, strict=True):
        mean = float(own.sum() / size.sum()) if size.any() else None
        if mean is None or np.count_nonzero(size) < 2:
            estimates[key] = Estimate(mean, None)
        elif mean in (0, 1) and not is_error(key) and key != "silhouette":
            # Every resample would be alike, which is no certainty.
            estimates[key] = Estimate(mean, _wilson(mean, count if size.all() else np.count_nonzero(size)))
        else:
            estimates[key] = Estimate(mean, np.quantile(totals[drawn > 0] / drawn[drawn > 0], (0.025, 0.975)).tolist())
    return estimates


@lru_cache(maxsize=8)
def _resamples(groups: int) -> Array:
    """How often each group is drawn into each resample."""
    drawn = np.random.RandomState(0).randint(groups, size=(groups, RESAMPLES)) * RESAMPLES + np.arange(RESAMPLES)
    return np.bincount(drawn.ravel(), minlength=groups * RESAMPLES).reshape(groups, RESAMPLES).astype(float)


def _wilson(share: float, count: int) -> list[float]:
    reach = _Z**2 / (count + _Z**2)
    return [0.0, reach] if share == 0 else [1 - reach, 1.0]
