"""What a move does that a person can see on the board."""

from fourseer.game.board import Names
from fourseer.game.naming import counted
from fourseer.game.position import Position
from fourseer.game.threats import makes_two_threats, winning_columns


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def in_moves(count: int) -> str:
    """Such a count is always of the winner's own discs, the winning one included."""
    return counted(count, "move")


def tactical_reason(position: Position, column: int, names: Names) -> str | None:
    """None for a quiet move."""
    mover, board = position.to_move, position.board
    assert mover is not None
    other, after = capitalised(names[mover.opponent]), board.drop(column, mover)
    if wins := winning_columns(board, mover):
        return "wins now" if column in wins else "passes up a win"
    if column in winning_columns(board, mover.opponent):
        return f"blocks {other}"
    if winning_columns(after, mover.opponent):
        return f"lets {other} win"
    if makes_two_threats(board, column, mover):
        return "makes two threats"
    return "makes a threat" if winning_columns(after, mover) else None
