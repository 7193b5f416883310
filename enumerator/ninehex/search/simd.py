"""A vector of 64 bytes for kernels. LLVM lowers each operation to whatever the processor has."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 64

_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)
_BYTES, _INDICES = ir.VectorType(_BYTE, LANES), ir.VectorType(_INDEX, LANES)


class _Vector(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _Vector("Vector")
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BYTES))


def _operation(returns: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make an intrinsic of `emit(builder, *arguments)`, which gets arrays as pointers and integers as i64."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typed(_: Any, *kinds: Any) -> Any:
            def generate(context: Any, builder: Any, _: Any, packed: Any) -> Any:
                def lowered(index: int, kind: Any) -> Any:
                    value = builder.extract_value(packed[0], index)
                    if isinstance(kind, types.Array):
                        return context.make_array(kind)(context, builder, value).data
                    return value if kind == _VECTOR else context.cast(builder, value, kind, types.int64)

                return emit(builder, *(lowered(*each) for each in enumerate(kinds)))

            return returns(types.StarArgTuple.from_types(kinds)), generate

        typed.__name__ = emit.__name__
        return intrinsic(typed)  # type: ignore[no-any-return]

    return define


def _address(builder: Any, array: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(array, [offset]), _BYTES.as_pointer())


def _call(builder: Any, name: str, *values: Any, returns: Any = _BYTES) -> Any:
    kind = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(get_or_insert_function(builder.module, kind, name), values)


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_BYTES(None), builder.trunc(value, _BYTE), _INDEX(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


@_operation(_VECTOR)
def broadcast(builder: Any, value: Any) -> Any:
    return _repeat(builder, value)


@_operation(_VECTOR)
def load(builder: Any, array: Any, offset: Any) -> Any:
    return builder.load(_address(builder, array, offset), align=1)


@_operation(_VECTOR)
def load_xor(builder: Any, array: Any, offset: Any) -> Any:
    """Lane i is `array[offset ^ i]`."""
    vector = builder.load(_address(builder, array, builder.and_(offset, offset.type(-LANES))), align=1)
    mask = _repeat(builder, offset)
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    if "+avx512vbmi" in features.split(","):
        lanes = builder.xor(mask, _BYTES(list(range(LANES))))
        return _call(builder, "llvm.x86.avx512.permvar.qi.512", vector, lanes)
    for bit in (1, 2, 4, 8, 16, 32):
        swapped = builder.shuffle_vector(vector, vector, _INDICES([lane ^ bit for lane in range(LANES)]))
        is_set = builder.icmp_unsigned("!=", builder.and_(mask, _BYTES([bit] * LANES)), _BYTES(None))
        vector = builder.select(is_set, swapped, vector)
    return vector


@_operation(types.void)
def store(builder: Any, array: Any, offset: Any, vector: Any) -> Any:
    builder.store(vector, _address(builder, array, offset), align=1)


@_operation(types.void)
def prefetch(builder: Any, array: Any, offset: Any) -> Any:
    read, into_every_cache, data = map(_INDEX, (0, 3, 1))
    _call(
        builder,
        "llvm.prefetch.p0",
        builder.gep(array, [offset]),
        read,
        into_every_cache,
        data,
        returns=ir.VoidType(),
    )


@_operation(_VECTOR)
def minimum(builder: Any, first: Any, second: Any) -> Any:
    return _call(builder, "llvm.umin.v64i8", first, second)


@_operation(_VECTOR)
def maximum(builder: Any, first: Any, second: Any) -> Any:
    return _call(builder, "llvm.umax.v64i8", first, second)


@_operation(_VECTOR)
def add(builder: Any, first: Any, second: Any) -> Any:
    """Saturates at 255."""
    return _call(builder, "llvm.uadd.sat.v64i8", first, second)


@_operation(_VECTOR)
def subtract(builder: Any, first: Any, second: Any) -> Any:
    """Saturates at 0."""
    return _call(builder, "llvm.usub.sat.v64i8", first, second)


@_operation(types.uint8)
def greatest(builder: Any, vector: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.umax.v64i8", vector, returns=_BYTE)


def aligned(size: int) -> NDArray[np.uint8]:
    """Bytes that begin at a cache line. NumPy, unlike Numba, asks for huge pages."""
    room = np.empty(size + LANES, np.uint8)
    skip = -room.ctypes.data % LANES
    return room[skip : skip + size]
