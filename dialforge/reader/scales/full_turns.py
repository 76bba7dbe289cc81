"""Fit a scale that goes all the way round, such as a compass card, by letting its numerals vote for where 0 is."""

from collections.abc import Mapping, Sequence

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import signed_turn
from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.numerals import Numeral

Options = Mapping[float, float]  # the value of a turn, negative if it runs anticlockwise, and a head start in votes
_DEGREES = np.arange(360.0)
_VOTE_WIDTH_DEG = 5
_FURTHEST_MARK_DEG = 4
_LOCAL_WIDTH_DEG = 40
_SHARES = np.linspace(0, 1, 11)


def fit_full_turn(
    numerals: Sequence[Numeral], marks: Array, options: Options, zero_votes: Array
) -> tuple[FittedScale, float]:
    """Return the likeliest scale, and by how many votes it beats any that reads otherwise.

    `zero_votes` has what else speaks for 0 being at each whole degree.
    """
    votes = {turn: _votes(numerals, turn) + zero_votes + head_start for turn, head_start in options.items()}
    turn = max(votes, key=lambda option: votes[option].max())
    zero = float(votes[turn].argmax())
    rivals = [votes[turn][np.abs(signed_turn(_DEGREES - zero)) > 3 * _VOTE_WIDTH_DEG].max()]
    rivals += [other.max() for option, other in votes.items() if option != turn]
    positions = zero + 360 * np.sign(turn) * _SHARES
    positions += _corrections(positions, _errors(numerals, marks, turn, zero))
    support = float(votes[turn].max())
    scale = FittedScale(abs(turn) * _SHARES, positions, turn=abs(turn), support=support)
    return scale, support - float(max(rivals))


def votes_near(angle: float, width_deg: float) -> Array:
    """Return a vote for one angle, spread over the whole degrees around it."""
    votes: Array = np.exp(-0.5 * np.square(signed_turn(_DEGREES - angle) / width_deg))
    return votes


def _zeros_meant(numeral: Numeral, turn: float) -> list[tuple[float, float]]:
    """Return where 0 would be for each value of a numeral, with its chance. Some dials number a second turn too."""
    usable = [(value, chance) for value, chance in numeral.values.items() if 0 <= value <= 2 * abs(turn)]
    return [
        (numeral.position - 360 * value / turn, chance * (1 if value <= abs(turn) else 0.5)) for value, chance in usable
    ]


def _votes(numerals: Sequence[Numeral], turn: float) -> Array:
    total = np.zeros(360)
    for numeral in numerals:
        if meant := _zeros_meant(numeral, turn):
            total += np.max([chance * votes_near(zero, _VOTE_WIDTH_DEG) for zero, chance in meant], axis=0)
    return total


def _errors(numerals: Sequence[Numeral], marks: Array, turn: float, zero: float) -> Array:
    """Return each agreeing numeral's position, how far it or its mark is from where it belongs, and its chance."""
    errors = []
    for numeral in numerals:
        to_marks = signed_turn(marks - numeral.position)
        to_mark = min(to_marks[np.abs(to_marks) < _FURTHEST_MARK_DEG], key=abs, default=0)
        for meant, chance in _zeros_meant(numeral, turn):
            error = float(signed_turn(meant - zero))
            if abs(error) < 2 * _VOTE_WIDTH_DEG:
                errors.append((numeral.position, error + to_mark, chance))
    return np.reshape(errors, (-1, 3))


def _corrections(positions: Array, errors: Array) -> Array:
    """Return how far to move each position, so that the scale follows a face that is not quite straightened."""
    places, sizes, chances = errors.T
    weights = chances * (0.05 + np.exp(-0.5 * np.square(signed_turn(positions[:, None] - places) / _LOCAL_WIDTH_DEG)))
    corrections: Array = weights @ sizes / (weights.sum(axis=1) + 0.1)
    return corrections
