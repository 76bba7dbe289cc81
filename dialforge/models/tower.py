"""One feature vector for a picture, from a VLM's vision tower or from a plain image encoder."""

import inspect
from typing import Any

import torch
import transformers
from PIL import Image

from dialforge.arrays import Array
from dialforge.errors import InputError
from dialforge.models.loading import inference, is_vlm, load_model, load_processor, on_device
from dialforge.models.source import ModelSource


class Tower:
    def __init__(self, source: ModelSource, on_gpu: bool) -> None:
        self._is_vlm = is_vlm(source)
        if self._is_vlm:
            self._processor = load_processor(transformers.AutoProcessor, source)
        else:
            self._processor = load_processor(transformers.AutoImageProcessor, source)
        kind = transformers.AutoModelForImageTextToText if self._is_vlm else transformers.AutoModel
        self._model = model = load_model(kind, source, on_gpu)
        # A VLM's own method gives the tokens that its language model sees, after the projector.
        self._is_projected = self._is_vlm and hasattr(model, "get_image_features")
        towers = (getattr(model.base_model, name, None) for name in ("vision_model", "vision_tower"))
        self._encode = (
            model.get_image_features if self._is_projected else next((t for t in towers if t is not None), model)
        )
        self._takes = inspect.signature(getattr(self._encode, "forward", self._encode)).parameters
        if "pixel_values" not in self._takes:
            raise InputError(f"--model {source.name} has no vision tower that takes pixel_values.")

    def features(self, picture: Image.Image) -> Array:
        """The mean of its image tokens, at unit length. One at a time: each model has its own batch layout."""
        inputs = on_device(self._inputs(picture), self._model)
        with inference():
            output = self._encode(**{name: value for name, value in inputs.items() if name in self._takes})
        tokens = output.pooler_output if self._is_projected else output.last_hidden_state
        tokens = tokens if torch.is_tensor(tokens) else tokens[0]
        if tokens.ndim == 4 and not self._is_vlm:
            tokens = tokens.movedim(1, -1)
        elif tokens.ndim == 5:
            # Llama's tower pads every picture to the same number of tiles.
            tokens = tokens[inputs["aspect_ratio_mask"].bool()]
        mean = tokens.float().reshape(-1, tokens.shape[-1]).mean(dim=0)
        return torch.nn.functional.normalize(mean, dim=0).cpu().numpy()

    def _inputs(self, picture: Image.Image) -> Any:
        return getattr(self._processor, "image_processor", self._processor)(images=[picture], return_tensors="pt")
