"""What the reader saw in one frame."""

from dataclasses import dataclass
from enum import StrEnum

from fourseer.game.board import Board, Cell, Names, Player
from fourseer.vision.geometry import Array, Grid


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
class Evidence:
    """What each cell looks like, before gravity. Every array starts with rows by columns."""

    disc_odds: Array  # log odds that the hole holds a disc
    x_odds: Array  # log odds that a disc there is X rather than O
    hidden: Array  # 0 to 1: the chance that a hand or glare covers the hole
    tint: Array  # by 3: the colour at the hole's centre, as BGR from 0 to 255
    look: Array  # by n: a small picture of the hole, relative to the frame around it


@dataclass(frozen=True, eq=False)
class Reading:
    """`board`, `grid` and `evidence` are None only with no board; if unsure they are a best guess.

    `confidence` is the chance that every cell is right. `problems` say in words why the status is
    not OK and what to do; whether the board is a legal game is not the reader's business.
    `warnings` are about the set-up, and come with any status.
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
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
