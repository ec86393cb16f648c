"""Exact scores, found in steps of a chosen length so that the work can be dropped at any time."""

import numpy as np

from fourseer.game.board import STANDARD
from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.compiled import negamax
from fourseer.mcts.compiled.book import NO_BOOK, open_book
from fourseer.mcts.compiled.shape import Shape, shape_of
from fourseer.mcts.compiled.table import new_tables
from fourseer.mcts.scores import Bounds, best_of

_NO_LIMIT = 2**62
# With more holes than this and no book, an outcome usually takes minutes or more to prove.
_REACH = 36


class Solver:
    """One thread's search. Solvers of one-word boards may share a `table`."""

    def __init__(self, shape: Shape, table: np.ndarray | None = None, *, book: bool = True) -> None:
        self._tables = new_tables(shape, table)
        self.table = self._tables[0]
        self._shape = shape
        self._book = open_book() if book and shape is shape_of(STANDARD) else NO_BOOK
        self._frames = np.zeros(shape.size + 1, negamax.FRAME)
        self._boards = np.zeros((shape.size + 1) * negamax.BOARDS * shape.words, np.uint64)
        self._credits = np.zeros((2, shape.columns * shape.stride), np.int64)
        self._cursors = np.zeros(1, negamax.CURSOR)
        self._question: tuple[BitPosition, int, int] | None = None
        self._search(0)  # compiles

    @property
    def nodes(self) -> int:
        """How many positions it has entered so far."""
        return int(self._cursors["nodes"][0])

    def can_reach_the_end(self, position: BitPosition) -> bool:
        return position.holes <= _REACH or len(self._book) > 0

    def forget(self) -> None:
        """Go back to knowing nothing, so that the same questions take the same steps."""
        for memory in (*self._tables, self._credits):
            memory.fill(0)
        self.drop_question()

    def drop_question(self) -> None:
        """Make the next `narrow` start afresh."""
        self._question = None

    def narrow(
        self, position: BitPosition, column: int, known: Bounds, target: int, nodes: int = _NO_LIMIT
    ) -> Bounds:
        """Tighten `known` by finding whether `column` scores at least `target`.

        `known` is inexact, and no looser than `bounds_at_a_glance`. If `nodes` are not enough it
        comes back unchanged, and asking the same again goes on from there.
        """
        if self._question != (position, column, target):
            self._question = (position, column, target)
            after = position.play(column)
            boards = self._shape.pack(after.mover, after.occupied, after.their_threats())
            start = after.holes * negamax.BOARDS * self._shape.words
            self._boards[start : start + len(boards)] = boards
            self._cursors[0] = (after.holes, after.holes, 1 - target, self.nodes)
        reply = self._search(nodes)
        if reply == negamax.UNFINISHED:
            return known
        self._question = None
        score = -reply
        return known.within(
            Bounds(score, known.high) if score >= target else Bounds(known.low, score)
        )

    def column_scores(self, position: BitPosition) -> list[int | None]:
        """Every column's score, however long it takes; None for a full one."""
        scores: list[int | None] = [None] * self._shape.columns
        for column, known in position.bounds_at_a_glance().items():
            while known.exact is None:
                known = self.narrow(position, column, known, next_target(known))
            scores[column] = known.exact
        return scores

    def score(self, position: BitPosition) -> int:
        """The best column's score, however long it takes."""
        columns = position.bounds_at_a_glance()
        while (best := best_of(columns)).exact is None:
            target = next_target(best)
            for column, known in columns.items():
                if known.high >= target:
                    columns[column] = self.narrow(position, column, known, target)
                    if columns[column].low >= target:
                        columns = {column: columns[column]} | columns
                        break
        return best.low

    def _search(self, nodes: int) -> int:
        return negamax.search(
            self._shape,
            self._tables,
            self._book,
            self._frames,
            self._boards,
            self._credits,
            self._cursors,
            nodes,
        )


def next_target(known: Bounds) -> int:
    """The question to ask next. Those far from a draw are the cheap ones, so they come first."""
    low, high = known
    middle = (low + high) // 2
    middle = min(middle, -(-low // 2)) if middle <= 0 else max(middle, high // 2)
    return min(max(middle, low), high - 1) + 1
