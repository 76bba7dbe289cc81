"""Questions whose pictures are still on disk, which makes them cheap to list and to send to a worker."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dialforge.answers.requests import QUESTION_COLUMNS
from dialforge.dataset.schema import Row
from dialforge.evaluation.eval_set import EvalSet, ImageLocation, images_at
from dialforge.models.questions import InstrumentHint, Question, fill_prompt

PromptFiller = Callable[[str, Row], str]  # from a template and a row to the row's question


class StoredQuestion(NamedTuple):
    """A question that holds the location of its picture in place of the picture."""

    id: str
    location: ImageLocation
    prompt: str
    hint: InstrumentHint | None = None


def stored_questions(
    eval_set: EvalSet, prompts: Mapping[str, str], fill: PromptFiller = fill_prompt
) -> list[StoredQuestion]:
    """Return one question for each sample. `prompts` has a template for some instruments, which `fill` applies."""
    names = ("id", "instrument", "scale_min", "scale_max", *QUESTION_COLUMNS)
    eval_set.load(names)
    questions = []
    for sample, cells in enumerate(zip(*map(eval_set.values, names), strict=True)):
        row = dict(zip(names, cells, strict=True))
        prompt = fill(prompts.get(row["instrument"], "{prompt}"), row)
        hint = InstrumentHint(row["instrument"], row["scale_min"], row["scale_max"], row["unit"])
        questions.append(StoredQuestion(row["id"], eval_set.image_location(sample), prompt, hint))
    return questions


def with_images(questions: Sequence[StoredQuestion]) -> Iterator[Question]:
    """Read each question's picture as it is needed."""
    images = images_at(question.location for question in questions)
    for question, image in zip(questions, images, strict=True):
        yield Question(question.id, image, question.prompt, question.hint)
