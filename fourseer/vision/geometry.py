"""Where a board's holes are in a picture.

Board coordinates are (x, y) in cells: the centre of the top left hole is (0, 0), and that of the
hole in `row` and `column` is (column, row).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Lens:
    """Radial distortion about the picture's centre, by the division model.

    A pixel at r half-diagonals from the centre belongs at r / (1 + bend * r * r), so a wide lens
    has a negative `bend`, and the value does not depend on the resolution.
    """

    width: int
    height: int
    bend: float = 0.0

    def straighten(self, pixels: ArrayLike) -> Array:
        """Where a perfect lens would have put these (..., 2) pixels."""
        centre, offsets, squared = self._about_centre(pixels)
        return centre + offsets / (1 + self.bend * squared)

    def distort(self, points: ArrayLike) -> Array:
        """The inverse of `straighten`."""
        if not self.bend:
            return np.asarray(points)
        centre, offsets, squared = self._about_centre(points)
        return centre + offsets * (2 / (1 + np.sqrt(np.maximum(1 - 4 * self.bend * squared, 0))))

    def _about_centre(self, points: ArrayLike) -> tuple[Array, Array, Array]:
        centre = np.array([self.width - 1, self.height - 1], np.float32) / 2
        offsets = np.asarray(points) - centre
        squared = offsets[..., :1] ** 2 + offsets[..., 1:] ** 2
        return centre, offsets, squared * (4 / (self.width**2 + self.height**2))


def transform(homography: Array, points: ArrayLike) -> Array:
    """Apply a 3x3 homography to (..., 2) points."""
    mapped = np.asarray(points) @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


@dataclass(frozen=True, eq=False)
class Grid:
    """A lattice of holes, as their openings in the frame's near face appear in one picture.

    `homography` takes board coordinates to straightened pixels. `hole_radii` are along x and y, in
    cells. `fit` runs from 0 to 1: how sure we are that this is the whole board, not shifted.
    """

    columns: int
    rows: int
    homography: Array
    lens: Lens
    hole_radii: tuple[float, float] = (0.38, 0.38)
    fit: float = 1.0

    def project(self, points: ArrayLike) -> Array:
        """Pixels of (..., 2) board coordinates."""
        return self.lens.distort(transform(self.homography, points))

    def locate(self, pixels: ArrayLike) -> Array:
        """Board coordinates of (..., 2) pixels."""
        return transform(np.linalg.inv(self.homography), self.lens.straighten(pixels))

    @property
    def centres(self) -> Array:
        """Pixels of every hole's centre: rows by columns by 2."""
        return self.project(np.dstack(np.meshgrid(np.arange(self.columns), np.arange(self.rows))))

    @cached_property
    def corners(self) -> Array:
        """Pixels of the corner holes' centres: top left, then clockwise."""
        right, bottom = self.columns - 1, self.rows - 1
        return self.project([(0, 0), (right, 0), (right, bottom), (0, bottom)])

    @cached_property
    def pitch(self) -> float:
        """The mean distance between neighbouring holes, in pixels."""
        corners = self.corners
        outline = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).sum()
        return float(outline / max(2 * (self.columns + self.rows - 2), 1))
