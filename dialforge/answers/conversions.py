"""The conversions that questions ask for. A question states its factor, so these rounded ones give exact answers."""

from typing import NamedTuple

from dialforge.answers.units import canonical


class Conversion(NamedTuple):
    """An amount in `unit` is the reading times `factor`, plus `offset`."""

    unit: str
    factor: float
    offset: float = 0


_CONVERSIONS = {
    "bar": (Conversion("psi", 14.5), Conversion("kPa", 100)),
    "psi": (Conversion("bar", 0.069), Conversion("kPa", 6.895)),
    "kPa": (Conversion("bar", 0.01), Conversion("psi", 0.145)),
    "MPa": (Conversion("bar", 10), Conversion("psi", 145)),
    "kgf/cm²": (Conversion("kPa", 98.07), Conversion("psi", 14.22)),
    "mbar": (Conversion("kPa", 0.1), Conversion("mmHg", 0.75)),
    "mmHg": (Conversion("hPa", 1.333),),
    "inHg": (Conversion("kPa", 3.386), Conversion("mmHg", 25.4)),
    "°C": (Conversion("°F", 1.8, 32),),
    "°F": (Conversion("°C", 0.5556, -17.78),),
    "V": (Conversion("mV", 1000),),
    "mV": (Conversion("V", 0.001),),
    "kV": (Conversion("V", 1000),),
    "A": (Conversion("mA", 1000),),
    "mA": (Conversion("A", 0.001),),
    "µA": (Conversion("mA", 0.001),),
    "L/min": (Conversion("L/h", 60), Conversion("m³/h", 0.06)),
    "m³/h": (Conversion("L/min", 16.67),),
    "km/h": (Conversion("mph", 0.6214), Conversion("m/s", 0.2778)),
    "mph": (Conversion("km/h", 1.609),),
    "kg": (Conversion("lb", 2.205), Conversion("g", 1000)),
    "g": (Conversion("kg", 0.001), Conversion("oz", 0.03527)),
    "lb": (Conversion("kg", 0.4536),),
    "mm": (Conversion("in", 0.03937),),
    "in": (Conversion("mm", 25.4),),
    "ft": (Conversion("m", 0.3048),),
    "m³": (Conversion("L", 1000),),
    "kWh": (Conversion("MJ", 3.6),),
}
_CONVERSIONS_BY_CANONICAL_UNIT = {canonical(unit): conversions for unit, conversions in _CONVERSIONS.items()}


def conversions_of(unit: str) -> tuple[Conversion, ...]:
    """Return the conversions from a unit, in any of its spellings. An unknown unit has none."""
    return _CONVERSIONS_BY_CANONICAL_UNIT.get(canonical(unit), ())
