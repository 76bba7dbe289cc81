"""Specs for SynClock, which has no plates: every row draws all of its factors afresh."""

from dialforge.dial.scale import Scale
from dialforge.sampling.appearance import Appearance
from dialforge.sampling.draw_flat_look import draw_flat_look
from dialforge.sampling.draw_flat_style import draw_flat_style
from dialforge.sampling.sampler import Sampler
from dialforge.sampling.schedule import Slot
from dialforge.sampling.style import Style


class FlatSampler(Sampler):
    def style(self, group: int, *key: object, twin: bool = False, scale: Scale | None = None) -> Style:
        return draw_flat_style(self.recipe.synclock, self.stream("style", *key))

    def appearance(self, slot: Slot, *key: object, light_view: int | None = None, twin: bool = False) -> Appearance:
        return draw_flat_look(self.recipe, slot.frame_ease, self.stream("pose", *key), self.stream("camera", *key))
