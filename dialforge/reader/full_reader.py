"""Read pictures with the full reader, which finds instruments and reads their scales by itself."""

from dataclasses import dataclass

import numpy as np

from dialforge.common.errors import BadItem
from dialforge.reader.captures import Capture
from dialforge.reader.finding import Wanted
from dialforge.reader.networks.views import Pyramid
from dialforge.reader.reading import Result
from dialforge.reader.request import Request, part_in_picture
from dialforge.reader.scales.units import unit_named
from dialforge.reader.search import Sighting, search
from dialforge.reader.sight import Networks
from dialforge.reader.verdict import judged


@dataclass(frozen=True)
class FullReader:
    """Reads whatever instruments a picture has that fit a request."""

    networks: Networks

    def read_capture(self, capture: Capture, request: Request) -> list[Result]:
        """Return at least one result, even for a picture with no instrument, or one that cannot be opened."""
        if capture.picture is None:
            return [_nothing(capture, request, "error", capture.problem)]
        try:
            box = part_in_picture(request.box, capture.picture.size) if request.box else None
        except BadItem as problem:
            return [_nothing(capture, request, "error", str(problem))]
        unit = unit_named(request.unit) if request.unit else None
        wanted = Wanted(request.instrument_meant, unit, request.low, request.high)
        sightings = search(self.networks, Pyramid(np.asarray(capture.picture)), wanted, box, request.every_one)
        if not sightings:
            return [_nothing(capture, request, "no_dial", f"no {wanted.instrument or 'instrument'} was found")]
        fitting = [one for one in sightings if not unit or one.finding.unit == unit]
        if not fitting:
            return [_nothing(capture, request, "unreadable", _other_units(sightings, request))]
        shown = fitting if request.every_one else fitting[:1]
        return [judged(one.finding, capture, one.box, request.min_confidence) for one in shown]


def _nothing(capture: Capture, request: Request, status: str, detail: str | None) -> Result:
    return Result(capture.reading(status, detail=detail, instrument=request.instrument_meant, unit=request.unit))


def _other_units(sightings: list[Sighting], request: Request) -> str:
    names = dict.fromkeys(one.finding.unit.name for one in sightings if one.finding.unit)
    return f"it shows {' and '.join(names)}, which cannot be given in {request.unit}"
