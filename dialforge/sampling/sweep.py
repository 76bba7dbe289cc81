"""Sweeps: series of Specs that show one dial at every combination of levels, and differ in nothing else."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from dialforge.art.outlines import extent_of, outline_points
from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.common.fields import changed
from dialforge.common.streams import Stream
from dialforge.config.recipe.keys import MAX_COUNT, Recipe
from dialforge.config.recipe.sweep import Level, Levels, combinations, plates_a_housing, ranges_over
from dialforge.effects.obstacles import sample_obstacle
from dialforge.sampling.sampler import Sampler
from dialforge.sampling.schedule import Schedule
from dialforge.spec.appearance import Appearance
from dialforge.spec.spec import Spec
from dialforge.spec.style import Outline

_FACTORS_ON_THE_GLASS = ("glare", "condensation", "reflections")
_MOST_HOUSING_TRIES = 200
_BAR_WIDTH = 3.0  # in dial radii, which covers any face from corner to corner
_FACE_GRID = 150


class SweepSampler:
    """Samples the rows of a sweep. The rows of a series follow each other.

    No row is redrawn, so a housing has one view and no spare. The levels of the camera and the light multiply that.
    """

    def __init__(self, sampler: Sampler, sampler_of: Callable[[Recipe], Sampler]) -> None:
        recipe = sampler.recipe
        self._sampler = sampler
        self._sampler_of = sampler_of
        self._combinations = list(combinations(recipe.sweep))
        self.series_count = recipe.count // len(self._combinations)
        limit = recipe.plates.limit
        groups = limit and max(1, limit // plates_a_housing(recipe.sweep))
        self._schedule = Schedule(recipe.plates.frames_per_plate, views=1, spares=0, groups=groups)
        self._sampler_at = cache(self._make_sampler)
        self._group = lru_cache(64)(self._choose_group)
        self._style = lru_cache(4)(sampler.style)

    @property
    def housings(self) -> int:
        """The number of housings in the whole sweep."""
        schedule = self._schedule
        a_window = schedule.window_rows // schedule.frames_per_plate
        windows, rest = divmod(self.series_count, schedule.window_rows)
        return min(windows * a_window + min(a_window, rest), schedule.groups or MAX_COUNT)

    def series(self, index: int) -> int:
        """Return the number of a row's series."""
        return index // len(self._combinations)

    def levels(self, index: int) -> dict[str, Level]:
        """Return a row's level of each factor."""
        return self._combinations[index % len(self._combinations)]

    def spec(self, index: int) -> Spec:
        """Return the Spec of one row."""
        series, combination = divmod(index, len(self._combinations))
        slot = self._schedule.slot(series)
        slot = slot._replace(group=self._group(slot.group))
        style = self._style(slot.group, series)
        look = self._sampler_at(combination).appearance(slot, series, 0)
        spec = self._sampler.compose(series, self._sampler.state(style, series), style, look)
        for factor, level in self.levels(index).items():
            if set_level := _DERIVED_FACTORS.get(factor):
                spec = replace(spec, appearance=set_level(spec, float(level), self._sampler.stream(factor, series)))
        return spec

    def _make_sampler(self, combination: int) -> Sampler:
        """Return a sampler whose ranges are fixed at some levels. Its random numbers are those of every other one."""
        recipe = self._sampler.recipe
        levels: Levels = {factor: (level,) for factor, level in self._combinations[combination].items()}
        return self._sampler_of(changed(recipe, appearance=ranges_over(recipe.appearance, levels)))

    def _choose_group(self, group: int) -> int:
        """Return the group itself, or another in its place if the sweep needs a glass and its housing has none."""
        on_the_glass = [factor for factor in _FACTORS_ON_THE_GLASS if factor in self._sampler.recipe.sweep]
        if not on_the_glass:
            return group
        # No dataset has groups this far apart, so none is taken twice.
        for candidate in range(group, _MOST_HOUSING_TRIES * MAX_COUNT, MAX_COUNT):
            if self._sampler.group(candidate).housing.glass:
                return candidate
        raise InputError(f"sweep: {on_the_glass[0]} shows only on a glass, and these families have none. Add others.")


def _tilted(spec: Spec, tilt_deg: float, _: Stream) -> Appearance:
    """Move the camera this far from the dial's axis, to the side on which the recipe had put it."""
    pose = spec.appearance.pose
    side = math.atan2(pose.pitch_deg, pose.yaw_deg)
    tilt = math.radians(tilt_deg)
    yaw = math.atan2(math.sin(tilt) * math.cos(side), math.cos(tilt))
    pitch = math.asin(math.sin(tilt) * math.sin(side))
    # Adding zero turns -0.0 into 0.0.
    yaw_deg, pitch_deg = (round(math.degrees(angle), 5) + 0.0 for angle in (yaw, pitch))
    return replace(spec.appearance, pose=replace(pose, yaw_deg=yaw_deg, pitch_deg=pitch_deg))


def _sized(spec: Spec, dial_px: float, _: Stream) -> Appearance:
    """Move the camera to where the case is this many pixels across."""
    look = spec.appearance
    pose = replace(look.pose, distance=round(min(spec.size) / dial_px, 4))
    return replace(look, pose=pose, framing=replace(look.framing, zoom=1.0))


def _covered(spec: Spec, share: float, stream: Stream) -> Appearance:
    """Slide a wide bar over this share of the face. It comes from the same side at every level."""
    if not share:
        return replace(spec.appearance, obstacles=())
    bar = sample_obstacle("bar", 0, stream)
    edge = _edge_of_share(spec.style.housing.opening, bar.turn_deg, share)
    bar = replace(bar, width=_BAR_WIDTH, distance=round(edge + _BAR_WIDTH / 2, 4))
    return replace(spec.appearance, obstacles=(bar,))


def _edge_of_share(face: Outline, turn_deg: float, share: float) -> float:
    """Return how far from a face's middle the line lies beyond which is this share of the face."""
    turn = math.radians(turn_deg)
    return float(np.quantile(_points_on(face) @ (-math.sin(turn), math.cos(turn)), 1 - share))


@lru_cache(maxsize=8)
def _points_on(face: Outline) -> Array:
    """Return points that cover a face evenly, in the units in which obstacles are painted."""
    middle, half = extent_of(face)
    corners = (outline_points(face) - middle) / half.max()
    steps = np.linspace(-1, 1, _FACE_GRID)
    points = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    # The outline is convex and runs anticlockwise, so a point is inside if it is to the left of every side.
    sides = np.roll(corners, -1, axis=0) - corners
    inward = np.column_stack([-sides[:, 1], sides[:, 0]])
    inside: Array = points[(points @ inward.T >= (corners * inward).sum(axis=1) - 1e-9).all(axis=1)]
    return inside


_DERIVED_FACTORS = {"tilt_deg": _tilted, "dial_px": _sized, "occlusion": _covered}
