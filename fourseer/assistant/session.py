"""One sitting at a board: frames and corrections go in, events and views come out."""

from dataclasses import replace

import numpy as np

from fourseer.assistant.captions import sentences
from fourseer.assistant.coach import Coach
from fourseer.assistant.setup import Setup
from fourseer.assistant.stillness import StillBoard
from fourseer.assistant.view import View
from fourseer.core.frame import Frame
from fourseer.hardware.base import CellCorrection, Correction, Fault, TurnFlip
from fourseer.vision.events import BoardFound, BoardLost, Event, Settled, Warned
from fourseer.vision.profile import Profile
from fourseer.vision.reading import Reading, Status
from fourseer.vision.tracking import Tracker

_DOUBT_SHOWS_AFTER = 1.5  # seconds; a hand passing is no news
_LOSS_SHOWS_AFTER = 0.5
_WORDS_STAY = 1.0  # long enough to be read
_NO_PICTURE = np.zeros((480, 640, 3), np.uint8)


class Session:
    def __init__(self, setup: Setup, coach: Coach | None = None) -> None:
        self.tracker = Tracker(setup.rules, setup.first)
        self.coach = coach
        self._setup, self._reader = setup, setup.reader()
        self._captured: Frame | None = None
        self._frame: Frame | None = None
        self._still: StillBoard | None = None
        self._reading: Reading | None = None
        self._fault: str | None = None
        self._board_lost = False
        self._doubt: str | None = None
        self._doubt_since: float | None = None
        self._worded_at = 0.0
        self._warned: set[str] = set()

    def see(self, frame: Frame) -> list[Event]:
        if self._captured and self._captured.image.shape != frame.image.shape:
            self._look_afresh()  # another camera, or a phone that was turned
        self._captured, self._frame = frame, self._reader.upright(frame)
        unchanged = self._still.reading_of(self._frame) if self._still else None
        self._reading = reading = unchanged or self._reader.follow(self._frame)
        events = self.tracker.update(reading)
        if not unchanged:
            self._still = StillBoard(self._frame, reading) if self._confirms(reading) else None
        self._word_doubt(reading)
        if self._fault and not self._board_lost:
            events.insert(0, BoardFound(frame.index, frame.time))
        self._fault = None
        return self._follow_up(events, *reading.warnings)

    def lose_camera(self, fault: Fault) -> list[Event]:
        """Withdraw the advice until the next frame. The game is kept."""
        is_news, self._fault = self._fault is None, fault.message
        if not is_news:
            return []
        lost = [] if self._board_lost else [BoardLost(*self._now, "the camera gives no picture")]
        return [self.warning(fault.message), *lost]

    def correct(self, correction: Correction) -> list[Event]:
        if isinstance(correction, TurnFlip):
            return self._follow_up(self.tracker.flip_turn())
        if isinstance(correction, CellCorrection):
            return self._follow_up(self.tracker.correct((correction.row, correction.column)))
        self.tracker = Tracker(self._setup.rules, self._setup.first)
        self._look_afresh()
        return []

    def use_profile(self, profile: Profile) -> None:
        self._setup = replace(self._setup, profile=profile)
        self._look_afresh()

    @property
    def owes_advice(self) -> bool:
        return self.coach is not None and self.coach.owes_advice and self._may_advise

    def conclude(self, wait: bool = False) -> list[Event]:
        """The final advice for the position, if it has come."""
        return self.coach.conclude(*self._now, wait) if self.coach and self._may_advise else []

    def warning(self, message: str) -> Warned:
        return Warned(*self._now, message)

    def view(self) -> View | None:
        if self._frame is None and self._fault is None:
            return None
        return View(
            self._frame.image if self._frame else _NO_PICTURE,
            self._reading,
            self.tracker.settled,
            self.coach.advice if self.coach and self._may_advise else None,
            in_doubt=self.tracker.in_doubt,
            doubt=self._doubt if self.tracker.in_doubt else None,
            fault=self._fault,
            waiting=self.coach.activity if self.coach else None,
            far_seat=self._setup.far_seat,
            captured=self._captured,
        )

    @property
    def _may_advise(self) -> bool:
        return not (self.tracker.in_doubt or self._fault)

    @property
    def _now(self) -> tuple[int, float | None]:
        return (self._frame.index, self._frame.time) if self._frame else (0, None)

    def _look_afresh(self) -> None:
        self._reader, self._still = self._setup.reader(), None

    def _confirms(self, reading: Reading) -> bool:
        """Whether it plainly shows the settled board, so that no change is being weighed."""
        settled = self.tracker.settled
        agrees = settled is not None and reading.board == settled.board
        return agrees and reading.status is Status.OK and not self.tracker.in_doubt

    def _follow_up(self, events: list[Event], *remarks: str) -> list[Event]:
        warnings = list(remarks)
        for event in events:
            if isinstance(event, BoardLost | BoardFound):
                self._board_lost = isinstance(event, BoardLost)
            elif isinstance(event, Settled):
                if self.coach:
                    self.coach.consider(event)
                if event.board.count() > 1:  # before that, the colours are a guess
                    warnings += self._setup.unknown_colours(event.colours)
        news = [message for message in dict.fromkeys(warnings) if message not in self._warned]
        self._warned.update(news)
        return [*events, *map(self.warning, news)]

    def _word_doubt(self, reading: Reading) -> None:
        if not self.tracker.in_doubt:
            self._doubt = self._doubt_since = None
            return
        if reading.time is not None:
            if self._doubt_since is None:
                self._doubt_since = reading.time
            patience = _DOUBT_SHOWS_AFTER if reading.grid else _LOSS_SHOWS_AFTER
            if reading.time - self._doubt_since < patience:
                return
            if self._doubt and reading.time - self._worded_at < _WORDS_STAY:
                return
            self._worded_at = reading.time
        self._doubt = sentences(*reading.problems[:1]) or "Keep it still and in full view."
