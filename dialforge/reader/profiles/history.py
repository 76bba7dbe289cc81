"""Reject a reading that cannot follow from the last one, such as a register that has run backwards."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from dialforge.instruments import clock
from dialforge.reader.finding import Finding
from dialforge.reader.profiles.profile import ProfileInstrument
from dialforge.reader.reading import PhotoReading
from dialforge.reader.verdict import rejected

# After so many pictures without a good reading, the last one is forgotten. It may have been the wrong one.
MOST_FAILURES = 5
_GOES_ROUND = ("clock", "compass", "register", "coarse_and_fine")
_PLAY_OF_A_GAUGE = 0.01  # of its range: an indicator at rest may seem to move by this much
_PLAY_IN_STEPS = 1.5  # the same for a count, in its finest steps
_LARGEST_FALL = 0.15  # of a whole turn. A count that is lower by more has gone on past its end


class History:
    """The last good reading of each named instrument."""

    def __init__(self, earlier: Iterable[PhotoReading] = ()) -> None:
        self._last: dict[str | None, PhotoReading] = {}
        self._failures: Counter[str | None] = Counter()
        for reading in earlier:
            self._record(reading)

    def checked(self, reading: PhotoReading, instrument: ProfileInstrument, finding: Finding | None) -> PhotoReading:
        """Return a reading as it is, or as unreadable if it cannot be, and remember the outcome."""
        last = self._last.get(reading.name)
        # The log may be from a time when the profile had another unit.
        last = last if last and (last.unit or None) == reading.unit else None
        if last and finding and reading.status == "ok" and (reason := _objection(last, reading, instrument, finding)):
            reading = rejected(reading, f"it seems to read {reading.answer}, {reason} {last.answer}")
        self._record(reading)
        return reading

    def _record(self, reading: PhotoReading) -> None:
        self._failures[reading.name] = 0 if reading.status == "ok" else self._failures[reading.name] + 1
        if reading.status == "ok":
            self._last[reading.name] = reading
        elif self._failures[reading.name] >= MOST_FAILURES:
            self._last.pop(reading.name, None)


def _objection(last: PhotoReading, new: PhotoReading, instrument: ProfileInstrument, finding: Finding) -> str | None:
    """Return why a reading cannot follow the last one, in words that go before the last one's answer."""
    assert last.value is not None and new.value is not None
    span = clock.MINUTES if finding.rule == "clock" else (finding.high or 0) - (finding.low or 0)
    play = _PLAY_IN_STEPS * finding.resolution if finding.rule == "register" and finding.resolution else None
    play = play or _PLAY_OF_A_GAUGE * span
    never_falls = finding.rule == "register" if instrument.never_falls is None else instrument.never_falls
    seconds = _seconds_between(last, new)
    # Photographs may be given in another order than they were taken in.
    change = last.value - new.value if seconds is not None and seconds < 0 else new.value - last.value
    if finding.rule in _GOES_ROUND:
        largest_fall = span * (_LARGEST_FALL if never_falls else 0.5)
        change = (change + largest_fall) % span - largest_fall
    if never_falls and change < -play:
        return "but it cannot have run backwards from"
    if (
        instrument.most_per_hour
        and seconds is not None
        and abs(change) > instrument.most_per_hour * abs(seconds) / 3600 + play
    ):
        return "which is too quick a change from"
    return None


def _seconds_between(first: PhotoReading, second: PhotoReading) -> float | None:
    if first.taken and second.taken:
        return datetime.fromisoformat(second.taken).timestamp() - datetime.fromisoformat(first.taken).timestamp()
    if first.image == second.image and first.time_s is not None and second.time_s is not None:
        return second.time_s - first.time_s
    return None
