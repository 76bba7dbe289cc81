"""Obstacles: a cable, a finger or a tag between the camera and the dial."""

from typing import NamedTuple

from dialforge.art.colors import shade
from dialforge.common.fields import Chance, Model, Span
from dialforge.common.streams import Stream
from dialforge.effects.easing import happens, mostly_low
from dialforge.effects.effect import Effect, LightCanvas, Situation
from dialforge.spec.appearance import Obstacle, ObstacleKind
from dialforge.spec.material import Color

_DARK = (0.012, 0.012, 0.014)
_GREY = (0.2, 0.2, 0.21)
_PAPER = (0.7, 0.68, 0.6)
_SKINS = ((0.55, 0.32, 0.22), (0.3, 0.15, 0.08), (0.1, 0.05, 0.03))


class _Ranges(NamedTuple):
    distance: Span  # from the dial's middle
    width: Span
    colors: tuple[Color, ...]
    most_blur: float = 0.05


_KINDS: dict[ObstacleKind, _Ranges] = {
    "bar": _Ranges((0.3, 1.1), (0.06, 0.3), (_DARK, _GREY, (0.25, 0.1, 0.04))),
    "cable": _Ranges((0.15, 1.0), (0.012, 0.05), (_DARK, _DARK, _GREY, (0.4, 0.02, 0.02))),
    "branch": _Ranges((0.5, 1.2), (0.02, 0.06), ((0.05, 0.035, 0.02), _DARK)),
    "finger": _Ranges((0.6, 1.0), (0.25, 0.4), _SKINS),
    "tag": _Ranges((0.45, 1.0), (0.25, 0.5), (_PAPER, (0.75, 0.6, 0.05), (0.1, 0.35, 0.15)), most_blur=0.01),
    "sheet": _Ranges((0, 0.2), (1.5, 1.9), (_PAPER, _GREY, (0.3, 0.2, 0.1)), most_blur=0.01),
}
# A sheet covers the whole dial, so only rows that are meant to be unreadable have one.
_PARTIAL_KINDS = [kind for kind in _KINDS if kind != "sheet"]
Obstacles = tuple[Obstacle, ...]


class ObstaclesKeys(Model):
    occlusion: Chance = 0


class ObstaclesEffect(Effect[ObstaclesKeys, Obstacles]):
    name = "obstacles"
    keys = ObstaclesKeys
    data = Obstacles
    follows = "pose"
    survives_repainting = False

    def sample(self, keys: ObstaclesKeys, situation: Situation, stream: Stream) -> Obstacles | None:
        if not (keys.occlusion and happens(keys.occlusion, situation.ease, stream)):
            return None
        return (sample_obstacle(stream.pick(_PARTIAL_KINDS), situation.ease, stream),)

    def paint_light(self, data: Obstacles, canvas: LightCanvas) -> None:
        from dialforge.art.scene.foreground import paint_obstacle

        with canvas.in_front() as sheet:
            for obstacle in data:
                paint_obstacle(sheet, obstacle)


def sample_obstacle(kind: ObstacleKind, ease: float, stream: Stream) -> Obstacle:
    """Sample one obstacle. Easing moves it to the rim."""
    ranges = _KINDS[kind]
    near, far = ranges.distance
    return Obstacle(
        kind=kind,
        distance=stream.uniform(near + (far - near) * ease, far),
        turn_deg=stream.uniform(0, 360),
        width=stream.within(ranges.width),
        color=shade(stream.pick(ranges.colors), stream.uniform(0.6, 1.2)),
        blur=mostly_low((0.002, ranges.most_blur), stream),
        seed=stream.below(1_000_000),
    )
