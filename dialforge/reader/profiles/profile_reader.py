"""Read every instrument of a profile in picture after picture."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from dialforge.common.errors import BadItem, InputError
from dialforge.common.plane import project
from dialforge.reader.captures import Capture
from dialforge.reader.finding import Wanted
from dialforge.reader.networks.views import Pyramid
from dialforge.reader.profiles.following import CameraFollower, Move, outline_of
from dialforge.reader.profiles.history import History
from dialforge.reader.profiles.known_scales import read_known
from dialforge.reader.profiles.profile import Profile, ProfileInstrument
from dialforge.reader.reading import PhotoReading, Result
from dialforge.reader.request import Request
from dialforge.reader.scales.units import unit_named
from dialforge.reader.search import search
from dialforge.reader.sight import Networks
from dialforge.reader.verdict import judged

_MOVED_TOO_FAR = "the camera has turned or zoomed too far; write a new profile"
_NOT_RECOGNISED = "the picture does not look like the profile's, so the camera is taken not to have moved"
_WITH_ANOTHER_VIEW = 0.4  # the confidence that is then left


class ProfileReader:
    """Gives one reading for each of a profile's instruments. It remembers them, to check the next picture's."""

    def __init__(self, networks: Networks, profile: Profile, earlier: Iterable[PhotoReading] = ()) -> None:
        self._networks = networks
        self._profile = profile
        self._camera = CameraFollower(profile)
        self._history = History(earlier)

    def read_capture(self, capture: Capture, request: Request) -> list[Result]:
        """Return a result for each instrument in the profile's order, even if the picture cannot be used."""
        if request.instrument_meant or request.box:
            raise InputError("--profile says what to read. Leave out --instrument, --unit, --min, --max and --box.")
        instruments = self._profile.instruments
        results = []
        for instrument, (reading, finding) in zip(instruments, self._read_all(capture, request), strict=True):
            reading = self._history.checked(reading._replace(name=instrument.name), instrument, finding)
            results.append(Result(reading, finding))
        return results

    def _read_all(self, capture: Capture, request: Request) -> list[Result]:
        instruments = self._profile.instruments
        if capture.picture is None:
            return [_nothing(capture, one, "error", capture.problem) for one in instruments]
        pixels = np.asarray(capture.picture)
        try:
            move = self._camera.move_to(pixels)
        except BadItem as problem:
            return [_nothing(capture, one, "error", str(problem)) for one in instruments]
        if move.is_too_far:
            return [_nothing(capture, one, "unreadable", _MOVED_TOO_FAR) for one in instruments]
        picture = Pyramid(pixels)
        return [self._read(capture, picture, one, move, request.min_confidence) for one in instruments]

    def _read(
        self, capture: Capture, picture: Pyramid, instrument: ProfileInstrument, move: Move, least: float | None
    ) -> Result:
        unit = unit_named(instrument.unit) if instrument.unit else None
        box = np.sort(project(move.mapping, outline_of(instrument)), axis=0)
        if not ((box.mean(axis=0) > 0) & (box.mean(axis=0) < picture.size)).all():
            return _nothing(capture, instrument, "no_dial", "it lies outside the picture")
        if instrument.dials:
            finding = replace(read_known(self._networks, picture, instrument, move.mapping), unit=unit)
        else:
            wanted = Wanted(_sort_of(instrument), unit, instrument.min, instrument.max)
            found = (sighting.finding for sighting in search(self._networks, picture, wanted, box, every_one=False))
            if not (fitting := [one for one in found if one.rule == instrument.rule]):
                return _nothing(capture, instrument, "no_dial", f"no {instrument.rule} was found in its box")
            finding = fitting[0]
        if unit and finding.unit and finding.unit != unit:
            finding = replace(finding, problem=f"it shows {finding.unit.name}, which cannot be given in {unit.name}")
        if move.is_guess:
            finding = replace(finding, confidence=_WITH_ANOTHER_VIEW * finding.confidence, caveat=_NOT_RECOGNISED)
        return judged(finding, capture, box, least)


def _sort_of(instrument: ProfileInstrument) -> str:
    return "clock" if instrument.rule == "clock" else "gauge"


def _nothing(capture: Capture, instrument: ProfileInstrument, status: str, detail: str | None) -> Result:
    return Result(capture.reading(status, detail=detail, instrument=_sort_of(instrument), unit=instrument.unit))
