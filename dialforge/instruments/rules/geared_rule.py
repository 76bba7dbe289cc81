"""What the rules of geared dials share: each dial counts the turns of the one before it.

Every scale starts at 0, and its maximum is what one turn of its indicator is worth. Sums are in exact decimals.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from dialforge.common.errors import InputError
from dialforge.common.streams import Stream
from dialforge.instruments.readings import NUMBER
from dialforge.instruments.rules.rule import Calibration, Rule, StateRange, StepSampler
from dialforge.instruments.rules.state_ranges import check_number_range, is_share, values_of
from dialforge.instruments.scale import Scale, decimals, exact, format_number, is_multiple

_LAST_TENTH = Decimal("0.9")
_MOST_TURNS = 60  # that one dial can count
_MOST_READINGS = 10**12  # with a continuous state's decimals, more would not fit a float
_EXTRA_DECIMALS = 2  # of a continuous state
_READINGS_AROUND = 100


class GearedRule(Rule):
    """A state is the whole amount, from 0 up to one turn of the coarsest dial."""

    kind = NUMBER
    read_roles = ("needle",)
    has_misreading = True
    is_geared = True
    # A continuous state lies so many readable steps from its answer, at the least and at the most.
    offsets: tuple[float, float]

    def __init__(self, scales: Sequence[Scale | None], play: Sequence[float] = ()) -> None:
        super().__init__(scales, play)
        self.dials = [scale for scale in scales if scale]
        self.turns = [exact(scale.maximum) for scale in self.dials]
        self.finest = self.dials[0]
        self.resolution = exact(self.finest.resolution)

    @classmethod
    def check_scales(cls, scales: Sequence[Scale]) -> None:
        if len(scales) < 2:
            raise ValueError("its rule joins two dials or more. For one, leave 'rule' out.")
        if not all(scale.minimum == 0 and scale.is_full_circle for scale in scales):
            raise ValueError("every geared dial goes round and round, and so needs a 'turn' and no 'sweep_deg'.")
        for finer, coarser in pairwise(scales):
            turn, next_turn = format_number(finer.maximum), format_number(coarser.maximum)
            if not (
                is_multiple(coarser.maximum, finer.maximum) and 2 <= coarser.maximum / finer.maximum <= _MOST_TURNS
            ):
                raise ValueError(
                    f"the gears do not fit: a 'turn' of {next_turn} must be 2 to {_MOST_TURNS} whole turns of the next "
                    f"dial, whose 'turn' is {turn}."
                )
            if not is_multiple(finer.maximum, coarser.step):
                raise ValueError(
                    f"the gears do not fit: the dial with a 'turn' of {next_turn} needs a mark for each turn of the "
                    f"next one. Give it a 'step' of {turn}."
                )
        if scales[-1].maximum / scales[0].step > _MOST_READINGS:
            raise ValueError(f"these dials have more than the limit of {_MOST_READINGS:,} readings. Remove some.")

    @abstractmethod
    def reading(self, state: float) -> Decimal:
        """Return the amount that a person reads, which is a whole number of readable steps."""

    def shown(self, state: float, dial: int) -> float:
        turn = self.turns[dial]
        scale = self.dials[dial]
        if scale.path == "drum" and dial:
            return (self.turns_counted(exact(state), dial) + self._roll(exact(state), dial)) * scale.step
        return float((exact(state) + exact(self.play[dial] if self.play else 0) + turn) % turn)

    def read(self, shown: Sequence[float]) -> float:
        """Work from the finest dial up. Each tells how far past a mark the next one must be."""
        amount = shown[0]
        for dial in range(1, len(self.dials)):
            finer = self.dials[dial - 1]
            is_drum = self.dials[dial].path == "drum"
            past_its_mark = self._roll(exact(amount), dial) * finer.maximum if is_drum else amount
            turns = round((shown[dial] - past_its_mark) / finer.maximum)
            amount += turns % self.ratio(dial) * finer.maximum
        return amount

    def angle(self, state: float, role: str, dial: int) -> float:
        return self.dials[dial].angle(self.shown(state, dial))

    def ratio(self, dial: int) -> int:
        """Return how many of its units a dial has in one turn."""
        return int(self.turns[dial] / self.unit_of(dial))

    def unit_of(self, dial: int) -> Decimal:
        """Return what a dial counts: a turn of the one before it, or for the finest a readable step."""
        return self.turns[dial - 1] if dial else self.resolution

    def turns_counted(self, amount: Decimal, dial: int) -> int:
        """Return how many whole units a dial has passed since its own zero."""
        return int(amount % self.turns[dial] // self.unit_of(dial))

    def lead(self, state: float, dial: int) -> float:
        """Return how far a dial's indicator seems to be past the mark that it counts, in its units."""
        ratio = self.ratio(dial)
        ahead = self.shown(state, dial) / float(self.unit_of(dial)) - self.turns_counted(self.reading(state), dial)
        return (ahead + 0.5) % ratio - 0.5

    @property
    def calibration(self) -> Calibration:
        finest = self.finest
        return Calibration(0.0, float(self.turns[-1]), finest.step, finest.unit, count_step=finest.resolution)

    def answer(self, state: float) -> str:
        return self.finest.format(float(self.reading(state)))

    @classmethod
    def check_range(cls, states: StateRange, ends: tuple[float, float] | None, continuous: bool) -> None:
        check_number_range(states, ends)

    def sample_state(self, states: StateRange | None, continuous: bool, stream: Stream) -> float:
        states = states or ("0%", "100%")
        low, high = values_of(states, 0, float(self.turns[-1]))
        is_approximate = all(map(is_share, states))
        if continuous and low == high and not is_approximate and self.can_show(low):
            return low
        first = math.ceil(exact(low) / self.resolution)
        last = min(math.floor(exact(high) / self.resolution), self._reading_count - 1)
        if first > last and not is_approximate:
            raise InputError(
                f"states: {' to '.join(dict.fromkeys(states))} cannot be read from dials that count in steps of "
                f"{format_number(self.finest.resolution)} and start again at {format_number(float(self.turns[-1]))}. "
                "Use one of those steps, or set 'continuous: true'."
            )
        state = float((min(first, last) + stream.below(max(1, last - first + 1))) * self.resolution)
        if not continuous:
            return state
        offset = stream.within(self.offsets) * self.finest.resolution
        moved = round(state + offset, decimals(self.finest.resolution) + _EXTRA_DECIMALS)
        return moved if low <= moved <= high else state

    def can_show(self, state: float) -> bool:
        return state >= 0 and self.reading(state) < self.turns[-1]

    def is_at_carry(self, state: float) -> bool:
        """Return whether any dial but the coarsest is in the last tenth of its turn."""
        return any(self.reading(state) % turn >= _LAST_TENTH * turn for turn in self.turns[:-1])

    def readings_around(self, state: float) -> Sequence[float]:
        first = int(self.reading(state) / self.resolution) // _READINGS_AROUND * _READINGS_AROUND
        counts = range(first, min(first + _READINGS_AROUND, self._reading_count))
        return [float(count * self.resolution) for count in counts]

    def distance(self, first: float, second: float) -> float:
        return float(abs(exact(first) - exact(second)))

    def separation(self, first: float, second: float) -> float:
        """Return the share of the answer's digits that the gap reaches into, since every dial shows its own."""
        return math.log1p(self.distance(first, second) / self.finest.resolution) / math.log1p(self._reading_count)

    def neighbour(self, state: float, sample_steps: StepSampler, stream: Stream) -> float:
        """Choose a state some steps away. From a carry it lies ahead, so that a pair shows both sides of it."""
        gap = sample_steps(self._reading_count // 2) * self.resolution
        ahead, behind = float(exact(state) + gap), float(exact(state) - gap)
        choices = [one for one in (ahead, behind) if self.can_show(one)] or [float(self.reading(state) - gap)]
        chosen = stream.pick(choices)
        return choices[0] if self.is_at_carry(state) else chosen

    def misreading(self, state: float) -> float | None:
        """Return the state with one dial read one too high: the one whose indicator is nearest to its next mark."""
        dial = max(range(1, len(self.dials)), key=lambda dial: self.lead(state, dial))
        return self._with_dial_moved(state, dial, 1)

    def look_alikes(self, state: float, stream: Stream) -> list[float]:
        """Return a reading, and the same with either or both of two dials misread by one."""
        first, second = sorted(range(len(self.dials)), key=lambda _: stream.unit())[:2]
        states = [float(self.reading(state))]
        for dial in (first, second):
            # A dial's marks are paired with their neighbours in one of two ways.
            is_lower_of_pair = (self.turns_counted(self.reading(state), dial) + stream.below(2)) % 2
            states += [self._with_dial_moved(one, dial, 1 if is_lower_of_pair else -1) for one in states]
        return states

    @property
    def _reading_count(self) -> int:
        return int(self.turns[-1] / self.resolution)

    def _roll(self, amount: Decimal, dial: int) -> float:
        """Return how far a drum has rolled on to its next digit, from 0 to 1.

        It stands still, but for the time in which the dial before it goes from 9 to 0. A pointer's play does not
        reach it, or it would change digit at another moment than the count does.
        """
        finer = dial - 1
        if finer and self.dials[finer].path == "drum":
            return self._roll(amount, finer) if self.turns_counted(amount, finer) == self.ratio(finer) - 1 else 0.0
        return max(0.0, float(amount % self.turns[finer] / self.turns[finer]) * 10 - 9)

    def _with_dial_moved(self, state: float, dial: int, units: int) -> float:
        """Return the state in which one dial counts so many more units, and all others count the same."""
        counted = self.turns_counted(self.reading(state), dial)
        change = (counted + units) % self.ratio(dial) - counted
        moved = float(exact(state) + change * self.unit_of(dial))
        return max(0.0, moved)
