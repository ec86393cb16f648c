"""Text boards: find the rows among captions, borders and numbers, then read their cells."""

import re
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

from fourseer.core.errors import InputError
from fourseer.game.board import EMPTY, MAX_SIDE, STANDARD, Board, Player
from fourseer.game.notation.games import has_link, has_moves
from fourseer.game.notation.lines import (
    DATE,
    TextLine,
    clean_lines,
    split_rows,
    stated_starter,
    states_turn,
    without_turn,
)
from fourseer.game.notation.marks import (
    BOARD_HELP,
    HOLES,
    Legend,
    colour_of,
    is_mark,
    is_picture,
    legend_of,
    player_called,
    player_named,
)

_BLANK = ""  # a spreadsheet's empty field: a hole, or else outside the board
_DASHES = frozenset("-_")
_WORDS = {"RED": "R", "YELLOW": "Y", "BLACK": "B", "BLUE": "B", "WHITE": "W", "-1": "2"}
_WORDS |= dict.fromkeys(("EMPTY", "NONE", "NULL"), EMPTY)
_RULERS = ("0123456789101112", "123456789101112", "ABCDEFGHIJKL")
_BORDER = re.compile(r"(?=.*[+=/\\^~:])[-_+=/\\^~:|,;\s]+")
_LONGEST_ROW = 120  # characters
_FRAMED = re.compile(r" *\|([^|]+)\| *")
_ROW_NUMBER = re.compile(r"(?i)^[ |]*(row )?\d{1,2}([:)]|\.? |[,;\t]|(?=\|))")
_ROW_LABELS = (
    re.compile(r'(?i)^[ |]*"?(?:row )?(\d{1,2}|[A-L])"?(?:[:)]|\.(?= ))? *[,;\t]?'),
    re.compile(r"(?i)[,;\t]? {0,9}(\d{1,2}|[A-L])[ |]{0,9}$"),
)


class TextBoard(NamedTuple):
    """`first` is the starter, if that was given or a caption tells."""

    board: Board
    first: Player | None
    legend: Legend


class _Row(NamedTuple):
    number: int
    cells: list[str]


def is_board(text: str) -> bool:
    """Whether `text` is meant as a board, rather than as moves."""
    lines = clean_lines(text)
    if len(lines) == 1 and has_link(text):
        return False
    rows = _rows(lines, None)
    cells = [cell for row in rows for cell in row.cells]
    rest = rows[1:] if rows and any(map(str.isdigit, rows[0].cells)) else rows
    if {cell for row in rest for cell in row.cells} <= {_BLANK, *_DASHES} and has_moves(
        [line for line in lines if len(lines) == 1 or not _is_ruler(line.text)]
    ):
        return False  # moves beside ruled lines or a spreadsheet's empty rows
    if any(_is_ruler(line.text) for line in lines) and text.count("|\n") > 2:
        return True  # however its holes are drawn, its column numbers are not moves
    marks = sum(cell == _BLANK or is_mark(cell) for cell in cells)
    if len(rows) == 1:  # digits alone are moves
        return marks == len(cells) > 2 and not any(map(str.isdigit, cells))
    return marks > 0.8 * len(cells) and max(len(row.cells) for row in rows) > 2


def parse_board(text: str, connect: int = 4) -> Board:
    return read_board(text, None, connect, None).board


def read_board(
    text: str, size: tuple[int, int] | None, connect: int, first: str | None
) -> TextBoard:
    """Read one row a line, top first. `size` is used only where the text is ambiguous."""
    lines = clean_lines(text)
    rows = _without_margins(_rows(lines, size))
    if not rows:
        raise InputError(f"There is no board in the text. {BOARD_HELP}")
    _check_cells(rows)
    grid = [row.cells for row in rows]
    if any(_BLANK in cells for cells in grid):
        has_title = any(_is_caption(line.text) for line in lines if line.number < rows[0].number)
        grid = _fitted(grid, size, has_title)
    grid = [[cell or EMPTY for cell in cells] for cells in grid]
    legend = legend_of(grid)
    board = Board(tuple("".join(legend.get(c, EMPTY) for c in cells) for cells in grid), connect)
    given = (player_called(first.strip(), legend) or player_named(first)) if first else None
    return TextBoard(board, stated_starter(lines, board.count(), legend, given), legend)


def reordered_columns(text: str) -> str | None:
    """A warning if the board's own column labels differ from ours, as they do from behind."""
    for number, line in clean_lines(text):
        if _labels_columns(line) and not _is_ruler(line):
            return f"Line {number} labels the columns otherwise, but they count from the left."
    return None


def lettered_rows(rows: Sequence[str]) -> list[str]:
    """A label's rows with . for a hole and letters for discs. Letters and ? stay as they are."""
    lines = clean_lines("\n".join(rows))
    lines = split_rows(lines[0]) if len(lines) == 1 else lines
    grid = [[cell or EMPTY for cell in _cells(line.text)] for line in lines]
    marks = {cell for cells in grid for cell in cells}
    letters = dict.fromkeys(HOLES, EMPTY) | {"1": "X", "2": "O"}
    if any(map(is_picture, marks)) and len(set(map(len, grid))) == 1:
        # A hidden hole is given the mark above it, which gravity allows.
        seen = [list(cells) for cells in grid]
        for row, cells in enumerate(seen):
            above = seen[row - 1] if row else [max(cells, key=cells.count)] * len(cells)
            cells[:] = [up if cell == "?" else cell for cell, up in zip(cells, above, strict=True)]
        legend = legend_of(seen)
        for mark in marks - {"?"}:
            named = {"red": "R", "yellow": "Y"}.get(colour_of(mark) or "")
            letters[mark] = named or legend.get(mark, EMPTY)
    return ["".join(letters.get(cell, cell) for cell in cells) for cells in grid]


def _rows(lines: list[TextLine], size: tuple[int, int] | None) -> list[_Row]:
    """What is left without captions, borders, and the numbers of columns and rows."""
    lines = _without_side_notes(lines)
    written = [line for line in lines if not states_turn(line.text)]
    written = written or [TextLine(number, without_turn(text)) for number, text in lines]
    written = [
        line for line in written if not (_BORDER.fullmatch(line.text) or _labels_columns(line.text))
    ]
    top, bottom = 0, len(written)
    while top < bottom and _is_caption(written[top].text):
        top += 1
    while top < bottom and _is_footer(written[bottom - 1].text):
        bottom -= 1
    written = written[top:bottom]
    if len(written) == 1 and all(len(_cells(row.text)) > 1 for row in split_rows(written[0])):
        written = split_rows(written[0])
    written = _spaces_as_holes(_without_labels(_without_notes_column(written)))
    rows = [_Row(number, _cells(text)) for number, text in written]
    rows = _without_ruled_lines([row for row in rows if row.cells])
    columns, height = size or (STANDARD.columns, STANDARD.rows)
    if len(rows) == 1 and len(rows[0].cells) == columns * height > MAX_SIDE:  # as one flat list
        number, cells = rows[0]
        return [_Row(number, cells[at : at + columns]) for at in range(0, len(cells), columns)]
    return rows


def _cells(text: str) -> list[str]:
    text, blank = text.upper(), _BLANK
    if "[" in text or "(" in text:  # a list, or a drawing: [ ][X][O]
        text = re.sub(r"""(["'])(.*?)\1""", lambda found: found[2].strip() or EMPTY, text)
        text, blank = re.sub(r"\[ \]|\( \)", EMPTY, text), EMPTY
    bare = re.sub(r"""(?<=[\])"']),[\s\])]*$|[\[\]"']|\((?=\D)|(?<=\D)\)""", "", text)
    for separator in "|,;\t":
        fields = [field.strip() for field in bare.split(separator)]
        if separator == "|" and len(fields) > 2 and not fields[0] + fields[-1]:
            fields = fields[1:-1]
        if len(fields) > 2 and all(len(field) <= 1 or field in _WORDS for field in fields):
            return [_WORDS.get(f, f) or (EMPTY if separator == "|" else blank) for f in fields]
    words = bare.split()
    if len(words) > 2 and all(is_mark(word) or word in _WORDS for word in words):
        return [_WORDS.get(word, word) for word in words]
    return list(re.sub(r"[\s|,;]", "", bare))


def _is_ruler(text: str) -> bool:
    """Column numbers or letters above or below a board, counting from the left."""
    labels = _column_labels(text)
    return bool(labels) and any(ruler.startswith(labels) for ruler in _RULERS)


def _labels_columns(text: str) -> bool:
    """As `_is_ruler`, but in any order."""
    labels = sorted(_column_labels(text))
    return bool(labels) and any(sorted(ruler[: len(labels)]) == labels for ruler in _RULERS)


def _column_labels(text: str) -> str:
    """Empty if they are too few to tell, or could be discs."""
    labels = re.sub(r"""COL(UMN)?_?|[\s|,;\[\]()"']""", "", text.upper())
    return labels if len(labels) > 2 and not set(labels) <= set("012") else ""


def _is_caption(text: str) -> bool:
    """Whether a line is mostly words. A row with a typo is not, so that it gets reported."""
    cells, fields = _cells(text), re.split(r"[\s,;|]+", text.strip())
    words = sum(cell.isalnum() and (cell == "W" or not is_mark(cell)) for cell in cells)
    marks = sum(map(is_mark, fields))
    if all(cell == _BLANK or is_mark(cell) for cell in cells):
        return False
    if DATE.search(text):
        return True
    return words > 1 and 3 * words >= len(cells) and 3 * marks < 2 * len(fields)


def _is_footer(text: str) -> bool:
    """A caption under a board. A row of fields with unknown words in them is not one."""
    fields = len(re.findall(r"[,;|\t]", text))
    return _is_caption(text) and fields < 3 and bool(re.search(r"[^\W\d_]{3}", text))


def _without_side_notes(lines: list[TextLine]) -> list[TextLine]:
    """Words after a whole row go, or the row would be passed over as a caption."""
    width = mode(filter(None, [_width(text) for _, text in lines] + [1]))
    if width < 3:
        return lines
    return [TextLine(number, _without_side_note(text, width)) for number, text in lines]


def _without_side_note(text: str, width: int) -> str:
    if _width(text):
        return text
    for gap in reversed(list(re.finditer(r" +|[,;\t]", text[:_LONGEST_ROW]))):
        row, note = text[: gap.start()], text[gap.end() :]
        if _width(row) == width and re.search(r"[^\W\d_]{3}", note):
            start = re.match(r"\S(?!\w)", without_turn(note))
            is_one_cell_more = len(gap[0]) == 1 and start and is_mark(start[0].upper())
            return text if is_one_cell_more else row
    return text


def _width(text: str) -> int:
    """How many cells follow any row number; 0 unless the line holds only discs and holes."""
    cells = _cells(_ROW_NUMBER.sub("", text))
    return len(cells) if all(cell == _BLANK or is_mark(cell) for cell in cells) else 0


def _without_notes_column(lines: list[TextLine]) -> list[TextLine]:
    """A sheet's last column goes if it holds words, and no disc or hole."""
    for separator in ",;\t":
        parts = [line.text.rpartition(separator) for line in lines]
        notes = {last.strip('" ').upper() for _, _, last in parts} - {_BLANK}
        are_words = all(len(note) > 2 and note.replace(" ", "").isalpha() for note in notes)
        is_sheet = len({line.text.count(separator) for line in lines}) == 1 and parts[0][1]
        if is_sheet and notes and are_words and not notes & _WORDS.keys():
            return [TextLine(line.number, part[0]) for line, part in zip(lines, parts, strict=True)]
    return lines


def _without_labels(lines: list[TextLine]) -> list[TextLine]:
    """Row numbers or letters, on either side, go if they count through every row."""
    for pattern in _ROW_LABELS:
        rows = [line.text for line in lines if line.text.strip("-_|,; \t")]
        labels = [found[1].upper() for found in map(pattern.search, rows) if found]
        counts = "".join(labels), "".join(reversed(labels))
        # Up to 2, numbers could be discs.
        is_whole = len(labels) == len(rows) and not set(labels) <= set("012")
        if is_whole and any(ruler.startswith(count) for ruler in _RULERS for count in counts):
            lines = [TextLine(number, pattern.sub("", text)) for number, text in lines]
    return lines


def _spaces_as_holes(lines: list[TextLine]) -> list[TextLine]:
    """Inside a frame, holes may be left blank: a cell is then one character wide, or two."""
    insides = [found[1] for line in lines if (found := _FRAMED.fullmatch(line.text))]
    if len(insides) != len(lines) or len(set(map(len, insides))) != 1:
        return lines
    if insides[0].strip() and len({len(_cells(inside)) for inside in insides}) == 1:
        return lines
    if len(insides[0]) > MAX_SIDE:
        start = int(not any(inside[::2].strip() for inside in insides))
        if any(inside[1 - start :: 2].strip() for inside in insides):
            return lines
        insides = [inside[start::2] for inside in insides]
    filled = (inside.replace(" ", EMPTY) for inside in insides)
    return [TextLine(line.number, text) for line, text in zip(lines, filled, strict=True)]


def _without_ruled_lines(rows: list[_Row]) -> list[_Row]:
    """A line of dashes is a border, unless dashes are how this board shows a hole."""
    others = [row.cells for row in rows if not set(row.cells) <= _DASHES]
    marks = {cell or EMPTY for cells in others for cell in cells}
    holes = {mark for mark in marks if mark in HOLES or is_picture(mark)}
    dashes = holes & _DASHES if holes else _DASHES
    return [
        row
        for row in rows
        if not set(row.cells) <= _DASHES
        or (set(row.cells) <= dashes and (not others or len(row.cells) == len(others[0])))
    ]


def _without_margins(rows: list[_Row]) -> list[_Row]:
    """Drop a spreadsheet's empty fields where they cannot be holes."""
    filled = [row for row in rows if any(row.cells)]
    if not filled:
        return rows
    used = [at for row in filled for at, cell in enumerate(row.cells) if cell]
    inner = [_Row(number, cells[min(used) : max(used) + 1]) for number, cells in filled]
    marks = {cell for row in inner for cell in row.cells}
    if "0" in marks or (marks & HOLES and _BLANK not in marks):  # holes have a mark of their own
        return inner
    while not any(rows[-1].cells):  # discs do not float
        rows = rows[:-1]
    return rows


def _check_cells(rows: list[_Row]) -> None:
    width, has_zeros = len(rows[0].cells), any("0" in row.cells for row in rows)
    for number, cells in rows:
        if strange := next((cell for cell in cells if cell and not is_mark(cell)), None):
            raise InputError(
                f"Line {number} has {strange!r}, which is not a disc or a hole. {BOARD_HELP}"
            )
        if has_zeros and _BLANK in cells:
            raise InputError(f"Line {number} has an empty field among the numbers. Fill it in.")
        if len(cells) != width:
            raise InputError(
                f"Line {number} has {len(cells)} cells and line {rows[0].number} has {width}. "
                "Give every row the same number, with . for an empty hole."
            )


def _fitted(
    grid: list[list[str]], size: tuple[int, int] | None, has_title: bool
) -> list[list[str]]:
    """Where empty fields are the holes, a spreadsheet may have added or left out outer ones."""
    width, height = len(grid[0]), len(grid)
    columns, rows = size or (STANDARD.columns, STANDARD.rows)
    left = min((at for cells in grid for at, cell in enumerate(cells) if cell), default=width)
    right = max((at + 1 for cells in grid for at, cell in enumerate(cells) if cell), default=0)
    top = next((row for row, cells in enumerate(grid) if any(cells)), height)
    fits = right - left <= columns and height - top <= rows
    if size and fits and width >= columns:
        start = max(right - columns, 0)
        padded = [[_BLANK] * width] * rows + grid
        return [cells[start : start + columns] for cells in padded[-rows:]]
    could_be_wide = width >= columns or right == width
    could_be_high = height == rows or has_title or top == 0
    if not size and (width, height) != (columns, rows) and fits and could_be_wide and could_be_high:
        raise InputError(
            f"The board may be {width}x{height}, or {columns}x{rows} with empty fields added or "
            "left out at its edges, as spreadsheets do. Give its size, or write . in every hole."
        )
    return grid
