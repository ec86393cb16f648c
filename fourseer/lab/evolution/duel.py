"""Many games between two expressions, played wholly in compiled code."""

from random import Random
from typing import NamedTuple

import numpy as np

from fourseer.game.board import Rules
from fourseer.lab.compiled.games import play_games
from fourseer.lab.compiled.minimax import FRAME
from fourseer.lab.compiled.program import program_of
from fourseer.lab.expression import Expression
from fourseer.lab.search import centre_first, task_for
from fourseer.mcts.compiled.shape import shape_of


class Side(NamedTuple):
    """Plays as the agents do: evolved ones take the most central of equal columns."""

    expression: "Expression | None"
    depth: int
    evolved: bool = True


RANDOM = Side(None, 0, evolved=False)


def duel(rules: Rules, sides: tuple[Side, Side], games: int, opening: int, seed: str) -> np.ndarray:
    """How each game ended: 0 a draw, else 1 more than the holes left, negative if side 0 lost."""
    shape = shape_of(rules)
    programs = [
        program_of(0.0)[:0] if side.expression is None else program_of(side.expression)
        for side in sides
    ]
    endings = np.zeros(games, np.int64)
    play_games(
        shape,
        (programs[0], programs[1]),
        (task_for(shape, sides[0].depth), task_for(shape, sides[1].depth)),
        (centre_first(shape) * sides[0].evolved, centre_first(shape) * sides[1].evolved),
        np.zeros(shape.size, FRAME),
        shape.pack(0, 0),
        opening,
        np.frombuffer(Random(seed).randbytes(8 * (games + 1 >> 1)), "<i8"),
        endings,
    )
    return endings
