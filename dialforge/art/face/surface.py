"""Lay out the pattern of a face's ground, and its wear."""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from dialforge.art.canvas import Artwork, brush, polar, polyline
from dialforge.art.clouds import sample_cloud
from dialforge.art.coats import Coat, Texture, picture, rings
from dialforge.art.textures import PatternMaps, colored, pattern_maps
from dialforge.common.streams import Stream
from dialforge.spec.face import Face, Wear
from dialforge.spec.material import Color, Material, Pattern

_GRIME = (0.1, 0.07, 0.035)
_DUST = (0.3, 0.26, 0.2)
_RUST = (0.25, 0.07, 0.015)
_BARE_METAL = (0.5, 0.5, 0.5)
_GRAIN_SIZE = (256, 256)
_TOWARDS_THE_RIM = rings((0.55, 1), (0, 1))
_MOST_SCRATCHES = 14


def add_grain(art: Artwork, material: Material) -> None:
    """Add a material's pattern. It lies as it would on a wall, so that a skeleton dial's joins the wall around it."""
    if material.pattern != "none":
        art.layers.append(Coat(_grain(replace(material, repeat=1)), material.repeat))


def add_wear(art: Artwork, face: Face, wear: Wear) -> None:
    """Add fading, dirt, rust and scratches over a face's print."""
    stream = Stream("wear", wear.seed)
    is_light = face.ground[1] > 0.15
    dirt = _GRIME if is_light else _DUST
    if wear.fading:
        art.layers.append(sample_cloud("soft", face.ground, 0.85 * wear.fading, 3.5, stream))
    if wear.dirt:
        strength = wear.dirt if is_light else 0.3 * wear.dirt
        art.layers.append(sample_cloud("soft", dirt, 0.6 * strength, 4, stream))
        art.layers.append(sample_cloud("specks", dirt, 0.9 * strength, 3, stream))
        art.layers.append(Coat(_TOWARDS_THE_RIM, side=2.2, x=-1.1, y=1.2, color=dirt, opacity=0.6 * strength))
    if wear.rust:
        art.layers.append(sample_cloud("blotched", _RUST, 0.25 + 0.65 * wear.rust, 4.5, stream))
    for _ in range(round(_MOST_SCRATCHES * wear.scratches)):
        _add_scratch(art, (dirt, face.ground, _BARE_METAL), stream)


def _add_scratch(art: Artwork, colors: tuple[Color, ...], stream: Stream) -> None:
    x, y = polar(stream.uniform(0, 0.9), stream.uniform(0, 360))
    across, up = polar(stream.uniform(0.1, 0.7), stream.uniform(0, 360))
    bend = (x + across / 2 + stream.uniform(-0.03, 0.03), y + up / 2)
    paint = brush(stream.pick(colors), 0.55, line=stream.pick((0.004, 0.008)))
    art.layers.append((polyline([(x, y), bend, (x + across, y + up)]), paint))


@lru_cache(maxsize=16)
def _grain(material: Material) -> Texture:
    return picture(colored(material, _small_maps(material.pattern, material.seed)))


@lru_cache(maxsize=32)
def _small_maps(pattern: Pattern, seed: int) -> PatternMaps:
    maps = pattern_maps(pattern, seed)
    return PatternMaps(
        cv2.resize(maps.accent.astype(np.float32), _GRAIN_SIZE, interpolation=cv2.INTER_AREA),
        cv2.resize(maps.brightness.astype(np.float32), _GRAIN_SIZE, interpolation=cv2.INTER_AREA),
    )
