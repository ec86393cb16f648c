"""Best play, move by move, from a position whose score is proved."""

from collections.abc import Mapping

from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.budget import Budget
from fourseer.mcts.scores import Bounds, best_of
from fourseer.mcts.solver import Solver


class LineFinder:
    """Its answers are None where the budget runs out. With no solver it sees two moves ahead."""

    def __init__(self, solver: Solver | None, budget: Budget) -> None:
        self._solver, self._budget = solver, budget

    def line(
        self, position: BitPosition, known: Mapping[int, Bounds], advised: int
    ) -> tuple[int, ...] | None:
        """To the end of the game. It starts with `advised` unless another column scores more."""
        score = best_of(known).exact
        if score is None:
            return None
        line = [next(column for column in (advised, *known) if known[column].low == score)]
        while not _ends_with(position, line[-1]):
            position, score = position.play(line[-1]), -score
            column = self._column_scoring(position, score)
            if column is None:
                return None
            line.append(column)
        return tuple(line)

    def punishment(self, position: BitPosition, column: int, known: Bounds) -> int | None:
        """The reply that wins soonest against a column that is proved to lose."""
        if known.exact is None or known.exact >= 0:
            return None
        return self._column_scoring(position.play(column), -known.exact)

    def _column_scoring(self, position: BitPosition, score: int) -> int | None:
        """`score` is the position's own, so some column has it."""
        known, blocks = position.bounds_at_a_glance(), position.blocks()
        columns = [column for column in known if known[column].high >= score]
        columns.sort(key=lambda column: (known[column].low < score, column not in blocks))
        for column in columns[:-1]:
            if known[column].low >= score:
                return column
            if self._solver is None:
                return None
            reaches = self._solver.reaches(position, column, known[column], score, self._budget)
            if reaches is None:
                return None
            if reaches:
                return column
        return columns[-1]


def _ends_with(position: BitPosition, column: int) -> bool:
    return position.holes == 1 or column in position.columns_of(position.winning_moves())
