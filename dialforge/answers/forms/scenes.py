"""The forms of answer to questions about a whole scene: a count, a box, and a list of readings."""

import re
from collections.abc import Sequence

from dialforge.answers.forms.form import AnswerForm, Asked, Found
from dialforge.answers.forms.numbers import COORDINATE, amounts_in_unit
from dialforge.answers.parser import parse_time
from dialforge.answers.times import MINUTES_ON_A_DIAL

LEAST_OVERLAP = 0.5  # of a box that counts as right: the area that it shares with the true one, over that of both
_RANKS = {
    1: r"first|leftmost|erste[nmrs]?",
    2: r"second|zweite[nmrs]?",
    3: r"third|dritte[nmrs]?",
    4: r"fourth|vierte[nmrs]?",
    5: r"fifth|fünfte[nmrs]?",
    6: r"sixth|sechste[nmrs]?",
}
_RANK_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_LIST_BREAK = re.compile(r"[;\n]")
_LIST_MARKER = re.compile(r"^\s*(?:\d\d?[.)]|[-*•])\s+(?=\S)")
_WORST_MINUTES = 60


class WholeNumberForm(AnswerForm):
    """A count, or a place in a row."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        for rank, words in _RANKS.items():
            text = re.sub(rf"\b(?:{words})\b", str(rank), text, flags=re.IGNORECASE)
        return amounts_in_unit(_RANK_ENDING.sub("", text), None)


def overlap_of(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the area that two boxes share, over the area of both."""
    width, height = (max(0, min(first[axis + 2], second[axis + 2]) - max(first[axis], second[axis])) for axis in (0, 1))
    both = sum(abs((box[2] - box[0]) * (box[3] - box[1])) for box in (first, second)) - width * height
    return width * height / both if both else 0.0


class BoxForm(AnswerForm):
    """The left, top, right and bottom of a box."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        numbers = list(COORDINATE.finditer(text))
        if len(numbers) != 4:
            return []
        return [Found(tuple(float(number[0]) for number in numbers), text[numbers[0].start() : numbers[-1].end()])]

    def error(self, value: tuple[float, ...], truth: tuple[float, ...], asked: Asked) -> float:
        # The reward falls off within a tenth, and boxes that overlap by nine tenths are as good as equal.
        return (1 - overlap_of(value, truth)) ** 2

    def is_right(self, value: tuple[float, ...], truth: tuple[float, ...]) -> bool:
        return overlap_of(value, truth) >= LEAST_OVERLAP


class ReadingsForm(AnswerForm):
    """Readings that semicolons or line breaks part. Each is a number or a time, as the true one in its place is."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        items = [_LIST_MARKER.sub("", item) for item in _LIST_BREAK.split(text) if re.search(r"\d", item)]
        truths = asked.answer.split(";")
        if len(items) != len(truths):
            return []
        values = tuple(_item_value(item, is_time=":" in truth) for item, truth in zip(items, truths, strict=True))
        return [] if None in values else [Found(values, text)]

    def error(self, value: tuple[float, ...], truth: tuple[float, ...], asked: Asked) -> float:
        """Return the mean error. A time's is in hours, and a number's is a share of the true one."""
        errors = []
        for given, true, written in zip(value, truth, asked.answer.split(";"), strict=True):
            gap = abs(given - true)
            if ":" in written:
                errors.append(min(gap, MINUTES_ON_A_DIAL - gap) / _WORST_MINUTES)
            else:
                errors.append(gap / abs(true) if true else float(gap > 0))
        return sum(min(1.0, error) for error in errors) / len(errors)


def _item_value(item: str, is_time: bool) -> float | None:
    if is_time:
        return parse_time(item)
    amounts = amounts_in_unit(item, None)
    return amounts[0].value if len(amounts) == 1 else None
