"""The network that reads the holes, in PyTorch: convolutions for each, attention over them all."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fourseer.vision.discs import network
from training.export import exported

_CONVOLUTIONS = ((4, 2, 1), (3, 2, 1), (3, 1, 1), (6, 4, 0))  # size, stride and padding
_CHANNELS = (3, 16, 32, 32, 96)
_WIDTH, _INNER, _LAYERS, HEADS = _CHANNELS[-1], 144, 3, 4
_COARSE = 4  # each hole's colours also go straight to the attention, at so many pixels across
_GAIN = 4.0  # lets the attention's biases learn as fast as the matrices


class Model(nn.Module):
    """Every reshape leaves the number of holes open, so that one ONNX file reads all sizes."""

    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            nn.Conv2d(before, after, *shape)
            for before, after, shape in zip(
                _CHANNELS[:-1], _CHANNELS[1:], _CONVOLUTIONS, strict=True
            )
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(after, momentum=0.01) for after in _CHANNELS[1:])
        self.embed = nn.Linear(_WIDTH + 3 * _COARSE**2 + network.PLACES, _WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.hole = nn.Linear(_WIDTH, network.HOLE_OUTPUTS)
        self.board = nn.Linear(_WIDTH, network.BOARD_OUTPUTS)
        # A convolution that only gathers each hole's coarse pixels, and skips the border.
        picks = torch.eye(3 * _COARSE**2).view(-1, _COARSE, _COARSE, 3).permute(0, 3, 1, 2)
        self._picks = functional.pad(picks, (1, 1, 1, 1))

    def forward(self, logs: Tensor, places: Tensor, offsets: Tensor) -> tuple[Tensor, ...]:
        """From `network.inputs` for many boards of one size, the `network.OUTPUTS`."""
        boards, maps = len(logs), logs
        coarse = functional.conv2d(functional.avg_pool2d(logs, 4), self._picks, stride=_COARSE)
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            maps = norm(convolution(maps)).relu_()
        alone = maps.reshape(boards, _WIDTH, -1).transpose(1, 2)
        coarse = coarse.reshape(boards, 3 * _COARSE**2, -1).transpose(1, 2)
        holes = self.embed(torch.cat([alone, coarse, places], dim=2))
        for layer in self.layers:
            holes = layer(holes, offsets)
        holes = _normed(holes)
        return self.hole(holes), self.board(holes.mean(dim=1)), torch.cat([alone, holes], dim=2)


class _Layer(nn.Module):
    """Attention over the holes, with a bias for each head and each offset between two holes."""

    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.merge = nn.Linear(_WIDTH, _WIDTH)
        self.widen = nn.Linear(_WIDTH, _INNER)
        self.narrow = nn.Linear(_INNER, _WIDTH)
        self.nearness = nn.Parameter(torch.zeros(HEADS, network.OFFSETS))

    def forward(self, holes: Tensor, offsets: Tensor) -> Tensor:
        boards, depth = len(holes), _WIDTH // HEADS
        heads = self.attend(_normed(holes)).reshape(boards, -1, 3 * HEADS, depth).transpose(1, 2)
        queries, keys, values = heads.split(HEADS, dim=1)
        scores = (queries * depth**-0.5) @ keys.transpose(2, 3)
        shares = (scores + (_GAIN * self.nearness)[:, offsets]).softmax(dim=3)
        holes = holes + self.merge((shares @ values).transpose(1, 2).reshape(boards, -1, _WIDTH))
        return holes + self.narrow(self.widen(_normed(holes)).relu())


def _normed(holes: Tensor) -> Tensor:
    return functional.layer_norm(holes, (_WIDTH,), torch.ones(_WIDTH), torch.zeros(_WIDTH))


def model_as_onnx(model: Model) -> bytes:
    """It declares the shapes of a 7x6 board: OpenCV 4 cannot load open ones, but runs any."""
    example = network.inputs(np.zeros((1, 104, 120, 3), np.uint8))
    return exported(model, example, network.OUTPUTS)
