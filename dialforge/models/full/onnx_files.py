"""Save a network as ONNX, and load it again to go on training. The one file serves both reading and training."""

import logging
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from dialforge.common.errors import InputError
from dialforge.reader.networks.outputs import FACE_SIDE, STRIP_SIZE, TEXT_SIZE

_HALVED = ".float16"  # ends the name of a weight that is stored in half precision
_OPSET = 18


def save_network(network: torch.nn.Module, name: str, path: Path) -> None:
    """Write a network for any number of pictures. Batch norms stay apart, and ONNX Runtime folds them as it loads."""
    any_size = torch.export.Dim.AUTO
    if name == "text":
        example = torch.zeros(2, *TEXT_SIZE[::-1], 3)
        shapes = {0: any_size}
    elif name == "hands":
        example = torch.zeros(2, *STRIP_SIZE[::-1], 3, dtype=torch.uint8)
        shapes = {0: any_size}
    else:
        example = torch.zeros(2, FACE_SIDE, FACE_SIDE, 3, dtype=torch.uint8)
        shapes = dict.fromkeys((0, 1, 2), any_size)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.cpu().eval(),
            (example,),
            input_names=["pictures"],
            dynamic_shapes=(shapes,),
            opset_version=_OPSET,
            dynamo=True,
            optimize=False,
            verbose=False,
        )
    assert program
    model = program.model_proto
    _remove_notes(model.graph)
    _halve_filters(model.graph)
    onnx.save(model, path)


def load_weights(network: torch.nn.Module, path: Path) -> None:
    """Fill a network with the weights that `save_network` wrote."""
    stored = {tensor.name.removesuffix(_HALVED): tensor for tensor in onnx.load(path).graph.initializer}
    for name, weight in network.state_dict().items():
        if name.endswith("num_batches_tracked"):
            continue
        if name not in stored or tuple(stored[name].dims) != weight.shape:
            raise InputError(f"{path} has no weight '{name}' of the right shape. Name a model that 'train' wrote.")
        weight.copy_(torch.tensor(numpy_helper.to_array(stored[name])))


def _remove_notes(graph: onnx.GraphProto) -> None:
    """Remove the exporter's notes, which hold the paths of the machine that trained the network."""
    del graph.value_info[:]
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]


def _halve_filters(graph: onnx.GraphProto) -> None:
    """Store the filters in float16, which halves the file. They are widened again before any arithmetic."""
    for tensor in graph.initializer:
        if len(tensor.dims) == 4:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), name + _HALVED))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
