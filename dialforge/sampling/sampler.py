"""Turn a recipe, an index and an attempt into a Spec."""

from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

from dialforge.common.fields import Weights, changed
from dialforge.common.streams import NamedStreams, ShortStream, Stream
from dialforge.config.catalog.catalog import Catalog
from dialforge.config.catalog.layout_room import radius_px_in
from dialforge.config.catalog.reserve import for_benchmark, for_training
from dialforge.config.ranges import AppearanceRanges
from dialforge.config.recipe.keys import Recipe
from dialforge.effects import EFFECTS
from dialforge.effects.effect import Situation
from dialforge.effects.stored import as_fields
from dialforge.instruments.readings import READING_KINDS
from dialforge.instruments.scale import Scale
from dialforge.questions.wording import Wording
from dialforge.sampling.appearance.lighting_rig import sample_light
from dialforge.sampling.appearance.pose import sample_framing, sample_pose
from dialforge.sampling.blanks import made_blank, sample_status
from dialforge.sampling.diffusion import with_diffusion
from dialforge.sampling.layout.calibration import CalibrationSampler
from dialforge.sampling.layout.layout_style import sample_laid_out
from dialforge.sampling.schedule import MAX_ATTEMPTS, RESTYLES, WINDOW_GROUPS, Schedule, Slot
from dialforge.sampling.state import sample_state
from dialforge.sampling.style.calibration import sample_conversion, sample_scale
from dialforge.sampling.style.decor import DecorSampler, sample_liquid, sample_wear
from dialforge.sampling.style.face import FaceSampler, sample_palette
from dialforge.sampling.style.housing import sample_housing, sample_setting
from dialforge.sampling.style.pointers import PointerSampler
from dialforge.spec.appearance import Appearance, Pose, Setting
from dialforge.spec.face import Face, Wear
from dialforge.spec.light import Light
from dialforge.spec.spec import Spec
from dialforge.spec.style import Housing, Style

_GOLDEN_RATIO = 0.6180339887498949
# Diffusion mostly fails by bad luck, so another seed comes before a milder look.
_SEEDS_A_STAGE = 4
_PHOTOS_A_GROUP = 12


class Group(NamedTuple):
    """One housing in one setting. Its rows share a few plates."""

    family: str
    housing: Housing
    setting: Setting
    ranges: AppearanceRanges  # the recipe's, narrowed to the setting's
    photographs: tuple[str, ...]
    radius_px: float  # how large its dial usually is in a picture, which limits how fine its print may be


class Sampler:
    """Samples the Specs of one recipe. Each factor has a stream of its own, so no factor can move another."""

    def __init__(self, recipe: Recipe, catalog: Catalog, is_benchmark: bool = False) -> None:
        self.recipe = recipe
        self._catalog = catalog
        self._is_benchmark = is_benchmark
        self.sections = (for_benchmark if is_benchmark else for_training)(catalog.sections)
        self.schedule = Schedule.for_recipe(recipe)
        self._tries_a_stage = _SEEDS_A_STAGE if recipe.traits.repaints else 1
        self.attempts = (MAX_ATTEMPTS + RESTYLES) * self._tries_a_stage
        self.group = lru_cache(8 * WINDOW_GROUPS)(self._sample_group)
        self._pose = lru_cache(64 * WINDOW_GROUPS)(self._sample_pose)
        self._light = lru_cache(64 * WINDOW_GROUPS)(self._sample_light)
        self._own_names = cache(self._find_own_names)
        # No recipe can give the benchmark's key, so none can have its housings or plates.
        benchmark_mark = (None,) if is_benchmark else ()
        self._key = (recipe.seed, recipe.name.casefold(), recipe.split, *benchmark_mark)

    def stream(self, *key: object) -> Stream:
        """Return this recipe's stream for one key."""
        return Stream(*self._key, *key)

    def named_streams(self, *key: object) -> NamedStreams:
        """Return the streams of one appearance's parts. Each has a name, so that no part can move another."""
        return partial(ShortStream, *self._key, *key)

    def stage(self, attempt: int) -> int:
        """Return how far an attempt is along the way to milder appearances."""
        return attempt // self._tries_a_stage

    def spec(self, index: int, attempt: int = 0) -> Spec:
        """Return the Spec of one attempt at one row."""
        slot = self.schedule.slot(index, self.stage(attempt))
        style = self.style(slot.group, index)
        state = self.state(style, index)
        style = self.last_resort(style, slot.group, index, attempt)
        spec = self.compose(index, state, style, self.appearance(slot, index, attempt))
        status = sample_status(self.recipe.blanks, self.stream("status", index)) if self.recipe.blanks else "ok"
        if status == "ok":
            return spec
        stream = self.stream("blank", index)
        return made_blank(spec, status, DecorSampler(self._faces(self.group(slot.group), stream, stream), None))

    def view_ease(self, slot: Slot) -> float:
        """Return how far a slot's range of views is narrowed towards the mildest one, from 0 to 1."""
        return slot.view_ease

    def last_resort(self, style: Style, group: int, index: int, attempt: int, twin: bool = False) -> Style:
        """Keep a style until every appearance has failed. Then sample new print and pointers for its housing."""
        if self.stage(attempt) < MAX_ATTEMPTS or self._is_benchmark:
            return style
        return self.style(group, index, "again", attempt, twin, twin=twin, scale=style.scale)

    def compose(self, index: int, state: float, style: Style, appearance: Appearance) -> Spec:
        """Join the three factors into a Spec for the recipe's engine. Quantities that are not asked get states too."""
        recipe = self.recipe
        others = self.other_states(style, index)
        spec = Spec(state, style, appearance, recipe.size, recipe.cycles.samples, other_states=others)
        return with_diffusion(spec, recipe.ctrlclock, self.sections) if recipe.traits.repaints else spec

    def other_states(self, style: Style, index: int) -> tuple[float, ...]:
        """Sample the state of each quantity that is not asked."""
        is_continuous = self.recipe.continuous
        return tuple(
            quantity.rule.sample_state(None, is_continuous or quantity.is_test, self.stream("other", index, number))
            for number, quantity in enumerate(style.quantities[1:])
        )

    def state(self, style: Style, index: int, retry: int = 0) -> float:
        """Sample a row's state. Only a swap set, which drops some states, ever needs a `retry`."""
        return sample_state(self.recipe, style.rule, index + retry, self.stream("state", index, retry))

    def style(self, group: int, index: int, *variant: object, twin: bool = False, scale: Scale | None = None) -> Style:
        """Sample the face and the pointers for a group's housing.

        A group's twin is another housing of its family, for pairs that vary the style. A given `scale` is kept, as
        are a layout's scales in all variants of one row's style.
        """
        key = (index, *variant)
        place = self.group(group, twin)
        housing = place.housing
        family = self.sections.families[place.family]
        wear = sample_wear(self.recipe.wear, self.stream("wear", *key)) if self.recipe.wear[1] else None
        if self.recipe.photo and (own := self._catalog.gauge):
            face = replace(own.face, wear=wear)
            return Style(family.instrument, place.family, housing, face, (own.needle,), own.hub, own.scale)

        stream = self.stream("style", *key)
        extras = self.stream("extras", *key)
        faces = self._faces(place, stream, extras)
        if family.layouts:
            return self._laid_out_style(group, index, place, faces, wear)
        if READING_KINDS[family.instrument].has_own_scale:
            face, scale = self._face_with_scale(place, faces, scale)
        else:
            face = faces.clock_face(faces.numeral_height())
        if housing.backing:
            face = replace(face, ground=housing.backing.color, grain=housing.backing)
        face = replace(DecorSampler(replace(faces, stream=extras), scale).decorate(face), wear=wear)
        movement = PointerSampler(
            family.pointers, faces.palette, housing, face, faces.radius_px, self.sections, stream, extras
        )
        pointers, hub = movement.needle() if scale else movement.hands()
        liquid = sample_liquid(extras) if housing.glass and extras.chance(family.housing.liquid) else None
        return Style(family.instrument, place.family, housing, face, pointers, hub, scale, liquid, family.rule)

    def _laid_out_style(self, group: int, index: int, place: Group, faces: FaceSampler, wear: Wear | None) -> Style:
        family = self.sections.families[place.family]
        # A twin takes its scales from the group's own housing.
        radius_px = self.group(group).radius_px
        stream = self.stream("calibration", index)
        layout, calibrated = CalibrationSampler(family, self.recipe.scale, radius_px, self.sections, stream).sample()
        face, quantities, pointers, hub = sample_laid_out(family, place.housing, layout, calibrated, faces)
        scale = quantities[0].dials[0].scale
        face = replace(DecorSampler(replace(faces, stream=faces.extras), scale).decorate(face), wear=wear)
        return Style(family.instrument, place.family, place.housing, face, pointers, hub, scale, layout=quantities)

    def _face_with_scale(self, group: Group, faces: FaceSampler, given: Scale | None) -> tuple[Face, Scale]:
        family = self.sections.families[group.family]
        numeral_height = faces.numeral_height()
        # A scale is sampled even if one is given, so that the numbers after it stay as they are.
        scale, titles = sample_scale(
            family, self.recipe.scale, numeral_height, faces.radius_px, self.sections, faces.stream, faces.extras
        )
        if given:
            scale = given
            titles = ()
        second_scale = sample_conversion(scale, family, self.sections, faces.extras)
        if not (given or self.recipe.scale.unit):
            scale, second_scale = faces.text.in_script(scale, second_scale)
        return faces.gauge_face(numeral_height, scale, second_scale, titles, group.housing.opening), scale

    def _faces(self, group: Group, stream: Stream, extras: Stream) -> FaceSampler:
        model = self.sections.families[group.family].face
        if self.recipe.appearance.mirrored == 1:
            # Only numerals tell that a clock is mirrored.
            shown = {system: weight for system, weight in model.numerals.items() if system != "none"}
            model = changed(model, numerals=shown or {"arabic": 1.0})
        palette = sample_palette(model, group.housing.backing, self.sections, stream)
        script = self.sections.scripts[extras.weighted(model.scripts)] if model.scripts else None
        return FaceSampler(model, palette, group.radius_px, self.sections, stream, extras, script)

    def appearance(self, slot: Slot, *key: object, light_view: int | None = None, twin: bool = False) -> Appearance:
        """Sample how a row is photographed. A member of a pair may take its light from another view than its pose."""
        group = self.group(slot.group, twin)
        # A twin is seen as its group is, whatever its own setting.
        ranges = self.group(slot.group).ranges
        has_glass = bool(group.housing.glass)
        pose = self._pose(slot.group, slot.view, slot.view_ease)
        light = self._light(slot.group, slot.view if light_view is None else light_view, slot.view_ease, has_glass)
        situation = Situation(
            ease=slot.frame_ease,
            has_glass=has_glass,
            is_jpeg=self.recipe.image_format == "jpeg",
            backdrops=self.sections.settings[group.setting.name].beyond,
            photographs=group.photographs,
        )
        streams = self.named_streams(*key)
        effects = {effect: effect.sample(ranges, situation, streams(effect.name)) for effect in EFFECTS}
        second_hand_deg, decoy_deg = self.distractors(group.family, streams("distractors"))
        return Appearance(
            setting=group.setting,
            pose=pose,
            light=light,
            framing=sample_framing(ranges, pose, streams("framing")),
            second_hand_deg=second_hand_deg,
            decoy_deg=decoy_deg,
            **as_fields(effects),
        )

    def distractors(self, family: str, stream: Stream) -> tuple[float, float]:
        """Sample the angles of a second hand and of a decoy."""
        pointers = self.sections.families[family].pointers
        second_hand_deg = 6.0 * stream.below(60)
        return second_hand_deg, stream.uniform(0, 360) if pointers.decoy or pointers.drag else 0.0

    def wording(self, *key: object) -> Wording:
        """Choose the language and the voice in which a row asks and explains."""
        recipe = self.recipe
        stream = self.stream("wording", *key)
        voice_share = stream.unit()
        name = stream.weighted(recipe.languages)
        voices = self.sections.voices(name)
        return Wording(
            name,
            self.sections.languages[name],
            voice=voices[int(voice_share * len(voices))],
            variant=stream.unit(),
            own_prompt=recipe.own_prompt(name),
            may_decline=recipe.has_blanks,
            own_names=self._own_names(name),
        )

    def _find_own_names(self, language: str) -> dict[str, str]:
        """Return what the layouts of the recipe's families call their quantities in a language."""
        layouts = (layout for name in self.recipe.families or () for layout in self.sections.families[name].layouts)
        quantities = (quantity for layout in layouts for quantity in layout.quantities)
        return {quantity.name: quantity.called[language] for quantity in quantities if language in quantity.called}

    def _sample_group(self, group: int, twin: bool = False) -> Group:
        name = self.in_turn(self.recipe.families or {}, "family", group)
        family = self.sections.families[name]
        housing = sample_housing(family, self.sections, self.stream("twin" if twin else "housing", group))
        setting = sample_setting(family, housing, self.sections, self.stream("setting", group))
        ranges = self.recipe.appearance
        # The benchmark's conditions are the same for every family.
        if not self._is_benchmark:
            ranges = ranges.narrowed_to(self.sections.settings[setting.name].view, except_for=self.recipe.sweep)
        radius_px = radius_px_in(housing.opening, min(self.recipe.size))
        return Group(name, housing, setting, ranges, self._photographs_of(group), radius_px)

    def _photographs_of(self, group: int) -> tuple[str, ...]:
        """Return a few of the user's backgrounds. A group keeps to them, so each is opened once for many frames."""
        files = self._catalog.backgrounds
        first = group * _PHOTOS_A_GROUP
        return tuple(files[place % len(files)] for place in range(first, first + _PHOTOS_A_GROUP)) if files else ()

    def in_turn(self, weights: Weights, key: str, group: int) -> str:
        """Choose by a low-discrepancy sequence, so that even a run of a few groups follows the recipe's weights."""
        remaining = (self.stream(key).unit() + group * _GOLDEN_RATIO) % 1 * sum(weights.values())
        for name, weight in weights.items():
            remaining -= weight
            if remaining < 0:
                return name
        return next(reversed(weights))

    def _sample_pose(self, group: int, view: int, ease: float) -> Pose:
        return sample_pose(self.group(group).ranges, ease, self.stream("pose", group, view))

    def _sample_light(self, group: int, view: int, ease: float, has_glass: bool) -> Light:
        return sample_light(
            self.group(group).ranges, ease, has_glass, self.sections, self.named_streams("plate", group, view)
        )
