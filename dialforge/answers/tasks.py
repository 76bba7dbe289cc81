"""The table of tasks, which are the kinds of question. To add one, write its module and add one entry to `TASKS`.

The table is here, and names each class in text, because the reward reads it with the standard library alone.
"""

from typing import NamedTuple

from dialforge.answers.forms.form import AnswerForm, Asked, Judgement, judge_by_form, plain_text
from dialforge.answers.forms.numbers import ConvertedForm, DivisionForm, MinutesForm, PointForm, RangeForm
from dialforge.answers.forms.scenes import BoxForm, ReadingsForm, WholeNumberForm
from dialforge.answers.forms.words import (
    SIDE_SPOILERS,
    SIDE_WORDS,
    ZONE_SPOILERS,
    ZONE_WORDS,
    LetterForm,
    LiteralForm,
    UnitForm,
    WordForm,
)

READ = "read"


class TaskEntry(NamedTuple):
    """Where a task's class is, and the form of its answers."""

    place: str  # "module:Class", in dialforge.questions.tasks
    form: AnswerForm | None  # None: a reading, which has a parser and scorers of its own


TASKS = {
    READ: TaskEntry("read:ReadTask", None),
    "range": TaskEntry("scale_range:RangeTask", RangeForm()),
    "unit": TaskEntry("unit:UnitTask", UnitForm()),
    "division": TaskEntry("division:DivisionTask", DivisionForm()),
    "zone": TaskEntry("zone:ZoneTask", WordForm(ZONE_WORDS, ZONE_SPOILERS)),
    "limit": TaskEntry("limit:LimitTask", WordForm(SIDE_WORDS, SIDE_SPOILERS)),
    "convert": TaskEntry("convert:ConvertTask", ConvertedForm()),
    "until": TaskEntry("until:UntilTask", MinutesForm()),
    "tip": TaskEntry("tip:TipTask", PointForm()),
    "choice": TaskEntry("choice:ChoiceTask", LetterForm()),
    "count": TaskEntry("count:CountTask", WholeNumberForm()),
    "locate": TaskEntry("locate:LocateTask", BoxForm()),
    "read_all": TaskEntry("read_all:ReadAllTask", ReadingsForm()),
    "highest": TaskEntry("highest:HighestTask", WholeNumberForm()),
}


def asks_for_reading(task: str | None) -> bool:
    """Return whether a row's `task` is the plain reading. Older and imported rows have no task, and ask for it."""
    return task in (None, READ)


def judge_task(reply: str, task: str, asked: Asked) -> Judgement:
    """Judge a reply by its task's form. An answer that the form cannot read is in a user's own language."""
    form = TASKS[task].form
    truths = form.find(plain_text(asked.answer), asked) if form else []
    if form is None or len(truths) != 1 or truths[0].value is None:
        form = LiteralForm()
    return judge_by_form(reply, form, asked)
