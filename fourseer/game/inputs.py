"""From what a person gives us, moves or a board, typed or in a file, to a position to advise on."""

import os
import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from fourseer.core.errors import InputError, UsageError
from fourseer.core.files import read_text
from fourseer.game import legality
from fourseer.game.board import STANDARD, Board, Player, Rules
from fourseer.game.notation import MAX_TEXT, is_board, parse_board, parse_moves, play_moves
from fourseer.game.position import Position

_PLAYERS = {
    **dict.fromkeys(("x", "r", "red", "1"), Player.X),
    **dict.fromkeys(("o", "y", "yellow", "b", "black", "2"), Player.O),
}


def player_named(name: str) -> Player:
    """A player of a text board."""
    player = _PLAYERS.get(str(name).strip().lower())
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
    return _position_of(_sized(parse_board(text, connect), size), first)


def position_from(
    given: object,
    size: tuple[int, int] | None,
    connect: int,
    first: Player | None,
    zero_based: bool,
) -> Position:
    """As `read_position`, and also from a position, a board, or a list of rows or of moves."""
    if isinstance(given, str | os.PathLike):
        source = given if isinstance(given, str) else Path(given)
        return read_position(source, size, connect, first, zero_based)
    if isinstance(given, Position) and first in (None, given.first):
        _sized(given.board, size)
        return given
    if isinstance(given, Position | Board):
        return _position_of(_sized(given if isinstance(given, Board) else given.board, size), first)
    if given is None:
        raise UsageError("There is no position to analyse. Wait for a legal board to be read.")
    items: Any = given.tolist() if hasattr(given, "tolist") else given  # from numpy
    if not isinstance(items, Sequence) or isinstance(items, bytes | bytearray):
        raise UsageError(
            f'Cannot analyse {given!r:.40}. Give moves as a string, like "4453", or as a list; '
            "a list of rows; or a position."
        )
    if items and all(map(_is_row, items)):
        text = "\n".join(row if isinstance(row, str) else ",".join(map(str, row)) for row in items)
        return _position_of(_sized(parse_board(text, connect), size), first)
    rules = Rules(*(size or (STANDARD.columns, STANDARD.rows)), connect)
    return play_moves(map(str, items), rules, first or Player.X, zero_based)


def checked_size(size: object) -> tuple[int, int] | None:
    """A program's (columns, rows)."""
    match size:
        case None:
            return None
        case (Integral() as columns, Integral() as rows):
            return int(columns), int(rows)
    raise UsageError(f"Cannot use the size {size!r:.40}. Give (columns, rows), like (7, 6).")


def _is_row(item: object) -> bool:
    if isinstance(item, str):
        return not (item.isdigit() and len(item) <= 2)
    return isinstance(item, Iterable)


def _sized(board: Board, size: tuple[int, int] | None) -> Board:
    found = (board.rules.columns, board.rules.rows)
    if size and size != found:
        raise InputError(
            f"The board is {found[0]}x{found[1]}, but the size given is {size[0]}x{size[1]}. "
            "Correct one of them."
        )
    return board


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
