"""Read every instrument of a profile in picture after picture."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.errors import BadItem, InputError
from dialforge.common.plane import project
from dialforge.reader.captures import Capture
from dialforge.reader.finding import Wanted
from dialforge.reader.networks.views import Pyramid
from dialforge.reader.profiles.following import CameraFollower, outline_of
from dialforge.reader.profiles.history import History
from dialforge.reader.profiles.known_scales import read_known
from dialforge.reader.profiles.profile import Profile, ProfileInstrument
from dialforge.reader.reading import PhotoReading, Result
from dialforge.reader.request import Request
from dialforge.reader.scales.units import unit_named
from dialforge.reader.search import search
from dialforge.reader.sight import Networks
from dialforge.reader.verdict import judged, rejected


class ProfileReader:
    """Gives one reading for each of a profile's instruments. It remembers them, to check the next picture's."""

    def __init__(self, networks: Networks, profile: Profile, earlier: Iterable[PhotoReading] = ()) -> None:
        self._networks = networks
        self._profile = profile
        self._camera = CameraFollower(profile)
        self._history = History(earlier)

    def read_capture(self, capture: Capture, request: Request) -> list[Result]:
        """Return the results in the profile's order, or one error for a picture that cannot be used."""
        if request.instrument_meant or request.box:
            raise InputError("--profile says what to read. Leave out --instrument, --unit, --min, --max and --box.")
        if capture.picture is None:
            return [Result(capture.reading("error", detail=capture.problem))]
        pixels = np.asarray(capture.picture)
        try:
            mapping = self._camera.mapping_to(pixels)
        except BadItem as problem:
            return [Result(capture.reading("error", detail=str(problem)))]
        picture = Pyramid(pixels)
        results = []
        for instrument in self._profile.instruments:
            reading, finding = self._read(capture, picture, instrument, mapping, request.min_confidence)
            reading = self._history.checked(reading._replace(name=instrument.name), instrument, finding)
            results.append(Result(reading, finding))
        return results

    def _read(
        self, capture: Capture, picture: Pyramid, instrument: ProfileInstrument, mapping: Array, least: float | None
    ) -> Result:
        unit = unit_named(instrument.unit) if instrument.unit else None
        kind = "clock" if instrument.rule == "clock" else "gauge"
        box = np.sort(project(mapping, outline_of(instrument)), axis=0)
        missing = capture.reading("no_dial", instrument=kind, unit=instrument.unit)
        if not ((box.mean(axis=0) > 0) & (box.mean(axis=0) < picture.size)).all():
            return Result(missing._replace(detail="it lies outside the picture"))
        if instrument.dials:
            finding = replace(read_known(self._networks, picture, instrument, mapping), unit=unit)
            return judged(finding, capture, box, least)
        sightings = search(self._networks, picture, Wanted(kind, unit, instrument.min, instrument.max), box, False)
        if not sightings:
            return Result(missing._replace(detail=f"no {kind} was found in its box"))
        reading, found = judged(sightings[0].finding, capture, box, least)
        if unit and sightings[0].finding.unit != unit:
            reading = rejected(reading, f"it shows {reading.unit}, which cannot be given in {unit.name}")
        return Result(reading, found)
