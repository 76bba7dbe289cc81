"""From a recipe, an index and an attempt to a Spec."""

from functools import lru_cache
from typing import NamedTuple

from dialforge.sampling.appearance import Appearance, Light, Pose, Setting
from dialforge.sampling.asset_models import WordingModel
from dialforge.sampling.catalog import Catalog
from dialforge.sampling.draw_appearance import draw_blur, draw_framing, draw_grade, draw_light, draw_pose, draw_sensor
from dialforge.sampling.draw_face import FaceDraw
from dialforge.sampling.draw_housing import draw_housing, draw_setting
from dialforge.sampling.draw_pointers import PointerDraw
from dialforge.sampling.draw_scale import draw_scale
from dialforge.sampling.draw_state import draw_state
from dialforge.sampling.recipe import Recipe
from dialforge.sampling.schedule import WINDOW_GROUPS, Schedule, Slot
from dialforge.sampling.spec import Spec
from dialforge.sampling.stream import Stream
from dialforge.sampling.style import Housing, Style

# The dial's usual radius, as a share of the frame's shorter side.
_USUAL_RADIUS = 0.32
_GOLDEN_RATIO = 0.6180339887498949


class Group(NamedTuple):
    family: str
    housing: Housing
    setting: Setting


class Sampler:
    """Each factor has a stream of its own, so changing how one is drawn leaves the others as they were."""

    def __init__(self, recipe: Recipe, catalog: Catalog) -> None:
        self.recipe = recipe
        self.sections = catalog.sections
        self.schedule = Schedule.of(recipe.plates)
        self.group = lru_cache(8 * WINDOW_GROUPS)(self._draw_group)
        self._view = lru_cache(32 * WINDOW_GROUPS)(self._draw_view)

    def stream(self, *key: object) -> Stream:
        return Stream(self.recipe.seed, self.recipe.name.casefold(), self.recipe.split, *key)

    def spec(self, index: int, attempt: int = 0) -> Spec:
        slot = self.schedule.slot(index, attempt)
        style = self.style(slot.group, index)
        return self.compose(self.state(style, index), style, self.appearance(slot, index, attempt))

    def compose(self, state: float, style: Style, appearance: Appearance) -> Spec:
        return Spec(state, style, appearance, self.recipe.size, self.recipe.cycles.samples)

    def state(self, style: Style, *key: object) -> float:
        return draw_state(self.recipe, style.scale, self.stream("state", *key))

    def style(self, group: int, *key: object) -> Style:
        name, housing, _ = self.group(group)
        family, sections, stream = self.sections.families[name], self.sections, self.stream("style", *key)
        radius_px = _USUAL_RADIUS * min(self.recipe.size)
        palette = sections.palettes[stream.weighted(family.face.palettes)]
        faces = FaceDraw(family.face, palette, radius_px, sections, stream)
        numeral_height = faces.numeral_height()
        scale = None
        if family.instrument == "clock":
            face = faces.clock_face(numeral_height)
        else:
            scale, titles = draw_scale(family, self.recipe.scale, numeral_height, radius_px, sections, stream)
            face = faces.gauge_face(numeral_height, scale, titles, housing.opening)
        draw = PointerDraw(family.pointers, palette, housing, face, radius_px, sections, stream)
        pointers, hub = draw.needle() if scale else draw.hands()
        return Style(family.instrument, name, housing, face, pointers, hub, scale)

    def appearance(self, slot: Slot, *key: object) -> Appearance:
        ranges, ease = self.recipe.appearance, slot.frame_ease
        pose, light = self._view(slot.group, slot.view, slot.view_ease)
        camera = self.stream("camera", *key)
        return Appearance(
            setting=self.group(slot.group).setting,
            pose=pose,
            light=light,
            framing=draw_framing(ranges, pose, camera),
            grade=draw_grade(ranges, ease, camera),
            blur=draw_blur(ranges, ease, camera),
            sensor=draw_sensor(ranges, ease, self.recipe.image_format, camera),
            second_hand_deg=6.0 * camera.below(60),
        )

    def wording(self, *key: object) -> WordingModel:
        return self.stream("wording", *key).pick(list(self.sections.wordings.values()))

    def _draw_group(self, group: int) -> Group:
        name = self._family_of(group)
        family = self.sections.families[name]
        housing = draw_housing(family, self.sections, self.stream("housing", group))
        return Group(name, housing, draw_setting(family, housing, self.sections, self.stream("setting", group)))

    def _family_of(self, group: int) -> str:
        """A low-discrepancy sequence, so that even a run of a few groups follows the recipe's weights."""
        weights = self.recipe.families or {}
        remaining = (self.stream("family").unit() + group * _GOLDEN_RATIO) % 1 * sum(weights.values())
        for name, weight in weights.items():
            remaining -= weight
            if remaining < 0:
                return name
        return next(reversed(weights))

    def _draw_view(self, group: int, view: int, ease: float) -> tuple[Pose, Light]:
        ranges, has_glass = self.recipe.appearance, self.group(group).housing.glass is not None
        pose = draw_pose(ranges, ease, self.stream("pose", group, view))
        return pose, draw_light(ranges, ease, has_glass, self.sections, self.stream("light", group, view))
