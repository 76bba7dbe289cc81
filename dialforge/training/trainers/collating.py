"""Wrap TRL's collators, to add what they lack for some model families and for triplets."""

from dataclasses import dataclass
from typing import Any

import torch
import transformers

from dialforge.training.data.conversations import Example


def cross_attention_mask(input_ids: torch.Tensor, image_token: int, tiles: torch.Tensor) -> torch.Tensor:
    """Return the mask that lets Llama's tokens see the picture from its place on. TRL's covers the prompt alone."""
    sees_picture = (input_ids == image_token).cumsum(dim=1) > 0
    return sees_picture[:, :, None, None] * tiles[:, None]


@dataclass(frozen=True)
class OneBosProcessor:
    """A processor that encodes text as generation does: a start-of-text token (BOS) comes once, before the prompt.

    A chat template may hold that token, or leave it to the tokenizer. TRL's collators never let the tokenizer add it,
    and its GRPO always does. The first leaves LLaVA with none, and the second shifts Gemma's mask of image tokens.
    """

    processor: Any

    def __call__(self, *, text: list[str], images: Any = None, **options: Any) -> Any:
        tokenizer = self.processor.tokenizer
        if images:
            has_bos = bool(tokenizer.bos_token) and text[0].startswith(tokenizer.bos_token)
            return self.processor(images=images, text=text, **options | {"add_special_tokens": not has_bos})
        # Text with no picture is a response. Llama's processor would put a BOS before it, whatever the options.
        encode = tokenizer if isinstance(self.processor, transformers.MllamaProcessor) else self.processor
        return encode(text=text, **options)

    def __getattr__(self, name: str) -> Any:
        # Unpickling looks for attributes before there is a processor.
        if name == "processor":
            raise AttributeError(name)
        return getattr(self.processor, name)


class VlmCollator:
    """One of TRL's collators for pictures and text, with the right BOS and Llama's cross-attention mask."""

    def __init__(self, trl_collator: Any) -> None:
        self.processor = trl_collator.processor
        trl_collator.processor = OneBosProcessor(self.processor)
        self._collate = trl_collator

    def __call__(self, examples: list[Example]) -> dict[str, Any]:
        batch = dict(self._collate(examples))
        if "cross_attention_mask" in batch:
            batch["cross_attention_mask"] = cross_attention_mask(
                batch["input_ids"], self.processor.image_token_id, batch["aspect_ratio_mask"]
            )
        return batch


@dataclass(frozen=True)
class TripletCollator:
    """Collates the anchors as usual, and adds the `margins` and each one's positive and negative.

    Those two follow the anchors in the batch if their answers are learnt. Otherwise their pictures are in `others`.
    """

    anchor_collator: VlmCollator
    answers_all: bool

    def __call__(self, examples: list[Example]) -> dict[str, Any]:
        others = [other for example in examples for other in example.pop("others")]
        margins = {"margins": torch.tensor([example.pop("margin") for example in examples])}
        if self.answers_all:
            return self.anchor_collator([*examples, *others]) | margins
        batch = self.anchor_collator(examples)
        pictures = [other["images"] for other in others]
        encoded = self.anchor_collator.processor.image_processor(images=pictures, return_tensors="pt")
        return batch | margins | {"others": {name: value for name, value in encoded.items() if name in batch}}
