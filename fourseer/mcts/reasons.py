"""What a move does that a person can see on the board."""

from fourseer.game.board import Board, Names, Player
from fourseer.game.position import Position


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def tactical_reason(position: Position, column: int, names: Names) -> str | None:
    """None for a quiet move."""
    mover = position.to_move
    assert mover is not None
    after = position.board.drop(column, mover)
    if after.winning_lines(mover):
        return "wins now"
    if column in _winning_columns(position.board, mover.opponent):
        return f"blocks {capitalised(names[mover.opponent])}"
    threats = _winning_columns(after, mover)
    if not threats or _winning_columns(after, mover.opponent):
        return None
    # The second threat may lie right above the first, so that blocking one opens the other.
    if len(threats) > 1 or _winning_columns(after.drop(threats[0], mover.opponent), mover):
        return "makes two threats"
    return "makes a threat"


def _winning_columns(board: Board, player: Player) -> list[int]:
    return [
        column
        for column in board.open_columns()
        if board.drop(column, player).winning_lines(player)
    ]
