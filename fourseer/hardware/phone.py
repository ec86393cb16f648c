"""A phone's camera as a source. The web page sends its pictures."""

import threading
import time
from collections.abc import Iterator

from fourseer.core.frame import Frame, Image
from fourseer.hardware.base import Fault, Item, Source

SILENT_AFTER = 2.5  # seconds
_POLL_SECONDS = 0.05
_NOT_STARTED = Fault("No phone is sending pictures. Open the page on it and start its camera.")
_STOPPED = Fault("The phone stopped sending pictures. Keep its page open and its screen on.")


class PhoneCamera(Source):
    """Takes pictures from one sender at a time, and keeps only the newest."""

    name = "The phone"
    is_live = True

    def __init__(self) -> None:
        self._news = threading.Condition()
        self._newest: Image | None = None
        self._sender: str | None = None
        self._start = self._heard = time.monotonic()

    def offer(self, image: Image, sender: str) -> bool:
        """False if another sender is the camera."""
        with self._news:
            if sender != self._sender and self._fault() is None:
                return False
            self._newest, self._sender, self._heard = image, sender, time.monotonic()
            self._news.notify()
        return True

    def watch(self) -> Iterator[Item]:
        count = 0
        while True:
            with self._news:
                self._news.wait_for(lambda: self._newest is not None, _POLL_SECONDS)
                image, self._newest = self._newest, None
                stamp, fault = self._heard - self._start, self._fault()
            if image is not None:
                yield Frame(image, count, stamp)
                count += 1
            elif fault:
                yield fault

    def _fault(self) -> Fault | None:
        if self._sender is None:
            return _NOT_STARTED
        return _STOPPED if time.monotonic() - self._heard > SILENT_AFTER else None
