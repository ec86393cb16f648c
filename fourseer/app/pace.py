"""When to take the next frame, so that a file plays on a screen at its own pace."""

import math
import time

from fourseer.core.frame import Frame
from fourseer.session.commands import Command, Request, SetPaused


class Pace:
    """A still, and the last frame, are shown for `still_seconds`. A camera never waits."""

    def __init__(self, is_live: bool, still_seconds: float) -> None:
        self.paused = self.ended = False
        self._is_live, self._still_seconds = is_live, still_seconds
        self._stepping, self._due = False, 0.0
        self._stamp: float | None = None  # the last frame's own time

    @property
    def remaining(self) -> float:
        """The seconds for which the picture on show has still to stay."""
        return 0 if self._stepping else math.inf if self.paused else self._due - time.monotonic()

    def expect(self, frame: Frame) -> None:
        now = time.monotonic()
        stamp = frame.index * self._still_seconds if frame.time is None else frame.time
        is_timed = self._stamp is not None and not self._is_live
        gap = min(stamp - (self._stamp or 0), self._still_seconds)
        self._stamp, self._due = stamp, max(now, self._due + gap) if is_timed else now

    def go_on(self) -> None:
        if self._stepping:
            self._stepping, self._stamp = False, None

    def end(self, linger: bool) -> None:
        self.ended, self.paused, self._stepping = True, False, False
        self._due = math.inf if linger else time.monotonic() + self._still_seconds

    def obey(self, command: Command) -> None:
        match None if self.ended else command:
            case Request.PAUSE:
                self.paused = not self.paused
            case SetPaused(paused):
                self.paused = paused
            case Request.STEP:
                self.paused = self._stepping = True
