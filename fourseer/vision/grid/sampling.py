"""Smaller and flattened views of a picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid, Mask, Points

_NODES = 4  # per cell, projected exactly; the map is interpolated between them
_LONGEST = 32000  # pixels: the most that cv2.remap takes


@dataclass(frozen=True)
class CellRange:
    """A rectangle of a lattice's cells."""

    left: int
    top: int
    columns: int
    rows: int

    @classmethod
    def around(cls, cells: Points) -> "CellRange":
        low, high = cells.min(axis=0), cells.max(axis=0)
        return cls(int(low[0]), int(low[1]), int(high[0] - low[0]) + 1, int(high[1] - low[1]) + 1)

    def widened(self, by: int) -> "CellRange":
        return CellRange(self.left - by, self.top - by, self.columns + 2 * by, self.rows + 2 * by)

    def contains(self, other: "CellRange") -> bool:
        return (
            self.left <= other.left <= self.left + self.columns - other.columns
            and self.top <= other.top <= self.top + self.rows - other.rows
        )

    @property
    def cells(self) -> Points:
        """Board coordinates: rows by columns by 2."""
        return points(np.arange(self.columns) + self.left, np.arange(self.rows) + self.top)

    def cut(self, grid: Grid) -> Grid:
        """The grid made of just these cells."""
        shift = np.array([[1, 0, self.left], [0, 1, self.top], [0, 0, 1]])
        return replace(
            grid, columns=self.columns, rows=self.rows, homography=grid.homography @ shift
        )


def points(xs: Array, ys: Array) -> Points:
    """Every (x, y), row by row."""
    result = np.empty((len(ys), len(xs), 2))
    result[..., 0] = xs
    result[..., 1] = ys[:, None]
    return result


class Pyramid:
    """A picture and its halvings, made when first needed."""

    def __init__(self, image: Image) -> None:
        self._levels = [image]
        self.height, self.width = image.shape[:2]

    def at_least(self, scale: float) -> Image:
        """The smallest level that is no smaller than `scale` times the picture."""
        scale = min(scale, _LONGEST / 2 / max(self.width, self.height))
        depth = 0
        while scale * 2 ** (depth + 1) <= 1 and min(self._levels[depth].shape[:2]) >= 4:
            depth += 1
            if depth == len(self._levels):
                self._levels.append(_halve(self._levels[-1]))
        return self._levels[depth]

    def resized(self, scale: float) -> Image:
        size = max(round(self.width * scale), 1), max(round(self.height * scale), 1)
        return cv2.resize(self.at_least(scale), size, interpolation=cv2.INTER_LINEAR)

    def flatten(self, grid: Grid, side: int, pad: int) -> Image:
        """The grid seen head on, `side` pixels a cell, with `pad` more all round."""
        level = self.at_least(0.9 * side / max(grid.pitch, 1))
        return sample(level, flat_map(grid, side, pad, level))


def _halve(image: Image) -> Image:
    return cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))


def flat_map(grid: Grid, side: int, pad: int, image: Image) -> Points:
    """Where each pixel of the flattened grid is in `image`, which may be a scaled copy.

    `side`, the pixels to a cell, is a multiple of 4.
    """
    step = side // _NODES
    extra = -(-pad // step) + 1
    xs, ys = (
        (np.arange(-extra, count * _NODES + extra) + 0.5) / _NODES - 0.5
        for count in (grid.columns, grid.rows)
    )
    nodes = cv2.perspectiveTransform(points(xs, ys), grid.homography).view(np.complex128)
    lens = grid.lens
    centre = complex(lens.width - 1, lens.height - 1) / 2
    if lens.bend:  # Lens.distort, several times faster on complex numbers
        offsets = nodes - centre
        squared = (offsets.real**2 + offsets.imag**2) * (4 / (lens.width**2 + lens.height**2))
        nodes = centre + offsets * (2 / (1 + np.sqrt(np.maximum(1 - 4 * lens.bend * squared, 0))))
    x = (nodes.real + 0.5) * (image.shape[1] / lens.width) - 0.5
    y = (nodes.imag + 0.5) * (image.shape[0] / lens.height) - 0.5
    coarse = np.concatenate([x, y], axis=2).clip(-1e4, 3e4).astype(np.float32)
    trim = extra * step - pad
    return cv2.resize(coarse, None, fx=step, fy=step)[trim:-trim, trim:-trim]


def sample(image: Image, where: Points) -> Image:
    """The picture's colours at the pixels in `where`. Its edge repeats outwards."""
    return cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]


def in_picture(grid: Grid, cells: Points) -> Mask:
    """Which cells have their centre inside the picture."""
    pixels = grid.project(cells)
    within = (pixels >= 0) & (pixels <= (grid.lens.width - 1, grid.lens.height - 1))
    return within[..., 0] & within[..., 1]
