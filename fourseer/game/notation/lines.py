"""From typed or exported text to plain lines, and what it says about whose turn it is."""

import re
import unicodedata
from typing import TypeAlias

from fourseer.core.errors import InputError
from fourseer.game.board import Player
from fourseer.game.notation.marks import COLOURS, Legend, player_called

Lines: TypeAlias = dict[int, str]  # by their numbers in the text

MAX_TEXT = 20_000
DATE = re.compile(
    r"(?i)\b(19|20)\d\d[-/.]\d\d?[-/.]\d|\d[-/. ](\d\d?|[^\W\d]+)[-/. ](19|20)\d\d\b"
    r"|\d (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec[e\W])|\b\d\d:\d\d\b"
)

_PLAIN_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys(map(chr, range(0x2500, 0x2580)), "="),  # box drawing
        **dict.fromkeys("\u2502\u2503\u2506\u250a\u2551", "|"),
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\u2013\u2014\u2212", "-"),
        **{"\u00d7": "x", "\u3001": ",", "\u3002": "."},
        # Byte-order, width, direction, emoji and keycap marks, and DOS's end of file.
        **dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\ufe0e\ufe0f\u20e3\x1a"),
    }
)
_SHORTCODE = re.compile(rf":(?:large_)?({'|'.join(COLOURS)})_(?:large_)?(?:circle|square):")
_NOISE = re.compile(
    r"""\x1b\[[\d;]*m                                   # a terminal's colours
    | (?m:^>\ ?)                                        # quoting, in a mail
    | (?m:^[\ \t]*(\#(?![A-Z/0]+[!?]?([,;\t]|$))|```|~~~\w*$).*)  # a comment, but not #REF!
    | (?m:^\ *(\w+\ *=\ *)?([\w.]+\()?(?=\[))           # board = np.array(
    | (?<=\])(,\ *dtype=[\w.]+)?\)(?=\ *(\n|\Z))
    """,
    re.VERBOSE,
)
# Whole numbers saved as floats: 1.0 or 1.000e+00, and numpy's 1. if all are so.
_FLOAT = re.compile(r"(?i)(?<![\w.])(\d+)(\.0+|(\.0*)?e\+00)(?![\w.])")
_BARE_FLOATS = re.compile(r"[\s\[]*(-?\d\.([\s,;\[\])]+|\Z)){3,}")

_WHO = rf"(?<![\w.])(?:player )?({'|'.join(COLOURS)}|[xoryb]|(?<=player )[12]|[^\x00-\u259f])(?!\w)"
_ASIDE = r"(?: \(.{1,8}\))?"
_NEXT = r"to (?:move|play|go)|(?:is |moves |plays |goes )?next|(?:is )?on move|turn"
_FIRST = r"start(?:s|ed)|beg[ia]ns?|(?:go|goes|went|move[sd]|play(?:s|ed)|is|was) first"
_TO_MOVE = re.compile(
    rf"(?im){_WHO}{_ASIDE}(?:(?:'s)? (?:{_NEXT})|'s (?:move|go)| (?:moves|plays)(?=\.?$))\b[.!:]?"
    rf"|\b(?:to[ _](?:move|play)|turn|next(?: move| player| up)?|current player)"
    rf"[^\w\n]{{1,3}}{_WHO}"
)
_STARTER = re.compile(
    rf"(?i){_WHO}{_ASIDE} (?:{_FIRST})\b[.!:]?|\b(?:first(?: player)?|starter)[:=] ?{_WHO}"
)


def plain_lines(text: str) -> Lines:
    """Without blank lines, comments, and what `stated_starter` reads."""
    text = _STARTER.sub("", _TO_MOVE.sub("", _plain(text)))
    return {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip(" ")}


def stated_starter(text: str, discs: int, legend: Legend, first: Player | None) -> Player | None:
    """Who started, by `first` and by captions such as "O to move", which must all agree."""
    text = _plain(text)
    for found in (*_TO_MOVE.finditer(text), *_STARTER.finditer(text)):
        player = player_called(found[1] or found[2], legend)
        if player is None:
            raise InputError(
                f"The text says {found[0]!r}, but neither player has that colour. Write X or O."
            )
        starter = player.opponent if found.re is _TO_MOVE and discs % 2 else player
        if first not in (None, starter):
            raise InputError(
                f"The text says {found[0]!r}, so {starter} started, "
                f"but {first} is also given as the starter. Correct one of them."
            )
        first = starter
    return first


def _plain(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise InputError(f"The text is over the limit of {MAX_TEXT:,} characters for a position.")
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_CHARACTERS)
    text = "\n".join(text.replace("\\n", "\n").splitlines())
    text = _SHORTCODE.sub(_circle, _FLOAT.sub(r"\1", _NOISE.sub("", text)))
    return text.replace(".", "") if _BARE_FLOATS.fullmatch(text) else text


def _circle(shortcode: re.Match[str]) -> str:
    """The emoji that a chat program copies as its name."""
    size = "medium" if shortcode[1] in ("black", "white") else "large"
    return unicodedata.lookup(f"{size} {shortcode[1]} circle")
