"""Among columns of equal outcome, the one where a person is most likely to go wrong."""

from collections.abc import Mapping

import numpy as np

from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.budget import Budget
from fourseer.mcts.compiled.arrays import Words
from fourseer.mcts.compiled.playout import column_orders, mean_reward
from fourseer.mcts.compiled.shape import Shape
from fourseer.mcts.scores import Bounds, Outcome, best_of
from fourseer.mcts.solver import Solver

# A person can be expected to find a win that takes fewer moves than this.
_FORESIGHT = 6
_PLAYOUTS_A_LANE = 128
_SEED = 0x2545F4914F6CDD1D  # fixed, so that a proved position always gets the same advice


def tied_columns(position: BitPosition, known: Mapping[int, Bounds]) -> list[int]:
    """The columns proved to share a draw or a loss, except for losses that are easy to see."""
    best = best_of(known)
    if best.outcome is Outcome.DRAW:
        return [column for column, bounds in known.items() if bounds.low == 0]
    if best.outcome is Outcome.LOSS and not position.blocks():  # or it would look like giving up
        floor = min(best.low, _FORESIGHT - 1 - position.holes // 2)
        return [column for column, bounds in known.items() if bounds.low >= floor]
    return []


def trickiest(
    position: BitPosition,
    tied: Mapping[int, Bounds],
    solver: Solver,
    budget: Budget,
) -> int:
    """The tied column that gives the opponent the most chance to slip.

    The slip may come at once: we count the sensible replies that are proved to throw the
    outcome away, if the budget covers them all. Or later: playouts estimate that.
    """
    later = {
        column: 1 - playout_reward(position.shape, position.play(column).pack(), _SEED)
        for column in tied
    }
    at_once = dict.fromkeys(tied, 0.0)
    for column, bounds in tied.items():
        share = _slips(position.play(column), int(bounds.high < 0), solver, budget)
        if share is None:
            return max(tied, key=lambda column: (later[column], tied[column]))
        at_once[column] = share
    return max(tied, key=lambda c: (at_once[c] + (1 - at_once[c]) * later[c], tied[c]))


def playout_reward(shape: Shape, boards: Words, seed: int) -> float:
    """The mover's share of the points between people who see one move ahead and have no plan."""
    orders, random = column_orders(shape, follow_ups=0), np.array([seed], np.int64)
    return mean_reward(shape, orders, random, boards, _PLAYOUTS_A_LANE * shape.lanes)


def _slips(position: BitPosition, due: int, solver: Solver, budget: Budget) -> float | None:
    """The share of the safe moves that score less than is `due`; None if the budget runs out."""
    replies = position.columns_of(position.safe_moves())
    if position.winning_moves() or not replies:
        return 0.0
    known, slips = position.bounds_at_a_glance(), 0
    for column in replies:
        if (holds := solver.reaches(position, column, known[column], due, budget)) is None:
            return None
        slips += not holds
    return slips / len(replies)
