"""What every source of frames offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, TypeAlias

from fourseer.core.errors import InputError
from fourseer.core.frame import Frame


@dataclass(frozen=True)
class Fault:
    """Why there is no frame: a camera is down, or one file of many cannot be read."""

    message: str


@dataclass(frozen=True)
class TurnFlip:
    """The user said that it is the other colour's turn."""


@dataclass(frozen=True)
class CellCorrection:
    """The user said that this cell was read wrongly."""

    row: int
    column: int


@dataclass(frozen=True)
class NewGame:
    """The user said to forget the game so far."""


# Recordings keep these between their frames, since they change the positions.
Correction: TypeAlias = TurnFlip | CellCorrection | NewGame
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
