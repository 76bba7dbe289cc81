"""Describe light as numbers: the colours of lamps, what glass mirrors, and what arrives at the dial.

Irradiance is measured so that 1 makes a white surface look white.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dialforge.common.arrays import Array
from dialforge.spec.light import Lamp, Light
from dialforge.spec.spec import Scene

# These are the shares of linear red, green and blue in luminance.
RED_SHARE, GREEN_SHARE, BLUE_SHARE = 0.2126, 0.7152, 0.0722
LUMINANCE = np.array([RED_SHARE, GREEN_SHARE, BLUE_SHARE])
PROBE_SIDE = 24  # pixels across the fisheye picture of what a dial's middle sees
# Light is merged into one source for each cell of a grid that is this many cells across.
PROBED_CELLS = 6
LISTED_CELLS = 9
_WAVELENGTHS_NM = np.array([610.0, 550.0, 465.0])
_SECOND_RADIATION_CONSTANT = 1.4388e7
_WHITE_KELVIN = 6500
_WHITE_BALANCE = 0.7  # cameras correct most of a colour cast, not all
_COATED_REFLECTANCE = 0.012
_UNCOATED_EXTRA = 0.068  # the two surfaces of plain glass mirror this much more


@lru_cache(maxsize=4096)
def blackbody(kelvin: float) -> Array:
    """Return the colour of a glowing body, by Planck's law at one wavelength a channel. Its luminance is 1."""
    exponent = _SECOND_RADIATION_CONSTANT / _WAVELENGTHS_NM
    color = np.expm1(exponent / _WHITE_KELVIN) / np.expm1(exponent / kelvin)
    normalised: Array = color / (color @ LUMINANCE)
    return normalised


def lamp_direction(lamp: Lamp) -> Array:
    """Return the unit vector from the dial to a lamp."""
    azimuth, elevation = math.radians(lamp.azimuth_deg), math.radians(lamp.elevation_deg)
    level = math.cos(elevation)
    return np.array([math.sin(azimuth) * level, math.sin(elevation), math.cos(azimuth) * level])


def glass_reflectance(light: Light, cosine: float) -> float:
    """Return the share that glass mirrors at the angle with this cosine, by Schlick's approximation.

    The glass is coated if the light has no glare, and plain if it has much.
    """
    head_on = _COATED_REFLECTANCE + _UNCOATED_EXTRA * min(1.0, 2 * light.glare.strength)
    return head_on + (1 - head_on) * (1 - abs(cosine)) ** 5


def reflectance(scene: Scene, cosine: float) -> float:
    """Return the share of light that a scene's glass mirrors at the angle with this cosine, or 0 if it has none."""
    return glass_reflectance(scene.light, cosine) if scene.housing.glass else 0.0


def head_on_reflectance(scene: Scene) -> float:
    """Return the share of light that a scene's glass mirrors head on."""
    return reflectance(scene, 1.0)


@dataclass(frozen=True, eq=False)
class Sources:
    """Distant sources of light, as seen from the middle of the dial. Each array has a row for each source."""

    direction: Array
    energy: Array  # the irradiance on a surface that faces the source, in RGB
    spread: Array  # the mean squared angle of its light from its middle, in radians

    @staticmethod
    def join(*parts: "Sources") -> "Sources":
        """Return the sources of all the parts together."""
        return Sources(
            np.concatenate([part.direction for part in parts]),
            np.concatenate([part.energy for part in parts]),
            np.concatenate([part.spread for part in parts]),
        )

    @property
    def on_face(self) -> Array:
        """The irradiance that each source gives the face."""
        irradiance: Array = self.energy * np.maximum(self.direction[:, 2:], 0)
        return irradiance

    def scaled(self, factor: Array) -> "Sources":
        """Return the sources with each channel's energy multiplied by its factor."""
        return Sources(self.direction, self.energy * factor, self.spread)

    def merged(self, cells: int) -> "Sources":
        """Return one source for each lit cell of a grid, so many cells across, over the sky in front of the face."""
        weight = self.energy @ LUMINANCE
        keep = (self.direction[:, 2] > 0) & (weight > 0)
        if not keep.any():
            return Sources(np.array([[0.0, 0.0, 1.0]]), np.full((1, 3), 1e-6), np.ones(1))
        direction, weight = self.direction[keep], weight[keep]
        on_disc = direction[:, :2] / np.sqrt(1 + direction[:, 2:])  # an equal-area map of that half of the sky
        cell = np.minimum((on_disc + 1) / 2 * cells, cells - 1).astype(int) @ (1, cells)
        _, group = np.unique(cell, return_inverse=True)

        def sum_by_cell(values: Array) -> Array:
            return np.stack([np.bincount(group, column) for column in values.T], axis=1)

        total = np.bincount(group, weight)
        mean = sum_by_cell(direction * weight[:, None]) / total[:, None]
        # The more a cell's directions differ, the shorter their mean is.
        length = np.linalg.norm(mean, axis=1)
        spread = np.maximum(0, 2 * (1 - length)) + np.bincount(group, self.spread[keep] * weight) / total
        return Sources(mean / length[:, None], sum_by_cell(self.energy[keep]), spread)


def auto_exposure(irradiance: Array) -> Array:
    """Return a camera's exposure and white balance for this light on the face, as a factor for each channel."""
    irradiance = np.maximum(irradiance, 1e-6)
    balance = (irradiance @ LUMINANCE / irradiance) ** _WHITE_BALANCE
    factor: Array = balance / (irradiance * balance @ LUMINANCE)
    return factor
