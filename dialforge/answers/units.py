"""Tell which unit follows a number. Units are compared whole, so kPa is never taken for Pa."""
# ruff: noqa: RUF001

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

# Each line is one unit's spellings, in any letter case, with or without a plural s. The first is its canonical name.
# A line that starts with a bar continues the one above.
_SPELLINGS = """
    bar | barg | bares | бар | бара | 巴 | バール
    mbar | millibar | hpa | hectopascal | 毫巴 | 百帕
    pa | pascal | 帕 | 帕斯卡
    kpa | kilopascal | кпа | 千帕
    mpa | megapascal | мпа | 兆帕
    psi | psig | psia | p.s.i | lb/in2 | lbf/in2 | lbs/in2 | pounds per square inch
    kgf/cm2 | kg/cm2 | kp/cm2 | кгс/см2 | kilograms per square centimeter | kilograms per square centimetre
    atm | atmosphere | атм
    mmhg | mm hg | torr | millimeters of mercury | millimetres of mercury | 毫米汞柱
    cmhg | cm hg
    inhg | in hg | in. hg | in-hg | inches hg | inches of mercury
    inh2o | in h2o | inwc | in wc | inches of water
    mmh2o | mm h2o
    cmh2o | cm h2o
    °c | ° c | degc | deg c | degree c | degrees c | celsius | degree celsius | degrees celsius | ° celsius
        | centigrade | degrees centigrade | grad celsius | degrés celsius | grados celsius | grados centígrados | 摄氏度
    °f | ° f | degf | deg f | degree f | degrees f | fahrenheit | degree fahrenheit | degrees fahrenheit
        | ° fahrenheit | grad fahrenheit | degrés fahrenheit | grados fahrenheit | 华氏度
    kelvin
    % | percent | per cent | %rh | % rh | prozent
    volt | vdc | vac | voltio | вольт | 伏 | 伏特 | ボルト
    mv | millivolt | 毫伏
    kv | kilovolt | 千伏
    amp | ampere | ampère | amperio | 安 | 安培 | アンペア
    ma | milliamp | milliampere | 毫安
    μa | ua | microamp | microampere | 微安
    watt | 瓦
    kw | kilowatt | 千瓦
    kwh | kilowatt-hour | kilowatt hour | kilowattstunden | 千瓦时
    ω | ohm
    hz | hertz
    db | decibel
    rpm | r/min | rev/min | revs | revolutions per minute | u/min | tr/min | 1/min | min-1 | об/мин | 转 | 转/分 | 回転
    km/h | km/hr | kmh | kph | kmph | kilometers per hour | kilometres per hour | km per hour | км/ч
        | 公里/小时 | 公里每小时 | 千米/小时
    mph | miles per hour | miles an hour
    m/s | meters per second | metres per second
    knot | kt
    l/min | lpm | liters per minute | litres per minute
    l/h | liters per hour | litres per hour
    gpm | gal/min | gallons per minute
    m3/h | m3/hr | cubic meters per hour | cubic metres per hour
    m3 | cubic meter | cubic metre | kubikmeter | м3 | 立方米
    ft3 | cu ft | cu. ft | cubic feet | cubic foot | kubikfuß | 立方英尺
    mj | megajoule
    kg | kilogram | kilo | kilogramm | кг | 公斤 | 千克
    gram | gramm | gramme | 克
    lb | pound
    oz | ounce
    newton
    n·m | n-m | n.m | newton-meter | newton meter | newton-metre | newton metre
    mm | millimeter | millimetre | 毫米
    cm | centimeter | centimetre | 厘米
    km | kilometer | kilometre
    ft | feet | foot
    ml | milliliter | millilitre | 毫升
    liter | litre | l
    gal | gallon
    inch | inches
"""
# In any other letter case these are likelier to be words.
_LETTERS = {"V": "volt", "A": "amp", "W": "watt", "C": "°c", "F": "°f", "g": "gram", "N": "newton", "Nm": "n·m"}
# These are units only where they are expected: "21 degrees" is a fair reading of any thermometer.
_DEGREE_WORDS = {"°", "deg", "degree", "grad", "degré", "grado", "gradi", "grau", "градус", "градусов", "度", "도"}
# These are ordinary words too, so they are units only where they are expected, by any name on their line.
_WORDS_OR_UNITS = (
    ("s", "sec", "second", "sekunden", "秒"),
    ("min", "minute"),
    ("m", "meter", "metre"),
    ("inch", "in"),
    ("knot", "kn"),
)
_UNIT_LINES = [
    [name.strip() for name in line.split("|")] for line in re.sub(r"\n +\|", "|", _SPELLINGS).strip().splitlines()
]
_KNOWN_UNITS = {name: names[0] for names in _UNIT_LINES for name in names}
_CANONICAL_NAMES = _KNOWN_UNITS | {name: names[0] for names in _WORDS_OR_UNITS for name in names}
_LARGER_AND_SMALLER = {("kg", "gram"), ("lb", "oz"), ("ft", "inch"), ("cm", "mm"), ("liter", "ml"), ("min", "s")}
_UNIT_START = re.compile(r"(?<![^\W\d])(?=[^\W\d]|[°%])|(?=°)")

DEGREE = "degree"
TEMPERATURES = ("°c", "°f", "kelvin")


@lru_cache(maxsize=1024)
def canonical(unit: str) -> str:
    """Return a name that is the same for every spelling of the unit."""
    text = " ".join(unicodedata.normalize("NFKC", unit).replace("^", "").split())
    lower = text.lower()
    singular = lower.removesuffix("s")
    if lower in _DEGREE_WORDS or singular in _DEGREE_WORDS:
        return DEGREE
    known = _LETTERS.get(text) or _CANONICAL_NAMES.get(lower) or _CANONICAL_NAMES.get(singular)
    return known or _LETTERS.get(text.upper()) or lower


def is_accepted(unit: str | None, expected: tuple[str, ...]) -> bool:
    """Return whether a number with this canonical unit answers a question that expects one of these units."""
    if unit is None or not expected:
        return True
    names = {canonical(one) for one in expected}
    return unit in names or (unit == DEGREE and not names.isdisjoint(TEMPERATURES))


def are_parts_of_one_amount(first: str, second: str) -> bool:
    """Return whether amounts in these canonical units add up, as in "5 lb 4 oz"."""
    return (first, second) in _LARGER_AND_SMALLER


def unit_at(text: str, start: int, expected: tuple[str, ...]) -> tuple[str | None, int]:
    """Return the unit that begins there, if it is a common or an expected one, and where it ends."""
    match = _unit_pattern(expected).match(text, start)
    return (canonical(match[1]), match.end()) if match else (None, start)


def units_named_in(text: str, expected: tuple[str, ...] = ()) -> set[str]:
    """Return every unit that the text names, with a number or without one."""
    named = set()
    end = 0
    for word in _UNIT_START.finditer(text):
        if word.start() < end:
            continue
        unit, end = unit_at(text, word.start(), expected)
        # Away from a number, a letter such as "A" is a word.
        is_a_letter = end - word.start() == 1 and not text[max(0, word.start() - 2) : word.start()].strip().isdigit()
        if unit and not is_a_letter:
            named.add(unit)
    return named


@lru_cache(maxsize=512)
def _unit_pattern(expected: tuple[str, ...]) -> re.Pattern[str]:
    own = {unicodedata.normalize("NFKC", unit).replace("^", "").strip() for unit in expected} - {""}
    own_names = {canonical(unit) for unit in own}
    if DEGREE in own_names:
        own |= _DEGREE_WORDS
    own |= {name for names in _WORDS_OR_UNITS if names[0] in own_names for name in names}
    words = {*_KNOWN_UNITS, *(unit for unit in own if len(unit) > 1)}
    letters = {*_LETTERS, *own, *(letter.lower() for letter in own if letter in ("V", "W"))}
    # A unit ends with its word, except in scripts that leave no spaces.
    ending = r"(?:(?<=[\u2e80-\uffff])(?!/)|(?i:s)?(?![^\W_\u2e80-\uffff]|/[^\W\d]))"
    return re.compile(rf" ?((?i:{_either(words)})|{_either(letters)}){ending}")


def _either(names: Iterable[str]) -> str:
    """Return a pattern for any of the names. Grouping by first character spares the matcher most of them."""
    ordered = sorted(names, key=lambda name: (name[0].lower(), -len(name), name))
    groups = groupby(ordered, key=lambda name: name[0])
    return "|".join(f"{re.escape(first)}(?:{'|'.join(re.escape(name[1:]) for name in run)})" for first, run in groups)
