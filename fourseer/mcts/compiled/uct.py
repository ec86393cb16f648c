"""Monte Carlo tree search with UCB1, in which proofs travel up the tree (score-bounded MCTS).

A node's points and bounds are those of the player who made its move. Only safe moves become nodes.
A node's children lie side by side in the one array. Nodes that reach the same position by other
move orders share their children, for as long as the list of positions `seen` remembers them.
"""

import math

import numpy as np

from fourseer.mcts.compiled.bitboard import column_cells, playable, safe_moves, winning_cells
from fourseer.mcts.compiled.bits import Bits, low_word, lowest_index
from fourseer.mcts.compiled.bounds import bounds_after
from fourseer.mcts.compiled.jit import inlined, kernel
from fourseer.mcts.compiled.memory import load, store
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
DROPPED, _END = -2, -1


@kernel
def grow(
    shape: Shape,
    nodes: np.ndarray,
    seen: np.ndarray,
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
                _give_children(shape, nodes, seen, state, node, mover, occupied, holes)
                _pass_proofs_up(nodes, path, depth)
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
            _pass_proofs_up(nodes, path, depth - 1)  # the proof may have come by another path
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
def _give_children(
    shape: Shape,
    nodes: np.ndarray,
    seen: np.ndarray,
    state: np.ndarray,
    node: np.record,
    mover: Bits,
    occupied: Bits,
    holes: int,
) -> None:
    """`seen` has slots of two bitboards: a position's key, and 16 * first + children."""
    key = mover + occupied + shape.bottom  # never 0, which is an empty slot
    slots = len(seen) // (2 * shape.words)
    slot = 2 * (low_word(key * shape.scrambler >> 64 * shape.words - 32) * slots >> 32)
    if load(shape, seen, slot) == key:
        children = low_word(load(shape, seen, slot + 1))
    else:
        children = state[USED] << 4 | _expand(shape, nodes, state[USED], mover, occupied, holes)
        state[USED] += children & 15
        store(shape, seen, slot, key)
        store(shape, seen, slot + 1, (key & 0) | children)
    node.first, node.children = children >> 4, children & 15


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
def _pass_proofs_up(nodes: np.ndarray, path: np.ndarray, depth: int) -> None:
    while depth >= 0 and _tighten(nodes, nodes[path[depth]]):
        depth -= 1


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
def prune(nodes: np.ndarray, state: np.ndarray, links: np.ndarray, fewest: int) -> None:
    """Slide what the root reaches to the front, bar the children of nodes under `fewest` visits.

    `links` is scratch space filled with DROPPED. It first chains the nodes to keep into a list of
    those still to look at, and then holds their new places.
    """
    index, links[state[ROOT]] = state[ROOT], _END
    while index != _END:
        node, following = nodes[index], links[index] + 0
        if node.visits < fewest and index != state[ROOT]:
            node.children = 0
        child = node.first + 0
        while child < node.first + node.children and links[child] == DROPPED:
            links[child], following, child = following, child, child + 1
        index = following
    index = kept = 0
    while index < state[USED]:
        if links[index] != DROPPED:
            nodes[kept], links[index] = nodes[index], kept
            kept += 1
        index += 1
    state[ROOT], state[USED] = links[state[ROOT]], kept
    while kept:
        kept -= 1
        if nodes[kept].children:
            nodes[kept].first = links[nodes[kept].first]
