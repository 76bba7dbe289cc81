"""Find a dial's pointers in a picture, knowing their outlines and the view but nothing of its colours.

A pointer is two edges that keep their contrast all along its outline and meet at the pivot. That tells it from a
numeral, which is short, and from a shadow, which is soft and passes beside the pivot.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialforge.arrays import Array
from dialforge.art.profile import half_widths
from dialforge.engines.photo import Layout, colors_at, turn
from dialforge.sampling.style import READ_ROLES, Pointer

Claim = tuple[Pointer, float]  # a pointer and the angle at which it should be

_WEIGHTS = np.sqrt(np.array([0.3, 0.59, 0.11], np.float32))
_NEAR_DEG = np.arange(-7, 7.01, 0.2)
_ALL_DEG = np.arange(0, 360, 0.75)
_STATIONS = 40
_FEWEST_FREE = 0.2  # of a pointer's stations, clear of the other pointers, for it to be measured
_LEAST_CONTRAST = 7.0  # of 255
_USUAL_LIMIT_DEG = 1.5
# Shapes that a stray pointer may have beside those of the real ones: half-widths of plain bars, in dial radii.
_BARS = (0.008, 0.018, 0.032, 0.05)
_STRAY_SPAN = (0.14, 0.46)
_STRAY_LEAST_CONTRAST = 9.0
_STRAY_SHARE = 0.4  # of the real pointers' contrast


class Findings(NamedTuple):
    drifts: list[float | None]  # degrees clockwise for each claim. None: it is not there, or is under another
    fault: str | None


def inspect_pointers(image: Array, layout: Layout, claims: Sequence[Claim], limit_deg: float | None) -> Findings:
    picture = image.astype(np.float32) * _WEIGHTS
    pixel = 1 / float(np.sqrt(abs(np.linalg.det(layout.homography()))))
    scanner = _Scanner(picture, layout, pixel)
    drifts: list[float | None] = []
    faults, contrasts = [], []
    for index, (pointer, angle) in enumerate(claims):
        along = np.linspace(max(0.15 * pointer.length, 1.3 * pointer.collar), 0.96 * pointer.length, _STATIONS)
        halves = half_widths(pointer, along)
        others = [*claims[:index], *claims[index + 1 :]]
        free = scanner.clear_of(others, along, halves, np.array([angle]), pointer.height)[0]
        if free.mean() < _FEWEST_FREE:
            drifts.append(None)
            continue
        sides = scanner.edges(along[free], halves[free], angle + _NEAR_DEG, pointer.height)
        strength = _steady(sides, np.ones(sides.shape[1:3], bool), 0.35)
        best = _peak(_coherent(sides, along[free]))
        contrast, drift = (
            float(strength[round(best)]),
            round(float(np.interp(best, np.arange(len(_NEAR_DEG)), _NEAR_DEG)), 2),
        )
        is_there, is_read = contrast >= _LEAST_CONTRAST, pointer.role in READ_ROLES
        drifts.append(drift + 0.0 if is_there else None)
        if is_read and not is_there:
            faults.append(f"{pointer.name} vanished")
        # A faint distractor is hard to place, and the answer does not hang on it.
        elif abs(drift) > (limit_deg or _USUAL_LIMIT_DEG) and (is_read or contrast > 3 * _LEAST_CONTRAST):
            faults.append(f"{pointer.name} moved")
        contrasts += [contrast] * is_read
    least = max(_STRAY_LEAST_CONTRAST, _STRAY_SHARE * min(contrasts, default=40.0))
    if not faults and scanner.strongest_stray(claims) > least:
        faults.append("extra pointer")
    return Findings(drifts, faults[0] if faults else None)


class _Scanner(NamedTuple):
    picture: Array
    layout: Layout
    pixel: float  # in dial radii

    def edges(self, along: Array, halves: Array, angles: Array, height: float) -> Array:
        """The step in colour from outside to inside an outline: side, angle, station, channel."""
        inner, outer = np.maximum(halves - 1.1 * self.pixel, 0), np.maximum(halves, 0.6 * self.pixel) + 1.1 * self.pixel
        points = _turned(np.array([-inner, inner, -outer, outer]), along, angles)
        colors = colors_at(self.picture, self.layout.project(points, height))
        steps: Array = colors[:2] - colors[2:]
        return steps

    def clear_of(self, claims: Sequence[Claim], along: Array, halves: Array, angles: Array, height: float) -> Array:
        """For each angle and station, whether both edges are off the claimed pointers."""
        points = _turned(np.array([-halves, halves]), along, angles)
        clear = np.ones(points.shape[1:3], bool)
        for pointer, angle in claims:
            to_own = np.linalg.solve(self.layout.homography(pointer.height), self.layout.homography(height))
            mapped = points @ to_own[:, :2].T + to_own[:, 2]
            across, ahead = np.moveaxis(mapped[..., :2] / mapped[..., 2:] @ turn(-angle), -1, 0)
            reach = half_widths(pointer, ahead)
            is_on = (reach > 0) & (np.abs(across) < reach + 2.5 * self.pixel)
            clear &= ~(is_on.any(axis=0) | ((reach[0] > 0) & (across[0] * across[1] < 0)))
        return clear

    def strongest_stray(self, claims: Sequence[Claim]) -> float:
        along = np.linspace(*_STRAY_SPAN, 20)
        height = max((pointer.height for pointer, _ in claims), default=0.0)
        outlines = [(along, np.full(len(along), half)) for half in _BARS]
        for pointer in (pointer for pointer, _ in claims if pointer.role in READ_ROLES):
            own = np.linspace(min(0.14, 0.4 * pointer.length), 0.95 * pointer.length, 20)
            outlines.append((own, half_widths(pointer, own)))
        strongest = 0.0
        for stations, halves in outlines:
            clear = self.clear_of(claims, stations, halves, _ALL_DEG, height)
            strength = _steady(self.edges(stations, halves, _ALL_DEG, height), clear, 0.15)
            strongest = max(strongest, float(strength[clear.mean(axis=1) >= 0.55].max(initial=0)))
        return strongest


def _turned(across: Array, along: Array, angles: Array) -> Array:
    """Points by offset, angle and station."""
    sin, cos = (function(np.radians(angles))[:, None] for function in (np.sin, np.cos))
    return np.stack([across[:, None] * cos + along * sin, along * cos - across[:, None] * sin], axis=-1)


def _coherent(sides: Array, along: Array) -> Array:
    """For each angle, how well both edges fit. Stations far from the pivot say the most about the angle."""
    lengths = np.linalg.norm(sides, axis=-1, keepdims=True)
    # The root keeps one bright numeral from outweighing a whole faint edge.
    summed = (sides / np.sqrt(lengths + 4) * along[:, None]).sum(axis=2)
    left, right = np.linalg.norm(summed, axis=-1)
    fit: Array = np.sqrt(left * right)
    return fit


def _peak(fit: Array) -> float:
    """The middle of the top of the highest hill, as a fractional index."""
    top = int(fit.argmax())
    is_low = fit < 0.85 * fit[top]
    hill = np.cumsum(is_low) == np.cumsum(is_low)[top]
    weights = np.maximum(fit - 0.85 * fit[top], 0) * hill
    return float(weights @ np.arange(len(fit)) / weights.sum()) if weights.any() else float(top)


def _steady(sides: Array, counted: Array, share: float) -> Array:
    """For each angle, the contrast that both edges keep at all but `share` of the counted stations."""
    mean = (sides * counted[..., None]).sum(axis=2, keepdims=True)
    steps = (sides * mean).sum(axis=-1) / (np.linalg.norm(mean, axis=-1) + 1e-6)
    ordered = np.sort(np.where(counted, steps.min(axis=0), np.inf), axis=1)
    kept: Array = ordered[np.arange(len(ordered)), (share * counted.sum(axis=1)).astype(int)]
    return kept
