"""From typed or exported text to clean lines, and what those lines say about whose turn it is."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from fourseer.core.errors import InputError
from fourseer.game.board import Player
from fourseer.game.notation.marks import COLOURS, Legend, player_called

MAX_TEXT = 20_000
DATE = re.compile(
    r"(?i)\b(19|20)\d\d[-/.]\d\d?[-/.]\d|\d[-/. ](\d\d?|[^\W\d]+)[-/. ](19|20)\d\d\b"
    r"|\d (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec[e\W])|\b\d\d:\d\d\b"
)


def _in_ascii(box_drawing: str) -> str:
    name = unicodedata.name(box_drawing)
    return "|" if "VERTICAL" in name and not re.search("AND|HORIZONTAL", name) else "="


_PLAIN_CHARACTERS = str.maketrans(
    {
        **{chr(code): _in_ascii(chr(code)) for code in range(0x2500, 0x2580)},
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\u2013\u2014\u2212", "-"),
        **{"\u00d7": "x", "\u3001": ",", "\u3002": "."},
        # Byte-order, width, direction, emoji and keycap marks, and DOS's end of file.
        **dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\ufe0e\ufe0f\u20e3\x1a"),
    }
)
# Emoji as chat programs copy them.
_SHORTCODE = re.compile(rf":(?:large_)?({'|'.join(COLOURS)})_(?:large_)?(?:circle|square):")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# A comment or a Markdown fence, but not a spreadsheet's #REF! in a row's first cell.
_COMMENT = re.compile(r"[ \t]*(#(?![A-Z/0]+[!?]?([,;\t]|$))|```|~~~\w*$)")
# What a program prints round a list: `board = np.array([...], dtype=int8)`.
_WRAPPER = re.compile(r"\A\s*(\w+ *= *)?([\w.]+\()?(?=\[)|(?<=\])(, *dtype=[\w.]+)?\)\s*\Z")
# Whole numbers saved as floats: 1.0 or 1.000e+00, and numpy's 1. if all are so.
_FLOAT = re.compile(r"(?i)(?<![\w.])(\d+)(\.0+|(\.0*)?e\+00)(?![\w.])")
_BARE_FLOATS = re.compile(r"[\s\[]*(-?\d\.([\s,;\[\])]+|\Z)){3,}")
# One line may hold several: ["...", "..."], [[...], [...]] or .../...
_ROW_BREAK = re.compile(r"""/|(?<=\]),\s*(?=\[)|(?<=\S{3}["']),""")

_WHO = rf"(?<![\w.])(?:player )?({'|'.join(COLOURS)}|[xoryb]|(?<=player )[12]|[^\x00-\u259f])(?!\w)"
_ASIDE = r"(?: \(.{1,8}\))?"
_NEXT = r"to (?:move|play|go)|(?:is |moves |plays |goes )?next|(?:is )?on move|turn"
_FIRST = r"start(?:s|ed)|beg[ia]ns?|(?:go|goes|went|move[sd]|play(?:s|ed)|is|was) first"
_TO_MOVE = re.compile(
    rf"(?i){_WHO}{_ASIDE}(?:(?:'s)? (?:{_NEXT})|'s (?:move|go)| (?:moves|plays)(?=\.?$))\b"
    rf"|\b(?:to[ _](?:move|play)|turn|next(?: move| player| up)?|current player)\W{{1,3}}{_WHO}"
)
_STARTER = re.compile(
    rf"(?i){_WHO}{_ASIDE} (?:{_FIRST})\b|\b(?:first(?: player)?|starter)[:=] ?{_WHO}"
)


class TextLine(NamedTuple):
    number: int
    text: str


def clean_lines(text: str) -> list[TextLine]:
    """The lines that are neither blank nor comments, in plain characters."""
    if len(text) > MAX_TEXT:
        raise InputError(f"The text is over the limit of {MAX_TEXT:,} characters for a position.")
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_CHARACTERS)
    text = _FLOAT.sub(r"\1", _WRAPPER.sub("", _TERMINAL_COLOUR.sub("", text)))
    text = _SHORTCODE.sub(_circle, text)
    text = re.sub(r"(?m)^> ?", "", text.replace("\\n", "\n"))  # quoted in a mail, or in code
    lines = [TextLine(*line) for line in enumerate(text.splitlines(), 1)]
    lines = [line for line in lines if line.text.strip(" ") and not _COMMENT.match(line.text)]
    if _BARE_FLOATS.fullmatch("\n".join(line.text for line in lines)):
        return [TextLine(number, line.replace(".", "")) for number, line in lines]
    return lines


def _circle(shortcode: re.Match[str]) -> str:
    size = "medium" if shortcode[1] in ("black", "white") else "large"
    return unicodedata.lookup(f"{size} {shortcode[1]} circle")


def split_rows(line: TextLine) -> list[TextLine]:
    """The rows of a board that is written on one line, numbered from 1."""
    return [TextLine(*row) for row in enumerate(_ROW_BREAK.split(line.text), 1) if row[1].strip()]


def states_turn(text: str) -> bool:
    return bool(_TO_MOVE.search(text) or _STARTER.search(text))


def without_turn(text: str) -> str:
    return _STARTER.sub("", _TO_MOVE.sub("", text))


def stated_starter(
    lines: Iterable[TextLine], discs: int, legend: Legend, first: Player | None
) -> Player | None:
    """Who started, by `first` and by captions such as "O to move", which must all agree."""
    for line in lines:
        for found in (*_TO_MOVE.finditer(line.text), *_STARTER.finditer(line.text)):
            player = player_called(found[1] or found[2], legend)
            if player is None:
                raise InputError(
                    f"Line {line.number} says {found[0]!r}, but neither player has that colour. "
                    "Write X or O."
                )
            starter = player.opponent if found.re is _TO_MOVE and discs % 2 else player
            if first not in (None, starter):
                raise InputError(
                    f"Line {line.number} says {found[0]!r}, so {starter} started, "
                    f"but {first} is also given as the starter. Correct one of them."
                )
            first = starter
    return first
