"""Rows of 32 unsigned words that a kernel holds in SIMD registers.

LLVM splits them into whatever vectors the processor has, so nothing here needs AVX-512.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANE_BITS = 5
LANES = 1 << LANE_BITS

_VECTOR = ir.VectorType(ir.IntType(64), LANES)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


def rows(count: int) -> NDArray[np.uint64]:
    """Unfilled rows for `load` and `store`, each beginning on a cache line."""
    words = np.empty(count * LANES + 8, np.uint64)
    skip = -words.ctypes.data % 64 // 8
    return words[skip : skip + count * LANES].reshape(count, LANES)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], numba.int64)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _load(_: Any, table: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _LanesType()(table, row), generate


def _store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return numba.void(table, row, lanes), generate


def _add_masked(_: Any, total: Any, term: Any, mask: Any) -> Any:
    """total + (term & mask), modulo 2**64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, term, mask = arguments
        return builder.add(total, builder.and_(term, mask))

    return total(total, term, mask), generate


def _reduced(_: Any, total: Any, modulus: Any) -> Any:
    """The remainder of a total that is below twice the modulus, which is at most 2**63."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        less = builder.sub(*arguments)
        return builder.select(builder.icmp_signed("<", less, _VECTOR(None)), arguments[0], less)

    return total(total, modulus), generate


def _union(_: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.or_(*arguments)

    return first(first, second), generate


def _bits_in(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def call(name: str, result: Any, vector: Any) -> Any:
            kind = ir.FunctionType(result, [_VECTOR])
            return builder.call(get_or_insert_function(builder.module, kind, f"{name}.v{LANES}i64"), [vector])

        return call("llvm.vector.reduce.add", _VECTOR.element, call("llvm.ctpop", _VECTOR, arguments[0]))

    return numba.int64(lanes), generate


load, store, add_masked, reduced, union, bits_in = (
    cast(Callable[..., Any], intrinsic(typed))
    for typed in (_load, _store, _add_masked, _reduced, _union, _bits_in)
)
