"""Read instruments on which a second pointer counts the turns of the first."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.kinds.dials import full_turn_of, indication_of, units_among
from dialforge.reader.scales.fitted_scale import FittedScale
from dialforge.reader.scales.full_turns import votes_near
from dialforge.reader.scales.gears import Shown, geared_amount
from dialforge.reader.scales.units import UNITS, is_same
from dialforge.reader.sight import Dial, Face, Pointing

Part = tuple[Dial, FittedScale, Pointing]
_SLACK_OF_A_COUNTER = 0.045  # of its turn
_MOST_SURENESS_OF_A_STOPWATCH = 0.7
_WITHOUT_A_COUNTER = 0.5  # the confidence that is left when the turns cannot be counted


def read_stopwatch(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the seconds, with the minutes of the small dial."""
    main, *others = face.dials()
    seconds, sureness = full_turn_of(main, {60: 0.5, 30: 0, 100: -1, 10: -1}, 0.3 * votes_near(0, 25))
    parts = [(main, seconds, main.needle)]
    if counter := _counter_of(main, others):
        usual = seconds.high / 2
        upright = 1.5 * votes_near(seconds.position_of(0), 5)
        minutes, _ = full_turn_of(counter, {15: 0, 30: 0, 60: 0} | {usual: 0.7}, upright)
        # On a watch with a short turn, the small dial counts the turns themselves.
        counted = minutes.times(60) if seconds.high in (30, 60) else minutes.times(seconds.high)
        parts.append((counter, counted, _settled_on_zero(counter.needle, counted, seconds, main.needle)))
    found = _joined(parts, sureness, "s", resolution=0.1)
    # Its errors come mostly from the counter's scale, which the sureness of its pointers says little about.
    return [replace(found, confidence=_MOST_SURENESS_OF_A_STOPWATCH * math.sqrt(found.confidence))]


def read_dial_indicator(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the plunger's travel. A turn is a millimetre, or a tenth of an inch if the face is marked in inches."""
    main, *others = face.dials()
    printed = units_among(face.texts)
    inches, millimetres = (printed.get(UNITS[name], 0) for name in ("in", "mm"))
    is_printed = max(inches, millimetres) > 0.5
    is_in_inches = inches > millimetres if is_printed else bool(wanted.unit and is_same(wanted.unit, UNITS["in"]))
    unit, turn = ("in", 0.1) if is_in_inches else ("mm", 1.0)
    hundredths, sureness = full_turn_of(main, {100: 0}, 0.3 * votes_near(0, 25))
    sureness *= 1 if is_printed else 0.8 if wanted.unit else 0.5
    parts = [(main, hundredths.times(turn / 100), main.needle)]
    if counter := _counter_of(main, others):
        turns, sureness_of_turns = full_turn_of(counter, {-10: 0.3, 10: 0}, 0.3 * votes_near(0, 25))
        parts.append((counter, turns.times(turn), counter.needle))
        sureness *= sureness_of_turns
    return [_joined(parts, sureness, unit, resolution=turn / 1000)]


def read_altimeter(face: Face, wanted: Wanted) -> list[Finding]:
    """Return the height, from pointers for hundreds, thousands and tens of thousands of feet."""
    dial = face.main_dial()
    digits, sureness = full_turn_of(dial, {10: 0})
    pointers = {"minute": 100, "hour": 1000, "other_pointer": 10_000}
    parts = [(dial, digits.times(feet), dial.pointing(pointer)) for pointer, feet in pointers.items()]
    return [_joined(parts, sureness, "ft", resolution=10)]


def _settled_on_zero(at: Pointing, counted: FittedScale, seconds: FittedScale, seconds_at: Pointing) -> Pointing:
    """Move a counter that is just short of its zero onto it. A watch is seldom in its very last turn."""
    is_short = counted.value_at(at.angle) > (1 - _SLACK_OF_A_COUNTER) * counted.high
    is_early = seconds.value_at(seconds_at.angle) < 0.5 * seconds.high
    return at._replace(angle=counted.position_of(0), sureness=0.7 * at.sureness) if is_short and is_early else at


def _counter_of(main: Dial, others: Sequence[Dial]) -> Dial | None:
    """Return the likeliest small dial within a large one."""
    centre = main.face.to_pixels(main.pivot)
    inside = [
        dial
        for dial in others
        if dial.radius_px < 0.6 * main.radius_px and math.dist(dial.face.to_pixels(dial.pivot), centre) < main.radius_px
    ]
    return max(inside, key=lambda dial: dial.score, default=None)


def _joined(parts: Sequence[Part], sureness: float, unit: str, resolution: float) -> Finding:
    amount, agreement = geared_amount([Shown(scale.value_at(at.angle), scale.high) for _, scale, at in parts])
    finest, *coarser = (at.sureness for _, _, at in parts)
    # A coarse pointer need only be roughly where it seems to be.
    counted = float(np.prod(np.sqrt(coarser))) if coarser else _WITHOUT_A_COUNTER
    return Finding(
        "coarse_and_fine",
        amount,
        sureness * agreement * finest * counted,
        unit=UNITS[unit],
        has_evident_unit=True,
        low=0,
        high=parts[-1][1].high,
        resolution=resolution,
        indications=tuple(indication_of(dial, scale, at.angle) for dial, scale, at in parts),
    )
