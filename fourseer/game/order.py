"""In what order the discs between two boards were played."""

from collections.abc import Mapping
from typing import TypeAlias

from fourseer.game.board import Board, Cell, Player

# Caps the search at a few milliseconds, since it runs beside live video.
_SEARCH_LIMIT = 2_000

# For each new disc: when its hole was last seen empty, and when the disc was first seen there.
Arrivals: TypeAlias = Mapping[Cell, tuple[float, float]]


def discs_missing(board: Board, other: Board) -> int:
    """How many discs of `board` are not in the same hole of `other`."""
    pairs = zip("".join(board.rows), "".join(other.rows), strict=True)
    return sum(mark != "." and mark != there for mark, there in pairs)


def holds(board: Board, part: Board) -> bool:
    """Whether `board` has every disc of `part`."""
    return not discs_missing(part, board)


def within(part: Board, board: Board) -> bool:
    """Whether `board` holds `part`, either way round."""
    return holds(board, part) or holds(board.mirrored(), part)


def distance(board: Board, other: Board) -> int:
    """The discs to take out and put in to turn one board into the other."""
    return discs_missing(board, other) + discs_missing(other, board)


def orders_between(
    start: Board, end: Board, first: Player, arrivals: Arrivals | None = None
) -> list[tuple[Cell, ...]] | None:
    """The orders in which turns lead from `start` to `end`: none, the only one, or two of many.

    None if there are too many possibilities to tell.
    """
    if discs_missing(start, end):
        return []
    new = frozenset(cell for cell in end.cells() if end[cell] and not start[cell])
    earlier = {cell: _played_before(cell, new, arrivals or {}) for cell in new}
    wins = [set(line) for player in Player for line in end.winning_lines(player)]
    turns = (first.opponent, first) if start.count() % 2 else (first, first.opponent)
    owned = [sorted(cell for cell in new if end[cell] is player) for player in turns]
    found: list[tuple[Cell, ...]] = []
    dead_ends: set[frozenset[Cell]] = set()

    def extend(order: tuple[Cell, ...], left: frozenset[Cell]) -> None:
        before = len(found)
        if not left and (not order or all(order[-1] in line for line in wins)):
            found.append(order)
        for cell in owned[len(order) % 2]:
            if len(found) > 1 or len(dead_ends) > _SEARCH_LIMIT:
                return
            if cell in left and not earlier[cell] & left and left - {cell} not in dead_ends:
                extend((*order, cell), left - {cell})
        if left and len(found) == before:
            dead_ends.add(left)

    extend((), new)
    return None if len(dead_ends) > _SEARCH_LIMIT else found


def _played_before(cell: Cell, new: frozenset[Cell], arrivals: Arrivals) -> set[Cell]:
    earlier = {Cell(cell.row + 1, cell.column)}
    if cell in arrivals:
        still_empty = arrivals[cell][0]
        earlier |= {other for other, (_, seen) in arrivals.items() if seen <= still_empty}
    return (earlier & new) - {cell}
