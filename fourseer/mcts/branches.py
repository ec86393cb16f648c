"""The top of the search tree, for people to look at. Light to import."""

from dataclasses import dataclass

from fourseer.mcts.scores import Outcome


@dataclass(frozen=True)
class Branch:
    """A move in the tree, seen by the player who makes it. Rewards run from 0 to 1.

    Selection takes the branch with the highest `ucb1` among those not proved lost. `value` is the
    playouts' mean reward, blended with the prior's guesses where it has one. `proof` is unknown
    unless the tree has proved it.
    """

    column: int
    visits: int
    wins: float
    value: float
    exploration: float
    proof: Outcome
    children: tuple["Branch", ...]

    @property
    def ucb1(self) -> float:
        return self.value + self.exploration
