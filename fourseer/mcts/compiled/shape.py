"""How a board's cells map to bits, and the masks that follow from it.

Each column takes `stride` bits, bottom first, with a spare one on top so that no line wraps:

     6 13 20 27 34 41 48   spare
     5 12 19 26 33 40 47
     .  .  .  .  .  .  .
     0  7 14 21 28 35 42

A kernel is compiled once for each of the COMMON boards, whose `Shape` becomes constants, and once
for all other boards of the same number of words.
"""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

from fourseer.game.board import MAX_SIDE, STANDARD, Board, Player, Rules
from fourseer.mcts.compiled.arrays import Words
from fourseer.mcts.compiled.bits import WORD, Bits, BitsType

COMMON = (STANDARD, Rules(8, 7))
_NUMBERS = ("columns", "rows", "connect", "stride", "size")
_MASKS = ("bottom", "cells", "first_column", "alternate_rows", "scrambler")
_FIELDS = _NUMBERS + _MASKS
_GOLDEN_RATIO = 0x9E3779B97F4A7C15_F39CC0605CEDC835_1082276BF3A27251


class Shape:
    """Get one from `shape_of`. Kernels may read the numbers, the masks, `words` and the lanes."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.columns, self.rows = rules, rules.columns, rules.rows
        self.connect = min(rules.connect, MAX_SIDE + 1)  # no longer run fits either
        self.stride = rules.rows + 1
        self.size = rules.columns * rules.rows
        self.words = -(-self.columns * self.stride // 64)
        self.lanes, self.column_lanes = _lanes(self.words, rules in COMMON)
        self.bottom = sum(1 << column * self.stride for column in range(self.columns))
        self.first_column = (1 << self.rows) - 1
        self.cells = self.bottom * self.first_column
        # The top row and every second one below it.
        self.alternate_rows = sum(self.bottom << row for row in range(self.rows - 1, -1, -2))
        # An odd factor mixes a key's bits and loses none; the shift takes them to the top.
        width = self.columns * self.stride
        self.scrambler = (_GOLDEN_RATIO >> 192 - width | 1) << 64 * self.words - width
        self._fields = self.pack(*(getattr(self, name) for name in _FIELDS))
        self._address = self._fields.ctypes.data
        self._numba_type_ = ShapeType(self.words, rules if rules in COMMON else None)

    def discs(self, board: Board, player: Player) -> Bits:
        return sum(
            1 << column * self.stride + height
            for height, marks in enumerate(reversed(board.rows))
            for column, mark in enumerate(marks)
            if mark == player.value
        )

    def pack(self, *boards: Bits) -> Words:
        """Bitboards as an array of words, which is how they pass into a kernel."""
        content = b"".join(bits.to_bytes(8 * self.words, "little") for bits in boards)
        return np.frombuffer(bytearray(content), np.uint64)


@cache
def shape_of(rules: Rules) -> Shape:
    return Shape(rules)


def _lanes(words: int, is_common: bool) -> tuple[int, int]:
    """How many playouts, and how many of the solver's columns, SIMD instructions take at once."""
    lanes = 4 if words == 1 else 1
    return lanes, 8 if is_common else lanes


class ShapeType(types.Type):
    def __init__(self, words: int, fixed: Rules | None) -> None:
        self.words, self.fixed = words, fixed
        self.lanes, self.column_lanes = _lanes(words, fixed is not None)
        super().__init__(f"Shape{fixed.columns}x{fixed.rows}" if fixed else f"Shape{64 * words}")


@register_model(ShapeType)
class _ShapeModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: ShapeType) -> None:
        super().__init__(manager, kind, WORD.as_pointer())  # type: ignore[no-untyped-call]


@unbox(ShapeType)  # type: ignore[untyped-decorator]
def _unbox(kind: ShapeType, shape: Any, c: Any) -> NativeValue:
    address = c.pyapi.object_getattr_string(shape, "_address")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), WORD.as_pointer())
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _ShapeAttributes(AttributeTemplate):
    key = ShapeType

    def generic_resolve(self, kind: ShapeType, name: str) -> Any:  # type: ignore[override]
        if name in _MASKS:
            return BitsType(kind.words)
        return types.int64 if name in (*_NUMBERS, "words", "lanes", "column_lanes") else None


@lower_getattr_generic(ShapeType)  # type: ignore[untyped-decorator]
def _attribute(context: Any, builder: Any, kind: ShapeType, fields: Any, name: str) -> Any:
    if name not in _FIELDS:
        return WORD(getattr(kind, name))
    integer = ir.IntType(64 * kind.words) if name in _MASKS else WORD
    if kind.fixed:
        return integer(getattr(shape_of(kind.fixed), name))
    address = builder.gep(fields, [WORD(_FIELDS.index(name) * kind.words)])
    value = builder.load(builder.bitcast(address, integer.as_pointer()), align=8)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value
