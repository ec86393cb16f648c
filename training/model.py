"""The network in PyTorch. `fourseer.vision.discs.network` runs the same thing in numpy."""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fourseer.vision.discs import network
from fourseer.vision.discs.flat import BORDER, CELL
from fourseer.vision.discs.network import Layer

_CHANNELS = (3, 16, 32, 32, 96)
_WIDTH, _INNER, _LAYERS = _CHANNELS[-1], 144, 3


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            nn.Conv2d(before, after, *shape)
            for before, after, shape in zip(
                _CHANNELS[:-1], _CHANNELS[1:], network.CONVOLUTIONS, strict=True
            )
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(after, momentum=0.01) for after in _CHANNELS[1:])
        self.embed = nn.Linear(_WIDTH + 3 * network.COARSE**2 + 1 + network.PLACES, _WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.hole = nn.Linear(_WIDTH, network.HOLE_OUTPUTS)
        self.board = nn.Linear(_WIDTH, network.BOARD_OUTPUTS)

    def forward(self, logs: Tensor) -> tuple[Tensor, Tensor]:
        """From boards by height by width by 3, the outputs for each hole and for each board."""
        level = logs.mean(dim=(1, 2, 3), keepdim=True)
        maps = (logs - level).permute(0, 3, 1, 2)
        inner = maps[..., BORDER:-BORDER, BORDER:-BORDER]
        coarse = functional.avg_pool2d(inner, CELL // network.COARSE).permute(0, 2, 3, 1)
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            maps = norm(convolution(maps)).relu_()
        boards, _, rows, columns = maps.shape
        coarse = coarse.reshape(boards, rows, network.COARSE, columns, -1).transpose(2, 3)
        places, offsets = (torch.from_numpy(array) for array in network.layout(rows, columns))
        parts = [
            maps.flatten(2).transpose(1, 2),
            coarse.reshape(boards, rows * columns, -1),
            (level[:, 0] + 1).expand(-1, rows * columns, 1),
            places.expand(boards, -1, -1),
        ]
        holes = self.embed(torch.cat(parts, dim=-1))
        for layer in self.layers:
            holes = layer(holes, offsets)
        holes = _normed(holes)
        return self.hole(holes), self.board(holes.mean(dim=1))

    def arrays(self) -> dict[str, Layer]:
        """The weights as the product holds them: matrices whose last row is the bias."""
        arrays = {}
        folded = deepcopy(self).eval()
        folded.convolutions = nn.ModuleList(
            map(nn.utils.fuse_conv_bn_eval, folded.convolutions, folded.norms)  # type: ignore[arg-type]
        )
        for name, module in folded.named_modules():
            name = name.replace("layers.", "layer").replace("convolutions.", "convolution")
            if isinstance(module, nn.Conv2d | nn.Linear):
                assert module.bias is not None
                matrix = module.weight.movedim(1, -1).flatten(1).T
                arrays[name] = torch.vstack([matrix, module.bias])
            elif isinstance(module, _Layer):
                arrays[f"{name}.nearness"] = module.nearness * _Layer.GAIN
        return {name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()}


class _Layer(nn.Module):
    """Attention over the holes, with a bias for each head and each offset between two holes."""

    GAIN = 4.0  # lets the biases learn as fast as the matrices

    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.merge = nn.Linear(_WIDTH, _WIDTH)
        self.widen = nn.Linear(_WIDTH, _INNER)
        self.narrow = nn.Linear(_INNER, _WIDTH)
        self.nearness = nn.Parameter(torch.zeros(network.HEADS, network.OFFSETS))

    def forward(self, holes: Tensor, offsets: Tensor) -> Tensor:
        boards, count, _ = holes.shape
        heads = self.attend(_normed(holes)).view(boards, count, 3, network.HEADS, -1)
        queries, keys, values = heads.permute(2, 0, 3, 1, 4)
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.transpose(2, 3)
        shares = (scores + self.nearness[:, offsets] * self.GAIN).softmax(dim=-1)
        holes = holes + self.merge((shares @ values).transpose(1, 2).flatten(2))
        return holes + self.narrow(self.widen(_normed(holes)).relu())


def _normed(holes: Tensor) -> Tensor:
    return functional.layer_norm(holes, holes.shape[-1:])
