"""Checks that need more than one key of a recipe, so that a run fails before it starts rather than at some row."""

import math
from itertools import product
from typing import NamedTuple

from dialforge.answers.tasks import READ, TASKS
from dialforge.common.errors import suggest
from dialforge.common.fields import Weights, changed
from dialforge.config.catalog.catalog import Catalog
from dialforge.config.catalog.family_models import FamilyModel
from dialforge.config.places import PHOTO, PLACES
from dialforge.config.ranges import DISTANCE_LIMITS, FlatKeys
from dialforge.config.recipe.keys import ANY_INSTRUMENT, MAX_COUNT, Blanks, Recipe, ScaleChoice
from dialforge.config.recipe.layout_checks import layout_problem
from dialforge.config.recipe.question_keys import ANY_LANGUAGE
from dialforge.config.recipe.scenery import families_by_mount
from dialforge.config.recipe.sweep import combination_count, keys_behind, plates_a_housing
from dialforge.effects import EFFECTS
from dialforge.instruments.readings import READING_KINDS
from dialforge.instruments.rules import RULES
from dialforge.questions.task import open_task

SMALLEST_GAUGE_PX = 96
_FLAT_KEYS = tuple(FlatKeys.model_fields)
_EFFECT_KEYS = tuple(key for effect in EFFECTS for key in effect.keys.model_fields)
_LOST_IN_REPAINTING = (
    "artefacts",
    *(key for effect in EFFECTS if not effect.survives_repainting for key in effect.keys.model_fields),
)
_KEYS_THAT_NEED_A_SCENE = ("fonts", "hdris", "backgrounds", "photo", "wear", "blanks")


class Conflict(NamedTuple):
    """The key at fault, and what is wrong with it."""

    key: str
    problem: str


def find_unused_appearance(recipe: Recipe) -> Conflict | None:
    """Find an appearance key that the recipe sets and its engine would ignore."""
    return _first_unused(recipe, recipe.appearance.model_fields_set)


def _first_unused(recipe: Recipe, keys: set[str]) -> Conflict | None:
    traits = recipe.traits
    for key in sorted(keys - {"jpeg_quality"}):
        if traits.repaints and key in _LOST_IN_REPAINTING:
            return Conflict(key, f"{recipe.engine} repaints a sharp drawing. Remove it, or ask for it in the prompts.")
        if traits.is_flat and key not in _FLAT_KEYS:
            return Conflict(key, "a flat drawing has no camera or light. Use appearance.warp and appearance.artefacts.")
        if not traits.paints_effects and key in _EFFECT_KEYS:
            return Conflict(key, f"{recipe.drawn_by} paints no effects. Remove it, or use plates or cycles.")
        if not traits.is_flat and key in _FLAT_KEYS:
            problem = f"only flat drawings have it, and this recipe's are made by '{recipe.drawn_by}'. Remove it."
            return Conflict(key, problem)
    return None


def find_sweep_conflict(recipe: Recipe) -> Conflict | None:
    """Find what keeps a recipe from making its sweep."""
    if recipe.traits.repaints:
        return Conflict("sweep", f"{recipe.engine} paints each picture anew, so more than the levels would differ.")
    if recipe.blanks:
        return Conflict("blanks", "a row with no reading cannot be part of a sweep. Remove it.")
    if "unreadable" in recipe.model_fields_set and not recipe.keeps_unreadable:
        return Conflict(
            "unreadable", "a sweep cannot redraw a row, since more than its levels would differ. Use 'keep'."
        )
    for factor in recipe.sweep:
        if unused := _first_unused(recipe, set(keys_behind(factor))):
            return Conflict("sweep", f"{factor}: {unused.problem}")
    if "jpeg_quality" in recipe.sweep and recipe.image_format != "jpeg":
        return Conflict("sweep", f"jpeg_quality changes nothing while image_format is {recipe.image_format}.")
    smallest, largest = (min(recipe.size) / distance for distance in reversed(DISTANCE_LIMITS))
    if any(not smallest <= float(level) <= largest for level in recipe.sweep.get("dial_px", ())):
        return Conflict("sweep", f"dial_px must be from {smallest:g} to {largest:g} in pictures of this size.")
    plates = plates_a_housing(recipe.sweep)
    if recipe.plates.limit and recipe.plates.limit < plates:
        return Conflict("plates", f"these levels need a limit of at least {plates} plates, not {recipe.plates.limit}.")
    if (rows := recipe.count * combination_count(recipe.sweep)) > MAX_COUNT:
        return Conflict("count", f"at every level, that makes {rows:,} rows, and the limit is {MAX_COUNT:,}.")
    return None


def find_scenery_conflict(recipe: Recipe) -> Conflict | None:
    """Find what keeps a recipe from making whole scenes, or what it cannot have without them."""
    scenery = recipe.scenery
    if not scenery:
        if recipe.instrument == ANY_INSTRUMENT:
            return Conflict("instrument", "only whole scenes can have both kinds. Extend scene_wild, or choose one.")
        if "neighbor" in recipe.pairs.vary:
            return Conflict("pairs", "only in a whole scene has an instrument a neighbor to vary. Try scene_wild.")
        return None
    if not recipe.traits.makes_scenes:
        return Conflict("engine", f"{recipe.engine} makes no whole scenes. Use plates, or remove 'scenery'.")
    if recipe.blanks:
        return Conflict("blanks", "for scenes with no dial, let scenery.instruments start at 0. Remove 'blanks'.")
    if recipe.sweep:
        return Conflict("sweep", "its levels are those of one dial's close-up. Remove it, or remove 'scenery'.")
    if recipe.photo:
        return Conflict("photo", "the user's own gauge is shown in close-ups only. Remove it, or remove 'scenery'.")
    if PHOTO in (scenery.places or ()) and not recipe.backgrounds:
        return Conflict("scenery", f"the place '{PHOTO}' needs a folder of pictures. Give it as 'backgrounds'.")
    return None


def _places_conflict(recipe: Recipe, catalog: Catalog) -> Conflict | None:
    if recipe.scenery and not usable_places(recipe, catalog):
        fewest = recipe.scenery.instruments[0]
        roomy = ", ".join(name for name, place in PLACES.items() if place.capacity >= fewest and name != PHOTO)
        return Conflict("scenery", f"no place for these families holds {fewest:g} instruments. Choose among: {roomy}.")
    return None


def usable_places(recipe: Recipe, catalog: Catalog) -> Weights:
    """Return the weights of the places that have room for a recipe's instruments, and suit some of its families."""
    assert recipe.scenery and recipe.scenery.places and recipe.families
    fewest = recipe.scenery.instruments[0]
    places = {name: weight for name, weight in recipe.scenery.places.items() if PLACES[name].capacity >= fewest}
    suited = families_by_mount(places, recipe.families, catalog.sections.families)
    places = {name: places[name] for name in suited}
    if not recipe.backgrounds or PHOTO in places:
        return places
    share = recipe.backgrounds.share
    mixed = {name: (1 - share) * weight / sum(places.values()) for name, weight in places.items()} | {PHOTO: share}
    return {name: weight for name, weight in mixed.items() if weight}


def find_conflict(recipe: Recipe, catalog: Catalog) -> Conflict | None:
    """Find a key that does not go with the recipe's other keys."""
    fitted = fitted_to_photo(recipe, catalog)
    return (
        _engine_conflict(recipe)
        or _photo_conflict(recipe, catalog)
        or _family_conflict(fitted, catalog)
        or _places_conflict(fitted, catalog)
        or _scale_conflict(fitted, catalog)
        or _states_conflict(fitted, catalog)
        or _questions_conflict(fitted, catalog)
        or _prompt_conflict(fitted)
    )


def _engine_conflict(recipe: Recipe) -> Conflict | None:
    traits = recipe.traits
    if not set(recipe.instruments) <= set(traits.instruments):
        drawn = " and ".join(f"{instrument}s" for instrument in traits.instruments)
        fix = "Set ctrlclock.source to plates or cycles" if traits.repaints else "Use plates or cycles"
        return Conflict("engine", f"{recipe.drawn_by} draws {drawn} only. {fix} for {recipe.instrument}s.")
    for key in _KEYS_THAT_NEED_A_SCENE:
        if traits.is_flat and getattr(recipe, key) not in (None, (0, 0), Blanks()):
            return Conflict(key, "a flat drawing cannot have it. Remove it, or use plates or cycles.")
    if recipe.blanks and traits.repaints:
        problem = f"{recipe.engine} could paint a reading into a row that has none. Use plates or cycles."
        return Conflict("blanks", problem)
    if recipe.keeps_unreadable and traits.repaints:
        problem = f"a picture that {recipe.engine} rejects may show another reading than its label. Use 'redraw'."
        return Conflict("unreadable", problem)
    if recipe.has_masks and not traits.makes_masks:
        return Conflict("labels", f"{recipe.engine} makes no masks. Remove them, or use plates or cycles.")
    return None


def _has_own_scales(recipe: Recipe) -> bool:
    """Return whether every instrument of a recipe has a scale and a unit of its own, as gauges do."""
    return all(READING_KINDS[instrument].has_own_scale for instrument in recipe.instruments)


def _photo_conflict(recipe: Recipe, catalog: Catalog) -> Conflict | None:
    if catalog.gauge and (not _has_own_scales(recipe) or recipe.scale != ScaleChoice()):
        return Conflict("photo", "it gives a gauge and its scale. Set 'instrument: gauge', and remove 'scale'.")
    return None


def _family_conflict(recipe: Recipe, catalog: Catalog) -> Conflict | None:
    if not recipe.families:
        problem = "none of them has a face with room for the scale in the photograph. Try 'pressure'."
        return Conflict("families", problem)
    fitting = [name for name, family in catalog.sections.families.items() if family.instrument in recipe.instruments]
    for name in recipe.families:
        if name not in fitting:
            return Conflict("families", f"'{name}' is not a {recipe.instrument} family. {suggest(name, fitting)}")
    return None


def _scale_conflict(recipe: Recipe, catalog: Catalog) -> Conflict | None:
    if not _has_own_scales(recipe) and recipe.scale != ScaleChoice():
        return Conflict("scale", "only gauges have a scale to set.")
    if not any(READING_KINDS[instrument].has_own_scale for instrument in recipe.instruments):
        return None
    if min(recipe.size) < SMALLEST_GAUGE_PX:
        problem = f"a gauge's numerals cannot be read under {SMALLEST_GAUGE_PX} pixels. Use that or more."
        return Conflict("size", problem)
    for name in recipe.families or ():
        if catalog.sections.families[name].layouts:
            if problem_of_key := layout_problem(recipe, name, catalog.sections):
                return Conflict(*problem_of_key)
        elif _has_own_scales(recipe) and (misfit := _scale_does_not_fit(recipe, catalog, name)):
            return Conflict("scale", misfit)
    return None


def _states_conflict(recipe: Recipe, catalog: Catalog) -> Conflict | None:
    """Find a listed state that no row of the recipe could show."""
    scale = recipe.scale
    ends = None if scale.min is None or scale.max is None else (scale.min, scale.max)
    for rule_name, entry in product(_rule_names(recipe, catalog), recipe.states):
        try:
            RULES[rule_name].check_range(entry.range, ends, recipe.continuous)
        except ValueError as error:
            return Conflict("states", str(error))
    if recipe.carry is not None and not has_geared_dials(recipe, catalog):
        return Conflict("carry", "none of these families has geared dials. Remove it, or try the recipe meter_wild.")
    return None


def has_geared_dials(recipe: Recipe, catalog: Catalog) -> bool:
    """Return whether any family of the recipe has dials that gears join."""
    return any(RULES[name].is_geared for name in _rule_names(recipe, catalog))


def _rule_names(recipe: Recipe, catalog: Catalog) -> list[str]:
    return sorted({rule for name in recipe.families or () for rule in catalog.sections.families[name].rule_names})


def suitable_tasks(recipe: Recipe, catalog: Catalog) -> list[str]:
    """Return the tasks that can ask about some of the recipe's families."""
    rule_names = _rule_names(recipe, catalog)
    tasks = (open_task(name) for name in sorted(TASKS))
    return [
        task.name for task in tasks if any(map(task.suits, rule_names)) and (recipe.scenery or not task.needs_scene)
    ]


def _questions_conflict(recipe: Recipe, catalog: Catalog) -> Conflict | None:
    """Find a task that suits none of the families, or that one of the languages has no words for."""
    if recipe.sweep and not recipe.asks_only_for_readings:
        problem = "what can be asked depends on the picture, and a sweep asks the same at every level. Use 'read'."
        return Conflict("questions", problem)
    for language in recipe.languages:
        if recipe.scenery and not catalog.sections.languages[language].naming:
            return Conflict("languages", f"'{language}' has no block 'naming', which whole scenes need. Add it.")
    suitable = suitable_tasks(recipe, catalog)
    shown = "scene" if recipe.scenery else recipe.instrument
    for task in recipe.questions:
        if task not in suitable:
            problem = f"'{task}' cannot be asked of these {shown}s. These can: {', '.join(suitable)}."
            return Conflict("questions", problem)
        for language in recipe.languages:
            if open_task(task).placeholders and task not in catalog.sections.languages[language].tasks:
                problem = f"'{language}' has no block tasks.{task}. Add it, or leave '{task}' out of 'questions'."
                return Conflict("languages", problem)
    return None


def _prompt_conflict(recipe: Recipe) -> Conflict | None:
    if recipe.prompt is None:
        return None
    is_one_text = set(recipe.prompt) == {ANY_LANGUAGE}
    if set(recipe.prompt) != set(recipe.languages) and not (is_one_text and len(recipe.languages) == 1):
        example = ", ".join(f"{language}: TEXT" for language in recipe.languages)
        return Conflict("prompt", f"give one text for each of 'languages', as {{{example}}}. Quote a text with ': '.")
    if READ not in recipe.questions:
        return Conflict("prompt", f"it words the task '{READ}', which 'questions' leaves out. Add that, or remove it.")
    if not _has_own_scales(recipe) and any("{unit}" in text for text in recipe.prompt.values()):
        return Conflict("prompt", "a clock has no unit. Remove {unit}.")
    return None


def fitted_to_photo(recipe: Recipe, catalog: Catalog) -> Recipe:
    """Give a recipe the scale of the user's own gauge, and keep only the families that have room for it."""
    if not catalog.gauge:
        return recipe
    scale = catalog.gauge.scale
    choice = changed(ScaleChoice(), min=scale.minimum, max=scale.maximum, unit=scale.unit)
    families = {
        name: weight
        for name, weight in (recipe.families or {}).items()
        if _has_room(catalog.sections.families[name], scale.start_deg, scale.sweep_deg)
        and not catalog.sections.families[name].layouts
    }
    return changed(recipe, scale=choice, families=families)


def _scale_does_not_fit(recipe: Recipe, catalog: Catalog, name: str) -> str | None:
    """Say why a scale that the recipe allows would leave the face of a family, if one would."""
    family = catalog.sections.families[name]
    choice = recipe.scale
    sweeps = [choice.sweep_deg] if choice.sweep_deg else [widest for _, widest in family.sweep_deg]
    for sweep, usual_starts in product(sweeps, family.start_deg or [None]):
        is_placed = choice.start_deg is not None
        starts = [choice.start_deg] if choice.start_deg is not None else usual_starts or [-sweep / 2]
        signed_sweep = -sweep if is_placed and choice.reversed else sweep
        for start in starts:
            if not _has_room(family, start, signed_sweep):
                return (
                    f"a sweep of {sweep:g} degrees from {start:g} leaves the face of '{name}'. Choose other 'families'."
                )
    return None


def _has_room(family: FamilyModel, start_deg: float, sweep_deg: float) -> bool:
    """Return whether a scale stays within every opening of a family: below, to the left and to the right."""
    angles = [math.radians(start_deg + sweep_deg * part / 72) for part in range(73)]
    across = [math.sin(angle) for angle in angles]
    largest_radius = family.face.radius[1]
    needs = (-min(map(math.cos, angles)), -min(across), max(across))
    for opening in (form.opening.smallest for form in family.housing.forms):
        rooms = (opening.bottom, opening.left, opening.right)
        if any(room < 1 and need * largest_radius > room - 0.08 for need, room in zip(needs, rooms, strict=True)):
            return False
    return True
