"""Search a picture for instruments, and read each as the kind that it seems to be."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.reader import prominence
from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.kinds import KINDS
from dialforge.reader.networks.finder import Candidate, find_candidates
from dialforge.reader.networks.views import Pyramid
from dialforge.reader.recognition import Instrument, recognise
from dialforge.reader.sight import Face, Networks

_MOST_INSTRUMENTS = 16
_MOST_RIVALS = 4  # how many are read when only the most prominent is wanted
_MOST_OVERLAP = 0.65  # of two instruments, as a share of the smaller
_SCORE_OF_THE_WHOLE_PICTURE = 0.15
_UNDOUBTED = 0.6  # the finder's score, times the presence
_LEAST_CONFIDENCE_OF_A_DOUBTED_ONE = 0.2
# These are the shares of a box that an instrument's marks are taken to span.
_MARKS_IN_A_GIVEN_BOX = 0.85
_MARKS_IN_THE_WHOLE_PICTURE = 0.75
_MARKS_IN_A_REPORTED_BOX = 1 / 1.1


class Sighting(NamedTuple):
    """One quantity of one instrument of a picture."""

    finding: Finding
    box: Array  # its top left and its bottom right
    prominence: float


def search(networks: Networks, picture: Pyramid, wanted: Wanted, box: Array | None, every_one: bool) -> list[Sighting]:
    """Return the quantities of a picture, or of the instrument in a box. The most prominent that fits comes first."""
    sightings: list[Sighting] = []
    taken: list[Candidate] = []

    def is_free(place: Candidate) -> bool:
        return all(_in_picture(place, picture).overlap(other) < _MOST_OVERLAP for other in taken)

    def could_come_first(place: Candidate) -> bool:
        at_most = prominence.of_place(place, picture) * prominence.most_gain(wanted)
        return all(at_most > sighting.prominence for sighting in sightings)

    for candidate in _candidates(networks, picture, box):
        if len(taken) == (_MOST_INSTRUMENTS if every_one else _MOST_RIVALS):
            break
        if not (is_free(candidate) and (every_one or could_come_first(candidate))):
            continue
        instrument = recognise(networks.face, picture, candidate, wanted)
        if instrument and is_free(instrument.place) and (found := _sightings_on(instrument, networks, picture, wanted)):
            sightings += found
            taken.append(_in_picture(instrument.place, picture))
    return sorted(sightings, key=lambda sighting: -sighting.prominence)


def _candidates(networks: Networks, picture: Pyramid, box: Array | None) -> list[Candidate]:
    """Return the places to look at, the most prominent first."""
    if box is not None:
        return [Candidate(box.mean(axis=0), _MARKS_IN_A_GIVEN_BOX * (box[1] - box[0]), 1.0)]
    found = sorted(find_candidates(networks.finder, picture), key=lambda one: -prominence.of_place(one, picture))
    # The finder may miss a dial that overflows the picture.
    return [
        *found,
        Candidate(picture.size / 2, _MARKS_IN_THE_WHOLE_PICTURE * picture.size, _SCORE_OF_THE_WHOLE_PICTURE),
    ]


def _sightings_on(instrument: Instrument, networks: Networks, picture: Pyramid, wanted: Wanted) -> list[Sighting]:
    place = instrument.place
    box = _corners(place.centre, place.size / _MARKS_IN_A_REPORTED_BOX, picture)
    of_instrument = prominence.of_place(place, picture) * instrument.presence
    # What the networks doubt is an instrument only if it can be read.
    is_undoubted = place.score * instrument.presence >= _UNDOUBTED
    return [
        Sighting(finding, box, of_instrument * prominence.gain_of(finding, number, wanted))
        for number, finding in enumerate(_read(instrument, networks, picture, wanted))
        if is_undoubted or finding.confidence >= _LEAST_CONFIDENCE_OF_A_DOUBTED_ONE
    ]


def _read(instrument: Instrument, networks: Networks, picture: Pyramid, wanted: Wanted) -> list[Finding]:
    """Return an instrument's quantities, each in the wanted unit if it can be given in that."""
    kind = KINDS[instrument.kind]
    findings = []
    for finding in kind.read(Face(networks, picture, instrument.view, kind.sides), wanted):
        finding = replace(finding, confidence=finding.confidence * instrument.presence)
        if wanted.unit and (not finding.unit or finding.unit.dimension == wanted.unit.dimension):
            if not finding.has_evident_unit and wanted.low is None:
                finding = replace(
                    finding, caveat=f"no unit can be read on it, so it is taken to be in {wanted.unit.name}"
                )
            finding = finding.in_unit(wanted.unit)
        findings.append(finding)
    return findings


def _corners(centre: Array, size: Array, picture: Pyramid) -> Array:
    corners: Array = np.clip([centre - size / 2, centre + size / 2], 0, picture.size)
    return corners


def _in_picture(place: Candidate, picture: Pyramid) -> Candidate:
    """Return the part of a place that the picture shows, which is at least a pixel."""
    low, high = _corners(place.centre, place.size, picture)
    return Candidate((low + high) / 2, np.maximum(high - low, 1), place.score)
