"""What a kind of camera has to provide. To add one, write a Device and name it in `sources`."""

from abc import ABC, abstractmethod

from fourseer.core.errors import FourseerError
from fourseer.core.frame import Image


class CameraError(FourseerError):
    """A camera does not open, or has stopped giving pictures."""


class NoCameraError(CameraError):
    """There is nothing there at all, as opposed to a camera that is busy, forbidden or broken."""


class Link(ABC):
    """One opening of a camera. It is used on one thread only, and any call may hang."""

    @abstractmethod
    def read(self) -> Image:
        """Wait for the next picture, or raise CameraError."""

    @abstractmethod
    def close(self) -> None: ...


class Device(ABC):
    """A camera that can be opened again and again. Times are in seconds."""

    name: str  # begins a sentence, and never holds a password
    remedy = "Check its cable."
    opens_within = 15.0  # Windows can take four seconds a setting
    starts_within = 5.0  # from opening to the first picture
    silent_after = 2.5
    frozen_after = 3.0  # a sensor's noise never repeats

    def model(self) -> str | None:
        """What its maker calls it, where the system says."""
        return None

    @abstractmethod
    def open(self) -> Link:
        """Raise CameraError, with the cause and its remedy, if that is not possible."""
