"""Train one of the full reader's networks, and save it as ONNX beside the others."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file

from dialforge.common.errors import InputError
from dialforge.common.files import link_or_copy, new_folder
from dialforge.evaluation.model_workers import Runner
from dialforge.models.full.losses import LOSSES
from dialforge.models.full.networks import new_network
from dialforge.models.full.onnx_files import load_weights, save_network
from dialforge.models.model_source import ModelSource
from dialforge.reader.networks.outputs import NETWORKS
from dialforge.reader.networks.weights import MODEL_TYPE, READER_FORMAT, config_of, network_file
from dialforge.training.data.full_reader.finder_examples import finder_batch
from dialforge.training.stages.stage import ModelStage
from dialforge.training.trainers.stage_setup import StageSetup
from dialforge.training.trainers.stage_trainer import StageTrainer

Examples = list[dict[str, Any]]


def _collate_scenes(examples: Examples) -> Any:
    return torch.utils.data.default_collate(finder_batch(examples))


def _collate_lines(examples: Examples) -> Any:
    return {key: torch.from_numpy(np.concatenate([example[key] for example in examples])) for key in examples[0]}


_COLLATORS: dict[str, Callable[[Examples], Any]] = {
    "finder": _collate_scenes,
    "face": torch.utils.data.default_collate,
    "text": _collate_lines,
    "hands": torch.utils.data.default_collate,
}


@dataclass(frozen=True)
class _NewReader:
    """A reader that has no network yet. Each is built when its stage begins."""

    trunk: str

    def save_pretrained(self, folder: Path) -> None:
        config = {"model_type": MODEL_TYPE, "format": READER_FORMAT, "trunk": self.trunk}
        (folder / "config.json").write_text(json.dumps(config, indent=1) + "\n")


class FullReaderTrainer(StageTrainer):
    """Trains the network that its stage is named after."""

    config_class = transformers.TrainingArguments

    def __init__(self, setup: StageSetup, **arguments: Any) -> None:
        super().__init__(setup, **arguments)
        if self.is_fsdp_enabled or self.is_deepspeed_enabled:
            raise InputError("The reader's networks are small, and are not sharded. Use --set distributed=ddp.")

    @classmethod
    def config_arguments(cls, stage: Any) -> dict[str, Any]:
        return {"activation_checkpointing": False, "adam_beta2": 0.99}

    @classmethod
    def new_model(cls, setup: StageSetup) -> list[Any]:
        return [_NewReader(setup.plan.settings.as_recipe()["reader"]["trunk"])]

    @classmethod
    def load_parts(cls, stage: ModelStage, start: ModelSource, checkpoint: Path | None) -> dict[str, Any]:
        return {"model": _network(stage.name, start, checkpoint), "data_collator": _COLLATORS[stage.name]}

    @classmethod
    def save_result(cls, setup: StageSetup, start: ModelSource, checkpoint: Path, runner: Runner) -> dict[str, Any]:
        name = setup.stage.name
        source = Path(start.location)
        with new_folder(setup.stage.result_in(setup.plan.out)) as folder:
            for kept in (source / "config.json", *(network_file(source, other) for other in NETWORKS if other != name)):
                if kept.is_file():
                    link_or_copy(kept, folder / kept.name)
            save_network(_network(name, start, checkpoint), name, network_file(folder, name))
        return {}

    def _save(self, output_dir: str, state_dict: Any = None) -> None:
        # safetensors refuses filters that are laid out with their channels last.
        weights = self.accelerator.unwrap_model(self.model).state_dict()
        super()._save(output_dir, {name: weight.contiguous() for name, weight in weights.items()})

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> torch.Tensor:
        return LOSSES[self.setup.stage.name](*model(inputs["pictures"]), batch=inputs)


def _network(name: str, start: ModelSource, checkpoint: Path | None) -> torch.nn.Module:
    """Return a network with a checkpoint's weights, or else the starting reader's, or else a pretrained trunk's."""
    folder = Path(start.location)
    file = network_file(folder, name)
    network = new_network(name, config_of(folder)["trunk"], is_pretrained=not (checkpoint or file.is_file()))
    if checkpoint:
        network.load_state_dict(load_file(checkpoint / "model.safetensors"))
    elif file.is_file():
        load_weights(network, file)
    return network
