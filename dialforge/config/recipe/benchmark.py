"""The recipes of the controlled benchmark."""

import math
from collections.abc import Sequence

from dialforge.common.errors import InputError, suggest
from dialforge.common.fields import normal_name
from dialforge.config.catalog.catalog import Catalog, bundled_folder
from dialforge.config.recipe.keys import Recipe
from dialforge.config.recipe.recipe_files import Layer, keyword_layer, load_recipe

# Raise it with any change that alters a benchmark row: scores compare only within one version.
BENCHMARK_VERSION = 2
CONDITIONS = ("clean", "view", "illum", "combined")
_FIXED_KEYS = (
    "name",
    "instrument",
    "condition",
    "split",
    "families",
    "states",
    "states_in_turn",
    "scale",
    "continuous",
    "appearance",
    "fonts",
    "hdris",
    "backgrounds",
    "photo",
    "wear",
    "blanks",
    "scenery",
)


def benchmark_recipes(families: Sequence[str], overrides: Sequence[Layer]) -> tuple[tuple[Recipe, ...], Catalog]:
    """Return four test recipes and a probe for each instrument. The four share a name, and so states and styles."""
    # A user's scenes are there to add families, not to change the standard ones.
    fixed_keys = _FIXED_KEYS if families else (*_FIXED_KEYS, "scenes")
    for layer in overrides:
        if fixed := [key for key in layer.keys if normal_name(key) in fixed_keys]:
            raise InputError(f"{layer.source}: the benchmark sets '{fixed[0]}' itself. Use 'render' for other sets.")
    folder = bundled_folder("recipes") / "benchmark"
    trial, catalog = load_recipe(folder / "clock.yaml", overrides)
    if trial.traits.is_flat or trial.traits.repaints:
        raise InputError(f"--engine: the benchmark is made by plates or cycles. Use 'render' for {trial.engine}.")
    known = catalog.sections.families
    names = [normal_name(name) for name in families]
    for name in names:
        if name not in known:
            raise InputError(f"--families: '{name}' is not a family. {suggest(name, known)}")

    recipes = []
    # Gauges lead, because readers of exported JSON infer the type of `unit` from the first rows.
    for instrument in ("gauge", "clock"):
        chosen = [name for name in names if known[name].instrument == instrument]
        if names and not chosen:
            continue
        layers = list(overrides)
        if chosen:
            layers.append(keyword_layer("--families", "families", chosen))
        for condition in CONDITIONS:
            with_condition = [*layers, keyword_layer("benchmark", "condition", condition)]
            recipes.append(load_recipe(folder / f"{instrument}.yaml", with_condition)[0])
        probe, _ = load_recipe(folder / f"{instrument}_probe.yaml", layers)
        # Every state is shown equally often, and at least twice, or it has no neighbour to be found.
        rounds = max(2, math.ceil(probe.count / len(probe.states)))
        recipes.append(probe.model_copy(update={"count": rounds * len(probe.states)}))
    return tuple(recipes), catalog
