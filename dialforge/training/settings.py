"""The keys of a training recipe that stages share. Each stage's module adds its own block.

The defaults are in recipes/train/papers.yaml, which every recipe starts from.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from dialforge.common.fields import Chance, Model, integer, name_from, number, one_or_more
from dialforge.instruments.readings import TIME


def _parse_literals(value: Any) -> Any:
    """Turn a recipe's text into the numbers and booleans that other libraries expect."""
    if isinstance(value, Mapping):
        return {key: _parse_literals(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_parse_literals(inner) for inner in value]
    try:
        return json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except (AttributeError, ValueError):
        return value


def _expand_switch(value: Any) -> Any:
    """Let `true` stand for a block's defaults, and `false` or `none` for no block."""
    return {"true": {}, "false": None, "none": None}.get(str(value).lower(), value)


Precision = Literal["auto", "bf16", "fp32"]
Networks = Literal["compact", "full"]
Count = Annotated[int, integer(1, 1_000_000_000)]
Size = Annotated[int, integer(1, 65_536)]
Rate = Annotated[float, number(1e-12, 1)]
Prompt = Annotated[str, Field(min_length=1)]
LibraryOptions = Annotated[dict[str, Any], BeforeValidator(lambda value: _parse_literals(value or {}))]
Channels = Annotated[tuple[Annotated[int, integer(4, 512)], ...], one_or_more]


class LoraSettings(Model):
    """The shape of a low-rank adapter."""

    rank: Annotated[int, integer(1, 1024)] = 64
    alpha: Annotated[float, number(1e-3, 1e4)] = 64
    dropout: Annotated[float, number(0, 0.9)] = 0.05


class StageSettings(Model):
    """The keys of every stage that trains a model."""

    data: Annotated[tuple[Path, ...], one_or_more] = ()
    epochs: Annotated[float, number(1e-6, 1e4)] = 1
    steps: Count | None = None
    batch: Size
    rate: Rate
    projector_rate: Rate | None = None
    warmup: Annotated[float, number(0, 0.99)] = 0.03
    decay: Chance = 0.1
    lora: Annotated[LoraSettings | None, BeforeValidator(_expand_switch)] = None
    frozen_layers: Annotated[int, integer(0, 1000)] = 0  # of the vision tower, from its input on
    cache_frozen: bool = False
    checkpoints: Annotated[int, integer(1, 100_000)] = 10
    arguments: LibraryOptions = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_layers_to_cache(self) -> Self:
        if self.cache_frozen and not self.frozen_layers:
            raise ValueError("cache_frozen needs frozen_layers of 1 or more.")
        return self


class PromptSettings(Model):
    """Wordings that replace the plain English question about a clock. They all ask for the time."""

    rotating: Annotated[tuple[Prompt, ...], one_or_more] = ()
    short: Prompt | None = None

    @property
    def instrument(self) -> str:
        """The instrument that these wordings ask about."""
        return TIME.instrument


class HeldOutSettings(Model):
    """The sizes of the held-out sets. One with no rows is turned off."""

    validation_rows: Annotated[int, integer(0, 100_000)]
    test_rows: Annotated[int, integer(0, 1_000_000)]
    probe_rows: Annotated[int, integer(0, 2400)]
    plates: Annotated[int, integer(8, 100_000)]
    limit: Count | None = None


class TrainingSettings(Model):
    """A whole training recipe. The stages' blocks are its extra fields, which `load_settings` checks and adds."""

    model_config = ConfigDict(extra="allow")

    description: str = ""
    model: str
    networks: Annotated[Networks, name_from(Networks)] = "compact"  # which reader `train reader` trains
    processor: LibraryOptions = Field(default_factory=dict)
    tower_layers: Annotated[int, integer(1, 1000)] | None = None  # how many of the first are kept. None: all
    attention: str | None = None
    seed: Annotated[int, integer(0, 2**31 - 1)]
    steps: Count | None = None
    precision: Annotated[Precision, name_from(Precision)]
    gradient_checkpointing: bool
    device_batch: Size
    answer_batch: Size
    max_tokens: Size
    processes: Annotated[int, integer(1, 1024)] | None = None
    distributed: str
    loader_workers: Annotated[int, integer(0, 256)] | None = None
    render: dict[str, Any]
    eval_data: Path | None = None
    test_data: Path | None = None
    probe_data: Path | None = None
    held_out: HeldOutSettings
    prompts: PromptSettings

    def as_recipe(self) -> dict[str, Any]:
        """Return every key and its value, as a recipe file would hold them."""
        blocks = self.model_extra or {}
        shared = self.model_dump(mode="json", exclude=set(blocks))
        return shared | {key: block.model_dump(mode="json") for key, block in blocks.items()}
