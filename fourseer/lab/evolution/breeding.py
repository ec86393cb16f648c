"""Random trees, and the next generation from the last: selection, crossover and mutation."""

from collections.abc import Mapping, Sequence
from random import Random

from fourseer.lab.expression import OPERATORS, Expression, size_of

MAX_SIZE = 61

_FIRST_HEIGHTS = (1, 2, 3, 4)
_GRAFT_HEIGHT = 2
_CONTESTANTS = 4
_ELITE = 0.02
_CROSSOVER = 0.7


def ranked(trees: Sequence[Expression], fitness: Mapping[Expression, float]) -> list[Expression]:
    """The fittest first, but of equally fit trees only the smallest keeps its place.

    They nearly always play alike, and would soon crowd out every other idea.
    """
    firsts: dict[float, Expression] = {}
    repeats = []
    for tree in sorted(trees, key=lambda tree: (-fitness[tree], size_of(tree))):
        if fitness[tree] in firsts:
            repeats.append(tree)
        else:
            firsts[fitness[tree]] = tree
    return [*firsts.values(), *repeats]


class Breeder:
    def __init__(self, terminals: Sequence[Expression], generator: Random) -> None:
        self._terminals, self._generator = terminals, generator

    def first_generation(self, count: int) -> list[Expression]:
        """Ramped half and half: trees of each height, every second one full."""
        return [
            self._grow(self._generator.choice(_FIRST_HEIGHTS), full=index % 2 == 0)
            for index in range(count)
        ]

    def next_generation(self, parents: Sequence[Expression]) -> list[Expression]:
        """`parents` are `ranked`. The very best live on unchanged."""
        children = list(parents[: max(1, int(_ELITE * len(parents)))])
        while len(children) < len(parents):
            if self._generator.random() < _CROSSOVER:
                graft = self._any_branch(self._select(parents))
            else:
                graft = self._grow(self._generator.randint(0, _GRAFT_HEIGHT), full=False)
            parent = self._select(parents)
            child = _grafted(parent, self._generator.randrange(size_of(parent)), graft)
            children.append(child if size_of(child) <= MAX_SIZE else parent)
        return children

    def _select(self, parents: Sequence[Expression]) -> Expression:
        """The fittest of a few drawn at random."""
        return parents[min(self._generator.randrange(len(parents)) for _ in range(_CONTESTANTS))]

    def _grow(self, height: int, full: bool) -> Expression:
        if height == 0:
            return self._generator.choice(self._terminals)
        left, right = (height - 1 if full else self._generator.randrange(height) for _ in "lr")
        return (self._generator.choice(OPERATORS), self._grow(left, full), self._grow(right, full))

    def _any_branch(self, tree: Expression) -> Expression:
        return self._generator.choice(_branches(tree))


def _branches(tree: Expression) -> list[Expression]:
    return [tree, *_branches(tree[1]), *_branches(tree[2])] if isinstance(tree, tuple) else [tree]


def _grafted(tree: Expression, place: int, graft: Expression) -> Expression:
    """`tree` with `graft` instead of the branch at `place` among its `_branches`."""
    if place == 0 or not isinstance(tree, tuple):
        return graft
    symbol, left, right = tree
    if place <= size_of(left):
        return (symbol, _grafted(left, place - 1, graft), right)
    return (symbol, left, _grafted(right, place - 1 - size_of(left), graft))
