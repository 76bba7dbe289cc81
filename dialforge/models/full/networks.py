"""The layers of the full reader's networks. `reader/networks/outputs.py` names their outputs."""

import logging
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from dialforge.common.errors import InputError
from dialforge.reader.networks import outputs

_IMAGENET_MEAN = 115.0
_IMAGENET_DEVIATION = 58.0
_LOGIT_OF_RARE_HEAT = -4.5  # heat starts near its usual value, which is none


class _DepthwiseInFloat32(nn.Conv2d):
    """A depthwise convolution that stays in float32. On a CPU, its gradient takes ten times as long in bfloat16."""

    def forward(self, features: Tensor) -> Tensor:
        if not self.training:
            return super().forward(features)
        with torch.autocast(features.device.type, enabled=False):
            return super().forward(features.float()).to(features.dtype)


def _layer(inputs: int, width: int, kernel: Any = 3, stride: Any = 1, padding: Any = None) -> nn.Sequential:
    padding = kernel // 2 if padding is None else padding
    convolution = nn.Conv2d(inputs, width, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True))


def _levels_of(pictures: Tensor) -> Tensor:
    """Return pictures of bytes as numbers about 0, with their colours before their rows."""
    return (pictures.permute(0, 3, 1, 2).float() - _IMAGENET_MEAN) / _IMAGENET_DEVIATION


def _map_head(inputs: int, maps: int, heat_maps: int) -> nn.Conv2d:
    head = nn.Conv2d(inputs, maps, 1)
    nn.init.normal_(head.weight, std=0.01)
    head.bias = nn.Parameter(torch.tensor([_LOGIT_OF_RARE_HEAT] * heat_maps + [0.0] * (maps - heat_maps)))
    return head


class _FeaturePyramid(nn.Module):
    """A trunk, and a path back up from its coarsest features. Each of `widths` is a level, from stride 32 down."""

    def __init__(self, trunk: str, widths: Sequence[int], is_pretrained: bool) -> None:
        super().__init__()
        try:
            # timm would warn that the classifier's weights go unused.
            logging.getLogger("timm").setLevel(logging.ERROR)
            levels = range(-len(widths), 0)
            self.trunk: Any = timm.create_model(trunk, is_pretrained, features_only=True, out_indices=list(levels))
        except Exception as error:
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"timm cannot load the trunk '{trunk}' ({cause}). Check the name and the hub.") from None
        if self.trunk.feature_info.reduction()[::-1] != [32 >> level for level in range(len(widths))]:
            raise InputError(f"The trunk '{trunk}' lacks features at strides 4 to 32. Name a convolutional one.")
        for module in self.trunk.modules():
            if type(module) is nn.Conv2d and module.groups > 1:
                module.__class__ = _DepthwiseInFloat32
        channels = self.trunk.feature_info.channels()[::-1]
        self.sideways = nn.ModuleList(nn.Conv2d(*sizes, 1, bias=False) for sizes in zip(channels, widths, strict=True))
        self.upwards = nn.ModuleList(nn.Conv2d(*sizes, 1, bias=False) for sizes in pairwise(widths))
        self.mixers = nn.ModuleList(nn.Sequential(_layer(width, width), _layer(width, width)) for width in widths)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Return the features of each level, coarsest first. Pictures are bytes, by row, column and colour."""
        levels = _levels_of(pictures)
        mixed: list[Tensor] = []
        for number, features in enumerate(reversed(self.trunk(levels))):
            joined = self.sideways[number](features)
            if mixed:
                joined = joined + functional.interpolate(self.upwards[number - 1](mixed[-1]), scale_factor=2.0)
            mixed.append(self.mixers[number](joined))
        return mixed


class Finder(nn.Module):
    """Finds instruments in a whole picture: heat at the middle of each, and the size of its box."""

    def __init__(self, trunk: str, is_pretrained: bool) -> None:
        super().__init__()
        self.features = _FeaturePyramid(trunk, (96, 64, 48), is_pretrained)
        self.head = _map_head(48, len(outputs.FINDER_MAPS), heat_maps=2)

    def forward(self, pictures: Tensor) -> tuple[Tensor]:
        return (self.head(self.features(pictures)[-1]),)


class FaceNetwork(nn.Module):
    """Finds the parts of one instrument, how its face is slanted, and which kind it is."""

    def __init__(self, trunk: str, is_pretrained: bool) -> None:
        super().__init__()
        self.features = _FeaturePyramid(trunk, (128, 96, 64, 40), is_pretrained)
        self.maps = _map_head(40, len(outputs.FACE_MAPS), len(outputs.HEAT_MAPS))
        self.shifts = nn.Sequential(_layer(96, 64), _map_head(64, 2, heat_maps=0))
        self.kinds = nn.Linear(128, len(outputs.KINDS))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the maps, how far each part of the view must move to be straightened, and the logits of the kinds."""
        coarsest, coarse, _, fine = self.features(pictures)
        return self.maps(fine), self.shifts(coarse), self.kinds(coarsest.mean((2, 3)))


class TextNetwork(nn.Module):
    """Reads one short line of print. It is small enough to learn without a pretrained trunk."""

    def __init__(self) -> None:
        super().__init__()
        rows = outputs.TEXT_SIZE[1] // 4
        self.layers = nn.Sequential(
            _layer(3, 16),
            _layer(16, 48, stride=2),
            _layer(48, 48),
            _layer(48, 96, stride=2),
            _layer(96, 96),
            _layer(96, 160, (rows, 1), padding=0),
        )
        self.context = nn.Sequential(_layer(160, 160, (1, 5), padding=(0, 2)), _layer(160, 160, (1, 5), padding=(0, 2)))
        self.head = nn.Conv2d(160, len(outputs.ALPHABET), 1)

    def forward(self, lines: Tensor) -> tuple[Tensor]:
        """Return the log chances, by line, step and character."""
        features = self.layers(lines.permute(0, 3, 1, 2))
        logits = self.head(features + self.context(features))
        return (logits[:, :, 0].transpose(1, 2).float().log_softmax(-1),)


class HandsNetwork(nn.Module):
    """Tells a clock's hour hand from its minute hand. Unrolled, a hand looks the same in every direction."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(3, 24, 5, stride=2),
            _layer(24, 48, stride=2),
            _layer(48, 48),
            _layer(48, 64, stride=(1, 2)),
            _layer(64, 64),
            _layer(64, 96, stride=(1, 2)),
            _layer(96, 128, (1, outputs.STRIP_SIZE[0] // 16), padding=0),
        )
        self.comparers = nn.ModuleList(
            nn.Sequential(_layer(3 * 128, 128, 1), _layer(128, 128, (5, 1), padding=0)) for _ in range(3)
        )
        # Each row of features gives two rays, for each of the two hands.
        self.head = nn.Conv2d(128, 4, 1)

    def forward(self, strips: Tensor) -> tuple[Tensor]:
        """Return the logits, by strip, hand and ray. Strips are bytes, by row, column and colour."""
        # The layers keep one row in four, so the 16 rows that are added at each end come out as 4.
        features = self.layers(_wrapped(_levels_of(strips), 16))[:, :, 4:-4]
        for comparer in self.comparers:
            # A hand is judged by its tail, which lies opposite, and beside the other hands, which lie anywhere.
            opposite = features.roll(features.shape[2] // 2, dims=2)
            anywhere = features.amax(dim=2, keepdim=True).expand_as(features)
            features = features + comparer(_wrapped(torch.cat([features, opposite, anywhere], dim=1), 2))
        by_hand_ray_and_row = self.head(features)[..., 0].float().unflatten(1, (2, 2))
        return (by_hand_ray_and_row.transpose(2, 3).flatten(2),)


def _wrapped(strips: Tensor, rows: int) -> Tensor:
    """Lengthen strips at each end by some rows from the other end, since they go all the way round."""
    return torch.cat([strips[:, :, -rows:], strips, strips[:, :, :rows]], dim=2)


def new_network(name: str, trunk: str, is_pretrained: bool) -> nn.Module:
    """Return one of the networks, untrained but perhaps for its trunk."""
    with_trunk = {"finder": Finder, "face": FaceNetwork}
    without_trunk = {"text": TextNetwork, "hands": HandsNetwork}
    network: nn.Module = with_trunk[name](trunk, is_pretrained) if name in with_trunk else without_trunk[name]()
    return network.to(memory_format=torch.channels_last)
