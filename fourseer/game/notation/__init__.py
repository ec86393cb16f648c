"""Moves and boards as people type and save them. docs/notation.md lists the forms."""

from fourseer.game.notation.boards import is_board, lettered_rows, read_board, reordered_columns
from fourseer.game.notation.lines import MAX_TEXT
from fourseer.game.notation.marks import player_named
from fourseer.game.notation.moves import ColumnZeroError, format_moves, parse_moves, play_moves

__all__ = [
    "MAX_TEXT",
    "ColumnZeroError",
    "format_moves",
    "is_board",
    "lettered_rows",
    "parse_moves",
    "play_moves",
    "player_named",
    "read_board",
    "reordered_columns",
]
