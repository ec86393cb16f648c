"""A board that has settled but is not sure enough to be given to the game."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from fourseer.game.board import Board, Cell, Player
from fourseer.game.order import Arrivals
from fourseer.vision.discs.doubts import doubtful_cells
from fourseer.vision.events import Unsure
from fourseer.vision.problems import BoardProblem, HoleCause, Problem, Unconfirmed, UnsureHoles
from fourseer.vision.reader import SURE
from fourseer.vision.reading import Colours, Reading
from fourseer.vision.tracking.certainty import Certainty


@dataclass(frozen=True)
class Guess:
    """With all that has happened since the last sure board, which the game has yet to hear.

    `misread` has what the camera sees in each hole that a person has corrected.
    """

    board: Board
    colours: Colours
    arrivals: Arrivals = field(default_factory=dict)
    relettered: bool = False
    misread: Mapping[Cell, Player | None] = field(default_factory=dict)

    def then(self, later: "Guess") -> "Guess":
        """`later`, with what still holds of this one."""
        before = self.board.relettered() if later.relettered else self.board
        kept = {cell for cell in before.cells() if before[cell] == later.board[cell]}
        misread = {
            cell: disc.opponent if disc and later.relettered else disc
            for cell, disc in self.misread.items()
            if cell in kept
        }
        arrivals = {cell: span for cell, span in self.arrivals.items() if later.board[cell]}
        return replace(
            later,
            arrivals={**arrivals, **later.arrivals},
            relettered=self.relettered != later.relettered,
            misread=misread,
        )

    def with_hole(self, hole: Cell, disc: Player | None) -> "Guess":
        misread = {hole: self.board[hole], **self.misread}
        if misread[hole] == disc:
            del misread[hole]
        return replace(self, board=self.board.with_cell(hole, disc), misread=misread)

    def reported(self, certainty: Certainty, reading: Reading) -> Unsure:
        """The event for it. The cause of the doubt is the one that `reading` gives."""
        chances = certainty.hole_chances
        cells = doubtful_cells(chances) if chances.prod() < SURE**0.5 else ()
        cells = tuple(cell for cell in cells if chances[cell] < 1)
        cause: Problem
        if cells:
            causes = (one.cause for one in reading.doubts if isinstance(one, UnsureHoles))
            columns = self.board.rules.columns
            cause = UnsureHoles(cells, columns, next(causes, HoleCause.BUSY_BACKGROUND))
        else:
            others = (one for one in reading.doubts if not isinstance(one, UnsureHoles))
            cause = next(others, BoardProblem.GRID_UNSURE)
        problem = Unconfirmed(cause)
        return Unsure(
            reading.frame,
            reading.time,
            self.board,
            self.colours,
            certainty.confidence,
            cells,
            problem.words(),
            problem,
        )
