"""The finder in PyTorch: a small U-Net."""

from itertools import pairwise

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from fourseer.vision.grid.network import OUTPUTS
from training.export import exported

_WIDTHS = (16, 32, 48, 80)  # at a half of the view's size, a quarter, an eighth and a sixteenth


class Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = _block(3, _WIDTHS[0], stride=2)
        self.down = nn.ModuleList(
            nn.Sequential(_block(before, after, stride=2), _block(after, after))
            for before, after in pairwise(_WIDTHS)
        )
        self.context = _block(_WIDTHS[-1], _WIDTHS[-1], dilation=2)
        self.narrow = nn.ModuleList(nn.Conv2d(wide, one, 1) for one, wide in pairwise(_WIDTHS[1:]))
        self.up = nn.ModuleList(_block(width, width) for width in _WIDTHS[1:-1])
        self.out = nn.Conv2d(_WIDTHS[1], OUTPUTS, 1)

    def forward(self, views: Tensor) -> Tensor:
        maps, skips = self.stem(views), []
        for down in self.down:
            skips.append(maps := down(maps))
        maps = maps + self.context(maps)
        for narrow, up, skip in reversed(list(zip(self.narrow, self.up, skips, strict=False))):
            maps = up(skip + functional.interpolate(narrow(maps), scale_factor=2.0))
        return self.out(maps)


def _block(before: int, after: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after, momentum=0.02), nn.ReLU(inplace=True))


def finder_as_onnx(model: Finder) -> bytes:
    example = {"view": np.zeros((1, 3, 96, 112), np.float32)}
    return exported(model, example, ["lattice"], {"view": {2: "height", 3: "width"}})
