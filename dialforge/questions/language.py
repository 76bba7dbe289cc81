"""The keys of a language file, and the checks that keep it from teaching what the parser cannot read."""

import re
from collections.abc import Mapping
from string import Formatter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from dialforge.answers.forms.form import Asked
from dialforge.answers.parser import has_marker, parse_reading, reason_to_decline
from dialforge.answers.tasks import TASKS, judge_task
from dialforge.common.errors import suggest
from dialforge.common.fields import Model, check_placeholders, one_or_more
from dialforge.instruments.rules import RULES
from dialforge.questions.naming import PLACEHOLDERS as NAMING
from dialforge.questions.task import open_task

ENGLISH = "en"
# Trainers' formats put a picture where they find this text.
_IMAGE_TOKEN = "<image>"
# The first release had no such sentences, so a user's English wording may leave them out.
_LATER_SENTENCES = {
    "near_label": "It is nearest to the mark labelled {label}.",
    "rounding": "The count is rounded to the nearest {resolution} {unit}.",
    "drag": "A thin pointer with no tail keeps the highest reading so far, and is not the reading now.",
}
_PHRASES = {
    **dict.fromkeys(("minute", "minutes", "division", "divisions"), ("number",)),
    "multiplied": ("numeral", "value"),
}
_REQUESTS = {"steps": (), "decline": (), "scale": ("unit",), "quantity": ("quantity",)}


def _check_sentence(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty.")
    if _IMAGE_TOKEN in text:
        raise ValueError(f"must not hold {_IMAGE_TOKEN}, which trainers take for a second picture. Remove it.")
    return text


Sentence = Annotated[str, Field(max_length=4000), AfterValidator(_check_sentence)]
Sentences = Annotated[tuple[Sentence, ...], one_or_more, Field(min_length=1)]


def _check_names(block: Mapping[str, object], expected: Mapping[str, object]) -> None:
    """Raise unless a block has just the expected sentences."""
    for name in block:
        if name not in expected:
            raise ValueError(f"'{name}' is not one of its sentences. {suggest(name, expected)}")
    if missing := [name for name in expected if name not in block]:
        raise ValueError(f"must have exactly these sentences: {', '.join(expected)}. It lacks {', '.join(missing)}.")


def _check_facts(name: str, template: str, facts: tuple[str, ...], needs_all: bool) -> None:
    """Raise if a sentence uses a fact that it is not given, or leaves out one that it needs."""
    try:
        check_placeholders(template, facts)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    used = {fact for _, fact, _, _ in Formatter().parse(template)}
    if needs_all and (unused := [fact for fact in facts if fact not in used]):
        raise ValueError(f"{name}: must hold {{{unused[0]}}}.")


def _block_of(expected: Mapping[str, tuple[str, ...]], needs_all: bool = False) -> AfterValidator:
    """Return a validator for a block that has just these sentences, each with only its own placeholders."""

    def check(block: dict[str, str]) -> dict[str, str]:
        _check_names(block, expected)
        for name, template in block.items():
            _check_facts(name, template, expected[name], needs_all)
        return block

    return AfterValidator(check)


class WordingModel(Model):
    """One voice in which a row asks for the reading and explains it."""

    clock_prompt: str
    gauge_prompt: Annotated[str, AfterValidator(lambda text: check_placeholders(text, ("unit",)))]
    clock: Annotated[dict[str, str], _block_of(RULES["clock"].placeholders)]
    gauge: Annotated[dict[str, str], _block_of(RULES["gauge"].placeholders)]

    def question(self, instrument: str, unit: str | None) -> str:
        """Return this voice's question about an instrument."""
        prompt: str = getattr(self, f"{instrument}_prompt")
        return prompt if unit is None else prompt.format(unit=unit)

    def sentences(self, instrument: str) -> dict[str, str]:
        """Return this voice's sentences for the steps to the reading of a clock or a gauge."""
        sentences: dict[str, str] = getattr(self, instrument)
        return sentences


def _with_later_sentences(wording: object) -> object:
    if isinstance(wording, dict) and isinstance(wording.get("gauge"), dict):
        return wording | {"gauge": _LATER_SENTENCES | wording["gauge"]}
    return wording


EnglishWording = Annotated[WordingModel, BeforeValidator(_with_later_sentences)]


class RuleWordsModel(Model):
    """What a language says of the instruments that have one rule, in every voice."""

    prompt: Sentences
    hint: Sentence  # it goes before any other question, to say how such an instrument is read
    steps: dict[str, Sentence]


def _check_rules(rules: dict[str, RuleWordsModel]) -> dict[str, RuleWordsModel]:
    known = {rule.wording_key: rule.placeholders for rule in RULES.values() if rule.wording_key}
    for key, words in rules.items():
        if key not in known:
            raise ValueError(f"'{key}' is not a rule with words of its own. {suggest(key, known)}")
        try:
            _check_names(words.steps, known[key])
            for name, template in words.steps.items():
                _check_facts(name, template, known[key][name], needs_all=False)
            for template in words.prompt:
                _check_facts("prompt", template, ("unit",), needs_all=True)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    return rules


class RefusalModel(Model):
    """What a row with no reading answers, and the step that leads there."""

    answer: Sentence
    step: Sentence


def _check_tasks(tasks: dict[str, dict[str, tuple[str, ...]]]) -> dict[str, dict[str, tuple[str, ...]]]:
    for task_name, block in tasks.items():
        if task_name not in TASKS:
            raise ValueError(f"'{task_name}' is not a task. {suggest(task_name, TASKS)}")
        try:
            _check_task(block, open_task(task_name).placeholders)
            _check_answers(task_name, block)
        except ValueError as error:
            raise ValueError(f"{task_name}: {error}") from None
    return tasks


def _check_task(block: Mapping[str, tuple[str, ...]], expected: Mapping[str, tuple[str, ...]]) -> None:
    _check_names(block, expected)
    for name, templates in block.items():
        if len(templates) > 1 and not name.endswith("prompt"):
            raise ValueError(f"{name}: must be one text. Only a prompt may be a list.")
        for template in templates:
            _check_facts(name, template, expected[name], needs_all=name.endswith(("prompt", "answer")))


def _check_answers(task_name: str, block: Mapping[str, tuple[str, ...]]) -> None:
    """Raise if one of a task's fixed answers would be taken for another, or for declining."""
    answers = {name: templates[0] for name, templates in block.items() if name.endswith("_answer")}
    for name, answer in answers.items():
        taken_for = [other for other in answers if judge_task(answer, task_name, Asked(answers[other])).is_right]
        if taken_for != [name] or reason_to_decline(answer):
            raise ValueError(f"{name}: the parser would take '{answer}' for another answer. Reword it.")


class LanguageModel(Model):
    """All that a row says, in one language."""

    decimal_mark: Literal[".", ","] = "."
    spaces_between_sentences: bool = True
    answer_line: Sentence
    requests: Annotated[dict[str, Sentence], _block_of(_REQUESTS, needs_all=True)]
    no_dial: RefusalModel
    unreadable: RefusalModel
    phrases: Annotated[dict[str, Sentence], _block_of(_PHRASES, needs_all=True)]
    wordings: dict[str, WordingModel] = Field(min_length=1)
    # A recipe that asks for a task needs its block. So a later release's tasks do not break a user's language.
    # The same goes for the rules of a recipe's families, the names of their quantities, and `naming` for scenes.
    rules: Annotated[dict[str, RuleWordsModel], AfterValidator(_check_rules)] = Field(default_factory=dict)
    naming: Annotated[dict[str, Sentence], _block_of(NAMING, needs_all=True)] = Field(default_factory=dict)
    quantities: dict[str, Sentence] = Field(default_factory=dict)
    tasks: Annotated[dict[str, dict[str, Sentences]], AfterValidator(_check_tasks)] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _can_be_parsed(self) -> Self:
        _check_facts("answer_line", self.answer_line, ("answer",), needs_all=True)
        example = self.answer_line.format(answer="4.5")
        if not has_marker(example) or parse_reading(f"It reads 7.\n{example}") != 4.5:
            raise ValueError(
                f"answer_line: the parser would not find the answer in '{example}'. "
                'In any language, it knows "<answer>{answer}</answer>".'
            )
        for status in ("no_dial", "unreadable"):
            answer = getattr(self, status).answer
            if re.search(r"\d", answer) or reason_to_decline(answer) not in (None, status):
                raise ValueError(f"{status}.answer: the parser would take '{answer}' for another answer. Reword it.")
        if self.no_dial.answer.casefold() == self.unreadable.answer.casefold():
            raise ValueError("no_dial.answer and unreadable.answer must differ.")
        for name, wording in self.wordings.items():
            _check_facts(f"wordings.{name}.gauge_prompt", wording.gauge_prompt, ("unit",), needs_all=True)
        return self
