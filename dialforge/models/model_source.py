"""Find the model that `--model` names, without loading it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialforge.common.errors import InputError
from dialforge.common.files import sha256_of, short_hash, suggest_folder
from dialforge.common.packages import require_extra
from dialforge.instruments.readings import READING_KINDS
from dialforge.reader.networks.weights import MODEL_TYPE, find_full_reader, missing_networks

NANO = "nano"
READER_MODEL_TYPE = "dialforge_reader"  # the `model_type` in a compact reader's config.json
_KINDS = {READER_MODEL_TYPE: "compact reader", MODEL_TYPE: "full reader"}
TRAINING_NOTE = "dialforge.json"  # the file that training saves beside a model's weights
_CONFIG_FILES = ("config.json", "adapter_config.json")
_RUN_FILE = "run.json"  # a training run's folder has one
_HASHED_SUFFIXES = (".safetensors", ".bin", ".json", ".jinja")


@dataclass(frozen=True)
class ModelSource:
    """Where a model is, and which version of it is meant."""

    name: str  # as the user gave it
    location: str  # a folder, or a hub name
    revision: str  # a hub commit, or a hash of the folder's files
    processor_options: Mapping[str, object] = field(default_factory=dict)
    dtype: str | None = None  # the precision that the user asked for, such as "float32". None: a safe one

    @property
    def hub_options(self) -> dict[str, str]:
        """The arguments that make `from_pretrained` load this very revision."""
        return {} if Path(self.location).is_dir() else {"revision": self.revision}

    @property
    def training_note(self) -> dict[str, Any]:
        """The instruments, prompts and token limit that our training used. It is empty for any other model."""
        return self._read_json(TRAINING_NOTE)

    @property
    def trained_instruments(self) -> list[str]:
        """The instruments that it can read. A model that we did not train is taken to know them all."""
        return list(self.training_note.get("instruments", READING_KINDS))

    @property
    def kind(self) -> str:
        """Whether it is a "compact reader", a "full reader" or a "VLM"."""
        return _KINDS.get(self._read_json("config.json").get("model_type", ""), "VLM")

    @property
    def is_reader(self) -> bool:
        """Whether it only gives readings, and takes no prompt."""
        return self.kind != "VLM"

    @property
    def can_answer(self) -> bool:
        """Whether it has all its parts. A new full reader gains a network with each stage."""
        return self.kind != "full reader" or not missing_networks(Path(self.location))

    def _read_json(self, name: str) -> dict[str, Any]:
        path = Path(self.location, name)
        try:
            return dict(json.loads(path.read_bytes())) if path.is_file() else {}
        except (TypeError, ValueError):
            raise InputError(f"{path} is damaged. Restore it, or train the model again.") from None


def find_model(name: str, processor_options: Mapping[str, object], dtype: str = "auto") -> ModelSource:
    """Resolve a hub name, a model's folder or a training run's folder. Raise with advice if it is none of them."""
    if folder := find_full_reader(name):
        location, revision = str(folder.resolve()), short_hash(*map(sha256_of, sorted(folder.glob("*.onnx"))))
    else:
        require_extra("eval")
        location, revision = _locate_model(name)
    source = ModelSource(name, location, revision, processor_options, None if dtype == "auto" else dtype)
    if source.dtype not in (None, "float32") and source.is_reader:
        raise InputError(f"--dtype {dtype}: a {source.kind} runs in float32 only.")
    return source


def _locate_model(name: str) -> tuple[str, str]:
    """Return a model's location and its revision."""
    path = Path(name).expanduser()
    if path.is_dir():
        # A training run keeps its result in `model`.
        for folder in (path, path / "model"):
            if any((folder / config).is_file() for config in _CONFIG_FILES):
                files = sorted(file for file in folder.iterdir() if file.suffix in _HASHED_SUFFIXES)
                return str(folder.resolve()), short_hash(*map(sha256_of, files))
        if (path / _RUN_FILE).is_file():
            raise InputError(
                f"--model {name}: this run has no result yet. Run its command again, or name a stage of it."
            )
        advice = suggest_folder(path, *_CONFIG_FILES, _RUN_FILE) or "Name one that save_pretrained wrote."
        raise InputError(f"--model {name}: this folder has no config.json. {advice}")
    if name.lower() == NANO:
        raise InputError("--model nano: it has no weights until it is trained. Name the folder of a 'train' run.")
    if path.exists() or name.startswith((".", "/", "~")) or name.count("/") > 1:
        advice = suggest_folder(path, *_CONFIG_FILES, _RUN_FILE) or "Give a hub name or a model's folder."
        raise InputError(f"--model {name}: there is no such folder. {advice}")
    return name, _hub_commit(name)


def _hub_commit(name: str) -> str:
    from huggingface_hub import hf_hub_download

    problems = []
    for config in _CONFIG_FILES:
        try:
            # The hub's cache names each snapshot's folder after its commit.
            return Path(hf_hub_download(name, config)).parent.name
        except Exception as error:
            problems.append(str(error).strip().partition("\n")[0])
    advice = suggest_folder(Path(name), *_CONFIG_FILES, _RUN_FILE) or f"It said: {problems[0]}"
    raise InputError(f"--model {name}: it is no folder, and the hub does not give it. {advice}")
