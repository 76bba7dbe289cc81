"""Find the answer in a model's reply. A reply with two different readings and no final one has none."""

import re
import unicodedata
from collections.abc import Iterable

from dialforge.dial import clock

_MARKED = re.compile(
    r"<answer>([^<]{0,200})</answer>"
    r"|\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,50}\}){0,50}\}){0,200})\}"
    # Looking ahead leaves a later marker on the same line to be found too.
    r"|\banswer\W{0,3}:(?=\s{0,20}([^\n]{0,200}))",
    re.IGNORECASE,
)
_TIME = re.compile(r"(?<!\d)(?<!\d[:.])([01]?\d|2[0-4])\s?[:.h]\s?([0-5]\d)(?::[0-5]\d)?(?!\d)")
# Digits straight after a letter or a caret belong to a unit, as in kg/cm2.
_NUMBER = re.compile(
    r"(?<![\w^.,])(?:[-+] ?)?(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:[.,]\d+)?(?:e[-+]?\d+)?|\.\d+)"
)
_EXPONENT = re.compile(r"\^\{(-?\d)\}")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def final_answer(reply: str) -> str | None:
    """What the last `Answer:`, `\\boxed{}` or answer tag holds."""
    marked = _MARKED.findall(_plain(reply))
    return "".join(marked[-1]) if marked else None


def parse_time(reply: str) -> float | None:
    found = _TIME.findall(final_answer(reply) or _plain(reply))
    return _only(float((60 * int(hour) + int(minute)) % clock.MINUTES) for hour, minute in found)


def parse_reading(reply: str) -> float | None:
    found = [text.replace(" ", "") for text in _NUMBER.findall(final_answer(reply) or _plain(reply))]
    return _only(float(text.replace(",", "" if _THOUSANDS.fullmatch(text) else ".")) for text in found)


def is_bare(reply: str) -> bool:
    """The reply is one time or one number, and nothing else."""
    text = _plain(reply).strip()
    return bool(_TIME.fullmatch(text) or _NUMBER.fullmatch(text))


def _plain(reply: str) -> str:
    text = unicodedata.normalize("NFKC", reply).replace("−", "-").replace("\N{EN DASH}", "-").replace("{,}", ",")
    return _EXPONENT.sub(r"^\1", text)


def _only(readings: Iterable[float]) -> float | None:
    distinct = set(readings)
    return distinct.pop() if len(distinct) == 1 else None
