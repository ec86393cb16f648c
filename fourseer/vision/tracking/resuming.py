"""Finds the saved game, if any, that the first board of a run continues."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fourseer.game.board import Board, Names
from fourseer.game.order import holds
from fourseer.game.record import Corrections, GameRecord
from fourseer.vision.tracking.history import History, distance

_SLIPS = 2  # discs by which a board may differ from the latest game in any way at all


class Resumed(NamedTuple):
    record: GameRecord
    history: History
    corrections: Corrections
    missed: int  # discs that changed while nobody was watching


def resumed(records: Sequence[GameRecord], board: Board, names: Names) -> Resumed | None:
    """The one of `records` that `board` continues with the fewest changes, the first if tied."""
    found = (
        _continued(record, board, names, latest=record is records[0])
        for record in records
        if record.rules == board.rules
    )
    return min(filter(None, found), key=lambda one: one.missed, default=None)


def _continued(record: GameRecord, seen: Board, names: Names, latest: bool) -> Resumed | None:
    saved = record.lettered_as(names)
    past = History(saved.board, saved.line, saved.first, not saved.turn_assumed)
    if saved.moves is None and past.moves is not None:
        past = replace(past, jumbled=past.end)
    corrections = tuple((cell, read) for cell, read in saved.corrections if seen[cell] == read)
    corrected = seen
    for cell, _ in corrections:
        corrected = corrected.with_cell(cell, saved.board[cell])

    slips = max(min(_SLIPS, saved.board.count() - 1), 0) if latest else 0
    cleared = saved.board.count() < past.end.count() / 2  # what was left may be any game's opening
    found = []
    for board, kept in ((corrected, corrections), (seen, ())):
        facing = past.facing(board)
        missed = distance(facing.board, board)
        near = missed <= slips and not cleared
        if not (near or _goes_on(facing, board, latest)):
            continue
        history = past.then(board)
        if near or (history.legal and not history.new_game):
            found.append(Resumed(record, replace(history, new_game=False), kept, missed))
    # The corrections give way only if they spoil a game that has gone on without them.
    return min(found, key=lambda one: bool(one.missed) and not one.history.legal, default=None)


def _goes_on(past: History, board: Board, latest: bool) -> bool:
    """Whether `board` has the game's discs, and not merely an opening that many games share."""
    fewest = max(past.end.count(), 0 if latest else board.count(), 1) / 2
    return any(holds(board, one) and one.count() >= fewest for one in (past.end, past.board))
