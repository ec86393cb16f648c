"""Finds the lines of one game among titles, links, tables and remarks."""

import csv
import re
from collections.abc import Callable
from urllib.parse import unquote_plus

from fourseer.core.errors import InputError
from fourseer.game.notation.lines import DATE, Lines

COLUMN_LETTERS = "abcdefghijkl"
LINK = re.compile(r"(?i)[?&#](?:pos|position|moves)=([\w%+,-]*)")
PLAYER = re.compile(
    r"(?i)(?:\b|(?<=[xory]\d))(?:(red|yellow|black)\b|player ?([12])\b|([xory])(?![a-z]))[:=]?"
)
FILLER = re.compile(
    r"(?i)\b(move|ply|turn|col(umn)?|play(s|ed)|drop(s|ped)|in|then|and)(?![^\W\d]):?"
)
NO_VALUE = re.compile(r"(?i)\W*(nan|inf(inity)?|n/a|none|null|#\w.*)\W*")  # in a spreadsheet
NO_TURNS = "The players named beside the moves do not take turns. Give the columns alone."

# A remark, a bullet, a move's ! or ?, and a label such as `Moves:`.
_DECORATION = re.compile(
    r"(?i)\s#\s.*|[({][^\W\d]{3,} ?[^(){}]*[)}]|^\s*[*\u2022] |\*\*|(?<=\w)[!?]+"
    r"|^\W*(moves\b:?|(game|opening|sequence)[^:=]*[:=](?= *\S.{2}))"
)
_MOVE_FIELDS = ("column", "col", "moves", "move")
_PLAYER_FIELDS = ("player", "colour", "color", "side")


def game_lines(lines: Lines, columns: int, remark: Callable[[str], None]) -> list[str]:
    """The lines that hold moves, without the captions above and below them."""
    if table := _from_table(lines):
        return [_bare(line) for line in table]
    lines = {n: _bare(line) for n, line in lines.items() if re.search(r"[\w?]", line)}
    # A word such as Dad is a title, unless there is nothing else.
    moves = [
        number
        for number, line in lines.items()
        if is_moves(line, columns) and not (len(lines) > 1 and re.fullmatch("[A-Z][a-z]{2,}", line))
    ]
    for number, line in lines.items():
        if moves and number not in moves:
            if moves[0] < number < moves[-1]:
                raise InputError(
                    f"Line {number}, {line[:30]!r}, is not a move, and has moves above and below "
                    "it. Correct it, or keep one game."
                )
            if re.search(r"\d", line):
                remark(f"Line {number}, {line[:30]!r}, is taken as a caption, not as moves.")
    return [lines[number] for number in moves]


def is_moves(line: str, columns: int = 7) -> bool:
    """Whether a line is moves rather than a caption. Mistyped moves count, so as to be reported."""
    line = _bare(line)
    if DATE.search(line) or re.match(r"(?i)\d+(st|nd|rd|th|.in.a.row|x\d+)\b", line):
        return False
    if not re.search(r"(?i)[^\W\d_xory]", line):  # no words, so it may be a board's row
        return bool(re.search(r"[^\W_]|\?", line))
    rest = FILLER.sub(" ", PLAYER.sub(" ", line)).lower()
    if set(re.findall(r"[^\W\d_]", rest)) <= set(COLUMN_LETTERS[:columns]):
        return bool(re.search(r"[^\W_]|\?", rest))
    return bool(re.match(r"\W*\d", line) or NO_VALUE.fullmatch(line))


def _bare(line: str) -> str:
    """Without what may stand beside its moves."""
    if links := LINK.findall(line):
        return "\n".join(map(unquote_plus, links))
    line = line.replace("\U0001f534", "red ").replace("\U0001f7e1", "yellow ")
    return _DECORATION.sub("", line).lstrip(": \t").rstrip(". \t")


def _from_table(lines: Lines) -> list[str]:
    """Under a header that names them, each row becomes a line such as `3) red 4`."""
    for top, header in list(lines.items())[:20]:
        separator = next((s for s in "|\t;," if s in header), " ")
        names = [name.strip("\"' ").lower() for name in re.split(f" *[{separator}] *", header)]
        sides = [name for name in names if PLAYER.fullmatch(name)]
        has_sides = len(sides) == 2 and set(sides) != {"x", "y"}  # those may be coordinates
        fields = sides if has_sides else [name for name in _MOVE_FIELDS if name in names][:1]
        # Words with only spaces between them may be a title: "Red vs Yellow".
        is_title = separator == " " and set(names) - {*sides, *_MOVE_FIELDS, "no", "player"}
        body = [line for number, line in lines.items() if number > top and re.search(r"\w", line)]
        if is_title or not (fields and body and names[1:]) or any(map(str.isdigit, names)):
            continue
        reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            rows = [dict(zip(names, map(str.strip, row), strict=False)) for row in reader]
        except csv.Error as error:
            raise InputError(f"The table under line {top} has a stray quote. Remove it.") from error
        counts = [row.get("move") for row in rows]
        if fields != ["move"] or not rows[1:] or counts != [str(n + 1) for n in range(len(rows))]:
            return _table_lines(rows, fields)
    return []


def _table_lines(rows: list[dict[str, str]], fields: list[str]) -> list[str]:
    if len({row.get("game") for row in rows}) > 1:
        raise InputError("The table holds several games. Keep the rows of one.")
    if len(fields) == 2:
        moves = [
            " ".join(f"{side} {row[side]}" for side in fields if row.get(side)) for row in rows
        ]
    else:
        names = [next((row[key] for key in _PLAYER_FIELDS if key in row), "") for row in rows]
        names = [name.strip(". ").lower() for name in names]
        if not all(map(PLAYER.fullmatch, names)):  # other names need only take turns
            if all(names) and (names[2:] != names[:-2] or names[:1] == names[1:2]):
                raise InputError(NO_TURNS)
            names = [""] * len(rows)
        moves = [
            f"{name} {row.get(fields[0]) or '?'}" for name, row in zip(names, rows, strict=True)
        ]
    for count in {"move", "ply"} - set(fields):
        if all(row.get(count, "").isdecimal() for row in rows):
            return [f"{row[count]}) {move}" for row, move in zip(rows, moves, strict=True)]
    return moves
