"""The flattened board: the one picture that the network, the tracker and profiles all work on."""

from typing import TypeAlias

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, upper_median
from fourseer.vision.grid.sampling import Pyramid

CELL, BORDER = 16, 4  # pixels
_COLOURLESS = 0.06  # the spread of log colour ratios in a grey picture, or under one dyed lamp

# BGR bytes, head on: CELL pixels to a hole and BORDER more all round.
Flat: TypeAlias = Image

LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) / 255 + np.float32(0.05))


def flatten(image: Image, grid: Grid, pyramid: Pyramid | None = None) -> Flat:
    """The board head on. Pass the `pyramid` of `image` if one has been made already.

    Sampling twice as finely and averaging keeps noise and moire out.
    """
    fine = (pyramid or Pyramid(image)).flatten(grid, 2 * CELL, 2 * BORDER)
    return cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def shape_of(flat: Flat) -> tuple[int, int]:
    """Rows and columns."""
    return flat.shape[0] // CELL, flat.shape[1] // CELL


def cells_of(picture: Array, side: int) -> Array:
    """Each cell of a flattened picture, shrunk: rows by columns by `side` by `side` by 3."""
    rows, columns = shape_of(picture)
    inner = picture[BORDER:-BORDER, BORDER:-BORDER]
    small = cv2.resize(inner, (columns * side, rows * side), interpolation=cv2.INTER_AREA)
    return small.reshape(rows, side, columns, side, 3).swapaxes(1, 2)


def frame_colour(flat: Flat) -> Array:
    """The median BGR of the points where cells meet."""
    return upper_median(flat[BORDER::CELL, BORDER::CELL].reshape(-1, 3))


def is_colourless(flat: Flat) -> bool:
    """Whether everything in it has the same hue, as in a camera's night mode."""
    logs = np.log(flat[2::4, 2::4].reshape(-1, 3) + np.float32(20))
    chroma = logs - logs.mean(axis=1, keepdims=True)
    return bool(np.abs(chroma - chroma.mean(axis=0)).max() < _COLOURLESS)
