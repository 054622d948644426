"""Sixteen float32 numbers as one value in a kernel, for loops that Numba will not vectorise.

A loop that writes to several rows of one matrix is left scalar, since the rows might overlap.
These are LLVM's portable vector operations, which it fits to whatever registers a processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 16
_VECTOR, _INT = ir.VectorType(ir.FloatType(), WIDTH), ir.IntType(32)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def zeros(rows: int, columns: int) -> np.ndarray:
    """A matrix whose rows are padded to whole lanes, and start on cache lines."""
    size = rows * (columns + -columns % WIDTH)
    room = np.zeros(size + WIDTH, np.float32)
    start = -room.ctypes.data // 4 % WIDTH
    return room[start : start + size].reshape(rows, -1)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    place = [context.cast(builder, arguments[n], signature.args[n], types.intp) for n in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, kind, matrix, place)
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, WIDTH), order))


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """``matrix[row, column : column + 16]``."""

    def emit(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load(_address(context, builder, *call), align=4)

    return _LANES(matrix, row, column), emit


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    """``matrix[row, column : column + 16] = value``."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, value), emit


@intrinsic
def prefetch(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start to fetch what `load` will soon be asked for."""

    def emit(context: Any, builder: Any, *call: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.bitcast(_address(context, builder, *call), cgutils.voidptr_t)
        builder.call(fetch, [pointer, _INT(0), _INT(3), _INT(1)])

    return types.void(matrix, row, column), emit


@intrinsic
def repeat(typing: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INT(0))
        return _shuffle(builder, first, [0] * WIDTH)

    return _LANES(types.float32), emit


@intrinsic
def add_product(typing: Any, total: Any, a: Any, b: Any) -> Any:
    """``total + a * b``."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(*arguments[1:], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _LANES(total, a, b), emit


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of the lanes, always in the same order."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (vector,) = arguments
        for half in (8, 4, 2, 1):
            upper = _shuffle(builder, vector, [n ^ half for n in range(WIDTH)])
            vector = builder.fadd(vector, upper)
        return builder.extract_element(vector, _INT(0))

    return types.float32(value), emit
