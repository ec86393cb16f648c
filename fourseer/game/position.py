"""A board in play: whose turn it is and, where known, how it came about."""

from dataclasses import dataclass
from functools import cached_property

from fourseer.game.board import EMPTY, STANDARD, Board, IllegalMoveError, Line, Player, Rules


@dataclass(frozen=True)
class Position:
    """`moves` holds 0-based columns, or None when their order is unknown.

    The constructor checks nothing: ask `legality` about a board from outside.
    """

    board: Board
    first: Player = Player.X
    moves: tuple[int, ...] | None = None

    @classmethod
    def start(cls, rules: Rules = STANDARD, first: Player = Player.X) -> "Position":
        return cls(Board.empty(rules), first, ())

    @cached_property
    def winning_line(self) -> Line | None:
        lines = self.board.winning_lines(Player.X) or self.board.winning_lines(Player.O)
        return lines[0] if lines else None

    @property
    def winner(self) -> Player | None:
        return self.board[self.winning_line[0]] if self.winning_line else None

    @property
    def is_over(self) -> bool:
        return self.winner is not None or EMPTY not in self.board.rows[0]

    @cached_property
    def to_move(self) -> Player | None:
        """None once the game is over."""
        if self.is_over:
            return None
        return self.first.opponent if self.board.count() % 2 else self.first

    def legal_columns(self) -> tuple[int, ...]:
        return () if self.is_over else self.board.open_columns()

    def play(self, column: int) -> "Position":
        mover = self.to_move
        if mover is None:
            raise IllegalMoveError("the game is already over")
        moves = None if self.moves is None else (*self.moves, column)
        after = Position(self.board.drop(column, mover), self.first, moves)
        # Only the new disc can have made a line, and a search in Python asks of every position.
        cell = self.board.landing(column)
        vars(after)["winning_line"] = cell and after.board.line_through(cell)
        return after
