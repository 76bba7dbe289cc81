"""Pair plans: Specs that differ in the chosen factors and in nothing else."""

import math
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from dialforge.common.errors import InputError
from dialforge.common.streams import Stream
from dialforge.config.recipe.keys import NegativeLook
from dialforge.effects import EFFECTS
from dialforge.effects.stored import effects_in, with_effects
from dialforge.instruments.rules.clock_rule import CLOSEST_SWAP
from dialforge.sampling.sampler import Sampler
from dialforge.sampling.schedule import PairSchedule, Slot
from dialforge.spec.appearance import Appearance
from dialforge.spec.spec import Spec
from dialforge.spec.style import Style

ROLES: dict[str, tuple[str, ...]] = {
    "same-state": ("anchor", "positive"),
    "neighbor": ("anchor", "negative"),
    "triplet": ("anchor", "positive", "negative"),
}
_MARGIN_REACH = 0.05  # the gap, as a share of the scale, at which the margin has made 63% of its rise
_MOST_SWAP_TRIES = 500


class Negative(NamedTuple):
    """The member of a pair or a triplet that shows another state."""

    state: float
    gap: float  # from the anchor's state
    margin: float  # that a triplet loss should keep between it and the positive
    look: NegativeLook  # whose appearance it has
    is_swap: bool  # its state is the anchor's, misread


def swap_spec(sampler: Sampler, index: int, attempt: int) -> tuple[Spec, int]:
    """Return a Spec whose misreading is plainly wrong, and how many states were dropped before it."""
    spec = sampler.spec(index, attempt)
    for dropped in range(_MOST_SWAP_TRIES):
        state = sampler.state(spec.style, index, dropped) if dropped else spec.state
        if spec.style.rule.misreading(state) is not None:
            return replace(spec, state=state), dropped
    raise InputError(f"states: each of these times is within {CLOSEST_SWAP} minutes of its swap. List others.")


class PairSampler:
    """Samples the members of one kind of pair, or of a triplet."""

    def __init__(self, sampler: Sampler, kind: str) -> None:
        self.sampler = sampler
        self.kind = kind
        self.settings = sampler.recipe.pairs
        self._varies_style = "style" in self.settings.vary and kind != "neighbor"
        self._style = lru_cache(256)(self._sample_style)
        if kind != "neighbor":
            looks = 3 if kind == "triplet" and "fresh" in self.settings.negative_look else 2
            self._plan_plates(looks, housings=2 if self._varies_style else 1)

    def _plan_plates(self, looks: int, housings: int) -> None:
        """Share the recipe's plates out among members that have so many looks, in so many housings."""
        self._schedule = PairSchedule.of(self.sampler.recipe.plates, looks, housings)

    def specs(self, index: int, attempt: int) -> tuple[Spec, ...]:
        """Return the members of one row, in the order of `ROLES`."""
        if self.kind == "neighbor":
            anchor = self.sampler.spec(index, attempt)
            return anchor, replace(anchor, state=self.negative(index, anchor).state)
        anchor = self._member(index, attempt, 0, None)
        positive = self._member(index, attempt, 1, anchor)
        if self.kind == "same-state":
            return anchor, positive
        negative = self.negative(index, anchor)
        if negative.look == "fresh":
            lookalike = self._member(index, attempt, 2, anchor)
        else:
            lookalike = anchor if negative.look == "anchor" else positive
        return anchor, positive, replace(lookalike, state=negative.state)

    def slot(self, index: int, attempt: int) -> Slot:
        """Return the anchor's slot. The other members' slots are as mild as it is."""
        stage = self.sampler.stage(attempt)
        if self.kind == "neighbor":
            return self.sampler.schedule.slot(index, stage)
        slot, _ = self._schedule.slot(index, stage, member=0)
        return slot

    def negative(self, index: int, anchor: Spec) -> Negative:
        """Sample a row's negative. It depends on the anchor's state and scale alone, so all attempts share it."""
        stream = self.sampler.stream("negative", index)
        rule = anchor.style.rule
        is_triplet = self.kind == "triplet"
        look = stream.weighted(self.settings.negative_look) if is_triplet else "anchor"
        wants_swap = stream.chance(self.settings.swapped) and is_triplet
        misread = rule.misreading(anchor.state) if wants_swap else None
        if misread is None:
            state = rule.neighbour(anchor.state, partial(self._sample_steps, stream), stream)
        else:
            state = misread
        gap = rule.distance(anchor.state, state)
        least, most = self.settings.margin
        margin = least + (most - least) * -math.expm1(-rule.separation(anchor.state, state) / _MARGIN_REACH)
        return Negative(state, gap, round(margin, 4), look, is_swap=misread is not None)

    def _sample_steps(self, stream: Stream, room: int) -> int:
        """Choose a gap log-uniformly: one of k steps has a chance in proportion to log(1 + 1/k)."""
        fewest, most = (min(room, math.ceil(end)) for end in self.settings.gap_steps)
        return min(most, int(fewest * ((most + 1) / fewest) ** stream.unit()))

    def _sample_style(self, group: int, index: int, member: int) -> Style:
        if not member:
            return self.sampler.style(group, index)
        return self.sampler.style(group, index, member, twin=True, scale=self._style(group, index, 0).scale)

    def _member(self, index: int, attempt: int, member: int, anchor: Spec | None) -> Spec:
        """Sample the anchor, or another member that shares the anchor's state and its unvaried factors."""
        sampler = self.sampler
        slot, shared_view = self._schedule.slot(index, sampler.stage(attempt), member)
        twin = self._varies_style and member > 0
        style = self._style(slot.group, index, member if twin else 0)
        style = sampler.last_resort(style, slot.group, index, attempt, twin)
        pose_view = slot.view if "pose" in self.settings.vary else shared_view
        light_view = slot.view if "light" in self.settings.vary else shared_view
        look = sampler.appearance(
            slot._replace(view=pose_view), index, attempt, member, light_view=light_view, twin=twin
        )
        if anchor is None:
            return sampler.compose(index, sampler.state(style, index), style, look)
        return sampler.compose(index, anchor.state, style, self._keep_unvaried(look, anchor.appearance))

    def _keep_unvaried(self, look: Appearance, anchor: Appearance) -> Appearance:
        """Give a member its anchor's look in all that belongs to a factor which the pair does not vary."""
        vary = self.settings.vary
        if "pose" in vary and "light" in vary:
            return look
        if look.flat:
            posed = look if "pose" in vary else anchor
            lit = look if "light" in vary else anchor
            assert posed.flat and lit.flat
            look = replace(look, pose=posed.pose, flat=replace(lit.flat, corners=posed.flat.corners))
        if "pose" not in vary:
            look = replace(look, framing=anchor.framing)
        own = effects_in(look)
        anchors = effects_in(anchor)
        shared = {
            effect: effect.shared(anchors.get(effect), own.get(effect))
            for effect in EFFECTS
            if effect.follows not in vary
        }
        return with_effects(look, own | shared)
