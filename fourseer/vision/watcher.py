"""A frame's whole path: upright, grid, discs, tracker, events."""

from dataclasses import replace

from fourseer.core.frame import Frame
from fourseer.game.position import Position
from fourseer.vision.events import BoardFound, BoardLost, Event, Settled, Warned
from fourseer.vision.geometry import Array
from fourseer.vision.profile import Profile
from fourseer.vision.reading import Reading, Status
from fourseer.vision.setup import BoardSetup
from fourseer.vision.stillness import StillBoard
from fourseer.vision.tracking import Tracker

_LOST_AFTER = 1.0  # seconds without a board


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
        self._reader = self.setup.reader()
        self._still: StillBoard | None = None
        self._missing_since: float | None = None
        self._lost = False
        self._warned: set[str] = set()

    def follow(self, frame: Frame) -> list[Event]:
        """What has happened, now that `frame` is seen."""
        if self.captured and self.captured.image.shape != frame.image.shape:
            self._look_afresh()  # another camera, or a phone that was turned
        self.captured, self.frame = frame, self._reader.upright(frame)
        unchanged = self._still.reading_of(self.frame) if self._still else None
        self.reading = reading = unchanged or self._reader.follow(self.frame)
        events = [*self._lost_or_found(reading), *self.tracker.update(reading)]
        if not unchanged:
            self._still = StillBoard(self.frame, reading) if self._confirms(reading) else None
        return [*events, *self._new_warnings(reading, events)]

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
    def now(self) -> tuple[int, float | None]:
        return (self.frame.index, self.frame.time) if self.frame else (0, None)

    def lose_sight(self, reason: str) -> list[Event]:
        """The board cannot be seen until a frame shows it again. The game is kept."""
        self.tracker.lose_sight()
        was_lost, self._lost, self._still = self._lost, True, None
        return [] if was_lost else [BoardLost(*self.now, reason)]

    def new_game(self) -> list[Event]:
        """Forget the moves and corrections, and read the board afresh."""
        was_sure = not self.in_doubt
        self.tracker.forget()
        self._look_afresh()
        if self.captured is None or self._lost:
            return []
        # No other frame may come, if a replay is paused or has ended.
        self.frame = self._reader.upright(self.captured)
        self.reading = reading = self._reader.follow(self.frame)
        return self.tracker.update(reading, at_once=was_sure or reading.status is Status.OK)

    def use_profile(self, profile: Profile) -> None:
        self.setup = replace(self.setup, profile=profile)
        self._look_afresh()

    def _look_afresh(self) -> None:
        self._reader, self._still = self.setup.reader(), None

    def _lost_or_found(self, reading: Reading) -> list[Event]:
        if reading.evidence is not None:
            was_lost, self._lost, self._missing_since = self._lost, False, None
            return [BoardFound(*self.now)] if was_lost else []
        if reading.time is not None:
            if self._missing_since is None or reading.time < self._missing_since:
                self._missing_since = reading.time
            if reading.time - self._missing_since < _LOST_AFTER:
                return []
        return self.lose_sight(next(iter(reading.problems), "no board in the picture"))

    def _confirms(self, reading: Reading) -> bool:
        """Whether it plainly shows the settled board, so that no change is being weighed."""
        settled = self.tracker.settled
        agrees = settled is not None and reading.board == settled.board
        return agrees and reading.status is Status.OK and not self.in_doubt

    def _new_warnings(self, reading: Reading, events: list[Event]) -> list[Event]:
        """Those about the set-up, each once."""
        warnings = list(reading.warnings)
        for event in events:
            if isinstance(event, Settled) and event.board.count() > 1:  # or the colours are a guess
                warnings += self.setup.unknown_colours(event.colours)
        news = [message for message in dict.fromkeys(warnings) if message not in self._warned]
        self._warned.update(news)
        return [Warned(*self.now, message) for message in news]
