"""What the loop shows its views on, and what the person watching can ask of it."""

from enum import Enum, auto
from typing import Protocol, TypeAlias

from fourseer.assistant.view import View
from fourseer.hardware.base import Correction


class Request(Enum):
    QUIT = auto()
    NEXT_CAMERA = auto()
    SAVE_CLIP = auto()
    PAUSE = auto()
    STEP = auto()


Command: TypeAlias = Request | Correction


class Screen(Protocol):
    """Someone is watching. No call may keep the loop waiting."""

    def show(self, view: View, paused: bool) -> None: ...

    def notify(self, message: str) -> None:
        """Show a remark for a few seconds."""

    def commands(self, seconds: float) -> list[Command]:
        """What was asked since the last call, waiting at most `seconds` for it."""
