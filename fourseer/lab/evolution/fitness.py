"""How good an individual is: against its rivals for breeding, and against a fixed yardstick."""

from collections.abc import Sequence

import numpy as np

from fourseer.lab.evaluations import BASIC
from fourseer.lab.evolution.duel import RANDOM, Side, duel
from fourseer.lab.evolution.presets import Recipe
from fourseer.lab.expression import Expression, size_of
from fourseer.lab.tally import Tally


def fitness_of(recipe: Recipe, rivals: Sequence[Side], seed: str, tree: Expression) -> float:
    """The share of the points won, from 0 to 1, less any penalty."""
    side = Side(tree, recipe.depth)
    endings = np.concatenate(
        [
            duel(recipe.rules, (side, rival), recipe.games, recipe.opening, f"{seed} {number}")
            for number, rival in enumerate(rivals)
        ]
    )
    # Whole numbers add up the same on every machine.
    points, most = np.sign(endings) + 1, 2
    if recipe.rewards_speed:
        cells = recipe.rules.columns * recipe.rules.rows
        points, most = points * (cells + endings), 4 * cells
    return int(points.sum()) / (most * len(endings)) - recipe.size_penalty * size_of(tree)


def trial(recipe: Recipe, against: str, games: int, seed: str, tree: Expression) -> Tally:
    """Games from the empty board against `random`; from openings against `basic`, as deep."""
    rival, opening = (RANDOM, 0)
    if against == "basic":
        rival, opening = Side(BASIC, recipe.depth, evolved=False), recipe.opening
    endings = duel(recipe.rules, (Side(tree, recipe.depth), rival), games, opening, seed)
    return Tally(*(int(np.count_nonzero(np.sign(endings) == sign)) for sign in (1, 0, -1)))
