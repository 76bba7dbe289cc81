"""Rank what a picture shows, so that the quantity which the user most likely means comes first."""

import math

import numpy as np

from dialforge.reader.finding import Finding, Wanted
from dialforge.reader.networks.finder import Candidate
from dialforge.reader.networks.views import Pyramid

_COST_OF_LYING_ASIDE = 0.6  # times the distance from the picture's middle, as a share of its size
_PLAIN_SCORE = 0.6  # of the finder. A higher one makes a place no more prominent
_GAIN_WITHOUT_A_READING = 0.5  # the confidence is added to this
_GAIN_OF_THE_WANTED_UNIT = 3
_GAIN_OF_EACH_SMALLER_DIAL = 0.7


def of_place(place: Candidate, picture: Pyramid) -> float:
    """Return how much a box stands out: by being large, central and plainly an instrument."""
    size = math.sqrt(place.size.prod()) / picture.size.max()
    aside = np.linalg.norm((place.centre - picture.size / 2) / picture.size)
    return float(size * (1 - _COST_OF_LYING_ASIDE * aside) * min(place.score, _PLAIN_SCORE) ** 1.5)


def gain_of(finding: Finding, dial_number: int, wanted: Wanted) -> float:
    """Return what the prominence of a place is multiplied by, for one of the quantities that were read there."""
    gain = (_GAIN_WITHOUT_A_READING + finding.confidence) * _GAIN_OF_EACH_SMALLER_DIAL**dial_number
    shows_wanted_unit = wanted.unit and finding.unit == wanted.unit and finding.has_evident_unit
    return gain * _GAIN_OF_THE_WANTED_UNIT if shows_wanted_unit else gain


def most_gain(wanted: Wanted) -> float:
    """Return the most that `gain_of` can give."""
    return (_GAIN_WITHOUT_A_READING + 1) * (_GAIN_OF_THE_WANTED_UNIT if wanted.unit else 1)
