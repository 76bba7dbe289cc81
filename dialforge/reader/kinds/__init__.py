"""How each kind of instrument is read from what the networks see of its face.

To add a kind, write a function like these, add it to the table, and teach it to the face network as one of `KINDS`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.kinds import clock, compass, counted_turns, gauge, register
from dialforge.reader.sight import Face


class Kind(NamedTuple):
    """A kind of instrument that the face network tells from the others."""

    instrument: str
    read: Callable[[Face, Wanted], list[Finding]]
    dimensions: tuple[str, ...] = ()  # those of the units that only this kind is likely to be read in
    sides: Sequence[int] = (224, 288, 352)  # the sizes at which its face is looked at


KINDS = {
    "clock": Kind("clock", clock.read_clock, sides=(192, 224, 256)),
    "gauge": Kind("gauge", gauge.read_round_gauges),
    "straight": Kind("gauge", gauge.read_straight_gauge),
    "compass": Kind("gauge", compass.read_compass, ("angle",)),
    "stopwatch": Kind("gauge", counted_turns.read_stopwatch, ("time",)),
    "dial_indicator": Kind("gauge", counted_turns.read_dial_indicator, ("length",)),
    "altimeter": Kind("gauge", counted_turns.read_altimeter, ("length",)),
    "register": Kind("gauge", register.read_register, ("volume", "energy")),
}
