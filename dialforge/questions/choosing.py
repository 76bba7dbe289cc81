"""Choose the task of a row."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from dialforge.answers.tasks import READ
from dialforge.common.streams import NamedStreams
from dialforge.questions.naming import Naming, name_instrument
from dialforge.questions.task import PosedQuestion, Sight, Task, open_task
from dialforge.questions.wording import Wording


def choose_questions(
    sights: Sequence[Sight],
    weights: Mapping[str, float],
    wording: Wording,
    streams: NamedStreams,
    naming: Mapping[Naming, float] = MappingProxyType({}),
) -> list[PosedQuestion]:
    """Choose a task that can be asked of every picture in a row, and return its question about each.

    Tasks are tried in a random order that follows their weights. If none can be asked, the reading is.
    `naming` has the weights of the ways to point out one of several instruments.
    """
    order = streams("order")
    untried = dict(weights)
    while True:
        name = order.weighted(untried) if untried else READ
        # Each picture gets the same random numbers, so the members of a pair are asked alike wherever they can be.
        posed = (_pose(open_task(name), sight, wording, streams, naming) for sight in sights)
        questions = [question for question in posed if question]
        if len(questions) == len(sights):
            return questions
        del untried[name]


def _pose(
    task: Task, sight: Sight, wording: Wording, streams: NamedStreams, naming: Mapping[Naming, float]
) -> PosedQuestion | None:
    if not task.suits(sight.spec.style.quantities[0].rule_name):
        return None
    if sight.spec.status == "unreadable" and not task.needs_pointer:
        return None
    lead: str | None = ""
    if task.is_about_one:
        ways = {way: weight for way, weight in naming.items() if not (way == "box" and task.gives_box)}
        lead = name_instrument(sight.shown, ways, wording, streams("naming"))
    if lead is None and not task.gives_box:
        # A box leaves no doubt in any picture.
        lead = name_instrument(sight.shown, {"box": 1}, wording, streams("naming")) or ""
    question = None if lead is None else task.pose(sight, wording, streams(task.name))
    return question._replace(task=task.name, lead=lead or "") if question else None
