"""Turn a recipe that has `scenery`, an index and an attempt into the Spec of a whole scene."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from dialforge.config.catalog.catalog import Catalog
from dialforge.config.catalog.layout_room import radius_px_in
from dialforge.config.places import PLACES
from dialforge.config.recipe.checks import usable_places
from dialforge.config.recipe.keys import Recipe
from dialforge.config.recipe.scenery import families_by_mount
from dialforge.effects import EFFECTS
from dialforge.effects.effect import Situation
from dialforge.effects.film import FilmEffect
from dialforge.effects.stored import as_fields
from dialforge.sampling.appearance.lighting_rig import sample_light
from dialforge.sampling.sampler import Group, Sampler
from dialforge.sampling.scenes import arrangement
from dialforge.sampling.scenes.views import Place, from_elsewhere, sample_place
from dialforge.sampling.schedule import WINDOW_GROUPS
from dialforge.sampling.state import sample_state
from dialforge.spec.appearance import Appearance, Framing, Setting
from dialforge.spec.place import Shot, View
from dialforge.spec.spec import Neighbour, Spec

# Each instrument of a place is a group of its own to the `Sampler`, and each one of a picture is a row of its own.
_MOST_LAYERS = 64
_ATTEMPTS = 3
_EMPTY_CHANCE = 1 / 12
_FULL_CHANCE = 0.55  # that a picture has as many instruments as its place is meant for
_LEAST_PRINT_SIDE_PX = 160  # a tiny dial has the print of a close-up of this size
_FILM = FilmEffect()


class Variation(NamedTuple):
    """How a member of a pair differs from its anchor. The anchor has 0 for both."""

    pose: int = 0
    light: int = 0


_ANCHOR = Variation()


class SceneSampler(Sampler):
    """Samples whole scenes. A group is one place, and its rows differ in their crops, layers, faces and effects."""

    def __init__(self, recipe: Recipe, catalog: Catalog, is_benchmark: bool, may_be_empty: bool) -> None:
        super().__init__(recipe, catalog, is_benchmark)
        assert recipe.scenery and recipe.families
        self.attempts = _ATTEMPTS
        self._keys = recipe.scenery
        self._may_be_empty = may_be_empty
        self._places = usable_places(recipe, catalog)
        self._families = families_by_mount(self._places, recipe.families, catalog.sections.families)
        self._place = lru_cache(3 * WINDOW_GROUPS)(self._sample_place)
        self._view = lru_cache(6 * WINDOW_GROUPS)(self._sample_view)
        self._pose_of = lru_cache(256)(arrangement.pose_of)

    def spec(self, index: int, attempt: int = 0, variation: Variation = _ANCHOR) -> Spec:
        """Return the Spec of one attempt at one row. All attempts have the same instruments, in the same states."""
        slot = self.schedule.slot(index, attempt)
        place = self._place(slot.group)
        view = self._view(slot.group, variation)
        framing, instruments = self._arrange(place, index)
        props = arrangement.choose_props(view, instruments, self.stream("props", index))
        asked = instruments[0] if instruments else None
        if asked is not None and (attempt or variation.pose):
            stream = self.stream("crop", index, attempt, variation.pose)
            framing = arrangement.sample_crop(view, len(instruments), stream, asked)

        traits = PLACES[view.place]
        is_jpeg = self.recipe.image_format == "jpeg"
        situation = Situation(slot.frame_ease, True, is_jpeg, traits.backdrops, self._photographs_of(slot.group))
        streams = self.named_streams(index, attempt, *variation)
        effects = {effect: effect.sample(place.ranges, situation, streams(effect.name)) for effect in EFFECTS}
        # A picture without an instrument still has a style, which says what its question asks for.
        first, *neighbours = (
            self._instrument(view, slot.group, layer, index, situation, variation.light) for layer in instruments or [0]
        )
        stream = self.stream("shot", index)
        tints = arrangement.sample_tints(traits.tint, stream)
        aperture = stream.uniform(0, traits.aperture) if stream.chance(self._keys.depth_of_field) else 0.0
        focus = round(arrangement.place_layers(view, framing)[first.layer].distance, 3)
        look = Appearance(
            setting=Setting(view.place, ()),
            pose=first.pose,
            light=view.light,
            framing=framing,
            second_hand_deg=first.second_hand_deg,
            decoy_deg=first.decoy_deg,
            shot=Shot(view, asked, props, tints, focus, aperture),
            **as_fields(effects),
        )
        look = replace(look, film=first.film)
        spec = Spec(first.states[0], first.style, look, view.size, view.samples, other_states=first.states[1:])
        if asked is None:
            return replace(spec, style=replace(spec.style, pointers=()), status="no_dial")
        return replace(spec, neighbours=tuple(sorted(neighbours, key=lambda one: one.layer)))

    def restyled(self, spec: Spec, index: int, member: int) -> Spec:
        """Return a Spec whose asked instrument has other print and pointers, in the same housing and on one scale."""
        group, _ = self.schedule.place(index)
        layer = spec.layers[0]
        style = self.style(group * _MOST_LAYERS + layer, index * _MOST_LAYERS + layer, member, scale=spec.style.scale)
        return replace(spec, style=style)

    def _arrange(self, place: Place, index: int) -> tuple[Framing, list[int]]:
        """Choose a row's crop and its instruments, of which the first is asked about."""
        stream = self.stream("arrangement", index)
        fewest, most = self._keys.instruments
        is_empty = stream.chance(_EMPTY_CHANCE) and not fewest and self._may_be_empty
        fewest = min(max(1, int(fewest)), place.instruments)
        count = (
            place.instruments if stream.chance(_FULL_CHANCE) else fewest + stream.below(place.instruments - fewest + 1)
        )
        framing = arrangement.sample_crop(place.view, fewest, stream)
        if is_empty or not most:
            return framing, []
        return framing, arrangement.choose_instruments(place.view, framing, count, stream)

    def _instrument(
        self, view: View, group: int, layer: int, index: int, situation: Situation, light: int
    ) -> Neighbour:
        """Sample all that belongs to one instrument of a picture."""
        own_index = index * _MOST_LAYERS + layer
        style = self.style(group * _MOST_LAYERS + layer, own_index)
        state = sample_state(self.recipe, style.rule, index, self.stream("state", own_index))
        streams = self.named_streams("instrument", own_index)
        glass_situation = situation._replace(has_glass=bool(style.housing.glass))
        return Neighbour(
            layer,
            (state, *self.other_states(style, own_index)),
            style,
            self._pose_of(view, layer),
            *self.distractors(style.family, streams("distractors")),
            film=_FILM.sample(self.recipe.appearance, glass_situation, streams(f"film {light}")),
        )

    def _sample_place(self, group: int) -> Place:
        name = self.in_turn(self._places, "place", group)
        return sample_place(name, self._families[name], self.recipe, self.sections, self.named_streams("place", group))

    def _sample_view(self, group: int, variation: Variation) -> View:
        place = self._place(group)
        view = place.view
        if variation.pose:
            view = replace(view, viewpoint=from_elsewhere(place, self.stream("pose", group, variation.pose)))
        if variation.light:
            streams = self.named_streams("light", group, variation.light)
            view = replace(view, light=sample_light(place.ranges, 0.0, True, self.sections, streams))
        return view

    def _sample_group(self, group: int, twin: bool = False) -> Group:
        """Return one instrument of a place."""
        number, layer = divmod(group, _MOST_LAYERS)
        view, _, ranges = self._place(number)
        one = view.instrument(layer)
        radius_px = (
            one.mount.radius * view.viewpoint.focal_px / arrangement.place_layers(view, Framing())[layer].distance
        )
        least_side_px = max(_LEAST_PRINT_SIDE_PX, self.sections.families[one.family].least_side_px)
        radius_px = max(0.9 * radius_px, radius_px_in(one.housing.opening, least_side_px))
        return Group(one.family, one.housing, Setting(view.place, ()), ranges, (), radius_px)
