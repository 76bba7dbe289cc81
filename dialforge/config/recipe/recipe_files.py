"""Merge a recipe's file, the recipes that it extends and the command line into one checked `Recipe`."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from dialforge.common.errors import InputError, suggest
from dialforge.common.fields import KeyPath, Weights, as_list, changed, normal_name, validate
from dialforge.config import yaml_text
from dialforge.config.catalog.catalog import Catalog, bundled_folder, load_catalog
from dialforge.config.catalog.file_names import expand_home
from dialforge.config.places import EVERYDAY_WEIGHTS, PHOTO, PLACES
from dialforge.config.recipe import own_files
from dialforge.config.recipe.checks import (
    find_conflict,
    find_scenery_conflict,
    find_sweep_conflict,
    find_unused_appearance,
    fitted_to_photo,
    has_geared_dials,
    suitable_tasks,
)
from dialforge.config.recipe.engine_settings import MODEL_KEYS
from dialforge.config.recipe.keys import Recipe
from dialforge.config.recipe.question_keys import VARIED
from dialforge.config.recipe.scenery import at_home_in
from dialforge.config.recipe.sweep import combination_count, ranges_over

MAX_EXTENDS = 32
# Any other block, such as `families`, replaces the one that it overrides.
_MERGED_BLOCKS = (
    "appearance", "scale", "plates", "cycles", "pairs", "synclock", "ctrlclock", "blanks", "photo", "scenery"
)  # fmt: skip


class _OwnFileKey(NamedTuple):
    path_key: str  # the key within its block that holds the path
    add_to_catalog: Callable[[Catalog, Any], Catalog]


_OWN_FILE_KEYS = {
    "fonts": _OwnFileKey("folder", own_files.with_fonts),
    "hdris": _OwnFileKey("folder", own_files.with_hdris),
    "backgrounds": _OwnFileKey("folder", own_files.with_backgrounds),
    "photo": _OwnFileKey("file", own_files.with_gauge),
}


@dataclass(frozen=True)
class Layer:
    """The keys that come from one place, which is a file, a flag or a keyword argument."""

    source: str  # how an error names the place
    keys: Mapping[str, Any]
    folder: Path = Path()  # what the paths among its keys are relative to


def bundled_recipes(subfolder: str = "") -> dict[str, Path]:
    """Return the bundled recipes by name: those for rendering, or else those in one subfolder of `recipes`."""
    return {path.stem: path for path in sorted((bundled_folder("recipes") / subfolder).glob("*.yaml"))}


def keyword_layer(source: str, key: str, value: object) -> Layer:
    """Make a layer of one dotted key: `appearance.glare` and 0.5 give `{appearance: {glare: 0.5}}`."""
    for part in reversed(key.split(".")):
        value = {part: value}
    assert isinstance(value, dict)
    return Layer(source, value)


def assignment_layer(assignment: str) -> Layer:
    """Make a layer of the `KEY=VALUE` that follows `--set`."""
    key, equals, text = assignment.partition("=")
    if not equals or not key.strip():
        raise InputError(f"--set {assignment}: write KEY=VALUE, such as appearance.glare=0.5.")
    source = f"--set {assignment}"
    # In YAML a leading % starts a directive, but here it can only be a unit.
    return keyword_layer(source, key, text if text.startswith("%") else yaml_text.parse(text, source))


def load_recipe(reference: str | os.PathLike[str], overrides: Sequence[Layer] = ()) -> tuple[Recipe, Catalog]:
    """Load a recipe by its name or path, with overrides, and return it with the catalogue that it refers to."""
    path = find_recipe(str(reference), Path(), bundled_recipes())
    default_name = re.sub(r"[^\w .()+-]", "_", path.stem).lstrip(" .()+-")[:80]
    layers = [Layer(str(path), {"name": default_name}), *read_layers(path, bundled_recipes()), *overrides]
    return resolve(layers, str(path))


def resolve(layers: Sequence[Layer], main_source: str) -> tuple[Recipe, Catalog]:
    """Check the layers as one recipe, in which later layers win. An error names the layer that gave the key."""
    keys, sources = _merge(layers)

    def source_of(path: KeyPath) -> str:
        return sources.get(path[:2]) or sources.get(path[:1]) or main_source

    catalog = load_catalog(tuple(keys.get("scenes", ())))
    recipe = validate(Recipe, keys, source_of, catalog.names)
    if unused := find_unused_appearance(recipe):
        key, problem = unused
        raise InputError(f"{source_of(('appearance', key))}: appearance.{key}: {problem}")
    recipe = _with_defaults(recipe, catalog)
    if _is_set_later("families", "carry", layers) and not has_geared_dials(recipe, catalog):
        # The `carry` was meant for the families that have since been left out.
        recipe = changed(recipe, carry=None)
    if conflict := find_scenery_conflict(recipe):
        raise InputError(f"{source_of((conflict.key,))}: {conflict.key}: {conflict.problem}")
    if recipe.sweep:
        if conflict := find_sweep_conflict(recipe):
            raise InputError(f"{source_of((conflict.key,))}: {conflict.key}: {conflict.problem}")
        recipe = _as_sweep(recipe)
    for key, own_file_key in _OWN_FILE_KEYS.items():
        if given := getattr(recipe, key):
            try:
                catalog = own_file_key.add_to_catalog(catalog, given)
            except InputError as error:
                raise InputError(f"{source_of((key,))}: {key}: {error}") from None
    if conflict := find_conflict(recipe, catalog):
        key, problem = conflict
        raise InputError(f"{source_of((key,))}: {key}: {problem}")
    return fitted_to_photo(recipe, catalog), catalog


def _is_set_later(key: str, other_key: str, layers: Sequence[Layer]) -> bool:
    """Return whether the last layer that sets either key sets only the first."""
    setting_either = [layer for layer in layers if key in layer.keys or other_key in layer.keys]
    return bool(setting_either) and other_key not in setting_either[-1].keys


def _with_defaults(recipe: Recipe, catalog: Catalog) -> Recipe:
    """Fill in the ranges of the recipe's condition, its families and places if it names none, and `varied`."""
    own_ranges = {key: getattr(recipe.appearance, key) for key in recipe.appearance.model_fields_set}
    appearance = changed(catalog.sections.conditions[recipe.condition], **own_ranges)
    if recipe.scenery and not recipe.scenery.places:
        places = {name: 1.0 for name in sorted(PLACES) if name != PHOTO}
        recipe = changed(recipe, scenery=changed(recipe.scenery, places=places))
    recipe = changed(recipe, appearance=appearance, families=recipe.families or _usual_families(recipe, catalog))
    if VARIED in recipe.questions:
        return changed(recipe, questions=dict.fromkeys(suitable_tasks(recipe, catalog), 1.0))
    return recipe


def _usual_families(recipe: Recipe, catalog: Catalog) -> Weights:
    """Return the families of a recipe that names none. Those of whole scenes are the ones that suit its places."""
    models = {name: one for name, one in catalog.sections.families.items() if one.instrument in recipe.instruments}
    if recipe.scenery and recipe.scenery.places:
        places = [*recipe.scenery.places, *([PHOTO] if recipe.backgrounds else [])]
        return {name: EVERYDAY_WEIGHTS.get(name, 1.0) for name in at_home_in(places, models) or models}
    return {name: 1.0 for name, family in models.items() if not family.only_by_name}


def _as_sweep(recipe: Recipe) -> Recipe:
    """Fill in what a sweep implies. Its `count` was that of each level, and from here on is that of all rows."""
    return changed(
        recipe,
        count=recipe.count * combination_count(recipe.sweep),
        appearance=ranges_over(recipe.appearance, recipe.sweep),
        unreadable="keep",
        # In the same split, it would show the very dials that a model of this recipe was trained on.
        split=recipe.split if "split" in recipe.model_fields_set else "test",
    )


def sweep_layer(variations: Sequence[str]) -> Layer:
    """Make a layer of each `KEY=A,B,C` that follows `--vary`."""
    sweep: dict[str, list[str]] = {}
    for variation in variations:
        key, equals, text = variation.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--vary {variation}: write KEY=A,B,C, such as tilt_deg=0,30,60.")
        if key in sweep:
            raise InputError(f"--vary: {key} is given twice. Give all of its levels in one list.")
        if text.strip().startswith("["):
            raise InputError(f"--vary {variation}: write the levels without brackets, such as tilt_deg=0,30,60.")
        sweep[key] = [level.strip() for level in text.split(",")]
    return Layer("--vary", {"sweep": sweep})


def locate_model(name: object, folder: Path) -> object:
    """Return a model's full path if `folder` holds a folder of that name. Otherwise it is a name on the hub."""
    path = folder / expand_home(str(name))
    return str(path.resolve()) if name and os.path.isdir(path) else name  # noqa: PTH112


def find_recipe(reference: str, folder: Path, bundled: Mapping[str, Path], extender: Path | None = None) -> Path:
    """Find a recipe's file. A user's file wins over a bundled recipe of the same name, unless it is the `extender`."""
    name = normal_name(re.sub(r"\.ya?ml$", "", reference, flags=re.IGNORECASE))
    given = folder / expand_home(reference)
    for path in (given, Path(f"{given}.yaml"), Path(f"{given}.yml")):
        # Unlike Path.is_file, this answers no for a name too long to be a path.
        if not os.path.isfile(path):  # noqa: PTH113
            continue
        extends_its_namesake = name in bundled and extender and path.samefile(extender)
        if not extends_its_namesake:
            return path
    if name in bundled:
        return bundled[name]
    where = f"{extender}: extends: " if extender else ""
    raise InputError(f"{where}'{reference}' is neither a file nor a bundled recipe. {suggest(name, bundled)}")


def read_layers(path: Path, bundled: Mapping[str, Path]) -> list[Layer]:
    """Read a recipe's file and all that it extends, and return their layers with the base first."""
    layers: list[Layer] = []
    visited: list[Path] = []
    while True:
        if path.resolve() in visited:
            circle = " -> ".join(file.name for file in [*visited, path])
            raise InputError(f"{layers[0].source}: extends: the recipes form a cycle ({circle}). Break it.")
        if len(visited) == MAX_EXTENDS:
            raise InputError(f"{visited[0]}: extends: the chain is longer than the limit of {MAX_EXTENDS} recipes.")
        visited.append(path.resolve())
        keys = _with_normal_names(yaml_text.parse_mapping(yaml_text.read_text(path), str(path)))
        if layers:
            # A recipe does not inherit what its base is called.
            keys = {key: value for key, value in keys.items() if key not in ("name", "description")}
        base = keys.pop("extends", None)
        layers.insert(0, Layer(str(path), keys, path.parent))
        if base is None:
            return layers
        if not isinstance(base, str):
            raise InputError(f"{path}: extends: must be one recipe's name or path.")
        path = find_recipe(base, path.parent, bundled, extender=path)


def _merge(layers: Sequence[Layer]) -> tuple[dict[str, Any], dict[KeyPath, str]]:
    """Return the keys of all the layers, and the source of the layer that had the last word on each."""
    keys: dict[str, Any] = {}
    sources: dict[KeyPath, str] = {}
    for layer in layers:
        for written, value in layer.keys.items():
            key = _known_key(written, layer.source)
            sources[(key,)] = layer.source
            value = _with_full_paths(key, value, layer.folder)
            if key in _MERGED_BLOCKS and isinstance(value, Mapping):
                block = _with_normal_names(value)
                sources |= {(key, inner): layer.source for inner in block}
                value = keys[key] | block if isinstance(keys.get(key), dict) else block
            keys[key] = value
    return keys, sources


def _known_key(written: str, source: str) -> str:
    key = normal_name(written)
    if key == "extends":
        raise InputError(f"{source}: 'extends' can stand in a recipe file only.")
    if key not in Recipe.model_fields:
        raise InputError(f"{source}: {written}: unknown key. {suggest(key, [*Recipe.model_fields, 'extends'])}")
    return key


def _with_full_paths(key: str, value: Any, folder: Path) -> Any:
    """Resolve any paths in a key's value, which are relative to the folder of the file that gave it."""

    def full_path(path: object) -> Path:
        return (folder / expand_home(str(path))).resolve()

    if key == "scenes":
        return [full_path(path) for path in as_list(value)]
    if key == "ctrlclock" and isinstance(value, Mapping):
        block = _with_normal_names(value)
        return block | {name: locate_model(block[name], folder) for name in MODEL_KEYS if name in block}
    if key in _OWN_FILE_KEYS and value is not None:
        path_key = _OWN_FILE_KEYS[key].path_key
        block = _with_normal_names(value) if isinstance(value, Mapping) else {path_key: value}
        return block | {path_key: full_path(block[path_key])} if path_key in block else block
    return value


def _with_normal_names(block: Mapping[Any, Any]) -> dict[str, Any]:
    return {normal_name(key): value for key, value in block.items()}
