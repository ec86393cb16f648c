"""Moves and boards as people type and save them. docs/notation.md lists the forms.

`lines` cleans the text and finds what it says of the turn. For a board, `boards` finds the cells
and `marks` tells discs from holes. For moves, `games` finds their lines and `moves` plays them.
"""

from fourseer.game.notation.boards import (
    is_board,
    lettered_rows,
    parse_board,
    read_board,
    reordered_columns,
)
from fourseer.game.notation.games import has_link
from fourseer.game.notation.lines import MAX_TEXT
from fourseer.game.notation.marks import player_named
from fourseer.game.notation.moves import ColumnZeroError, format_moves, parse_moves, play_moves

__all__ = [
    "MAX_TEXT",
    "ColumnZeroError",
    "format_moves",
    "has_link",
    "is_board",
    "lettered_rows",
    "parse_board",
    "parse_moves",
    "play_moves",
    "player_named",
    "read_board",
    "reordered_columns",
]
