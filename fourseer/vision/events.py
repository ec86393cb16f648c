"""What the tracker reports."""

from dataclasses import dataclass

from fourseer.game.board import Board, Line, Player
from fourseer.game.position import Position
from fourseer.vision.reading import Colours


@dataclass(frozen=True)
class Event:
    frame: int
    time: float | None


@dataclass(frozen=True)
class Settled(Event):
    """A new settled board. `position` is None, and `problems` say why, if no game reaches it.

    `line` holds the legal boards that led here, without those taken back. `new_game` is True when
    this board does not carry on from the one before.
    """

    board: Board
    colours: Colours
    first: Player
    position: Position | None
    turn_assumed: bool = False
    problems: tuple[str, ...] = ()
    line: tuple[Board, ...] = ()
    new_game: bool = False


@dataclass(frozen=True)
class Warned(Event):
    message: str


@dataclass(frozen=True)
class GameOver(Event):
    """`winner` and `line` are None for a draw."""

    winner: Player | None
    line: Line | None


@dataclass(frozen=True)
class BoardLost(Event):
    reason: str


@dataclass(frozen=True)
class BoardFound(Event):
    pass
