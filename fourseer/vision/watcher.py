"""A frame's whole path: upright, grid, flattened board, evidence, tracker, events."""

from dataclasses import replace

import cv2
import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.game.board import Board, Player
from fourseer.game.position import Position
from fourseer.vision.events import BoardFound, BoardLost, Event, Settled, Warned
from fourseer.vision.geometry import Array, Grid
from fourseer.vision.grid import Search
from fourseer.vision.grid.follower import GLANCE
from fourseer.vision.grid.keeper import GridKeeper
from fourseer.vision.own_board import OwnBoard
from fourseer.vision.problems import BoardProblem, Problem
from fourseer.vision.profile import Profile
from fourseer.vision.reader import no_board
from fourseer.vision.reading import Reading, Status
from fourseer.vision.setup import BoardSetup
from fourseer.vision.tracking import Tracker

_LOST_AFTER = 1.0  # seconds without a board
_REREAD_AFTER = 0.5  # seconds, which bounds the delay of a change too faint to notice
_TURN_AFTER = 1.0  # seconds for which a board must look upside down, unlike a falling disc


class Watcher:
    """It alone decides whether a frame has changed, and whether the board is lost.

    `captured` is the latest frame as it came, `frame` the same upright, and `reading` is of that.
    """

    def __init__(self, setup: BoardSetup | None = None) -> None:
        self.setup = setup or BoardSetup()
        self.tracker = Tracker(self.setup.rules, self.setup.first)
        self.captured: Frame | None = None
        self.frame: Frame | None = None
        self.reading: Reading | None = None
        self._missing_since: float | None = None
        self._lost = False
        self._warned: set[str] = set()
        self._glance: Image | None = None  # at the frame that was last read
        self._read_at = self._upright_at = 0.0
        self._turned: int | None = None
        self._look_afresh()

    def follow(self, frame: Frame) -> list[Event]:
        """What has happened, now that `frame` is seen."""
        if self.captured and self.captured.image.shape != frame.image.shape:
            self._look_afresh()  # another camera, or a phone that was turned
        self.captured, self.frame = frame, self._reader.upright(frame)
        self.reading = reading = self._read(self.frame)
        if reading.grid:
            self._own.seen(reading.grid, frame.time)
        events = [*self._lost_or_found(reading), *self.tracker.update(reading)]
        return [*events, *self._new_warnings(reading, events)]

    def _read(self, frame: Frame) -> Reading:
        if frame.time is None:
            return self._reader.read(frame, self._search(frame))
        last, keeper = self.reading, self._keeper
        fresh = self._glance is not None and 0 <= frame.time - self._read_at < _REREAD_AFTER
        if last and fresh and not keeper.moving and self._is_unchanged(frame.image):
            return replace(last, frame=frame.index, time=frame.time)
        doubted = last is not None and last.status is not Status.OK
        search = keeper.grid_in(frame, doubted, quick=fresh)
        if search.grid is None:
            self._glance = None
            return no_board(frame, search.problem)
        if last and last.grid and fresh and keeper.moving and self._is_unchanged(frame.image):
            grid = search.grid.turned(last.turned // 90)
            return replace(last, frame=frame.index, time=frame.time, grid=grid)
        self._glance, self._read_at = self._glance_at(frame.image), frame.time
        return self._read_upright(frame, search, frame.time)

    @property
    def position(self) -> Position | None:
        """None until a board has settled, and while no game reaches it."""
        return self.tracker.settled.position if self.tracker.settled else None

    @property
    def in_doubt(self) -> bool:
        """Whether the board may differ from `position`."""
        return self.tracker.in_doubt

    @property
    def centres(self) -> Array | None:
        """The holes' pixels in the latest frame, rows by columns by 2; None with no board."""
        return self.reading.grid.centres if self.reading and self.reading.grid else None

    @property
    def turned(self) -> int:
        """The clockwise degrees that stand the board upright in `frame`, as last seen."""
        return self.reading.turned if self.reading and self.reading.grid else self._turned or 0

    @property
    def now(self) -> tuple[int, float | None]:
        return (self.frame.index, self.frame.time) if self.frame else (0, None)

    def lose_sight(self, problem: Problem | str) -> list[Event]:
        """The board cannot be seen until a frame shows it again. The game is kept."""
        self.tracker.lose_sight()
        was_lost, self._lost, self._glance = self._lost, True, None
        problem = BoardProblem(problem) if isinstance(problem, str) else problem
        return [] if was_lost else [BoardLost(*self.now, problem.words(), problem)]

    def new_game(self) -> list[Event]:
        """Forget the moves and corrections, and read the board afresh."""
        was_sure = not self.in_doubt
        self.tracker.forget()
        self._look_afresh()
        return self._read_again(was_sure)

    def set_hole(self, cell: tuple[int, int], disc: Player | None) -> list[Event]:
        """Overrule the camera about one hole, until that hole visibly changes."""
        return self.tracker.set_hole(cell, disc)

    @property
    def can_undo(self) -> bool:
        return self.tracker.can_undo

    def undo(self) -> list[Event]:
        """Take back the last correction, flip or new game, if the board has not changed since."""
        return self.tracker.undo()

    def use_profile(
        self, profile: Profile | None, remembered: tuple[Profile, ...] = ()
    ) -> list[Event]:
        """Or with none, pick from those `remembered`. The game is kept, and read afresh at once."""
        self.setup = replace(self.setup, profile=profile, remembered=remembered)
        self._reader = self.setup.reader()
        self.tracker.unlearn()
        return self._read_again(was_sure=False)

    def _read_again(self, was_sure: bool) -> list[Event]:
        """No other frame may come, if a replay is paused or has ended."""
        if self.captured is None or self._lost:
            return []
        self.frame, self._glance = self._reader.upright(self.captured), None
        self.reading = reading = self._read(self.frame)
        return self.tracker.update(reading, at_once=was_sure or reading.status is Status.OK)

    def _look_afresh(self) -> None:
        self._reader = self.setup.reader()
        self._keeper, self._own = GridKeeper(self._search), OwnBoard(self._board_through)
        self._glance = self._turned = None

    def _search(self, frame: Frame) -> Search:
        settled = self.tracker.settled
        return self._own.among(
            self._reader.search(frame), frame, settled.board if settled else None
        )

    def _board_through(self, frame: Frame, grid: Grid) -> Board | None:
        return self._reader.read(frame, Search(grid)).board

    def _glance_at(self, image: Image) -> Image:
        inner = self._keeper.glance(image)[GLANCE:-GLANCE, GLANCE:-GLANCE]
        return cv2.blur(inner, (GLANCE // 2, GLANCE // 2))

    def _is_unchanged(self, image: Image) -> bool:
        """A moving grid never lands on quite the same spots, so then only holes' middles count."""
        assert self._glance is not None
        before, now = self._glance, self._glance_at(image)
        spots = np.s_[GLANCE // 2 :: GLANCE] if self._keeper.moving else np.s_[2 :: GLANCE // 4]
        before, now = before[spots, spots], now[spots, spots]
        return bool((cv2.absdiff(before, now) < 7 + before // 12).all())

    def _read_upright(self, frame: Frame, search: Search, time: float) -> Reading:
        """The way up is kept from frame to frame, until another has made more sense for a while."""
        reading = self._reader.read(frame, search, self._turned)
        if self._turned is None or not reading.looks_turned:
            self._upright_at = time
        elif abs(time - self._upright_at) > _TURN_AFTER:
            self._upright_at, other = time, self._reader.read(frame, search)
            reading = other if other.status is Status.OK else reading
        self._turned = reading.turned if reading.grid else None
        return reading

    def _lost_or_found(self, reading: Reading) -> list[Event]:
        if reading.evidence is not None:
            was_lost, self._lost, self._missing_since = self._lost, False, None
            return [BoardFound(*self.now)] if was_lost else []
        if reading.time is not None:
            if self._missing_since is None or reading.time < self._missing_since:
                self._missing_since = reading.time
            if reading.time - self._missing_since < _LOST_AFTER:
                return []
        return self.lose_sight(next(iter(reading.doubts), BoardProblem.NOT_FOUND))

    def _new_warnings(self, reading: Reading, events: list[Event]) -> list[Event]:
        """Those about the set-up, each once."""
        problems = {one.words(): one for one in reading.setup_problems}
        warnings = list(problems)
        for event in events:
            if isinstance(event, Settled) and event.board.count() > 1:  # or the colours are a guess
                problems |= {one.words(): one for one in self.setup.colour_problems(event.colours)}
                warnings += [*problems, *self.setup.unknown_colours(event.colours)]
        news = [message for message in dict.fromkeys(warnings) if message not in self._warned]
        self._warned.update(news)
        return [Warned(*self.now, message, problems.get(message)) for message in news]
