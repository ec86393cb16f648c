"""A position as the compiled searches see it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fourseer.game.position import Position
from fourseer.mcts.compiled.arrays import Words
from fourseer.mcts.compiled.bitboard import (
    column_cells,
    mirrored,
    playable,
    safe_moves,
    winning_cells,
)
from fourseer.mcts.compiled.bits import Bits
from fourseer.mcts.compiled.bounds import column_bounds
from fourseer.mcts.compiled.shape import Shape, shape_of
from fourseer.mcts.scores import Bounds


class BitPosition(NamedTuple):
    """A game that is not over. The order of its moves plays no part."""

    shape: Shape
    mover: Bits
    occupied: Bits

    @classmethod
    def of(cls, position: Position) -> "BitPosition":
        player, shape = position.to_move, shape_of(position.board.rules)
        assert player is not None
        mover = shape.discs(position.board, player)
        return cls(shape, mover, mover | shape.discs(position.board, player.opponent))

    @property
    def holes(self) -> int:
        return self.shape.size - self.occupied.bit_count()

    @property
    def is_symmetric(self) -> bool:
        key = self.mover + self.occupied
        return mirrored(self.shape, key) == key

    def can_become(self, later: "BitPosition") -> bool:
        """Whether `later` has more discs, and all of these among them."""
        plies = self.holes - later.holes
        ours = later.mover ^ later.occupied if plies % 2 else later.mover
        kept = later.occupied & self.occupied == self.occupied
        return plies > 0 and kept and ours & self.occupied == self.mover

    def pack(self) -> Words:
        return self.shape.pack(self.mover, self.occupied)

    def moves(self) -> Bits:
        return playable(self.shape, self.occupied)

    def winning_moves(self) -> Bits:
        shape, mover, occupied = self
        return playable(shape, occupied) & winning_cells(shape, mover, occupied)

    def their_threats(self) -> Bits:
        shape, mover, occupied = self
        return winning_cells(shape, mover ^ occupied, occupied)

    def blocks(self) -> list[int]:
        """The columns in which the opponent would win with the next disc."""
        return self.columns_of(self.moves() & self.their_threats())

    def safe_moves(self) -> Bits:
        return safe_moves(self.shape, self.occupied, self.their_threats())

    def columns_of(self, moves: Bits) -> list[int]:
        """From the centre outwards."""
        return [column for column, cells in _from_the_centre(self.shape) if moves & cells]

    def play(self, column: int) -> "BitPosition":
        shape, mover, occupied = self
        return BitPosition(shape, mover ^ occupied, occupied | self._move(column))

    def bounds_at_a_glance(self) -> dict[int, Bounds]:
        """What is known of each open column's score without a search, from the centre outwards."""
        bounds = np.empty((self.shape.columns, 2), np.int64)
        column_bounds(self.shape, self.pack(), self.holes, bounds)
        listed = bounds.tolist()
        return {column: Bounds(*listed[column]) for column in self.columns_of(self.moves())}

    def _move(self, column: int) -> Bits:
        return self.moves() & column_cells(self.shape, column)


@cache
def _from_the_centre(shape: Shape) -> list[tuple[int, Bits]]:
    columns = sorted(range(shape.columns), key=lambda column: abs(2 * column + 1 - shape.columns))
    return [(column, column_cells(shape, column)) for column in columns]
