"""The tracker: the one place where the filter's boards meet the game."""

from collections.abc import Sequence
from dataclasses import replace

from fourseer.game.board import STANDARD, Cell, Rules
from fourseer.game.record import GameRecord
from fourseer.vision.events import Event, Settled
from fourseer.vision.reading import Reading
from fourseer.vision.tracking.filter import Filter
from fourseer.vision.tracking.game_keeper import GameKeeper
from fourseer.vision.tracking.parameters import Parameters

_DOUBT_AFTER = 0.25  # seconds, so that one bad frame does not make the advice blink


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
        self._unvouched_since: float | None = None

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
            self._tell_filter(before if events else None)
        self._weigh_doubt(reading.time)
        return events

    def lose_sight(self) -> None:
        self.in_doubt = True
        self._filter.lose_sight()

    def correct(self, cell: tuple[int, int]) -> list[Event]:
        """Change what a hole holds, until the hole visibly changes."""
        before, events = self.settled, self._keeper.correct(cell)
        self._tell_filter(before)
        return events

    def flip_turn(self) -> list[Event]:
        before, events = self.settled, self._keeper.flip_turn()
        self._tell_filter(before)
        return events

    def forget(self) -> None:
        """Drop the game, and all that was learned of the scene."""
        self._keeper.forget()
        self.unlearn()

    def unlearn(self) -> None:
        """Keep the game, but drop all that was learned of the scene."""
        self._filter, self.in_doubt = Filter(self.rules, self._parameters), True

    def _tell_filter(self, before: Settled | None) -> None:
        settled = self.settled
        if settled is None or settled is before:
            return
        mover = settled.position.to_move if settled.position and not settled.turn_assumed else None
        self._filter.expect(settled.board, mover)
        pinned, was_pinned = _corrected(settled), _corrected(before)
        for cell in pinned:
            if not before or before.board[cell] != settled.board[cell]:
                self._filter.pin(cell)
        for cell in was_pinned - pinned if settled.by_hand else ():
            self._filter.unpin(cell)
        if self._keeper.reading.evidence is not None and (settled.by_hand or self._filter.vouches):
            self.in_doubt, self._unvouched_since = False, None

    def _weigh_doubt(self, time: float | None) -> None:
        if self._filter.vouches:
            self.in_doubt, self._unvouched_since = False, None
        elif time is None:
            self.in_doubt = True
        elif self._unvouched_since is None or time < self._unvouched_since:
            self._unvouched_since = time
        elif time - self._unvouched_since >= _DOUBT_AFTER:
            self.in_doubt = True


def _corrected(settled: Settled | None) -> set[Cell]:
    return {cell for cell, _ in settled.corrections} if settled else set()
