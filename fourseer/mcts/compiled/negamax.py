"""The exact search: is a position's score at least some target?

It is fail-soft negamax with a null window. The stack is explicit, so a search can stop after any
number of nodes and go on later. Only safe moves are tried, so the mover can never win at once.
"""

import numpy as np

from fourseer.game.board import MAX_SIDE
from fourseer.mcts.compiled.bitboard import column_cells, safe_moves, win_score, winning_cells
from fourseer.mcts.compiled.bits import Bits, lowest_index, popcount
from fourseer.mcts.compiled.book import BOOK_HOLES, NOT_IN_BOOK, book_score
from fourseer.mcts.compiled.bounds import bounds_after
from fourseer.mcts.compiled.jit import inlined, kernel
from fourseer.mcts.compiled.memory import load, prefetch, store
from fourseer.mcts.compiled.shape import Shape
from fourseer.mcts.compiled.table import bucket_of, key_of, recall, remember

UNFINISHED = 1000

# One for each number of holes. `best` is the highest bound among the moves that fell short,
# `low` and `high` are the bounds known on entry, and `ranks` lists the `left` moves still to try.
FRAME = np.dtype(
    [(name, np.int64) for name in ("best", "low", "high", "left", "entered")]
    + [("ranks", np.int64, MAX_SIDE)]
)
# Where the search stands: about to enter the position with `holes` holes.
CURSOR = np.dtype([(name, np.int64) for name in ("root", "holes", "target", "nodes")])
# The bitboards of a frame. The last is followed by the mover's winning cells after each column.
MOVER, OCCUPIED, MOVES, KEY, THREATS_AFTER = range(5)
BOARDS = THREATS_AFTER + MAX_SIDE


@kernel
def search(
    shape: Shape,
    table: np.ndarray,
    book: np.ndarray,
    frames: np.ndarray,
    boards: np.ndarray,
    cursors: np.ndarray,
    budget: int,
) -> int:
    """Go on for `budget` nodes at most.

    The result is a lower bound if it reaches the target, else an upper bound; or UNFINISHED.
    """
    cursor = cursors[0]
    holes, target, nodes = cursor.holes, cursor.target, cursor.nodes
    last_node = nodes + budget
    while nodes < last_node:
        nodes += 1
        frame = frames[holes]
        frame.entered = nodes
        value = _enter(shape, table, book, frame, boards, holes, target)
        while value != UNFINISHED:
            if holes == cursor.root:
                cursor.nodes = nodes
                return value
            holes, target = holes + 1, 1 - target
            frame = frames[holes]
            value = frame.best = max(frame.best, -value)
            if value < target and frame.left:
                value = UNFINISHED
            else:
                low, high = (value, frame.high) if value >= target else (frame.low, value)
                key = load(shape, boards, holes * BOARDS + KEY)
                remember(shape, table, key, low, high, nodes - frame.entered)
        _descend(shape, frame, boards, holes)
        holes, target = holes - 1, 1 - target
    cursor.holes, cursor.target, cursor.nodes = holes, target, nodes
    return UNFINISHED


@inlined
def _enter(
    shape: Shape,
    table: np.ndarray,
    book: np.ndarray,
    frame: np.record,
    boards: np.ndarray,
    holes: int,
    target: int,
) -> int:
    """Settle the position at a glance if possible; else rank its moves and say UNFINISHED."""
    base = holes * BOARDS
    mover, occupied = load(shape, boards, base + MOVER), load(shape, boards, base + OCCUPIED)
    moves = load(shape, boards, base + MOVES)
    key = key_of(shape, mover, occupied, holes)
    low, high = recall(shape, table, key)
    if holes == BOOK_HOLES and len(book) and low < target <= high:
        score = book_score(shape, book, mover, occupied)
        if score != NOT_IN_BOOK:
            low = high = score
            remember(shape, table, key, low, high, holes)
    if not low < target <= high:
        return low if low >= target else high

    best, count, rest = -win_score(holes - 1), 0, moves
    while rest:
        column = lowest_index(rest) // shape.stride
        move = rest & ~(rest - 1)
        rest ^= move
        child = key_of(shape, mover ^ occupied, occupied | move, holes - 1)
        prefetch(shape, table, bucket_of(shape, child))
        threats = winning_cells(shape, mover | move, occupied | move)
        least, most = bounds_after(shape, mover | move, occupied | move, threats, holes - 1)
        if least >= target:
            return least
        if most < target:
            best = max(best, most)
        else:
            store(shape, boards, base + THREATS_AFTER + column, threats)
            frame.ranks[count] = _promise(shape, move, column, threats, holes) << 4 | column
            count += 1

    # The children's entries have arrived by now, and one of them may settle the matter.
    left = index = 0
    while index < count:
        rank = frame.ranks[index]
        move = moves & column_cells(shape, rank & 15)
        child = key_of(shape, mover ^ occupied, occupied | move, holes - 1)
        least, most = recall(shape, table, child)
        if -most >= target:
            return -most
        if -least < target:
            best = max(best, -least)
        else:
            frame.ranks[left] = rank
            left += 1
        index += 1
    store(shape, boards, base + KEY, key)
    frame.best, frame.low, frame.high, frame.left = best, low, high, left
    return UNFINISHED if left else best


@inlined
def _promise(shape: Shape, move: Bits, column: int, threats: Bits, holes: int) -> int:
    """Higher for a move to try sooner. `threats` are the mover's winning cells after it."""
    good_rows = shape.alternate_rows if holes & 1 else ~shape.alternate_rows
    centre = shape.columns - abs(2 * column + 1 - shape.columns)
    return (
        1024
        + 32 * popcount(threats)
        + 16 * popcount(threats & good_rows)
        + centre
        - 64 * popcount(threats & (move << 1))
    )


@inlined
def _descend(shape: Shape, frame: np.record, boards: np.ndarray, holes: int) -> None:
    """Take the best-ranked move off the list and set up the position after it."""
    left = frame.left = frame.left - 1
    rank = frame.ranks[left]
    while left:
        left -= 1
        other = frame.ranks[left]
        frame.ranks[left], rank = min(rank, other), max(rank, other)
    base, column = holes * BOARDS, rank & 15
    mover, occupied = load(shape, boards, base + MOVER), load(shape, boards, base + OCCUPIED)
    after = occupied | (load(shape, boards, base + MOVES) & column_cells(shape, column))
    threats = load(shape, boards, base + THREATS_AFTER + column)
    store(shape, boards, base - BOARDS + MOVER, mover ^ occupied)
    store(shape, boards, base - BOARDS + OCCUPIED, after)
    store(shape, boards, base - BOARDS + MOVES, safe_moves(shape, after, threats))
