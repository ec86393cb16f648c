"""A phone's camera as a source. The web page sends its pictures."""

import threading
import time
from collections.abc import Iterator

from fourseer.core.frame import Frame, Image
from fourseer.hardware.base import FAULT_SECONDS, LONGEST_WAIT, Cause, Fault, Item, Source

SILENT_AFTER = 2.5  # seconds
_OFF = Fault(
    "No phone is sending pictures.", "Open the page on it and start its camera.", Cause.PHONE_OFF
)
_SILENT = Fault(
    "The phone stopped sending pictures.",
    "Keep its page open and its screen on.",
    Cause.PHONE_SILENT,
)


class PhoneCamera(Source):
    """Takes pictures from one sender at a time, and keeps only the newest."""

    name = "The phone"
    is_live = True

    def __init__(self) -> None:
        self._arrival = threading.Condition()
        self._newest: Image | None = None
        self._sender: str | None = None
        self._start = self._heard = time.monotonic()

    def offer(self, image: Image, sender: str) -> bool:
        """False if another sender is the camera."""
        with self._arrival:
            if sender != self._sender and self._fault() is None:
                return False
            self._newest, self._sender, self._heard = image, sender, time.monotonic()
            self._arrival.notify()
        return True

    def stop(self, sender: str) -> None:
        """`sender` has stopped on purpose, so another may start at once."""
        with self._arrival:
            if sender == self._sender:
                self._sender = self._newest = None
                self._arrival.notify()

    def watch(self) -> Iterator[Item]:
        count = 0
        while True:
            with self._arrival:
                if self._newest is None:
                    self._arrival.wait(FAULT_SECONDS if self._fault() else LONGEST_WAIT)
                image, self._newest = self._newest, None
                stamp, fault = self._heard - self._start, self._fault()
            if image is not None:
                yield Frame(image, count, stamp)
                count += 1
            elif fault:
                yield fault

    def _fault(self) -> Fault | None:
        if self._sender is None:
            return _OFF
        return _SILENT if time.monotonic() - self._heard > SILENT_AFTER else None
