"""Exact scores, found in steps of a chosen length so that the work can be dropped at any time."""

from functools import partial

import numpy as np

from fourseer.game.board import STANDARD
from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.budget import Budget
from fourseer.mcts.compiled import negamax
from fourseer.mcts.compiled.arrays import Words
from fourseer.mcts.compiled.bitboard import win_score
from fourseer.mcts.compiled.book import NO_BOOK, open_book
from fourseer.mcts.compiled.prior import Prior, shipped_prior
from fourseer.mcts.compiled.shape import Shape, shape_of
from fourseer.mcts.compiled.table import new_table, with_small_table
from fourseer.mcts.scores import UNBOUNDED, Bounds
from fourseer.mcts.sizes import table_sizes

_NO_LIMIT = 2**62
# With more holes than this and no book, an outcome usually takes minutes or more to prove.
_REACH = 36
# A win comes soon if it scores this share of the holes.
_SOON = 0.3


class Solver:
    """One thread's search. Solvers of one-word boards may share a `table`."""

    def __init__(
        self,
        shape: Shape,
        table: Words | None = None,
        *,
        book: bool = True,
        prior: Prior | None = None,
    ) -> None:
        self.table = new_table(shape, table_sizes().table) if table is None else table
        self._shape = shape
        self._book = open_book() if book and shape is shape_of(STANDARD) else NO_BOOK
        self._tables = with_small_table(shape, self.table)
        self._boards = np.zeros((shape.size + 1) * negamax.BOARDS * shape.words, np.uint64)
        self._credits = np.zeros((2, shape.columns * shape.stride), np.int64)
        self._cursors = np.zeros(1, negamax.CURSOR)
        self.state = (
            self._tables,
            self._book,
            prior or shipped_prior(shape),
            np.zeros(shape.size + 1, negamax.FRAME),
            self._boards,
            self._credits,
            self._cursors,
        )
        self._search = partial(negamax.search, shape, *self.state)
        self._question: tuple[BitPosition, int] | None = None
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
        reply = self._ask(position.play(column), 1 - target, nodes)
        return known if reply is None else known.within(_answered(target, -reply))

    def reaches(
        self, position: BitPosition, column: int, known: Bounds, target: int, budget: Budget
    ) -> bool | None:
        """Whether `column` scores at least `target`; None if the budget runs out."""
        while known.low < target <= known.high:
            if not budget.allows_nodes:
                return None
            before = self.nodes
            with budget.solving() as step:
                known = self.narrow(position, column, known, target, step.size)
                step.done = self.nodes - before
        return known.low >= target

    def column_scores(self, position: BitPosition) -> list[int | None]:
        """Every column's score, however long it takes; None for a full one."""
        scores: list[int | None] = [None] * self._shape.columns
        for column, known in position.bounds_at_a_glance().items():
            while known.exact is None:
                known = self.narrow(position, column, known, next_target(known, position.holes))
            scores[column] = known.exact
        return scores

    def score(self, position: BitPosition) -> int:
        """The best column's score, however long it takes."""
        holes = position.holes
        if position.winning_moves():
            return win_score(holes)
        known = Bounds(-win_score(holes - 1), win_score(holes - 2))
        while known.exact is None:
            target = next_target(known, holes)
            reply = self._ask(position, target, _NO_LIMIT)
            assert reply is not None
            known = known.within(_answered(target, reply))
        return known.low

    def _ask(self, position: BitPosition, target: int, nodes: int) -> int | None:
        """A lower bound if it reaches `target`, else an upper one; None if unfinished."""
        if self._question != (position, target):
            self._question = (position, target)
            holes, boards = position.holes, position.pack()
            start = holes * negamax.BOARDS * self._shape.words
            self._boards[start : start + len(boards)] = boards
            self._cursors[0] = (holes, holes, target, self.nodes)
        reply = self._search(nodes)
        if reply == negamax.UNFINISHED:
            return None
        self._question = None
        return reply


def _answered(target: int, reply: int) -> Bounds:
    return Bounds(reply, UNBOUNDED.high) if reply >= target else Bounds(UNBOUNDED.low, reply)


def next_target(known: Bounds, holes: int) -> int:
    """The question to ask next about a position with so many holes.

    First whether either side wins soon, which is cheap to find out. If not, outwards from a draw:
    the answers overshoot, and so leave fewer of the costly questions than halving would.
    """
    low, high = known
    soon = max(int(_SOON * holes), 1)
    if low >= soon or high <= -soon:
        return (low + high) // 2 + 1
    for target in (soon, 1 - soon):
        if low < target <= high:
            return target
    return min(max(1, low + 1), high)
