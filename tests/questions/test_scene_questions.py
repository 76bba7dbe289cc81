"""Questions about whole scenes, asked of instruments that are set out by hand."""

from dataclasses import replace

import pytest

from dialforge.common.streams import Stream
from dialforge.questions.choosing import choose_questions
from dialforge.questions.naming import Shown, name_instrument
from dialforge.questions.task import Sight
from dialforge.rewards import score
from support.helpers import sampler

SCENE_TASKS = ("count", "locate", "read_all", "highest")


def gauge(value, unit="bar"):
    return replace(sampler("gauge_clean", scale={"min": 0, "max": 10, "unit": unit}).spec(0), state=value)


def clock():
    return replace(sampler("clock_clean").spec(0), state=610)


def in_a_row(specs, asked=0, step=0.2):
    boxes = [(0.05 + step * place, 0.4, 0.2 + step * place, 0.6) for place in range(len(specs))]
    return [
        Shown(spec, box, place == asked, True, True, None)
        for place, (spec, box) in enumerate(zip(specs, boxes, strict=True))
    ]


def wording(language="en"):
    return sampler("gauge_clean", languages=language).wording(0)


def named(shown, way):
    return name_instrument(shown, {way: 1}, wording(), Stream())


def asked(shown, task, language="en", naming=None):
    sight = Sight(next(one.spec for one in shown if one.is_asked), shown=shown)
    return choose_questions([sight], {task: 1}, wording(language), Stream, naming or {"place": 1})[0]


def test_a_lone_instrument_is_not_pointed_out():
    assert named(in_a_row([gauge(1)]), "box") == ""


def test_a_place_is_counted_from_the_nearer_side_and_only_where_it_is_plain():
    four = [gauge(1)] * 4
    assert named(in_a_row(four, asked=1), "place") == "Look at the second instrument from the left."
    assert named(in_a_row(four, asked=3), "place") == "Look at the first instrument from the right."
    assert named(in_a_row(four, asked=1, step=0.03), "place") is None
    first, second = in_a_row(four[:2], asked=1)
    assert named([first._replace(is_plain=False), second], "place") is None
    assert (
        named([first, second._replace(box=(0.05, 0.7, 0.2, 0.9))], "place")
        == "Look at the first instrument from the bottom."
    )


def test_what_it_measures_names_it_only_if_no_other_might_measure_the_same():
    assert (
        named(in_a_row([gauge(1), gauge(1, "°C"), clock()]), "measure")
        == "Look at the instrument that measures pressure."
    )
    assert named(in_a_row([gauge(1), clock()], asked=1), "measure") == "Look at the clock."
    for others in ([gauge(1, "psi")], [gauge(1, "Torr")]):
        assert named(in_a_row([gauge(1), *others]), "measure") is None
    assert named(in_a_row([clock(), clock()]), "measure") is None


def test_a_box_stands_in_for_a_way_that_fails_except_where_it_is_the_answer():
    shown = in_a_row([gauge(1), gauge(2)])
    assert "[50, 400, 200, 600]" in asked(shown, "read", naming={"tag": 1}).lead
    assert asked(shown, "locate", naming={"tag": 1, "box": 1}).task == "read"
    tagged = [shown[0]._replace(tag="PK-7"), shown[1]]
    assert asked(tagged, "locate", naming={"tag": 1, "box": 1}).lead == "Look at the instrument that is tagged PK-7."


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_each_task_has_its_answer_which_earns_more_than_its_mistake(language):
    shown = in_a_row([gauge(2.6), clock(), gauge(7), gauge(9, "°C")])
    readings = "2,6; 10:10; 7,0; 9,0" if language == "de" else "2.6; 10:10; 7.0; 9.0"
    answers = {"count": "4", "locate": "[50, 400, 200, 600]", "read_all": readings, "highest": "3"}
    for task, answer in answers.items():
        question = asked(shown, task, language)
        assert (question.task, question.answer) == (task, answer)
        columns = wording(language).columns(question, shown[0].spec)
        for reply in (answer, columns["rationale"]):
            assert score(reply, answer, 0, 10, unit="bar", task=task).overall == 1
        assert score(question.mistake, answer, 0, 10, unit="bar", task=task).state < 0.01


@pytest.mark.parametrize("task", SCENE_TASKS)
def test_no_task_is_asked_where_an_instrument_can_hardly_be_seen(task):
    first, second = in_a_row([gauge(2), gauge(7)])
    assert asked([first, second._replace(is_plain=False)], task).task == "read"


def test_gauges_are_not_compared_if_they_read_nearly_alike_or_one_cannot_be_read():
    assert asked(in_a_row([gauge(5), gauge(5.2)]), "highest").task == "read"
    first, second = in_a_row([gauge(2), gauge(7)])
    for task in ("highest", "read_all"):
        assert asked([first, second._replace(is_readable=False)], task).task == "read"


@pytest.mark.parametrize(
    ("task", "answer", "reply", "is_right"),
    [
        ("count", "3", "There are three.", True),
        ("count", "3", "3 or 4", False),
        ("highest", "2", "The second.", True),
        ("highest", "2", "2nd", True),
        ("locate", "[100, 100, 300, 300]", "(100, 100), (300, 301)", True),
        ("locate", "[100, 100, 300, 300]", "[100, 100]", False),
        ("read_all", "4.6; 10:10", "4.6 bar; 10:10", True),
        ("read_all", "4.6; 10:10", "1. 4.6 bar\n2. 22:10", True),
        ("read_all", "4.6; 10:10", "4.6", False),
        ("read_all", "4.6; 10:10", "10:10; 4.6", False),
    ],
)
def test_replies_in_other_words_are_understood(task, answer, reply, is_right):
    assert (score(reply, answer, 0, 10, task=task).state > 0.99) == is_right
