"""A quantity is one thing that can be asked of an instrument. It is shown on one dial or on several."""

from dataclasses import dataclass
from functools import cached_property

from dialforge.common.errors import InputError, suggest
from dialforge.instruments.rules import RULES
from dialforge.instruments.rules.rule import Rule
from dialforge.instruments.scale import Scale
from dialforge.spec.face import OtherScale, ScaleLook

DRUM_HALF_WIDTH = 0.72  # of a drum's window, in halves of its height
LARGEST_SMALL_DIAL = 0.45  # a round dial that is larger has room for other things within its numerals
TUBE_OVERHANG = 0.09  # how far a tube reaches beyond each end of its scale


@dataclass(frozen=True)
class Dial:
    """A scale at its place on a face. Its pointers turn about its centre, or move along a line through it."""

    scale: Scale | None  # None: a ring of twelve hours
    centre: tuple[float, float] = (0.0, 0.0)
    size: float = 1.0  # the radius of a round dial, or half the height of a drum's window
    look: ScaleLook | None = None  # None: as the face says
    other: OtherScale | None = None
    hub: float | None = None  # the radius of its hub. None: the style's
    is_printed: bool = True  # or else its pointer is read on the marks of another dial with the same centre

    @property
    def window(self) -> tuple[float, float]:
        """The width and the height of a drum's window."""
        return 2 * DRUM_HALF_WIDTH * self.size, 2 * self.size


@dataclass(frozen=True)
class Quantity:
    """The dials of one reading, the finest first, and the name of the rule that joins them."""

    rule_name: str
    dials: tuple[Dial, ...]
    name: str | None = None  # such as "humidity". The one dial of a plain clock or gauge has none
    play: tuple[float, ...] = ()  # of the gears, as `Rule` takes it
    is_test: bool = False  # a meter's test dial, which is never asked about

    @cached_property
    def rule(self) -> Rule:
        if self.rule_name not in RULES:
            raise InputError(f"'{self.rule_name}' is not a rule. {suggest(self.rule_name, RULES)}")
        return RULES[self.rule_name]([dial.scale for dial in self.dials], self.play)
