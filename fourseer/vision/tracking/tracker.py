"""Passes the filter's boards to the game, and the game's turn and corrections to the filter."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fourseer.game.board import STANDARD, Board, Cell, Player, Rules
from fourseer.game.record import GameRecord
from fourseer.vision.discs.gravity import floating_columns
from fourseer.vision.events import Event, Settled
from fourseer.vision.reading import Reading, board_of, sides_of
from fourseer.vision.tracking.filter import Filter
from fourseer.vision.tracking.game_keeper import GameKeeper, GameSnapshot
from fourseer.vision.tracking.parameters import Parameters

_DOUBT_AFTER = 0.25  # seconds, so that one bad frame does not make the advice blink
_MOST_UNDONE = 100


class Tracker:
    """Follows one board through any number of games, by the frames' own time.

    `first` is a colour's name, or X or O: who is taken to start when the board cannot tell.
    """

    def __init__(
        self,
        rules: Rules = STANDARD,
        first: str | None = None,
        parameters: Parameters | None = None,
    ) -> None:
        self.rules, self._parameters = rules, parameters
        self.in_doubt = True
        self._filter, self._keeper = Filter(rules, parameters), GameKeeper(first)
        self._unconfirmed_since: float | None = None
        self._expected: Board | None = None  # the last board that the filter was told of
        self._undoable: deque[tuple[GameSnapshot, Filter]] = deque(maxlen=_MOST_UNDONE)

    @property
    def settled(self) -> Settled | None:
        return self._keeper.settled

    def resume(self, records: Sequence[GameRecord]) -> None:
        """Carry on with one of these games, latest first, if the first board continues it."""
        self._keeper.resume(records)

    def update(self, reading: Reading, at_once: bool = False) -> list[Event]:
        """With `at_once` the reading is taken for a settled view, as a still is."""
        self._keeper.reading, seen = reading, self._filter
        if reading.evidence is None:
            self.lose_sight()
            return []
        events: list[Event] = []
        if board := seen.see(replace(reading, time=None) if at_once else reading):
            before = self.settled
            # A filter that has started afresh may find the board just as it was.
            if not (before and (before.board, before.colours) == (board, seen.colours)):
                events = self._keeper.settle(board, seen.colours, seen.arrivals(), seen.relettered)
                if before:  # or this is the first board after `forget`, which can still be undone
                    self._undoable.clear()
            self._tell_filter(before if events else None)
        self._update_doubt(reading.time)
        return events

    def lose_sight(self) -> None:
        self.in_doubt = True
        self._filter.lose_sight()

    def correct(self, cell: Cell) -> list[Event]:
        """Change a hole to the next of X, O and empty that gravity allows, as `set_hole` does."""
        return self._by_hand(lambda: self._keeper.correct(cell))

    def set_hole(self, cell: Cell, disc: Player | None) -> list[Event]:
        """Overrule the camera about one hole, until that hole visibly changes.

        A column that is left with a floating disc is the camera's again at its next board.
        """
        return self._by_hand(lambda: self._keeper.set_hole(cell, disc))

    def flip_turn(self) -> list[Event]:
        return self._by_hand(self._keeper.flip_turn)

    def forget(self) -> None:
        """Drop the game, and all that was learned of the scene."""
        if snapshot := self._keeper.snapshot():
            self._undoable.append((snapshot, self._filter))
        self._keeper.forget()
        self._filter, self.in_doubt = Filter(self.rules, self._parameters), True

    def forget_scene(self) -> None:
        """Keep the game, but drop all that was learned of the scene."""
        self._undoable.clear()
        self._filter, self.in_doubt = Filter(self.rules, self._parameters), True

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    def undo(self) -> list[Event]:
        """Take back the last correction, flip or `forget`, if the board has not changed since."""
        if not self._undoable:
            return []
        before, (snapshot, earlier_filter) = self.settled, self._undoable.pop()
        was_forgotten, self._filter = earlier_filter is not self._filter, earlier_filter
        events = self._keeper.go_back(snapshot, was_forgotten)
        self._tell_filter(None if was_forgotten else before)
        return events

    def _by_hand(self, change: Callable[[], list[Event]]) -> list[Event]:
        snapshot, events = self._keeper.snapshot(), change()
        if snapshot and self.settled is not snapshot.settled:
            self._undoable.append((snapshot, self._filter))
            self._tell_filter(snapshot.settled)
        return events

    def _tell_filter(self, before: Settled | None) -> None:
        """Bring the filter up to date with the game. With no `before`, it is told everything."""
        settled = self.settled
        if settled is None or not self._filter.has_seen_a_frame:
            return
        old = self._expected or settled.board
        self._expected = board = _without_floating(settled.board, old)
        mover = settled.position.to_move if settled.position and not settled.turn_assumed else None
        self._filter.expect(board, mover)
        pinned, was_pinned = _corrected(settled), _corrected(before)
        for cell in pinned:
            if board[cell] == settled.board[cell] and (not before or old[cell] != board[cell]):
                self._filter.pin(cell)
        for cell in was_pinned - pinned if settled.by_hand else ():
            self._filter.unpin(cell)
        if self._keeper.reading.evidence is not None and (
            settled.by_hand or self._filter.confirms_settled
        ):
            self.in_doubt, self._unconfirmed_since = False, None

    def _update_doubt(self, time: float | None) -> None:
        """The board is in doubt once frames have failed to confirm it for a moment."""
        if self._filter.confirms_settled:
            self.in_doubt, self._unconfirmed_since = False, None
        elif time is None:
            self.in_doubt = True
        elif self._unconfirmed_since is None or time < self._unconfirmed_since:
            self._unconfirmed_since = time
        elif time - self._unconfirmed_since >= _DOUBT_AFTER:
            self.in_doubt = True


def _corrected(settled: Settled | None) -> set[Cell]:
    return {cell for cell, _ in settled.corrections} if settled else set()


def _without_floating(board: Board, old: Board) -> Board:
    """The filter knows only boards that obey gravity, so such columns stay as they are in `old`."""
    sides = sides_of(board)
    return board_of(np.where(floating_columns(sides != 0), sides_of(old), sides), board.connect)
