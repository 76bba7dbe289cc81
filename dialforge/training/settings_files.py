"""Combine the bundled recipes, `--recipe`, `--model` and `--set` into checked settings."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import create_model

from dialforge.common.errors import InputError
from dialforge.common.fields import KeyPath, as_list, normal_name, validate
from dialforge.common.storage import locate
from dialforge.config.catalog.file_names import expand_home
from dialforge.config.recipe.recipe_files import Layer, bundled_recipes, find_recipe, locate_model, read_layers
from dialforge.models.model_source import NANO
from dialforge.reader.networks.weights import BUNDLED, find_full_reader
from dialforge.training.methods import METHODS, STAGES, Method
from dialforge.training.settings import TrainingSettings
from dialforge.training.stages.stage import stage_class

_RECIPE_FOR_A_GPU = "smolvlm_256m"
_RECIPE_FOR_A_FULL_READER = "tune_reader"
_RECIPE_OF_MODEL_TYPE = {
    "qwen3_vl": "qwen3_vl_4b",
    "qwen2_5_vl": "qwen2_5_vl_7b",
    "mllama": "llama_3_2_11b",
    "gemma3": "gemma_3_12b",
    "idefics3": "smolvlm_256m",
    "smolvlm": "smolvlm_256m",
}
# Their keys are another library's, and keep their spelling.
_LIBRARY_BLOCKS = ("processor", "arguments")
# As in a recipe for rendering, these replace what they override, and are not merged with it.
_REPLACED_BLOCKS = ("families", "lighting", "negative_look")


def load_settings(
    method_name: str, recipe: str | None, model: str | None, overrides: Sequence[Layer], has_gpu: bool
) -> TrainingSettings:
    """Return the settings of `papers`, overridden in turn by the model's recipe, the user's recipe and the flags."""
    method = METHODS[method_name]
    bundled = bundled_recipes("train")
    if model:
        overrides = [*overrides, Layer("--model", _keys_for_model(method, model))]
    layers: list[Layer] = []
    if recipe:
        known = bundled | bundled_recipes()
        path = find_recipe(recipe, Path(), known)
        layers = read_layers(path, known)
    named_model = _last_named_model([*layers, *overrides])
    if method.trains_reader and named_model and find_full_reader(named_model):
        default_recipe = _RECIPE_FOR_A_FULL_READER
    else:
        default_recipe = method.recipe or _recipe_for_model(named_model, has_gpu)
    if any("instrument" in layer.keys for layer in layers):
        # It is a recipe for rendering, which sets only the data.
        layers = [Layer("--recipe", {"render": {"recipe": str(path.resolve())}})]
    if not any(Path(layer.source) in bundled.values() for layer in layers):
        layers = [*read_layers(bundled[default_recipe], bundled), *layers]
    return _settings_from([*read_layers(bundled["papers"], bundled), *layers, *overrides])


def _settings_from(layers: Sequence[Layer]) -> TrainingSettings:
    """Merge the layers and check them, raising an error that names the layer and the key at fault."""
    keys: dict[str, Any] = {}
    sources: dict[KeyPath, str] = {}
    for layer in layers:
        _merge(keys, layer.keys, layer, (), sources)

    def source_of(place: KeyPath) -> str:
        return next((sources[place[:depth]] for depth in range(len(place), 0, -1) if place[:depth] in sources), "")

    blocks: dict[str, Any] = {}
    for name in STAGES:
        stage = stage_class(name)
        blocks[stage.settings_key or name] = (stage.settings_type, {})
    checked = validate(create_model("TrainingRecipe", __base__=TrainingSettings, **blocks), keys, source_of, None)
    # A class that is made at run time cannot be pickled for the loader's workers.
    return TrainingSettings.model_construct(**dict(checked))


def _keys_for_model(method: Method, model: str) -> dict[str, Any]:
    """Return the keys that `--model` sets. For the reader, a name that is no folder is a timm trunk, used whole."""
    is_folder = Path(expand_home(model)).exists() or model.startswith((".", "/", "~"))
    if method.trains_reader and not is_folder and model.lower() not in (NANO, BUNDLED):
        return {"reader": {"trunk": model.removeprefix("timm/"), "channels": None}}
    return {"model": model}


def _last_named_model(layers: Sequence[Layer]) -> str | None:
    for layer in reversed(layers):
        if layer.keys.get("model"):
            return str(_resolve_paths("model", layer.keys["model"], layer.folder))
    return None


def _recipe_for_model(model: str | None, has_gpu: bool) -> str:
    """Return the name of the bundled recipe that suits a model, or this machine if no model is named."""
    if model is None:
        return _RECIPE_FOR_A_GPU if has_gpu else NANO
    if model == NANO:
        return NANO
    bundled = bundled_recipes("train")
    by_model = {str(read_layers(path, bundled)[-1].keys.get("model")).lower(): name for name, path in bundled.items()}
    return by_model.get(model.lower()) or _recipe_for_folder(Path(expand_home(model)))


def _recipe_for_folder(folder: Path) -> str:
    """Return the name of the bundled recipe for the type of model in a folder, or in a run."""
    for path in (folder / "config.json", folder / "model/config.json"):
        with suppress(OSError, ValueError, AttributeError):
            config = json.loads(path.read_bytes())
            if str((config.get("vision_config") or {}).get("architecture")).startswith("resnet"):
                return NANO
            return _RECIPE_OF_MODEL_TYPE.get(config.get("model_type"), "any")
    return "any"


def _merge(
    keys: dict[str, Any], given: Mapping[str, Any], layer: Layer, place: KeyPath, sources: dict[KeyPath, str]
) -> None:
    """Merge the block `given`, found at `place` in a layer, into `keys`. Record in `sources` who set each key."""
    for written, value in given.items():
        key = written if set(place) & set(_LIBRARY_BLOCKS) else normal_name(written)
        key_path = (*place, key)
        if key_path == ("extends",):
            raise InputError(f"{layer.source}: 'extends' can stand in a recipe file only.")
        sources[key_path] = layer.source
        if isinstance(value, Mapping) and key not in _REPLACED_BLOCKS:
            keys[key] = dict(keys[key]) if isinstance(keys.get(key), dict) else {}
            _merge(keys[key], value, layer, key_path, sources)
        else:
            keys[key] = _resolve_paths(key, value, layer.folder) if value else value


def _resolve_paths(key: str, value: Any, folder: Path) -> Any:
    """Return a key's value with its paths made absolute. Those in a recipe file start from the file's folder."""
    if key in ("data", "scenes"):
        return [_absolute(path, folder) for path in as_list(value)]
    if key in ("eval_data", "test_data", "probe_data"):
        return _absolute(value, folder)
    if key == "recipe":
        return [
            str(find_recipe(str(name), folder, bundled_recipes()).resolve()) if _is_file(name, folder) else name
            for name in as_list(value)
        ]
    if key == "distributed" and _is_file(value, folder):
        return str((folder / expand_home(value)).resolve())
    if key == "model":
        return NANO if str(value).lower() == NANO else locate_model(value, folder)
    return value


def _absolute(written: object, folder: Path) -> str:
    place = locate(expand_home(str(written)))
    return str((folder / place).resolve() if isinstance(place, Path) else place)


def _is_file(name: object, folder: Path) -> bool:
    with suppress(OSError):
        return any((folder / f"{expand_home(str(name))}{suffix}").is_file() for suffix in ("", ".yaml", ".yml"))
    return False
