"""What every stage adds to transformers' Trainer: our stream, a projector's own rate, and validation by accuracy."""

import math
from collections import defaultdict
from dataclasses import fields
from pathlib import Path
from typing import Any, ClassVar, Self

import datasets
import torch
import transformers
from accelerate.utils import gather_object
from trl.models.utils import unwrap_model_for_generation

from dialforge.common.errors import InputError, suggest
from dialforge.evaluation.model_workers import Runner
from dialforge.evaluation.stored_questions import StoredQuestion, with_images
from dialforge.models.model_source import ModelSource
from dialforge.models.questions import Question, Reply
from dialforge.models.trunk import use_channels_last
from dialforge.models.vlm import Vlm, load_chat_processor
from dialforge.training.data.conversations import message
from dialforge.training.data.row_stream import SAMPLE_COLUMNS
from dialforge.training.stages.stage import ModelStage
from dialforge.training.trainers import fsdp
from dialforge.training.trainers.batching import StepSampler
from dialforge.training.trainers.checkpoints import check_resumable, latest_weights, load_adapter, load_optimizer
from dialforge.training.trainers.frozen_layers import FrozenOutputCache, check_cacheable, freeze_first_layers
from dialforge.training.trainers.saving import SaveResult
from dialforge.training.trainers.stage_setup import SELECTION_METRIC, StageSetup
from dialforge.training.trainers.weights import is_in_projector, load_fp32, lora_config

_QUESTIONS_TO_CHECK_A_MERGE = 8


class StageTrainer(transformers.Trainer):
    """The base of every trainer, which goes before TRL's trainer among a class's bases.

    The class methods say how a trainer is put together. As they stand, they load a VLM and train all of it.
    """

    config_class: ClassVar[Any]
    response_keys: ClassVar[tuple[str, ...]] = ("completion",)  # the keys of an example that hold responses
    optimizer: Any
    control: Any

    def __init__(self, setup: StageSetup, **arguments: Any) -> None:
        self.setup = setup
        self.stage_settings: Any = setup.stage.settings
        super().__init__(**arguments)
        if self.is_fsdp_enabled:
            fsdp.check_config(self.accelerator.state.fsdp_plugin)
            fsdp.gather_head_before_loss(self.model)

    @classmethod
    def build(cls, setup: StageSetup, start: ModelSource, checkpoint: Path | None = None) -> Self:
        """Return a trainer for the model `start`, ready to begin or to resume from `checkpoint`."""
        stage = setup.stage
        arguments = setup.training_arguments() | cls.config_arguments(stage) | stage.settings.arguments
        try:
            # DeepSpeed and FSDP must know of the arguments before the model loads.
            config = cls.config_class(**arguments)
        except (TypeError, ValueError) as error:
            raise InputError(f"{stage.name}: {cls.config_class.__name__} refuses its arguments: {error}") from None
        transformers.set_seed(stage.run_settings.seed)
        # Trainer insists on a dataset if it is to validate, although `evaluate` does not use it.
        eval_dataset: dict[str, Any] | None = {} if setup.validation else None
        parts = cls.load_parts(stage, start, checkpoint)
        trainer = cls(setup, args=config, eval_dataset=eval_dataset, **parts)
        if stage.settings.cache_frozen:
            trainer._cache_frozen_outputs(parts["model"], start)
        if checkpoint:
            check_resumable(checkpoint, trainer.is_deepspeed_enabled)
        if checkpoint and stage.settings.lora and not trainer.is_deepspeed_enabled:
            load_adapter(trainer.model, checkpoint)
        return trainer

    @classmethod
    def check_arguments(cls, stage: ModelStage) -> None:
        """Raise if the stage's `arguments` block has a key that the trainer's config lacks."""
        known = [field.name for field in fields(cls.config_class) if field.init]
        for key in stage.settings.arguments:
            if key not in known:
                nearest, _, _ = suggest(key, known).partition(" Valid")
                raise InputError(f"{stage.name}.arguments: {cls.config_class.__name__} has no '{key}'. {nearest}")

    @classmethod
    def config_arguments(cls, stage: Any) -> dict[str, Any]:
        """Return the arguments of `config_class` that are this trainer's own."""
        return {}

    @classmethod
    def new_model(cls, setup: StageSetup) -> list[Any]:
        """Return an untrained model and whatever is saved with it. Only a method's first stage is asked."""
        raise NotImplementedError(f"{setup.stage.name} cannot build a new model, so its method needs a warm-up.")

    @classmethod
    def freeze_weights(cls, model: Any) -> None:
        """Turn off the gradients of the weights that must not learn."""

    @classmethod
    def load_parts(cls, stage: ModelStage, start: ModelSource, checkpoint: Path | None) -> dict[str, Any]:
        """Load the model and its processor, and return them as arguments of the constructor."""
        lora = stage.settings.lora
        model = load_fp32(latest_weights(start, checkpoint), attn_implementation=stage.run_settings.attention)
        model.config.name_or_path = model.name_or_path = start.location
        use_channels_last(model)
        cls.freeze_weights(model)
        if stage.settings.frozen_layers:
            freeze_first_layers(model, stage.settings.frozen_layers, stage.name)
        # TRL looks at one row to learn the layout. The real rows come from `get_train_dataloader`.
        layout = {"prompt": message("user", ""), "images": []}
        layout |= {key: message("assistant", "") for key in cls.response_keys}
        return {
            "model": model,
            "peft_config": lora_config(model, lora, stage.settings.projector_rate is not None) if lora else None,
            "processing_class": load_chat_processor(start),
            "train_dataset": datasets.Dataset.from_list([layout]),
        }

    @classmethod
    def save_result(cls, setup: StageSetup, start: ModelSource, checkpoint: Path, runner: Runner) -> dict[str, Any]:
        """Save a checkpoint as the stage's result, and return the facts of any merge."""
        stream = setup.stream(SAMPLE_COLUMNS)
        samples = [stream[position] for position in range(_QUESTIONS_TO_CHECK_A_MERGE)]
        questions = [Question(sample["id"], sample["image"]["bytes"], sample["prompt"]) for sample in samples]
        work = SaveResult(start, checkpoint, setup.stage.result_in(setup.plan.out), setup.plan.model_note(setup.stage))
        (facts,) = runner.results(work, [questions])
        return dict(facts)

    def _cache_frozen_outputs(self, model: Any, start: ModelSource) -> None:
        """Have the model keep the outputs of its frozen layers on disk."""
        check_cacheable(model, self.is_fsdp_enabled or self.is_deepspeed_enabled, self.setup.stage.name)
        layers = self.stage_settings.frozen_layers
        # A stage that stopped before its first checkpoint may begin again from another model, or with other layers.
        FrozenOutputCache(self.setup.frozen_outputs / f"{start.revision}-{layers}").attach(model, layers)

    def answerer(self, model: Any) -> Any:
        """Return what answers the validation questions with the model as it now stands."""
        return Vlm(model, self.processing_class)

    # The methods below override Trainer's.

    def get_train_dataloader(self) -> Any:
        return self.get_resumed_dataloader(None, 0)

    def get_resumed_dataloader(self, dataloader: Any, num_batches: int) -> Any:
        workers = self.args.dataloader_num_workers
        return torch.utils.data.DataLoader(
            self.setup.examples,
            batch_sampler=StepSampler(self.setup.layout, self.args.process_index, num_batches),
            collate_fn=self.data_collator,
            num_workers=workers,
            multiprocessing_context="spawn" if workers else None,
            pin_memory=not self.args.use_cpu,
            # A loader takes a seed when it starts. One from the global generator would shift the dropout.
            generator=torch.Generator(),
        )

    def create_optimizer(self, model: Any = None) -> Any:
        if self.optimizer is None:
            model = model or self.model
            optimizer_class, options = self.get_optimizer_cls_and_kwargs(self.args, model)
            self.optimizer = optimizer_class(self._parameter_groups(model), **options)
        return self.optimizer

    def _parameter_groups(self, model: Any) -> list[dict[str, Any]]:
        """Group the trainable weights by their rate and their weight decay."""
        settings = self.stage_settings
        decaying = set(self.get_decay_parameter_names(model))
        weights: dict[tuple[float, float], list[torch.Tensor]] = defaultdict(list)
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                rate = settings.projector_rate if settings.projector_rate and is_in_projector(name) else settings.rate
                decay = settings.decay if name in decaying else 0.0
                weights[rate, decay].append(weight)
        groups = [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in weights.items()]
        # Trainer logs the first group's rate, which should be the stage's.
        return sorted(groups, key=lambda group: group["lr"] != settings.rate)

    def _load_from_checkpoint(self, *_: Any, **__: Any) -> None:
        """Do nothing, since `build` has loaded the weights.

        Trainer cannot go between FSDP's checkpoints and others. It would also pass over the weights that saving
        renamed, as it does those of Qwen2.5-VL, Gemma and Llama.
        """

    def _load_optimizer_and_scheduler(self, checkpoint: str | None) -> None:
        # DeepSpeed and the first version of FSDP lay out the optimiser's state in ways of their own.
        has_own_layout = self.is_deepspeed_enabled or (self.is_fsdp_enabled and not self.accelerator.is_fsdp2)
        if checkpoint is None or has_own_layout or self.args.save_only_model:
            super()._load_optimizer_and_scheduler(checkpoint)
        else:
            load_optimizer(self.optimizer, self.lr_scheduler, Path(checkpoint))

    def floating_point_ops(self, inputs: Any) -> int:
        """Skip Trainer's estimate, which counts the weights anew at every step and leaves pictures out."""
        return 0

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Validate by the accuracy of generated answers, and not by the loss."""
        validation = self.setup.validation
        assert validation
        accuracy = validation.accuracy(gather_object(self._answer_own_share(validation.questions)))
        self.log({"eval_accuracy": accuracy})
        # Of checkpoints that score the same, the later one wins.
        metrics = {f"eval_{SELECTION_METRIC}": accuracy + 1e-12 * self.state.global_step}
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _answer_own_share(self, questions: list[StoredQuestion]) -> list[Reply]:
        """Return the replies to this process's share of the questions."""
        settings = self.setup.plan.settings
        # Sharded weights need every process to generate equally often, so the last share wraps round.
        count = math.ceil(len(questions) / self.args.world_size)
        share = [questions[(self.args.process_index * count + number) % len(questions)] for number in range(count)]
        self.model.eval()
        checkpointing = self.args.activation_checkpointing_kwargs
        replies = []
        with unwrap_model_for_generation(
            self.model_wrapped, self.accelerator, gradient_checkpointing_kwargs=checkpointing
        ) as model:
            answerer = self.answerer(model)
            for start in range(0, count, settings.answer_batch):
                batch = list(with_images(share[start : start + settings.answer_batch]))
                replies += answerer.answer(batch, settings.max_tokens, None)
        return replies
