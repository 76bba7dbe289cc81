"""Freeze the first layers of a vision tower, and keep their outputs on disk so that each picture passes them once."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from dialforge.common.errors import DialforgeError, InputError
from dialforge.common.files import short_hash, write_atomically

# In these, each layer takes one row for each picture or tile, and only the last layer's output is used.
PLAIN_TOWER_TYPES = ("gemma3", "idefics3", "smolvlm")


def freeze_first_layers(model: Any, count: int, stage_name: str) -> None:
    """Turn off the gradients of the tower's first layers, and of the embeddings that feed them."""
    tower, layers = tower_and_layers(model)
    if not layers:
        raise InputError(f"{stage_name}.frozen_layers: this model has no vision tower of transformer layers. Set 0.")
    if count > len(layers):
        raise InputError(f"{stage_name}.frozen_layers: the vision tower has only {len(layers)} layers, not {count}.")
    layers[:count].requires_grad_(False)
    first_weight = next(layers.parameters())
    for name, weight in takewhile(lambda named: named[1] is not first_weight, tower.named_parameters()):
        # Llama's tower lists two parts before its layers that it applies after them.
        if "post" not in name:
            weight.requires_grad_(False)


def tower_and_layers(model: Any) -> tuple[Any, torch.nn.ModuleList]:
    """Return a VLM's vision tower, and its layers if it is a transformer."""
    tower = model.get_encoder(modality="image")
    lists = (
        module
        for name, module in tower.named_modules()
        if isinstance(module, torch.nn.ModuleList) and name.rpartition(".")[2] in ("layers", "blocks")
    )
    # A model in which transformers finds no tower gives itself.
    return tower, torch.nn.ModuleList() if tower is model else next(lists, torch.nn.ModuleList())


def check_cacheable(model: Any, is_sharded: bool, stage_name: str) -> None:
    """Raise unless this model, trained in this way, can do without running its frozen layers."""
    if model.config.model_type not in PLAIN_TOWER_TYPES:
        raise InputError(
            f"{stage_name}.cache_frozen works for the model types {', '.join(PLAIN_TOWER_TYPES)}, "
            f"and this is {model.config.model_type}. Set it to false."
        )
    if is_sharded:
        # A process that skipped a layer would leave the others waiting for its shard of that layer's weights.
        raise InputError(f"{stage_name}.cache_frozen does not work with sharded weights. Use --set distributed=ddp.")


class FrozenOutputCache:
    """Makes a model look up the output of its frozen layers, by the content of what its tower was given.

    The model's modules and weights keep their names, so checkpoints are as they would be without the cache.
    The folder must be only for these weights and this number of layers. Several processes may share it.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: list[Path] = []  # for each picture of the current forward pass
        self._found: torch.Tensor | None = None  # their outputs, if all are on disk

    def attach(self, model: Any, count: int) -> None:
        """Stand in for the first `count` layers of the model's tower, which must be frozen."""
        self._folder.mkdir(parents=True, exist_ok=True)
        tower, layers = tower_and_layers(model)
        tower.register_forward_pre_hook(self._look_up, with_kwargs=True)
        for number, layer in enumerate(layers[:count], 1):
            layer.forward = partial(self._run_layer, layer, layer.forward, number == count)

    def _look_up(self, tower: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        """Name the pictures that enter the tower, and load their outputs. The inputs are pixels, and perhaps a mask."""
        inputs = [value for value in (*arguments, *keywords.values()) if torch.is_tensor(value)]
        device = inputs[0].device
        arithmetic = str(torch.is_autocast_enabled(device.type) and torch.get_autocast_dtype(device.type))
        self._paths = [
            self._folder / f"{short_hash(arithmetic, *map(_content, picture))}.safetensors"
            for picture in zip(*inputs, strict=True)
        ]
        try:
            outputs = [safetensors.torch.load(path.read_bytes())["output"] for path in self._paths]
        except (FileNotFoundError, safetensors.SafetensorError):
            self._found = None
        else:
            self._found = torch.stack(outputs).to(device)

    def _run_layer(self, layer: Any, forward: Callable[..., Any], is_last: bool, *inputs: Any, **options: Any) -> Any:
        if self._found is not None:
            return self._found
        # One sample of dropout would otherwise be kept for good.
        layer.eval()
        with torch.no_grad():
            outputs = forward(*inputs, **options)
        if is_last:
            self._store(outputs)
        return outputs

    def _store(self, outputs: torch.Tensor) -> None:
        try:
            for path, output in zip(self._paths, outputs.cpu(), strict=True):
                write_atomically(path, safetensors.torch.save({"output": output.contiguous()}))
        except OSError as error:
            raise DialforgeError(
                f"The outputs of frozen layers cannot be written to {self._folder}: {error.strerror}. "
                "Free some space, or run the command again with cache_frozen set to false."
            ) from None


def _content(tensor: torch.Tensor) -> bytes:
    return str(tensor.shape).encode() + tensor.cpu().contiguous().view(torch.uint8).numpy().tobytes()
