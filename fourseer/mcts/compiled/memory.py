"""Bitboards in arrays of words, for compiled code only. An index counts whole bitboards."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from fourseer.mcts.compiled.bits import WORD, BitsType
from fourseer.mcts.compiled.jit import intrinsic


def _address(context: Any, builder: Any, signature: Any, operands: Any, kind: BitsType) -> Any:
    words = context.make_array(signature.args[1])(context, builder, operands[1]).data
    first = builder.gep(words, [builder.mul(operands[2], WORD(kind.words))])
    return builder.bitcast(first, kind.llvm.as_pointer())


def _loader(kind: BitsType, shape: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.load(_address(context, builder, signature, operands, kind), align=8)

    return kind(shape, array, types.int64), emit


@intrinsic
def load(typing: Any, shape: Any, array: Any, index: Any) -> Any:
    """load(shape, array, index): one bitboard."""
    return _loader(BitsType(shape.words), shape, array)


@intrinsic
def load_lanes(typing: Any, shape: Any, array: Any, index: Any) -> Any:
    """load_lanes(shape, array, index): a vector of `shape.lanes` bitboards from `index` on."""
    return _loader(BitsType(shape.words, shape.lanes), shape, array)


@intrinsic
def load_columns(typing: Any, shape: Any, array: Any, index: Any) -> Any:
    """load_columns(shape, array, index): the same, of `shape.column_lanes` bitboards."""
    return _loader(BitsType(shape.words, shape.column_lanes), shape, array)


@intrinsic
def lane_numbers(typing: Any, shape: Any) -> Any:
    """lane_numbers(shape): a vector of `shape.column_lanes` that counts from 0."""
    kind = BitsType(shape.words, shape.column_lanes)
    numbers = kind.llvm(list(range(kind.lanes)) if kind.lanes > 1 else 0)
    return kind(shape), lambda *_: numbers


@intrinsic
def store(typing: Any, shape: Any, array: Any, index: Any, bits: Any) -> Any:
    """store(shape, array, index, bits): one bitboard, or a vector from `index` on."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        builder.store(operands[3], _address(context, builder, signature, operands, bits), align=8)

    return types.none(shape, array, types.int64, bits), emit


@intrinsic
def prefetch(typing: Any, shape: Any, array: Any, index: Any) -> Any:
    """prefetch(shape, array, index): start to bring a bitboard into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        address = _address(context, builder, signature, operands, BitsType(shape.words))
        flag = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(function, [pointer, flag(0), flag(3), flag(1)])  # read, keep, data

    return types.none(shape, array, types.int64), emit
