"""What a kind of camera has to provide. To add one, write a Device and name it in `sources`."""

from abc import ABC, abstractmethod
from typing import NamedTuple, TypeAlias

from fourseer.core.errors import FourseerError
from fourseer.core.frame import Image
from fourseer.hardware.base import Cause, Fault

# A JPEG stays as bytes until someone takes it.
Captured: TypeAlias = Image | bytes


class Resolution(NamedTuple):
    width: int
    height: int


class CameraError(FourseerError):
    """A camera does not open, or has stopped giving pictures."""

    def __init__(self, problem: str, remedy: str = "", cause: Cause = Cause.OTHER) -> None:
        self.fault = Fault(problem, remedy, cause)
        super().__init__(self.fault.message)


class Link(ABC):
    """One opening of a camera. It is used on one thread only, and any call may hang."""

    @abstractmethod
    def read(self) -> Captured:
        """Wait for the next picture, or raise CameraError."""

    @abstractmethod
    def close(self) -> None: ...


class Device(ABC):
    """A camera that can be opened again and again. Times are in seconds."""

    name: str  # begins a sentence, and never holds a password
    model: str | None = None  # what its maker calls it, where the system says
    resolution: Resolution | None = None  # what the user asked for
    is_guess = False  # the system did not list it, so there may be no such camera
    remedy = "Check its cable."
    opens_within = 15.0  # Windows can take four seconds a setting
    starts_within = 5.0  # from opening to the first picture
    silent_after = 2.5
    frozen_after = 3.0  # a sensor's noise never repeats

    def ask_permission(self) -> None:  # noqa: B027 - most cameras need none
        """Called on the main thread before the first opening. It does not wait for the answer."""

    @abstractmethod
    def open(self) -> Link:
        """Raise CameraError, with the cause and its remedy, if that is not possible."""

    def error(self, what: str, cause: Cause, remedy: str | None = None) -> CameraError:
        """`what` completes a sentence that begins with the name."""
        return CameraError(f"{self.name} {what}.", remedy or self.remedy, cause)
