"""Arithmetic on a row of `LANES` numbers at once, held in vector registers.

Numba would not keep such a row in registers by itself. The code is generic LLVM, which every
processor lowers to the vectors that it has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16


class _Row(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Row) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


def zeros(rows: int, dtype: Any) -> np.ndarray:
    """Rows of zeros that start on a cache line."""
    flat = np.zeros((rows + 1) * LANES, dtype)
    start = -flat.ctypes.data % 64 // flat.itemsize
    return flat[start : start + rows * LANES].reshape(rows, LANES)


def _at(context: Any, builder: Any, kind: Any, array: Any, row: Any, column: Any = None) -> Any:
    """The address of the `LANES` numbers from ``array[row, column]`` on."""
    indices = [row, row.type(0) if column is None else column]
    view = context.make_array(kind)(context, builder, array)
    item = cgutils.get_item_pointer(context, builder, kind, view, indices)
    return builder.bitcast(item, context.get_value_type(_Row(kind.dtype)).as_pointer())


def _shuffle(builder: Any, a: Any, b: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), LANES)(order))


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """``array[row]``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_at(context, builder, array, *args), align=4)

    return _Row(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, row: Any, values: Any) -> Any:
    """``array[row] = values``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _at(context, builder, array, *args[:2]), align=4)

    return types.void(array, types.intp, values), generate


@intrinsic
def fill(_: Any, value: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(ir.Undefined)
        first = builder.insert_element(empty, args[0], ir.IntType(32)(0))
        return _shuffle(builder, first, empty, [0] * LANES)

    return _Row(value)(value), generate


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """``np.where(a > b, then, otherwise)``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return then(a, b, then, otherwise), generate


@intrinsic
def transpose(_: Any, table: Any, rows: Any, column: Any, out: Any) -> Any:
    """``out[:] = table[rows, column : column + LANES].T``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        index, half = args[2].type, LANES // 2
        chosen = context.make_array(rows)(context, builder, args[1]).data
        tile = []
        for lane in range(LANES):
            row = builder.sext(builder.load(builder.gep(chosen, [index(lane)])), index)
            tile.append(builder.load(_at(context, builder, table, args[0], row, args[2]), align=4))
        zips = [[k // 2 + start + k % 2 * LANES for k in range(LANES)] for start in (0, half)]
        for _ in range(half.bit_length()):  # this many perfect shuffles make a transposition
            pairs = zip(tile[:half], tile[half:], strict=True)
            tile = [_shuffle(builder, a, b, order) for a, b in pairs for order in zips]
        for lane, values in enumerate(tile):
            builder.store(values, _at(context, builder, out, args[3], index(lane)), align=4)

    return types.void(table, rows, types.intp, out), generate


def _define(function: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args, flags=["contract"])

        return a(a, b), generate

    def choose(a, b):  # type: ignore[no-untyped-def]  # Numba compares the two signatures
        return (lambda a, b: apply(a, b)) if isinstance(a, _Row) and a == b else None

    overload(function)(choose)


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
