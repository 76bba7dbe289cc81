"""Meters, stopwatches and compasses are imported, scored and rewarded in ways that suit them."""

import math

import pytest

from dialforge import InputError, rewards
from dialforge.answers.truth import truth_of, unpack_truth
from support.helpers import imported, rows_of, score

METER = {"min": 0, "max": 100000, "unit": "kWh", "rule": "Register", "step": 1}
WATCH = {"min": 0, "max": 900, "unit": "s", "rule": "coarse and fine", "step": 0.1}
COMPASS = {"min": 0, "max": 360, "unit": "°", "rule": "compass"}


def scored(tmp_path, scale, values_and_replies):
    data = imported(tmp_path, [scale | {"value": value} for value, _ in values_and_replies])
    return score(data, {f"{n}.png": reply for n, (_, reply) in enumerate(values_and_replies)}, tmp_path / "run")


def test_a_register_is_scored_by_its_count_and_its_digits(tmp_path):
    metrics = scored(tmp_path, METER, [(4987, "04987.6 kWh"), (4987, "5987"), (4987, "4988"), (120, "no idea")])
    assert "gauge" not in metrics
    table = metrics["register"]["overall"]
    assert (table["exact"], table["within_1div"], table["constant"]["exact"]) == (0.25, 0.5, 0.75)
    assert table["digit_acc"] == pytest.approx((5 + 4 + 4 + 0) / 20)
    reaches = [math.log1p(gap) / math.log1p(100000) for gap in (0.6, 1000, 1, 100000)]
    assert table["count_error"] == pytest.approx(sum(reaches) / 4, abs=1e-4)


def test_a_missed_turn_of_a_stopwatch_is_wrong(tmp_path):
    table = scored(tmp_path, WATCH, [(272.6, "272.6"), (272.6, "272.7 seconds"), (272.6, "242.6")])
    overall = table["coarse_and_fine"]["overall"]
    assert (overall["exact"], overall["within_1div"]) == pytest.approx((1 / 3, 2 / 3), abs=1e-4)


def test_a_compass_is_scored_the_shorter_way_round(tmp_path):
    table = scored(tmp_path, COMPASS, [(0, "360°"), (358, "2 degrees"), (10, "190"), (90, "east?")])["compass"][
        "overall"
    ]
    assert (table["exact"], table["within_5deg"], table["reversed"]) == (0.25, 0.5, 0.25)
    assert table["mae_deg"] == (0 + 4 + 180 + 90) / 4


def test_a_rule_column_of_the_users_own_stays_theirs_and_a_register_needs_its_step(tmp_path):
    (row,) = rows_of(imported(tmp_path / "own", [{"value": 1, "min": 0, "max": 5, "rule": "7b"}]))
    assert row["rule"] is None and "7b" in row["extra"]
    with pytest.raises(InputError, match="needs a step"):
        imported(tmp_path / "no_step", [{"value": 1, "min": 0, "max": 1000, "rule": "register"}])


def test_the_reward_of_a_meter_falls_with_the_place_of_the_wrong_digit():
    row = {"answer": "4987", "scale_min": 0, "scale_max": 100000, "unit": "kWh", "count_step": 1.0, "period": 0.0}
    packed = truth_of(row).pack()
    assert packed == "4987 [0, 100000] count_step 1 kWh" and unpack_truth(packed) == truth_of(row)
    replies = ["4987", "4988", "4997", "5987"]
    earned = rewards.trl_reward([""] * 4, replies, **{name: [cell] * 4 for name, cell in row.items()})
    assert earned == pytest.approx([1, 0.85, 0.2, 0.1], abs=0.01)
