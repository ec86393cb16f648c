"""Passes the filter's sure boards to the game, and the game's turn and corrections back."""

from collections import deque
from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fourseer.game.board import STANDARD, Board, Cell, Player, Rules
from fourseer.game.order import holds
from fourseer.game.record import GameRecord
from fourseer.vision.discs.gravity import floating_columns
from fourseer.vision.events import Event, Settled, Unsure, Warned
from fourseer.vision.reader import SURE
from fourseer.vision.reading import Reading, board_of, sides_of
from fourseer.vision.tracking.filter import Filter
from fourseer.vision.tracking.game_keeper import GameKeeper, GameSnapshot, is_on, next_in_hole
from fourseer.vision.tracking.guess import Guess
from fourseer.vision.tracking.parameters import Parameters

_DOUBT_AFTER = 0.25  # seconds, so that one bad frame does not make the advice blink
_REPORT_AFTER = 0.8  # seconds for which a guess must stand, unlike one that a passing arm causes
_RESTATE = 0.15  # the change of confidence from which the guess on show gets new marks
_MOST_UNDONE = 100


class _Before(NamedTuple):
    """What `undo` goes back to. `keeper` is given if the change was made to a board in doubt."""

    game: GameSnapshot | None
    filter: Filter
    guess: Guess | None
    keeper: GameKeeper | None = None


class Tracker:
    """Follows one board through any number of games, by the frames' own time.

    `first` is a colour's name, or X or O: who is taken to start when the board cannot tell.
    `settled` is the last sure board. `unsure` is a later one that is only a guess, if there is one.
    """

    def __init__(
        self,
        rules: Rules = STANDARD,
        first: str | None = None,
        parameters: Parameters | None = None,
    ) -> None:
        self.rules, self._parameters = rules, parameters
        self._first, self.in_doubt = first, True
        self._records: Sequence[GameRecord] = ()
        self.unsure: Unsure | None = None
        self._filter, self._keeper = Filter(rules, parameters), GameKeeper(first)
        self._guess: Guess | None = None  # it becomes `unsure` once it has stood for a moment
        self._guessed_at: float | None = None
        self._just_seen: Board | None = None  # sure a moment before the filter started
        self._is_fresh = True  # the filter has not given the game a board yet
        self._unconfirmed_since: float | None = None
        self._expected: Board | None = None  # the last board that the filter was told of
        self._undoable: deque[_Before] = deque(maxlen=_MOST_UNDONE)

    @property
    def settled(self) -> Settled | None:
        return self._keeper.settled

    @property
    def is_guessing(self) -> bool:
        """Whether it needs the best reading that can be made, as it has no sure board to go by."""
        return self._is_fresh or self._guess is not None

    @property
    def wants_looks(self) -> bool:
        """Whether the next frame is worth reading even if nothing has changed."""
        return self._guess is not None and self._filter.certainty.wants_looks

    def resume(self, records: Sequence[GameRecord]) -> None:
        """Carry on with one of these games, latest first, if the first board continues it."""
        self._keeper.resume(records)
        self._records = records

    def resized(self, rules: Rules) -> "Tracker":
        """One for a board of another size, which may still carry on with a saved game."""
        other = Tracker(rules, self._first, self._parameters)
        other.resume(self._records)
        return other

    def update(self, reading: Reading, at_once: bool = False) -> list[Event]:
        """With `at_once` the reading is taken for a settled view, as a still is."""
        self._keeper.reading, seen = reading, self._filter
        if reading.evidence is None:
            self.lose_sight()
            return []
        time, is_first = None if at_once else reading.time, not seen.has_a_board
        if board := seen.see(replace(reading, time=None) if at_once else reading):
            self._take(Guess(board, seen.colours, seen.arrivals(), seen.relettered), is_first)
        elif self.settled and not (is_first or self._guess) and seen.certainty.confidence < SURE:
            self._guess = Guess(self.settled.board, self.settled.colours)
        events: list[Event] = []
        if self._guess and self._is_sure(self._guess) and (board or seen.shows_settled):
            events = self._accept(self._guess)
        elif self._guess:
            events = self._report(self._guess, time)
        self._update_doubt(reading.time)
        return events

    def lose_sight(self) -> None:
        self.in_doubt, self._guessed_at = True, None
        self._filter.lose_sight()

    def confirm(self) -> list[Event]:
        """Take the board on show as right, for as long as its holes look the same."""
        shown, in_sight = self.unsure or self.settled, self._keeper.reading.evidence is not None
        if not (shown and in_sight and self.in_doubt and self._filter.has_seen_a_frame):
            return []
        self._remember_doubt()
        guess = self._guess if self.unsure and self._guess else Guess(shown.board, shown.colours)
        self._expect(guess.board)
        self._filter.pin_doubtful()
        return self._accept(guess, by_hand=True)

    def correct(self, cell: Cell) -> list[Event]:
        """Change a hole to the next of X, O and empty that gravity allows, as `set_hole` does."""
        shown = self._guess or self.settled
        if not (shown and is_on(shown.board, cell)):
            return []
        return self.set_hole(*next_in_hole(shown.board, cell))

    def set_hole(self, cell: Cell, disc: Player | None) -> list[Event]:
        """Overrule the camera about one hole, until that hole visibly changes.

        A column that is left with a floating disc is the camera's again at its next board. In a
        guess, a hole can be set to what it holds already, which ends the doubt about it.
        """
        if self._guess is None:
            return self._by_hand(lambda: self._keeper.set_hole(cell, disc))
        if not is_on(self._guess.board, cell):
            return []
        self._remember_doubt()
        guess = self._correct_guess(self._guess.with_hole(cell, disc), cell)
        if self._is_sure(guess):
            return self._accept(guess, by_hand=True)
        return self._report(guess, None, anew=True)

    def flip_turn(self) -> list[Event]:
        if self._guess is None:
            return self._by_hand(self._keeper.flip_turn)
        reading, refusal = self._keeper.reading, "The turn cannot be flipped: the board is in doubt"
        return [Warned(reading.frame, reading.time, refusal)]

    def forget(self) -> None:
        """Drop the game, and all that was learned of the scene."""
        if snapshot := self._keeper.snapshot():
            self._undoable.append(_Before(snapshot, self._filter, self._guess))
        self._keeper.forget()
        self._restart_filter(None)

    def forget_scene(self) -> None:
        """Keep the game, but drop all that was learned of the scene."""
        self._undoable.clear()
        self._restart_filter(self.settled.board if self.settled and not self.in_doubt else None)

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    def undo(self) -> list[Event]:
        """Take back the last correction, flip, `confirm` or `forget`, if the board is unchanged."""
        if not self._undoable:
            return []
        now, before = self.settled, self._undoable.pop()
        was_replaced, self._filter = before.filter is not self._filter, before.filter
        events: list[Event] = []
        if before.keeper and not before.game:
            before.keeper.reading, self._keeper = self._keeper.reading, before.keeper
        elif before.game and not (before.keeper and _is_same(now, before.game.settled)):
            events = self._keeper.go_back(before.game, was_replaced)
        self._guess, self.unsure, self._is_fresh = before.guess, None, not before.game
        if before.guess:
            self._expected, self.in_doubt = self._filter.board, True
            self.unsure = before.guess.reported(self._filter.certainty, self._keeper.reading)
            return [*events, replace(self.unsure, withdraws_game=bool(now and not before.game))]
        if before.keeper:
            self.in_doubt = True
        else:
            self._tell_filter(None if was_replaced else now)
        return events

    def _restart_filter(self, just_seen: Board | None) -> None:
        self._filter, self._just_seen = Filter(self.rules, self._parameters), just_seen
        self._guess = self.unsure = self._guessed_at = None
        self.in_doubt = self._is_fresh = True

    def _take(self, guess: Guess, is_first: bool) -> None:
        """Every new board of the filter's starts as a guess."""
        self._guess = guess = self._guess.then(guess) if self._guess else guess
        self._guessed_at, self._expected = None, guess.board
        self._expect(guess.board)
        if is_first:
            self._recall(guess)
        elif self.unsure or not self.settled or guess.board != self.settled.board:
            self._undoable.clear()

    def _recall(self, guess: Guess) -> None:
        """Bring in what was known of the first board before the filter started."""
        record = None if self._is_sure(guess) else self._keeper.saved_game_for(guess)
        if record:
            for cell, read in record.corrections:
                if guess.board[cell] == read:
                    guess = self._correct_guess(guess.with_hole(cell, record.board[cell]), cell)
            # A disc that the reader finds again is still there. An empty hole may have been filled.
            if holds(guess.board, record.board):
                self._filter.certainty.vouch(sides_of(record.board) != 0)
        if guess.board == self._just_seen:
            self._filter.pin_doubtful()

    def _correct_guess(self, guess: Guess, cell: Cell) -> Guess:
        self._guess = guess
        self._expect(guess.board)
        for hole in {cell, *guess.misread}:
            if self._filter.board[hole] == guess.board[hole]:
                self._filter.pin(hole)
        return guess

    def _is_sure(self, guess: Guess) -> bool:
        return self._filter.certainty.confidence >= SURE and guess.board == self._filter.board

    def _accept(self, guess: Guess, by_hand: bool = False) -> list[Event]:
        """Give the guess to the game, unless it is the board that the game has already."""
        before, events = self.settled, list[Event]()
        is_renamed = self._is_fresh and before and before.colours != guess.colours
        if not before or before.board != guess.board or guess.relettered or is_renamed:
            events = self._keeper.settle(
                guess.board, guess.colours, guess.arrivals, guess.relettered, guess.misread, by_hand
            )
            if before and not by_hand:  # the first board after `forget` can still be undone
                self._undoable.clear()
        if not by_hand:  # the camera has settled the doubt, so there is no going back to it
            while self._undoable and self._undoable[-1].keeper:
                self._undoable.pop()
        was_fresh, self._is_fresh = self._is_fresh, False
        self._guess = self.unsure = self._guessed_at = None
        self._tell_filter(None if was_fresh and not events else before)
        self._filter.certainty.vouch(np.ones((self.rules.rows, self.rules.columns), bool))
        if by_hand and self._keeper.reading.evidence is not None:
            self.in_doubt, self._unconfirmed_since = False, None
        return events

    def _report(self, guess: Guess, time: float | None, anew: bool = False) -> list[Event]:
        """One event for each guess that lasts. Once one is on show, the next follows at once."""
        shown, certainty = self.unsure, self._filter.certainty
        if time is not None and not shown:
            self._guessed_at = min(time, time if self._guessed_at is None else self._guessed_at)
            if time - self._guessed_at < _REPORT_AFTER:
                return []
        elif time is not None and certainty.wants_looks and shown and shown.board == guess.board:
            return []
        is_news = anew or not shown or shown.board != guess.board
        if is_news or (shown and abs(shown.confidence - certainty.confidence) > _RESTATE):
            self.unsure = guess.reported(certainty, self._keeper.reading)
        return [self.unsure] if is_news and self.unsure else []

    def _remember_doubt(self) -> None:
        keeper, seen = copy(self._keeper), deepcopy(self._filter)
        self._undoable.append(_Before(keeper.snapshot(), seen, self._guess, keeper))

    def _by_hand(self, change: Callable[[], list[Event]]) -> list[Event]:
        snapshot, events = self._keeper.snapshot(), change()
        if snapshot and self.settled is not snapshot.settled:
            self._undoable.append(_Before(snapshot, self._filter, None))
            self._tell_filter(snapshot.settled)
        return events

    def _expect(self, board: Board, mover: Player | None = None) -> None:
        self._expected = _without_floating(board, self._expected or board)
        self._filter.expect(self._expected, mover)

    def _tell_filter(self, before: Settled | None) -> None:
        """Bring the filter up to date with the game. With no `before`, it is told everything."""
        settled = self.settled
        if settled is None or not self._filter.has_seen_a_frame:
            return
        old = self._expected or settled.board
        mover = settled.position.to_move if settled.position and not settled.turn_assumed else None
        self._expect(settled.board, mover)
        board = self._filter.board
        self._filter.certainty.vouch(sides_of(old) != sides_of(board))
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
        """The board is in doubt while there is a guess, or frames fail to confirm it for long."""
        if self._guess:
            self.in_doubt = True
        elif self._filter.confirms_settled:
            self.in_doubt, self._unconfirmed_since = False, None
        elif time is None:
            self.in_doubt = True
        elif self._unconfirmed_since is None or time < self._unconfirmed_since:
            self._unconfirmed_since = time
        elif time - self._unconfirmed_since >= _DOUBT_AFTER:
            self.in_doubt = True


def _is_same(one: Settled | None, other: Settled) -> bool:
    return one is not None and (one.board, one.line) == (other.board, other.line)


def _corrected(settled: Settled | None) -> set[Cell]:
    return {cell for cell, _ in settled.corrections} if settled else set()


def _without_floating(board: Board, old: Board) -> Board:
    """The filter knows only boards that obey gravity, so such columns stay as they are in `old`."""
    sides = sides_of(board)
    return board_of(np.where(floating_columns(sides != 0), sides_of(old), sides), board.connect)
