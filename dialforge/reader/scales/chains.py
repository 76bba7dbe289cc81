"""Find the scales among a dial's numerals, as chains in which values rise steadily from each numeral to the next.

A chain gains for each numeral, by how well it was read. It loses where its slope or its distance from the pivot jumps.
So it passes over misread numerals and those of a second scale, and it follows an uneven scale.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import signed_turn
from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.numerals import Numeral

_MOST_SCALES = 3
_MOST_NUMERALS = 45
_LEAST_SUPPORT = (1.2, 2.2, 2.2)  # of the first scale, and of each further one
_LEAST_GAP, _MOST_GAP = 3.0, 150.0  # between the positions of neighbours
_COST_OF_DOUBT = 0.3  # times the logarithm of a value's chance
_COST_OF_A_BEND = 3.0  # times the logarithm of the ratio of two slopes
_COST_OF_AN_UNEVEN_BEND = 1.0  # the same, where the values go on in equal steps as an uneven scale's do
_COST_OF_AN_ODD_STEP = 0.5
_COST_OF_DRIFT = 7.0  # times the change in distance
_COST_OF_ANTICLOCKWISE = 0.6
_COST_OF_A_SKIP = 0.2  # times the logarithm of the ratio of two steps
_FREE_BEND = 0.06
_POSITION_NOISE = 6.0  # a bend is also free as far as errors of this size explain it
_NEARLY_ROUND = 290
_MOST_RIVALS = 4
_FREE_DRIFT = 0.08
_FURTHEST_MARK = 7.0  # from its numeral's position


class _Chain(NamedTuple):
    support: float
    numerals: list[int]
    values: Array
    positions: Array


def find_scales(numerals: Sequence[Numeral], marks: Array, is_round: bool) -> list[FittedScale]:
    """Return the scales that these numerals make, the best first. `marks` are the positions of numbered marks."""
    left = sorted((one for one in numerals if one.values), key=lambda one: -max(one.values.values()))[:_MOST_NUMERALS]
    scales = []
    for least in _LEAST_SUPPORT[:_MOST_SCALES]:
        chains = [chain for way in (1, -1) for chain in _good_chains(left, way, is_round)]
        best = max(chains, key=lambda chain: chain.support, default=None)
        if not best or best.support < least:
            break
        distance = float(np.median([left[number].distance for number in best.numerals]))
        scale = FittedScale(best.values, best.positions, is_round, None, best.support, distance)
        scales.append(_smoothed(_on_marks(scale, marks)))
        left = [numeral for number, numeral in enumerate(left) if number not in best.numerals]
    return scales


def _good_chains(numerals: Sequence[Numeral], way: int, is_round: bool) -> Iterator[_Chain]:
    """Yield the best chain that runs this way, and then rivals that the search would pass over.

    A chain cannot go round more than once. So one that begins with a wrong guess may leave no room for its true end.
    """
    for _ in range(_MOST_RIVALS):
        if not (chain := _best_chain(numerals, way, is_round)):
            return
        yield chain
        if not is_round or abs(chain.positions[-1] - chain.positions[0]) < _NEARLY_ROUND:
            return
        numerals = [
            one._replace(values={value: chance for value, chance in one.values.items() if value > chain.values[0]})
            for one in numerals
        ]


def _best_chain(numerals: Sequence[Numeral], way: int, is_round: bool) -> _Chain | None:
    """Return the best chain that runs this way. A node is one value of one numeral, and a link joins two nodes."""
    nodes = sorted(
        (value, chance, number) for number, one in enumerate(numerals) for value, chance in one.values.items()
    )
    if len(nodes) < 2:
        return None
    values, chances, owners = (np.array(column) for column in zip(*nodes, strict=True))
    positions = np.array([numerals[owner].position for owner in owners])
    distances = np.array([numerals[owner].distance for owner in owners])
    gains = 1 + _COST_OF_DOUBT * np.log(chances)

    # In these tables, a row is a link's first node and a column is its second.
    rises = values - values[:, None]
    gaps = way * (positions - positions[:, None])
    gaps = gaps % 360 if is_round else gaps
    is_link = (rises > 0) & (gaps > _LEAST_GAP) & (gaps < _MOST_GAP)
    rises = np.where(is_link, rises, 1)
    log_slopes = np.log(rises / np.where(is_link, gaps, 1))
    drifts = np.maximum(0, np.abs(distances - distances[:, None]) - _FREE_DRIFT)
    link_gains = np.where(is_link, gains - _COST_OF_DRIFT * drifts, -np.inf)

    # For each link: the support of the best chain that ends with it, that chain's sweep, and the node before.
    supports = gains[:, None] + link_gains
    sweeps = gaps.copy()
    earlier = np.full(supports.shape, -1)
    for node in range(len(nodes)):
        (before,) = np.nonzero(np.isfinite(supports[:, node]))
        (after,) = np.nonzero(is_link[node])
        if not (len(before) and len(after)):
            continue
        bends = np.abs(log_slopes[node, after] - log_slopes[before, node, None])
        bends -= np.minimum(0.25, _POSITION_NOISE / np.minimum(gaps[node, after], gaps[before, node, None]))
        longer = supports[before, node, None] + link_gains[node, after]
        longer -= _cost_of_bends(bends, rises[node, after] / rises[before, node, None])
        swept = sweeps[before, node, None] + gaps[node, after]
        if is_round:
            longer[swept > 360 - _LEAST_GAP] = -np.inf
        best = longer.argmax(axis=0), np.arange(len(after))
        is_better = longer[best] > supports[node, after]
        supports[node, after[is_better]] = longer[best][is_better]
        sweeps[node, after[is_better]] = swept[best][is_better]
        earlier[node, after[is_better]] = before[best[0]][is_better]

    path = [int(node) for node in np.unravel_index(supports.argmax(), supports.shape)]
    support = float(supports[path[0], path[1]]) - _COST_OF_ANTICLOCKWISE * (way < 0)
    if not np.isfinite(support):
        return None
    while earlier[path[0], path[1]] >= 0:
        path.insert(0, int(earlier[path[0], path[1]]))
    along = positions[path[0]] + way * np.cumsum([0, *gaps[path[:-1], path[1:]]])
    return _Chain(support, owners[path].tolist(), values[path], along)


def _cost_of_bends(bends: Array, step_ratios: Array) -> Array:
    """Return what it costs to go on with a slope that differs so much, by a step so many times the last one."""
    is_same_step = np.abs(step_ratios - 1) < 1e-6
    # A numeral or two may be missing on either side.
    sixths = 6 * np.maximum(step_ratios, 1 / step_ratios)
    is_odd = np.abs(sixths - np.round(sixths)) > 1e-4
    rates = np.where(is_same_step, _COST_OF_AN_UNEVEN_BEND, _COST_OF_A_BEND)
    costs: Array = rates * np.maximum(0, bends - _FREE_BEND) + _COST_OF_AN_ODD_STEP * is_odd
    costs += _COST_OF_A_SKIP * np.abs(np.log(step_ratios))
    return costs


def _on_marks(scale: FittedScale, marks: Array) -> FittedScale:
    """Move each numeral to its mark, unless that makes the scale less regular, as the marks of another scale do."""
    if not len(marks):
        return scale
    offsets = marks - scale.positions[:, None]
    offsets = signed_turn(offsets) if scale.is_round else offsets
    nearest = offsets[np.arange(len(offsets)), np.abs(offsets).argmin(axis=1)]
    is_near = np.abs(nearest) < min(_FURTHEST_MARK, 0.4 * np.abs(np.diff(scale.positions)).min())
    moved = replace(scale, positions=scale.positions + nearest * is_near)
    return moved if is_near.mean() >= 0.5 and _roughness(moved) <= _roughness(scale) + 0.3 else scale


def _gentle_curve(scale: FittedScale) -> Array:
    """Return the positions on a line through a scale, or on a parabola if it has many numerals."""
    shares = (scale.values - scale.low) / (scale.high - scale.low)
    curve: Array = np.polyval(np.polyfit(shares, scale.positions, 2 if len(shares) > 4 else 1), shares)
    return curve


def _roughness(scale: FittedScale) -> float:
    return float(np.abs(_gentle_curve(scale) - scale.positions).mean())


def _smoothed(scale: FittedScale) -> FittedScale:
    """Average out the errors in the positions, unless the scale is truly uneven."""
    curve = _gentle_curve(scale)
    is_even = np.abs(curve - scale.positions).max() < min(4, 0.3 * np.abs(np.diff(scale.positions)).min())
    return replace(scale, positions=(curve + scale.positions) / 2) if is_even else scale
