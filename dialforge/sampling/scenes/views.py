"""Sample the views of places: which place, where its camera stands, what is built before it, and its light."""

import math
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from dialforge.common.fields import Span, Weights
from dialforge.common.streams import NamedStreams, Stream
from dialforge.config.catalog.catalog import Sections
from dialforge.config.places import PLACES
from dialforge.config.ranges import AppearanceRanges
from dialforge.config.recipe.keys import Recipe
from dialforge.config.recipe.scenery import SHAPES
from dialforge.sampling.appearance.lighting_rig import sample_light
from dialforge.sampling.scenes.site import CASE_RADIUS, Site
from dialforge.sampling.scenes.workbench import rounded
from dialforge.spec.appearance import SENSOR_MM
from dialforge.spec.place import View, Viewpoint

_CROWDED_SIZE = 0.7  # n instruments fit a picture if each is no larger than this over the root of n
_MOST_OFF_CENTRE = 0.2  # how far the first instrument may lie from the middle, as a share of the room round it
_BUILDS = 6
_SHRINK = 0.82  # of the dials, after a build in which too few instruments could be seen
_OTHER_POSE_DEG = (5, 14)  # how far another view of a place lies from its first


class Place(NamedTuple):
    """A place with its first view."""

    view: View
    instruments: int  # the most that one of its pictures has
    ranges: AppearanceRanges  # the recipe's, narrowed to the place's


def sample_place(
    name: str, families: dict[str, Weights], recipe: Recipe, sections: Sections, streams: NamedStreams
) -> Place:
    """Sample a place of the table. `families` are those for each of its mounts."""
    traits, keys = PLACES[name], recipe.scenery
    assert keys
    stream = streams("place")
    ranges = recipe.appearance.narrowed_to(AppearanceRanges.model_construct(**traits.view))
    size = recipe.size
    if size[0] == size[1]:
        width, height = (round(share * size[0]) for share in SHAPES[stream.weighted(keys.shapes)])
        size = width, height
    fewest, most = (max(1, min(traits.capacity, int(count))) for count in keys.instruments)
    count = fewest + stream.weighted_index([1 / number for number in range(fewest, most + 1)])
    dial_size = _sample_dial_size(keys.dial_size, traits.dial_size, count, stream)
    builder = resolve_name(f"dialforge.sampling.scenes.places.{traits.builder}")
    light = sample_light(ranges, 0.0, True, sections, streams)
    for _ in range(_BUILDS):
        viewpoint = _sample_viewpoint(ranges, size, dial_size, streams("viewpoint"))
        # A spare instrument lets the pictures differ in which ones they have.
        wanted = min(traits.capacity + 1, count + 1) if traits.capacity > 1 else 1
        site = Site(viewpoint, size, wanted, families, keys, sections, Stream(streams("site").unit()), light.night > 0)
        builder(site)
        smaller = max(keys.dial_size[0], _SHRINK * dial_size)
        if sum(site.sees(layer.middle, share=0.95) for layer in site.mounted) >= count or smaller == dial_size:
            break
        dial_size = smaller
    # The props of a stand-in are never seen.
    props, layers = site.finish(keeps_the_rest=traits.beyond != "stand_in")
    view = View(name, viewpoint, light, props, layers, size, recipe.cycles.samples, traits.beyond)
    return Place(view, count, ranges)


def from_elsewhere(place: Place, stream: Stream) -> Viewpoint:
    """Return another viewpoint of a place. It stays near the first, for which the place was built."""
    first, ranges = place.view.viewpoint, place.ranges

    def moved(angle: float, span: Span, share: float) -> float:
        step = share * stream.within(_OTHER_POSE_DEG) * stream.pick((-1, 1))
        options = (min(span[1], max(span[0], angle + change)) for change in (step, -step))
        return round(max(options, key=lambda option: round(abs(option - angle), 3)), 3)

    return replace(
        first,
        yaw_deg=moved(first.yaw_deg, ranges.yaw_deg, 1.0),
        pitch_deg=moved(first.pitch_deg, ranges.pitch_deg, 0.4),
        roll_deg=stream.within(ranges.roll_deg),
    )


def _sample_dial_size(allowed: Span, usual: Span, count: int, stream: Stream) -> float:
    """Sample a size that the recipe allows. If it can be, it is usual for the place, and leaves room for all."""
    most = usual[1] if count == 1 else min(usual[1], _CROWDED_SIZE / math.sqrt(count))
    low, high = (min(allowed[1], max(allowed[0], end)) for end in (min(usual[0], most), most))
    # People step close to a lone instrument.
    return low + (high - low) * float(stream.unit() ** (0.7 if count == 1 else 1))


def _sample_viewpoint(ranges: AppearanceRanges, size: tuple[int, int], dial_size: float, stream: Stream) -> Viewpoint:
    focal_px = stream.within(ranges.focal_mm) / SENSOR_MM * max(size)
    dial_px = dial_size * min(size)
    unit_px = dial_px / (2 * CASE_RADIUS)
    room = np.maximum(0, np.subtract(size, dial_px)) / unit_px
    target = [side * stream.uniform(-_MOST_OFF_CENTRE, _MOST_OFF_CENTRE) for side in room]
    return Viewpoint(
        target=rounded((*target, 0)),
        distance=round(focal_px / unit_px, 3),
        yaw_deg=_sample_angle(ranges.yaw_deg, stream),
        pitch_deg=_sample_angle(ranges.pitch_deg, stream),
        roll_deg=_sample_angle(ranges.roll_deg, stream),
        focal_px=round(focal_px, 2),
    )


def _sample_angle(span: Span, stream: Stream) -> float:
    """Sample an angle that is more often in the middle of its range, as photographers' are."""
    return round((stream.within(span) + stream.within(span)) / 2, 3)
