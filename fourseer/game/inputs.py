"""From what a person gives us, moves or a board, typed or in a file, to a position to advise on."""

import os
import re
from pathlib import Path

from fourseer.core.errors import InputError, UsageError
from fourseer.core.files import read_text
from fourseer.game import legality
from fourseer.game.board import STANDARD, Board, Player, Rules
from fourseer.game.notation import MAX_TEXT, is_board, parse_board, parse_moves
from fourseer.game.position import Position

_PLAYERS = {
    **dict.fromkeys(("x", "r", "red", "1"), Player.X),
    **dict.fromkeys(("o", "y", "yellow", "b", "black", "2"), Player.O),
}


def player_named(name: str) -> Player:
    """A player of a text board."""
    player = _PLAYERS.get(name.strip().lower())
    if player is None:
        raise UsageError(f"There is no player {name!r}. Use X or red, or O or yellow.")
    return player


def names_a_file(text: str) -> bool:
    """Moves stay moves even if a file has that name; `./4453` names the file."""
    if re.fullmatch(r"[\d\s,]*", text) or "\n" in text:
        return False
    # Unlike Path.exists, this takes any string without raising.
    exists = os.path.exists(text)  # noqa: PTH110
    return exists or (bool(re.search(r"[/\\]|\w\.[A-Za-z]\w+$", text)) and not is_board(text))


def read_position(
    source: str | Path,
    size: tuple[int, int] | None = None,
    connect: int = 4,
    first: Player | None = None,
    zero_based: bool = False,
) -> Position:
    """A position that play can reach, from text or a file that holds moves or a board.

    `size` is columns by rows: 7x6 for moves if None, and whatever a board shows.
    """
    text = source if isinstance(source, str) else _file_text(source)
    if not is_board(text):
        rules = Rules(*(size or (STANDARD.columns, STANDARD.rows)), connect)
        return parse_moves(text, rules, first=first or Player.X, zero_based=zero_based)
    board = parse_board(text, connect)
    found = (board.rules.columns, board.rules.rows)
    if size and size != found:
        raise InputError(
            f"The board is {found[0]}x{found[1]}, but the size given is {size[0]}x{size[1]}. "
            "Correct one of them."
        )
    return _position_of(board, first)


def _file_text(path: Path) -> str:
    text = read_text(path, MAX_TEXT)
    if not text.strip():
        raise InputError(f"{path} is empty. Put moves or a board in it.")
    if "\0" in text:
        raise InputError(f"{path} is not text. For a photo, use `fourseer read`.")
    return text


def _position_of(board: Board, first: Player | None) -> Position:
    problems = legality.problems(board, first=first)
    if problems:
        raise InputError(f"No game reaches this board: {'; '.join(problems)}. Check the discs.")
    return Position(board, first or legality.possible_starters(board)[0])
