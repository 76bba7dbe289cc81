"""The tables of training stages and methods.

All other code asks a stage or a method what it needs, and never compares its name.
To add a stage, write a subclass of `ModelStage` (see `stages/stage.py`) and add one entry to `STAGES`.
Any entry of `METHODS` may then list it. This module imports no stage, so that `dialforge --help` is quick.
"""

from dataclasses import dataclass
from typing import Literal

ModelKind = Literal["VLM", "compact reader", "full reader"]

# A stage's name is also that of its block in a recipe, and of its folder in a run.
STAGES = {
    "base": "dialforge.training.stages.warm_up:WarmUpStage",
    "sft": "dialforge.training.stages.sft:SftStage",
    "pairs": "dialforge.training.stages.mining:MiningStage",
    "dpo": "dialforge.training.stages.dpo:DpoStage",
    "stage1": "dialforge.training.stages.triplet:TripletStage",
    "stage2": "dialforge.training.stages.grounded_sft:GroundedSftStage",
    "stage3": "dialforge.training.stages.grpo:GrpoStage",
    "reader": "dialforge.training.stages.compact_reader:ReaderStage",
    "finder": "dialforge.training.stages.full_reader:FinderStage",
    "face": "dialforge.training.stages.full_reader:FaceStage",
    "text": "dialforge.training.stages.full_reader:TextStage",
    "hands": "dialforge.training.stages.full_reader:HandsStage",
}


@dataclass(frozen=True)
class Method:
    """A sequence of stages, and what they have in common."""

    stages: tuple[str, ...]  # in order; `--stages` numbers them from 1
    warm_up: str | None = "base"  # a stage that comes first when the model is new
    rendered_kind: str = "sample"  # the kind of dataset to render, unless a stage needs another
    only_instrument: str | None = None  # None: it learns whichever instruments its data shows
    why_only: str = ""  # the start of the error for other instruments
    uses_short_prompt: bool = False  # its results are asked with `prompts.short`
    model_kind: ModelKind = "VLM"
    recipe: str | None = None  # the bundled recipe that it starts from. None: the model's own

    @property
    def trains_reader(self) -> bool:
        """Whether its model only gives readings, and takes no prompt."""
        return self.model_kind != "VLM"


METHODS = {
    "sft": Method(("sft",), uses_short_prompt=True),
    "swap-dpo": Method(
        ("sft", "pairs", "dpo"),
        only_instrument="clock",
        why_only="Swap-DPO is about a clock's two hands",
        uses_short_prompt=True,
    ),
    "trisca": Method(("stage1", "stage2", "stage3"), rendered_kind="triplet"),
    "reader": Method(("reader",), warm_up=None, model_kind="compact reader", recipe="reader"),
    "full-reader": Method(
        ("finder", "face", "text", "hands"), warm_up=None, model_kind="full reader", recipe="full_reader"
    ),
}


def method_meant(name: str, networks: str) -> str:
    """Return the method that a command means. `train reader` trains whichever reader the key `networks` names."""
    return "full-reader" if (name, networks) == ("reader", "full") else name
