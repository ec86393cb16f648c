"""Keeps panels off the board."""

from collections.abc import Sequence

import numpy as np

from fourseer.hardware.sprites import Sprite
from fourseer.vision.geometry import Array, Grid

_WORTH_MOVING = 0.6  # holes uncovered


class Place:
    """One panel's place, which changes only for a clear gain, or it would hop about."""

    def __init__(self) -> None:
        self._choice = 0
        self._chosen_for: Grid | None = None

    def choose(
        self, panel: Sprite, places: Sequence[tuple[float, float]], grid: Grid | None
    ) -> tuple[float, float]:
        """The top left corner, from `places` in order of liking."""
        if grid and grid is not self._chosen_for:
            self._chosen_for = grid
            covered = _holes_covered(np.array(places), (panel.width, panel.height), grid)
            best = int(np.argmin(covered + 0.01 * np.arange(len(places))))
            if covered[best] < covered[self._choice] - _WORTH_MOVING:
                self._choice = best
        return places[self._choice]


def _holes_covered(places: Array, size: tuple[int, int], grid: Grid) -> Array:
    # Row -1 is where the arrow and the verdicts go.
    cells = np.dstack(np.meshgrid(np.arange(grid.columns), np.arange(-1, grid.rows)))
    centres, reach = grid.project(cells).reshape(-1, 1, 2), 0.4 * grid.pitch
    overlap = np.minimum(centres + reach, places + size) - np.maximum(centres - reach, places)
    return np.asarray(overlap.clip(0).prod(axis=2).sum(axis=0) / (2 * reach) ** 2)
