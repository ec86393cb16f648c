"""What the tracker says: which board is there, and how surely."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from fourseer.game.board import Board, Cell, Player
from fourseer.game.order import Arrivals
from fourseer.vision.discs.doubts import doubtful_cells
from fourseer.vision.problems import BoardProblem, HoleCause, Problem, UnsureHoles
from fourseer.vision.reader import SURE
from fourseer.vision.reading import Colours, Reading
from fourseer.vision.tracking.certainty import Certainty


@dataclass(frozen=True)
class Sight:
    """A settled board, and how it has come about since the last sure one.

    It `is_reread` if the view is the same and only the reading has changed. `misread` has what the
    camera sees in each hole that a person has corrected.
    """

    board: Board
    colours: Colours
    arrivals: Arrivals = field(default_factory=dict)
    is_reread: bool = True
    misread: Mapping[Cell, Player | None] = field(default_factory=dict)

    def afresh(self) -> "Sight":
        """The same board, as the start of what comes next."""
        return Sight(self.board, self.colours, misread=self.misread)

    def then(self, later: "Sight") -> "Sight":
        """`later`, with what still holds of this one."""
        arrivals = {cell: span for cell, span in self.arrivals.items() if later.board[cell]}
        return replace(
            later,
            arrivals={**arrivals, **later.arrivals},
            is_reread=self.is_reread and later.is_reread,
            misread={
                at: one for at, one in self.misread.items() if self.board[at] == later.board[at]
            },
        )

    def with_hole(self, hole: Cell, disc: Player | None) -> "Sight":
        misread = {hole: self.board[hole], **self.misread}
        if misread[hole] == disc:
            del misread[hole]
        return replace(self, board=self.board.with_cell(hole, disc), misread=misread)


@dataclass(frozen=True)
class Doubt:
    """A board that has settled but is only a guess. `cells` are its doubtful holes."""

    board: Board
    colours: Colours
    confidence: float
    cells: tuple[Cell, ...]
    cause: Problem

    @classmethod
    def about(cls, guess: Sight, certainty: Certainty, reading: Reading) -> "Doubt":
        """The cause is the one that `reading` gives."""
        chances = certainty.hole_chances
        cells = doubtful_cells(chances) if chances.prod() < SURE**0.5 else ()
        cells = tuple(cell for cell in cells if chances[cell] < 1)
        cause: Problem
        if cells:
            causes = (one.cause for one in reading.doubts if isinstance(one, UnsureHoles))
            columns = guess.board.rules.columns
            cause = UnsureHoles(cells, columns, next(causes, HoleCause.BUSY_BACKGROUND))
        else:
            others = (one for one in reading.doubts if not isinstance(one, UnsureHoles))
            cause = next(others, BoardProblem.GRID_UNSURE)
        return cls(guess.board, guess.colours, certainty.confidence, cells, cause)
