"""The marks and names that people use for the two players and for an empty hole."""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

from fourseer.core.errors import InputError, UsageError
from fourseer.game.board import Player

BOARD_HELP = "Write one row a line, top first, with X and O, R and Y, or 1 and 2; . or 0 is empty."
HOLES = frozenset(".-_*0\u00b7\u2022\u2219\u22c5\u30fb")
DISCS = frozenset("XORYBW12")
# Of two colours, the earlier is X.
COLOURS = ("red", "black", "brown", "blue", "purple", "green", "orange", "yellow", "white")

_PAIRS = ("XO", "RY", "RB", "12", "BY", "BW")
_PLAYERS = {
    **dict.fromkeys(("x", "r", "red", "1"), Player.X),
    **dict.fromkeys(("o", "y", "yellow", "b", "black", "2"), Player.O),
}

# The player that each disc's mark stands for. Every other mark on the board is a hole.
Legend: TypeAlias = Mapping[str, Player]


def player_named(name: str) -> Player:
    """A player of a text board."""
    player = _PLAYERS.get(str(name).strip().lower())
    if player is None:
        raise UsageError(f"There is no player {name!r}. Use X or red, or O or yellow.")
    return player


def player_called(name: str, legend: Legend) -> Player | None:
    """Who a caption means by a mark or a colour: black is O beside red, but X beside white."""
    name = name.strip()
    colour = colour_of(name) or name.lower()
    for mark, player in legend.items():
        if name.upper() == mark or colour == colour_of(mark):
            return player
        if colour in COLOURS and colour[0] == mark.lower():
            return player
    return _PLAYERS.get(colour)


def is_mark(cell: str) -> bool:
    return cell in HOLES or cell in DISCS or is_picture(cell)


def is_picture(cell: str) -> bool:
    """An emoji or a geometric shape."""
    return len(cell) == 1 and unicodedata.category(cell) in ("So", "Sm") and cell >= "\u25a0"


def colour_of(mark: str) -> str | None:
    """A picture's colour, by its Unicode name."""
    words = unicodedata.name(mark, "").lower().split() if is_picture(mark) else []
    if "cross" in words or "x" in words:
        return "red"
    return next((colour for colour in COLOURS if colour in words), None)


def legend_of(rows: Sequence[Sequence[str]]) -> Legend:
    """Tell the two kinds of disc from the holes. A cell marked ? is passed over."""
    stacks = [[cell for cell in stack if cell != "?"] for stack in zip(*rows, strict=False)]
    marks = {cell for stack in stacks for cell in stack}
    holes = marks & HOLES
    if not holes:  # then it is the picture, or the O beside R and Y, that lies under no other mark
        holes = {m for m in marks if is_picture(m) and colour_of(m) not in ("red", "yellow")}
        holes |= marks & {"O"} if marks & set("RY") else set()
        holes -= {low for stack in stacks for high, low in pairwise(stack) if high != low}
        if len(holes) > 1:
            raise InputError(
                f"Either {' or '.join(sorted(holes))} could be the empty hole. Write . for a hole."
            )
    discs = marks - holes
    pair = next((pair for pair in _PAIRS if discs <= set(pair)), None)
    if pair is None and len(discs) <= 2 and all(map(is_picture, discs)):
        pair = "".join(sorted(discs, key=lambda m: (COLOURS.index(colour_of(m) or "white"), m)))
        is_light = colour_of(pair[0]) in ("yellow", "white", None)
        pair = pair.rjust(2) if is_light else pair.ljust(2)  # if only one colour has played
    # A zero beside another hole may be a mistyped O.
    if pair is None or ("0" in holes and len(holes) > 1):
        raise InputError(
            f"The board mixes the marks {' '.join(sorted(marks))}, or has a floating disc. "
            + BOARD_HELP
        )
    return {mark: player for mark, player in zip(pair, Player, strict=True) if mark in discs}
