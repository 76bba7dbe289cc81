"""What a rule must know: how one quantity moves its indicators, and how a person reads it back from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple

from dialforge.common.streams import Stream
from dialforge.instruments.readings import ReadingKind
from dialforge.instruments.scale import Scale

StateRange = tuple[str, str]  # the two ends of an entry in a recipe's `states`, as they were written
StepSampler = Callable[[int], int]  # given the most steps that there is room for, it chooses how many to take


class Calibration(NamedTuple):
    """The range of a quantity, as a row records it."""

    minimum: float
    maximum: float
    step: float
    unit: str | None
    period: float | None = None  # readings this far apart are the same, as 0 and 360 are on a compass
    count_step: float | None = None  # of a quantity that is read from several dials: the least change in its answer


class Distractions(NamedTuple):
    """What else is on the face, which the steps to the answer must tell a reader to pass over."""

    roles: Collection[str] = ()  # of all the pointers
    other_unit: str | None = None  # of a second scale that is not read
    has_test_dials: bool = False


class Counted(NamedTuple):
    """A fact such as "3 minutes", which each language words in its own way."""

    number: float
    noun: str


class Multiplied(NamedTuple):
    """A printed numeral, with the value that the dial's multiplier makes of it."""

    numeral: str
    value: str


class Sum(NamedTuple):
    """Numbers that are written with a plus between them."""

    terms: tuple[float, ...]


class Step(NamedTuple):
    """One step on the way to an answer: which sentence to say, and the facts to fill it with."""

    sentence: str
    facts: Mapping[str, object]


class Rule(ABC):
    """The arithmetic of one quantity. A state is one number, such as minutes past twelve or a pressure."""

    kind: ClassVar[ReadingKind]
    read_roles: ClassVar[tuple[str, ...]]  # the pointers that the answer is read from; any other is a distractor
    tied_roles: ClassVar[tuple[str, ...]] = ()  # those that move with the state, but are not read
    # Its block under a language's `rules`. None: it says only what the wordings of its kind have sentences for.
    wording_key: ClassVar[str | None] = None
    placeholders: ClassVar[Mapping[str, tuple[str, ...]]]  # for each sentence of its block, the facts that it may use
    has_misreading: ClassVar[bool] = False
    goes_round: ClassVar[bool] = False  # the two ends of its scale are one reading
    is_geared: ClassVar[bool] = False  # it joins several dials, and so has carries

    def __init__(self, scales: Sequence[Scale | None], play: Sequence[float] = ()) -> None:
        """Take the scale of each of the quantity's dials, the finest first. A ring of twelve hours has None.

        `play` is how far each dial's pointer stands ahead of where perfect gears would put it, in the scale's unit.
        """
        self.scales = scales
        self.play = play

    @classmethod
    def check_scales(cls, scales: Sequence[Scale]) -> None:
        """Raise ValueError if it cannot join these scales, which a layout has described."""
        if len(scales) > 1 or scales[0].path != "arc":
            raise ValueError("its rule reads one round dial. Choose another 'rule'.")

    # From a state to the picture.

    def shown(self, state: float, dial: int) -> float:
        """Return the value on a dial's own scale at which its indicator stands."""
        return state

    def read(self, shown: Sequence[float]) -> float:
        """Return the state that a person works out from the value that each dial shows. It undoes `shown`."""
        return shown[0]

    @abstractmethod
    def angle(self, state: float, role: str, dial: int) -> float:
        """Return where a pointer that is read stands, in degrees clockwise from up."""

    def decoy_angle(self, turn_deg: float) -> float:
        """Return where an alarm hand or a set point stands, for a turn from 0 to 360."""
        return turn_deg

    # From a state to its labels.

    @property
    @abstractmethod
    def calibration(self) -> Calibration:
        """The range of the quantity."""

    @abstractmethod
    def answer(self, state: float) -> str:
        """Write the state as the answer to a row's question."""

    @abstractmethod
    def interval(self, state: float) -> tuple[float, float]:
        """Return the lowest and the highest reading that a careful person might give."""

    @abstractmethod
    def steps(self, state: float, distractions: Distractions) -> list[Step]:
        """Return the way from the picture to the answer. Every fact in it must be true of the picture."""

    # Choosing states.

    @classmethod
    @abstractmethod
    def check_range(cls, states: StateRange, ends: tuple[float, float] | None, continuous: bool) -> None:
        """Raise ValueError if no row could show these states. `ends` are the scale's, where the recipe fixes them."""

    @abstractmethod
    def sample_state(self, states: StateRange | None, continuous: bool, stream: Stream) -> float:
        """Choose evenly among the readable steps, or if `continuous` among all values. Keep within `states`."""

    def can_show(self, state: float) -> bool:
        """Return whether the instrument can show this state so that a person would read its answer."""
        return True

    def is_at_carry(self, state: float) -> bool:
        """Return whether a dial is about to finish its turn, so that the next one seems to have moved on already."""
        return False

    def readings_around(self, state: float) -> Sequence[float]:
        """Return evenly spaced readings that hold a state's answer, and that do not tell which of them it is."""
        raise NotImplementedError

    # Comparing states.

    @abstractmethod
    def distance(self, first: float, second: float) -> float:
        """Return how far apart two states are, in the state's own unit."""

    def separation(self, first: float, second: float) -> float:
        """Return how plainly two states differ in a picture, from 0 to 1."""
        return self.distance(first, second) / (self.calibration.maximum - self.calibration.minimum)

    @abstractmethod
    def neighbour(self, state: float, sample_steps: StepSampler, stream: Stream) -> float:
        """Choose another state, some readable steps away, which has another answer."""

    def misreading(self, state: float) -> float | None:
        """Return the wrong state that the classic mistake gives, or None if that is hardly wrong."""
        return None

    def look_alikes(self, state: float, stream: Stream) -> list[float] | None:
        """Choose four readings that are easily taken for each other, or None if those are simply the nearby ones.

        One is the state's. Whichever of the four were true, the same ones could be chosen.
        """
        return None
