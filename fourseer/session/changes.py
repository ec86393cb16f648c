"""The events that tell of a game's state, and of what changed it."""

from dataclasses import replace
from typing import NamedTuple

from fourseer.game import legality
from fourseer.game.board import Board, Cell, Player
from fourseer.game.line import Steps, is_finished
from fourseer.game.order import discs_missing, holds, orders_between
from fourseer.session.events import (
    Event,
    GameBegan,
    Moved,
    Settled,
    TakenBack,
    Tampered,
    TamperKind,
)
from fourseer.session.game_state import Change, GameState, Origin
from fourseer.vision.discs.gravity import floating_columns
from fourseer.vision.reading import Colours, sides_of

# Only a correction can leave one. It names no column, whose number would depend on the seat.
_FLOATING = "a disc is floating above an empty hole, so fix the other holes of its column"


class _Move(NamedTuple):
    before: Board
    cell: Cell
    player: Player
    is_ordered: bool


def settled_of(games: tuple[GameState, ...], frame: int, time: float | None) -> Settled:
    """The event that announces the last game's board."""
    game = games[-1]
    return Settled(
        frame,
        time,
        game.board,
        game.colours,
        game.starter,
        game.position,
        game.turn_assumed,
        _problems(game),
        game.moves,
        corrections=game.corrections,
        games=games,
    )


def joined_at(board: Board, stated: Player | None, colours: Colours) -> Settled:
    """The position on a lone board, such as a photo's, as if a game had been joined there."""
    game = GameState.begin(Change(board, stated=stated))
    return settled_of((replace(game, colours=colours),), 0, None)


def _problems(game: GameState) -> tuple[str, ...]:
    if game.legal:
        return ()
    if floating_columns(sides_of(game.board) != 0).any():
        return (_FLOATING,)
    if _is_overplayed(game):
        return (f"the game ended on move {game.end.count()}, and more discs were added",)
    return legality.problems(
        game.board, game.colours.names, game.first if game.first_known else None
    )


def _is_overplayed(game: GameState) -> bool:
    return is_finished(game.standing) and holds(game.board, game.end) and not game.legal


def changes(before: GameState, settled: Settled, is_new: bool, origin: Origin) -> list[Event]:
    """The events that follow `settled`, which `is_new` if it begins another game.

    Moves and take-backs lead from one legal board to the next, so a foul adds to neither.
    """
    now, after = (settled.frame, settled.time), settled.games[-1]
    events: list[Event] = []
    if is_new:
        if before.board.count() == 1 and not after.board.count():
            moves = _moves(before.standing, Board.empty(before.board.rules))
            events += [TakenBack(*now, move.player, move.cell.column) for move in moves]
        events += [GameBegan(*now)] * bool(before.board.count())
        if after.moves is None:
            return events  # its start was missed
        before = GameState(Board.empty(after.board.rules))
    is_gap = bool(after.fresh) and after.standing[-1].column is None
    fouled_on = is_gap and not before.legal and holds(after.board, before.board)
    if before.was_legal and origin is not Origin.REREAD and not fouled_on:
        events += [
            Moved(*now, move.player, move.cell.column, move.before, ordered=move.is_ordered)
            for move in _moves(after.standing, before.end)
        ]
        events += [
            TakenBack(*now, move.player, move.cell.column)
            for move in reversed(_moves(before.standing, after.end))
        ]
    if before.board != after.board and not (events and after.legal):
        old, new = after.end if events else before.board, after.board
        cells = tuple(cell for cell in new.cells() if old[cell] != new[cell])
        if origin is Origin.PLAY:
            words, kind, player = _foul(old, before.end, after)
            events.append(Tampered(*now, cells, words, kind, player))
        else:
            events.append(Tampered(*now, cells, "A hole was corrected"))
    return events


def _moves(steps: Steps, start: Board) -> list[_Move]:
    """The moves from `start` to the end of `steps`; none if it does not lead there.

    In a gap, their order is one that the turns allow.
    """
    board, moves = start, []
    for step in (step for step in steps if not holds(start, step.board)):
        if not (orders := orders_between(board, step.board, step.first)):
            return []
        for cell in orders[0]:
            player = Player(step.board.rows[cell.row][cell.column])
            moves.append(_Move(board, cell, player, step.column is not None))
            board = board.with_cell(cell, player)
    return moves


def _foul(old: Board, last_legal: Board, game: GameState) -> tuple[str, TamperKind, Player | None]:
    """In words, its kind, and whose discs they are."""
    new = game.board
    gone, added = discs_missing(old, new), discs_missing(new, old)
    discs = "A disc was" if max(gone, added) == 1 else "Discs were"
    owners = {board[c] for board in (old, new) for c in new.cells() if old[c] != new[c]} - {None}
    owner = owners.pop() if len(owners) == 1 else None
    if new == last_legal or (game.moves and not gone):
        return "The board was put right", "other", None
    if not gone and _is_overplayed(game):
        return f"{discs} added after the end", "other", owner
    if not gone:
        return f"{discs} added out of turn", "out_of_turn", owner
    if not added:
        return f"{discs} taken out, which does not undo the last move", "removed", owner
    if holds(new, old.mirrored()):
        kind: TamperKind = "moved" if gone == 1 else "turned_round"
        return f"{discs} moved, or the board was turned round", kind, owner if gone == 1 else None
    return f"{discs} moved or exchanged", "moved", owner
