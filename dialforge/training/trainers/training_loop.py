"""Train one stage from its last whole checkpoint on, and save its best checkpoint as the result."""

import gc
import json
import math
import os
import shutil
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
import transformers
from torch.utils.tensorboard import SummaryWriter
from transformers.integrations import TensorBoardCallback

from dialforge.common.errors import DialforgeError
from dialforge.common.files import new_folder
from dialforge.evaluation.model_workers import Runner
from dialforge.models.model_source import TRAINING_NOTE, ModelSource, find_model
from dialforge.runtime.machine import usable_cores
from dialforge.runtime.worker_main import keep_freed_memory
from dialforge.training.distributed import is_main_process, wait_until
from dialforge.training.trainers.checkpoints import last_whole_checkpoint, step_of
from dialforge.training.trainers.stage_setup import StageSetup

OnProgress = Callable[[str, int, int, str], None]  # it takes the task, how much is done, the total, and a detail
_PROGRESS_LABELS = {
    "loss": "loss",
    "reward": "reward",
    "frac_reward_zero_std": "no spread",
    "eval_accuracy": "validation accuracy",
}


def train_stage(
    setup: StageSetup, start: ModelSource | None, runner: Runner, on_progress: OnProgress
) -> dict[str, Any]:
    """Train `start`, or a new model if it is None, and return what `run.json` should say of the stage."""
    _prepare_process()
    name = setup.stage.name
    start = start or _untrained_model(setup)
    try:
        state, device = _run_trainer(setup, start, on_progress)
    except torch.OutOfMemoryError:
        fixes = "a smaller device_batch, gradient_checkpointing=true, or on more cards with distributed=fsdp"
        raise DialforgeError(f"The GPU ran out of memory in {name}. Run it again with --set and {fixes}.") from None
    finally:
        gc.collect()
        torch.cuda.empty_cache()
    if not is_main_process():
        return {}
    shutil.rmtree(setup.frozen_outputs, ignore_errors=True)
    has_best = (setup.checkpoints / f"checkpoint-{state.best_global_step}").is_dir()
    step = state.best_global_step if has_best else state.global_step
    on_progress(f"save {name}", 0, 1, f"the weights of step {step:,}")
    facts = setup.stage.trainer_class().save_result(setup, start, setup.checkpoints / f"checkpoint-{step}", runner)
    accuracies = {entry["step"]: entry["eval_accuracy"] for entry in state.log_history if "eval_accuracy" in entry}
    return {"steps": state.global_step, "chosen_step": step, "validation": accuracies, "device": device, **facts}


def _run_trainer(setup: StageSetup, start: ModelSource, on_progress: OnProgress) -> tuple[Any, str]:
    """Train to the last step, and return the trainer's state and a description of the devices."""
    checkpoint = last_whole_checkpoint(setup.checkpoints)
    trainer = setup.stage.trainer_class().build(setup, start, checkpoint)
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.add_callback(_StepCallback(partial(on_progress, setup.stage.name)))
    if is_main_process():
        # Points from after the checkpoint belong to the run that was stopped.
        first_new_step = step_of(checkpoint) + 1 if checkpoint else 0
        writer = SummaryWriter(setup.plan.out / "logs" / setup.stage.name, purge_step=first_new_step)
        trainer.add_callback(TensorBoardCallback(writer))
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    trainer.accelerator.wait_for_everyone()
    trainer.accelerator.free_memory()
    device = "CPU" if trainer.args.use_cpu else torch.cuda.get_device_name()
    return trainer.state, f"{trainer.args.world_size} x {device}, {'bf16' if trainer.args.bf16 else 'fp32'}"


class _StepCallback(transformers.TrainerCallback):
    """Shows progress, stops a run whose loss is not finite, and has the last step saved and validated."""

    def __init__(self, show: Callable[[int, int, str], None]) -> None:
        self._show = show
        self._latest: dict[str, float] = {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._show_progress(state)

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        self._latest |= logs
        if not all(math.isfinite(logs.get(key, 0)) for key in ("loss", "grad_norm")):
            raise DialforgeError(
                f"The loss is not finite at step {state.global_step}. Start a new run with a lower rate."
            )

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._show_progress(state)
        # The last step is a candidate too, wherever the intervals fall.
        if state.global_step == state.max_steps:
            control.should_log = True
            control.should_save = True
            control.should_evaluate = args.eval_strategy != "no"

    def _show_progress(self, state: Any) -> None:
        if state.is_world_process_zero:
            latest = self._latest
            figures = (f"{label} {latest[key]:.3f}" for key, label in _PROGRESS_LABELS.items() if key in latest)
            self._show(state.global_step, state.max_steps, ", ".join(figures))


def _untrained_model(setup: StageSetup) -> ModelSource:
    """Return the run's new model. The main process builds and saves it, unless an earlier run has."""
    plan = setup.plan
    if is_main_process() and not plan.untrained_folder.is_dir():
        transformers.set_seed(plan.settings.seed)
        with new_folder(plan.untrained_folder) as folder:
            for part in setup.stage.trainer_class().new_model(setup):
                part.save_pretrained(folder)
            (folder / TRAINING_NOTE).write_text(json.dumps(plan.model_note(setup.stage)))
    wait_until(plan.untrained_folder.is_dir)
    return find_model(str(plan.untrained_folder), {})


@cache
def _prepare_process() -> None:
    """Quieten the libraries, and tune memory and threads. It runs once."""
    # The libraries are a million objects, which every collection between stages would walk.
    gc.freeze()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    keep_freed_memory()
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(usable_cores())
