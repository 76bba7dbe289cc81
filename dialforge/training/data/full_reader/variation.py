"""Vary the look of a view, so that a network learns shapes and not the colours and sharpness of our renders."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from dialforge.common.arrays import Array
from dialforge.reader.networks.views import directions

_NOISE_SIDE = 1024
_LEVELS = np.arange(256) / 255
_LETTERS = list("ABCDEFGHJKLMNPRSTUVWYabcdefghkmnprstuvwy")


def varied(pixels: Array, rng: Generator, keeps_colours: bool = False) -> Array:
    """Return a picture with other colours, light, sharpness and noise. A compass keeps its colours, for its north."""
    pixels = _recoloured(pixels, rng, keeps_colours)
    if rng.random() < 0.4:
        pixels = _unevenly_lit(pixels, rng)
    pixels = _refocused(pixels, rng)
    if rng.random() < 0.5:
        top, left = rng.integers(0, _NOISE_SIDE - np.array(pixels.shape[:2]) + 1)
        noise = _noise()[top : top + pixels.shape[0], left : left + pixels.shape[1]]
        strength = rng.uniform(0, 0.3)
        pixels = cv2.addWeighted(pixels, 1, noise, strength, -128 * strength)
    return pixels


def scribble_words(pixels: Array, rng: Generator) -> None:
    """Write a few made-up words on a picture. Real faces have much print that is no numeral."""
    side = len(pixels)
    for _ in range(rng.integers(1, 5)):
        word = "".join(rng.choice(_LETTERS, rng.integers(4, 10)))
        place = (int(rng.uniform(0.1, 0.65) * side), int(rng.uniform(0.2, 0.85) * side))
        ink = (rng.choice([20, 230]) + rng.uniform(-20, 25, 3)).tolist()
        cv2.putText(pixels, word, place, int(rng.integers(0, 8)), rng.uniform(0.2, 0.42), ink, 1, cv2.LINE_AA)


def draw_stray_lines(pixels: Array, rng: Generator) -> None:
    """Draw lines right across a picture, like a liquid's level, a wire or a crack. None of them is a pointer."""
    side = len(pixels)
    lined = pixels.copy()
    for _ in range(rng.integers(1, 3)):
        middle = side * rng.uniform(0.2, 0.8, 2)
        way = directions(rng.normal(90, 6) if rng.random() < 0.6 else rng.uniform(0, 180))
        start, end = np.rint(middle + np.outer(side * rng.uniform(0.3, 0.8, 2) * (-1, 1), way)).astype(int).tolist()
        cv2.line(lined, start, end, [rng.choice([15.0, 60.0, 240.0])] * 3, int(rng.integers(1, 3)), cv2.LINE_AA)
    opacity = rng.uniform(0.35, 0.9)
    cv2.addWeighted(lined, opacity, pixels, 1 - opacity, 0, dst=pixels)


def add_reflections(pixels: Array, rng: Generator) -> None:
    """Lay faint shapes with sharp edges over a picture, as the glass of a real instrument mirrors its surroundings."""
    side = len(pixels)
    mirrored = pixels.copy()
    for _ in range(rng.integers(2, 9)):
        spread = side * rng.uniform(0.03, 0.2, 2)
        corners = side * rng.uniform(0.1, 0.9, 2) + spread * rng.normal(0, 1, (rng.integers(3, 7), 2))
        colour = (rng.uniform(0, 255) + rng.normal(0, 25, 3)).tolist()
        cv2.fillPoly(mirrored, [corners.astype(np.int32)], colour, cv2.LINE_AA)
    opacity = rng.uniform(0.15, 0.5)
    cv2.addWeighted(mirrored, opacity, pixels, 1 - opacity, 0, dst=pixels)


def cover_middle(pixels: Array, centre: Array, radius: float, rng: Generator) -> None:
    """Hide much of a dial's middle under a horseshoe or a sticker. The end of its needle still tells the value."""
    middle = np.rint(centre).astype(int).tolist()
    dark = rng.uniform(5, 60) + rng.uniform(-5, 5, 3)
    outer = round(radius * rng.uniform(0.35, 0.7))
    if rng.random() < 0.55:
        # A horseshoe is a hole in the face, around a tongue that has the face's colour.
        ring = np.rint(centre + outer * directions(np.arange(0, 360, 15.0))).astype(int).clip(0, len(pixels) - 1)
        ground = np.percentile(pixels[ring[:, 1], ring[:, 0]], 70, axis=0).tolist()
        cv2.circle(pixels, middle, outer, ground, cv2.FILLED, cv2.LINE_AA)
        half_gap = rng.choice([0, rng.uniform(30, 65)], p=[0.3, 0.7])
        cv2.ellipse(
            pixels, middle, (outer, outer), 90, half_gap, 360 - half_gap, dark.tolist(), cv2.FILLED, cv2.LINE_AA
        )
        for _ in range(rng.integers(8)):
            start, end = np.rint(centre + outer * rng.uniform(-0.65, 0.65, (2, 2))).astype(int).tolist()
            cv2.line(pixels, start, end, (dark + rng.uniform(0, 70)).tolist(), int(rng.integers(1, 8)), cv2.LINE_AA)
        cv2.circle(pixels, middle, round(outer * rng.uniform(0.3, 0.8)), ground, cv2.FILLED, cv2.LINE_AA)
        if rng.random() < 0.6:
            return
    _add_sticker(pixels, centre, radius, dark.tolist(), rng)


def _add_sticker(pixels: Array, centre: Array, radius: float, ink: list[float], rng: Generator) -> None:
    reach = radius * rng.uniform((0.3, 0.15), (0.55, 0.3))
    place = centre + radius * rng.uniform((-0.05, -0.1), (0.05, 0.4))
    low, high = np.rint([place - reach, place + reach]).astype(int).tolist()
    cv2.rectangle(pixels, low, high, (225, 215, rng.choice([30.0, 215.0])), cv2.FILLED)
    cv2.rectangle(pixels, low, high, ink, 1)
    for line in range(low[1] + 11, high[1], 13):
        word = "".join(rng.choice([*_LETTERS, *"0.45"], max(1, (high[0] - low[0]) // 8)))
        cv2.putText(pixels, word, (low[0] + 2, line), cv2.FONT_HERSHEY_SIMPLEX, 0.36, ink, 1, cv2.LINE_AA)


def _recoloured(pixels: Array, rng: Generator, keeps_colours: bool) -> Array:
    may_change_hue = not keeps_colours or rng.random() < 0.15
    channels = np.eye(3)[rng.permutation(3)] if may_change_hue and rng.random() < 0.5 else np.eye(3)
    saturation = 0 if may_change_hue and rng.random() < 0.1 else np.exp(rng.normal(0, 0.3))
    mixing = saturation * channels + (1 - saturation) / 3
    pixels = cv2.transform(pixels, mixing * np.exp(rng.normal(0, 0.07, (3, 1))))

    levels = _LEVELS ** np.exp(rng.normal(0, 0.3))
    if may_change_hue and rng.random() < 0.12:
        levels = 1 - levels
    black = rng.uniform(-0.15, 0.15)
    white = rng.uniform(0.35, 0.8) if rng.random() < 0.15 else rng.uniform(0.85, 1.25)
    return cv2.LUT(pixels, (255 * (black + (white - black) * levels)).clip(0, 255).astype(np.uint8))


def _unevenly_lit(pixels: Array, rng: Generator) -> Array:
    """Lay soft patches of shade over a picture, or else of glare."""
    cells = int(rng.integers(2, 7))
    patches = (rng.uniform(40, 150) * rng.random((cells, cells, 1)).repeat(3, axis=2) ** 2).astype(np.uint8)
    cover = cv2.resize(patches, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    if rng.random() < 0.5:
        return cv2.multiply(pixels, cv2.bitwise_not(cover), scale=1 / 255)
    return cv2.bitwise_not(cv2.multiply(cv2.bitwise_not(pixels), cv2.bitwise_not(cover), scale=1 / 255))


def _refocused(pixels: Array, rng: Generator) -> Array:
    """Sometimes sharpen a picture as cameras do, and sometimes take it as if from far away."""
    choice = rng.random()
    if choice < 0.3:
        amount = rng.uniform(0.3, 1.5)
        return cv2.addWeighted(pixels, 1 + amount, cv2.GaussianBlur(pixels, (5, 5), 1.1), -amount, 0)
    if choice < 0.5:
        share = rng.uniform(0.35, 0.9)
        small = cv2.resize(pixels, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
        return cv2.resize(small, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return pixels


@cache
def _noise() -> Array:
    return np.random.default_rng(0).normal(128, 32, (_NOISE_SIDE, _NOISE_SIDE, 3)).clip(0, 255).astype(np.uint8)
