"""What a trainer is given: a stage's examples, the layout of its batches, its validation and the usual arguments."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch

from dialforge.common.errors import InputError
from dialforge.dataset.schema import Row
from dialforge.runtime.machine import count_cards, usable_cores
from dialforge.training.data.row_stream import RowStream, blocks_of
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.distributed import world_size
from dialforge.training.stages.stage import ModelStage
from dialforge.training.trainers.batching import BatchLayout, ExampleDataset
from dialforge.training.training_plan import TrainingPlan
from dialforge.training.validation import Validation

SELECTION_METRIC = "selection"  # the best checkpoint has the highest
_MOST_LOG_ENTRIES = 200
_MOST_LOADER_WORKERS = 4


class StageSetup:
    """One stage of a run, ready to be trained. Creating it raises if the stage has no row to learn from."""

    def __init__(self, plan: TrainingPlan, stage: ModelStage, datasets: Sequence[TrainingSet]) -> None:
        self.plan = plan
        self.stage = stage
        self.checkpoints = plan.out / stage.name / "checkpoints"
        self.frozen_outputs = plan.out / stage.name / "frozen_outputs"
        self._datasets = datasets
        stream = self.stream(stage.columns, stage.reads_whole_rows)
        self.examples = ExampleDataset(stream, stage, plan.prompt(stage))
        self.layout = BatchLayout.of(stage, stream.epoch_size, world_size())

    @cached_property
    def validation(self) -> Validation | None:
        """The stage's validation, if it has any. A warm-up sees no picture, and so has none."""
        if "validation" not in self.plan.held_out or self.stage is self.plan.warm_up:
            return None
        return Validation(self.plan, self.stage)

    def stream(self, columns: Sequence[str], whole_rows: bool = False) -> RowStream:
        """Return these columns of the rows that the stage can use, in the stage's own order."""

        def is_usable(row: Row) -> bool:
            return row["instrument"] in self.plan.instruments and self.stage.can_use(row)

        blocks = []
        for dataset in self._datasets:
            blocks += self.stage.repeats_of(dataset) * blocks_of([dataset], whole_rows, is_usable)
        if not blocks:
            raise InputError(f"{self.stage.name} has no row to learn from: {self.stage.row_requirement}.")
        return RowStream(blocks, columns, f"{self.plan.settings.seed} {self.stage.name}", self.stage.window_bytes)

    def training_arguments(self) -> dict[str, Any]:
        """Return the arguments of transformers' `TrainingArguments` that all trainers share."""
        settings = self.stage.settings
        layout = self.layout
        checkpoint_interval = math.ceil(layout.steps / settings.checkpoints)
        arguments = {
            "output_dir": str(self.checkpoints),
            "seed": self.plan.settings.seed,
            "activation_checkpointing": self.plan.settings.gradient_checkpointing,
            "max_steps": layout.steps,
            "per_device_train_batch_size": layout.device_batch,
            "gradient_accumulation_steps": layout.accumulation,
            "learning_rate": settings.rate,
            "lr_scheduler_type": "cosine",
            # This rounds down, as the first step of a warm-up has a rate of 0 and a very short run cannot spare it.
            "warmup_steps": int(settings.warmup * layout.steps),
            "weight_decay": settings.decay,
            "adam_beta2": 0.95,
            "save_steps": checkpoint_interval,
            "save_total_limit": 2,
            "logging_steps": max(1, layout.steps // _MOST_LOG_ENTRIES),
            "logging_first_step": True,
            "logging_nan_inf_filter": False,
            "report_to": "none",
            "disable_tqdm": True,
            "remove_unused_columns": False,
            "ddp_find_unused_parameters": True,
        }
        if self.validation:
            arguments |= {
                "eval_strategy": "steps",
                "eval_steps": checkpoint_interval,
                "metric_for_best_model": SELECTION_METRIC,
                "greater_is_better": True,
            }
        return arguments | self._device_arguments()

    def _device_arguments(self) -> dict[str, Any]:
        """Return the arguments that depend on the machine: the device, the precision and the loader's workers."""
        settings = self.plan.settings
        on_gpu = count_cards(self.plan.device) > 0
        if settings.precision == "auto":
            uses_bf16 = on_gpu and torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            uses_bf16 = settings.precision == "bf16"
        workers = settings.loader_workers
        if workers is None:
            spare_cores = max(0, usable_cores() // self.layout.processes - 1)
            workers = min(_MOST_LOADER_WORKERS, spare_cores) if on_gpu else 0
        return {"use_cpu": not on_gpu, "bf16": uses_bf16, "dataloader_num_workers": workers}
