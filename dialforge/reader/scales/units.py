"""The units that the reader knows: how faces print them, and how they convert."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dialforge.answers.units import canonical
from dialforge.reader.networks.outputs import in_alphabet


class Unit(NamedTuple):
    """An amount in it, times `factor`, plus `offset`, is the amount in the first unit of its dimension."""

    name: str
    dimension: str
    factor: float = 1
    offset: float = 0


_FACTORS: dict[str, dict[str, float]] = {
    "pressure": {
        "kPa": 1,
        "Pa": 0.001,
        "hPa": 0.1,
        "mbar": 0.1,
        "MPa": 1000,
        "bar": 100,
        "psi": 6.894757,
        "kgf/cm²": 98.0665,
        "atm": 101.325,
        "mmHg": 0.1333224,
        "cmHg": 1.333224,
        "inHg": 3.386389,
        "inH2O": 0.2490889,
        "cmH2O": 0.0980665,
        "mmH2O": 0.00980665,
    },
    "temperature": {"°C": 1, "°F": 5 / 9, "kelvin": 1},
    "speed": {"km/h": 1, "mph": 1.609344, "knots": 1.852, "m/s": 3.6},
    "mass": {"kg": 1, "g": 0.001, "lb": 0.45359237, "oz": 0.028349523, "st": 6.35029318},
    "voltage": {"V": 1, "mV": 0.001, "kV": 1000},
    "current": {"A": 1, "mA": 0.001, "µA": 1e-6},
    "length": {"mm": 1, "cm": 10, "m": 1000, "in": 25.4, "ft": 304.8},
    "volume": {"L": 1, "m³": 1000, "ft³": 28.316846592, "ccf": 2831.6846592},
    "flow": {"L/min": 1, "L/h": 1 / 60, "m³/h": 1000 / 60, "gpm": 3.785411784},
    "time": {"s": 1, "min": 60},
    "energy": {"kWh": 1, "MJ": 1 / 3.6},
    "share": {"%": 1},
    "rotation": {"rpm": 1},
    "angle": {"°": 1},
}
_OFFSETS = {"°F": -160 / 9, "kelvin": -273.15}
UNITS = {
    name: Unit(name, dimension, factor, _OFFSETS.get(name, 0))
    for dimension, factors in _FACTORS.items()
    for name, factor in factors.items()
}
_BY_CANONICAL_NAME = {canonical(name): unit for name, unit in UNITS.items()}
# A short piece of print is too easily mistaken for one of these.
_NEVER_PRINTED = ("Pa", "m", "s", "st", "°", "min", "L", "MJ")
_PRINTED = {in_alphabet(name): name for name in UNITS if name not in _NEVER_PRINTED} | {
    "c": "°C",
    "f": "°F",
    "%rh": "%",
    "kg/cm2": "kgf/cm²",
    "psia": "psi",
    "psig": "psi",
    "kmh": "km/h",
    "lbs": "lb",
    "feet": "ft",
    "r/min": "rpm",
    "1/min": "rpm",
    "u/min": "rpm",
    "kilowatthours": "kWh",
    "cubicfeet": "ft³",
}
_FACTOR = r"(1(?:\.?0)+|0\.0*1|1)"
_MULTIPLIER = re.compile(rf"[×x]{_FACTOR}(?!\d)|^{_FACTOR}[×x]")
_BESIDE_A_UNIT = re.compile(r"^(?:[×x]?[\d.-]+[×x]?)+|[×x][\d.]+$")


def unit_named(name: str) -> Unit:
    """Return the unit that a user means, under the user's own name for it. An unknown one converts to no other."""
    return _BY_CANONICAL_NAME.get(canonical(name), Unit(name, canonical(name)))._replace(name=name)


def is_same(first: Unit, second: Unit) -> bool:
    """Return whether two names are of one unit."""
    return first[1:] == second[1:]


def conversion(source: Unit, target: Unit) -> tuple[float, float]:
    """Return the factor and the offset that turn an amount in one unit into one in another."""
    return source.factor / target.factor, (source.offset - target.offset) / target.factor


def units_printed(spellings: Mapping[str, float]) -> dict[Unit, float]:
    """Return the units that a legend may name, each with its chance. It may also hold a multiplier or a range."""
    found: dict[Unit, float] = {}
    for text, chance in spellings.items():
        last_words = re.split(r"(?<=[a-z])(?=\d+\.\d)", text)[-1]
        if name := _PRINTED.get(text) or _PRINTED.get(_BESIDE_A_UNIT.sub("", last_words)):
            # A lone letter turns up in any print.
            found[UNITS[name]] = found.get(UNITS[name], 0) + chance * (0.6 if len(text) == 1 and text != "%" else 1)
    return found


def multipliers_printed(spellings: Mapping[str, float], may_be_bare: bool = False) -> dict[float, float]:
    """Return the powers of ten that a legend may name, each with its chance. A meter prints them with no sign."""
    found: dict[float, float] = {}
    for text, chance in spellings.items():
        if match := _MULTIPLIER.search(text) or (may_be_bare and re.fullmatch(_FACTOR, text)):
            digits = next(filter(None, match.groups()))
            factor = float(digits if digits.startswith("0") else digits.replace(".", ""))
            found[factor] = found.get(factor, 0) + chance
    return found
