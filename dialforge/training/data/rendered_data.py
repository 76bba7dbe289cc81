"""The data that a run renders for itself: training data without `--data`, and held-out data without `--eval-data`."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from dialforge.answers.tasks import READ
from dialforge.common.errors import InputError
from dialforge.common.fields import as_list, changed
from dialforge.config.catalog.catalog import Catalog, bundled_folder, load_catalog
from dialforge.config.engines import ENGINES
from dialforge.config.recipe.keys import ANY_INSTRUMENT, Recipe
from dialforge.config.recipe.recipe_files import Layer, load_recipe
from dialforge.factory.jobs import Job
from dialforge.instruments.readings import READING_KINDS
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.settings import HeldOutSettings, TrainingSettings

RecipeAndCatalog = tuple[Recipe, Catalog]
_KEYS_FROM_TRAINING_DATA = ("condition", "families", "scale", "continuous", "size", "wear", "blanks")
_KEYS_FROM_BENCHMARK_PROBE = ("states", "states_in_turn", "continuous", "scale", "photo", "blanks")
_FEWEST_PLATES = 8
_LONGEST_NAME = 60


def training_recipes(settings: TrainingSettings) -> list[RecipeAndCatalog]:
    """Load the recipes that the `render` block names, with its other keys applied to each."""
    # With a null count or size, each recipe keeps its own.
    keys = {key: value for key, value in settings.render.items() if value is not None or key not in ("count", "size")}
    names = as_list(keys.pop("recipe", None))
    plates = keys.pop("plate_count", None)
    if not names:
        raise InputError("render.recipe: name a recipe to render, such as clock_combined, or give --data.")
    recipes = [load_recipe(name, [Layer("render", keys)]) for name in names]
    if not plates:
        return recipes
    if not str(plates).isdecimal():
        raise InputError(f"render.plate_count: must be a whole number, not '{plates}'.")
    return [(_spread_over_plates(recipe, int(plates)), catalog) for recipe, catalog in recipes]


def training_jobs(recipes: Sequence[RecipeAndCatalog], kind: str) -> dict[str, Job]:
    """Return a job for each recipe, by the name of the folder that it writes."""
    if kind == "triplet":
        return {f"{recipe.name}_triplet": Job((_as_triplets(recipe),), catalog, kind) for recipe, catalog in recipes}
    return {recipe.name: Job((recipe,), catalog, kind) for recipe, catalog in recipes}


def _as_triplets(recipe: Recipe) -> Recipe:
    """Return a recipe for triplets that makes about as many pictures, on about as many plates."""
    # A triplet that varies the style needs a second housing, and so a second plate.
    housings = 2 if "style" in recipe.pairs.vary else 1
    plates = changed(recipe.plates, frames_per_plate=recipe.plates.frames_per_plate * housings // 3 + 1)
    return changed(recipe, count=math.ceil(recipe.count / 3), plates=plates)


def recipe_like(datasets: Sequence[TrainingSet], instrument: str, settings: TrainingSettings) -> RecipeAndCatalog:
    """Return a recipe for this instrument with the look, families, scale, blanks and questions of the given data."""
    rendered = (recipe for dataset in datasets if dataset.is_rendered for recipe in dataset.manifest.recipes)
    stored = next((recipe for recipe in rendered if recipe["instrument"] in (instrument, ANY_INSTRUMENT)), None)
    if stored:
        # A family of the user's own cannot be found from a manifest.
        with suppress(InputError):
            return _scenes_like_stored(stored, instrument) if stored.get("scenery") else _recipe_like_stored(stored)
    return load_recipe(f"{instrument}_combined", [Layer("render", {"size": settings.render.get("size") or 448})])


def _recipe_like_stored(stored: Mapping[str, Any]) -> RecipeAndCatalog:
    traits = ENGINES.get(stored.get("engine", ""))
    keys = _question_keys(stored)
    if traits and traits.is_flat:
        keys |= {key: stored[key] for key in ("engine", "condition", "size")}
        return load_recipe("synclock", [Layer("--data", keys)])
    keys |= {key: stored[key] for key in _KEYS_FROM_TRAINING_DATA if key in stored}
    keys["name"] = f"like_{stored['name']}"[:_LONGEST_NAME]
    return load_recipe(f"{stored['instrument']}_combined", [Layer("--data", keys)])


def _scenes_like_stored(stored: Mapping[str, Any], instrument: str) -> RecipeAndCatalog:
    """Return a recipe for whole scenes like the stored ones, which asks for the reading of one kind of instrument."""
    keys = _question_keys(stored) | {key: stored[key] for key in (*_KEYS_FROM_TRAINING_DATA, "scenery")}
    fitting = [name for name, family in load_catalog().sections.families.items() if family.instrument == instrument]
    keys["families"] = {name: weight for name, weight in stored["families"].items() if name in fitting}
    keys |= {"instrument": instrument, "questions": READ, "name": f"{instrument}_like_{stored['name']}"[:_LONGEST_NAME]}
    return load_recipe("scene_wild", [Layer("--data", keys)])


def _question_keys(stored: Mapping[str, Any]) -> dict[str, Any]:
    names = ("questions",) if own_languages(stored) else ("questions", "languages", "prompt")
    return {key: stored[key] for key in names if key in stored}


def own_languages(stored: Mapping[str, Any]) -> list[str]:
    """Return the languages of a stored recipe that are the user's own, and so cannot be found from a manifest."""
    return [name for name in stored.get("languages", ()) if name not in load_catalog().sections.languages]


def with_plain_questions(recipes: Sequence[RecipeAndCatalog]) -> list[RecipeAndCatalog]:
    """Return the recipes with every row asking for the reading, which is all that the compact reader can answer."""
    return [(changed(recipe, questions={READ: 1.0}), catalog) for recipe, catalog in recipes]


def validation_job(recipes: Sequence[RecipeAndCatalog], sizes: HeldOutSettings) -> Job:
    """Return the job for validation data, which has the same kinds of style as the training data."""
    held_out = [_held_out(recipe, "validation", sizes.validation_rows, sizes.plates // 2) for recipe, _ in recipes]
    return _joint_job(held_out, recipes, "sample")


def test_job(recipes: Sequence[RecipeAndCatalog], sizes: HeldOutSettings) -> Job:
    """Return the job for test data, which has the fonts, pointers and surroundings that no training set has."""
    held_out = [_held_out(recipe, "test", sizes.test_rows, sizes.plates) for recipe, _ in recipes]
    return _joint_job(held_out, recipes, "held-out")


def probe_job(recipes: Sequence[RecipeAndCatalog], sizes: HeldOutSettings) -> Job:
    """Return the job for probe data, which shows each of the benchmark's few states many times."""
    probes = []
    for recipe in (close_up for given, _ in recipes for close_up in _as_close_ups(given)):
        benchmark, _ = load_recipe(bundled_folder("recipes") / f"benchmark/{recipe.instrument}_probe.yaml")
        rows_per_state = max(2, sizes.probe_rows // len(benchmark.states))
        probe = _held_out(recipe, "probe", rows_per_state * len(benchmark.states), sizes.plates // 2)
        keys = {key: getattr(benchmark, key) for key in _KEYS_FROM_BENCHMARK_PROBE}
        if READING_KINDS[recipe.instrument].has_own_scale:
            # Not every family can carry the benchmark's scale.
            keys["families"] = benchmark.families
        probes.append(changed(probe, **keys))
    return _joint_job(probes, recipes, "held-out")


def _as_close_ups(recipe: Recipe) -> list[Recipe]:
    """Return a recipe, or close-ups in place of whole scenes, whose features would be those of many dials at once."""
    if not recipe.scenery:
        return [recipe]
    layers = [Layer("held_out", {"size": recipe.size, "seed": recipe.seed})]
    return [load_recipe(f"{instrument}_wild", layers)[0] for instrument in recipe.instruments]


def _held_out(recipe: Recipe, split: str, rows: int, plates: int) -> Recipe:
    """Return the recipe for another split, on a quick engine whose labels are exact."""
    engine = recipe.drawn_by if recipe.traits.is_flat else "plates"
    return _spread_over_plates(changed(recipe, split=split, count=rows, engine=engine, shard_rows=None), plates)


def _joint_job(held_out: Sequence[Recipe], originals: Sequence[RecipeAndCatalog], kind: str) -> Job:
    """Return one job for all of these recipes, or raise if they cannot share an engine and a catalog."""
    if len({recipe.engine for recipe in held_out}) > 1:
        raise InputError("Held-out data cannot be rendered by two engines at once. Give --eval-data.")
    catalogs = [catalog for _, catalog in originals]
    largest = max(catalogs, key=lambda catalog: len(catalog.hashes))
    if any(catalog.files.keys() - largest.files.keys() for catalog in catalogs):
        raise InputError("Held-out data cannot be rendered from two recipes' own files at once. Give --eval-data.")
    return Job(tuple(held_out), largest, kind)


def _spread_over_plates(recipe: Recipe, plates: int) -> Recipe:
    """Return the recipe with its rows spread over about this many plates, not counting spares."""
    views = recipe.plates.views
    plates = max(_FEWEST_PLATES, plates, views) // views * views
    return changed(recipe, plates=changed(recipe.plates, frames_per_plate=math.ceil(recipe.count / plates)))
