"""The grid in each frame of a sequence: when to follow it, and when to search afresh."""

from collections.abc import Callable

import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.vision.geometry import Grid
from fourseer.vision.grid.extent import CLEAR_FIT
from fourseer.vision.grid.follower import GridFollower
from fourseer.vision.grid.search import GridSearch

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 4.0  # seconds between searches that check a followed grid
_LOST_WAIT = 0.15  # between searches that find nothing, which are the slowest
_SAME = 0.12  # cells


class GridKeeper:
    """Follows the grid cheaply, and calls `search` when it is lost.

    Following can slip by a whole cell, so a search also checks the grid after it has moved, and now
    and then while the discs are in doubt.
    """

    def __init__(self, search: Callable[[Frame], GridSearch]) -> None:
        self._search = search
        self._follower: GridFollower | None = None
        self._last = GridSearch(None)
        self._searched_at, self._wait = -np.inf, _FIRST_WAIT
        self._checked: Grid | None = None  # where one clear search found it, or two in a row

    @property
    def moving(self) -> bool:
        return self._follower is not None and self._follower.moving

    def thumbnail(self, image: Image) -> Image:
        """A small flattened view through the grid that `grid_in` last gave."""
        assert self._follower
        return self._follower.thumbnail(image)

    def grid_in(self, frame: Frame, doubted: bool, quick: bool) -> GridSearch:
        """The grid in `frame`.

        `doubted` says that the discs were not read surely through the last grid. `quick` is as for
        `GridFollower.follow`.
        """
        assert frame.time is not None
        grid = self._follower.follow(frame.image, quick) if self._follower else None
        since = abs(frame.time - self._searched_at)
        if grid is None and self._follower is None and since < _LOST_WAIT:
            return self._last
        if grid is not None:
            settled = not doubted and _agree(self._checked, grid, 4 * _SAME)
            self._wait = _FIRST_WAIT if settled else self._wait
            if settled or since < self._wait:
                return GridSearch(grid)
        self._searched_at = frame.time
        self._last = found = self._search(frame)
        if grid is None:
            clear = found.grid is not None and found.grid.fit >= CLEAR_FIT
            self._wait, self._checked = _FIRST_WAIT, found.grid if clear else None
        else:
            confirmed = _agree(found.grid, grid, _SAME)
            self._checked = grid if confirmed else self._checked
            self._wait = min(2 * self._wait, _LONGEST_WAIT if confirmed else 2 * _FIRST_WAIT)
            # A hand makes a search less sure of a grid that is right where it was.
            if found.grid is None or found.grid.fit < grid.fit + (0.05 if confirmed else -0.1):
                return GridSearch(grid)
        grid = found.grid or grid
        self._follower = GridFollower(frame.image, grid) if grid else None
        return found if found.grid or not grid else GridSearch(grid)


def _agree(one: Grid | None, other: Grid, cells: float) -> bool:
    """Whether no corner of the two grids differs by so many `cells`."""
    if one is None:
        return False
    return one is other or bool(np.abs(one.corners - other.corners).max() < cells * other.pitch)
