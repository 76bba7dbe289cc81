"""Blur: the lens is out of focus, or the camera moved."""

import math
from typing import Annotated

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.fields import Chance, Model, Span, span
from dialforge.common.streams import Stream
from dialforge.effects.easing import eased, mostly_low
from dialforge.effects.effect import Effect, LightCanvas, Situation
from dialforge.spec.appearance import Blur

_LEAST_RADIUS_PX = 0.25


class BlurKeys(Model):
    blur: Annotated[Span, span(0, 1)] = (0, 0.08)
    motion_share: Chance = 0


class BlurEffect(Effect[BlurKeys, Blur]):
    name = "blur"
    keys = BlurKeys
    data = Blur
    follows = "light"
    survives_repainting = False

    def sample(self, keys: BlurKeys, situation: Situation, stream: Stream) -> Blur:
        amount = mostly_low(eased(keys.blur, 0, situation.ease), stream)
        direction = stream.uniform(0, 180)
        return Blur(amount, direction if stream.chance(keys.motion_share) else None)

    def paint_light(self, data: Blur, canvas: LightCanvas) -> None:
        import cv2

        radius = data.radius_px(canvas.spec.size)
        if radius < _LEAST_RADIUS_PX:
            return
        weights = blur_weights(radius, data.motion_deg)
        if np.count_nonzero(weights) > 1:
            canvas.radiance = cv2.filter2D(canvas.radiance, -1, weights, borderType=cv2.BORDER_REPLICATE)

    def severity(self, data: Blur) -> float:
        return 0.6 * data.amount


def blur_weights(radius: float, motion_deg: float | None) -> Array:
    """Return weights that are symmetric about their middle, so that blur moves nothing away from its label."""
    reach = math.ceil(radius)
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    if motion_deg is None:
        weights = np.clip(radius + 0.75 - np.hypot(x, y), 0, 1)
    else:
        cos = math.cos(math.radians(motion_deg))
        sin = math.sin(math.radians(motion_deg))
        along = np.abs(x * cos + y * sin)
        across = np.abs(y * cos - x * sin)
        weights = np.clip(radius + 0.75 - along, 0, 1) * np.clip(1 - across, 0, 1)
    normalised: Array = (weights / weights.sum()).astype(np.float32)
    return normalised
