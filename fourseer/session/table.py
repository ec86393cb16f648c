"""One board before one camera: frames and corrections go in, and events come out."""

from fourseer.core.frame import Frame
from fourseer.game.position import Position
from fourseer.session.events import BoardFound, BoardLost, Event, Settled, Warned
from fourseer.session.keeper import Keeper
from fourseer.vision.problems import BoardProblem, Problem
from fourseer.vision.profile import Profile
from fourseer.vision.reading import Reading, Status
from fourseer.vision.setup import BoardSetup
from fourseer.vision.watcher import FrameWatcher

_LOST_AFTER = 1.0  # seconds without a board


class Table:
    """The `watcher` reads the frames, and the `keeper` makes games of its readings."""

    def __init__(self, setup: BoardSetup | None = None) -> None:
        setup = setup or BoardSetup()
        self.watcher, self.keeper = FrameWatcher(setup), Keeper(setup.rules, setup.first)
        self._missing_since: float | None = None
        self._lost = False
        self._warned: set[Problem] = set()

    def follow(self, frame: Frame) -> list[Event]:
        """The events that `frame` brings."""
        reading = self.watcher.read(frame, self.keeper.tracker)
        events = [*self._lost_or_found(reading), *self.keeper.update(reading)]
        return [*events, *self._new_warnings(reading, events)]

    @property
    def reading(self) -> Reading | None:
        return self.watcher.reading

    @property
    def position(self) -> Position | None:
        """None until a board has settled, and while no game reaches it."""
        return self.keeper.settled.position if self.keeper.settled else None

    @property
    def in_doubt(self) -> bool:
        """Whether the board may differ from `position`."""
        return self.keeper.in_doubt

    @property
    def hands_clear(self) -> bool:
        """False while anything is in front of the board or at its slots, and for a moment after."""
        return self.watcher.hands.clear and not self._lost

    @property
    def now(self) -> tuple[int, float | None]:
        """The latest frame's index and time, as events carry them."""
        return (self.reading.frame, self.reading.time) if self.reading else (0, None)

    def lose_sight(self, problem: Problem) -> list[Event]:
        """Count the board as lost until a frame shows it again. The game is kept."""
        self.keeper.tracker.lose_sight()
        self.watcher.forget_reading()
        was_lost, self._lost = self._lost, True
        return [] if was_lost else [BoardLost(*self.now, problem.words(), problem)]

    def new_game(self) -> list[Event]:
        """Forget the moves and corrections, and read the board afresh."""
        was_steady = self.keeper.tracker.is_steady
        self.keeper.new_game()
        self.watcher.start_afresh()
        return self._read_again(was_steady)

    def use_profile(self, profile: Profile | None, remembered: tuple[Profile, ...]) -> list[Event]:
        """Read with `profile` from now on or, if it is None, with any of `remembered` that fits."""
        was_steady = self.keeper.tracker.is_steady
        self.watcher.use_profile(profile, remembered)
        self.keeper.forget_scene()
        return self._read_again(was_steady, is_forced=False)

    def _read_again(self, was_steady: bool, is_forced: bool = True) -> list[Event]:
        """Read the last frame again: no other may come, if a replay is paused or has ended.

        If that `is_forced`, even a covered board gives a guess, which the user can confirm.
        """
        if self.watcher.captured is None or self._lost:
            return []
        self.watcher.forget_reading()
        reading = self.watcher.read(self.watcher.captured, self.keeper.tracker)
        return self.keeper.update(reading, is_forced or was_steady or reading.status is Status.OK)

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
                problems += self.watcher.setup.colour_problems(event.colours)
        news = [problem for problem in dict.fromkeys(problems) if problem not in self._warned]
        self._warned.update(news)
        return [Warned(*self.now, problem.words(), problem) for problem in news]
