"""Moves: split a game's lines into columns, and play them."""

import re
from collections.abc import Callable, Iterable
from itertools import chain, pairwise
from typing import NoReturn

from fourseer.core.errors import InputError
from fourseer.game.board import STANDARD, IllegalMoveError, Player, Rules
from fourseer.game.notation.games import (
    COLUMN_LETTERS,
    FILLER,
    LINK,
    NO_VALUE,
    ONE_GAME,
    PLAYER,
    check_counting,
    find_game,
    has_link,
    is_counting,
)
from fourseer.game.notation.lines import (
    TextLine,
    clean_lines,
    stated_starter,
    states_turn,
    without_turn,
)
from fourseer.game.notation.marks import player_named
from fourseer.game.position import Position

_SQUARE = re.compile(rf"([{COLUMN_LETTERS}])(\d{{0,2}})")
_SEPARATOR = re.compile(r"""(?:[\s,;|\[\](){}"'`\u2192]|-?>|(?<=\w)[-/](?=\w)|-(?=\s))+""")
_GAP = re.compile(r"\d *([,;])( *\1)+ *\d")
_MOVE_NUMBER = re.compile(r"(?<![\w.])\(?(\d{1,3}) ?[.):]")
_RESULT = re.compile(r"\s(1-0|0-1|1/2-1/2|\*)\s*\Z")
# "4453 4455", or runs of one move a line with a blank line between them.
_GROUPS = re.compile(r"\b\d{3,} +\d{3}")
_BLOCKS = re.compile(r"\d\n\d+\n *\n\d+\n\d")


class ColumnZeroError(IllegalMoveError):
    """Moves that were read from 1 hold a 0, so they may count from 0."""


def parse_moves(
    text: str,
    rules: Rules = STANDARD,
    *,
    first: Player | None = None,
    zero_based: bool = False,
    remark: Callable[[str], None] = lambda _: None,
) -> Position:
    """Play the game in `text` from the empty board. X starts unless `first` or the text says."""
    lines = clean_lines(text)
    labels = range(1 - zero_based, rules.columns + 1 - zero_based)
    game = find_game(lines, rules, first, remark)
    if not (game or LINK.search(text) or _says_nothing(text, lines)):
        _refuse(text, rules, zero_based)
    players = [player_named("".join(n)) for line in game for n in PLAYER.findall(line)]
    words = _words([PLAYER.sub(" ", line) for line in game], labels)
    if {_kind(word) for word in words} == {"number", "letter"}:
        raise InputError("The moves mix column numbers and letters. Use one or the other.")
    if _GROUPS.search("\n".join(game)) or _BLOCKS.search(text):
        remark(f"The groups are read as one game of {len(words)} moves.")
    if players:
        first = _starter_of(players, len(words), first)
    first = stated_starter(lines, len(words), {}, first)
    return play_moves(words, rules, first or Player.X, zero_based)


def play_moves(words: Iterable[str], rules: Rules, first: Player, zero_based: bool) -> Position:
    """Play one move a word from the empty board: a column's number or letter, or a square."""
    lowest = 0 if zero_based else 1
    highest = lowest + rules.columns - 1
    position = Position.start(rules, first)
    for number, word in enumerate(words, 1):
        if square := _SQUARE.fullmatch(word.lower()):
            name, column, row = square[1], COLUMN_LETTERS.index(square[1]), square[2]
            span = f"a to {COLUMN_LETTERS[rules.columns - 1]}"
        elif word.isascii() and word.isdigit() and len(word) <= 6:
            name, column, row = str(int(word)), int(word) - lowest, ""
            span = f"{lowest} to {highest}"
        else:
            raise InputError(
                f"Move {number} is {word[:12]!r}, which is not a column. "
                f"Write columns from {lowest} to {highest}, as in 4453 or 4,4,5,3."
            )
        if position.is_over:
            ending = f"{position.winner} won" if position.winner else "the board was full"
            reason = f"the game is over: {ending} on move {number - 1}"
        elif not 0 <= column < rules.columns:
            unless = "zero-based moves are chosen" if column < 0 else "another size is given"
            reason = f"there is no column {name}; they run from {span} unless {unless}"
        elif (cell := position.board.landing(column)) is None:
            reason = f"column {name} is full"
        elif row and int(row) != rules.rows - cell.row:
            reason = f"it is {word}, but the disc lands on {name}{rules.rows - cell.row}"
        else:
            position = position.play(column)
            continue
        kind = ColumnZeroError if column < 0 and not position.is_over else IllegalMoveError
        raise kind(f"Move {number} cannot be played: {reason}.")
    return position


def format_moves(moves: Iterable[int], rules: Rules = STANDARD) -> str:
    """0-based columns as people number them; spaced on boards with a column 10."""
    return (" " if rules.columns > 9 else "").join(str(column + 1) for column in moves)


def _says_nothing(text: str, lines: list[TextLine]) -> bool:
    """Whether it is the empty game: blank, an empty list, or only whose turn it is."""
    stray = (re.search(r"[^\s,\[\](){}\"']", line) for _, line in lines if not states_turn(line))
    return not (re.search(r"\w", without_turn(text)) or any(stray))


def _words(lines: list[str], labels: range) -> list[str]:
    """One word a move."""
    text = FILLER.sub(" ", "\n".join(lines)).strip()
    if gap := _GAP.search(text):
        raise InputError(f"A move is missing in {gap[0][:12]!r}. Fill the gap, or close it.")
    if _is_numbered(text):
        return _numbered_words(_RESULT.sub("", text), labels)
    text = text if 0 in labels else _RESULT.sub("", text)
    lines = re.split(r"\n|(?<=\]),? *(?=\[)", text)
    rows = [row for row in (_split(line, labels) for line in lines) if row]
    counts = [row[0] for row in rows]
    if len(rows) > 1 and all(len(row) in (2, 3) for row in rows) and is_counting(counts):
        if all(int(count) in labels for count in counts) and rows[0][1].isdigit():
            raise InputError(
                "Each line starts with the next number, which may be the move's number or a "
                "column. Write `1. 4` for numbered moves, or put the game on one line."
            )
        rows = [row[1:] for row in rows]
    elif len(rows) > 1 and all(map(_kind, chain(*rows))) and not _is_one_game(lines, rows):
        is_grid = len(rows) > 2 and len(set(map(len, rows))) == 1
        raise InputError(
            f"These {len(rows)} lines may be one game or several. {ONE_GAME}"
            + " For a board, write X and O, with . in each empty hole." * is_grid
        )
    return list(chain(*rows))


def _is_one_game(lines: list[str], rows: list[list[str]]) -> bool:
    """A move a line, a move of each player a line, or a list that runs on after a comma."""
    *earlier, last = map(len, rows)
    *above, bottom = (line.strip() for line in lines if re.search(r"\w", line))
    if max(*earlier, last) == 1:
        return True
    if set(earlier) == {2} and last <= 2:
        return not any(line.isalnum() for line in above)
    runs_on = all(re.search(r"\w,$", line) for line in above) and not bottom.endswith(",")
    is_list = "".join(lines).count("[") == 1 and lines[0].startswith("[")
    return is_list or (runs_on and last <= min(earlier))


def _is_numbered(text: str) -> bool:
    """Whether it starts as `1. 4` does. Neither `4.5` nor `(4) (5)` does."""
    found = _MOVE_NUMBER.match(text)
    if not found or not (move := re.search(r"\(?\w", rest := text[found.end() :])):
        return False
    is_decimal = found[1] != "1" and rest[0].isdigit()
    return not (is_decimal or _MOVE_NUMBER.match(rest, move.start()))


def _numbered_words(text: str, labels: range) -> list[str]:
    _, *parts = _MOVE_NUMBER.split(re.sub(r"(?m)\.$", "", text))
    numbers, turns = parts[::2], [_split(part, labels) for part in parts[1::2]]
    check_counting(numbers)
    each = len(turns[0])
    if each > 2 and len(turns) > 1:
        raise InputError(f"The numbered entries may be one game or several. {ONE_GAME}")
    for number, turn in zip(numbers, turns, strict=True):
        if len(turn) > each or (len(turn) < each and number != numbers[-1]):
            raise InputError(
                f"Number {number} and number {numbers[0]} have different counts of moves. "
                "Give every number one move, or one of each player."
            )
    return list(chain(*turns))


def _split(text: str, labels: range) -> list[str]:
    """The moves of one line or one numbered entry."""
    words = [word for word in _SEPARATOR.split(text) if word]
    if len(words) == 1 and re.fullmatch(r"\d(\.\d){2,}", words[0]):
        return words[0].split(".")
    if not words or not all(word.isalnum() and not NO_VALUE.fullmatch(word) for word in words):
        return words
    if all(re.fullmatch(r"(?i)([a-z]\d{0,2})+", word) for word in words):
        runs = [re.findall(r"\D\d*", word) for word in words]
    elif labels[-1] <= 9:
        runs = [[word] if _SQUARE.fullmatch(word.lower()) else list(word) for word in words]
    else:
        return _wide_columns(words, labels)
    # Even groups, as in "44 53 1", are runs of moves; the 12 of "4 4 12 3" is a mistake.
    size = len(runs[0])
    if any(len(run) != size for run in runs[:-1]) or len(runs[-1]) > size:
        return words
    if size > 2 and len(runs) > 1 and re.search(r"\w\W*[,;|/\t]\W*\w", text):
        raise InputError(f"{text[:30]!r} may be one game or several. {ONE_GAME}")
    return list(chain(*runs))


def _kind(word: str) -> str | None:
    return "number" if word.isdigit() else "letter" if _SQUARE.fullmatch(word.lower()) else None


def _wide_columns(words: list[str], labels: range) -> list[str]:
    wide = [str(label) for label in labels if label > 9]
    if len(words) > 1 or words[0] in wide:
        return words
    for label in wide:
        if label in words[0]:
            raise InputError(
                f"The {label} in these moves may be one column or two. "
                "Put spaces or commas between the moves."
            )
    return list(words[0])


def _starter_of(players: list[Player], moves: int, first: Player | None) -> Player:
    """Where the moves name their players, those must take turns."""
    if len(players) != moves or any(one is other for one, other in pairwise(players)):
        raise InputError(
            "The players named beside the moves do not take turns, one move each. "
            "Correct them, or give the columns alone."
        )
    if first not in (None, players[0]):
        raise InputError(
            f"{players[0]} makes the first move, but {first} is given as the starter. "
            "Correct one of them."
        )
    return players[0]


def _refuse(text: str, rules: Rules, zero_based: bool) -> NoReturn:
    """Say why a text with words in it has no line of moves."""
    if has_link(text):
        raise InputError(
            "The link has no moves in it, and links are never opened. "
            "Give one that ends like ?pos=4453, or the moves themselves."
        )
    line = text.strip().splitlines()[0]
    if not re.search(r"[^\W\d_]{4}", line):  # mistyped moves, whose fault this names
        labels = range(1 - zero_based, rules.columns + 1 - zero_based)
        play_moves(_split(line, labels), rules, Player.X, zero_based)
    raise InputError(
        f"{line[:30]!r} is neither moves nor a board. Write columns as in 4453 or ddec, or "
        "a board with one row a line."
    )
