"""A starting board, the lines tried from it, and the position on show."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeAlias

from fourseer.core.errors import InputError
from fourseer.game.board import Board, Cell, Player
from fourseer.game.order import orders_between
from fourseer.game.position import Position
from fourseer.session.changes import joined_at
from fourseer.session.events import Settled
from fourseer.vision.reading import RED_AND_YELLOW, Colours

MAX_LINES = 12

Moves: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Exploration:
    """`moves` lead from `start` to the position on show, and are the beginning of one of `lines`.

    `first` is who began the game; it counts only where the discs allow either. `doubtful` is None
    once the board is beyond doubt, and empty if the doubt is about no hole in particular.
    """

    start: Board
    first: Player | None = None
    moves: Moves = ()
    lines: tuple[Moves, ...] = ()
    colours: Colours = RED_AND_YELLOW
    doubtful: tuple[Cell, ...] | None = None
    photo: str | None = None

    @classmethod
    def of(cls, position: Position, colours: Colours = RED_AND_YELLOW) -> "Exploration":
        if position.moves is None:
            return cls(position.board, position.first, colours=colours)
        empty = cls(Board.empty(position.board.rules), position.first, colours=colours)
        return empty.after(position.moves)

    @cached_property
    def at_start(self) -> Settled:
        settled = joined_at(self.start, self.first, self.colours)
        # On an empty board there is no turn to be wrong about.
        return replace(settled, turn_assumed=settled.turn_assumed and self.start.count() > 0)

    @cached_property
    def shown(self) -> Settled:
        if self.at_start.position is None:
            return self.at_start
        position = Position(self.start, self.at_start.first)
        for column in self.moves:
            position = position.play(column)
        assumed = self.at_start.turn_assumed and not self.moves
        return replace(self.at_start, board=position.board, position=position, turn_assumed=assumed)

    @property
    def position(self) -> Position | None:
        """The one to advise on and play from; None if the board is in doubt or is no game."""
        return self.shown.position if self.doubtful is None else None

    @cached_property
    def game(self) -> Moves | None:
        """Moves from the empty board to the position on show, if any order can be found."""
        if self.position is None:
            return None
        opening = _order_to(self.start, self.position.first)
        return None if opening is None else (*opening, *self.moves)

    def after(self, moves: Moves) -> "Exploration":
        """With `moves` on show. They follow a line, lengthen one, or become a new one."""
        lines = self.lines
        if moves and not any(_begins(line, moves) for line in lines):
            grown = tuple(moves if _begins(moves, line) else line for line in lines)
            lines = grown if grown != lines else (*lines, moves)
        if len(lines) > MAX_LINES:
            raise InputError(f"The board keeps {MAX_LINES} variations at most. Delete one first.")
        return replace(self, moves=moves, lines=lines)

    def mirrored(self) -> "Exploration":
        """As seen from behind."""
        last = self.start.rules.columns - 1
        moves, *lines = (tuple(last - c for c in line) for line in (self.moves, *self.lines))
        doubtful = self.doubtful and tuple(Cell(row, last - c) for row, c in self.doubtful)
        start = self.start.mirrored()
        return replace(self, start=start, moves=moves, lines=tuple(lines), doubtful=doubtful)


def _begins(line: Moves, moves: Moves) -> bool:
    return line[: len(moves)] == moves


@lru_cache(maxsize=32)  # a page asks again and again while the engine thinks
def _order_to(board: Board, first: Player) -> Moves | None:
    orders = orders_between(Board.empty(board.rules), board, first)
    return tuple(cell.column for cell in orders[0]) if orders else None
