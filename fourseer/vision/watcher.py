"""A frame's whole path, which `FrameWatcher.follow` and the two methods below it walk.

Frame
  -> upright           rotated and mirrored as the options say      geometry.py
  -> changed?          if not, the last reading stands              _ChangeDetector, below
  -> Grid              followed, or else searched for               grid/keeper.py
  -> flattened board   16 pixels a hole                             discs/flat.py
  -> Evidence          the network's odds for each hole             discs/evidence.py
  -> Reading           this frame's likeliest board, and doubts     reader.py
  -> settled Board     once enough frames agree                     tracking/filter.py
  -> sure?             if not, it is only reported as a guess       tracking/certainty.py
  -> Event             position, move, take-back, game over, ...    tracking/game_keeper.py
"""

from dataclasses import replace
from enum import Enum, auto

import cv2
import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.game.board import Board, Cell, Player
from fourseer.game.position import Position
from fourseer.vision.events import BoardFound, BoardLost, Event, Settled, Unsure, Warned
from fourseer.vision.geometry import Grid, Points
from fourseer.vision.grid import GridSearch
from fourseer.vision.grid.follower import THUMBNAIL_CELL
from fourseer.vision.grid.keeper import GridKeeper, OwnBoard
from fourseer.vision.problems import BoardProblem, Problem
from fourseer.vision.profile import Profile
from fourseer.vision.reader import no_board
from fourseer.vision.reading import Reading, Status
from fourseer.vision.setup import BoardSetup
from fourseer.vision.tracking import Tracker

# All in seconds.
_LOST_AFTER = 1.0  # without a board
_TURN_AFTER = 1.0  # for which a board must look upside down, unlike a falling disc
_REREAD_AFTER = 0.5  # which bounds the delay of a faint change
_IDLE_REREAD_AFTER = 10.0  # for a scene that is not changing
_IDLE_AFTER = 3.0  # with no board and no change, before the search is given a rest

# A pixel has changed if it differs by so many levels of 255, plus its own level divided by so much.
_CLEAR, _FAINT = (7, 12), (3, 50)
# The pixels of a board's thumbnail that are compared: a fine mesh, or only the holes' middles.
_SPOTS = (np.s_[2 :: THUMBNAIL_CELL // 4],) * 2
_MIDDLES = (np.s_[THUMBNAIL_CELL // 2 :: THUMBNAIL_CELL],) * 2


class FrameWatcher:
    """Follows one board through a stream of frames.

    It alone decides whether a frame has changed, and whether the board is lost. `captured` is the
    latest frame as it came, `frame` is the same turned upright, and `reading` is what that shows.
    """

    def __init__(self, setup: BoardSetup | None = None) -> None:
        self.setup = setup or BoardSetup()
        self.tracker = Tracker(self.setup.rules, self.setup.first)
        self.captured: Frame | None = None
        self.frame: Frame | None = None
        self.reading: Reading | None = None
        self._missing_since: float | None = None
        self._lost = False
        self._warned: set[Problem] = set()
        self._upright_at = 0.0
        self._turned: int | None = None
        self._start_afresh()

    def follow(self, frame: Frame) -> list[Event]:
        """The events that `frame` brings."""
        if self.captured and self.captured.image.shape != frame.image.shape:
            self._start_afresh()  # another camera, or a phone that was turned
        self.captured, self.frame = frame, self._reader.upright(frame)
        self.reading = reading = self._read(self.frame)
        self._follow_size(reading)
        if reading.grid:
            self._own.seen(reading.grid, frame.time)
        events = [*self._lost_or_found(reading), *self.tracker.update(reading)]
        return [*events, *self._new_warnings(reading, events)]

    def _follow_size(self, reading: Reading) -> None:
        if reading.board and (rules := reading.board.rules) != self.setup.rules:
            self.setup = replace(self.setup, rules=rules)
            self._reader, self.tracker = self.setup.reader(), self.tracker.resized(rules)

    def _read(self, frame: Frame) -> Reading:
        """Find or follow the grid and read its holes, unless the last reading still holds."""
        image, time, last, changes = frame.image, frame.time, self.reading, self._changes
        if time is None:  # a still
            return self._reader.read(frame, self._search(frame))
        doubted = last is not None and last.status is not Status.OK
        is_sure = not (doubted or self.in_doubt or (last and last.looks_turned))
        wanted = self.tracker.wants_looks and last is not None and last.grid is not None
        if changes.can_skip(image, time, is_sure) and last and not wanted:
            return replace(last, frame=frame.index, time=time)

        recent = changes.is_recent(time)
        search = self._keeper.grid_in(frame, doubted, quick=recent)
        if search.grid is None:
            changes.note_search(image, time)
            return no_board(frame, search.problem)
        if last and last.grid and recent and not wanted and changes.has_only_moved(image):
            grid = search.grid.turned(last.turned // 90)
            return replace(last, frame=frame.index, time=time, grid=grid)

        changes.note_reading(image, time)
        return self._read_holes(frame, search, time)

    def _read_holes(self, frame: Frame, search: GridSearch, time: float) -> Reading:
        """Flatten and classify: the same way up as before, unless it has long looked turned."""
        reading = self._reader.read(frame, search, self._turned)
        if self._turned is None or not reading.looks_turned:
            self._upright_at = time
        elif abs(time - self._upright_at) > _TURN_AFTER:
            self._upright_at, other = time, self._reader.read(frame, search)
            reading = other if other.status is Status.OK else reading
        if self._turned is not None and self.tracker.is_guessing and not reading.looks_turned:
            # Read it as a photo is read, or a board that is sure as a photo could stay a guess.
            photo = self._reader.read(frame, self._search(frame))
            reading = photo if _is_same_place(photo.grid, reading.grid) else reading
        self._turned = reading.turned if reading.grid else None
        return reading

    @property
    def position(self) -> Position | None:
        """None until a board has settled, and while no game reaches it."""
        return self.tracker.settled.position if self.tracker.settled else None

    @property
    def unsure(self) -> Unsure | None:
        """The board that seems to be there, while that is only a guess."""
        return self.tracker.unsure

    @property
    def in_doubt(self) -> bool:
        """Whether the board may differ from `position`."""
        return self.tracker.in_doubt

    @property
    def centres(self) -> Points | None:
        """The holes' pixels in the latest frame, rows by columns by 2; None with no board."""
        return self.reading.grid.centres if self.reading and self.reading.grid else None

    @property
    def turned(self) -> int:
        """The clockwise degrees that stand the board upright in `frame`, as last seen."""
        return self.reading.turned if self.reading and self.reading.grid else self._turned or 0

    @property
    def now(self) -> tuple[int, float | None]:
        """The latest frame's index and time, as events carry them."""
        return (self.frame.index, self.frame.time) if self.frame else (0, None)

    def lose_sight(self, problem: Problem) -> list[Event]:
        """Count the board as lost until a frame shows it again. The game is kept."""
        self.tracker.lose_sight()
        was_lost, self._lost = self._lost, True
        self._changes.forget_board()
        return [] if was_lost else [BoardLost(*self.now, problem.words(), problem)]

    def new_game(self) -> list[Event]:
        """Forget the moves and corrections, and read the board afresh."""
        was_steady = not self.in_doubt or self.unsure is not None
        self.tracker.forget()
        self._start_afresh()
        return self._read_again(was_steady)

    def confirm(self) -> list[Event]:
        """Say that the board on show is right. That lasts while its holes look the same."""
        return self.tracker.confirm()

    def set_hole(self, cell: Cell, disc: Player | None) -> list[Event]:
        """Overrule the camera about one hole, until that hole visibly changes."""
        return self.tracker.set_hole(cell, disc)

    @property
    def can_undo(self) -> bool:
        return self.tracker.can_undo

    def undo(self) -> list[Event]:
        """Take back the last correction, flip, confirm or new game, if the board is unchanged."""
        return self.tracker.undo()

    def use_profile(
        self, profile: Profile | None, remembered: tuple[Profile, ...] = ()
    ) -> list[Event]:
        """Read with `profile` from now on or, if it is None, with any of `remembered` that fits.

        The game is kept, and the last frame is read again at once.
        """
        self.setup = replace(self.setup, profile=profile, remembered=remembered)
        self._reader = self.setup.reader()
        was_steady = not self.in_doubt or self.unsure is not None
        self.tracker.forget_scene()
        return self._read_again(was_steady)

    def _read_again(self, was_steady: bool) -> list[Event]:
        """Read the last frame again: no other may come, if a replay is paused or has ended."""
        if self.captured is None or self._lost:
            return []
        self.frame = self._reader.upright(self.captured)
        self._changes.forget_board()
        self.reading = reading = self._read(self.frame)
        self._follow_size(reading)
        return self.tracker.update(reading, at_once=was_steady or reading.status is Status.OK)

    def _start_afresh(self) -> None:
        self._reader, self._turned = self.setup.reader(), None
        self._keeper, self._own = GridKeeper(self._search), OwnBoard(self._board_through)
        self._changes = _ChangeDetector(self._keeper)

    def _search(self, frame: Frame) -> GridSearch:
        """The size stays as it is while a game stands on the board."""
        found, settled = self._reader.search(frame), self.tracker.settled
        standing = settled.board if settled and settled.board.count() else None
        size = {self.setup.rules.columns, self.setup.rules.rows}
        if standing and found.grid and {found.grid.columns, found.grid.rows} != size:
            return GridSearch(None, BoardProblem.ANOTHER_BOARD)
        return self._own.among(found, frame, standing)

    def _board_through(self, frame: Frame, grid: Grid) -> Board | None:
        return self._reader.read(frame, GridSearch(grid)).board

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
        """Warnings about the profile and the options. Each is given only once."""
        problems = list(reading.setup_problems)
        for event in events:
            if isinstance(event, Settled) and event.board.count() > 1:  # or the colours are a guess
                problems += self.setup.colour_problems(event.colours)
        news = [problem for problem in dict.fromkeys(problems) if problem not in self._warned]
        self._warned.update(news)
        return [Warned(*self.now, problem.words(), problem) for problem in news]


def _is_same_place(one: Grid | None, other: Grid | None) -> bool:
    return bool(one and other and np.abs(one.corners - other.corners).max() < other.pitch / 2)


class _Change(Enum):
    NONE = auto()
    FAINT = auto()  # perhaps only noise
    CLEAR = auto()


class _ChangeDetector:
    """Compares each frame with the last one that was read, by a thumbnail.

    The thumbnail shows the board through `keeper`'s grid, or with no board the whole picture.
    """

    def __init__(self, keeper: GridKeeper) -> None:
        self._keeper = keeper
        self._board: Image | None = None
        self._scene: Image | None = None
        self._read_at = self._changed_at = 0.0

    def note_reading(self, image: Image, time: float) -> None:
        self._board, self._scene, self._read_at = self._board_thumbnail(image), None, time

    def note_search(self, image: Image, time: float) -> None:
        """No board was found in `image`."""
        self._board, self._scene, self._read_at = None, _scene_thumbnail(image), time

    def forget_board(self) -> None:
        self._board = None

    def is_recent(self, time: float) -> bool:
        return self._board is not None and 0 <= time - self._read_at < _REREAD_AFTER

    def can_skip(self, image: Image, time: float, is_sure: bool) -> bool:
        """Whether the last reading holds for `image`. One that `is_sure` holds for longer."""
        change, age = self._change_in(image), time - self._read_at
        if change is _Change.CLEAR or age < 0:
            self._changed_at = time
            return False
        if self._board is None:
            return time - self._changed_at >= _IDLE_AFTER and age < _IDLE_REREAD_AFTER
        unchanged = is_sure and change is _Change.NONE
        return age < (_IDLE_REREAD_AFTER if unchanged else _REREAD_AFTER)

    def has_only_moved(self, image: Image) -> bool:
        """Whether the grid has moved and the holes look the same.

        A moving grid never lands on quite the same spots, so only the holes' middles count.
        """
        if self._board is None or not self._keeper.moving:
            return False
        return _looks_same(self._board[_MIDDLES], self._board_thumbnail(image)[_MIDDLES], *_CLEAR)

    def _change_in(self, image: Image) -> _Change:
        if self._scene is not None:
            same = _looks_same(self._scene, _scene_thumbnail(image), *_CLEAR)
            return _Change.NONE if same else _Change.CLEAR
        if self._board is None or self._keeper.moving:
            return _Change.CLEAR
        before, now = self._board, self._board_thumbnail(image)
        if not _looks_same(before[_SPOTS], now[_SPOTS], *_CLEAR):
            return _Change.CLEAR
        same = _looks_same(before[_MIDDLES], now[_MIDDLES], *_FAINT)
        return _Change.NONE if same else _Change.FAINT

    def _board_thumbnail(self, image: Image) -> Image:
        side = THUMBNAIL_CELL
        return cv2.blur(self._keeper.thumbnail(image)[side:-side, side:-side], (side // 2,) * 2)


def _scene_thumbnail(image: Image) -> Image:
    """Each pixel is the mean of 16 samples, which is far cheaper than averaging them all."""
    samples = cv2.resize(image, (160, 120), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(samples, (40, 30), interpolation=cv2.INTER_AREA)


def _looks_same(before: Image, now: Image, levels: int, divisor: int) -> bool:
    return bool((cv2.absdiff(before, now) < levels + before // divisor).all())
