"""Round-numbered ways to divide any range into labelled and minor marks."""

import math
from functools import lru_cache
from typing import NamedTuple

from dialforge.dial.scale import exact, is_multiple

# The leading digits of a label step, and the counts of minor divisions that keep the minor step round too.
_DIVISIONS = {1.0: (10, 5, 2, 1), 2.0: (10, 4, 2, 1), 2.5: (5, 1), 3.0: (6, 3), 4.0: (8, 4, 2), 5.0: (10, 5, 1)}
_COMMON = (1.0, 2.0, 5.0)


class Graduation(NamedTuple):
    label_step: float
    step: float


@lru_cache(maxsize=4096)
def graduations(minimum: float, maximum: float, most_labels: int, most_divisions: int) -> tuple[Graduation, ...]:
    """The best graduations with at most that many gaps between labels, and between marks.

    In order, it prefers: ends that fall on marks; ends that fall on round labels; having minor marks;
    at least four gaps between labels; steps of 1, 2 or 5; and nearly as many marks as there is room for.
    """
    span = float(exact(maximum) - exact(minimum))
    magnitude = math.floor(math.log10(span))
    ranked: dict[tuple[bool, ...], list[Graduation]] = {}
    for power in range(magnitude - 2, magnitude + 1):
        for digits, counts in _DIVISIONS.items():
            label_step = float(exact(digits).scaleb(power))
            gaps = round(span / label_step, 9)
            if not 2 <= gaps <= max(most_labels, 4):
                continue
            for count in counts:
                if gaps * count > max(most_divisions, 8):
                    continue
                step = float(exact(label_step) / count)
                flaws = (
                    not (is_multiple(minimum, step) and is_multiple(maximum, step)) and count > 1,
                    not (is_multiple(minimum, label_step) and is_multiple(maximum, label_step)),
                    count == 1,
                    gaps < 4,
                    digits not in _COMMON,
                    gaps * count < 0.4 * most_divisions,
                )
                if count > 1 or not flaws[1]:
                    ranked.setdefault(flaws, []).append(Graduation(label_step, step))
    return tuple(ranked[min(ranked)])
