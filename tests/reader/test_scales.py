import random

import numpy as np
import pytest

from dialforge.reader.networks.outputs import ALPHABET, in_alphabet
from dialforge.reader.networks.text import likeliest_spellings
from dialforge.reader.scales.chains import find_scales
from dialforge.reader.scales.full_turns import fit_full_turn
from dialforge.reader.scales.gears import Shown, geared_amount
from dialforge.reader.scales.naming import name_scales
from dialforge.reader.scales.numerals import Numeral, values_of
from dialforge.reader.scales.units import UNITS, conversion, multipliers_printed, unit_named, units_printed

NO_MARKS = np.zeros(0)


def ring(texts, first=225, last=495, distance=0.8, angles=None):
    """Return numerals that say these words, evenly from one angle to another. A word of `_` is hidden."""
    words = texts.split()
    angles = np.linspace(first, last, len(words)) if angles is None else angles
    return [
        Numeral(angle % 360, distance, values_of({word: 0.95}, has_bearings=True))
        for word, angle in zip(words, angles, strict=True)
        if word != "_"
    ]


def scales_of(*rings, marks=NO_MARKS):
    return find_scales([numeral for one in rings for numeral in one], marks, is_round=True)


@pytest.mark.parametrize(
    ("texts", "at_the_top"),
    [
        ("0 2 4 6 8 10 12 14 16", 8),
        ("0 2 _ _ _ 10 12 _ 16", 8),
        ("0 20 40 60 30 100 120 140 1600", 80),
        ("16 14 12 10 8 6 4 2 0", 8),
        ("60 40 20 0 20 40 60 80 100 120 140", 40),
        ("0 02 0.4 06 8 1.0", 0.5),
        ("-1 0 1 2 3 4 5", 2),
        ("960 980 1.000 1020 1040", 1000),
    ],
    ids=["even", "hidden", "misread", "reversed", "no signs", "lost points", "compound", "thousands"],
)
def test_a_scale_is_found_in_spite_of(texts, at_the_top):
    assert scales_of(ring(texts))[0].value_at(0) == pytest.approx(at_the_top, rel=0.01)


def test_an_uneven_scale_is_followed():
    (scale,) = scales_of(ring("0 100 200 300 400 500", angles=[-45, -39, -26, -5, 22, 45]))
    assert [scale.value_at(angle) for angle in (-39, -15.5, 22)] == pytest.approx([100, 250, 400], abs=1)


def test_numerals_move_onto_their_marks():
    true = np.linspace(225, 495, 6)
    numerals = ring("0 2 4 6 8 10", angles=true + np.array([3, -2, 2, -3, 1, -2]))
    assert scales_of(numerals, marks=true % 360)[0].positions == pytest.approx(true)


def test_stray_numbers_do_not_change_a_scale():
    rng = random.Random(0)
    for _ in range(20):
        strays = [
            Numeral(rng.uniform(0, 360), rng.uniform(0.3, 1.2), values_of({str(rng.randrange(300)): 0.9}))
            for _ in range(5)
        ]
        assert scales_of(ring("0 20 40 60 80 100 120"), strays)[0].value_at(0) == pytest.approx(60, abs=1.5)


def test_one_numeral_is_no_scale():
    assert scales_of(ring("_ 5 _")) == scales_of() == []


def test_two_scales_tell_their_units_by_how_they_convert():
    fahrenheit = ring("-40 -20 0 20 40 60 80 100 120", first=240, last=480, distance=1.1)
    celsius = ring("-40 -20 0 20 40", first=240, last=456, distance=0.6)
    named = name_scales(scales_of(fahrenheit, celsius), {}, None)
    assert [(one.scale.high, one.unit.name) for one in named] == [(120, "°F"), (40, "°C")]


@pytest.mark.parametrize(
    ("texts", "printed", "wanted", "unit", "is_evident"),
    [
        ("0 2 4 6", {}, None, None, False),
        ("0 2 4 6", {}, "Bar", "Bar", False),
        ("0 2 4 6", {"bar": 0.9}, "psi", "bar", True),
        ("0 2 4 6", {"V": 0.9}, "psi", "V", True),
        ("28 29 30 31", {}, "hPa", "inHg", True),
        ("-20 0 20 40", {"°C": 0.9, "°F": 0.9}, "°F", "°C", True),
    ],
)
def test_the_unit_of_a_lone_scale(texts, printed, wanted, unit, is_evident):
    chances = {UNITS[name]: chance for name, chance in printed.items()}
    (named,) = name_scales(scales_of(ring(texts)), chances, wanted and unit_named(wanted))
    assert (named.unit and named.unit.name.lower(), named.is_evident) == (unit and unit.lower(), is_evident)


@pytest.mark.parametrize(
    ("source", "amount", "target", "converted"),
    [("°C", 100, "degrees Fahrenheit", 212), ("bar", 1, "PSI", 14.5038), ("inHg", 29.92, "hPa", 1013.2)],
)
def test_conversions(source, amount, target, converted):
    factor, offset = conversion(unit_named(source), unit_named(target))
    assert factor * amount + offset == pytest.approx(converted, rel=1e-4)


@pytest.mark.parametrize(
    ("legend", "unit", "multiplier"),
    [
        ("×1000 r/min", "rpm", 1000),
        ("kgf/cm²", "kgf/cm²", None),
        ("0-10 mm  0.01 mm", "mm", None),
        ("×0,01", None, 0.01),
    ],
)
def test_legends(legend, unit, multiplier):
    spellings = {in_alphabet(legend): 1.0}
    assert [one.name for one in units_printed(spellings)] == [unit] * bool(unit)
    assert list(multipliers_printed(spellings)) == [multiplier] * bool(multiplier)


@pytest.mark.parametrize(
    ("texts", "options", "turn", "at_90"),
    [
        ("n ne e se s _ w nw", {360: 0}, 360, 70),
        ("0 9 8 7 6 5 4 3 2 1", {10: 0, -10: 0}, 10, 10 - 70 / 36),
        ("30 _ 10 15 50 25", {60: 0.5, 30: 0}, 30, 70 / 12),
    ],
)
def test_a_full_turn_is_found_by_votes(texts, options, turn, at_90):
    numerals = ring(texts, first=20, last=380 - 360 / len(texts.split()))
    scale, lead = fit_full_turn(numerals, NO_MARKS, options, np.zeros(360))
    assert (scale.turn, scale.value_at(90)) == pytest.approx((turn, at_90), rel=0.01)
    assert lead > 1


def test_a_pointer_that_seems_to_be_on_a_digit_asks_the_finer_dial():
    assert geared_amount([Shown(9.7, 10), Shown(40.5, 100), Shown(235, 1000)]) == (pytest.approx(239.7), 1)
    assert geared_amount([Shown(0.3, 10), Shown(99.5, 100), Shown(0.5, 1000)])[0] == pytest.approx(0.3)
    assert geared_amount([Shown(9.6, 10), Shown(35, 100, is_drum=True)]) == (pytest.approx(39.6), 1)
    assert geared_amount([Shown(5, 10), Shown(40, 100)])[1] == 0.5


def test_spellings_add_up_their_paths_and_keep_doubled_digits():
    steps = np.zeros((4, len(ALPHABET)))
    for step, chances in enumerate([{"1": 1}, {" ": 0.7, "1": 0.3}, {"1": 1}, {"0": 1}]):
        steps[step, [ALPHABET.index(character) for character in chances]] = list(chances.values())
    assert likeliest_spellings(steps) == pytest.approx({"110": 0.7, "10": 0.3})
