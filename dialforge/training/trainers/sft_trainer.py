"""Train with cross-entropy on the response, alone or with TriSCA's triplet loss."""

from typing import Any

import torch
import trl

from dialforge.models.features import encode_images, pool_features
from dialforge.training.stages.triplet import TripletSettings
from dialforge.training.trainers.collating import TripletCollator, VlmCollator
from dialforge.training.trainers.stage_setup import StageSetup
from dialforge.training.trainers.stage_trainer import StageTrainer
from dialforge.training.trainers.weights import language_model_of

IGNORED_LABEL = -100


class SftTrainer(StageTrainer, trl.SFTTrainer):
    """Trains on examples that have `images`, a `prompt` and a `completion`. The prompt is masked."""

    config_class = trl.SFTConfig

    def __init__(self, setup: StageSetup, **arguments: Any) -> None:
        super().__init__(setup, **arguments)
        self.data_collator: Any = VlmCollator(self.data_collator)
        # This makes the loss the mean over a whole step's tokens, however the step is divided.
        self.model_accepts_loss_kwargs = True

    @classmethod
    def config_arguments(cls, stage: Any) -> dict[str, Any]:
        # Truncation would drop image tokens, and the loss would still fall.
        return {"max_length": None}

    def compute_loss(self, model: Any, inputs: dict[str, Any], *arguments: Any, **options: Any) -> Any:
        """Return TRL's loss, but give the output head only the positions that predict a token of the response.

        TRL does that itself on a GPU. On a CPU it would score the whole vocabulary at every token of the prompt.
        """
        # Label smoothing takes the logits of every position.
        if not self.args.use_cpu or self.label_smoother:
            return super().compute_loss(model, inputs, *arguments, **options)
        next_tokens = inputs["labels"][:, 1:]
        is_scored = next_tokens != IGNORED_LABEL

        def keep_scored_positions(module: Any, module_inputs: Any, output: Any) -> None:
            output.last_hidden_state = output.last_hidden_state[:, :-1][is_scored][None]

        inputs = inputs | {"shift_labels": next_tokens[is_scored][None]}
        with self.vlm.base_model.register_forward_hook(keep_scored_positions):
            return super().compute_loss(model, inputs, *arguments, **options)

    @property
    def vlm(self) -> Any:
        """The model, without the wrapper that an adapter puts round it."""
        return self.model.get_base_model() if self.stage_settings.lora else self.model


class TripletTrainer(SftTrainer):
    """Freezes the language model, and adds a triplet loss on the pooled image features."""

    stage_settings: TripletSettings

    def __init__(self, setup: StageSetup, **arguments: Any) -> None:
        super().__init__(setup, **arguments)
        self.data_collator = TripletCollator(self.data_collator, self.stage_settings.answers == "all")

    @classmethod
    def freeze_weights(cls, model: Any) -> None:
        model.requires_grad_(True)
        language_model_of(model).requires_grad_(False)

    @property
    def triplet_weight(self) -> float:
        """The weight of the triplet loss at this step. It rises linearly at first."""
        warm_up_steps = max(1, self.stage_settings.weight_warmup * self.setup.layout.steps)
        return float(self.stage_settings.weight * min(1, (self.state.global_step + 1) / warm_up_steps))

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        others = inputs.pop("others", None)
        margins = inputs.pop("margins")
        triplets = len(margins)
        vlm = self.vlm

        # Pictures go through the vision tower on their way to the answer. A hook spares them a second pass.
        tower_outputs: list[Any] = []

        def keep_tower_output(module: Any, arguments: Any, output: Any) -> None:
            tower_outputs.append(getattr(output, "image_outputs", None))

        with vlm.base_model.register_forward_hook(keep_tower_output):
            answer_loss = super().compute_loss(model, inputs, num_items_in_batch=num_items_in_batch)
        with self.accelerator.autocast():
            encoded = tower_outputs[0] or encode_images(vlm, inputs)
            features = pool_features(vlm, encoded, inputs, len(inputs["input_ids"]))
            if others:
                features = torch.cat([features, pool_features(vlm, encode_images(vlm, others), others, 2 * triplets)])
        anchor_features, other_features = features[:triplets], features[triplets:]
        distances = torch.linalg.vector_norm(other_features.view(triplets, 2, -1) - anchor_features[:, None], dim=2)
        to_positive, to_negative = distances.unbind(dim=1)
        triplet_loss = (to_positive - to_negative + margins).relu().mean()

        self._log_mean("triplet_loss", triplet_loss)
        self._log_mean("triplet_accuracy", (to_positive < to_negative).float().mean())
        self._metrics["train"]["triplet_weight"].append(self.triplet_weight)
        # The answer's loss is already a share of the whole step's.
        return answer_loss + self.triplet_weight * triplet_loss / self.setup.layout.accumulation

    def _log_mean(self, name: str, value: torch.Tensor) -> None:
        """Log the mean of a value over all processes."""
        self._metrics["train"][name].append(self.accelerator.gather(value.detach()).mean().item())
