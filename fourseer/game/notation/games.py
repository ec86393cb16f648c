"""Finds the lines of one game among titles, links, tables and remarks."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import unquote_plus

from fourseer.core.errors import InputError
from fourseer.game.board import STANDARD, Player, Rules
from fourseer.game.notation.lines import DATE, TextLine, without_turn

COLUMN_LETTERS = "abcdefghijkl"
LINK = re.compile(r"(?i)[?&#](?:pos|position|moves)=([\w%+,-]*)")
PLAYER = re.compile(
    r"(?i)(?:\b|(?<=[xory]\d))"
    r"(?:(red|yellow|black)\b|player ?([12])\b|([xory])(?![a-z]))[:=]?"
)
FILLER = re.compile(
    r"(?i)\b(move|ply|turn|col(umn)?|play(s|ed)|drop(s|ped)|in|then|and)(?![^\W\d]):?"
)
# A remark, a bullet, a move's ! or ?, and a closing stop.
_DECORATION = re.compile(r"\s#\s.*|[({][^\W\d]{3,} ?[^(){}]*[)}]|^\s*[*\u2022] |\*\*|(?<=\w)[!?]+")
# What a spreadsheet leaves in place of a value.
NO_VALUE = re.compile(r"(?i)\W*(nan|inf(inity)?|n/a|none|null|#\w.*)\W*")
_MOVE_FIELDS = ("column", "col", "moves", "move")
_PLAYER_FIELDS = ("player", "colour", "color", "side")
_HEADER_LINES = 20
_NO_TURNS = "The names beside the moves do not take turns. Give the columns alone."
ONE_GAME = "Put one game on one line; `fourseer analyse -` reads a game a line from a pipe."


def find_game(
    lines: list[TextLine], rules: Rules, first: Player | None, remark: Callable[[str], None]
) -> list[str]:
    """The lines that hold moves, which are to be played under `rules` from the empty board."""
    _check_link("\n".join(line.text for line in lines), rules, first)
    _check_stated_size(lines, rules)
    return _game_lines(_from_table(lines), rules.columns, remark)


def has_link(text: str) -> bool:
    return "://" in text or bool(LINK.search(text))


def has_moves(lines: Iterable[TextLine]) -> bool:
    texts = (_bare(line.text) for line in lines)
    return any(_is_moves(t, STANDARD.columns) or _after_label(t, STANDARD.columns) for t in texts)


def is_counting(numbers: Sequence[str]) -> bool:
    return any(list(numbers) == [str(n + start) for n in range(len(numbers))] for start in (0, 1))


def check_counting(numbers: Sequence[str]) -> None:
    if not is_counting(numbers):
        raise InputError(
            f"The moves are numbered {', '.join(numbers)[:60]}, so some are missing, out of order "
            "or from another game. Give one whole game, numbered from 1."
        )


def _from_table(lines: list[TextLine]) -> list[TextLine]:
    """Under a header that names them, keep only the fields that hold the moves."""
    for at, header in enumerate(lines[:_HEADER_LINES]):
        separator = next((s for s in "|\t;," if s in header.text), None)
        names = [name.lower() for name in _fields(header.text, separator)]
        sides = [name for name in names if PLAYER.fullmatch(name)]
        column = next((name for name in _MOVE_FIELDS if name in names), None)
        # Words with only spaces between them may be a title: "Red vs Yellow".
        is_header = separator or set(names) <= {*sides, *_MOVE_FIELDS, "no", "player"}
        if not is_header or len(names) < 2 or any(name.isdigit() for name in names):
            continue
        has_sides = len(sides) == 2 and set(sides) != {"x", "y"}  # those may be coordinates
        if not (has_sides or column):
            continue
        rows = _table_rows(lines[at + 1 :], names, separator)
        if rows and has_sides:
            _check_table(list(rows.values()), sides)
            moves = ((n, side, row.get(side)) for n, row in rows.items() for side in sides)
            return [TextLine(n, f"{side} {move}") for n, side, move in moves if move]
        is_numbering = len(rows) > 1 and is_counting([row.get("move", "") for row in rows.values()])
        if rows and column and not (column == "move" and is_numbering):
            _check_table(list(rows.values()), [column])
            return [
                TextLine(n, f"{mover} {row.get(column) or '?'}")
                for (n, row), mover in zip(rows.items(), _movers(rows.values()), strict=True)
            ]
    return lines


def _fields(text: str, separator: str | None) -> list[str]:
    fields = text.split()
    if separator:
        fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [field.strip("\"' ") for field in fields]


def _table_rows(
    lines: list[TextLine], names: list[str], separator: str | None
) -> dict[int, dict[str, str]]:
    """Each row that is not empty, by its line's number. A quoted field may span lines."""
    rows, remaining = {}, iter(lines)
    for number, text in remaining:
        while text.count('"') % 2 and re.search(r'(^|[|\t;,]) *"[^"]*$', text):
            if not (following := next(remaining, None)):
                raise InputError(f"Line {number} opens a quote that is never closed. Close it.")
            text += f" {following.text}"
        if re.search(r"\w", text):
            rows[number] = dict(zip(names, _fields(text, separator), strict=False))
    return rows


def _movers(rows: Iterable[dict[str, str]]) -> list[str]:
    """Each row's player, if all are colours or letters. Other names need only take turns."""
    names = []
    for row in rows:
        given = [row[key].strip(". ") for key in _PLAYER_FIELDS if key in row] or [""]
        names.append(next(filter(PLAYER.fullmatch, given), given[0]).lower())
    if all(map(PLAYER.fullmatch, names)):
        return names
    if all(names) and (names[2:] != names[:-2] or names[:1] == names[1:2]):
        raise InputError(_NO_TURNS)
    return [""] * len(names)


def _check_table(rows: list[dict[str, str]], moves: list[str]) -> None:
    if len({row.get("game") for row in rows}) > 1:
        raise InputError("The table holds several games. Keep the rows of one.")
    for name in {"move", "ply"} - set(moves):
        if all(row.get(name, "").isdecimal() for row in rows):
            check_counting([row[name] for row in rows])


def _game_lines(lines: list[TextLine], columns: int, remark: Callable[[str], None]) -> list[str]:
    """The lines that hold moves, without the captions above and below them."""
    bare = (TextLine(number, _bare(text)) for number, text in lines)
    lines = [line for line in bare if re.search(r"[\w?]", line.text)]
    # A word such as Dad is a title, unless there is nothing else.
    moves = {
        at: text
        for at, (_, text) in enumerate(lines)
        if _is_moves(text, columns) and not (re.fullmatch("[A-Z][a-z]{2,}", text) and lines[1:])
    }
    others = {at: line.text for at, line in enumerate(lines) if at not in moves}
    moves |= _labelled_moves(others, columns, is_all=not moves)
    for at, (number, text) in enumerate(lines):
        if moves and at not in moves:
            if min(moves) < at < max(moves):
                raise InputError(
                    f"Line {number}, {text[:30]!r}, is not a move, and has moves above and below "
                    "it. Correct it, or keep one game."
                )
            if re.search(r"\d", text):
                remark(f"Line {number}, {text[:30]!r}, is taken as a caption, not as moves.")
    return [moves[at] for at in sorted(moves)]


def _labelled_moves(lines: dict[int, str], columns: int, is_all: bool) -> dict[int, str]:
    """From `Moves: 4453`; or from any label, such as `Ann: 4`, if no other line has moves."""
    labelled = {at: rest for at, text in lines.items() if (rest := _after_label(text, columns))}
    games = {
        at: rest
        for at, rest in labelled.items()
        if re.match(r"(?i)\W*(game|moves|opening|sequence)", lines[at]) and len(rest) > 2
    }
    labelled = labelled if is_all and not games else games
    if len(labelled) > 1 and any(re.search(r"\w\W+\w", rest) for rest in labelled.values()):
        raise InputError(f"The labelled lines may be one game or several. {ONE_GAME}")
    names = [re.sub(r"\d+\w*|[:=].*", "", lines[at]) for at in labelled]
    if names[2:] != names[:-2]:
        raise InputError(_NO_TURNS)
    return labelled


def _bare(text: str) -> str:
    """A line without what may stand beside its moves."""
    if links := LINK.findall(text):
        return "\n".join(unquote_plus(link) or "[]" for link in links)
    text = without_turn(text).replace("\U0001f534", "red ").replace("\U0001f7e1", "yellow ")
    return _DECORATION.sub("", text).lstrip(": \t").rstrip(". \t")


def _is_moves(text: str, columns: int) -> bool:
    """Whether a line is moves rather than a caption. Mistyped moves count, so as to be reported."""
    if DATE.search(text) or re.match(r"(?i)\d+(st|nd|rd|th|.in.a.row|x\d+)\b", text):
        return False
    if not re.search(r"(?i)[^\W\d_xory]", text):  # no words, so it may be a board's row
        return bool(re.search(r"[^\W_]|\?", text))
    rest = FILLER.sub(" ", PLAYER.sub(" ", text))
    words = re.findall(r"[^\W\d_]+", rest.lower())
    if all(set(word) <= set(COLUMN_LETTERS[:columns]) for word in words):
        return bool(re.search(r"[^\W_]|\?", rest))
    return bool(re.match(r"\W*\d", text) or NO_VALUE.fullmatch(text))


def _after_label(text: str, columns: int) -> str | None:
    """The moves of a line such as `Game 3: 4453`."""
    found = re.fullmatch(r"(?i)(?:[^:=]+[:=]|moves\b)\s*(.+)", text)
    return found[1] if found and _is_moves(found[1], columns) else None


def _check_link(text: str, rules: Rules, first: Player | None) -> None:
    """An address of the analysis board may hold more than moves from the empty board."""
    assumed = {"size": f"{rules.columns}x{rules.rows}", "connect": str(rules.connect)}
    assumed["first"] = first or Player.X
    for name, value in re.findall(r"[?&#](board|size|connect|first)=([^&#\s]*)", text):
        if value != assumed.get(name):
            raise InputError(
                f"The link also sets {name}={value:.20}. Open it with `fourseer explore`."
            )


def _check_stated_size(lines: list[TextLine], rules: Rules) -> None:
    for number, text in lines:
        found = re.search(r"(?<![\w=/])(\d|1[012])x(\d|1[012])\b", text)
        if found and {int(found[1]), int(found[2])} != {rules.columns, rules.rows}:
            raise InputError(
                f"Line {number} says {found[0]}, but the moves would be played on "
                f"{rules.columns}x{rules.rows}. Give the size."
            )
