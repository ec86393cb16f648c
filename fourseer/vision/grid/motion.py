"""A small move of a whole grid, from how far each of its holes seems to have moved."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fourseer.vision.geometry import Array

# Shifts are free, and turning and nearing almost so. The rest is held back, so that a few holes in
# one corner cannot bend the covered part of the board.
_PRIOR = np.diag([1e-6, 1e-6, 0.1, 0.1, 5, 5, 30, 30])
_TOLERANCES = (0.3, 0.12, 0.06)


@dataclass(frozen=True)
class Motion:
    """`values`: shift in x and y, zoom, turn, stretch, shear, and perspective in x and y."""

    values: Array
    holes: Array  # rows by columns: which were measured
    doubt: float  # the standard error of a hole's fitted move, in cells

    def offsets(self, border: int = 0) -> Array:
        """Each hole's move in cells, with `border` more cells on every side."""
        rows, columns = self.holes.shape
        return _effects(columns + 2 * border, rows + 2 * border) @ self.values

    @property
    def largest(self) -> float:
        return float(np.abs(self.offsets()).max())

    @property
    def visible(self) -> float:
        """The largest move among the holes that were measured."""
        return float(np.abs(self.offsets()[self.holes]).max())

    @property
    def homography(self) -> Array:
        """Takes each hole to its new place, in the old board coordinates."""
        x, y, zoom, turn, stretch, shear, px, py = self.values
        change = np.array(
            [
                [1 + zoom + stretch, shear - turn, x],
                [shear + turn, 1 + zoom - stretch, y],
                [-px, -py, 1],
            ]
        )
        middle = np.zeros((3, 3))
        middle[:2, 2] = (np.array(self.holes.shape[::-1]) - 1) / 2
        return (np.eye(3) + middle) @ change @ (np.eye(3) - middle)


def fit_motion(offsets: Array, scores: Array) -> Motion | None:
    """None if too few holes have a score above 0."""
    holes = scores > 0
    if np.count_nonzero(holes) < 4:
        return None
    effects = _effects(*holes.shape[::-1])[holes].reshape(-1, 8)
    moves = offsets[holes].ravel()
    trust = weights = ((scores[holes] / scores.max()) ** 2).repeat(2)
    for tolerance in _TOLERANCES:
        weighted = effects.T * trust
        values = np.linalg.solve(weighted @ effects + _PRIOR, weighted @ moves)
        squares = (moves - effects @ values) ** 2
        trust = weights / (1 + (squares[::2] + squares[1::2]).repeat(2) / tolerance**2) ** 2
    return Motion(values, holes, float(np.sqrt(8 * (trust @ squares)) / trust.sum()))


@lru_cache(maxsize=8)
def _effects(columns: int, rows: int) -> Array:
    """Rows by columns by 2 by 8: how each of the values moves each hole."""
    x, y = np.meshgrid(np.arange(columns) - (columns - 1) / 2, np.arange(rows) - (rows - 1) / 2)
    one, zero = np.ones_like(x), np.zeros_like(x)
    along_x = np.stack([one, zero, x, -y, x, y, x * x, x * y], axis=-1)
    along_y = np.stack([zero, one, y, x, -y, x, x * y, y * y], axis=-1)
    return np.stack([along_x, along_y], axis=2)
