"""Move strings and text boards, as people type and save them."""

import re
import unicodedata
from collections.abc import Iterable

from fourseer.core.errors import InputError
from fourseer.game.board import EMPTY, MAX_SIDE, STANDARD, Board, IllegalMoveError, Player, Rules
from fourseer.game.position import Position

MAX_TEXT = 20_000

_QUOTES = "\"'\u2018\u2019\u201c\u201d"
_MOVE_SEPARATOR = re.compile(rf"[\s,;|\[\](){_QUOTES}]+|(?<=\d)[-\u2013](?=\d)")
_BLANKS = ".-_*\u00b70"
_DISC_PAIRS = ("XO", "RY", "RB", "12")
_MARKS = _BLANKS + "".join(_DISC_PAIRS)
# A comment or a Markdown fence, but not a spreadsheet's #REF! in a row's first cell.
_REMARK = re.compile(r"(?m)^[ \t]*(#(?![A-Z/0]+[!?]?[,;\t])|```).*$")
# As numpy prints and saves floats: 1. or 1.0 or 1.000e+00.
_DECIMALS = re.compile(r"\.0*(E\+00)?")
_DECIMAL_GRID = re.compile(rf"[\s\[]*([012]{_DECIMALS.pattern}([\s,;\[\]]+|\Z)){{6,}}")
_RULE = re.compile(r"(?m)^[ \t,;|]*[-_=][-_= \t,;|]*$")
_DIGITS_ALONE = re.compile(r"[\d\s,;|]+")
_GAP = re.compile(r"\d *([,;])( *\1)+ *\d")
_BOARD_HELP = "Write one row a line, top first, with X and O, R and Y, or 1 and 2; . or 0 is empty."


def parse_moves(
    text: str, rules: Rules = STANDARD, *, first: Player = Player.X, zero_based: bool = False
) -> Position:
    """Play `4453`, `4 4 5 3` or `4,4,5,3` from the empty board."""
    words = _move_words(_without_remarks(_plain(text)), rules.columns - zero_based)
    return play_moves(words, rules, first, zero_based)


def play_moves(words: Iterable[str], rules: Rules, first: Player, zero_based: bool) -> Position:
    """Play one column a word from the empty board."""
    lowest = 0 if zero_based else 1
    highest = lowest + rules.columns - 1
    position = Position.start(rules, first)
    for number, word in enumerate(words, 1):
        if not (word.isascii() and word.isdigit() and len(word) <= 6):
            raise InputError(
                f"Move {number} is {word[:12]!r}, which is not a column. "
                f"Write columns from {lowest} to {highest}, as in 4453 or 4,4,5,3."
            )
        label = int(word)
        if position.is_over:
            ending = f"{position.winner} won" if position.winner else "the board was full"
            reason = f"the game is over: {ending} on move {number - 1}"
        elif not lowest <= label <= highest:
            hint = " (use --zero-based to count from 0)" if label == 0 else ""
            reason = f"there is no column {label}; they run from {lowest} to {highest}{hint}"
        elif label - lowest not in position.legal_columns():
            reason = f"column {label} is full"
        else:
            position = position.play(label - lowest)
            continue
        raise IllegalMoveError(f"Move {number} cannot be played: {reason}.")
    return position


def format_moves(moves: Iterable[int], rules: Rules = STANDARD) -> str:
    """0-based columns as people number them; spaced on boards with a column 10."""
    return (" " if rules.columns > 9 else "").join(str(column + 1) for column in moves)


def is_board(text: str) -> bool:
    """Whether `text` is meant as a board, rather than as moves."""
    rows = [cells for _, cells in _board_rows(_plain(text).upper())]
    marks = [cell in _MARKS for cells in rows for cell in cells]
    rest = _without_remarks(_plain(text)).strip(",;| \t\n")
    no_discs = all(set(cells) <= set("-_" + EMPTY) for cells in rows)
    if no_discs and _DIGITS_ALONE.fullmatch(rest) and not _is_ruler(_cells(rest)):
        return False  # moves above ruled lines or a spreadsheet's empty rows, and not a title
    if len(rows) == 1:  # digits alone are moves
        return len(marks) > 2 and all(marks) and not any(map(str.isdigit, rows[0]))
    return sum(marks) > 0.8 * len(marks) and max(map(len, rows)) > 2


def parse_board(text: str, connect: int = 4) -> Board:
    """Read one row a line, top first. Titles, borders and column numbers are passed over."""
    rows = _board_rows(_plain(text).upper())
    if not rows:
        raise InputError(f"There is no board in the text. {_BOARD_HELP}")
    width = len(rows[0][1])
    for number, cells in rows:
        strange = next((cell for cell in cells if len(cell) != 1 or cell not in _MARKS), None)
        if strange:
            raise InputError(
                f"Line {number} has {strange[:12]!r}, which is not a disc or a hole. {_BOARD_HELP}"
            )
        if len(cells) != width:
            raise InputError(
                f"Line {number} has {len(cells)} cells and line {rows[0][0]} has {width}. "
                "Give every row the same number, with . for an empty hole."
            )
    marks = {cell for _, cells in rows for cell in cells}
    discs = marks - set(_BLANKS)
    pair = next((pair for pair in _DISC_PAIRS if discs <= set(pair)), None)
    # A zero beside another blank may be a mistyped O.
    if pair is None or ("0" in marks and len(marks - discs) > 1):
        raise InputError(f"The board mixes the marks {' '.join(sorted(marks))}. {_BOARD_HELP}")
    letters = str.maketrans(pair + _BLANKS, "XO" + EMPTY * len(_BLANKS))
    return Board(tuple("".join(cells).translate(letters) for _, cells in rows), connect)


def _plain(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise InputError(f"The text is over the limit of {MAX_TEXT:,} characters for a position.")
    return re.sub("[\ufeff\u200b\x1a]", "", unicodedata.normalize("NFKC", text))


def _without_remarks(text: str) -> str:
    """Comments and ruled lines go, unless that would leave what reads as the empty board."""
    rest = _RULE.sub("", _REMARK.sub("", text))
    return rest if any(map(str.isdigit, rest)) else text


def _move_words(text: str, highest: int) -> list[str]:
    """One word a move."""
    if gap := _GAP.search(text):
        raise InputError(f"A move is missing in {gap[0][:12]!r}. Fill the gap, or close it.")
    words = [word for word in _MOVE_SEPARATOR.split(text) if word]
    if not words or not all(word.isalnum() for word in words):
        return words
    if highest <= 9:
        # Even groups, as in "44 53 1", are runs of moves; the 12 of "4 4 12 3" is a mistake.
        size = len(words[0])
        grouped = all(len(word) == size for word in words[:-1]) and len(words[-1]) <= size
        return list("".join(words)) if grouped else words
    wide = [str(label) for label in range(10, highest + 1)]
    if len(words) > 1 or words[0] in wide:
        return words
    for label in wide:
        if label in words[0]:
            raise InputError(
                f"The {label} in these moves may be one column or two. "
                "Put spaces or commas between the moves."
            )
    return list(words[0])


def _board_rows(text: str) -> list[tuple[int, list[str]]]:
    """The line number and cells of each row."""
    text = _REMARK.sub("", text)
    if _DECIMAL_GRID.fullmatch(text):
        text = _DECIMALS.sub("", text)
    if "\n" not in text.strip():
        text = re.sub(rf"/|(?<=\]),\s*(?=\[)|(?<=\S{{3}}[{_QUOTES}]),", "\n", text)
    written = _without_spare_fields(text.splitlines())
    lines = [(number, _cells(line)) for number, line in enumerate(written, 1)]
    lines = [(number, cells) for number, cells in lines if cells and not _is_ruler(cells)]
    while lines and _is_title(written[lines[0][0] - 1]):
        del lines[0]
    # A line of dashes is a border unless dashes are how this board shows a hole.
    rows = [(number, cells) for number, cells in lines if set(cells) - set("-_+=")]
    holes = {cell for _, cells in rows for cell in cells} & set(_BLANKS)
    dashes = holes & set("-_") if holes else set("-_")
    width = len(rows[0][1]) if rows else None
    return [
        (number, cells)
        for number, cells in lines
        if (number, cells) in rows or (set(cells) <= dashes and width in (None, len(cells)))
    ]


def _without_spare_fields(lines: list[str]) -> list[str]:
    """Where 0 is a hole, the empty fields that a spreadsheet leaves round the board are none."""
    if not any(re.search(r"(^|[,;\t])0[,;\t]0([,;\t]|$)", line) for line in lines):
        return lines
    return [line.strip(",;\t ") for line in lines]


def _cells(line: str) -> list[str]:
    bare = re.sub(rf"(?<=\]),\s*$|[\[\]]|(?<=[{_QUOTES}]),\s*$|[{_QUOTES}]", "", line)
    for separator in "|,;\t":
        fields = bare.split(separator)
        if separator == "|" and len(fields) > 2 and not (fields[0] + fields[-1]).strip():
            fields = fields[1:-1]
        if len(fields) > 2 and all(len(field.strip()) <= 1 for field in fields):
            return [field.strip() or EMPTY for field in fields]
    return list(re.sub(r"[\s|,;]", "", bare))


def _is_ruler(cells: list[str]) -> bool:
    """Column numbers or letters above or below a board."""
    text = "".join(cells)
    counts = ["".join(map(str, range(start, MAX_SIDE + start))) for start in (0, 1)]
    return len(text) > 3 and any(ruler.startswith(text) for ruler in (*counts, "ABCDEFGHIJKL"))


def _is_title(line: str) -> bool:
    """Mostly words. A row with a slip in it must be reported, not passed over."""
    cells, fields = _cells(line), re.split(r"[\s,;|]+", line.strip())
    words = sum(cell.isalnum() and cell not in _MARKS for cell in cells)
    marks = sum(field in set(_MARKS) for field in fields)
    return words > 1 and 3 * words >= len(cells) and 3 * marks < 2 * len(fields)
