"""What the loop shows its views on, and what the person watching can ask of it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol, TypeAlias

from fourseer.assistant.coach import Coaching
from fourseer.assistant.setup import Profiles
from fourseer.assistant.view import View
from fourseer.hardware.base import Correction


class Request(Enum):
    QUIT = auto()
    NEXT_CAMERA = auto()
    SAVE_CLIP = auto()
    PAUSE = auto()  # or go on, if paused
    STEP = auto()
    HINT = auto()
    START_RECORDING = auto()
    STOP_RECORDING = auto()


@dataclass(frozen=True)
class SetLevel:
    level: str


@dataclass(frozen=True)
class SetSide:
    side: str | None


@dataclass(frozen=True)
class HideHints:
    hidden: bool


Command: TypeAlias = Request | Correction | SetLevel | SetSide | HideHints | Profiles


@dataclass(frozen=True)
class Controls:
    """How everything that a Command can change stands. `coaching` is None with no engine."""

    coaching: Coaching | None = None
    paused: bool = False
    recording: bool = False
    ended: bool = False
    save_problem: str | None = None  # why the game is not being saved


class Screen(Protocol):
    """Someone is watching. No call may keep the loop waiting."""

    def show(self, view: View, controls: Controls) -> None: ...

    def notify(self, message: str) -> None:
        """Show a remark for a few seconds."""

    def commands(self, seconds: float) -> list[Command]:
        """What was asked since the last call, waiting at most `seconds` for it."""
