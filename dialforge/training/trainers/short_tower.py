"""Drop the later layers of a vision tower, which keep what a picture shows and lose where a pointer stands in it."""

from pathlib import Path

import transformers

from dialforge.common.errors import InputError
from dialforge.common.files import new_folder
from dialforge.models.model_source import ModelSource
from dialforge.models.vlm import load_chat_processor
from dialforge.training.trainers.frozen_layers import PLAIN_TOWER_TYPES, tower_and_layers
from dialforge.training.trainers.weights import load_fp32


def save_with_short_tower(source: ModelSource, count: int, destination: Path) -> None:
    """Save a copy of a VLM that has only the first `count` layers of its tower."""
    transformers.logging.disable_progress_bar()
    model = load_fp32(source)
    if model.config.model_type not in PLAIN_TOWER_TYPES:
        raise InputError(
            f"tower_layers works for the model types {', '.join(PLAIN_TOWER_TYPES)}, "
            f"and this is {model.config.model_type}. Remove it."
        )
    _, layers = tower_and_layers(model)
    if count > len(layers):
        raise InputError(f"tower_layers: the vision tower has only {len(layers)} layers, not {count}.")
    del layers[count:]
    model.config.vision_config.num_hidden_layers = count
    with new_folder(destination) as folder:
        model.save_pretrained(folder)
        load_chat_processor(source).save_pretrained(folder)
