"""Find every time that a text mentions. Its numbers must already be in digits."""
# ruff: noqa: RUF001

import re

from dialforge.answers.mentions import MOST_MENTIONS, Mention, Role

MINUTES_ON_A_DIAL = 720
_NAMED_MINUTES = {
    **dict.fromkeys(("half", "demie", "demi", "media", "mezza", "mezzo", "meia", "半", "반"), 30),
    **dict.fromkeys(("quarter", "viertel", "quart", "cuarto", "quarto", "1刻"), 15),
    "3刻": 45,
}

# The parts that the forms of a time are made of.
_START = r"(?<!\d)(?<!\d[:./])(?<!\b\d,)"
_HOUR = r"(?P<hour>2[0-4]|[01]?\d)(?!\d)"
_TWO_DIGITS = r"(?P<minutes>[0-5]\d)(?!\d)"
_NAMED = rf"(?:{'|'.join(_NAMED_MINUTES)})(?![a-z])"
_AMOUNT = rf"(?:a |le |un )?(?P<minutes>{_NAMED}|[0-5]?\d(?![\d:]|[.,]\d))"
_MINUTE_WORD = r"(?:[- ]?(?:min(?:ut(?:e[ns]?|os?|i)|s)?\b|m\b|минут\w?|分钟?|분))"
_SECONDS = r"(?:,? ?(?:and |et |und )?(?P<seconds>[0-5]?\d) ?(?:s\b|se[ck]\w*|秒|초))?"
_OCLOCK = r"(?:[- ]?o'? ?clock\b)"
_HALF_DAY = r"(?: ?[ap]\.? ?m\b(?:\.(?! (?-i:[A-Z])))?)"
_HOUR_WORD = r"(?: ?(?:uhr\b|heures?\b|horas?\b|час(?:а|ов)?\b|[点點][钟鐘]?|[時时시](?![针針间間])))"
_BACK = r"(?P<back>moins|menos|meno|minus|差)"

_DIGITAL = re.compile(
    rf"{_START}{_HOUR} ?: ?{_TWO_DIGITS}(?::(?P<seconds>[0-5]\d)(?:\.\d+)?)?(?![:.]?\d){_OCLOCK}?{_HALF_DAY}?",
    re.IGNORECASE,
)


def _form(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_START}{pattern}{_HALF_DAY}?", re.IGNORECASE)


# "ten past three", "a quarter to 4:00", "fünf vor halb drei"
_RELATIVE = _form(
    rf"\b{_AMOUNT}(?P<minute_word>{_MINUTE_WORD})?[- ]"
    r"(?:past|after|nach|(?P<back>(?P<also_a_range>to|of)|before|until|'?till?|shy of|short of|vor))[- ]"
    rf"(?:the (?:hour of )?)?(?P<half_before>halb )?{_HOUR}(?::(?P<base>[0-5]\d))?(?:{_OCLOCK}|{_HOUR_WORD})?"
)
# "8.05", and "eight oh five"
_LOOSE = _form(rf"(?!0[. ]){_HOUR}[. ]{_TWO_DIGITS}(?![.,:]\d| ?[°%]){_HOUR_WORD}?")
_WHOLE_HOUR = _form(rf"(?P<article>\blas? )?{_HOUR}(?(article)|(?:{_OCLOCK}|{_HOUR_WORD}|(?={_HALF_DAY})))")
# Where two forms overlap, the earlier one here is taken.
_TIME_FORMS = (
    _RELATIVE,
    _form(rf"{_BACK}{_AMOUNT}{_MINUTE_WORD}?到?{_HOUR}{_HOUR_WORD}"),  # 差五分三点
    # "3 o'clock and 25 minutes", "3 hours, 25 minutes"
    _form(
        rf"{_HOUR}(?:{_OCLOCK}|:00| ?(?:hours?|hrs?)\b),? (?:and |plus |with |{_BACK} )?(?:about |around )?"
        rf"{_AMOUNT}(?:{_MINUTE_WORD}|(?<=half)|(?<=quarter)){_SECONDS}(?: past(?: the hour)?(?! \w))?"
    ),
    _DIGITAL,
    # "8h05", "8 Uhr 05", "trois heures moins le quart", 三点半
    _form(
        rf"{_HOUR}(?:{_HOUR_WORD}| ?h(?![a-z])) ?(?:(?:et|und|y|e|过|{_BACK}) ?)?{_AMOUNT}{_MINUTE_WORD}?"
        rf"{_SECONDS}(?P<back_after> ?[前전])?"
    ),
    _form(rf"\b(?:las?|le|as) {_HOUR} (?:y|e|con|{_BACK}) {_AMOUNT}{_MINUTE_WORD}?"),  # "las tres y media"
    _form(rf"\b(?P<half_before>halb ){_HOUR}{_HOUR_WORD}?"),
    # "Hour: 8, minutes: 5"
    _form(
        rf"\bhours?(?: is)?\W{{1,4}}{_HOUR}{_OCLOCK}?\W{{1,6}}"
        rf"(?:and )?(?:the )?minutes?(?: is| are)?\W{{1,4}}{_AMOUNT}"
    ),
    _LOOSE,
    _WHOLE_HOUR,
)
_NOON = re.compile(r"(?<!\d )(?:\b12(?::00)? ?(?:o'clock )?)?\b(?:noon|midday|midnight)\b", re.IGNORECASE)
_NUMBER_BEFORE = re.compile(r"\d[- ]$")
_NUMBER_AFTER = re.compile(rf"(?:[- ]|,? (?:and|y|e|et|und) )(?:a )?(?:{_NAMED}|\d+(?![\d:])(?!{_OCLOCK}))")


def is_one_time(text: str) -> bool:
    """Return whether the text is a time such as 8:05, and nothing else."""
    return _DIGITAL.fullmatch(text) is not None


def with_noon_as_twelve(text: str) -> str:
    """Rewrite noon and midnight, so that every form of a time can use them as an hour."""
    return _NOON.sub("12 o'clock", text)


def times_in(text: str) -> list[Mention]:
    """Return the times in order, each in minutes past twelve."""
    times = []
    taken: set[int] = set()
    for form in _TIME_FORMS:
        for match in form.finditer(text):
            span = range(*match.span())
            if taken.isdisjoint(span) and not _is_likelier_a_range(match):
                times.append(_time_mention(match))
                taken.update(span)
    return sorted(times)[-MOST_MENTIONS:]


def _is_likelier_a_range(match: re.Match[str]) -> bool:
    """Tell "numerals 1 to 12" from "it is 10 to 2"."""
    if match.re is not _RELATIVE or not match["also_a_range"] or match["minute_word"]:
        return False
    if not match["minutes"].isdigit():
        return match["minutes"].lower() == "half"
    minutes = int(match["minutes"])
    return not (0 < minutes < 30 and (minutes % 5 == 0 or minutes > int(match["hour"])))


def _time_mention(match: re.Match[str]) -> Mention:
    parts = match.groupdict()
    amount = (parts.get("minutes") or "0").casefold()
    minutes = int(amount) if amount.isdigit() else _NAMED_MINUTES.get(amount, 0)
    if parts.get("back") or parts.get("back_after"):
        minutes = -minutes
    if parts.get("half_before"):
        minutes -= 30
    time = 60 * int(parts["hour"]) + int(parts.get("base") or 0) + minutes + int(parts.get("seconds") or 0) / 60
    mention = Mention(match.start(), match.end(), time % MINUTES_ON_A_DIAL)
    if match.re is _DIGITAL:
        return mention
    # A number that touches a time in words is a part of it that no form has understood.
    has_more = _NUMBER_BEFORE.search(match.string, max(0, match.start() - 2), match.start())
    has_more = has_more or _NUMBER_AFTER.match(match.string, match.end())
    return mention._replace(
        is_bare=match.re is _LOOSE and match[0][-1].isdigit(),
        is_fragile=True,
        role=Role.UNCLEAR if has_more else Role.PLAIN,
    )
