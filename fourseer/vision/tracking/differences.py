"""What happened between two settled boards: moves, take-backs, a new game, or none of these."""

from itertools import pairwise

from fourseer.game.board import Board, Cell, Player
from fourseer.game.order import discs_missing, holds, orders_between
from fourseer.vision.events import Event, GameBegan, Moved, Settled, TakenBack, Tampered
from fourseer.vision.tracking.history import History


def differences(before: History, after: History, settled: Settled) -> list[Event]:
    """The events that follow `settled`, which announces `after`.

    Moves and take-backs lead from one legal board to the next, so a foul that is put right adds
    to neither.
    """
    now = settled.frame, settled.time
    events: list[Event] = []
    if after.new_game and before.board.count():
        if before.board.count() == 1 and not after.board.count():
            events += [TakenBack(*now, player, cell.column) for _, cell, player in _moves(before)]
        events.append(GameBegan(*now))
        if after.position and after.position.moves is None:
            return events  # its start was missed
        before = History.begin(Board.empty(after.board.rules))
    if before.line:
        events += [
            Moved(*now, player, cell.column, board)
            for board, cell, player in _moves(after, before.end)
        ]
        events += [
            TakenBack(*now, player, cell.column)
            for _, cell, player in reversed(_moves(before, after.end))
        ]
    if before.board != after.board and not (events and after.legal):
        old, new = after.end if events else before.board, after.board
        cells = tuple(cell for cell in new.cells() if old[cell] != new[cell])
        message = "A hole was corrected" if settled.by_hand else _in_words(old, new, before.end)
        events.append(Tampered(*now, cells, message))
    return events


def _moves(history: History, start: Board | None = None) -> list[tuple[Board, Cell, Player]]:
    """The moves from `start` to the end of the line, each with the board before it.

    There are none if `start` does not lead there. Where the order was not seen, it is one that the
    turns allow.
    """
    board = start = start or Board.empty(history.board.rules)
    moves = []
    later = [one for one in history.line if not holds(start, one)]
    for earlier, following in pairwise((start, *later)):
        if not (orders := orders_between(earlier, following, history.first)):
            return []
        for cell in orders[0]:
            player = Player(following.rows[cell.row][cell.column])
            moves.append((board, cell, player))
            board = board.with_cell(cell, player)
    return moves


def _in_words(old: Board, new: Board, last_legal: Board) -> str:
    gone, added = discs_missing(old, new), discs_missing(new, old)
    discs = "A disc was" if max(gone, added) == 1 else "Discs were"
    if new == last_legal:
        return "The board was put right"
    if not gone:
        return f"{discs} added out of turn"
    if not added:
        return f"{discs} taken out, which does not undo the last move"
    if holds(new, old.mirrored()):
        return f"{discs} moved, or the board was turned round"
    return f"{discs} moved or exchanged"
