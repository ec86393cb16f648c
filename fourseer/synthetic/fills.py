"""Boards as people fill them: mostly by turns, sometimes at random or in patterns."""

import numpy as np
from numpy.random import Generator

from fourseer.game.board import STANDARD, Board, Rules


def random_board(rng: Generator, rules: Rules = STANDARD) -> Board:
    """A board that obeys gravity, and need not be a legal game."""
    holes = rules.columns * rules.rows
    kind = rng.random()
    if kind < 0.09:
        count = 0
    elif kind < 0.125:
        count = holes
    else:
        count = int(np.ceil(rng.random() ** 1.9 * holes))
    liking = rng.dirichlet(np.full(rules.columns, rng.choice([0.6, 3, 10]))) + 1e-6
    if rng.random() < 0.5:
        liking *= np.hanning(rules.columns + 2)[1:-1]
    by_turns, x_share, start = rng.random() < 0.8, rng.beta(3, 3), rng.integers(2)
    stacks = [""] * rules.columns
    for turn in range(count):
        bounds = np.cumsum(liking)
        column = int(np.searchsorted(bounds, rng.random() * bounds[-1], side="right"))
        stacks[column] += "XO"[(turn + start) % 2 if by_turns else int(rng.random() > x_share)]
        if len(stacks[column]) == rules.rows:
            liking[column] = 0
    columns = [stack.ljust(rules.rows, ".")[::-1] for stack in stacks]
    return Board(tuple("".join(row) for row in zip(*columns, strict=True)), rules.connect)
