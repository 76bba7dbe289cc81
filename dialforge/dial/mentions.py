"""Every time, or every number, that a text mentions."""

import re
from typing import NamedTuple

from dialforge.dial import clock
from dialforge.dial.units import unit_at


class Mention(NamedTuple):
    start: int
    end: int
    value: float
    unit: str | None = None


_HOUR, _SIXTY, _HALF_DAY = r"([01]?\d|2[0-4])", r"([0-5]\d)", r"(?: ?[ap]\.? ?m\b\.?)"
_NAMES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_WORDS = {name: number for number, name in enumerate(_NAMES.split())}
_WORDS |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "quarter": 15, "half": 30, "oh": 0}
_DIGIT_WORD = "|".join(_NAMES.split()[1:10])
_HOUR_WORD = rf"\b(1[0-2]|0?[1-9]|{_DIGIT_WORD}|ten|eleven|twelve)\b"
_TENS = rf"(?:twenty|thirty|forty|fifty)(?:[- ](?:{_DIGIT_WORD}))?|{'|'.join(_NAMES.split()[10:])}"
_START = r"(?<!\d)(?<!\d[:.,])"
TIME = re.compile(rf"{_START}{_HOUR} ?: ?{_SIXTY}(?::{_SIXTY})?(?!\d){_HALF_DAY}?", re.IGNORECASE)
_LOOSE_TIME = re.compile(
    rf"{_START}{_HOUR}(?:(?:\.| ?h ?| uhr ){_SIXTY}(?!\d| ?(?:°|deg|%))"
    rf"| ?[時时点點시] ?([0-5]?\d) ?[分분]){_HALF_DAY}?",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    rf"\b(half|quarter|{_TENS}|{_DIGIT_WORD}|[1-5]?\d(?= min))(?: minutes?)? (past|after|to|before) "
    rf"(?:the )?{_HOUR_WORD}(?: o'clock)?",
    re.IGNORECASE,
)
_SPOKEN = re.compile(rf"(?<!\d){_HOUR_WORD}(?<!\d)[- ](oh[- ](?:{_DIGIT_WORD})|{_TENS})\b", re.IGNORECASE)
_WHOLE_HOUR = re.compile(
    rf"{_START}{_HOUR_WORD[:-2]}(?: ?o'? ?clock\b(?! (?:position|mark))|{_HALF_DAY})", re.IGNORECASE
)
_OF_A_HAND = re.compile(r"\bhands?\b[^.\n]{0,40}$", re.IGNORECASE)
# Digits straight after a letter belong to a name or a unit, as in kg/cm2.
NUMBER = re.compile(
    r"(?<![\w.])(?<!\d,)(?P<sign>[-+]|(?i:minus |negative ))?(?:"
    r"(?P<grouped>[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d{0,2}(?:[ ']\d{3})+(?:\.\d+)?)(?!\d|,\d)"
    r"|(?P<continental>[1-9]\d{0,2}(?:[. ]\d{3})+,\d+)"
    r"|(?:(?P<whole>\d{1,6}) )?(?P<above>[1-7])/(?P<below>[2348])(?!\d)"
    r"|(?P<plain>\d+(?:[.,]\d+)?(?:[eE][-+]?\d{1,2}(?!\d))?|\.\d+))"
    r"(?: ?[x×] ?(?:10\^(?P<power>-?\d)|(?P<factor>10+))(?!\d))?"
)


def times_in(text: str) -> list[Mention]:
    """In the plainest form that the text uses. Beside an 8:05, neither 0.25 nor "the 3 o'clock" is a time."""
    for pattern in (TIME, _LOOSE_TIME):
        if matches := list(pattern.finditer(text)):
            return [_time(match, 60 * int(match[1]) + _minutes(match, pattern is TIME)) for match in matches]
    found = [
        _time(match, 60 * _spelt(match[3]) + _spelt(match[1]) * (1 if match[2].lower() in ("past", "after") else -1))
        for match in _RELATIVE.finditer(text)
    ]
    found = found or [_time(match, 60 * _spelt(match[1]) + _spelt(match[2])) for match in _SPOKEN.finditer(text)]
    found = found or [_time(match, 60 * _spelt(match[1])) for match in _WHOLE_HOUR.finditer(text)]
    # Where a hand points is no time.
    return [one for one in found if not _OF_A_HAND.search(text, max(0, one.start - 50), one.start)]


def _minutes(match: re.Match[str], has_seconds: bool) -> float:
    return int(match[2]) + int(match[3] or 0) / 60 if has_seconds else int(match[2] or match[3])


def _time(match: re.Match[str], minutes: float) -> Mention:
    return Mention(*match.span(), float(minutes % clock.MINUTES))


def _spelt(text: str) -> int:
    return int(text) if text.isdigit() else sum(_WORDS[word] for word in re.split("[- ]", text.casefold()))


def numbers_in(text: str, units: tuple[str, ...]) -> list[Mention]:
    found, position = [], 0
    while match := NUMBER.search(text, position):
        unit, position = unit_at(text, match.end(), units)
        if abs(value := _number(match)) < 1e30:
            found.append(Mention(match.start(), position, value, unit))
    return found


def _number(match: re.Match[str]) -> float:
    if match["grouped"]:
        value = float(re.sub("[, ']", "", match["grouped"]))
    elif match["continental"]:
        value = float(re.sub("[. ]", "", match["continental"]).replace(",", "."))
    elif match["above"]:
        value = int(match["whole"] or 0) + int(match["above"]) / int(match["below"])
    else:
        value = float(match["plain"].replace(",", "."))
    if match["power"] or match["factor"]:
        value = round(value * float(match["factor"] or f"1e{match['power']}"), 12)
    return (value if match["sign"] in (None, "+") else -value) + 0.0
