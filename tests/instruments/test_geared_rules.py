"""Reading the indicators by the rule gives back the state, across carries and whatever the play of the gears."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialforge import InputError
from dialforge.common.streams import Stream
from dialforge.instruments.rules import RULES
from dialforge.instruments.rules.rule import Distractions
from dialforge.instruments.scale import Scale


def dial(turn, step=None, path="arc", sweep=360):
    return Scale(0, turn, step or turn / 10, turn / 10, 0, sweep, "u", path=path)


GEARS = {
    "five dials": ("register", [dial(10**place, sweep=360 * (-1) ** place) for place in range(1, 6)]),
    "dials and drums": (
        "register",
        [dial(0.01, 0.001), dial(0.1, 0.01), dial(1), *(dial(n, path="drum") for n in (10, 100))],
    ),
    "drums": ("register", [dial(turn, path="drum") for turn in (1, 10, 100, 1000)]),
    "stopwatch": ("coarse_and_fine", [dial(30, 0.1), dial(900, 30)]),
    "altimeter": ("coarse_and_fine", [dial(1000, 20), dial(10_000), dial(100_000)]),
}


def rule_of(name, play=0):
    rule_name, scales = GEARS[name]
    offsets = [round(play * (-1) ** place * finer.maximum, 9) for place, finer in enumerate(scales[:-1])]
    return RULES[rule_name](scales, (0, *offsets))


@st.composite
def rules_and_states(draw):
    """Half of the states lie within a few steps of the end of some dial's turn."""
    rule = rule_of(draw(st.sampled_from(list(GEARS))), draw(st.floats(-0.25, 0.25)))
    state = rule.sample_state(None, draw(st.booleans()), Stream(draw(st.integers(0, 10**6))))
    if draw(st.booleans()):
        turn = draw(st.sampled_from(rule.turns))
        steps_away = draw(st.integers(-3, 2))
        start_of_turn = Decimal(str(state)) // turn * turn + rule.turns[-1]
        state = float((start_of_turn + steps_away * rule.resolution) % rule.turns[-1])
    return rule, state


def shown(rule, state):
    return [rule.shown(state, place) for place in range(len(rule.dials))]


@given(rules_and_states())
def test_reading_the_angles_gives_back_the_state(rule_and_state):
    rule, state = rule_and_state
    seen = [scale.value_at(rule.angle(state, "needle", place)) for place, scale in enumerate(rule.dials)]
    assert rule.read(seen) == pytest.approx(state, abs=1e-4 * rule.finest.step)


@given(rules_and_states(), st.integers(1, 120))
def test_a_neighbour_a_misreading_and_the_look_alikes_have_other_answers(rule_and_state, steps):
    rule, state = rule_and_state
    neighbour = rule.neighbour(state, lambda most: steps, Stream(steps))
    assert rule.distance(state, neighbour) == pytest.approx(steps * rule.finest.resolution)
    look_alikes = rule.look_alikes(state, Stream(steps))
    assert len(set(map(rule.answer, look_alikes))) == 4 and rule.answer(state) in map(rule.answer, look_alikes)
    for other in (neighbour, rule.misreading(state)):
        assert rule.can_show(other) and rule.answer(other) != rule.answer(state)


@given(rules_and_states())
def test_the_steps_add_up_to_the_answer(rule_and_state):
    rule, state = rule_and_state
    facts = [step.facts for step in rule.steps(state, Distractions())]
    parts = [one["digit"] * one["place"] if "digit" in one else one.get("amount", 0) for one in facts]
    assert sum(parts) == pytest.approx(float(rule.answer(state)))
    low, high = rule.interval(state)
    assert low <= float(rule.answer(state)) <= high


def test_a_register_is_never_rounded_up_and_is_misread_where_a_pointer_tempts():
    rule = rule_of("five dials")
    assert rule.answer(4987.8) == "4987" and rule.is_at_carry(4987.8) and not rule.is_at_carry(94888)
    assert rule.misreading(4987) == 5987
    sentences = [step.sentence for step in rule.steps(4987, Distractions(has_test_dials=True))]
    assert sentences == [
        "digits",
        "alternate",
        "test_dials",
        "between",
        *["not_yet"] * 2,
        "between",
        "on_digit",
        "reading",
    ]
    assert rule.neighbour(4999, lambda most: 1, Stream("any")) == 5000


def test_a_drum_rolls_only_while_the_one_after_it_passes_from_nine_to_zero():
    rule = rule_of("drums")
    assert shown(rule, 129.85) == pytest.approx([0.85, 9, 20, 100])
    assert shown(rule, 129.96) == pytest.approx([0.96, 9.6, 26, 100])


@pytest.mark.parametrize("play", [-0.25, 0.25])
def test_the_play_of_a_pointer_does_not_move_the_drum_after_it(play):
    for state in (48.99, 49):
        assert shown(rule_of("dials and drums", play), state)[3:] == shown(rule_of("dials and drums"), state)[3:]


def test_a_stopwatch_carries_when_it_rounds():
    assert rule_of("stopwatch").answer(89.97) == "90.0"


def test_a_listed_state_is_kept_or_refused():
    rule = rule_of("five dials")
    assert rule.sample_state(("12.5", "12.5"), True, Stream(0)) == 12.5
    with pytest.raises(InputError, match=re.escape("12.5 cannot be read")):
        rule.sample_state(("12.5", "12.5"), False, Stream(0))


def test_a_compass_goes_round():
    rule = RULES["compass"]([Scale(0, 360, 2, 20, 30, 360, "°")])
    assert rule.answer(359.4) == "0" and rule.distance(358, 4) == 6 and rule.interval(0.5) == (359.5, 1.5)
    assert rule.angle(10, "south", 0) - rule.angle(10, "needle", 0) == 180
    assert {rule.neighbour(0, lambda most: 1, Stream(seed)) for seed in range(20)} == {2, 358}
    assert rule.steps(359.4, Distractions())[-1].facts["value"] == "0"
