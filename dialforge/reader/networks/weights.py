"""Find a full reader's folder, and open its networks in ONNX Runtime."""

import json
import os
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

from dialforge.common.arrays import Array
from dialforge.common.errors import InputError
from dialforge.reader.networks.outputs import NETWORKS
from dialforge.runtime.machine import usable_cores

BUNDLED = "bundled"  # as a `--model`, it names the reader that comes with the package
MODEL_TYPE = "dialforge_full_reader"  # in a full reader's config.json
READER_FORMAT = 1
_MOST_THREADS = 4  # the networks are too small to keep more busy


def find_full_reader(model: str | Path | None) -> Path | None:
    """Return the folder of the bundled reader, or of one that training wrote. Any other model gives None."""
    path = Path(BUNDLED if model is None else model).expanduser()
    if model is None or (model == BUNDLED and not path.is_dir()):
        return Path(str(resources.files("dialforge.assets"))) / "reader"
    # A training run keeps its result in `model`.
    for folder in (path, path / "model"):
        with suppress(OSError, ValueError, AttributeError):
            if config_of(folder).get("model_type") == MODEL_TYPE:
                return folder
    return None


def config_of(folder: Path) -> dict[str, Any]:
    """Return what a reader's config.json holds."""
    config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
    return config


def network_file(folder: Path, name: str) -> Path:
    """Return where a reader's folder has one of its networks."""
    return folder / f"{name}.onnx"


def missing_networks(folder: Path) -> list[str]:
    """Return the networks that a reader has not been trained in yet."""
    return [name for name in NETWORKS if not network_file(folder, name).is_file()]


def check_reader(folder: Path) -> None:
    """Raise if this release cannot read with the reader in a folder."""
    if config_of(folder).get("format") != READER_FORMAT:
        raise InputError(f"The reader in {folder} was trained by a later dialforge. Upgrade.")
    if missing := missing_networks(folder):
        raise InputError(f"The reader in {folder} has no {missing[0]} network. Train that stage too.")


class Network:
    """One ONNX file, ready to run on the CPU."""

    def __init__(self, folder: Path, name: str) -> None:
        # ONNX Runtime reports to its makers unless it is told otherwise before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(_MOST_THREADS, usable_cores())
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        path = network_file(folder, name)
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:
            # Its errors share no base class.
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"{path} is damaged ({cause}). Restore it, or train the reader again.") from None

    def __call__(self, pictures: Array) -> list[Array]:
        """Return the network's outputs for a batch."""
        results: list[Array] = self._session.run(None, {"pictures": pictures})
        return results
