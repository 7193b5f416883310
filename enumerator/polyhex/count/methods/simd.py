"""Rows of 32 unsigned words that a kernel holds in SIMD registers.

LLVM splits them into whatever vectors the processor has, so nothing here needs AVX-512.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function, global_constant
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


def _broadcast(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _splat(builder, context.cast(builder, arguments[0], signature.args[0], numba.uint64), LANES)

    return _LanesType()(word), generate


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


def _half_of(_: Any, lanes: Any, half: Any) -> Any:
    """The low 32 bits of each lane for 0, and the high for 1."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shift = _splat(builder, builder.shl(arguments[1], arguments[1].type(5)), LANES)
        return builder.and_(builder.lshr(arguments[0], shift), _VECTOR([0xFFFFFFFF] * LANES))

    return lanes(lanes, numba.int64), generate


def _union(_: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.or_(*arguments)

    return first(first, second), generate


def _bits_in(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        counts = _call(builder, f"llvm.ctpop.v{LANES}i64", _VECTOR, arguments[0])
        return _call(builder, f"llvm.vector.reduce.add.v{LANES}i64", _VECTOR.element, counts)

    return numba.int64(lanes), generate


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for the cache line of an entry of a flat array. An index out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, word = _entry(context, builder, signature, arguments, 0), ir.IntType(32)
        address = builder.bitcast(address, ir.IntType(8).as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, word(0), word(3), word(1))

    return numba.void(array, index), generate


def _append_disjoint(_: Any, source: Any, start: Any, out: Any, count: Any, size: Any, bits: Any) -> Any:
    """Of the first `size` words in the 64 bytes from `start`, write those that have none of `bits`, with
    `bits` added, to `out` from `count`. Returns how many. Both arrays need 64 bytes to spare."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(source.dtype.bitwidth)
        lanes = 512 // word.width
        vector = ir.VectorType(word, lanes)

        def broadcast(place: int) -> Any:
            value = context.cast(builder, arguments[place], signature.args[place], source.dtype)
            return _splat(builder, value, lanes)

        def address(place: int) -> Any:
            return builder.bitcast(_entry(context, builder, signature, arguments, place), vector.as_pointer())

        words, added = builder.load(address(0), align=4), broadcast(5)
        keep = builder.and_(
            builder.icmp_unsigned("==", builder.and_(words, added), vector(None)),
            builder.icmp_unsigned("<", vector(list(range(lanes))), broadcast(4)),
        )
        _, _, features = context.codegen().magic_tuple()
        pack = _permute if "+avx2" in features and "+avx512f" not in features else _compress
        pack(builder, builder.or_(words, added), keep, _entry(context, builder, signature, arguments, 2))
        return _kept(builder, keep)

    return numba.int64(source, start, out, count, size, bits), generate


def _compress(builder: Any, words: Any, keep: Any, out: Any) -> None:
    name = f"llvm.experimental.vector.compress.v{words.type.count}i{words.type.element.width}"
    packed = _call(builder, name, words.type, words, keep, words)
    builder.store(packed, builder.bitcast(out, words.type.as_pointer()), align=4)


def _permute(builder: Any, words: Any, keep: Any, out: Any) -> None:
    """With only AVX2, LLVM compresses a word at a time. So permute each half, in an order from a table."""
    lanes, index = words.type.count // 2, ir.IntType(32)
    half = ir.VectorType(index, 8)
    orders = [sorted(range(8), key=lambda at: not mask >> at * lanes // 8 & 1) for mask in range(1 << lanes)]
    table = global_constant(builder, "orders", ir.ArrayType(half, len(orders))(list(map(half, orders))))
    for first in (0, lanes):
        chosen = ir.VectorType(index, lanes)(list(range(first, first + lanes)))
        values, kept = (builder.shuffle_vector(each, each, chosen) for each in (words, keep))
        mask = builder.zext(builder.bitcast(kept, ir.IntType(lanes)), index)
        order = builder.load(builder.gep(table, [index(0), mask]))
        packed = _call(builder, "llvm.x86.avx2.permd", half, builder.bitcast(values, half), order)
        builder.store(packed, builder.bitcast(out, half.as_pointer()), align=4)
        out = builder.gep(out, [_kept(builder, kept)])


def _kept(builder: Any, keep: Any) -> Any:
    return builder.ctpop(builder.zext(builder.bitcast(keep, ir.IntType(keep.type.count)), ir.IntType(64)))


def _entry(context: Any, builder: Any, signature: Any, arguments: Any, place: int) -> Any:
    """The address of an entry, whose array and index are the arguments from `place`."""
    data = context.make_array(signature.args[place])(context, builder, arguments[place]).data
    return builder.gep(
        data, [context.cast(builder, arguments[place + 1], signature.args[place + 1], numba.int64)]
    )


def _splat(builder: Any, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), lanes)(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(get_or_insert_function(builder.module, kind, name), arguments)


def _intrinsics(*typed: Callable[..., Any]) -> list[Callable[..., Any]]:
    return [intrinsic(each) for each in typed]


load, store, broadcast, add_masked, reduced = _intrinsics(_load, _store, _broadcast, _add_masked, _reduced)
half_of, union, bits_in = _intrinsics(_half_of, _union, _bits_in)
prefetch, append_disjoint = _intrinsics(_prefetch, _append_disjoint)
