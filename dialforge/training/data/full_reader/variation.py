"""Vary the look of a view, so that a network learns shapes and not the colours and sharpness of our renders."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from dialforge.common.arrays import Array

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
