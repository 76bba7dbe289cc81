"""Specs for SynClock, which has no plates: every row samples all of its factors afresh."""

from dialforge.instruments.scale import Scale
from dialforge.sampling.flat.flat_appearance import sample_flat_look
from dialforge.sampling.flat.flat_style import sample_flat_style
from dialforge.sampling.sampler import Sampler
from dialforge.sampling.schedule import Slot
from dialforge.spec.appearance import Appearance
from dialforge.spec.style import Style


class FlatSampler(Sampler):
    """Samples Specs for an engine that draws in 2D."""

    def style(self, group: int, index: int, *variant: object, twin: bool = False, scale: Scale | None = None) -> Style:
        return sample_flat_style(self.recipe.synclock, self.stream("style", index, *variant))

    def appearance(self, slot: Slot, *key: object, light_view: int | None = None, twin: bool = False) -> Appearance:
        return sample_flat_look(self.recipe, slot.frame_ease, self.named_streams(*key))

    def view_ease(self, slot: Slot) -> float:
        return slot.frame_ease
