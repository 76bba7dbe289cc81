"""Join the dials of a meter or a stopwatch into one amount."""

from collections.abc import Sequence
from typing import NamedTuple

_ROLLING_SHARE = 0.1  # a drum moves on during this last share of the finer dial's turn


class Shown(NamedTuple):
    """What one dial or drum shows."""

    value: float
    turn: float  # the value of its whole turn
    is_drum: bool = False


def geared_amount(dials: Sequence[Shown]) -> tuple[float, float]:
    """Return the amount, and how sure its leading digits are, from 0 to 1.

    The finest dial says how far past a mark the next one must be, and so on up. A pointer that stands halfway
    between the two places where it could be makes the amount unsure.
    """
    finest, *coarser = sorted(dials, key=lambda dial: dial.turn)
    amount, unit = finest.value, finest.turn
    sureness = 1.0
    for dial in coarser:
        lead = amount / unit
        if dial.is_drum:
            lead = max(0, 1 - (1 - lead) / _ROLLING_SHARE)
        turns = dial.value / unit - lead
        slack = abs(turns - round(turns))
        sureness *= min(1.0, 0.5 + 2.5 * (0.5 - slack))
        amount += round(turns) % round(dial.turn / unit) * unit
        unit = dial.turn
    return amount, sureness
