"""Find the answer in a reply. Between two readings it chooses only where the reply's own words do."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dialforge.dial.mentions import NUMBER, TIME, Mention, numbers_in, times_in
from dialforge.dial.units import canonical

_MOST_CHARACTERS = 20_000  # of a longer reply, the end is read
_MARKED = re.compile(
    r"<answer>([^<]{0,200})</answer>"
    r"|\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,50}\}){0,50}\}){0,200})\}"
    # Looking ahead leaves a later marker on the same line to be found too.
    r"|(?:\banswer|答案)\W{0,3}:(?=[\s*]{0,20}([^\n]{0,200}))",
    re.IGNORECASE,
)
_THOUGHT_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_LOOKALIKES = {"− ": "-", "−": "-", "\N{EN DASH}": "-", "\N{RATIO}": ":", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
_LOOKALIKES |= {"\N{FRACTION SLASH}": "/", "\N{MASCULINE ORDINAL INDICATOR}": "°", "\N{NON-BREAKING HYPHEN}": "-"}
_LATEX = (
    (r"\{([,:.])\}", r"\1"),
    (r"\\[td]?frac\{(\d)\}\{(\d)\}", r" \1/\2"),
    (r"\^?\{?\\circ\}?", "°"),
    (r"\\times", "×"),
    (r"\\%", "%"),
    (r"\\!", ""),
    (r"\\(?:text\w*|math\w+|operatorname)|\\[,;: ]|[{}$*`~]", " "),
    (r"(?<=[a-zA-Z]) *\^ *(?=\d)", ""),
    (r"(?<=\d)\^ ", "^"),
    (r"  +", " "),
)
_MARKUP = re.compile(r"[\\{}$*`~^]|  ")
_NO_DIAL = re.compile(
    r"(?:\bno|(?:\bnot|n't) (?:see |find |contain |show )?an?y?)[ _](?:\w+ )?(?:clock|watch|gauge|dial)"
    r"|\bunreadable\b|\bcan(?:not|'t) (?:be )?(?:read|determine|tell)",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"(?:\bnot|n't|rather than|instead of) (?:be |quite |exactly )?$", re.IGNORECASE)
_RANGE_JOINT = re.compile(r" ?(?:-|to|and|through|\.\.\.?) ?(?:the )?", re.IGNORECASE)
_CHOICE_JOINT = re.compile(r"[ ,(]*(?:/|or\b[^.\d]{0,30}|maybe |possibly |perhaps )", re.IGNORECASE)
_CONCLUSION = re.compile(
    r"\b(?:so|therefore|thus|hence|final(?:ly)?|actually|correction|in conclusion|in summary|answer is"
    r"|(?:which|that|this) (?:means|gives|makes)|giving|making it)\b",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"(?:\b(?:time|reading|value|pressure|temperature)\b[^.\d\n]{0,40}?(?:\bis|\bof|:)|\b(?:reads|shows|showing|says"
    r"|indicat(?:es|ing)|displays|it is|it's)|\b(?:needle|pointer) (?:is |points |pointing |rests |sits )+(?:at|to|on))"
    r"(?: (?:about|approximately|around|roughly|exactly|nearly|at|a|the))*[ \"']*$",
    re.IGNORECASE,
)


class Parsed(NamedTuple):
    value: float | None  # minutes past twelve, with any seconds, or a gauge's reading
    # With a value: only, marked, concluded or stated. Without: empty, no_reading, no_dial, ambiguous or other_unit.
    how: str
    unit: str | None = None


def parse_reply(reply: str, instrument: str, units: tuple[str, ...] = ()) -> Parsed:
    """`units` are those that a gauge's answer may be in. With none, any will do."""
    whole = _THOUGHT_END.split(_plain(reply))[-1]
    if not whole.strip():
        return Parsed(None, "empty")
    marked = _last_marked(whole)
    text = _without_markup(marked or whole)
    mentions = times_in(text) if instrument == "clock" else numbers_in(text, units)
    if not mentions:
        return Parsed(None, "no_dial" if _NO_DIAL.search(text) else "no_reading")
    allowed = {None, *map(canonical, units)}
    mentions = [one for one in mentions if not units or one.unit in allowed]
    if not mentions:
        return Parsed(None, "other_unit")
    chosen, how = _choose(text, mentions)
    if chosen is None:
        return Parsed(None, how)
    return Parsed(chosen.value, "marked" if marked else how, chosen.unit)


def parse_time(reply: str) -> float | None:
    """To the minute that the reply names: its seconds are dropped."""
    value = parse_reply(reply, "clock").value
    return None if value is None else float(math.floor(value))


def parse_reading(reply: str, units: tuple[str, ...] = ()) -> float | None:
    return parse_reply(reply, "gauge", units).value


def final_answer(reply: str) -> str | None:
    """What the last `Answer:`, `\\boxed{}` or answer tag holds."""
    return _last_marked(_plain(reply))


def is_bare(reply: str) -> bool:
    """The reply is one time or one number, and nothing else."""
    text = _plain(reply).strip()
    return bool(TIME.fullmatch(text) or NUMBER.fullmatch(text))


def _plain(reply: str) -> str:
    text = reply[-_MOST_CHARACTERS:]
    if text.isascii():
        return text
    # Unicode's own folding would run 2½ together as 21/2.
    text = re.sub("[¼½¾]", lambda match: f" {unicodedata.normalize('NFKC', match[0])}", text)
    for odd, usual in _LOOKALIKES.items():
        text = text.replace(odd, usual)
    return unicodedata.normalize("NFKC", text)


def _last_marked(text: str) -> str | None:
    marked = _MARKED.findall(text)
    return "".join(marked[-1]) if marked else None


def _without_markup(text: str) -> str:
    for pattern, replacement in _LATEX if _MARKUP.search(text) else ():
        text = re.sub(pattern, replacement, text)
    return text


def _choose(text: str, mentions: Sequence[Mention]) -> tuple[Mention | None, str]:
    mentions = [one for one in mentions if not _NEGATED.search(text, max(0, one.start - 25), one.start)]
    if not mentions:
        return None, "no_reading"
    if only := _only(mentions):
        return only, "only"

    # Neither end of a range is an answer, and nor is either side of an "or".
    ranged, undecided = set(), set()
    for first, second in pairwise(mentions):
        if _RANGE_JOINT.fullmatch(text, first.end, second.start):
            ranged |= {first, second}
        elif _CHOICE_JOINT.fullmatch(text, first.end, second.start):
            undecided |= {first, second}
    conclusions = [cue.end() for cue in _CONCLUSION.finditer(text, 0, mentions[-1].start)]
    last_line = text.rstrip().rfind("\n") + 1
    if not re.search(r"\w", text[last_line : mentions[-1].start] + text[mentions[-1].end :]):
        conclusions.append(last_line)
    tail = [one for one in mentions if one.start >= max(conclusions, default=0) and one not in ranged]
    stated = [one for one in tail if _STATEMENT.search(text, max(0, one.start - 80), one.start)]
    for candidates, how in ((tail if conclusions else [], "concluded"), (stated, "stated")):
        if (chosen := _only(candidates)) and chosen not in undecided:
            return chosen, how
    return None, "ambiguous"


def _only(mentions: Sequence[Mention]) -> Mention | None:
    if len({one.value for one in mentions}) != 1 or len({one.unit for one in mentions} - {None}) > 1:
        return None
    return next((one for one in mentions if one.unit), mentions[-1])
