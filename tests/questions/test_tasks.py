"""Every task, in every language, has an answer that is true of its picture and that the reward accepts."""

import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import pairwise

import pytest

from dialforge import rewards
from dialforge.answers.forms.form import Asked
from dialforge.answers.tasks import TASKS, judge_task
from dialforge.answers.truth import truth_of, unpack_truth
from dialforge.common.streams import Stream
from dialforge.instruments import clock
from dialforge.questions.task import open_task
from dialforge.spec.face import ZONE_COLORS
from support.asking import asked_row
from support.helpers import sampler

LANGUAGES = ["en", "de", "zh"]
ENGLISH_WORDS = re.compile(r"\b(?:the|is|of|and|to|for|answer|minutes|divisions?|hand|needle|dial)\b", re.IGNORECASE)
NUMBER = r"-?\d+(?:[.,]\d+)?"


@cache
def specs_and_rows():
    """Each Spec is asked every task that suits it."""
    keys = {"questions": "varied", "languages": LANGUAGES}
    draws = {
        sampler("gauge_wild", plates__frames_per_plate=1, **keys): 90,
        sampler("gauge_clean", blanks={"no_dial": 0.1, "unreadable": 0.1}, **keys): 70,
        sampler("meter_wild", plates__frames_per_plate=1, **keys): 90,
        sampler("linear_wild", plates__frames_per_plate=1, **keys): 24,
        sampler("synclock", continuous=True, **keys): 80,
    }
    found = []
    for draw, count in draws.items():
        for index in range(count):
            spec = draw.spec(index)
            rows = ((task, asked_row(draw, index, task, spec)) for task in draw.recipe.questions)
            found += [(spec, row) for task, row in rows if row["task"] == task]
    return found


def rows_of(task):
    found = [(spec, row) for spec, row in specs_and_rows() if row["task"] == task and row["status"] == "ok"]
    assert {row["language"] for _, row in found} == set(LANGUAGES)
    return found


def numbers_in(text):
    return [Decimal(number.replace(",", ".")) for number in re.findall(rf"(?<![\w.,]){NUMBER}", text, re.ASCII)]


def reward(reply, row):
    truth = truth_of(row)
    result = rewards.score(reply, **truth._asdict()).overall
    assert rewards.score(reply, **unpack_truth(truth.pack())._asdict()).overall == result
    return result


# test_scene_questions.py does the same for the tasks of whole scenes.
@pytest.mark.parametrize("task", [task for task in TASKS if not open_task(task).needs_scene])
def test_a_rows_own_answer_and_rationale_earn_all_and_a_mistake_does_not(task):
    for spec, row in rows_of(task):
        assert reward(row["answer"], row) == reward(row["rationale"], row) == 1, row
        rule = spec.style.rule
        mistake = row["mistake"] or rule.answer(rule.neighbour(spec.state, lambda most: 1, Stream("neighbour")))
        assert reward(mistake, row) < 1, row
        # What follows the marker counts, however right the steps before it are.
        steps, _, last_line = row["rationale"].rpartition("\n")
        assert reward(f"{steps}\n{last_line.replace(row['answer'], mistake)}", row) < 1, row
        if row["mistake"]:
            asked = Asked(row["answer"], row["scale_max"] - row["scale_min"], row["unit"])
            assert judge_task(row["rationale"], task, asked).is_right, row
            wrong = judge_task(mistake, task, asked)
            assert wrong.value is not None and not wrong.is_right, row


def test_a_row_with_no_reading_declines_in_its_language_whatever_it_is_asked():
    blanks = [row for _, row in specs_and_rows() if row["status"] != "ok"]
    assert len({(row["status"], row["language"]) for row in blanks}) == 6
    for row in blanks:
        assert row["answer"] in row["decline_request"] and row["prompt"].endswith(row["decline_request"])
        assert reward(row["answer"], row) == reward(row["rationale"], row) == 1
        assert reward("4", row) == reward("B", row) == 0
        # A dial without a needle still shows its scale.
        assert row["status"] == "no_dial" or row["task"] not in ("range", "unit", "division")


def test_no_english_is_left_in_another_language_and_no_raw_number_in_any():
    for spec, row in specs_and_rows():
        text = " ".join(row[name] for name in ("prompt", "rationale", "steps_request", "decline_request"))
        assert not re.search(r"\{|\d{10}", text), text
        if row["language"] == "de":
            assert not ENGLISH_WORDS.search(text) and not re.search(r"\d\.\d", text), text
        elif row["language"] == "zh":
            other = spec.style.face.other
            units = [row["unit"], other and other.scale.unit, row["task"] == "convert" and row["answer"].split()[-1]]
            if row["status"] == "ok":
                words = set(re.findall("[A-Za-z]{2,}", text))
                assert words <= set(re.findall("[A-Za-z]+", " ".join(["HH MM", *filter(None, units)]))), text


def test_range_unit_and_division_are_those_of_the_printed_scale():
    for spec, row in rows_of("range"):
        labels = [tick.value for tick in spec.style.ticks() if tick.labelled]
        assert list(map(float, numbers_in(row["answer"]))) == [labels[0], labels[-1]]
    for spec, row in rows_of("unit"):
        (legend,) = (legend for legend in spec.style.face.legends if legend.is_unit)
        assert row["answer"] in legend.text and not spec.style.face.other
    for spec, row in rows_of("division"):
        values = [tick.value for tick in spec.style.ticks()]
        steps = [second - first for first, second in pairwise(values)]
        assert steps == pytest.approx([float(*numbers_in(row["answer"]))] * len(steps))


def test_the_zone_is_the_band_under_the_needle():
    for spec, row in rows_of("zone"):
        angle = spec.style.scale.angle(spec.state)
        under = [band.color for band in spec.style.face.bands if 0 < (angle - band.start_deg) / band.sweep_deg < 1]
        color = next((name for name, color in ZONE_COLORS.items() if color in under), "none")
        assert judge_task(row["answer"], "zone", Asked(color)).is_right


def test_a_limit_is_a_division_from_the_needle_and_as_often_on_either_side():
    sides = Counter()
    for spec, row in rows_of("limit"):
        gap = spec.state - float(numbers_in(row["prompt"])[0])
        side = "above" if gap > 0 else "below"
        assert abs(gap) >= 0.999 * row["scale_step"] and judge_task(row["answer"], "limit", Asked(side)).is_right
        sides[side] += 1
    assert 0.4 < sides["above"] / sides.total() < 0.6


def test_a_conversion_follows_from_the_formula_in_its_prompt():
    for spec, row in rows_of("convert"):
        formula = re.search(rf"× ({NUMBER})(?: ([-+]) ({NUMBER}))?", row["prompt"])
        offset = numbers_in(formula[2] + formula[3])[0] if formula[2] else 0
        precision = numbers_in(row["prompt"][formula.end() :])[0]
        result = Decimal(spec.answer) * numbers_in(formula[1])[0] + offset
        assert abs(numbers_in(row["answer"])[0] - result) <= precision / 2


def test_the_minutes_lead_to_the_time_in_the_prompt():
    for spec, row in rows_of("until"):
        assert clock.format_time(clock.parse_time(spec.answer) + int(row["answer"])) in row["prompt"]


def test_one_option_is_true_and_neither_its_letter_nor_its_rank_tells_which():
    letters, ranks, swaps = Counter(), Counter(), 0
    rows = rows_of("choice")
    for spec, row in rows:
        options = {
            letter: text.replace(",", ".") for letter, text in re.findall(r"^([A-D])\) (.+)$", row["prompt"], re.M)
        }
        assert len(set(options.values())) == 4 and options[row["answer"]] == spec.answer
        letters[row["answer"]] += 1
        if spec.style.scale:
            ranks[sorted(options.values(), key=float).index(spec.answer)] += 1
        else:
            swapped = clock.swap_hands(clock.nearest_minute(spec.state))
            swaps += any(clock.distance(clock.parse_time(text), swapped) <= 5 for text in options.values())
    for counts in (letters, ranks):
        assert len(counts) == 4 and max(counts.values()) < 0.36 * counts.total()
    assert swaps > 0.9 * (len(rows) - ranks.total())


@pytest.mark.parametrize(
    ("task", "doubts"),
    [
        ("unit", {"has_clear_unit": False}),
        ("range", {"unclear_numerals": {10}}),
        ("division", {"unclear_marks": {1, 3, 5, 7, 9}}),
        ("division", {"unclear_numerals": {2, 6, 10}}),
        ("tip", {"pointers": {}}),
    ],
)
def test_what_a_picture_leaves_in_doubt_is_not_asked(task, doubts):
    scale = {"min": 0, "max": 10, "unit": "bar", "step": 0.5, "label_step": 2}
    draw = sampler("gauge_clean", families="pressure", scale=scale)
    index = next(index for index in range(20) if not draw.spec(index).style.face.other)
    assert asked_row(draw, index, task)["task"] == task
    assert asked_row(draw, index, task, **doubts)["task"] == "read"


def test_a_zone_is_not_asked_near_its_edge_or_where_its_colour_is_lost():
    spec, _ = next((spec, row) for spec, row in rows_of("zone") if row["answer"] != "none")
    draw = sampler("gauge_clean")
    at_edge = replace(spec, state=spec.style.scale.value_at(spec.style.face.bands[0].start_deg))
    grey = replace(spec, appearance=replace(spec.appearance, grade=replace(spec.appearance.grade, saturation=0.2)))
    assert asked_row(draw, 0, "zone", spec)["task"] == "zone"
    assert asked_row(draw, 0, "zone", spec, detail=0.2)["task"] == "read"
    assert asked_row(draw, 0, "zone", at_edge)["task"] == asked_row(draw, 0, "zone", grey)["task"] == "read"


def test_weights_decide_how_often_a_task_is_asked():
    draw = sampler("synclock", questions={"read": 1, "until": 3})
    spec = draw.spec(0)
    tasks = Counter(asked_row(draw, index, spec=spec)["task"] for index in range(300))
    assert set(tasks) == {"read", "until"} and 200 < tasks["until"] < 250
