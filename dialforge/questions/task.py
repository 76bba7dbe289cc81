"""What a task must do: put one kind of question about a picture, and give its answer with the steps to it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from types import MappingProxyType
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from dialforge.answers.tasks import READ, TASKS
from dialforge.common.streams import Stream
from dialforge.instruments.scale import Scale
from dialforge.questions.naming import Shown
from dialforge.spec.spec import Spec

if TYPE_CHECKING:
    from dialforge.questions.wording import Wording


Point = tuple[float, float]  # as shares of the picture's width and height


class PointerPlace(NamedTuple):
    """Where a pointer is in the picture."""

    pivot: Point
    tip: Point


class Sight(NamedTuple):
    """A Spec, and what its finished picture shows of it."""

    spec: Spec
    pointers: Mapping[str, PointerPlace] = MappingProxyType({})  # by role, those whose tips can be seen
    # Print is unclear if it is hidden, faint, too small or under a pointer. Numerals and marks are given by value.
    unclear_numerals: Collection[float] = ()
    unclear_marks: Collection[float] = ()
    has_clear_unit: bool = True
    detail: float = 0.0  # the width of the thinnest line that keeps its colour, in dial radii
    shown: Sequence[Shown] = ()  # in a whole scene: all of its instruments, from left to right

    @property
    def scale(self) -> Scale:
        """The scale that is read. Only a task for gauges may ask for it."""
        assert self.spec.style.scale is not None
        return self.spec.style.scale

    @property
    def has_known_print(self) -> bool:
        """Whether the face was painted just as the Spec says, and not photographed or repainted."""
        return self.spec.style.face.photo is None and self.spec.diffusion is None


class PosedQuestion(NamedTuple):
    """A question about one picture, with its answer."""

    prompt: str
    answer: str
    steps: Sequence[str]
    mistake: str | None = None  # a plausible wrong answer, for preference pairs. A reading's comes from its pair
    # These two are filled in when the question is chosen.
    task: str = READ
    lead: str = ""  # the sentence that says which of several instruments is meant


class Task(ABC):
    """One kind of question."""

    rules: ClassVar[tuple[str, ...] | None]  # the rules of the instruments that it can ask about. None: all
    # For each sentence in its block of a language, the facts that it may use. A prompt or an answer must use them all.
    placeholders: ClassVar[Mapping[str, tuple[str, ...]]]
    needs_pointer: ClassVar[bool] = True  # only then is "unreadable" the right answer for a dial that has none
    needs_scene: ClassVar[bool] = False
    is_about_one: ClassVar[bool] = True  # or else about all instruments of a scene, so that none is pointed out
    gives_box: ClassVar[bool] = False  # so that the instrument must not be pointed out by its box

    def __init__(self, name: str) -> None:
        self.name = name

    def suits(self, rule_name: str) -> bool:
        """Return whether it can ask about an instrument that has this rule."""
        return self.rules is None or rule_name in self.rules

    @abstractmethod
    def pose(self, sight: Sight, wording: "Wording", stream: Stream) -> PosedQuestion | None:
        """Return a question, or None if this picture would leave its answer in doubt.

        The question must not give its answer away. Of a picture with no reading, only the prompt is used.
        """


@cache
def open_task(name: str) -> Task:
    """Return the task that the table has under this name."""
    task_class: type[Task] = resolve_name(f"dialforge.questions.tasks.{TASKS[name].place}")
    return task_class(name)
