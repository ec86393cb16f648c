"""Keeps the game: takes settled boards and corrections, and says what happened as events."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from fourseer.game.board import Board, Cell, Player
from fourseer.game.order import Arrivals, discs_missing, holds, orders_between
from fourseer.game.position import Position
from fourseer.game.record import GameRecord
from fourseer.vision.events import (
    Event,
    GameBegan,
    GameOver,
    Moved,
    Settled,
    TakenBack,
    Tampered,
    Warned,
    centres_of,
)
from fourseer.vision.problems import IllegalBoard
from fourseer.vision.reading import Colours, Reading, Status, player_called
from fourseer.vision.tracking.guess import Guess
from fourseer.vision.tracking.history import History
from fourseer.vision.tracking.resuming import resumed


class GameSnapshot(NamedTuple):
    """What `GameKeeper.go_back` needs to undo a change."""

    settled: Settled
    history: History
    uncorrected: History
    endings: frozenset[Board]


class GameKeeper:
    """The game, as told by settled boards. It knows nothing of pictures or evidence.

    `first` is a colour's name, or X or O: who is taken to start when the board cannot tell. Events
    take their frame, time and pixels from `reading`, which the caller keeps up to date.
    """

    def __init__(self, first: str | None = None) -> None:
        self.settled: Settled | None = None
        self.reading = Reading(Status.NO_BOARD)
        self._first = first
        self._history: History | None = None
        self._saved: Sequence[GameRecord] = ()
        self._misread: dict[Cell, Player | None] = {}  # what the camera sees in corrected holes
        # Corrections are made afresh from the last board seen, so that undoing one leaves no trace.
        self._uncorrected: History | None = None
        self._endings: set[Board] = set()  # the final boards announced in this game
        self._claimed: set[Board] = set()  # those of them that only a correction has brought
        self._forgot = False

    def resume(self, records: Sequence[GameRecord]) -> None:
        """Carry on with one of these games, latest first, if the first board continues it."""
        self._saved = records

    def saved_game_for(self, guess: Guess) -> GameRecord | None:
        """The saved game that `guess` would continue, in the guess's letters."""
        found = resumed(self._saved, guess.board, guess.colours.names)
        return found.record.lettered_as(guess.colours.names) if found else None

    def settle(
        self,
        board: Board,
        colours: Colours,
        arrivals: Arrivals | None = None,
        relettered: bool = False,
        misread: Mapping[Cell, Player | None] | None = None,
        confirmed: bool = False,
    ) -> list[Event]:
        """`board` is there. If `relettered`, its X is what has been O until now.

        If it was a guess, a person may have `confirmed` it, and corrected the holes in `misread`.
        """
        stated, record = player_called(self._first, colours), None
        if self._history:
            self._endings -= self._claimed - {self._history.end}
            if relettered:
                self._history = self._history.relettered()
                self._misread = {cell: one and one.opponent for cell, one in self._misread.items()}
            history, was = self._history.then(board, stated, arrivals), self._history.board
            self._misread = {at: one for at, one in self._misread.items() if board[at] == was[at]}
        elif found := resumed(self._saved, board, colours.names):
            record, history, self._misread = found.record, found.history, dict(found.corrections)
            self._endings = set(record.lettered_as(colours.names).line[-1:])
        else:
            history = History.begin(board, stated, arrivals)
        if history.new_game:
            self._endings = {end for end in self._endings if holds(board, end)}
        self._uncorrected, self._claimed, self._saved = history, set(), ()
        self._misread = {**self._misread, **(misread or {})}
        self._endings = set(self._endings)  # a copy of this keeper keeps its own
        return self._announce(history, colours, record=record, confirmed=confirmed)

    def set_hole(self, hole: Cell, disc: Player | None) -> list[Event]:
        """Put `disc` in that very hole, or empty it, even if a disc is then left floating."""
        settled, history = self.settled, self._uncorrected
        if not (settled and history and is_on(settled.board, hole)) or settled.board[hole] == disc:
            return []
        if self._misread.setdefault(hole, settled.board[hole]) == disc:
            del self._misread[hole]
        board = settled.board.with_cell(hole, disc)
        if board != history.board:
            history = history.then(board, player_called(self._first, settled.colours), by_hand=True)
        return self._announce(replace(history, new_game=False), settled.colours, by_hand=True)

    def flip_turn(self) -> list[Event]:
        """Give the turn to the other colour, if a game can have gone that way."""
        if not (self.settled and self._history and self._uncorrected):
            return []
        if not (flipped := self._history.flipped()):
            refusal = "The turn cannot be flipped: the discs on the board decide it"
            return [Warned(self.reading.frame, self.reading.time, refusal)]
        if self._uncorrected.first is not flipped.first:
            self._uncorrected = self._uncorrected.flipped() or self._uncorrected
        return self._announce(flipped, self.settled.colours, by_hand=True)

    def forget(self) -> None:
        """Drop the moves and corrections. The next board starts a new game."""
        self.settled = self._history = self._uncorrected = None
        self._saved, self._misread, self._forgot = (), {}, True

    def snapshot(self) -> GameSnapshot | None:
        """The game as it stands; None until a board has settled."""
        if not (self.settled and self._history and self._uncorrected):
            return None
        return GameSnapshot(
            self.settled, self._history, self._uncorrected, frozenset(self._endings)
        )

    def go_back(self, earlier: GameSnapshot, was_forgotten: bool) -> list[Event]:
        """Announce the game as it stood at `earlier`. If it `was_forgotten`, it is resumed."""
        self._uncorrected, self._misread = earlier.uncorrected, dict(earlier.settled.corrections)
        self._endings |= earlier.endings
        self._forgot = False
        history = replace(earlier.history, new_game=False)
        record = earlier.settled.record() if was_forgotten else None
        return self._announce(history, earlier.settled.colours, by_hand=True, record=record)

    def _announce(
        self,
        history: History,
        colours: Colours,
        by_hand: bool = False,
        record: GameRecord | None = None,
        confirmed: bool = False,
    ) -> list[Event]:
        now = self.reading.frame, self.reading.time
        last_centres = self.settled.centres if self.settled else None
        settled = replace(
            history.settled(*now, colours),
            centres=centres_of(self.reading.grid) or last_centres,
            corrections=tuple(self._misread.items()),
            by_hand=by_hand,
            confirmed=confirmed,
            resumed=record,
        )
        events: list[Event] = [settled]
        if self._history:
            events += _changes_between(self._history, history, settled)
        elif self._forgot:
            events.append(GameBegan(*now))
        self.settled, self._history = settled, history
        if settled.problems:
            problem = IllegalBoard(settled.problems)
            events.append(Warned(*now, problem.words(), problem))
        end = Position(history.end)
        if history.line and end.is_over and not {end.board, end.board.mirrored()} & self._endings:
            self._endings.add(end.board)
            if by_hand:
                self._claimed.add(end.board)
            events.append(GameOver(*now, end.winner, end.winning_line))
        return events


def next_in_hole(board: Board, cell: Cell) -> tuple[Cell, Player | None]:
    """The hole that a click on `cell` changes, and the next of X, O and empty that it can hold."""
    disc = board[cell]
    hole = cell if disc else board.landing(cell.column) or cell
    buried = cell.row > 0 and board[cell.row - 1, cell.column] is not None
    return hole, {None: Player.X, Player.X: Player.O, Player.O: Player.X if buried else None}[disc]


def is_on(board: Board, cell: Cell) -> bool:
    return 0 <= cell.row < board.rules.rows and 0 <= cell.column < board.rules.columns


def _changes_between(before: History, after: History, settled: Settled) -> list[Event]:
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
