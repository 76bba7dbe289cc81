"""Search a picture for instruments, and read each as the kind that it seems to be."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.kinds import KINDS
from dialforge.reader.networks.face import glance, view_of_box
from dialforge.reader.networks.finder import Candidate, find_candidates
from dialforge.reader.networks.outputs import FACE_REACH
from dialforge.reader.networks.views import SQUARE, Pyramid, square_view
from dialforge.reader.sight import Face, Networks

_MOST_INSTRUMENTS = 16
_MOST_RIVALS = 4  # how many are read when only the most prominent is wanted
_LEAST_PRESENCE = 0.3
_LEAST_KIND_CHANCE = 0.04  # below this, an instrument is not read as the kind that the user asked for
_WEIGHT_OF_A_KIND_WITH_THE_UNIT = 30
_RARE_ON_A_GAUGE = ("angle", "time")
_PLAIN_SCORE = 0.6  # the finder's, times the presence
_LEAST_CONFIDENCE_OF_A_DOUBTED_ONE = 0.2
_GAIN_OF_A_UNIT = 3  # in prominence, for an instrument that shows the wanted unit
_MOST_GAIN = 1.5  # the same for a sure reading
_LAST_LOOKS = ((0.96, 4), (1.06, -4))  # the zoom and the turn of the looks that settle the view
_SCORE_OF_THE_WHOLE_PICTURE = 0.15


class Sighting(NamedTuple):
    """One quantity of one instrument of a picture."""

    finding: Finding
    box: Array  # its top left and its bottom right
    prominence: float


class _Instrument(NamedTuple):
    view: Array
    kind: str
    presence: float  # the chance that it is an instrument of the wanted sort
    place: Candidate


def search(networks: Networks, picture: Pyramid, wanted: Wanted, box: Array | None, every_one: bool) -> list[Sighting]:
    """Return the quantities of a picture, or of the instrument in a box. The most prominent that fits comes first."""
    sightings: list[Sighting] = []
    taken: list[Candidate] = []
    for candidate in _candidates(networks, picture, box):
        if len(taken) == (_MOST_INSTRUMENTS if every_one else _MOST_RIVALS):
            break
        best = max((sighting.prominence for sighting in sightings), default=0)
        could_come_first = _prominence(candidate, picture) * _MOST_GAIN * (_GAIN_OF_A_UNIT if wanted.unit else 1) > best
        if not (every_one or could_come_first) or any(candidate.overlap(other) > 0.7 for other in taken):
            continue
        instrument = _straightened(networks, picture, candidate, wanted)
        if instrument and all(instrument.place.overlap(other) < 0.6 for other in taken):
            found = list(_read(networks, picture, instrument, wanted))
            sightings += found
            taken += [instrument.place] if found else []
    return sorted(sightings, key=lambda sighting: -sighting.prominence)


def _candidates(networks: Networks, picture: Pyramid, box: Array | None) -> list[Candidate]:
    """Return the places to look at, the most prominent first."""
    if box is not None:
        return [Candidate(box.mean(axis=0), 0.85 * (box[1] - box[0]), 1.0)]
    # The finder may miss a dial that overflows the picture.
    whole = Candidate(picture.size / 2, 0.75 * picture.size, _SCORE_OF_THE_WHOLE_PICTURE)
    return [*sorted(find_candidates(networks.finder, picture), key=lambda one: -_prominence(one, picture)), whole]


def _straightened(networks: Networks, picture: Pyramid, candidate: Candidate, wanted: Wanted) -> _Instrument | None:
    """Look at a candidate ever more squarely. Return None if it turns out to be nothing that is wanted."""
    look = glance(networks.face, picture, view_of_box(candidate.centre, candidate.size))
    if _presence(candidate, look.kinds) < _LEAST_PRESENCE / 2:
        return None
    view = glance(networks.face, picture, look.view).view
    looks = [glance(networks.face, picture, view @ square_view((0, 0), zoom, turn)) for zoom, turn in _LAST_LOOKS]
    chances = {name: float(np.mean([one.kinds[name] for one in looks])) for name in look.kinds}
    weights = {name: chances[name] * _weight_of(name, wanted) for name in KINDS}
    kind = max(weights, key=weights.__getitem__)
    presence = _presence(candidate, chances)
    if presence < _LEAST_PRESENCE or weights[kind] < _LEAST_KIND_CHANCE:
        return None
    view = np.mean([one.view for one in looks], axis=0)
    ring = project(view, np.concatenate([SQUARE / math.sqrt(2), (SQUARE + np.roll(SQUARE, 1, 0)) / 2]) / FACE_REACH)
    if not np.isfinite(ring).all() or np.ptp(ring, axis=0).min() < 2:
        return None
    place = Candidate(ring.mean(axis=0), np.ptp(ring, axis=0), candidate.score)
    of_its_sort = sum(chances[name] for name, other in KINDS.items() if other.instrument == KINDS[kind].instrument)
    return _Instrument(view, kind, presence * min(1.0, max(of_its_sort, weights[kind]) / 0.5) ** 0.5, place)


def _presence(candidate: Candidate, kinds: dict[str, float]) -> float:
    """Return the chance that a candidate is an instrument, by the finder and by the face network."""
    return min(1.0, 0.35 + 1.5 * candidate.score) * (1 - kinds["none"])


def _weight_of(name: str, wanted: Wanted) -> float:
    kind = KINDS[name]
    if wanted.instrument not in (None, kind.instrument):
        return 0
    if wanted.low is not None:
        return float(name in ("gauge", "straight")) * _WEIGHT_OF_A_KIND_WITH_THE_UNIT
    if not wanted.unit:
        return 1
    if kind.dimensions:
        return _WEIGHT_OF_A_KIND_WITH_THE_UNIT * (wanted.unit.dimension in kind.dimensions)
    if wanted.unit.dimension in _RARE_ON_A_GAUGE:
        return 0.1
    return 3 if name == "gauge" else 1


def _prominence(place: Candidate, picture: Pyramid) -> float:
    """Return how much a box stands out: by being large, central and plainly an instrument."""
    off_centre = np.linalg.norm((place.centre - picture.size / 2) / picture.size)
    return float(
        np.sqrt(place.size.prod()) / picture.size.max() * (1 - 0.6 * off_centre) * min(place.score, 0.6) ** 1.5
    )


def _read(networks: Networks, picture: Pyramid, instrument: _Instrument, wanted: Wanted) -> Iterator[Sighting]:
    kind = KINDS[instrument.kind]
    place = instrument.place
    box = np.clip([place.centre - 0.55 * place.size, place.centre + 0.55 * place.size], 0, picture.size)
    for number, finding in enumerate(kind.read(Face(networks, picture, instrument.view, kind.sides), wanted)):
        finding = replace(finding, confidence=finding.confidence * instrument.presence)
        # What the networks doubt is an instrument only if it can be read.
        if place.score * instrument.presence < _PLAIN_SCORE and finding.confidence < _LEAST_CONFIDENCE_OF_A_DOUBTED_ONE:
            continue
        # A face's largest dial comes first, and one that can be read comes before its like that cannot.
        prominence = _prominence(place, picture) * instrument.presence * 0.7**number * (0.5 + finding.confidence)
        if wanted.unit and (not finding.unit or finding.unit.dimension == wanted.unit.dimension):
            finding = finding.in_unit(wanted.unit)
            prominence *= _GAIN_OF_A_UNIT if finding.has_evident_unit else 1
        yield Sighting(finding, box, prominence)
