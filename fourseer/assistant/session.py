"""One sitting at a board: frames and corrections go in, events and views come out."""

from dataclasses import replace

import numpy as np

from fourseer.assistant.captions import sentences
from fourseer.assistant.guides import Guide, Remarked
from fourseer.assistant.setup import Profiles, Setup
from fourseer.assistant.view import View
from fourseer.coach.remarks import Remark
from fourseer.coach.wording import Wording
from fourseer.core.frame import Frame
from fourseer.hardware.base import CellCorrection, Correction, Fault, NewGame
from fourseer.mcts.advice import Advice
from fourseer.vision.events import Event, Moved, Settled, Warned
from fourseer.vision.reading import RED_AND_YELLOW, Reading
from fourseer.vision.watcher import Watcher

_DOUBT_SHOWS_AFTER = 1.5  # seconds; a hand passing is no news
_LOSS_SHOWS_AFTER = 0.5
_WORDS_STAY = 1.0  # long enough to be read
_NO_PICTURE = np.zeros((480, 640, 3), np.uint8)


class Session:
    def __init__(self, setup: Setup, coach: Guide | None = None) -> None:
        self.watcher = Watcher(setup)
        self.tracker = self.watcher.tracker
        self.coach = coach
        self.profile = setup.profile.name if setup.profile else None  # the one in use
        self._setup = setup
        self._fault: str | None = None
        self._doubt: str | None = None
        self._doubt_since: float | None = None
        self._worded_at = 0.0
        self._advice: Advice | None = None  # the last that was given, until a move is played
        self._remarked: Remark | None = None
        # A recording that starts in mid-game may hold corrections from before its board settles.
        self._early: list[Correction] | None = None
        if setup.game:
            self.tracker.resume([setup.game])
            self._early = []

    def see(self, frame: Frame) -> list[Event]:
        profiles = self._setup.later_profiles.get(frame.index)
        events = self.use(profiles) if profiles else []
        events += self._follow_up(self.watcher.follow(frame))
        self._fault = None
        if self._early is not None and self.tracker.settled:
            early, self._early = self._early, None
            events += [event for correction in early for event in self.correct(correction)]
        if self.watcher.reading:
            self._word_doubt(self.watcher.reading)
        return events

    def use(self, profiles: Profiles) -> list[Event]:
        self.profile = profiles.given.name if profiles.given else None
        return self._follow_up(self.watcher.use_profile(profiles.given, profiles.remembered))

    def lose_camera(self, fault: Fault) -> list[Event]:
        """Withdraw the advice until the next frame. The game is kept."""
        is_news, self._fault = self._fault is None, fault.message
        lost = self.watcher.lose_sight("the camera gives no picture")
        return [self.warning(fault.message), *lost] if is_news else []

    def correct(self, correction: Correction) -> list[Event]:
        if isinstance(correction, NewGame):
            self._early = None
            return self._follow_up(self.watcher.new_game())
        if self._early is not None:
            self._early.append(correction)
            return []
        if isinstance(correction, CellCorrection):
            return self._follow_up(self.tracker.correct((correction.row, correction.column)))
        return self._follow_up(self.tracker.flip_turn())

    @property
    def owes_advice(self) -> bool:
        return self.coach is not None and self.coach.owes_advice and self._may_advise

    def conclude(self, wait: bool = False) -> list[Event]:
        """The final advice for the position, if it has come, and any new remark."""
        is_reviewing = (remark := self._remark()) and remark.board  # which needs no camera
        if not (self.coach and (self._may_advise or is_reviewing)):
            return []
        events = self.coach.conclude(*self.watcher.now, wait)
        self._advice = self.coach.advice or self._advice
        remark, before = self._remark(), self._remarked
        if remark and remark.kind == "thinking":
            return events
        self._remarked = remark
        return (
            [*events, Remarked(*self.watcher.now, remark)]
            if remark and remark != before
            else events
        )

    def warning(self, message: str) -> Warned:
        return Warned(*self.watcher.now, message)

    def view(self) -> View | None:
        watcher = self.watcher
        if watcher.frame is None and self._fault is None:
            return None
        return View(
            watcher.frame.image if watcher.frame else _NO_PICTURE,
            watcher.reading,
            self.tracker.settled,
            self.coach.advice if self.coach and self._may_advise else None,
            in_doubt=watcher.in_doubt,
            profile=self.profile,
            doubt=self._doubt if watcher.in_doubt else None,
            fault=self._fault,
            waiting=self.coach.activity if self.coach else None,
            far_seat=self._setup.far_seat,
            captured=watcher.captured,
            remark=self._remark(),
        ).turned(watcher.turned)

    def _remark(self) -> Remark | None:
        """Until a board has settled, only a remark that brings its own."""
        settled, setup = self.tracker.settled, self._setup
        names = (settled.colours if settled else RED_AND_YELLOW).names
        wording = Wording(names, setup.rules.columns, setup.far_seat)
        remark = self.coach.remark(wording) if self.coach else None
        return remark if remark and (settled or remark.board) else None

    @property
    def _may_advise(self) -> bool:
        return not (self.watcher.in_doubt or self._fault)

    def _follow_up(self, events: list[Event]) -> list[Event]:
        if (reading := self.watcher.reading) and reading.evidence:  # it outlasts a passing hand
            self.profile = reading.profile
        for event in events:
            if self.coach and isinstance(event, Settled):
                self.coach.consider(event)
        return [self._with_advice(one) if isinstance(one, Moved) else one for one in events]

    def _with_advice(self, move: Moved) -> Moved:
        advice, self._advice = self._advice, None
        if advice is None or advice.position.board != move.before:
            return move
        is_theirs = advice.position.to_move is move.player
        return replace(move, advised=advice.column if is_theirs else None)

    def _word_doubt(self, reading: Reading) -> None:
        if not self.watcher.in_doubt:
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
