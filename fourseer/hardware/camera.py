"""Any camera as a source: only the newest frame, and reconnection whenever it fails."""

import threading
import time
from collections.abc import Iterator

import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.hardware.base import Fault, Item, Source
from fourseer.hardware.device import CameraError, Device, Link

RETRY_SECONDS = 1.0
_POLL_SECONDS = 0.05
_RELEASE_SECONDS = 3.0
_MAX_HUNG_THREADS = 8


class _Capture(threading.Thread):
    """Opens, reads and closes one link. A driver can hang in any of them, so we may abandon it."""

    def __init__(self, device: Device, previous: Image | None = None) -> None:
        super().__init__(name="capture", daemon=True)
        self.last_image = previous
        self._device = device
        self._news = threading.Condition()
        self._newest: tuple[Image, float] | None = None
        self._error: CameraError | None = None
        self._stopping = False
        self._deadline = time.monotonic() + device.opens_within
        self._silence = "does not answer"
        self.start()

    def run(self) -> None:
        try:
            link = self._device.open()
            try:
                self._read(link)
            finally:
                link.close()
        except CameraError as error:
            self._fail(error)
        except Exception as error:  # drivers raise what they like, and may quote a password
            self._fail(self._trouble(f"failed with {type(error).__name__}"))

    def take(self) -> tuple[Image, float] | None:
        """A picture not taken before and when it came, or None after a short wait."""
        with self._news:
            self._news.wait_for(lambda: self._newest or self._error, _POLL_SECONDS)
            newest, self._newest = self._newest, None
            if newest is None and self._error:
                raise self._error
            if newest is None and time.monotonic() > self._deadline:
                raise self._trouble(self._silence)
            return newest

    def stop(self) -> None:
        self._stopping = True

    def _read(self, link: Link) -> None:
        changed, moving = time.monotonic(), False
        self._deadline = changed + self._device.starts_within
        self._silence = "opens but gives no picture"
        while not self._stopping:
            image, now = link.read(), time.monotonic()
            if self.last_image is None or not _identical(image, self.last_image):
                changed, moving, self.last_image = now, True, image
                self._silence = "stopped sending pictures"
            elif now - changed > self._device.frozen_after:
                raise self._trouble("has frozen" if image.any() else "shows only black")
            elif not moving:
                self._deadline = now + self._device.silent_after
                continue  # reopened, but with the very picture it froze on
            with self._news:
                self._newest, self._deadline = (image, now), now + self._device.silent_after
                self._news.notify()

    def _fail(self, error: CameraError) -> None:
        with self._news:
            self._error = error
            self._news.notify()

    def _trouble(self, what: str) -> CameraError:
        return CameraError(f"{self._device.name} {what}. {self._device.remedy}")


class Camera(Source):
    """Opening raises CameraError unless a picture comes. After that it never gives up."""

    is_live = True

    def __init__(self, device: Device) -> None:
        self.device, self.name = device, device.name
        self._capture = _Capture(device)
        self._abandoned: list[_Capture] = []
        self._fault: Fault | None = None
        self._retry_at: float | None = None
        self._count = 0
        try:
            while not (first := self._capture.take()):
                pass
        except BaseException:
            self.close()
            raise
        self._first: tuple[Image, float] | None = first
        self._start = first[1]

    def watch(self) -> Iterator[Item]:
        while True:
            if picture := self._next_picture():
                self._fault = None
                self._count += 1
                yield Frame(picture[0], self._count - 1, picture[1] - self._start)
            elif self._fault:
                yield self._fault

    def switch(self, device: Device) -> None:
        """Go on with another camera. Frames keep counting, and times keep rising."""
        self._abandon()
        self.device, self.name = device, device.name
        self._capture, self._retry_at = _Capture(device), None
        self._fault = Fault(f"{device.name} is starting.")

    def close(self) -> None:
        self._abandon()
        give_up = time.monotonic() + _RELEASE_SECONDS
        for capture in self._abandoned:
            capture.join(max(give_up - time.monotonic(), 0))

    def _next_picture(self) -> tuple[Image, float] | None:
        if self._first:
            first, self._first = self._first, None
            return first
        if self._retry_at is not None:
            time.sleep(_POLL_SECONDS)
            self._abandoned = [capture for capture in self._abandoned if capture.is_alive()]
            if time.monotonic() >= self._retry_at and len(self._abandoned) < _MAX_HUNG_THREADS:
                self._capture = _Capture(self.device, self._capture.last_image)
                self._retry_at = None
            return None
        try:
            return self._capture.take()
        except CameraError as error:
            self._abandon()
            self._fault, self._retry_at = Fault(str(error)), time.monotonic() + RETRY_SECONDS
            return None

    def _abandon(self) -> None:
        self._capture.stop()
        self._abandoned.append(self._capture)


def _identical(image: Image, other: Image) -> bool:
    # One row settles it for nearly every frame.
    middle = len(image) // 2
    return (
        image.shape == other.shape
        and np.array_equal(image[middle], other[middle])
        and np.array_equal(image, other)
    )
