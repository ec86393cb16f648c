"""Puts questions to the solver, the most useful first, until every column's score is exact."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial

from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.compiled.shape import Shape
from fourseer.mcts.scores import Bounds, Outcome, best_of
from fourseer.mcts.solver import Solver, next_target
from fourseer.mcts.threads import run_together

# Asking costs about as much as this many nodes.
_QUESTION_NODES = 300

# Does this column score at least this much?
_Question = tuple[int, int]


class Prover:
    """Its threads share one table, and each takes a column of its own."""

    def __init__(self, shape: Shape, threads: int) -> None:
        self.solver = Solver(shape)
        helpers = threads - 1 if shape.words == 1 else 0  # wider entries could be read half written
        self._solvers = [self.solver, *(Solver(shape, self.solver.table) for _ in range(helpers))]
        self._asked: dict[Solver, _Question] = {}
        self._position: BitPosition | None = None
        self._lock = threading.Lock()

    def forget(self) -> None:
        self.solver.forget()
        self._position = None

    def prove(
        self, position: BitPosition, known: dict[int, Bounds], order: Sequence[int], nodes: int
    ) -> int:
        """Tighten `known` in place, with about `nodes` nodes a thread. Return the most one used.

        `order` lists the open columns, the likeliest best first.
        """
        if position != self._position:
            self._position = position
            self._asked.clear()
            for solver in self._solvers:
                solver.drop_question()
        if position.is_symmetric:
            last = position.shape.columns - 1
            order = list(dict.fromkeys(min(column, last - column) for column in order))
            _share_with_mirror_images(known)  # the trees may have proved only one of a pair
        work = partial(self._work, position, known, order, nodes)
        return max(run_together(partial(work, solver) for solver in self._solvers))

    def _work(
        self,
        position: BitPosition,
        known: dict[int, Bounds],
        order: Sequence[int],
        nodes: int,
        solver: Solver,
    ) -> int:
        used, symmetric = 0, position.is_symmetric
        while used < nodes:
            with self._lock:
                question = self._next_question(solver, position, known, order)
            if question is None:
                break
            (column, target), before = question, solver.nodes
            bounds = solver.narrow(position, column, known[column], target, nodes - used)
            used += solver.nodes - before + _QUESTION_NODES
            with self._lock:
                known[column] = known[column].within(bounds)
                if symmetric:
                    _share_with_mirror_images(known)
        return used

    def _next_question(
        self, solver: Solver, position: BitPosition, known: dict[int, Bounds], order: Sequence[int]
    ) -> _Question | None:
        def is_open(column: int, target: int) -> bool:
            return known[column].low < target <= known[column].high

        question = self._asked.pop(solver, None)
        if question is None or not is_open(*question):
            taken = {column for column, _ in self._asked.values()}
            free = [column for column in order if column not in taken]
            plan = _outcome_first if solver.can_reach_the_end(position) else _nearest_first
            question = next(
                (ask for ask in plan(position.holes, known, free) if is_open(*ask)), None
            )
        if question:
            self._asked[solver] = question
        return question


def _share_with_mirror_images(known: dict[int, Bounds]) -> None:
    """For a symmetric position."""
    columns = sorted(known)
    for column, image in zip(columns, reversed(columns), strict=True):
        known[column] = known[column].within(known[image])


def _outcome_first(
    holes: int, known: dict[int, Bounds], order: Sequence[int]
) -> Iterator[_Question]:
    """A column that keeps the outcome, the quickest win, every verdict, then every score."""
    best = best_of(known)
    if best.outcome is Outcome.UNKNOWN:
        yield from ((column, target) for column in order for target in (1, 0) if target > best.low)
    elif best.low > 0 and best.exact is None:
        leaders = sorted(order, key=lambda column: -known[column].low)
        yield from ((column, next_target(best, holes)) for column in leaders)
    yield from ((column, target) for column in order for target in (0, 1))
    yield from ((column, next_target(known[column], holes)) for column in order)


def _nearest_first(
    holes: int, known: dict[int, Bounds], order: Sequence[int]
) -> Iterator[_Question]:
    """Iterative deepening: the sooner a win or loss would come, the sooner we look for it."""
    questions = [
        (column, target)
        for column in order
        for target in (known[column].high, known[column].low + 1)
    ]
    yield from sorted(questions, key=lambda question: -abs(question[1] - 0.25))
