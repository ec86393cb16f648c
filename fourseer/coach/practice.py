"""One puzzle after another, on a real board or on the page."""

from fourseer.coach.deck import Deck
from fourseer.coach.exercise import Exercise
from fourseer.game.board import Board


class Practice:
    """With no `board` to set up, each puzzle is ready at once."""

    def __init__(self, deck: Deck, board: Board | None = None) -> None:
        self.deck, self.solved = deck, 0
        self._is_real = board is not None
        self._start(board)

    def see(self, board: Board) -> None:
        """Emptying a real board after a solved puzzle asks for the next."""
        self.exercise.see(board)
        self._conclude()
        if self.exercise.solved and not board.count():
            self.next_puzzle()

    def play(self, column: int) -> None:
        self.exercise.play(column)
        self._conclude()

    def next_puzzle(self) -> None:
        """One that was tried and not solved comes back."""
        exercise = self.exercise
        if not (exercise.solved or exercise.flawless):
            self.deck.finish(exercise.puzzle, flawless=False)
        self._start(exercise.board if self._is_real else None)

    def _start(self, board: Board | None) -> None:
        puzzle = self.deck.deal()
        self.exercise, self._concluded = Exercise(puzzle, board or puzzle.position.board), False

    def _conclude(self) -> None:
        if self.exercise.solved and not self._concluded:
            self._concluded, self.solved = True, self.solved + 1
            self.deck.finish(self.exercise.puzzle, self.exercise.flawless)
