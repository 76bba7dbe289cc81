"""Exactly labelled pictures of analog clocks and gauges.

The names here and in `dialforge.rewards` are the public API. They load on first use, so importing is cheap.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dialforge.common.errors import DialforgeError, IncompleteDatasetWarning, InputError, UnreadableWarning
from dialforge.version import __version__

if TYPE_CHECKING:
    from dialforge.api import clock_spec, gauge_spec, iterate, read, render
    from dialforge.loaders.indexed_dataset import IndexedDataset
    from dialforge.loaders.rendered_dataset import RenderedDataset as RenderedDataset
    from dialforge.loaders.torch_dataset import TorchDataset as TorchDataset
    from dialforge.models.any_reader import Reader
    from dialforge.spec.spec import Spec

# RenderedDataset and TorchDataset are left out, so that a star import works without PyTorch.
__all__ = [
    "DialforgeError",
    "IncompleteDatasetWarning",
    "IndexedDataset",
    "InputError",
    "Reader",
    "Spec",
    "UnreadableWarning",
    "__version__",
    "clock_spec",
    "gauge_spec",
    "iterate",
    "read",
    "render",
]
_HOMES = {
    "IndexedDataset": "loaders.indexed_dataset",
    "Reader": "models.any_reader",
    "RenderedDataset": "loaders.rendered_dataset",
    "Spec": "spec.spec",
    "TorchDataset": "loaders.torch_dataset",
}
_HOMES |= dict.fromkeys(("clock_spec", "gauge_spec", "iterate", "read", "render"), "api")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dialforge' has no attribute '{name}'")
    return getattr(import_module(f"dialforge.{_HOMES[name]}"), name)
