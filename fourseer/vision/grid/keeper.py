"""The grid in each frame of a video: when to follow it, when to search, and which board is ours."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.game.board import Board
from fourseer.vision.geometry import Grid
from fourseer.vision.grid.extent import CLEAR_FIT
from fourseer.vision.grid.follower import GridFollower
from fourseer.vision.grid.search import GridSearch
from fourseer.vision.problems import BoardProblem
from fourseer.vision.reading import sides_of

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 4.0  # seconds between searches that check a followed grid
_LOST_WAIT = 0.15  # between searches that find nothing, which are the slowest
_SAME = 0.12  # cells within which two grids agree
_NEAR = 2.5  # cells within which a board is where it was
_MISSED = 4  # discs that can have been played while the board was out of sight
_DISTINCTIVE = 3  # discs, from which a position tells one board from another
_GIVE_UP = 10.0  # seconds, after which a board that was never seen beside ours is taken for it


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


class OwnBoard:
    """Tells the board that is being followed from any other in view.

    It remembers where ours was, and where others were seen beside it. `read` gives the board
    that a frame shows through a grid.
    """

    def __init__(self, read: Callable[[Frame, Grid], Board | None]) -> None:
        self._read = read
        self._last: tuple[Grid, float | None] | None = None
        self._others: tuple[Grid, ...] = ()

    def seen(self, grid: Grid, time: float | None) -> None:
        self._last = grid, time

    def among(self, found: GridSearch, frame: Frame, settled: Board | None) -> GridSearch:
        """The search with our board as its grid, or a problem if it found only others."""
        if found.grid is None:
            return found
        grids = (found.grid, *found.others)
        ours = found.grid if self._last is None else self._ours(grids, frame, settled)
        if ours is None:
            self._others = self._others if frame.time is not None else ()
            return GridSearch(None, BoardProblem.ANOTHER_BOARD)
        others = tuple(grid for grid in grids if grid is not ours)
        self._others = others or tuple(one for one in self._others if not _is_near(one, ours))
        return replace(found, grid=ours, others=others)

    def _ours(self, grids: tuple[Grid, ...], frame: Frame, settled: Board | None) -> Grid | None:
        """The grid that is where ours was, or else one whose discs could be our game's."""
        assert self._last
        last, time = self._last
        if in_place := [grid for grid in grids if _is_near(grid, last)]:
            return in_place[0]
        gave_up = frame.time is None or time is None or frame.time - time > _GIVE_UP
        for grid in grids:
            is_other = any(_is_near(grid, other) for other in self._others)
            if gave_up and not is_other:
                return grid
            board = self._read(frame, grid)
            if board and settled and _continues(board, settled):
                if not is_other or settled.count() >= _DISTINCTIVE:
                    return grid
            elif not is_other and not (board and settled and board.count() > 1):
                return grid
        return None


def _is_near(grid: Grid, other: Grid) -> bool:
    gap = np.linalg.norm(grid.corners.mean(axis=0) - other.corners.mean(axis=0))
    return bool(gap < _NEAR * other.pitch and 0.6 < grid.pitch / other.pitch < 1.6)


def _continues(board: Board, settled: Board) -> bool:
    """Whether `board` is `settled` with a few more moves, even relettered or mirrored."""
    now, before = sides_of(board), sides_of(settled)
    kept = max(abs((now * way).sum()) for way in (before, before[:, ::-1]))
    return bool(kept >= 0.8 * settled.count() and board.count() <= settled.count() + _MISSED)
