"""Pair plans for whole scenes. All members of a row show one place, with the same layers."""

from dataclasses import replace
from functools import partial

from dialforge.common.errors import InputError
from dialforge.sampling.pairs import PairSampler
from dialforge.sampling.scenes.scene_sampler import SceneSampler, Variation
from dialforge.sampling.schedule import Slot
from dialforge.spec.spec import Spec


class ScenePairSampler(PairSampler):
    """Samples the members of one kind of pair, or of a triplet, of whole scenes."""

    sampler: SceneSampler

    def __init__(self, sampler: SceneSampler, kind: str) -> None:
        super().__init__(sampler, kind)
        scenery = sampler.recipe.scenery
        assert scenery
        if "neighbor" in self.settings.vary and kind != "neighbor" and scenery.instruments[0] < 2:
            raise InputError(
                "pairs.vary: to vary a neighbor, each scene needs one. Set scenery.instruments to [2, 12]."
            )

    def _plan_plates(self, looks: int, housings: int) -> None:
        schedule = self.sampler.schedule
        if schedule.groups and {"pose", "light"} & set(self.settings.vary):
            if schedule.groups < looks:
                raise InputError(f"plates.limit: these pairs need at least {looks} plates, not {schedule.groups}.")
            self.sampler.schedule = replace(schedule, groups=schedule.groups // looks)

    def slot(self, index: int, attempt: int) -> Slot:
        return self.sampler.schedule.slot(index, attempt)

    def _member(self, index: int, attempt: int, member: int, anchor: Spec | None) -> Spec:
        if anchor is None:
            return self.sampler.spec(index, attempt)
        vary = self.settings.vary
        spec = anchor
        if "pose" in vary or "light" in vary:
            spec = self.sampler.spec(index, attempt, Variation(member * ("pose" in vary), member * ("light" in vary)))
            spec = replace(spec, appearance=self._keep_unvaried(spec.appearance, anchor.appearance))
        if "style" in vary:
            spec = self.sampler.restyled(spec, index, member)
        return self._with_a_neighbour_changed(spec, index, member) if "neighbor" in vary else spec

    def _with_a_neighbour_changed(self, spec: Spec, index: int, member: int) -> Spec:
        if not spec.neighbours:
            raise InputError(f"Row {index} has no room for a neighbor to vary. Lower scenery.dial_size.")
        stream = self.sampler.stream("neighbour", index, member)
        chosen = stream.pick(spec.neighbours)
        state, *other_states = chosen.states
        state = chosen.style.rule.neighbour(state, partial(self._sample_steps, stream), stream)
        moved = replace(chosen, states=(state, *other_states))
        return replace(spec, neighbours=tuple(moved if one is chosen else one for one in spec.neighbours))
