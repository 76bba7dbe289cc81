"""The loss of each of the full reader's networks, from its outputs and a batch of `training/data/full_reader`."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor
from torch.nn import functional

from dialforge.reader.networks import outputs

Batch = Mapping[str, Tensor]
_RAY_TARGET_DEG = 2.5  # the deviation of the bell that a pointer's direction is taught as
_RAY_WEIGHT = 0.4
_SHIFT_WEIGHT = 12.0
_KIND_WEIGHT = 0.3


def _heat_loss(logits: Tensor, heat: Tensor) -> Tensor:
    """Return the quality focal loss of each map. A map that is mostly empty counts for as much as a full one."""
    errors = (logits.sigmoid() - heat).square() * functional.binary_cross_entropy_with_logits(
        logits, heat, reduction="none"
    )
    return errors.sum((0, 2, 3)) / (heat.sum((0, 2, 3)) + 4 * len(heat))


def _value_loss(values: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Return the mean absolute error of each map, under its weights."""
    return ((values - targets).abs() * weights).sum((0, 2, 3)) / (weights.sum((0, 2, 3)) + 1)


def finder_loss(maps: Tensor, *, batch: Batch) -> Tensor:
    heat, sizes = maps.float().tensor_split([2], dim=1)
    return 4 * _heat_loss(heat, batch["heat"]).sum() + _value_loss(sizes, batch["sizes"], batch["size_weights"]).sum()


def face_loss(maps: Tensor, shifts: Tensor, kinds: Tensor, *, batch: Batch) -> Tensor:
    heat, values = maps.float().tensor_split([len(outputs.HEAT_MAPS)], dim=1)
    heat = torch.where(batch["is_labelled"][..., None, None], heat, heat.detach())
    kind_errors = functional.cross_entropy(kinds.float(), batch["kind"], reduction="none", label_smoothing=0.02)
    return (
        2 * _heat_loss(heat, batch["heat"]).sum()
        + 0.5 * _value_loss(values, batch["values"], batch["value_weights"]).sum()
        + _RAY_WEIGHT * _ray_loss(heat[:, : batch["ray_angles"].shape[1]], batch["ray_dial"], batch["ray_angles"])
        + _SHIFT_WEIGHT * _value_loss(shifts.float(), batch["shifts"], batch["shift_weights"]).sum()
        + _KIND_WEIGHT * kind_errors.mean()
    )


def _ray_angles(device: torch.device) -> Tensor:
    return torch.arange(outputs.RAY_COUNT, device=device) * (360 / outputs.RAY_COUNT)


def _ray_loss(logits: Tensor, dials: Tensor, angles: Tensor) -> Tensor:
    """Teach the very sums that reading takes, along rays from one dial's pivot. An angle is NaN for no pointer."""
    rays = _ray_angles(logits.device)
    ways = torch.stack([rays.deg2rad().sin(), -rays.deg2rad().cos()], dim=-1)
    offsets = ways[:, None] * torch.linspace(*outputs.RAY_SPAN, outputs.RAY_POINTS, device=logits.device)[:, None]
    points = dials[:, None, None, :2] + dials[:, None, None, 2:] * offsets
    along = functional.grid_sample(logits, points, padding_mode="border", align_corners=False)
    return _direction_loss(outputs.RAY_SHARPNESS * along.mean(-1), angles)


def _direction_loss(logits: Tensor, angles: Tensor) -> Tensor:
    """Return how far the chances of the rays are from a bell about each true angle."""
    rays = _ray_angles(logits.device)
    gaps = (rays - angles.nan_to_num()[..., None] + 180) % 360 - 180
    bells = (-0.5 * (gaps / _RAY_TARGET_DEG).square()).softmax(-1)
    errors = functional.kl_div(logits.log_softmax(-1), bells, reduction="none").sum(-1)
    return (errors * angles.isfinite()).sum() / len(angles)


def text_loss(log_chances: Tensor, *, batch: Batch) -> Tensor:
    lines, steps, _ = log_chances.shape
    lengths = torch.full((lines,), steps)
    total = functional.ctc_loss(
        log_chances.transpose(0, 1), batch["characters"], lengths, batch["lengths"], reduction="sum", zero_infinity=True
    )
    return total / lines


def hands_loss(logits: Tensor, *, batch: Batch) -> Tensor:
    return _direction_loss(logits, batch["angles"])


LOSSES: dict[str, Callable[..., Tensor]] = {
    "finder": finder_loss,
    "face": face_loss,
    "text": text_loss,
    "hands": hands_loss,
}
