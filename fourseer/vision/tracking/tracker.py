"""Says which board is there and how surely. It knows nothing of games."""

from dataclasses import replace

import numpy as np

from fourseer.game.board import STANDARD, Board, Cell, Player, Rules
from fourseer.game.order import holds
from fourseer.game.record import Corrections
from fourseer.vision.discs.gravity import floating_columns
from fourseer.vision.reader import SURE
from fourseer.vision.reading import Reading, Status, board_of, sides_of
from fourseer.vision.tracking.filter import Filter
from fourseer.vision.tracking.parameters import Parameters
from fourseer.vision.tracking.sight import Doubt, Sight

_DOUBT_AFTER = 0.25  # seconds, so that one bad frame does not make the advice blink
_REPORT_AFTER = 0.8  # seconds for which a guess must stand, unlike one that a passing arm causes
_RESTATE = 0.15  # the change of confidence from which the guess on show gets new marks


class Tracker:
    """Follows one board, by the frames' own time.

    `sure` is the last sure board. A later one starts as a guess, and if that lasts it is the
    `doubt`. `in_doubt` is true while the board may differ from `sure`.
    """

    def __init__(self, rules: Rules = STANDARD, parameters: Parameters | None = None) -> None:
        self.rules, self.in_doubt = rules, True
        self.sure: Sight | None = None
        self.doubt: Doubt | None = None
        self._parameters, self._filter = parameters, Filter(rules, parameters)
        self._reading = Reading(Status.NO_BOARD)
        self._guess: Sight | None = None
        self._guessed_at: float | None = None
        self._unconfirmed_since: float | None = None
        self._mover: Player | None = None
        self._profile: str | None = None  # with which the last board was read
        self._was_steady = False  # just before the scene was forgotten

    @property
    def shown(self) -> Sight | None:
        """The latest settled board, sure or not."""
        return self._guess or self.sure

    @property
    def is_guessing(self) -> bool:
        """Whether it needs the best reading that can be made, as it has no sure board to go by."""
        return self._guess is not None or not self._filter.has_a_board

    @property
    def wants_looks(self) -> bool:
        """Whether the next frame is worth reading even if nothing has changed."""
        return self._guess is not None and self._filter.certainty.wants_looks

    @property
    def is_steady(self) -> bool:
        """Whether the latest frame shows the board that is on show."""
        return not self.in_doubt or self.doubt is not None

    @property
    def can_confirm(self) -> bool:
        is_shown = bool(self.doubt or self.sure) and self._filter.has_a_board
        return self.in_doubt and is_shown and self._reading.evidence is not None

    def update(self, reading: Reading, at_once: bool = False) -> None:
        """With `at_once` the reading is taken for a settled view, as a still is."""
        self._reading, seen = reading, self._filter
        if reading.evidence is None:
            self.lose_sight()
            return
        time, is_first = None if at_once else reading.time, not seen.has_a_board
        if board := seen.see(replace(reading, time=None) if at_once else reading):
            self._take(board, is_first)
        elif self.sure and not self.is_guessing and seen.certainty.confidence < SURE:
            self._guess = self.sure.afresh()
        if self._is_sure and (board or seen.shows_settled):
            self._accept()
        elif self._guess:
            self._report(self._guess, time)
        self._update_doubt(reading.time)

    def expect(self, mover: Player | None) -> None:
        """Whose turn it is on the sure board, if that is known. Their disc is believed sooner."""
        self._mover = mover
        if self._guess is None:
            self._filter.expect(mover)

    def lose_sight(self) -> None:
        self.in_doubt, self._guessed_at = True, None
        self._filter.lose_sight()

    def forget_scene(self) -> None:
        """Drop all that was learned of how the holes look."""
        self._was_steady, self.in_doubt = self.is_steady, True
        self._filter = Filter(self.rules, self._parameters)

    def confirm(self) -> None:
        """Take the board on show as right, for as long as its holes look the same."""
        guess = self._guess if self.doubt else self.sure and self.sure.afresh()
        assert guess
        self._settle(guess)
        self._filter.pin_doubtful()
        self._accept(by_hand=True)

    def set_hole(self, cell: Cell, disc: Player | None) -> None:
        """Overrule the camera about one hole, until that hole visibly changes.

        A column that is left with a floating disc is the camera's again at its next board.
        """
        was_sure, shown = self._guess is None, self.shown
        assert shown
        self._guess = guess = (shown.afresh() if was_sure else shown).with_hole(cell, disc)
        if self._filter.has_a_board:
            self._settle(guess)
            for hole in {cell, *guess.misread}:
                if self._filter.board[hole] == guess.board[hole]:
                    self._filter.pin(hole)
            if was_sure and cell not in guess.misread:
                self._filter.unpin(cell)
        if was_sure or self._is_sure:
            self._accept(by_hand=True)
        else:
            self.doubt = Doubt.about(guess, self._filter.certainty, self._reading)

    def recall(self, board: Board, corrections: Corrections, is_current: bool) -> None:
        """Bring in what an earlier run knew of the first board, perhaps a moment ago."""
        for cell, read in corrections:
            if self.shown and self.shown.board[cell] == read:
                self.set_hole(cell, board[cell])
        if self._guess and is_current and self._guess.board == board:
            self._filter.pin_doubtful()
        elif self._guess and holds(self._guess.board, board):
            # A disc that the reader finds again is still there. An empty hole may have been filled.
            self._filter.certainty.vouch(sides_of(board) != 0)
        if self._is_sure:
            self._accept(by_hand=True)

    @property
    def _is_sure(self) -> bool:
        guess, seen = self._guess, self._filter
        return bool(guess and seen.certainty.confidence >= SURE and guess.board == seen.board)

    def _take(self, board: Board, is_first: bool) -> None:
        """Every new board of the filter's starts as a guess."""
        seen, shown, profile = self._filter, self.shown, self._reading.profile
        before = self._guess or (self.sure and self.sure.afresh())
        if is_first:  # of this filter, which may be looking at the very picture that the last saw
            is_reread = self._was_steady
        else:  # with the same profile, a disc that has hardly changed its hole is a faint one
            is_reread = seen.looks_same and (profile != self._profile or holds(seen.board, board))
        guess = Sight(board, seen.colours, {} if is_first and shown else seen.arrivals(), is_reread)
        was_sure = is_first and self._was_steady and shown is self.sure
        self._settle(before.then(guess) if before else guess, is_seen=True)
        self._profile = profile
        if self.sure:  # with none, guesses that keep changing must still come on show
            self._guessed_at = None
        if was_sure and shown and shown.board == board:
            seen.pin_doubtful()

    def _settle(self, guess: Sight, is_seen: bool = False) -> None:
        """The filter knows only boards that obey gravity, so other columns stay as they are."""
        self._guess, sides = guess, sides_of(guess.board)
        if not is_seen:
            sides = np.where(floating_columns(sides != 0), sides_of(self._filter.board), sides)
        self._filter.settle(board_of(sides, self.rules.connect))

    def _accept(self, by_hand: bool = False) -> None:
        guess, sure = self._guess, self.sure
        assert guess
        if by_hand or not sure or (sure.board, sure.colours) != (guess.board, guess.colours):
            self.sure = guess
        self._guess = self.doubt = self._guessed_at = None
        self._filter.expect(self._mover)
        self._filter.certainty.vouch(np.ones((self.rules.rows, self.rules.columns), bool))
        if by_hand and self._reading.evidence is not None:
            self.in_doubt, self._unconfirmed_since = False, None

    def _report(self, guess: Sight, time: float | None) -> None:
        """A guess goes on show if it lasts. Once one is on show, the next follows at once."""
        shown, certainty = self.doubt, self._filter.certainty
        if time is not None and not shown:
            self._guessed_at = min(time, time if self._guessed_at is None else self._guessed_at)
            if time - self._guessed_at < _REPORT_AFTER:
                return
        elif shown and shown.board == guess.board:
            is_early = time is not None and certainty.wants_looks
            if is_early or abs(shown.confidence - certainty.confidence) <= _RESTATE:
                return
        self.doubt = Doubt.about(guess, certainty, self._reading)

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
