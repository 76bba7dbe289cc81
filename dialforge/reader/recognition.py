"""Look at one place of a picture: straighten what is there, and tell which kind of instrument it is, if any."""

import math
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.plane import project
from dialforge.reader.finding import Wanted
from dialforge.reader.kinds import KINDS
from dialforge.reader.networks.face import glance, view_of_box
from dialforge.reader.networks.finder import Candidate
from dialforge.reader.networks.outputs import FACE_REACH
from dialforge.reader.networks.views import Pyramid, directions, square_view
from dialforge.reader.networks.weights import Network

_LEAST_PRESENCE = 0.3
_LEAST_PRESENCE_AT_FIRST_SIGHT = 0.15
_SURE_FINDER_SCORE = 0.43
_PRESENCE_THAT_THE_FINDER_MISSED = 0.35
_LAST_LOOKS = ((0.96, 4), (1.06, -4))  # the zoom and the turn of the looks that settle the view
_RING_OF_MARKS = directions(np.arange(0, 360, 45.0)) / FACE_REACH
_LEAST_SIDE_PX = 2

# A kind's chance is multiplied by one of these, by how well it suits the unit or the range that the user gave.
_MADE_FOR_IT = 30
_LIKELY = 3
_POSSIBLE = 1
_UNLIKELY = 0.1
_RARE_ON_A_GAUGE = ("angle", "time")
_LEAST_WEIGHT = 0.04  # of the best kind
_SURE_WEIGHT = 0.5


class Instrument(NamedTuple):
    """An instrument that has been found and straightened, but not yet read."""

    view: Array
    kind: str
    presence: float  # the chance that it is an instrument of the wanted sort
    place: Candidate


def recognise(face_network: Network, picture: Pyramid, candidate: Candidate, wanted: Wanted) -> Instrument | None:
    """Look at a candidate ever more squarely. Return None if it turns out to be nothing that is wanted."""
    first = glance(face_network, picture, view_of_box(candidate.centre, candidate.size))
    if _presence(candidate, first.kinds) < _LEAST_PRESENCE_AT_FIRST_SIGHT:
        return None
    second = glance(face_network, picture, first.view)
    last = [glance(face_network, picture, second.view @ square_view((0, 0), zoom, turn)) for zoom, turn in _LAST_LOOKS]
    view = np.mean([look.view for look in last], axis=0)
    chances = {name: float(np.mean([look.kinds[name] for look in last])) for name in first.kinds}

    weights = {name: chances[name] * _suitability(name, wanted) for name in KINDS}
    kind = max(weights, key=weights.__getitem__)
    presence = _presence(candidate, chances)
    if presence < _LEAST_PRESENCE or weights[kind] < _LEAST_WEIGHT:
        return None
    ring = project(view, _RING_OF_MARKS)
    if not np.isfinite(ring).all() or np.ptp(ring, axis=0).min() < _LEAST_SIDE_PX:
        return None

    # A doubt between two kinds of gauge is no doubt that it is a gauge.
    of_its_sort = sum(chances[name] for name, other in KINDS.items() if other.instrument == KINDS[kind].instrument)
    sureness_of_sort = math.sqrt(min(1.0, max(of_its_sort, weights[kind]) / _SURE_WEIGHT))
    place = Candidate(ring.mean(axis=0), np.ptp(ring, axis=0), candidate.score)
    return Instrument(view, kind, presence * sureness_of_sort, place)


def _presence(candidate: Candidate, kinds: dict[str, float]) -> float:
    """Return the chance that a candidate is an instrument, by the finder and by the face network."""
    by_finder = np.interp(candidate.score, (0, _SURE_FINDER_SCORE), (_PRESENCE_THAT_THE_FINDER_MISSED, 1))
    return float(by_finder) * (1 - kinds["none"])


def _suitability(name: str, wanted: Wanted) -> float:
    kind = KINDS[name]
    if wanted.instrument not in (None, kind.instrument):
        return 0
    if wanted.low is not None:
        return _MADE_FOR_IT if name in ("gauge", "straight") else 0
    if not wanted.unit:
        return _POSSIBLE
    if kind.dimensions:
        return _MADE_FOR_IT if wanted.unit.dimension in kind.dimensions else 0
    if wanted.unit.dimension in _RARE_ON_A_GAUGE:
        return _UNLIKELY
    return _LIKELY if name == "gauge" else _POSSIBLE
