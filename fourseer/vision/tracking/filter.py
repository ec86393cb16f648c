"""Weighs the evidence: readings in, settled boards out."""

from dataclasses import replace

from fourseer.game.board import Board, Cell, Player, Rules
from fourseer.game.order import Arrivals
from fourseer.vision.reading import RED_AND_YELLOW, Reading
from fourseer.vision.tracking import letters
from fourseer.vision.tracking.history import History
from fourseer.vision.tracking.observer import Observer


class Filter:
    """`colours` and `relettered` go with the last board that `see` gave.

    `relettered` says that X and O have exchanged letters: until a game's second colour appears,
    they are a guess.
    """

    def __init__(self, rules: Rules) -> None:
        self.colours, self.relettered = RED_AND_YELLOW, False
        self._observer = Observer(Board.empty(rules))
        self._history: History | None = None
        self._candidate: History | None = None

    @property
    def vouches(self) -> bool:
        """Whether the latest frame shows the settled board and hides no move."""
        return self._observer.vouches

    def see(self, reading: Reading) -> Board | None:
        """A newly settled board, which `expect` must then confirm or amend."""
        assert reading.evidence is not None
        past, observer = self._history, self._observer
        swapped = bool(past and letters.swapped(self.colours, reading.colours, past.board))
        board = observer.see(reading, reading.evidence, swapped)
        if board is None:
            return None
        if self._candidate is None or self._candidate.board != board:
            self._candidate = past.then(board) if past else History.begin(board)
        if not observer.proves(self._candidate):
            return None
        if past and observer.swapped:
            was_guess = self._candidate.new_game or not _has_both(past.board)
            self.relettered = _has_both(board) and was_guess
            if not self.relettered:
                return board
        self.colours = reading.colours
        return board.relettered() if self.relettered else board

    def arrivals(self) -> Arrivals:
        return self._observer.arrivals()

    def expect(self, board: Board, mover: Player | None) -> None:
        """`board` is the settled one. `mover` is None unless the turn is known."""
        past = self._history.relettered() if self._history and self.relettered else self._history
        history = past.then(board) if past else History.begin(board)
        if mover:
            first = mover.opponent if board.count() % 2 else mover
            history = History(board, (board,), first, first_known=True)
        elif history.legal:
            history = replace(history, first_known=False)
        self._observer.settle(history, self.relettered)
        self._history, self._candidate, self.relettered = history, None, False

    def pin(self, cell: Cell) -> None:
        """Hold `cell` as it is settled now, until the hole visibly changes."""
        self._observer.pin(cell)

    def unpin(self, cell: Cell) -> None:
        """The correction of `cell` was undone."""
        self._observer.pin(cell)  # outweighs the looks that the correction taught

    def lose_sight(self) -> None:
        self._observer.lose_sight()


def _has_both(board: Board) -> bool:
    return all(board.count(player) for player in Player)
