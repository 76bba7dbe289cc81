"""Read the ranges in a recipe's `states`, for the rules whose states are numbers."""

from dialforge.common.fields import to_number
from dialforge.instruments.rules.rule import StateRange


def is_share(text: str) -> bool:
    """Return whether an end of a range is a share of the scale, such as 80%."""
    return text.strip().endswith("%")


def values_of(states: StateRange, minimum: float, maximum: float) -> list[float]:
    """Read the ends of a range, each a value on the scale or a share of it."""
    return [
        minimum + to_number(text.strip()[:-1], 0, 100) / 100 * (maximum - minimum)
        if is_share(text)
        else to_number(text, minimum, maximum)
        for text in states
    ]


def check_number_range(states: StateRange, ends: tuple[float, float] | None) -> None:
    """Raise ValueError if no row could show these states. `ends` are the scale's, where the recipe fixes them."""
    if ends is None and not all(map(is_share, states)):
        raise ValueError("give shares of the scale, such as 80%, or fix its min, max and unit under 'scale'.")
    low, high = values_of(states, *(ends or (0, 1)))
    if low > high:
        raise ValueError(f"the range from {states[0]} to {states[1]} runs backwards.")
