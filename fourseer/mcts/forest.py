"""MCTS on several threads: each grows a tree of its own, and their counts and proofs add up.

Nothing is shared while they run, so the speed scales and a seeded search repeats exactly.
"""

from collections.abc import Mapping
from functools import partial
from random import Random

from fourseer.mcts.bit_position import BitPosition
from fourseer.mcts.compiled.shape import Shape
from fourseer.mcts.scores import Bounds
from fourseer.mcts.threads import run_together
from fourseer.mcts.tree import CAPACITY, Tally, Tree


class Forest:
    def __init__(self, shape: Shape, threads: int, exploration: float) -> None:
        self._trees = [Tree(shape, exploration, CAPACITY // threads) for _ in range(threads)]

    @property
    def is_finished(self) -> bool:
        return any(tree.is_finished for tree in self._trees)

    def forget(self) -> None:
        for tree in self._trees:
            tree.forget()

    def move_to(self, position: BitPosition, generator: Random) -> None:
        for tree in self._trees:
            tree.move_to(position, generator)

    def grow(self, playouts: int) -> int:
        """Share out up to `playouts` playouts and return how many ran."""
        count = len(self._trees)
        return sum(
            run_together(
                partial(tree.grow, (playouts + index) // count)
                for index, tree in enumerate(self._trees)
            )
        )

    def make_room(self) -> None:
        """In the trees that are full. This takes as long as a step or two."""
        run_together(tree.make_room for tree in self._trees if tree.is_full)

    def tallies(self) -> dict[int, Tally]:
        total: dict[int, Tally] = {}
        for tree in self._trees:
            for column, tally in tree.tallies().items():
                visits, points = total.get(column, Tally())
                total[column] = Tally(visits + tally.visits, points + tally.points)
        return total

    def share_proofs(self, known: Mapping[int, Bounds]) -> dict[int, Bounds]:
        """`known` with the trees' proofs added. Every tree learns the result."""
        merged = dict(known)
        for tree in self._trees:
            for column, bounds in tree.bounds().items():
                merged[column] = merged[column].within(bounds)
        for tree in self._trees:
            tree.learn(merged)
        return merged
