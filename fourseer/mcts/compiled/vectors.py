"""A Numba type for a row of 32 floats that lives in SIMD registers. For compiled code only.

`+ - *` work lane by lane, and a float on the right stands for a row of equal ones.
"""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from fourseer.mcts.compiled.bits import WORD
from fourseer.mcts.compiled.jit import intrinsic

Vector: TypeAlias = Any
# Keeps arithmetic in single precision, which Numba widens at any plain constant.
f32: Any = np.float32

WIDTH = 32
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(f"Floatx{WIDTH}")


_VECTOR = VectorType()


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, _FLOATS)  # type: ignore[no-untyped-call]


def _shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, order)


def _define(function: Any, instruction: Any) -> None:
    def typer(left: Any, right: Any) -> Any:
        fits = left == _VECTOR and isinstance(right, VectorType | types.Float)
        return _VECTOR if fits else None

    def lower(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        left, right = operands
        if signature.args[1] != _VECTOR:
            right = context.cast(builder, right, signature.args[1], types.float32)
            first = builder.insert_element(_FLOATS(None), right, WORD(0))
            right = _shuffled(builder, first, [0] * WIDTH)
        return instruction(builder, left, right, flags=["contract"])

    type_callable(function)(lambda context: typer)
    lower_builtin(function, VectorType, VectorType)(lower)
    lower_builtin(function, VectorType, types.Float)(lower)


for _name in ("add", "sub", "mul"):
    for _spelling in (f"__{_name}__", f"__i{_name}__"):
        _define(getattr(operator, _spelling), getattr(ir.IRBuilder, f"f{_name}"))


def _address(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    floats = context.make_array(signature.args[0])(context, builder, operands[0]).data
    return builder.gep(builder.bitcast(floats, _FLOATS.as_pointer()), [operands[1]])


@intrinsic
def row(typing: Any, array: Any, index: Any) -> Any:
    """row(array, index): a row of a contiguous array of float32."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.load(_address(context, builder, signature, operands), align=4)

    return _VECTOR(array, types.int64), emit


@intrinsic
def set_row(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """set_row(array, index, vector)"""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        builder.store(operands[2], _address(context, builder, signature, operands), align=4)

    return types.none(array, types.int64, _VECTOR), emit


@intrinsic
def where_positive(typing: Any, gate: Any, vector: Any) -> Any:
    """where_positive(gate, vector): `vector`, with 0 in the lanes where `gate` is not above 0."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        positive = builder.fcmp_ordered(">", operands[0], _FLOATS(None))
        return builder.select(positive, operands[1], _FLOATS(None))

    return _VECTOR(_VECTOR, _VECTOR), emit


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """total(vector): the sum of its lanes."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        vector, half = operands[0], WIDTH // 2
        while half:
            halves = (list(range(start, start + half)) for start in (0, half))
            vector = builder.fadd(*(_shuffled(builder, vector, lanes) for lanes in halves))
            half //= 2
        return builder.extract_element(vector, WORD(0))

    return types.float32(_VECTOR), emit
