"""What the reader saw in one frame."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from fourseer.game.board import Board, Cell, Names, Player
from fourseer.vision.discs.evidence import Evidence
from fourseer.vision.geometry import Grid, Sides
from fourseer.vision.problems import Problem


class Status(StrEnum):
    OK = "ok"  # this is what is on the board, legal or not
    UNSURE = "unsure"
    NO_BOARD = "no_board"


@dataclass(frozen=True)
class DiscColour:
    name: str
    bgr: tuple[int, int, int]


@dataclass(frozen=True)
class Colours:
    """The set's two disc colours. One that is not on the board yet is the likeliest partner."""

    x: DiscColour
    o: DiscColour

    def of(self, player: Player) -> DiscColour:
        return self.x if player is Player.X else self.o

    @property
    def names(self) -> Names:
        return {Player.X: self.x.name, Player.O: self.o.name}


RED_AND_YELLOW = Colours(DiscColour("red", (40, 35, 215)), DiscColour("yellow", (30, 205, 245)))


@dataclass(frozen=True, eq=False)
class Reading:
    """What one frame shows.

    `board`, `grid` and `evidence` are None with no board, and a best guess if the status is unsure.
    `confidence` is the chance that every hole is right. `doubts` say why the status is not OK;
    whether the board is a legal game is not judged here. `setup_problems` can come with any status.
    `grid` is in the frame's own pixels, and starts at the board's own top left even if the board
    had to be `turned`.
    """

    status: Status
    frame: int = 0
    time: float | None = None
    board: Board | None = None
    colours: Colours = RED_AND_YELLOW
    confidence: float = 0.0
    grid: Grid | None = None
    evidence: Evidence | None = None
    doubtful: tuple[Cell, ...] = ()
    doubts: tuple[Problem, ...] = ()
    setup_problems: tuple[Problem, ...] = ()
    turned: int = 0  # clockwise degrees
    other_boards: int = 0
    profile: str | None = None  # the name of the one in use

    @property
    def looks_turned(self) -> bool:
        """Whether the board would make more sense another way up."""
        return self.evidence is not None and int(self.evidence.turn_odds.argmax()) != 0


def sides_of(board: Board) -> Sides:
    """The board as an array."""
    return np.array([["O.X".index(mark) - 1 for mark in row] for row in board.rows])


def board_of(sides: Sides, connect: int = 4) -> Board:
    """The inverse of `sides_of`."""
    return Board(tuple("".join(".XO"[side] for side in row) for row in sides.tolist()), connect)


def player_called(name: str | None, colours: Colours) -> Player | None:
    """The player meant by `X`, `O` or a colour's name."""
    wanted = (name or "").strip().lower()
    meanings = ((one, (one.lower(), colours.of(one).name.lower())) for one in Player)
    return next((one for one, words in meanings if wanted in words), None)
