"""Smaller and flattened views of a picture."""

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, Points

_LONGEST = 32000  # pixels: the most that cv2.remap takes


class Pyramid:
    """A picture and its halvings, made when first needed."""

    def __init__(self, image: Image) -> None:
        self._levels = [image]

    def level_for(self, grid: Grid, side: float) -> Image:
        """The smallest level in which the grid's cells are about `side` pixels or more."""
        scale = min(0.9 * side / max(grid.pitch, 1), _LONGEST / 2 / max(self._levels[0].shape))
        depth = 0
        while scale * 2 ** (depth + 1) <= 1 and min(self._levels[depth].shape[:2]) >= 4:
            depth += 1
            if depth == len(self._levels):
                height, width = self._levels[-1].shape[:2]
                self._levels.append(cv2.resize(self._levels[-1], (width // 2, height // 2)))
        return self._levels[depth]

    def flatten(self, grid: Grid, side: int, pad: int) -> Image:
        """The grid seen head on, `side` pixels a cell, with `pad` more all round."""
        level = self.level_for(grid, side)
        size = grid.columns * side + 2 * pad, grid.rows * side + 2 * pad
        return sample(level, flat_map(grid, side, size, level))


def flat_map(grid: Grid, side: float, size: tuple[int, int], image: Image) -> Points:
    """Where each pixel of a head-on view is in `image`, which may be a scaled copy.

    The view has `side` pixels a cell, and the grid in its middle.
    """
    step = 4 if side < 16 else 8  # pixels between the points that are projected exactly
    xs, ys = (
        ((np.arange(-1, length // step + 2) + 0.5) * step - length / 2) / side + (count - 1) / 2
        for length, count in zip(size, (grid.columns, grid.rows), strict=True)
    )
    nodes = grid.project((xs + 1j * ys[:, None])[..., None].view(float)).astype(np.float32)
    x, y = image.shape[1] / grid.lens.width, image.shape[0] / grid.lens.height
    scaled = cv2.transform(nodes, np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2]]))
    fine: Array = cv2.resize(scaled.clip(-1e4, 3e4), None, fx=step, fy=step)
    return fine[step : step + size[1], step : step + size[0]]


def sample(image: Image, where: Points, outside: tuple[int, ...] = ()) -> Image:
    """The picture's colours at the pixels in `where`. Its edge repeats, with no `outside`."""
    border = cv2.BORDER_CONSTANT if outside else cv2.BORDER_REPLICATE
    return cv2.remap(image, where, None, cv2.INTER_LINEAR, None, border, outside or 0)  # type: ignore[call-overload]
