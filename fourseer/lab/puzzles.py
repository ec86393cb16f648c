"""Textbook minimax and alpha-beta on a position, and the puzzles that we ship."""

from enum import StrEnum
from typing import NamedTuple

from fourseer.game.board import Player
from fourseer.game.position import Position


class Algorithm(StrEnum):
    MINIMAX = "minimax"
    ALPHABETA = "alphabeta"


class Solution(NamedTuple):
    """`score` is 1 if X wins, -1 if O does, and else 0. `nodes` had their children generated."""

    score: int
    column: int | None
    nodes: int


class SearchPuzzle(NamedTuple):
    """At an odd `depth` one column alone wins; at an even one, one alone does not lose."""

    depth: int
    moves: str

    @property
    def task(self) -> str:
        mover, moves = "XO"[len(self.moves) % 2], (self.depth + 1) // 2
        span = "at once" if moves == 1 else f"in {moves} moves"
        return f"{mover} to play and {'win' if self.depth % 2 else 'stop a win'} {span}"


PUZZLES = (
    SearchPuzzle(1, "6557555157711664633"),
    SearchPuzzle(1, "222262451354154151"),
    SearchPuzzle(1, "555552222666663333443"),
    SearchPuzzle(2, "566557565543332363"),
    SearchPuzzle(2, "1655556642252664227111574"),
    SearchPuzzle(2, "6666233333622241145775"),
    SearchPuzzle(3, "444444233332126"),
    SearchPuzzle(3, "4457635576555273"),
    SearchPuzzle(3, "222226666135555473477"),
    SearchPuzzle(4, "4444414711771752367162"),
    SearchPuzzle(4, "5524554444646766363"),
    SearchPuzzle(4, "62457364664477755575"),
    SearchPuzzle(5, "43742644463736636"),
    SearchPuzzle(5, "766266222753323313316775"),
    SearchPuzzle(5, "552472443675772556646"),
    SearchPuzzle(6, "26664345443533644655"),
    SearchPuzzle(6, "333233612422261166364"),
    SearchPuzzle(6, "4211212221115635555633"),
    SearchPuzzle(7, "2222644644466342573"),
    SearchPuzzle(7, "1266662262277716544555"),
    SearchPuzzle(7, "6613755553733423651644446"),
)


def solve(position: Position, depth: int, algorithm: Algorithm) -> Solution:
    """Search `depth` moves ahead, from left to right; of equal columns the leftmost is taken."""
    signs = {Player.X: 1, Player.O: -1, None: 0}
    if position.is_over or depth == 0:
        return Solution(signs[position.winner], None, 0)
    from fourseer.lab.search import MinimaxSearch, order_of
    from fourseer.mcts.bit_position import BitPosition

    root = BitPosition.of(position)
    search = MinimaxSearch(root.shape, 0.0, prunes=algorithm is Algorithm.ALPHABETA, textbook=True)
    found = search.run(root, depth, order_of(range(root.shape.columns)))
    outcome = (found.value > 0) - (found.value < 0)
    return Solution(outcome * signs[position.to_move], found.column, found.nodes)
