"""Put facts into the sentences of one language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from dialforge.answers.tasks import READ
from dialforge.instruments.rules.rule import Counted, Distractions, Multiplied, Sum
from dialforge.instruments.scale import format_number
from dialforge.questions.language import LanguageModel, RefusalModel, RuleWordsModel, WordingModel
from dialforge.questions.task import PosedQuestion, Task, open_task
from dialforge.spec.spec import Spec

_DECIMAL_NUMBER = re.compile(r"-?\d+\.\d+")
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Wording:
    """The language and the voice of one row."""

    language_name: str
    language: LanguageModel
    voice: WordingModel
    variant: float = 0.0  # from 0 up to 1. It chooses among the prompts of a task
    own_prompt: str | None = None  # the user's question about the reading
    may_decline: bool = False  # some rows of its dataset have no reading
    own_names: Mapping[str, str] = field(default_factory=dict)  # of quantities, beside the language's

    def write(self, fact: object) -> str:
        """Write a number, a count or a name as this language does."""
        if isinstance(fact, Counted):
            phrase = self.language.phrases[fact.noun if fact.number == 1 else f"{fact.noun}s"]
            return phrase.format(number=self.write(format_number(fact.number)))
        if isinstance(fact, Multiplied):
            phrase = self.language.phrases["multiplied"]
            return phrase.format(numeral=self.write(fact.numeral), value=self.write(fact.value))
        if isinstance(fact, Sum):
            return " + ".join(map(self.write, fact.terms))
        text = format_number(fact) if isinstance(fact, float) else str(fact)
        if self.language.decimal_mark == "." or not _DECIMAL_NUMBER.fullmatch(text):
            return text
        text = text.replace(".", ",")
        # A fourth decimal keeps 1,255 from being taken for a number in the thousands.
        return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text

    def say(self, task: Task, sentence: str, **facts: object) -> str:
        """Return one of a task's sentences, filled with facts."""
        templates = self.language.tasks[task.name][sentence]
        return templates[int(self.variant * len(templates))].format_map(_Written(self, facts))

    def request(self, name: str, **facts: object) -> str:
        """Return a sentence to append to a prompt, with the space that comes before it."""
        space = " " if self.language.spaces_between_sentences else ""
        return space + self.language.requests[name].format_map(facts)

    def reading_prompt(self, spec: Spec) -> str:
        """Return the plain question about a picture's reading."""
        unit = spec.style.rule.calibration.unit
        if words := self._words_of_rule(spec):
            return words.prompt[int(self.variant * len(words.prompt))].format(unit=unit)
        return self.voice.question(spec.style.instrument, unit)

    def reading(self, spec: Spec) -> str:
        """Return the answer to the plain question about a picture's reading."""
        return self.write(spec.style.rule.answer(spec.state))

    def reading_steps(self, spec: Spec) -> list[str]:
        """Return the steps from a picture to its reading. Every number in them is true of the picture."""
        style = spec.style
        distractions = Distractions(
            roles=[pointer.role for pointer in style.pointers if pointer.quantity == 0],
            other_unit=style.other_scale.unit if style.other_scale else None,
            has_test_dials=any(quantity.is_test for quantity in style.quantities),
        )
        words = self._words_of_rule(spec)
        sentences = self.voice.sentences(style.instrument) | (words.steps if words else {})
        steps = style.rule.steps(spec.state, distractions)
        return [sentences[name].format_map(_Written(self, facts)) for name, facts in steps]

    def scale_steps(self, spec: Spec) -> list[str]:
        """Return the steps that say which of a gauge's scales is meant, and what its numerals stand for."""
        scale = spec.style.scale
        assert scale is not None
        sentences = self.voice.sentences("gauge")
        steps = []
        if other := spec.style.other_scale:
            steps.append(sentences["two_scales"].format(unit=scale.unit, other_unit=other.unit))
        if scale.multiplier != 1:
            steps.append(sentences["multiplier"].format(multiplier=self.write(format_number(scale.multiplier))))
        return steps

    def columns(self, question: PosedQuestion, spec: Spec) -> dict[str, str]:
        """Return a row's columns that ask a question, answer it and explain the answer."""
        status = spec.status
        prompt = self._before(question, spec) + question.prompt
        answer = question.answer
        steps = question.steps
        if status != "ok":
            refusal: RefusalModel = getattr(self.language, status)
            answer = refusal.answer
            steps = [refusal.step]
        decline_request = self.request("decline")
        return {
            "task": question.task,
            "language": self.language_name,
            # Every row of a set with blanks is asked alike, or the question would give the answer away.
            "prompt": prompt + decline_request if self.may_decline else prompt,
            "answer": answer,
            "rationale": "\n".join([*steps, self.language.answer_line.format(answer=answer)]),
            "steps_request": self.request("steps"),
            "decline_request": decline_request,
        }

    def _before(self, question: PosedQuestion, spec: Spec) -> str:
        """Return the sentences that say which instrument and which quantity is meant, and how it is read."""
        task = open_task(question.task)
        sentences = [question.lead] if question.lead else []
        asked, *others = spec.style.quantities
        if asked.name and not task.needs_scene and not all(other.is_test for other in others):
            name = self.own_names.get(asked.name) or self.language.quantities.get(asked.name)
            sentences.append(self.language.requests["quantity"].format(quantity=name or asked.name.replace("_", " ")))
        if question.task != READ and not task.needs_scene and (words := self._words_of_rule(spec)):
            sentences.append(words.hint)
        space = " " if self.language.spaces_between_sentences else ""
        return "".join(sentence + space for sentence in sentences)

    def _words_of_rule(self, spec: Spec) -> RuleWordsModel | None:
        key = spec.style.rule.wording_key
        return self.language.rules[key] if key else None


@dataclass(frozen=True)
class _Written:
    """Facts, each of which is written in a language when a sentence asks for it."""

    wording: Wording
    facts: Mapping[str, object]

    def __getitem__(self, name: str) -> str:
        return self.wording.write(self.facts[name])
