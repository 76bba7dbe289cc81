"""Sample how a SynClock clock is seen: its warp, shadows, stray lines and the faults of a cheap camera."""

import math

from dialforge.common.fields import Span, from_srgb
from dialforge.common.streams import NamedStreams, Stream
from dialforge.config.recipe.keys import Recipe
from dialforge.sampling.flat.flat_style import CANVAS_PX, any_color
from dialforge.spec.appearance import (
    Appearance,
    Blur,
    Flat,
    Grade,
    Point,
    Pose,
    Sensor,
    Setting,
    Shadow,
    Stroke,
)
from dialforge.spec.light import Glare, Light
from dialforge.spec.material import Color

_SETTING = Setting("flat", ())
_LIGHT = Light("flat", None, 0.0, 1.0, 1.0, None, (), Glare(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0))
_MOST_HANDS = 4
_GAMMA = 2.2


def sample_flat_look(recipe: Recipe, ease: float, streams: NamedStreams) -> Appearance:
    """Sample the look of one flat clock. Easing weakens everything, for a row that could not be read."""
    chances = recipe.synclock
    ranges = recipe.appearance
    strength = 1 - 0.7 * ease
    # A picture that will be repainted must be clean.
    artefacts = 0.0 if recipe.traits.repaints else ranges.artefacts * strength

    corners = _sample_corners(ranges.warp * strength, streams("warp"))
    gain = _sample_gain(artefacts, streams("gain"))
    flat = Flat(
        background=from_srgb(*any_color(streams("background"))),
        corners=corners,
        shadows=_sample_shadows(chances.shadows * artefacts, streams("shadows")),
        strokes=_sample_strokes(chances.lines, artefacts, streams("lines")),
        gain=gain,
        downscale=_sometimes(chances.downscale * artefacts, (0.25, 0.7), streams("downscale")) or 1.0,
    )
    of_sensor = streams("sensor")
    sensor = Sensor(
        noise=_sometimes(chances.noise * artefacts, (0.1, 0.8), streams("noise")),
        seed=of_sensor.below(2**31),
        jpeg_quality=round(of_sensor.within(ranges.jpeg_quality)) if recipe.image_format == "jpeg" else None,
    )
    distractors = streams("distractors")
    return Appearance(
        setting=_SETTING,
        pose=_nearest_pose(corners),
        light=_LIGHT,
        grade=Grade(exposure_ev=round(_GAMMA * math.log2(sum(gain) / 3), 4)),
        blur=Blur(_sometimes(chances.blur * artefacts, (0.15, 0.8), streams("blur"))),
        sensor=sensor,
        second_hand_deg=6.0 * distractors.below(60),
        decoy_deg=distractors.uniform(0, 359.9),
        flat=flat,
    )


def _sometimes(chance: float, amounts: Span, stream: Stream) -> float:
    """Sample an amount with this chance, and otherwise return 0."""
    return stream.within(amounts) if chance and stream.chance(chance) else 0.0


def _sample_corners(reach: float, stream: Stream) -> tuple[Point, ...]:
    return tuple(
        (round(x + stream.uniform(-reach, reach), 4), round(y + stream.uniform(-reach, reach), 4))
        for x, y in Flat.corners
    )


def _sample_gain(artefacts: float, stream: Stream) -> Color:
    red, green, blue = (round(1 + artefacts * stream.uniform(-0.15, 0.12), 4) for _ in range(3))
    return red, green, blue


def _sample_shadows(chance: float, stream: Stream) -> tuple[Shadow, ...]:
    offset = (stream.uniform(-0.09, 0.09), stream.uniform(-0.09, 0.09))
    return tuple(
        Shadow(hand, offset, stream.uniform(0.12, 0.5)) for hand in range(_MOST_HANDS) if stream.chance(chance)
    )


def _sample_strokes(most: int, artefacts: float, stream: Stream) -> tuple[Stroke, ...]:
    count = round(stream.below(most + 1) * artefacts)
    return tuple(
        Stroke(
            start=(stream.uniform(0, 1), stream.uniform(0, 1)),
            end=(stream.uniform(0, 1), stream.uniform(0, 1)),
            width=round(stream.uniform(1, 8) / CANVAS_PX, 4),
            color=from_srgb(*any_color(stream)),
        )
        for _ in range(count)
    )


def _nearest_pose(corners: tuple[Point, ...]) -> Pose:
    """Return the pose of a distant camera that squeezes and rolls the dial as the warp does."""
    top_left, top_right, bottom_right, bottom_left = (complex(*corner) for corner in corners)
    top = top_right - top_left
    bottom = bottom_right - bottom_left
    left = bottom_left - top_left
    right = bottom_right - top_right
    across = (top + bottom) / 2
    down = (left + right) / 2
    # Any linear map of the plane is z -> similar * z + mirror * conj(z).
    similar = (across - 1j * down) / 2
    mirror = (across + 1j * down) / 2
    tilt = math.acos(max(0.0, (abs(similar) - abs(mirror)) / (abs(similar) + abs(mirror))))
    squeezed = (-mirror / similar) ** 0.5
    towards = squeezed / abs(squeezed) if squeezed else 1 + 0j
    # The camera stands on the side whose edge is the longer.
    if towards.real * (abs(right) - abs(left)) + towards.imag * (abs(bottom) - abs(top)) < 0:
        towards = -towards
    yaw = math.atan2(math.sin(tilt) * towards.real, math.cos(tilt))
    pitch = math.asin(-math.sin(tilt) * towards.imag)
    roll = math.atan2(similar.imag, similar.real)
    yaw_deg, pitch_deg, roll_deg = (round(math.degrees(angle), 2) + 0.0 for angle in (yaw, pitch, roll))
    return Pose(yaw_deg, pitch_deg, roll_deg, distance=1.0, focal_mm=0.0, offset_x=0.0, offset_y=0.0)
