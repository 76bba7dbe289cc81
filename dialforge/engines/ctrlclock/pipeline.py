"""Repaint pictures: find their edges with Canny, and give those to diffusers' SDXL ControlNet pipeline."""

import os
import warnings
from collections.abc import Sequence
from typing import Any, TypeVar

# This is read when the hub's library is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("USE_HUB_KERNELS", "0")  # see dialforge.models

import cv2
import diffusers
import numpy as np
import torch
from PIL import Image

from dialforge.common.arrays import Array
from dialforge.common.errors import DialforgeError, InputError
from dialforge.common.packages import keep_tqdm_in_process
from dialforge.config.recipe.engine_settings import Offload
from dialforge.runtime.devices import Device
from dialforge.spec.spec import Diffusion

_Item = TypeVar("_Item")
# Each kind of offload is used on cards with fewer bytes than this. The weights take about 10 GB in half precision.
_OFFLOAD_BELOW: tuple[tuple[Offload, float], ...] = (("sequential", 10e9), ("model", 20e9))


def choose_offload(wanted: Offload, card_bytes: float) -> Offload:
    """Return the kind of offload that is wanted, or for "auto" the fastest that fits a card of this size."""
    if wanted != "auto":
        return wanted
    return next((kind for kind, below in _OFFLOAD_BELOW if card_bytes < below), "none")


def edges_of(square: Array, thresholds: tuple[float, float]) -> Array:
    """Return the Canny edges of a square picture, as the ControlNet was trained on them."""
    with warnings.catch_warnings():
        # The package warns of optional libraries that only its other detectors need.
        warnings.simplefilter("ignore")
        from controlnet_aux import CannyDetector

    # Unless it is told both resolutions, it resizes.
    edges: Array = CannyDetector()(square, *thresholds, detect_resolution=len(square), image_resolution=len(square))
    return edges


class Painter:
    """Repaints batches of pictures, and keeps the last pipeline that it used loaded."""

    def __init__(self, device: Device, batch: int, offload: Offload) -> None:
        self._device = device
        self._batch = batch
        self._offload = offload
        self._loaded: dict[object, Any] = {}
        keep_tqdm_in_process()
        if device.threads:
            torch.set_num_threads(device.threads)

    def paint(self, pictures: Sequence[Array], diffusions: Sequence[Diffusion]) -> list[Array]:
        """Return a painting of each picture, at its size, in RGB from 0 to 1.

        Each has its own prompts and seed, and all share the first one's other settings.
        """
        settings = diffusions[0]
        side = settings.resolution
        height, width = pictures[0].shape[:2]
        squares = [cv2.copyMakeBorder(one, 0, side - height, 0, side - width, cv2.BORDER_REPLICATE) for one in pictures]
        edges = self._full_batch([Image.fromarray(edges_of(square, settings.canny)) for square in squares])
        inputs: dict[str, Any] = {"image": edges}
        if settings.strength < 1:
            starts = self._full_batch([Image.fromarray(square) for square in squares])
            inputs = {"image": starts, "control_image": edges, "strength": settings.strength}
        batch = self._full_batch(diffusions)
        try:
            paintings = self._pipeline(settings)(
                prompt=[diffusion.prompt for diffusion in batch],
                negative_prompt=[diffusion.negative_prompt for diffusion in batch],
                # These are on the CPU, so that a seed means the same noise on every device.
                generator=[torch.Generator("cpu").manual_seed(diffusion.seed) for diffusion in batch],
                height=side,
                width=side,
                num_inference_steps=settings.steps,
                guidance_scale=settings.guidance,
                controlnet_conditioning_scale=float(settings.conditioning),
                output_type="np",
                **inputs,
            ).images
        except torch.OutOfMemoryError:
            fixes = "--set ctrlclock.batch=1 or --set ctrlclock.offload=sequential"
            raise DialforgeError(f"{self._device.name} ran out of memory. Run it again with {fixes}.") from None
        return [np.ascontiguousarray(painting[:height, :width]) for painting in paintings[: len(pictures)]]

    def _full_batch(self, items: Sequence[_Item]) -> list[_Item]:
        """Repeat the last item until the batch is full.

        A GPU picks its kernels by the batch's size, so only a full batch gives a row the same bits in any company.
        """
        return [items[min(number, len(items) - 1)] for number in range(self._batch)]

    def _pipeline(self, diffusion: Diffusion) -> Any:
        key = (diffusion.model, diffusion.controlnet, diffusion.vae, diffusion.strength < 1)
        if key not in self._loaded:
            self._loaded.clear()  # free the old weights before loading new ones
            self._loaded[key] = self._move_to_device(self._load(diffusion))
        return self._loaded[key]

    def _load(self, diffusion: Diffusion) -> Any:
        parts = {"controlnet": self._load_weights(diffusers.ControlNetModel, "controlnet", diffusion.controlnet)}
        if diffusion.vae:
            parts["vae"] = self._load_weights(diffusers.AutoencoderKL, "vae", diffusion.vae)
        kind: Any = diffusers.StableDiffusionXLControlNetPipeline
        if diffusion.strength < 1:
            kind = diffusers.StableDiffusionXLControlNetImg2ImgPipeline
        pipeline = self._load_weights(kind, "model", diffusion.model, add_watermarker=False, **parts)
        pipeline.set_progress_bar_config(disable=True)
        # Decoding a whole batch at once is the peak of memory, and gains nothing.
        pipeline.vae.enable_slicing()
        return pipeline

    def _load_weights(self, kind: Any, key: str, name: str, **options: Any) -> Any:
        """Load the model that the recipe's key `ctrlclock.<key>` names."""
        dtype = torch.float16 if self._device.is_gpu else torch.float32
        problems = {}
        # Not every repository has the smaller half-precision files, and some have no others.
        for variant in ("fp16", None) if self._device.is_gpu else (None, "fp16"):
            try:
                return kind.from_pretrained(name, dtype=dtype, variant=variant, **options)
            except (OSError, ValueError) as error:
                problems[variant] = str(error).strip().partition("\n")[0]
        raise InputError(f"ctrlclock.{key}: '{name}' cannot be loaded. Give a hub name or a folder. ({problems[None]})")

    def _move_to_device(self, pipeline: Any) -> Any:
        if not self._device.is_gpu:
            return pipeline
        card = torch.device("cuda", int(self._device.id))
        offload = choose_offload(self._offload, torch.cuda.get_device_properties(card).total_memory)
        if offload == "none":
            return pipeline.to(card)
        enable = pipeline.enable_model_cpu_offload if offload == "model" else pipeline.enable_sequential_cpu_offload
        enable(device=card)
        return pipeline
