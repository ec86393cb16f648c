"""The solver's transposition table.

A key names a position exactly, and scrambling loses none of it. Its top bits choose a bucket and
the rest are stored, so two positions are never confused. An entry is one bitboard wide:

    rest of the key | 128 + lowest score (8 bits) | 128 - highest score (8) | effort (4)

A bucket has two entries: the costliest to find and the latest. Threads may share a table of
one-word entries, which are read and written whole.
"""

import numpy as np

from fourseer.mcts.compiled.bitboard import mirrored
from fourseer.mcts.compiled.bits import Bits, low_word
from fourseer.mcts.compiled.jit import inlined
from fourseer.mcts.compiled.memory import load, store
from fourseer.mcts.compiled.shape import Shape

_DATA_BITS = 20
_ONE_WORD_BUCKET_BITS = 22
# Mirror images hardly ever meet in one search once more discs than this are down.
_MIRRORED_DISCS = 12


def new_table(shape: Shape) -> np.ndarray:
    """At most 64 MiB."""
    # Unlike np.zeros, this gets huge pages and pays for them before any clock starts.
    return np.full(2 * shape.words << _ONE_WORD_BUCKET_BITS + 1 - shape.words, 0, np.uint64)


@inlined
def key_of(shape: Shape, mover: Bits, occupied: Bits, holes: int) -> Bits:
    key = mover + occupied
    if shape.size - holes <= _MIRRORED_DISCS:
        image = mirrored(shape, key)
        if low_word(image) < low_word(key):
            key = image
    return key * shape.scrambler


@inlined
def bucket_of(shape: Shape, key: Bits) -> int:
    return 2 * low_word(key >> 64 * shape.words - (_ONE_WORD_BUCKET_BITS + 1 - shape.words))


@inlined
def recall(shape: Shape, table: np.ndarray, key: Bits) -> tuple[int, int]:
    """The lowest and highest score known; -128 and 128 if nothing is."""
    bucket, tag = bucket_of(shape, key), key << _DATA_BITS
    costliest, latest = load(shape, table, bucket) ^ tag, load(shape, table, bucket + 1) ^ tag
    data = 0 if latest >> _DATA_BITS else low_word(latest)
    data = data if costliest >> _DATA_BITS else low_word(costliest)
    return (data >> 12) - 128, 128 - (data >> 4 & 255)


@inlined
def remember(shape: Shape, table: np.ndarray, key: Bits, low: int, high: int, nodes: int) -> None:
    effort = 0
    while nodes > 1 and effort < 15:
        nodes, effort = nodes >> 2, effort + 1
    bucket, tag = bucket_of(shape, key), key << _DATA_BITS
    entry = tag | ((128 + low) << 12 | (128 - high) << 4 | effort)
    costliest = load(shape, table, bucket)
    if not (costliest ^ tag) >> _DATA_BITS:
        store(shape, table, bucket, entry)
    elif effort >= low_word(costliest) & 15:
        store(shape, table, bucket, entry)
        store(shape, table, bucket + 1, costliest)
    else:
        store(shape, table, bucket + 1, entry)
