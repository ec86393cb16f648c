"""Smaller and flattened views of a picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array, Grid

_NODES = 4  # per cell, projected exactly; the map is interpolated between them


@dataclass(frozen=True)
class Window:
    """A rectangle of a lattice's cells."""

    left: int
    top: int
    columns: int
    rows: int

    @classmethod
    def around(cls, cells: Array) -> "Window":
        low, high = cells.min(axis=0), cells.max(axis=0)
        return cls(int(low[0]), int(low[1]), int(high[0] - low[0]) + 1, int(high[1] - low[1]) + 1)

    def widened(self, by: int) -> "Window":
        return Window(self.left - by, self.top - by, self.columns + 2 * by, self.rows + 2 * by)

    @property
    def cells(self) -> Array:
        """Board coordinates: rows by columns by 2."""
        return points(np.arange(self.columns) + self.left, np.arange(self.rows) + self.top)

    def cut(self, grid: Grid) -> Grid:
        """The grid made of just these cells."""
        shift = np.array([[1, 0, self.left], [0, 1, self.top], [0, 0, 1]])
        return replace(
            grid, columns=self.columns, rows=self.rows, homography=grid.homography @ shift
        )


def points(xs: Array, ys: Array) -> Array:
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
        depth = 0
        while scale * 2 ** (depth + 1) <= 1 and min(self._levels[depth].shape[:2]) >= 4:
            depth += 1
            if depth == len(self._levels):
                self._levels.append(_halve(self._levels[-1]))
        return self._levels[depth]

    def resized(self, scale: float) -> Image:
        size = max(round(self.width * scale), 1), max(round(self.height * scale), 1)
        return cv2.resize(self.at_least(scale), size, interpolation=cv2.INTER_LINEAR)

    def flatten(self, grid: Grid, window: Window, side: int, pad: int) -> Image:
        return flatten(self.at_least(0.9 * side / grid.pitch), grid, window, side, pad)


def _halve(image: Image) -> Image:
    return cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))


def flatten(image: Image, grid: Grid, window: Window, side: int, pad: int = 0) -> Image:
    """The window seen head on, `side` pixels a cell (a multiple of 4), with `pad` more all round.

    `image` may be a scaled copy of the picture that the grid describes.
    """
    step = side // _NODES
    extra = -(-pad // step) + 1
    xs, ys = (
        (np.arange(-extra, count * _NODES + extra) + 0.5) / _NODES - 0.5 + start
        for start, count in ((window.left, window.columns), (window.top, window.rows))
    )
    scale = image.shape[1] / grid.lens.width, image.shape[0] / grid.lens.height
    nodes = (grid.project(points(xs, ys).reshape(-1, 2)) + 0.5) * scale - 0.5
    nodes = nodes.clip(-1e4, 3e4).astype(np.float32).reshape(len(ys), len(xs), 2)
    trim = extra * step - pad
    where = cv2.resize(nodes, None, fx=step, fy=step)[trim:-trim, trim:-trim]
    return cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]


def in_picture(grid: Grid, cells: Array, reach: float = 0.0) -> Array:
    """Which cells have their centre, and all within `reach` cells of it, inside the picture."""
    offsets = reach * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    pixels = grid.project((cells[..., None, :] + offsets).reshape(-1, 2))
    inside = (pixels >= -0.5) & (pixels <= (grid.lens.width - 0.5, grid.lens.height - 0.5))
    return inside.reshape(*cells.shape[:-1], 8).all(axis=-1)
