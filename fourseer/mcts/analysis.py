"""The thinking about one position: the trees and the solver take turns and share their proofs."""

from collections.abc import Collection, Iterator, Mapping
from random import Random

from fourseer.game.position import Position
from fourseer.mcts.advice import Advice, Verdict
from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.budget import Budget
from fourseer.mcts.forest import Forest
from fourseer.mcts.prover import Prover
from fourseer.mcts.scores import Bounds, Outcome, best_of
from fourseer.mcts.tree import Tally

# The length of the shorter turn, against that of the search more likely to settle the matter.
_MINOR_TURN = 0.2
_SECONDS_TO_MAKE_ROOM = 0.05
# A mean reward further than this from a half reads as a win or a loss.
_CLEAR_LEAD = 0.08


class Analysis:
    def __init__(
        self, position: Position, forest: Forest | None, prover: Prover | None, generator: Random
    ) -> None:
        self.position, self.root = position, BitPosition.of(position)
        self.known = self.root.bounds_at_a_glance()
        self._tallies: dict[int, Tally] = {}
        self._playouts = 0
        self._prover = prover
        self._forest = forest if self.root.safe_moves() and not self.root.winning_moves() else None
        if self._forest:
            self._forest.move_to(self.root, generator)

    @property
    def has_tree(self) -> bool:
        return self._forest is not None

    @property
    def is_solved(self) -> bool:
        return all(low == high for low, high in self.known.values())

    def run(self, budget: Budget) -> Iterator[None]:
        """Yield after each step, until the budget is spent or nothing is left to learn."""
        forest, prover = self._forest, self._prover
        solvable = prover is not None and prover.solver.can_reach_the_end(self.root)
        if forest:
            self._grow(forest, budget, _MINOR_TURN if solvable else 1)
            yield
        while not self.is_solved:
            solving = prover is not None and budget.allows_nodes
            if prover and solving:
                with budget.solving(1 if solvable else _MINOR_TURN) as step:
                    step.done = prover.prove(self.root, self.known, self.likeliest(), step.size)
                if forest:
                    self.known = forest.share_proofs(self.known)
                yield
            if forest and budget.allows_playouts and not forest.is_finished:
                if budget.seconds_left > _SECONDS_TO_MAKE_ROOM:
                    forest.make_room()
                self._grow(forest, budget, _MINOR_TURN if solvable else 1)
                yield
            elif not solving:
                return

    def likeliest(self) -> list[int]:
        """The open columns, the most visited first."""
        return sorted(self.known, key=lambda column: -self._tally(column).visits)

    def prospect(self) -> float:
        """The mover's expected share of the points, from 0 to 1."""
        outcome = best_of(self.known).outcome
        if outcome is not Outcome.UNKNOWN:
            return {Outcome.WIN: 1, Outcome.DRAW: 0.5, Outcome.LOSS: 0}[outcome]
        visits, points = self._tally(self.choice())
        return points / (2 * visits) if visits else 0.5

    def choice(self) -> int:
        return best_column(self.known, self._tallies, self.root.blocks())

    def advice(self, seconds: float, column: int | None, estimates: bool) -> Advice:
        """The advice as it stands; `column` overrides the choice."""
        known, columns = self.known, range(self.root.shape.columns)
        return Advice(
            position=self.position,
            column=self.choice() if column is None else column,
            outcome=best_of(known).outcome,
            scores=tuple(known[c].exact if c in known else None for c in columns),
            visits=tuple(self._tally(c).visits for c in columns),
            playouts=self._playouts,
            seconds=seconds,
            final=False,
            verdicts=tuple(
                verdict_on(known[c], self._tally(c) if estimates else Tally())
                if c in known
                else None
                for c in columns
            ),
            wins=tuple(self._tally(c).points // 2 for c in columns),
        )

    def _tally(self, column: int) -> Tally:
        return self._tallies.get(column, Tally())

    def _grow(self, forest: Forest, budget: Budget, weight: float) -> None:
        with budget.growing(weight) as step:
            step.done = forest.grow(step.size)
        self._playouts += step.done
        self._tallies = forest.tallies()
        self.known = forest.share_proofs(self.known)


def verdict_on(bounds: Bounds, tally: Tally) -> Verdict:
    if bounds.outcome is not Outcome.UNKNOWN:
        return Verdict(bounds.outcome, proved=True)
    if not tally.visits:
        return Verdict(Outcome.UNKNOWN, proved=False)
    lead = tally.points / (2 * tally.visits) - 0.5
    if lead > _CLEAR_LEAD and bounds.high > 0:
        return Verdict(Outcome.WIN, proved=False)
    if lead < -_CLEAR_LEAD and bounds.low < 0:
        return Verdict(Outcome.LOSS, proved=False)
    return Verdict(Outcome.DRAW, proved=False)


def best_column(
    known: Mapping[int, Bounds], tallies: Mapping[int, Tally], blocks: Collection[int] = ()
) -> int:
    """Proofs decide where they can, then visits, then the order of `known`.

    So it is the quickest win or the slowest loss that is proved, and a sure draw is given up only
    for a column that looks like a win. Where all lose alike, it is one of the `blocks`.
    """
    best = best_of(known)

    def rank(column: int) -> tuple[object, ...]:
        bounds, tally = known[column], tallies.get(column, Tally())
        if best.low > 0:
            # Between wins of one length, chance in the visits would only make the advice waver.
            return (bounds.low, bounds.high, Tally() if bounds.low == bounds.high else tally)
        if best.high < 0:
            return (bounds.high, bounds.low, column in blocks, tally)
        hopeful = verdict_on(bounds, tally).outcome is Outcome.WIN
        return (bounds.high >= 0, best.low == 0 and (bounds.low == 0 or hopeful), tally)

    return max(known, key=rank)
