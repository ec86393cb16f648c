"""Moves: find the one game in a text, split it into columns, and play them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NoReturn
from urllib.parse import unquote_plus

from fourseer.core.errors import InputError
from fourseer.game.board import STANDARD, IllegalMoveError, Player, Rules
from fourseer.game.notation.lines import DATE, TextLine, clean_lines, stated_starter, without_turn
from fourseer.game.notation.marks import player_named
from fourseer.game.position import Position

_LETTERS = "abcdefghijkl"
_SQUARE = re.compile(rf"([{_LETTERS}])(\d{{0,2}})")
_SEPARATOR = re.compile(r"""(?:[\s,;|\[\](){}"'`\u2192]|-?>|(?<=\w)[-/](?=\w)|-(?=\s))+""")
_GAP = re.compile(r"\d *([,;])( *\1)+ *\d")
_LINK = re.compile(r"(?i)[?&#](?:pos|position|moves)=([\w%+,-]*)")
_MOVE_NUMBER = re.compile(r"(?<![\w.])\(?(\d{1,3}) ?[.):]")
_PLAYER = re.compile(
    r"(?i)(?:\b|(?<=[xory]\d))"
    r"(?:(red|yellow|black)\b|player ?([12])\b|([xory])(?![a-z]))[:=]?"
)
_FILLER = re.compile(r"(?i)\b(move|ply|turn|col(umn)?|play(s|ed)|drop(s|ped)|in|then|and)\b:?")
# A remark, a bullet, a move's ! or ?, and a closing stop.
_DECORATION = re.compile(r"\s#\s.*|[({][^\W\d]{3,} ?[^(){}]*[)}]|^\s*[*\u2022] |(?<=\w)[!?]+")
_RESULT = re.compile(r"\s(1-0|0-1|1/2-1/2|\*)\s*\Z")
# What a spreadsheet leaves in place of a value.
_NO_VALUE = re.compile(r"(?i)\W*(nan|inf(inity)?|n/a|none|null|#\w.*)\W*")
_ONE_GAME = "Put one game on one line; `fourseer analyse -` reads a game a line from a pipe."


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
    _check_link(text, rules, first)
    labels = range(1 - zero_based, rules.columns + 1 - zero_based)
    game = _game_lines(_from_table(lines), rules.columns, remark)
    if not (game or _LINK.search(text)) and re.search(r"\w", without_turn(text)):
        _refuse(text, rules, zero_based)
    players = [player_named("".join(n)) for line in game for n in _PLAYER.findall(line)]
    words = _words([_PLAYER.sub(" ", line) for line in game], labels)
    if {_kind(word) for word in words} == {"number", "letter"}:
        raise InputError("The moves mix column numbers and letters. Use one or the other.")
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
            name, column, row = square[1], _LETTERS.index(square[1]), square[2]
            span = f"a to {_LETTERS[rules.columns - 1]}"
        elif word.isascii() and word.isdigit() and len(word) <= 6:
            name, column, row = str(int(word)), int(word) - lowest, ""
            span = f"{lowest} to {highest}" + " (use --zero-based to count from 0)" * (column < 0)
        else:
            raise InputError(
                f"Move {number} is {word[:12]!r}, which is not a column. "
                f"Write columns from {lowest} to {highest}, as in 4453 or 4,4,5,3."
            )
        if position.is_over:
            ending = f"{position.winner} won" if position.winner else "the board was full"
            reason = f"the game is over: {ending} on move {number - 1}"
        elif not 0 <= column < rules.columns:
            reason = f"there is no column {name}; they run from {span}"
        elif (cell := position.board.landing(column)) is None:
            reason = f"column {name} is full"
        elif row and int(row) != rules.rows - cell.row:
            reason = f"it is {word}, but the disc lands on {name}{rules.rows - cell.row}"
        else:
            position = position.play(column)
            continue
        raise IllegalMoveError(f"Move {number} cannot be played: {reason}.")
    return position


def format_moves(moves: Iterable[int], rules: Rules = STANDARD) -> str:
    """0-based columns as people number them; spaced on boards with a column 10."""
    return (" " if rules.columns > 9 else "").join(str(column + 1) for column in moves)


def has_link(text: str) -> bool:
    return "://" in text or bool(_LINK.search(text))


def has_moves(lines: Iterable[TextLine]) -> bool:
    texts = (_bare(line.text) for line in lines)
    return any(_is_moves(t, STANDARD.columns) or _after_label(t, STANDARD.columns) for t in texts)


# Finding the game


def _from_table(lines: list[TextLine]) -> list[TextLine]:
    """Under a header that names them, keep only the fields that hold the moves."""
    for at, header in enumerate(lines):
        separator = next((s for s in "|\t;," if s in header.text), None)
        names = [name.lower() for name in _fields(header.text, separator)]
        rows = [
            (number, dict(zip(names, _fields(text, separator), strict=False)))
            for number, text in lines[at + 1 : at + 200]
            if re.search(r"\w", text)
        ]
        sides = [name for name in names if _PLAYER.fullmatch(name)]
        column = next((n for n in ("column", "col", "moves", "move") if n in names), None)
        if len(names) < 2 or not rows or any(name.isdigit() for name in names):
            continue
        if len(sides) == 2 and (separator or names[-2:] == sides):
            _check_table([row for _, row in rows], sides)
            moves = ((n, side, row.get(side)) for n, row in rows for side in sides)
            return [TextLine(n, f"{side} {move}") for n, side, move in moves if move]
        if column and separator:
            _check_table([row for _, row in rows], [column])
            return [TextLine(n, f"{_mover(row)} {row.get(column) or '?'}") for n, row in rows]
    return lines


def _fields(text: str, separator: str | None) -> list[str]:
    return [field.strip("\"' ") for field in text.split(separator)]


def _mover(row: dict[str, str]) -> str:
    """The player that a table's row names, if it does so by a colour or a letter."""
    names = (row.get(key, "") for key in ("player", "colour", "color", "side"))
    return next((name for name in names if _PLAYER.fullmatch(name)), "")


def _check_table(rows: list[dict[str, str]], moves: list[str]) -> None:
    if len({row.get("game") for row in rows}) > 1:
        raise InputError("The table holds several games. Keep the rows of one.")
    for name in {"move", "ply"} - set(moves):
        if all(row.get(name, "").isdecimal() for row in rows):
            _check_counting([row[name] for row in rows])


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
    rests = {at: _after_label(line.text, columns) for at, line in enumerate(lines)}
    labelled = {at: text for at, text in rests.items() if text and at not in moves}
    games = {
        at: text
        for at, text in labelled.items()
        if re.match(r"(?i)\W*(game|moves|opening|sequence)", lines[at].text) and len(text) > 2
    }
    moves = (moves | games) or labelled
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


def _bare(text: str) -> str:
    """A line without what may stand beside its moves."""
    if links := _LINK.findall(text):
        return "\n".join(unquote_plus(link) or "[]" for link in links)
    return _DECORATION.sub("", without_turn(text)).strip().lstrip(":").removesuffix(".").strip()


def _is_moves(text: str, columns: int) -> bool:
    """Whether a line is moves rather than a caption. Mistyped moves count, so as to be reported."""
    if DATE.search(text) or re.match(r"\d+(st|nd|rd|th)\b", text):
        return False
    if not re.search(r"(?i)[^\W\d_xory]", text):  # no words, so it may be a board's row
        return bool(re.search(r"[^\W_]|\?", text))
    rest = _FILLER.sub(" ", _PLAYER.sub(" ", text))
    words = re.findall(r"[^\W\d_]+", rest.lower())
    if all(set(word) <= set(_LETTERS[:columns]) for word in words):
        return bool(re.search(r"[^\W_]|\?", rest))
    return bool(re.match(r"\W*\d", text) or _NO_VALUE.fullmatch(text))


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


# Splitting it into moves


def _words(lines: list[str], labels: range) -> list[str]:
    """One word a move."""
    text = _FILLER.sub(" ", "\n".join(lines)).strip()
    if gap := _GAP.search(text):
        raise InputError(f"A move is missing in {gap[0][:12]!r}. Fill the gap, or close it.")
    if _is_numbered(text):
        return _numbered_words(_RESULT.sub("", text), labels)
    lines = re.split(r"\n|(?<=\]),? *(?=\[)", text)
    rows = [row for row in (_split(line, labels) for line in lines) if row]
    counts = [row[0] for row in rows]
    if len(rows) > 1 and all(len(row) in (2, 3) for row in rows) and _is_counting(counts):
        if all(int(count) in labels for count in counts) and rows[0][1].isdigit():
            raise InputError(
                "Each line starts with the next number, which may be the move's number or a "
                "column. Write `1. 4` for numbered moves, or put the game on one line."
            )
        rows = [row[1:] for row in rows]
    elif len(rows) > 1 and all(map(_kind, chain(*rows))) and not _is_one_game(lines, rows):
        raise InputError(f"These {len(rows)} lines may be one game or several. {_ONE_GAME}")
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
    _check_counting(numbers)
    each = len(turns[0])
    if each > 2 and len(turns) > 1:
        raise InputError(f"The numbered entries may be one game or several. {_ONE_GAME}")
    for number, turn in zip(numbers, turns, strict=True):
        if len(turn) > each or (len(turn) < each and number != numbers[-1]):
            raise InputError(
                f"Number {number} and number {numbers[0]} have different counts of moves. "
                "Give every number one move, or one of each player."
            )
    return list(chain(*turns))


def _is_counting(numbers: Sequence[str]) -> bool:
    return any(list(numbers) == [str(n + start) for n in range(len(numbers))] for start in (0, 1))


def _check_counting(numbers: Sequence[str]) -> None:
    if not _is_counting(numbers):
        raise InputError(
            f"The moves are numbered {', '.join(numbers)[:60]}, so some are missing, out of order "
            "or from another game. Give one whole game, numbered from 1."
        )


def _split(text: str, labels: range) -> list[str]:
    """The moves of one line or one numbered entry."""
    words = [word for word in _SEPARATOR.split(text) if word]
    if len(words) == 1 and re.fullmatch(r"\d(\.\d){2,}", words[0]):
        return words[0].split(".")
    if not words or not all(word.isalnum() and not _NO_VALUE.fullmatch(word) for word in words):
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
    if size > 2 and len(runs) > 1 and re.search(r"\w\W*[,;|/]\W*\w", text):
        raise InputError(f"{text[:30]!r} may be one game or several. {_ONE_GAME}")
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
