"""The exact search: is a position's score at least some target?

It is fail-soft negamax with a null window. The stack is explicit, so a search can stop after any
number of nodes and go on later. Only safe moves are tried, so the mover can never win at once.
"""

import numpy as np

from fourseer.game.board import MAX_SIDE
from fourseer.mcts.compiled.bitboard import column_cells, safe_moves, win_score, winning_cells
from fourseer.mcts.compiled.bits import lowest_index
from fourseer.mcts.compiled.book import BOOK_HOLES, NOT_IN_BOOK, book_score
from fourseer.mcts.compiled.bounds import bounds_after
from fourseer.mcts.compiled.jit import inlined, kernel
from fourseer.mcts.compiled.memory import load, store
from fourseer.mcts.compiled.ordering import give_credit, open_lines, promise
from fourseer.mcts.compiled.shape import Shape
from fourseer.mcts.compiled.table import Tables, anticipate, key_of, recall, remember

UNFINISHED = 1000

# One for each number of holes. `best` is the highest bound among the moves that fell short,
# `low` and `high` are the bounds known on entry, and `ranks` lists `count` moves, the first `left`
# of them still to try. A rank is a move's promise, its cell (8 bits) and its column (4 bits).
FRAME = np.dtype(
    [(name, np.int64) for name in ("best", "low", "high", "count", "left", "entered")]
    + [("ranks", np.int64, MAX_SIDE)]
)
# Where the search stands: about to enter the position with `holes` holes.
CURSOR = np.dtype([(name, np.int64) for name in ("root", "holes", "target", "nodes")])
# The bitboards of a frame. The last is followed by the mover's winning cells after each column.
MOVER, OCCUPIED, THEIR_THREATS, KEY, THREATS_AFTER = range(5)
BOARDS = THREATS_AFTER + MAX_SIDE


@kernel
def search(
    shape: Shape,
    tables: Tables,
    book: np.ndarray,
    frames: np.ndarray,
    boards: np.ndarray,
    credits: np.ndarray,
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
        value = _enter(shape, tables, book, frame, boards, credits[holes & 1], holes, target)
        while value != UNFINISHED:
            if holes == cursor.root:
                cursor.nodes = nodes
                return value
            holes, target = holes + 1, 1 - target
            frame = frames[holes]
            value = frame.best = max(frame.best, -value)
            if value < target and frame.left:
                value = UNFINISHED
                break
            low, high = (value, frame.high) if value >= target else (frame.low, value)
            key = load(shape, boards, holes * BOARDS + KEY)
            remember(shape, tables, key, holes, low, high, nodes - frame.entered)
            if value >= target and frame.count > 1:
                _credit_moves(frame, credits[holes & 1])
        _descend(shape, frame, boards, holes)
        holes, target = holes - 1, 1 - target
    cursor.holes, cursor.target, cursor.nodes = holes, target, nodes
    return UNFINISHED


@inlined
def _enter(
    shape: Shape,
    tables: Tables,
    book: np.ndarray,
    frame: np.record,
    boards: np.ndarray,
    credits: np.ndarray,
    holes: int,
    target: int,
) -> int:
    """Settle the position at a glance if possible; else rank its moves and say UNFINISHED."""
    base = holes * BOARDS
    mover, occupied = load(shape, boards, base + MOVER), load(shape, boards, base + OCCUPIED)
    moves = safe_moves(shape, occupied, load(shape, boards, base + THEIR_THREATS))
    key = key_of(shape, mover, occupied, holes)
    low, high = recall(shape, tables, key, holes)
    if holes == BOOK_HOLES and len(book) and low < target <= high:
        score = book_score(shape, book, mover, occupied)
        if score != NOT_IN_BOOK:
            low = high = score
            remember(shape, tables, key, holes, low, high, holes)
    if not low < target <= high:
        return low if low >= target else high

    best, count, rest = -win_score(holes - 1), 0, moves
    while rest:
        cell = lowest_index(rest)
        column = cell // shape.stride
        move = rest & ~(rest - 1)
        rest ^= move
        child = key_of(shape, mover ^ occupied, occupied | move, holes - 1)
        anticipate(shape, tables, child, holes - 1)
        threats = winning_cells(shape, mover | move, occupied | move)
        least, most = bounds_after(shape, mover | move, occupied | move, threats, holes - 1)
        if least >= target:
            return least
        if most < target:
            best = max(best, most)
        else:
            store(shape, boards, base + THREATS_AFTER + column, threats)
            frame.ranks[count] = cell << 4 | column
            count += 1

    # The children's entries have arrived by now, and one of them may settle the matter.
    left = index = 0
    while index < count:
        rank = frame.ranks[index]
        move = moves & column_cells(shape, rank & 15)
        child = key_of(shape, mover ^ occupied, occupied | move, holes - 1)
        least, most = recall(shape, tables, child, holes - 1)
        if -most >= target:
            return -most
        if -least < target:
            best = max(best, -least)
        else:
            frame.ranks[left] = rank
            left += 1
        index += 1
    store(shape, boards, base + KEY, key)
    frame.best, frame.low, frame.high, frame.count, frame.left = best, low, high, left, left
    if left > 1:
        _rank(shape, frame, boards, credits, holes)
    return UNFINISHED if left else best


@inlined
def _rank(
    shape: Shape, frame: np.record, boards: np.ndarray, credits: np.ndarray, holes: int
) -> None:
    base = holes * BOARDS
    mover, occupied = load(shape, boards, base + MOVER), load(shape, boards, base + OCCUPIED)
    theirs = load(shape, boards, base + THEIR_THREATS)
    begun = open_lines(shape, mover, occupied)[0]
    half_done = open_lines(shape, mover ^ occupied, occupied)[1]
    index = 0
    while index < frame.count:
        cell, column = frame.ranks[index] >> 4, frame.ranks[index] & 15
        move, threats = (
            (shape.bottom & 1) << cell,
            load(shape, boards, base + THREATS_AFTER + column),
        )
        frame.ranks[index] |= (
            promise(shape, move, occupied, threats, theirs, begun, half_done, holes, credits[cell])
            << 12
        )
        index += 1


@inlined
def _credit_moves(frame: np.record, credits: np.ndarray) -> None:
    """The move tried last reached the target, and those before it did not."""
    index = frame.left
    while index < frame.count:
        give_credit(credits, frame.ranks[index] >> 4 & 255, index == frame.left)
        index += 1


@inlined
def _descend(shape: Shape, frame: np.record, boards: np.ndarray, holes: int) -> None:
    """Put the best-ranked move left last among them, and set up the position after it."""
    left = frame.left = frame.left - 1
    rank = frame.ranks[left]
    while left:
        left -= 1
        other = frame.ranks[left]
        frame.ranks[left], rank = min(rank, other), max(rank, other)
    frame.ranks[frame.left] = rank
    base, move = holes * BOARDS, (shape.bottom & 1) << (rank >> 4 & 255)
    mover, occupied = load(shape, boards, base + MOVER), load(shape, boards, base + OCCUPIED)
    threats = load(shape, boards, base + THREATS_AFTER + (rank & 15))
    store(shape, boards, base - BOARDS + MOVER, mover ^ occupied)
    store(shape, boards, base - BOARDS + OCCUPIED, occupied | move)
    store(shape, boards, base - BOARDS + THEIR_THREATS, threats)
