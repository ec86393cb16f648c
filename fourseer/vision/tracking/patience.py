"""How much proof a change needs before it is believed. The rules only ever shorten the wait."""

import math
from typing import NamedTuple

from fourseer.game.board import Board
from fourseer.game.order import discs_missing
from fourseer.vision.tracking.history import History


class Wait(NamedTuple):
    """Seconds of credit for every changed hole, and seconds for the whole board to stand still."""

    credit: float
    steady: float


_MOVE = Wait(0.12, 0.09)
_ODD_MOVE = Wait(0.19, 0.12)
_MOVES = Wait(0.25, 0.19)
_LIFT = Wait(0.6, 0.5)
_UPHEAVAL = Wait(1.2, 0.9)
_CONTRADICTION = Wait(2.6, 0.9)  # outlasts glare
VANISHED = Wait(5.0, 0.9)  # no disc, yet few holes look empty: an unnoticed hand, or a stray grid


def at_first_sight(after: History, covered: int, sure: bool) -> Wait:
    if covered > 2:
        return Wait(math.inf, math.inf)
    if sure or not (covered or after.board.count()):
        return _MOVES
    return Wait(0.25, 0.9 if after.legal else 3.0)


def wait_for(before: History, after: History, covered: int, plain: bool) -> Wait:
    """`covered` counts the hidden holes where a move could have been missed.

    `plain` says that no hole lost its disc to glare: each looks empty, or as it has before.
    """
    old, new = before.board, after.board
    gone, added = discs_missing(old, new), discs_missing(new, old)
    wait = _in_plain_sight(before, after, gone, added, plain)
    if not covered:
        return wait
    if after.legal and (gone, added) == (0, 1):
        return Wait(0.6, wait.steady)
    # A lone hole may stay behind glare for good; more than two are behind a hand that will move.
    return Wait(math.inf if covered > 2 else 4.0, wait.steady)


def _in_plain_sight(before: History, after: History, gone: int, added: int, plain: bool) -> Wait:
    old, new = before.board, after.board
    if not gone:
        if added == 1:
            return _MOVE if after.legal else _ODD_MOVE
        return _MOVES if after.legal else _UPHEAVAL
    if _slipped(old, new):
        return _CONTRADICTION
    if old.count() > 2 and (not new.count() or not discs_missing(old.mirrored(), new)):
        return _LIFT if after.legal or new == old.mirrored() else _UPHEAVAL
    if plain and (not added or after.legal):
        return _LIFT if after.legal else _UPHEAVAL
    return _UPHEAVAL if gone > 2 and after.legal else _CONTRADICTION


def _slipped(old: Board, new: Board) -> bool:
    """Whether `new` is what a grid that has slipped by a column would make of `old`."""
    pairs = list(zip(old.rows, new.rows, strict=True))
    return new.count() > 0 and (
        all(was[1:] == now[:-1] for was, now in pairs)
        or all(was[:-1] == now[1:] for was, now in pairs)
    )
