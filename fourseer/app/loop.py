"""The one loop behind `live`, `replay`, `demo` and `practise`."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from fourseer.app.recorded_setup import RecordedState
from fourseer.app.recording import Recording, RecordingNews
from fourseer.core.errors import FourseerError
from fourseer.core.frame import Frame
from fourseer.hardware.base import Correction, Fault, Item, NewGame, Source
from fourseer.hardware.camera import Camera
from fourseer.hardware.sources import device_after
from fourseer.session.commands import Command, Controls, Request, Screen, SetPaused
from fourseer.session.saved_games import SavedGames, SaveProblem
from fourseer.session.session import Session
from fourseer.session.setup import Profiles
from fourseer.session.view import View
from fourseer.vision.events import Event, Settled, Warned

STILL_SECONDS = 1.5  # how long a still picture, or the last frame, is shown
REST_SECONDS = 0.2  # between looks at a still scene, or a paused one
_IDLE_SECONDS = 0.03  # between looks for advice that is due
_RETRY_SECONDS = 2.0  # between tries at a save that failed
_SAVED_AGAIN = "The game is being saved again"


@dataclass(frozen=True)
class Outlets:
    """Where the loop's results go."""

    announce: Callable[[Event], None]
    inform: Callable[[str], None] = lambda remark: None
    screens: Sequence[Screen] = ()
    signals: Sequence[Callable[[View], None]] = ()  # like screens, but they take no commands
    each_frame: Sequence[Callable[[View], None]] = ()
    saved_games: SavedGames | None = None
    recording: Recording = field(default_factory=lambda: Recording(None, None))


class Loop:
    """If `patient`, the next frame waits for each position's advice, so that runs repeat."""

    def __init__(self, source: Source, session: Session, outlets: Outlets, patient: bool) -> None:
        self.faults = 0  # parts of a file source that could not be read
        self._source, self._session, self._outlets = source, session, outlets
        self._patient = patient
        self._watched = bool(outlets.screens or outlets.signals)
        self._first_device = source.device if isinstance(source, Camera) else None
        self._running, self._paused, self._stepping = True, False, False
        self._ended = False
        self._shown: tuple[float, float] | None = None  # the last frame's time, and the clock's
        self._save_problem: SaveProblem | None = None
        self._retry_at = 0.0
        self._told_profile: str | None = None

    def run(self, linger: bool = False) -> None:
        """Until the user quits or, unless we `linger`, the source ends."""
        if self._outlets.saved_games:
            self._outlets.saved_games.resume(self._session.tracker)
        try:
            self._follow(linger)
        finally:
            self._finish()

    def _follow(self, linger: bool) -> None:
        for item in self._source.watch():
            if isinstance(item, Frame):
                self._wait_until(self._due(item))
            if not self._running:
                return
            self._take(item)
            self._serve_screens()
            self._await_advice()
            if isinstance(item, Frame):
                self._finish_frame()
            if self._may_rest:
                self._serve_screens(REST_SECONDS)
        self._ended, self._paused, self._stepping = True, False, False
        self._wait_until(math.inf if linger else time.monotonic() + STILL_SECONDS)

    def _finish_frame(self) -> None:
        if self._outlets.each_frame and (view := self._session.view()):
            for outlet in self._outlets.each_frame:
                outlet(view)
        if (name := self._session.profile) != self._told_profile:
            self._told_profile = name
            self._outlets.inform(f"Reading with {f'the profile {name}' if name else 'no profile'}.")

    @property
    def _may_rest(self) -> bool:
        """Whether to pause after this frame. A camera drops, undecoded, those that it misses."""
        is_camera = self._source.is_live and not self._patient
        is_idle = self._session.is_still and not self._session.owes_advice
        return is_camera and is_idle and self._running

    def _finish(self) -> None:
        if games := self._outlets.saved_games:
            games.flush()
            if games.problem:
                self._warn(f"{games.problem.words()} The last moves are lost.")
        if self._outlets.recording.folder:
            try:
                self._outlets.recording.stop()
            except FourseerError as error:
                self._warn(str(error))

    def _take(self, item: Item) -> None:
        session = self._session
        if isinstance(item, Frame):
            frame = self._outlets.recording.keep_frame(item, self._recorded_state(), self._warn)
            self._publish(session.see(frame))
        elif not isinstance(item, Fault):
            self._outlets.recording.keep_correction(item, self._warn)
            if isinstance(item, NewGame) and self._outlets.saved_games and session.tracker.settled:
                self._outlets.saved_games.set_aside()
            events = session.correct(item)
            self._publish(events)
            if len(events) == 1 and isinstance(events[0], Warned):  # it was refused
                self._notify(events[0].message)
        elif self._source.is_live:
            self._publish(session.lose_camera(item))
        else:
            self.faults += 1
            self._warn(item.message)

    def _publish(self, events: list[Event]) -> None:
        # Saved first, so that a move which anyone has heard of survives a kill.
        if self._outlets.saved_games:
            guide = self._session.guide
            self._outlets.saved_games.keep(events, guide.seating if guide else None)
        seen = (event for event in events if isinstance(event, Settled) and not event.by_hand)
        if any(settled.resumed for settled in seen):
            self._outlets.recording.keep_resumed(self._recorded_state(), self._warn)
        for event in events:
            self._outlets.announce(event)

    def _retry_saving(self) -> None:
        """A failure is warned of once, and stays in the controls until a save works."""
        games = self._outlets.saved_games
        if games is None:
            return
        if games.problem and time.monotonic() >= self._retry_at:
            games.flush()
            self._retry_at = time.monotonic() + _RETRY_SECONDS
        before, self._save_problem = self._save_problem, games.problem
        if games.problem and not before:
            self._outlets.announce(self._session.warning(games.problem.words()))
            self._notify(games.problem.words(self._session.audience))
        elif before and not games.problem:
            self._outlets.inform(_SAVED_AGAIN)
            self._notify(_SAVED_AGAIN)

    def _recorded_state(self) -> RecordedState:
        session = self._session
        return RecordedState(session.watcher.setup, session.tracker.settled, session.profile)

    def _serve_screens(self, seconds: float = 0.0) -> None:
        """Pass on any advice that has come, redraw, and do as the user asks."""
        self._publish(self._session.conclude())
        self._retry_saving()
        if self._watched and (view := self._session.view()):
            self._show(view)
        for screen in self._outlets.screens:
            for command in screen.commands(seconds):
                self._obey(command)
        if seconds and not self._outlets.screens:
            time.sleep(seconds)

    def _show(self, view: View) -> None:
        session, problem = self._session, self._save_problem
        controls = Controls(
            session.guide.coaching if session.guide else None,
            self._paused,
            self._outlets.recording.folder,
            self._ended,
            problem.words(session.audience) if problem else None,
            session.watcher.can_undo,
        )
        for screen in self._outlets.screens:
            screen.show(view, controls)
        for signal in self._outlets.signals:
            signal(view)

    def _await_advice(self) -> None:
        while self._patient and self._running and self._session.owes_advice:
            if self._watched:
                self._serve_screens(_IDLE_SECONDS)
            else:
                self._publish(self._session.conclude(wait=True))

    def _due(self, frame: Frame) -> float:
        """When to take `frame`, so that a file plays on a screen at its own pace."""
        now = due = time.monotonic()
        stamp = frame.index * STILL_SECONDS if frame.time is None else frame.time
        if self._shown and not self._source.is_live:
            due = max(now, self._shown[1] + min(stamp - self._shown[0], STILL_SECONDS))
        self._shown = (stamp, due)
        return due

    def _wait_until(self, due: float) -> None:
        while self._watched and self._running and not self._stepping:
            remaining = math.inf if self._paused else due - time.monotonic()
            if remaining <= 0:
                break
            longest = _IDLE_SECONDS if self._session.owes_advice else REST_SECONDS
            self._serve_screens(min(remaining, longest))
        if self._stepping:
            self._stepping, self._shown = False, None

    def _obey(self, command: Command) -> None:
        guide, recording = self._session.guide, self._outlets.recording
        match command:
            case Request.QUIT:
                self._running = False
            case Request.PAUSE if not self._ended:
                self._paused = not self._paused
            case SetPaused(paused) if not self._ended:
                self._paused = paused
            case Request.STEP if not self._ended:
                self._paused = self._stepping = True
            case Request.NEXT_CAMERA:
                self._next_camera()
            case Request.SAVE_CLIP:
                self._attempt(recording.save_clip)
            case Request.START_RECORDING:
                self._attempt(recording.start)
            case Request.STOP_RECORDING:
                self._attempt(recording.stop)
            case Profiles():
                self._publish(self._session.use(command))
            case _ if isinstance(command, Correction):
                self._take(command)
            case _ if guide and (notice := guide.obey(command)):
                self._notify(notice)

    def _next_camera(self) -> None:
        if isinstance(self._source, Camera) and self._first_device:
            if device := device_after(self._source.device, self._first_device):
                self._source.switch(device)
            else:
                self._notify("There is no other camera")

    def _attempt(self, job: Callable[[], RecordingNews]) -> None:
        try:
            news = job()
        except FourseerError as error:
            self._warn(str(error))
        else:
            self._outlets.inform(news.words())
            self._notify(news.words(self._session.audience))

    def _warn(self, message: str) -> None:
        self._outlets.announce(self._session.warning(message))
        self._notify(message)

    def _notify(self, message: str) -> None:
        for screen in self._outlets.screens:
            screen.notify(message)
