"""Make seamless procedural textures for walls, wood and paint.

They are made here as images because a path tracer looks up an image far faster than it evaluates noise.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import RandomState

from dialforge.art.decals import DECALS, paint_decal
from dialforge.common.arrays import Array, kernel
from dialforge.spec.material import Material, Pattern

_SIDE = 768
_V, _U = (np.mgrid[:_SIDE, :_SIDE].astype(np.float32) + 0.5) / _SIDE  # down and across, from 0 to 1


class PatternMaps(NamedTuple):
    """A pattern before it has colours."""

    accent: Array  # how much of the material's accent colour shows
    brightness: Array  # a factor on the colour
    height: Array | None = None  # of the surface, from about 0 to 1. None: it is flat


@lru_cache(maxsize=4)  # the views of a group share them
def texture(material: Material) -> tuple[Array, Array | None]:
    """Return a material's picture in linear RGB, and a height map if its surface has relief. Both are shared."""
    if material.pattern in DECALS:
        return paint_decal(material), None
    maps = pattern_maps(material.pattern, material.seed)
    return colored(material, maps), maps.height


def pattern_maps(pattern: Pattern, seed: int) -> PatternMaps:
    """Return the maps of a pattern that is not a decal."""
    # RandomState's sequences are frozen across NumPy releases.
    return _PATTERNS[pattern](RandomState(seed))


def colored(material: Material, maps: PatternMaps) -> Array:
    """Return a pattern in a material's two colours, as linear RGB."""
    own, accent = np.array([material.color, material.accent], np.float32)
    share = np.clip(maps.accent, 0, 1)
    channels = [
        np.clip((own[channel] + (accent[channel] - own[channel]) * share) * maps.brightness, 0, 0.95)
        for channel in range(3)
    ]
    color: Array = cv2.merge(channels).astype(np.float32)
    return color


def grime(seed: int) -> Array:
    """Return a grey picture of how clean a surface is, where 1 is spotless. It has patches, runs and specks."""
    rng = RandomState(seed)
    patches = np.maximum(0.4 + noise(rng, 4, octaves=7, fade=0.72), 0)
    runs = np.maximum(noise(rng, 40, 3, octaves=3) - 0.6, 0)
    specks = np.maximum(noise(rng, 110, octaves=2) - 2.2, 0)
    clean: Array = np.clip(1 - rng.uniform(0.03, 0.2) * (patches + 0.5 * runs + 4 * specks), 0.3, 1)
    return clean.astype(np.float32)


def noise(rng: RandomState, across: int, down: int | None = None, *, octaves: int = 4, fade: float = 0.55) -> Array:
    """Return fractal noise with a standard deviation of 1.

    Its coarsest octave has so many cells across and down. Each further one has twice as many, and is `fade` as strong.
    """
    total = np.zeros((_SIDE, _SIDE), np.float32)
    for octave in range(octaves):
        columns, rows = (min(_SIDE, cells << octave) for cells in (across, down or across))
        grid = rng.standard_normal((rows, columns)).astype(np.float32)
        full_width = _stretched(grid.T.copy()).T.copy()
        total += fade**octave * _stretched(full_width)
    return total / float(total.std())


@kernel
def _cubic_weight(gap: float) -> np.float32:
    return np.float32((1.25 * gap - 2.25) * gap**2 + 1 if gap < 1 else -0.75 * (gap - 1) * (gap - 2) ** 2)


@kernel
def _stretched(grid: Array) -> Array:
    """Interpolate a grid to a texture's height, wrapping round. OpenCV wraps round only in its slow remap."""
    out = np.zeros((_SIDE, grid.shape[1]), np.float32)
    for row in range(_SIDE):
        place = (row + 0.5) * len(grid) / _SIDE
        for near in range(int(place) - 1, int(place) + 3):
            weight = _cubic_weight(abs(place - near))
            source = grid[near % len(grid)]
            for column in range(len(source)):
                out[row, column] += weight * source[column]
    return out


def _blocks(rng: RandomState, columns: int, rows: int, stagger: float) -> tuple[Array, Array]:
    """Lay blocks, with every other row shifted by `stagger` of a block.

    Return for each pixel its block's random tone, and its distance from the nearest joint.
    """
    row = (_V * rows).astype(int)
    x = (_U * columns + stagger * (row % 2)) % columns
    from_upright_joint = (0.5 - np.abs(x % 1 - 0.5)) / columns
    from_level_joint = (0.5 - np.abs(_V * rows % 1 - 0.5)) / rows
    tones = rng.standard_normal((rows, columns))
    return tones[row, x.astype(int) % columns], np.minimum(from_upright_joint, from_level_joint)


def _wood_grain(rng: RandomState, shift: Array | float = 0.0) -> Array:
    rings = np.sin(2 * np.pi * (_U * 22 + 0.7 * noise(rng, 8, 2, octaves=3) + shift))
    grain: Array = 0.4 + 0.2 * rings + 0.2 * noise(rng, 96, 4, octaves=3)
    return grain


def _plaster(rng: RandomState) -> PatternMaps:
    fine = noise(rng, 96, octaves=3, fade=0.8)
    return PatternMaps(
        accent=0.08 + 0.05 * noise(rng, 3), brightness=1 + 0.015 * fine, height=0.5 + rng.uniform(0.01, 0.06) * fine
    )


def _concrete(rng: RandomState) -> PatternMaps:
    fine = noise(rng, 128, octaves=3, fade=0.8)
    pores = np.clip(noise(rng, 96, octaves=2) - 2.3, 0, 0.5) * 2
    stains = 0.3 + 0.18 * noise(rng, 4, octaves=6, fade=0.7) + 0.1 * noise(rng, 24, 2)
    return PatternMaps(stains, brightness=(1 + 0.06 * fine) * (1 - 0.6 * pores), height=0.6 + 0.05 * fine - 0.4 * pores)


def _brick(rng: RandomState) -> PatternMaps:
    tone, from_joint = _blocks(rng, 6, 18, stagger=0.5)
    rough = noise(rng, 48, octaves=4, fade=0.8)
    clay = np.clip((from_joint - 0.003 + 0.0006 * rough) / 0.0018, 0, 1)
    brightness = (1 + 0.2 * np.clip(tone, -2.5, 2) * clay) * (1 + 0.1 * rough) * (1 + 0.1 * noise(rng, 4))
    return PatternMaps(1 - clay, brightness, height=0.15 + 0.7 * clay + 0.06 * rough)


def _tiles(rng: RandomState) -> PatternMaps:
    tone, from_joint = _blocks(rng, 6, 12, stagger=0.5) if rng.rand() < 0.5 else _blocks(rng, 8, 8, stagger=0)
    glaze = np.clip((from_joint - 0.0012) / 0.0014, 0, 1)
    brightness = 1 + 0.03 * tone * glaze + 0.02 * noise(rng, 4)
    return PatternMaps(1 - glaze, brightness, height=0.6 * np.clip(from_joint / 0.005, 0, 1))


def _planks(rng: RandomState) -> PatternMaps:
    tone, from_joint = _blocks(rng, 10, 1, stagger=0)
    board = np.clip((from_joint - 0.0005) / 0.0018, 0, 1)
    grain = _wood_grain(rng, 3 * tone)
    brightness = (1 + 0.12 * tone) * (0.2 + 0.8 * board)
    is_level = rng.rand() < 0.4
    return PatternMaps(grain.T, brightness.T, board.T) if is_level else PatternMaps(grain, brightness, board)


def _wood(rng: RandomState) -> PatternMaps:
    return PatternMaps(_wood_grain(rng), brightness=1 + 0.07 * noise(rng, 4))


def _stripes(rng: RandomState) -> PatternMaps:
    wave = np.sin(2 * np.pi * _U * rng.randint(10, 26))
    stripes = 0.5 + 6 * (wave - rng.uniform(0, 0.8))
    return PatternMaps(stripes, brightness=1 + 0.02 * noise(rng, 96, octaves=2) + 0.02 * noise(rng, 3))


def _worn(rng: RandomState) -> PatternMaps:
    wear = rng.uniform(0.2, 1)
    chips = np.clip(3 * (noise(rng, 10, octaves=6, fade=0.85) - 3 + wear), 0, 1)
    grime = wear * (0.14 + 0.1 * noise(rng, 3, octaves=6, fade=0.7) + 0.05 * noise(rng, 32, 2))
    return PatternMaps(chips + np.maximum(grime, 0), brightness=1 + 0.02 * noise(rng, 128, octaves=2))


def _blotches(rng: RandomState) -> PatternMaps:
    blotches = 0.5 + 0.6 * noise(rng, 4, octaves=7, fade=0.65)
    return PatternMaps(blotches, brightness=1 + 0.14 * noise(rng, 16, octaves=5, fade=0.8))


def _stone(rng: RandomState) -> PatternMaps:
    tone, from_joint = _blocks(rng, rng.randint(3, 7), 2 * rng.randint(4, 8), stagger=0.5)
    rough = noise(rng, 24, octaves=5, fade=0.75)
    block = np.clip((from_joint - 0.001 + 0.0008 * rough) / 0.002, 0, 1)
    stains = 0.25 + 0.2 * noise(rng, 12, 2, octaves=5, fade=0.7) + 0.15 * tone
    brightness = (0.45 + 0.55 * block) * (1 + 0.08 * rough)
    return PatternMaps(stains, brightness, height=0.2 + 0.6 * block + 0.1 * rough)


def _carved(rng: RandomState) -> PatternMaps:
    """Make scrollwork from the contours of smooth noise, mirrored both ways. It is dark where it is deep."""
    field = noise(rng, rng.randint(16, 30), octaves=2, fade=0.3)
    field = (field + field[::-1] + field[:, ::-1] + field[::-1, ::-1]) / 2
    ridges = np.abs(np.sin(field * rng.uniform(1.6, 2.6))) ** 0.7
    brightness = (0.35 + 0.65 * ridges) * (1 + 0.08 * noise(rng, 6))
    return PatternMaps(1.2 - 1.5 * ridges, brightness, height=2 * ridges)


def _marble(rng: RandomState) -> PatternMaps:
    from_vein = np.abs(np.sin(2 * np.pi * (_U + 2 * _V) + 1.6 * noise(rng, 4, octaves=6, fade=0.6)))
    return PatternMaps((1 - from_vein) ** 5 + 0.15 + 0.1 * noise(rng, 6), brightness=1 + 0.03 * noise(rng, 32))


_PATTERNS: dict[Pattern, Callable[[RandomState], PatternMaps]] = {
    "plaster": _plaster,
    "concrete": _concrete,
    "brick": _brick,
    "tiles": _tiles,
    "planks": _planks,
    "wood": _wood,
    "stripes": _stripes,
    "worn": _worn,
    "blotches": _blotches,
    "stone": _stone,
    "carved": _carved,
    "marble": _marble,
}
