"""What the loop shows its views on, and what the person watching can ask of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Protocol, TypeAlias

from fourseer.coach.match import CoachMode
from fourseer.game.board import Player
from fourseer.game.record import Seating
from fourseer.hardware.base import Correction
from fourseer.mcts.advisors import AdvisorSpec
from fourseer.mcts.settings import Settings
from fourseer.session.setup import Profiles
from fourseer.session.view import View


class Request(Enum):
    QUIT = auto()
    NEXT_CAMERA = auto()
    SAVE_CLIP = auto()
    PAUSE = auto()  # or go on, if paused
    STEP = auto()
    HINT = auto()
    NEXT_LEVEL = auto()
    NEXT_COACH = auto()
    NEXT_PUZZLE = auto()
    REVIEW = auto()  # or leave it, if in one
    GAMES = auto()  # likewise
    START_RECORDING = auto()
    STOP_RECORDING = auto()


@dataclass(frozen=True)
class SetPaused:
    paused: bool


@dataclass(frozen=True)
class SetLevel:
    level: str


@dataclass(frozen=True)
class SetSide:
    side: str | None


@dataclass(frozen=True)
class HideHints:
    hidden: bool


@dataclass(frozen=True)
class SetPlay:
    colour: str | None


@dataclass(frozen=True)
class SetCoach:
    mode: CoachMode


@dataclass(frozen=True)
class SetName:
    player: Player
    name: str


@dataclass(frozen=True)
class Explain:
    """Show where a column leads, or for None the best line. Asking again hides it."""

    column: int | None


@dataclass(frozen=True)
class StepReview:
    moves: int


Setting: TypeAlias = SetLevel | SetSide | HideHints | SetPlay | SetCoach | SetName
Command: TypeAlias = Request | SetPaused | Correction | Setting | Explain | StepReview | Profiles


@dataclass(frozen=True)
class Coaching:
    """Who is advised and how. `withheld` is true while a hint waits to be asked for."""

    spec: AdvisorSpec
    side: str | None = None
    hints_hidden: bool = False
    withheld: bool = False
    mode: CoachMode = CoachMode.OFF
    seating: Seating = field(default_factory=Seating)
    score: Mapping[str, int] | None = None

    @property
    def level(self) -> str | None:
        return self.spec.level if isinstance(self.spec, Settings) else None


@dataclass(frozen=True)
class Controls:
    """The state of all that a Command can change. `coaching` is None with no engine."""

    coaching: Coaching | None = None
    paused: bool = False
    recording: Path | None = None  # the folder that is being recorded into
    ended: bool = False
    save_problem: str | None = None  # why the game is not being saved
    can_undo: bool = False


class Screen(Protocol):
    """A window or a page. Only `commands` may block."""

    def show(self, view: View, controls: Controls) -> None: ...

    def notify(self, message: str) -> None:
        """Show a remark for a few seconds."""

    def commands(self, seconds: float) -> list[Command]:
        """What was asked since the last call, waiting at most `seconds` for it."""
