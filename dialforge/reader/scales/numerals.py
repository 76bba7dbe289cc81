"""Turn what a numeral may say into the values that it may have."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_NUMBER = re.compile(r"(-?)(\d{1,6})(?:\.(\d{1,3}))?")
_BEARINGS = {letters: 45.0 * number for number, letters in enumerate(("n", "ne", "e", "se", "s", "sw", "w", "nw"))}
_MOST_VALUES = 5
# How likely each slip is, beside a faultless reading.
_UNSIGNED_MINUS = 0.25  # many thermometers print no sign below zero
_STRAY_MINUS = 0.3  # a mark beside a numeral looks like a sign
_LOST_POINT = 0.06
_LOST_POINT_AFTER_ZERO = 0.8
_STRAY_POINT = 0.08


class Numeral(NamedTuple):
    """A numeral beside a scale."""

    position: float  # along the scale: degrees on a round one, and hundredths of the view's reach on a straight one
    distance: float  # across the scale, in radii
    values: dict[float, float]  # those that it may have, each with its chance


def values_of(spellings: Mapping[str, float], has_bearings: bool = False) -> dict[float, float]:
    """Return the likeliest values of a numeral with these spellings. A compass has letters among its numerals."""
    values: dict[float, float] = {}
    for text, chance in spellings.items():
        ways = [(_BEARINGS[text], 1.0)] if has_bearings and text in _BEARINGS else _ways_to_read(text)
        for value, share in ways:
            values[value] = min(1.0, values.get(value, 0) + chance * share)
    return dict(sorted(values.items(), key=lambda item: -item[1])[:_MOST_VALUES])


def _ways_to_read(text: str) -> Iterator[tuple[float, float]]:
    text = text.rstrip("-.°")
    match = _NUMBER.fullmatch(f"0{text}" if text.startswith(".") else text)
    if not match:
        return
    sign, whole, decimals = match.groups()
    if decimals:
        # A point before three digits may be a comma between thousands.
        joined = _STRAY_POINT if len(decimals) < 3 or whole == "0" else 1.0
        sizes = [(float(f"{whole}.{decimals}"), 1.0), (float(whole + decimals), joined)]
    elif len(whole) > 1 and whole.startswith("0"):
        sizes = [(float(f"0.{whole[1:]}"), _LOST_POINT_AFTER_ZERO), (float(whole), 0.3)]
    else:
        sizes = [(float(whole), 1.0), (float(whole) / 10, _LOST_POINT if int(whole) % 10 else 0)]
    for size, share in sizes:
        if share and not size:
            yield 0.0, share
        elif share:
            yield math.copysign(size, -1 if sign else 1), share
            yield math.copysign(size, 1 if sign else -1), share * (_STRAY_MINUS if sign else _UNSIGNED_MINUS)
