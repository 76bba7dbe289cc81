"""The forms of answer that are made of numbers."""

import math
import re

from dialforge.answers.amounts import amounts_in
from dialforge.answers.conversions import conversions_of
from dialforge.answers.forms.form import AnswerForm, Asked, Found
from dialforge.answers.mentions import Mention, Role
from dialforge.answers.numerals import gauge_numerals_as_digits
from dialforge.answers.units import canonical, is_accepted, units_named_in
from dialforge.answers.vocabulary import Kind, Word, words_in

# A point runs from 0 to this number across a picture, and down it.
POINT_GRID = 1000
POINT_TOLERANCE = 20
_FARTHEST_POINT = 300
_FARTHEST_MINUTES = 60
_CONTEXT_CHARACTERS = 30
_NO_CONTEXT = Word("", Kind.SENTENCE_END)
_HARMLESS_RELATIONS = ("from", "between", "by", "zwischen", "差")
_CONTINUATIONS = ("and a half", "and a quarter", "半", "多", "以上", "以下")
COORDINATE = re.compile(r"(?<![\w.])-?\d{1,9}(?:\.\d+)?(?!\w)", re.ASCII)
_CLOCK_TIME = re.compile(r"\d\d?:\d\d")
_HOURS = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d\d?)?) ?(?:(?:hours?|hrs?|h|stunden?|std)\b|个?小时)", re.IGNORECASE)
_ONE_HOUR = re.compile(r"\b(?:an|one|eine) (?=hour|stunde)|一(?=个?小时)", re.IGNORECASE)
_HOUR_NAME = re.compile(r"hour(?! hand)|stunde(?!nzeiger)|小时", re.IGNORECASE)
_MINUTES_AFTER_HOURS = re.compile(r",? ?(?:and |und |零)?(\d\d?)(?![.,]?\d)")
_PART_OF_AN_HOUR = re.compile(r"(?<=hour)s? and a (?:(half)|quarter)", re.IGNORECASE)
_MINUTES_IN_OTHER_LANGUAGES = re.compile(r"minuten|分钟?", re.IGNORECASE)


def amounts_in_unit(text: str, unit: str | None) -> list[Found]:
    """Return the numbers that have this unit or none. With no `unit`, return all."""
    units = (unit,) if unit else ()
    text = gauge_numerals_as_digits(text)
    return [
        Found(_value_in_context(text, mention), text[mention.start : mention.end])
        for mention in amounts_in(text, units)
        if is_accepted(mention.unit, units) and mention.role is not Role.UNCLEAR
    ]


def _value_in_context(text: str, mention: Mention) -> float | None:
    """Return a number with any sign that is spelled out, or None if it is only a bound or a part of the amount."""
    lead = words_in(text[max(0, mention.start - _CONTEXT_CHARACTERS) : mention.start])
    before = next((word for word in reversed(lead) if word.kind is not Kind.FILLER), _NO_CONTEXT)
    after = next(iter(words_in(text[mention.end : mention.end + _CONTEXT_CHARACTERS])), _NO_CONTEXT)
    if before.kind is Kind.MINUS or after.kind is Kind.BELOW_ZERO:
        return -abs(mention.value)
    is_bound = before.kind in (Kind.RELATION, Kind.BOUND) and before.text not in _HARMLESS_RELATIONS
    return None if is_bound or after.text in _CONTINUATIONS else mention.value


def _extent_of(asked: Asked) -> float:
    if not asked.extent:
        raise ValueError(f"The answer '{asked.answer}' needs two different numbers as scale_min and scale_max.")
    return asked.extent


class DivisionForm(AnswerForm):
    """A small amount in the scale's unit. Its error is measured against the amount itself."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        return amounts_in_unit(text, asked.unit)

    def error(self, value: float, truth: float, asked: Asked) -> float:
        return abs(value - truth) / truth


class RangeForm(AnswerForm):
    """The two ends of a scale, in either order. Its error is the sum of theirs, as a share of the range."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        ends = amounts_in_unit(text, None)
        if len(ends) != 2 or amounts_in_unit(text, asked.unit) != ends or None in (end.value for end in ends):
            return []
        first, second = ends
        words = text[text.find(first.words) : text.rfind(second.words) + len(second.words)]
        return [Found(tuple(sorted((first.value, second.value))), words)]

    def error(self, value: tuple[float, float], truth: tuple[float, float], asked: Asked) -> float:
        return (abs(value[0] - truth[0]) + abs(value[1] - truth[1])) / (truth[1] - truth[0])


class ConvertedForm(AnswerForm):
    """An amount in the unit that the true answer names. Its error is a share of the scale's range in that unit."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        target = self._target_unit(asked)
        if target and units_named_in(text) and target not in units_named_in(text, (target,)):
            return []
        return amounts_in_unit(text, target)

    def error(self, value: float, truth: float, asked: Asked) -> float:
        target = self._target_unit(asked)
        for conversion in conversions_of(asked.unit or ""):
            if canonical(conversion.unit) == target:
                return abs(value - truth) / (_extent_of(asked) * conversion.factor)
        raise ValueError(f"The answer '{asked.answer}' needs the unit of the scale that it was converted from.")

    @staticmethod
    def _target_unit(asked: Asked) -> str | None:
        # Units such as "in" and "m" are found only where they are expected.
        expected = tuple(conversion.unit for conversion in conversions_of(asked.unit or ""))
        return next((amount.unit for amount in amounts_in(asked.answer, expected)), None)


class MinutesForm(AnswerForm):
    """A number of minutes, which may be given as hours and minutes. An hour off is as wrong as can be."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        # A reply may repeat the times that it counts between.
        text = _CLOCK_TIME.sub(" ", _ONE_HOUR.sub("1 ", gauge_numerals_as_digits(text)))
        text = _PART_OF_AN_HOUR.sub(lambda part: " 30" if part[1] else " 15", text)
        if hours := _HOURS.search(text):
            minutes = _MINUTES_AFTER_HOURS.match(text, hours.end())
            total = 60 * float(hours[1].replace(",", ".")) + (int(minutes[1]) if minutes else 0)
            text = f"{text[: hours.start()]}{total:g}{text[(minutes or hours).end() :]}"
        found = amounts_in_unit(_MINUTES_IN_OTHER_LANGUAGES.sub(" min ", text), "min")
        has_uncounted_hours = _HOUR_NAME.search(text)
        return [one._replace(value=None) for one in found] if has_uncounted_hours else found

    def error(self, value: float, truth: float, asked: Asked) -> float:
        return abs(value - truth) / _FARTHEST_MINUTES


class PointForm(AnswerForm):
    """A place in the picture as x and y. It is right within 2% of the picture's sides."""

    def find(self, text: str, asked: Asked) -> list[Found]:
        numbers = list(COORDINATE.finditer(text))
        if len(numbers) != 2:
            return []
        x, y = numbers
        return [Found((float(x[0]), float(y[0])), text[x.start() : y.end()])]

    def error(self, value: tuple[float, float], truth: tuple[float, float], asked: Asked) -> float:
        return math.dist(value, truth) / _FARTHEST_POINT

    def is_right(self, value: tuple[float, float], truth: tuple[float, float]) -> bool:
        return math.dist(value, truth) <= POINT_TOLERANCE
