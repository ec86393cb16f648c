"""`Source`, the interface of cameras and files, and the faults and corrections that it yields."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Self, TypeAlias

from fourseer.core.errors import InputError
from fourseer.core.frame import Frame

FAULT_SECONDS = 0.1  # how often a camera that is down says so, which lets the loop take commands
LONGEST_WAIT = 0.5  # seconds; Windows notices Ctrl-C only between waits


class Cause(StrEnum):
    """The kinds of Fault, for a screen that words its own remedies."""

    STARTING = auto()
    ASKING = auto()  # macOS is asking whether we may use the camera
    ABSENT = auto()
    BUSY = auto()
    NOT_PERMITTED = auto()
    UNREACHABLE = auto()  # a stream
    NO_PICTURE = auto()  # silent, frozen or damaged
    BLACK = auto()
    NOT_INSTALLED = auto()
    PHONE_OFF = auto()
    PHONE_SILENT = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Fault:
    """Why there is no frame: a camera is down, or one file of many cannot be read.

    A camera's `problem` can be shown anywhere. Its `remedy` may need a terminal.
    """

    problem: str
    remedy: str = ""
    cause: Cause = Cause.OTHER

    @property
    def message(self) -> str:
        return f"{self.problem} {self.remedy}".rstrip()

    @property
    def is_expected(self) -> bool:
        """Nothing is wrong: the camera is off, or is starting."""
        return self.cause in (Cause.STARTING, Cause.PHONE_OFF)


@dataclass(frozen=True)
class TurnFlip:
    """The user said that it is the other colour's turn."""


@dataclass(frozen=True)
class CellCorrection:
    """The user said that this cell was read wrongly."""

    row: int
    column: int
    value: str | None = None  # X, O or "." for empty; with none, the next that gravity allows


@dataclass(frozen=True)
class Confirm:
    """The user said that the board on show is right."""


@dataclass(frozen=True)
class NewGame:
    """The user said to forget the game so far."""


@dataclass(frozen=True)
class Undo:
    """The user took back their last correction."""


# Recordings keep these between their frames, since they change the positions.
Correction: TypeAlias = TurnFlip | CellCorrection | Confirm | NewGame | Undo
Item: TypeAlias = Frame | Fault | Correction


class Source(ABC):
    """Frames from anywhere. Use it in a `with` block."""

    name: str  # safe to show: never holds a password
    is_live = False  # a live source drops the frames that nobody was ready for
    fps: float | None = None  # None for stills and cameras
    length: int | None = None  # in frames, where known

    @abstractmethod
    def watch(self) -> Iterator[Item]:
        """The frames and whatever comes between them. A camera that is down repeats its Fault."""

    def play(self) -> Iterator[Item]:
        """As `watch`, but a picture that a file shows for long comes again, as from a camera."""
        return self.watch()

    def __iter__(self) -> Iterator[Frame]:
        """Only the frames, for a job that cannot go on after a fault."""
        for item in self.watch():
            if isinstance(item, Fault):
                raise InputError(item.message)
            if isinstance(item, Frame):
                yield item

    def close(self) -> None:  # noqa: B027 - most sources hold nothing
        """Release the file or device."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
