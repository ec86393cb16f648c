"""From what a person or a program gives us, as text, a file or a list, to a legal position."""

import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from fourseer.core.errors import InputError, UsageError
from fourseer.core.files import read_text
from fourseer.game import legality, record
from fourseer.game.board import STANDARD, Board, Player, Rules, is_whole
from fourseer.game.notation import (
    has_link,
    is_board,
    parse_moves,
    play_moves,
    player_named,
    read_board,
    reordered_columns,
)
from fourseer.game.position import Position

Size: TypeAlias = tuple[int, int]  # columns, rows
# Is told how a text was understood, wherever a person may have meant something else.
Remark: TypeAlias = Callable[[str], None]

ASSUMED_TURN = "It is taken to be X's turn."

_NOT_READ = {"unsure": "was not read surely", "no_board": "was not found", "error": "was not read"}


def names_a_file(text: str) -> bool:
    """Moves stay moves even if a file has that name; `./4453` names the file."""
    if re.fullmatch(r"[\d\s,]*", text) or "\n" in text:
        return False
    # Unlike Path.exists, this takes any string without raising.
    if os.path.exists(text):  # noqa: PTH110
        return True
    like_a_path = re.search(r"[/\\]|\w\.[A-Za-z]\w+$", text)
    like_moves = re.fullmatch(r"\d[\d/ ]*|.*1/2-1/2", text) or has_link(text)
    return bool(like_a_path) and not (like_moves or is_json(text) or is_board(text))


def is_json(text: str) -> bool:
    """Whether it starts as a JSON object. `{4, 4, 5, 3}` is moves."""
    return bool(re.match(r'\{\s*"[a-z_]+"\s*:', _unfenced(text)))


def read_position(
    source: str | Path,
    size: Size | None = None,
    connect: int = 4,
    first: str | None = None,
    zero_based: bool = False,
    remark: Remark = lambda _: None,
) -> Position:
    """A position that play can reach, from text or a file: moves, a board, or our own JSON.

    `size` is 7x6 for moves if None, and whatever a board shows. `first` names the starter.
    """
    text = source if isinstance(source, str) else file_text(source)
    if is_json(text):
        fields = json_object(text)
        if isinstance(source, Path) and fields.get("format") == "fourseer-game":
            return _end_of(record.load_record(source), size, first, remark)
        return position_from_json(fields, size, connect, first, remark)
    if is_board(text):
        return _from_text_board(text, size, connect, first, remark)
    starter = player_named(first) if first else None
    rules = _rules(size, connect)
    return parse_moves(text, rules, first=starter, zero_based=zero_based, remark=remark)


def position_from(
    given: object,
    size: Size | None,
    connect: int,
    first: str | None,
    zero_based: bool,
    remark: Remark = lambda _: None,
) -> Position:
    """As `read_position`, and also from a position, a board, or a list of rows or of moves."""
    if isinstance(given, str | os.PathLike):
        source = given if isinstance(given, str) else Path(given)
        return read_position(source, size, connect, first, zero_based, remark)
    if isinstance(given, dict):
        return position_from_json(given, size, connect, first, remark)
    if given is None:
        raise UsageError("There is no position to analyse. Wait for a legal board to be read.")
    if isinstance(given, Position | Board):
        starter = player_named(first) if first else None
        board = given if isinstance(given, Board) else given.board
        _check_size(board, size)
        if isinstance(given, Position) and starter in (None, given.first):
            return given
        return _legal_position(board, starter)
    if text := _text_of_rows(given):
        return _from_text_board(text, size, connect, first, remark)
    starter = player_named(first) if first else Player.X
    return play_moves(map(str, _items(given)), _rules(size, connect), starter, zero_based)


def board_from(given: object, connect: int) -> Board:
    """Any discs, legal or not, from a text board or a list of rows."""
    text = given if isinstance(given, str) else None
    if text is None:
        with suppress(UsageError):  # whose advice is to give moves
            text = _text_of_rows(given)
    if not text:
        raise UsageError(f'Cannot make a board of {given!r:.40}. Give rows, like ["...", "XO."].')
    return read_board(text, None, connect, None).board


def position_from_json(
    fields: dict[str, Any], size: Size | None, connect: int, first: str | None, remark: Remark
) -> Position:
    """From what `read --json` prints, or any object with a `board` or `moves`."""
    if fields.get("status", "ok") != "ok":
        problems = fields.get("problems")
        why = "; ".join(map(str, problems)).rstrip(".") if isinstance(problems, list) else ""
        status = str(fields["status"])
        what = _NOT_READ.get(status, f"has the status {status!r:.20} and not 'ok'")
        raise InputError(
            f"The board {what}, so there is no advice{f': {why:.400}' if why else ''}. "
            "Try another photo, or correct the board in `fourseer explore`."
        )
    given = fields.get("board") or fields.get("moves")
    if not isinstance(given, str | list) or is_json(str(given)):
        raise InputError('The JSON has no "board" or "moves". Give what `read --json` prints.')
    # With nobody to move, the board is illegal and its starter a guess, or it tells its own.
    is_guess = fields.get("turn_assumed") or (fields.get("board") and not fields.get("to_move", 1))
    if not first and not is_guess and fields.get("first") in ("X", "O"):
        first = fields["first"]
    colours = fields.get("colours")
    if isinstance(colours, dict) and set(colours) == set(Player):
        remark(f"X is {colours['X']!s:.40} and O is {colours['O']!s:.40}.")
        first = next((p for p in Player if first and first.lower() == colours[p]), first)
    try:
        return position_from(given, size, connect, first, False, remark)
    except UsageError as error:  # the fault may lie in this one input among many
        raise InputError(str(error)) from error


def unusual_size(board: Board) -> str | None:
    size = f"{board.rules.columns}x{board.rules.rows}"
    return None if size == "7x6" else f"The board is {size}, not the usual 7x6."


def checked_size(size: Any) -> Size | None:
    """The `size` argument of the Python API, as (columns, rows)."""
    match size:
        case None:
            return None
        case (columns, rows) if is_whole(columns) and is_whole(rows):
            return int(columns), int(rows)
    raise UsageError(f"Cannot use the size {size!r:.40}. Give (columns, rows), like (7, 6).")


def checked_connect(connect: Any) -> int:
    if not is_whole(connect):
        raise UsageError(f"Cannot use connect={connect!r:.40}. Give the run that wins, like 4.")
    return int(connect)


def file_text(path: Path) -> str:
    text = read_text(path, record.MAX_BYTES)
    if not text.strip():
        raise InputError(f"{path} is empty. Put moves or a board in it.")
    if "\0" in text:
        raise InputError(
            f"{path} is not text. Save a spreadsheet as CSV; for a photo, use `fourseer read`."
        )
    return text


def _rules(size: Size | None, connect: int) -> Rules:
    return Rules(*(size or (STANDARD.columns, STANDARD.rows)), connect)


def json_object(text: str) -> dict[str, Any]:
    try:
        return json.loads(_unfenced(text))
    except (ValueError, RecursionError) as error:
        raise InputError(
            "The text is not one whole JSON object. Give a line of what `read --json` prints."
        ) from error


def _unfenced(text: str) -> str:
    return text.strip("\ufeff \t\n`").removeprefix("json").lstrip()


def _end_of(
    game: record.GameRecord, size: Size | None, first: str | None, remark: Remark
) -> Position:
    last = game.line[-1] if game.line else Board.empty(game.rules)
    remark(f"X is {game.names[Player.X]} and O is {game.names[Player.O]}.")
    if not size and (words := unusual_size(last)):
        remark(words)
    return position_from(Position(last, game.first, game.moves), size, last.connect, first, False)


def _items(given: Any) -> Sequence[Any]:
    items = given.tolist() if hasattr(given, "tolist") else given  # from numpy
    if not isinstance(items, Sequence) or isinstance(items, bytes | bytearray):
        raise UsageError(
            f'Cannot analyse {given!r:.40}. Give moves as a string, like "4453", or as a list; '
            "a list of rows; or a position."
        )
    return items


def _text_of_rows(given: object) -> str | None:
    """A list of rows as a text board; None for anything else."""
    rows = _items(given)
    if not (rows and all(map(_is_row, rows))):
        return None
    return "\n".join(r if isinstance(r, str) else f"[{','.join(map(_cell, r))}]" for r in rows)


def _is_row(item: object) -> bool:
    if isinstance(item, str):
        return not re.fullmatch(r"(?i)\d\d?|[a-l]\d{0,2}", item)
    return isinstance(item, Iterable)


def _cell(value: object) -> str:
    return str(value).strip()[:20] or "."


def _from_text_board(
    text: str, size: Size | None, connect: int, first: str | None, remark: Remark
) -> Position:
    board, starter, legend = read_board(text, size, connect, first)
    _check_size(board, size)
    position = _legal_position(board, starter)
    if not size and (words := unusual_size(board)):
        remark(words)
    if words := reordered_columns(text):
        remark(words)
    if pictured := [f"{player} is {mark}" for mark, player in legend.items() if not mark.isascii()]:
        remark(f"{' and '.join(pictured)}.")
    if not (starter or position.is_over) and len(legality.possible_starters(board)) > 1:
        remark(ASSUMED_TURN)
    return position


def _check_size(board: Board, size: Size | None) -> None:
    found = (board.rules.columns, board.rules.rows)
    if size and size != found:
        raise InputError(
            f"The board is {found[0]}x{found[1]}, but the size given is {size[0]}x{size[1]}. "
            "Correct one of them."
        )


def _legal_position(board: Board, first: Player | None) -> Position:
    problems = legality.problems(board, first=first)
    if not problems:
        return Position(board, first or legality.possible_starters(board)[0])
    remedy = "Check the discs"
    if not legality.problems(Board(board.rows[::-1], board.connect), first=first):
        remedy = "It looks upside down: write the top row first"
    elif first and not legality.problems(board):
        remedy = "Check the discs, and whose turn it is"
    message = f"No game reaches this board: {'; '.join(problems)}. {remedy}."
    raise InputError(f"{message} {unusual_size(board) or ''}".rstrip())
