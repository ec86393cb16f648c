"""The grid in each frame of a video: when to follow it, and when to search."""

from collections.abc import Callable

import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.vision.grid.follower import GridFollower
from fourseer.vision.grid.search import GridSearch

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 4.0  # seconds between searches that check a followed grid
_LOST_WAIT = 0.15  # between searches that find nothing, which are the slowest
_SAME = 0.12  # cells within which two grids agree


class GridKeeper:
    """Follows the grid cheaply, and calls `search` when it is lost.

    While the discs are in doubt, a search also checks the grid now and then.
    """

    def __init__(self, search: Callable[[Frame], GridSearch]) -> None:
        self._search = search
        self._follower: GridFollower | None = None
        self._last = GridSearch(None)
        self._searched_at, self._wait = -np.inf, _FIRST_WAIT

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
        if not (grid and doubted):
            self._wait = _FIRST_WAIT
        if grid and (not doubted or since < self._wait):
            return GridSearch(grid)
        self._searched_at, self._last = frame.time, self._search(frame)
        found = self._last.grid
        if grid:
            self._wait = min(2 * self._wait, _LONGEST_WAIT)
            # A hand makes a search less sure of a grid that is right where it was.
            lead = 0.05 if found and grid.distance_to(found) < _SAME else -0.1
            if not found or found.fit < grid.fit + lead:
                return GridSearch(grid)
        self._follower = GridFollower(frame.image, found) if found else None
        return self._last
