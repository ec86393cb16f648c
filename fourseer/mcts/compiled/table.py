"""The solver's transposition table.

A key names a position exactly, and scrambling loses none of it. Its top bits choose a bucket and
the rest are stored, so two positions are never confused. An entry is one bitboard wide:

    rest of the key | 128 + lowest score (8 bits) | 128 - highest score (8) | effort (4)

A bucket has two entries: the costliest to find and the latest. Threads may share a table of
one-word entries, which are read and written whole.

Most positions searched are near the end of the game and cheaper to search again than to fetch from
main memory. They have a small table of their own, which stays in the processor's cache.
"""

import numpy as np

from fourseer.mcts.compiled.bitboard import mirrored
from fourseer.mcts.compiled.bits import Bits, bit_length, low_word
from fourseer.mcts.compiled.jit import inlined
from fourseer.mcts.compiled.memory import load, prefetch, store
from fourseer.mcts.compiled.shape import Shape

_DATA_BITS = 20
_ENDGAME_HOLES = 17
# Mirror images hardly ever meet in one search once more discs than this are down.
_MIRRORED_DISCS = 12


# The main table and the endgame's.
Tables = tuple[np.ndarray, np.ndarray]


def new_tables(shape: Shape, main: np.ndarray | None = None) -> Tables:
    """The main table, unless one is given to share, takes 64 MiB at most."""
    main_size, endgame_size = (2 * shape.words << _bucket_bits(shape, e) for e in (False, True))
    if main is None:
        # Unlike np.zeros, this gets huge pages and pays for them before any clock starts.
        main = np.full(main_size, 0, np.uint64)
    return main, main if endgame_size == main_size else np.zeros(endgame_size, np.uint64)


@inlined
def key_of(shape: Shape, mover: Bits, occupied: Bits, holes: int) -> Bits:
    key = mover + occupied
    if shape.size - holes <= _MIRRORED_DISCS:
        image = mirrored(shape, key)
        if low_word(image) < low_word(key):
            key = image
    return key * shape.scrambler


@inlined
def anticipate(shape: Shape, tables: Tables, key: Bits, holes: int) -> None:
    """Start to fetch what `recall` will need."""
    table, bucket, _ = _locate(shape, tables, key, holes)
    prefetch(shape, table, bucket)


@inlined
def recall(shape: Shape, tables: Tables, key: Bits, holes: int) -> tuple[int, int]:
    """The lowest and highest score known; -128 and 128 if nothing is."""
    table, bucket, tag = _locate(shape, tables, key, holes)
    costliest, latest = load(shape, table, bucket) ^ tag, load(shape, table, bucket + 1) ^ tag
    data = 0 if latest >> _DATA_BITS else low_word(latest)
    data = data if costliest >> _DATA_BITS else low_word(costliest)
    return (data >> 12) - 128, 128 - (data >> 4 & 255)


@inlined
def remember(
    shape: Shape, tables: Tables, key: Bits, holes: int, low: int, high: int, nodes: int
) -> None:
    effort = min(bit_length((shape.cells & 0) | nodes) >> 1, 15)
    table, bucket, tag = _locate(shape, tables, key, holes)
    entry = tag | ((128 + low) << 12 | (128 - high) << 4 | effort)
    costliest = load(shape, table, bucket)
    if not (costliest ^ tag) >> _DATA_BITS:
        store(shape, table, bucket, entry)
    elif effort >= low_word(costliest) & 15:
        store(shape, table, bucket, entry)
        store(shape, table, bucket + 1, costliest)
    else:
        store(shape, table, bucket + 1, entry)


@inlined
def _bucket_bits(shape: Shape, endgame: bool) -> int:
    # The bits that choose the bucket and those that no key uses must make room for the data.
    # Where that rules out a small table, endgames go into the main one.
    unused = 64 * shape.words - shape.columns * shape.stride
    small = 15 - shape.words
    return small if endgame and small + unused >= _DATA_BITS else 23 - shape.words


@inlined
def _locate(shape: Shape, tables: Tables, key: Bits, holes: int) -> tuple[np.ndarray, int, Bits]:
    """The table, the index of the bucket's first entry, and the rest of the key."""
    endgame = holes <= _ENDGAME_HOLES
    bits = _bucket_bits(shape, endgame)
    bucket = low_word(key >> 64 * shape.words - bits)
    return tables[1] if endgame else tables[0], 2 * bucket, key << bits
