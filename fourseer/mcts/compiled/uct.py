"""Monte Carlo tree search with UCB1, in which proofs travel up the tree (score-bounded MCTS).

A node's points and bounds are those of the player who made its move. Only safe moves become nodes.
A node's children lie side by side, somewhere after it in the one array.
"""

import math

import numpy as np

from fourseer.mcts.compiled.bitboard import column_cells, playable, safe_moves, winning_cells
from fourseer.mcts.compiled.bits import Bits, lowest_index
from fourseer.mcts.compiled.bounds import bounds_after
from fourseer.mcts.compiled.jit import inlined, kernel
from fourseer.mcts.compiled.memory import load
from fourseer.mcts.compiled.playout import play_out
from fourseer.mcts.compiled.shape import Shape

NODE = np.dtype(
    [
        ("visits", np.int32),
        ("points", np.int32),  # 2 a win, 1 a draw
        ("first", np.int32),
        ("children", np.int8),
        ("column", np.int8),
        ("low", np.int8),
        ("high", np.int8),
    ]
)
ROOT, USED, HOLES = range(3)


@kernel
def grow(
    shape: Shape,
    nodes: np.ndarray,
    state: np.ndarray,
    position: np.ndarray,
    path: np.ndarray,
    orders: np.ndarray,
    random: np.ndarray,
    exploration: float,
    playouts: int,
) -> int:
    """Run `playouts` playouts, or fewer if the root's outcome is proved; return how many.

    The mover at the root must have a safe move and no win at once. A full tree stops expanding.
    """
    done = 0
    while done < playouts:
        index, holes, depth = state[ROOT], state[HOLES], 0
        mover, occupied = load(shape, position, 0), load(shape, position, 1)
        node, move = nodes[index], mover & 0
        path[0] = index
        while not _is_decided(node):
            if not node.children:
                is_new = depth and node.visits < shape.lanes
                if is_new or state[USED] + shape.columns > len(nodes):
                    break
                node.first = state[USED]
                node.children = _expand(shape, nodes, node.first, mover, occupied, holes)
                state[USED] += node.children
                level = depth
                while level >= 0 and _tighten(nodes, nodes[path[level]]):
                    level -= 1
                continue
            index = _select(nodes, node, exploration)
            node = nodes[index]
            move = playable(shape, occupied) & column_cells(shape, node.column)
            mover, occupied, holes, depth = mover ^ occupied, occupied | move, holes - 1, depth + 1
            path[depth] = index

        games = min(shape.lanes, playouts - done)
        if not _is_decided(node):
            points = 2 * games - play_out(shape, orders, random, mover, occupied, move, games)
        elif depth:
            points = games * (1 + (node.low > 0) - (node.high < 0))
        else:
            break
        done += games
        while depth >= 0:
            node = nodes[path[depth]]
            node.visits += games
            node.points += points
            points, depth = 2 * games - points, depth - 1
    return done


@inlined
def _is_decided(node: np.record) -> bool:
    return node.low > 0 or node.high < 0 or node.low == node.high


@inlined
def _expand(
    shape: Shape, nodes: np.ndarray, first: int, mover: Bits, occupied: Bits, holes: int
) -> int:
    """Write a node for each safe move from `first` on; return how many."""
    moves = safe_moves(shape, occupied, winning_cells(shape, mover ^ occupied, occupied))
    count = 0
    while moves:
        child = nodes[first + count]
        child.column = lowest_index(moves) // shape.stride
        child.visits = child.points = child.first = child.children = 0
        move = moves & ~(moves - 1)
        threats = winning_cells(shape, mover | move, occupied | move)
        child.low, child.high = bounds_after(
            shape, mover | move, occupied | move, threats, holes - 1
        )
        moves, count = moves ^ move, count + 1
    return count


@inlined
def _select(nodes: np.ndarray, parent: np.record, exploration: float) -> int:
    """The child with the highest UCB1 value, leaving out those proved to be no use."""
    index, end = parent.first + 0, parent.first + parent.children
    if parent.children == 1:
        return index
    # In points, which are twice the reward.
    reach = np.float32(2 * exploration) * math.sqrt(math.log(np.float32(parent.visits + 1)))
    best, highest = index, np.float32(-1)
    while index < end:
        child = nodes[index]
        visits = np.float32(child.visits) + np.float32(1e-6)
        value = (np.float32(child.points) + reach * math.sqrt(visits) + np.float32(1e-3)) / visits
        value = value if child.high >= 0 else np.float32(-1)
        best, highest = index if value > highest else best, max(value, highest)
        index += 1
    return best


@inlined
def _tighten(nodes: np.ndarray, parent: np.record) -> bool:
    """Bring a node's bounds up to date with its children's; say whether they moved."""
    low = high = -128
    index = parent.first + 0
    while index < parent.first + parent.children:
        low, high, index = max(low, nodes[index].low), max(high, nodes[index].high), index + 1
    moved = -high > parent.low or -low < parent.high
    parent.low, parent.high = max(parent.low, -high), min(parent.high, -low)
    return moved


@kernel
def prune(nodes: np.ndarray, state: np.ndarray, parents: np.ndarray, fewest: int) -> None:
    """Slide the root's subtree to the front, without the children of nodes under `fewest` visits.

    `parents` is zeroed scratch space, in which a child to keep is marked with 1 + its new parent.
    """
    index, kept = state[ROOT], 0
    parents[index] = -1
    while index < state[USED]:
        if parents[index]:
            nodes[kept] = nodes[index]
            node = nodes[kept]
            if parents[index] > 0 and nodes[parents[index] - 1].first == index:
                nodes[parents[index] - 1].first = kept
            if kept and node.visits < fewest:
                node.children = 0
            child = node.first + 0
            while child < node.first + node.children:
                parents[child], child = kept + 1, child + 1
            kept += 1
        index += 1
    state[ROOT], state[USED] = 0, kept
