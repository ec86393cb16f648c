"""Minimax, alpha-beta and evolved agents."""

import math
from random import Random

from fourseer.game.position import Position
from fourseer.lab.agents.clock import deadline_for
from fourseer.lab.compiled.minimax import shuffled
from fourseer.lab.compiled.program import LIMIT
from fourseer.lab.search import MinimaxSearch, centre_first
from fourseer.mcts.bit_position import BitPosition


class FixedDepthAgent:
    """Ignores the clock. Of equal columns it takes any, or with no `generator` the most central."""

    def __init__(self, search: MinimaxSearch, depth: int, generator: Random | None) -> None:
        self._search, self._depth, self._generator = search, depth, generator

    def choose(self, position: Position, seconds: float) -> int:
        root = BitPosition.of(position)
        if self._generator:
            order = shuffled(root.shape, self._generator.getrandbits(40))
        else:
            order = centre_first(root.shape)
        return self._search.run(root, self._depth, order).column


class DeepeningAgent:
    """Searches one move deeper each time, until the clock, `depth` or a proof stops it."""

    def __init__(
        self, search: MinimaxSearch, depth: int | None, time: float | None, generator: Random
    ) -> None:
        self._search, self._depth, self._time, self._generator = search, depth, time, generator

    def choose(self, position: Position, seconds: float) -> int:
        deadline, root = deadline_for(seconds, self._time), BitPosition.of(position)
        order = ties = shuffled(root.shape, self._generator.getrandbits(40))
        column = position.legal_columns()[0]
        for depth in range(1, min(root.holes, self._depth or root.holes) + 1):
            found = self._search.run(root, depth, order, deadline)
            # The last best column goes first, so even part of a search can only improve on it.
            if found.value > -math.inf:
                column = found.column
            if not found.complete or abs(found.value) > LIMIT:
                break
            order = ties << 4 | column + 1
        return column
