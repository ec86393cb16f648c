"""Frames in, readings out."""

from dataclasses import replace

from numpy.typing import ArrayLike

from fourseer.core.frame import Frame, Image
from fourseer.game.board import STANDARD, Rules
from fourseer.vision.discs.model import load_model
from fourseer.vision.discs.samples import Sampler
from fourseer.vision.grid import GridFollower, Search, find_grid, grid_from_corners
from fourseer.vision.interpret import interpret
from fourseer.vision.palette import Palette
from fourseer.vision.profile import Profile
from fourseer.vision.reading import Reading, Status


class Reader:
    """`corners` are the centres of the four corner holes, in pixels and in any order."""

    def __init__(
        self,
        rules: Rules = STANDARD,
        profile: Profile | None = None,
        corners: ArrayLike | None = None,
    ) -> None:
        self._rules, self._profile, self._corners = rules, profile, corners
        self._model = load_model()
        self._follower: GridFollower | None = None
        self._palette: Palette | None = None

    def read(self, frame: Frame) -> Reading:
        """Find and read the board from nothing."""
        search = self._search(frame.image)
        if search.grid is None:
            return _no_board(frame, search)
        samples = Sampler(search.grid).take(frame.image)
        reading, _ = interpret(samples, search.grid, self._rules.connect, self._model, None)
        return replace(reading, frame=frame.index, time=frame.time)

    def follow(self, frame: Frame) -> Reading:
        """Read the next frame of a sequence, with the grid and colours of the frames before."""
        grid = self._follower.follow(frame.image) if self._follower else None
        if grid is None or frame.time is None:
            search = self._search(frame.image)
            if search.grid is None and grid is None:
                self._follower = None
                return _no_board(frame, search)
            grid = search.grid or grid
            assert grid is not None
            self._follower = GridFollower(frame.image, grid)
        samples = Sampler(grid).take(frame.image)
        reading, palette = interpret(samples, grid, self._rules.connect, self._model, self._palette)
        if palette and reading.status is Status.OK:
            self._palette = palette
        return replace(reading, frame=frame.index, time=frame.time)

    def _search(self, image: Image) -> Search:
        columns, rows = self._rules.columns, self._rules.rows
        bend = self._profile.bend if self._profile else None
        if self._corners is not None:
            return Search(grid_from_corners(image, self._corners, columns, rows, bend))
        return find_grid(image, columns, rows, bend)


def _no_board(frame: Frame, search: Search) -> Reading:
    problems = (search.problem,) if search.problem else ()
    return Reading(Status.NO_BOARD, frame.index, frame.time, problems=problems)
