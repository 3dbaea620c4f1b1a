"""Fixed-width float32 vectors for numba kernels.

numba's loop vectoriser cannot keep an accumulator in registers across a loop over neighbours.
A `Lanes` value is an LLVM vector, which does stay there and compiles to whatever the CPU has
(AVX-512, AVX2, NEON). `+ - * /` work lane by lane, and a number stands for itself in every lane.
Keep widths to powers of two: LLVM carries any other round a loop as separate numbers.

numba's disk cache does not watch this file: after editing it, delete `__pycache__` beside it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        self.floats, self.ints = ir.VectorType(_FLOAT, width), ir.VectorType(_INT, width)
        super().__init__(name=f"Lanes{width}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, kind.floats)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    picks = ir.Constant(ir.VectorType(_INT, len(order)), order)
    return builder.shuffle_vector(vector, vector, picks)


def _broadcast(builder: Any, scalar: Any, width: int) -> Any:
    single = builder.insert_element(ir.VectorType(scalar.type, 1)(None), scalar, _INT(0))
    return _shuffle(builder, single, [0] * width)


def _lanewise(emit: Callable[..., Any], *kinds: Any) -> Any:
    """Type and lower an operation whose numeric operands are broadcast to the vector's width."""
    result = next(kind for kind in kinds if isinstance(kind, Lanes))

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def widen(value: Any, kind: Any) -> Any:
            if kind == result:
                return value
            scalar = context.cast(builder, value, kind, types.float32)
            return _broadcast(builder, scalar, result.width)

        return emit(builder, *map(widen, arguments, signature.args, strict=True))

    return result(*kinds), lower


def _define_operator(symbol: Callable[..., Any], instruction: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _lanewise(instruction, left, right)

    @overload(symbol)
    def select(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if isinstance(left, Lanes) or isinstance(right, Lanes) else None


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    def emit(builder: Any, *operands: Any) -> Any:
        vector = operands[0].type
        function = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(vector, [vector] * 3),
            f"llvm.fmuladd.v{vector.count}f32",
        )
        return builder.call(function, operands)

    return _lanewise(emit, left, right, addend)


@intrinsic
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)

    return _lanewise(emit, left, right, then, otherwise)


@njit
def maximum(left: Any, right: Any) -> Any:
    return if_greater(left, right, left, right)


@intrinsic(prefer_literal=True)
def zeros(_: Any, width: Any) -> Any:
    result = Lanes(width.literal_value)
    return result(width), lambda *_: result.floats(None)


@intrinsic(prefer_literal=True)
def repeat(_: Any, vector: Any, times: Any) -> Any:
    """Each lane `times` times in a row, as `numpy.repeat` does."""
    order = [lane for lane in range(vector.width) for _ in range(times.literal_value)]

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _shuffle(builder, arguments[0], order)

    return Lanes(len(order))(vector, times), lower


@intrinsic
def concatenate(_: Any, first: Any, second: Any) -> Any:
    result = Lanes(2 * first.width)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.shuffle_vector(*arguments, result.ints(list(range(result.width))))

    return result(first, first), lower


@intrinsic(prefer_literal=True)
def sum_groups(_: Any, vector: Any, size: Any) -> Any:
    """The sum of each `size` lanes in a row, for a `size` that is a power of two."""
    result = Lanes(vector.width // size.literal_value)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = arguments[0]
        while (width := value.type.count) > result.width:
            halves = (_shuffle(builder, value, list(range(odd, width, 2))) for odd in (0, 1))
            value = builder.fadd(*halves)
        return value

    return result(vector, size), lower


def _address(context: Any, builder: Any, kind: Any, arguments: Any, lanes: Lanes) -> Any:
    array, block = arguments[:2]
    if kind.dtype != types.float32 or kind.layout != "C":
        raise TypeError(f"lanes need a C-contiguous float32 array, not {kind}")
    data = context.make_array(kind)(context, builder, array).data
    start = builder.gep(data, [builder.mul(block, block.type(lanes.width))])
    return builder.bitcast(start, lanes.floats.as_pointer())


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, block: Any, width: Any) -> Any:
    """`array.reshape(-1, width)[block]`, with no bounds check."""
    result = Lanes(width.literal_value)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, array, arguments, result)
        return builder.load(address, align=4)

    return result(array, types.intp, width), lower


@intrinsic
def store(_: Any, array: Any, block: Any, vector: Any) -> Any:
    """`array.reshape(-1, width)[block] = vector`, with no bounds check."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, vector)
        builder.store(arguments[2], address, align=4)

    return types.void(array, types.intp, vector), lower


@intrinsic(prefer_literal=True)
def prefetch(_: Any, array: Any, block: Any, width: Any) -> Any:
    """Start to bring what `load` would read into the cache."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, Lanes(width.literal_value))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_writing, keep_close, data = _INT(1), _INT(3), _INT(1)
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(function, [pointer, for_writing, keep_close, data])

    return types.void(array, types.intp, width), lower


@intrinsic
def _low_bits_as_exponent(_: Any, vector: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        shifted = builder.shl(builder.bitcast(value, vector.ints), vector.ints(23))
        return builder.bitcast(shifted, vector.floats)

    return _lanewise(emit, vector)


# Adding this rounds a float32 to a whole n, and leaves n + 127 in its lowest bits.
_ROUND = 1.5 * 2**23 + 127


@njit
def exp(x: Any) -> Any:
    """e**x for x <= 0, to float32 accuracy. It stops falling at e**-60, short of slow denormals."""
    x = maximum(-60.0, x)
    rounded = multiply_add(x, 1.4426950408889634, _ROUND)
    rest = multiply_add(rounded - _ROUND, -0.6931471805599453, x)
    series = multiply_add(rest, 1 / 720, 1 / 120)
    series = multiply_add(series, rest, 1 / 24)
    series = multiply_add(series, rest, 1 / 6)
    series = multiply_add(series, rest, 1 / 2)
    series = multiply_add(series, rest, 1.0)
    return multiply_add(series, rest, 1.0) * _low_bits_as_exponent(rounded)


@njit
def sigmoid(x: Any) -> Any:
    small = exp(0.0 - maximum(x, 0.0 - x))
    return if_greater(x, 0.0, 1.0, small) / (1.0 + small)


@intrinsic
def uniform(_: Any, key: Any, streams: Any) -> Any:
    """Numbers in [0, 1) hashed from the key and each lane's stream number: equal in, equal out."""
    ints = streams.ints

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        offsets = builder.mul(builder.fptosi(arguments[1], ints), ints(0x61C88647))
        bits = builder.add(_broadcast(builder, arguments[0], streams.width), offsets)
        for shift, multiplier in (16, 0x21F0AAAD), (15, 0x735A2D97):
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, ints(shift))), ints(multiplier))
        top = builder.sitofp(builder.lshr(bits, ints(8)), streams.floats)
        return builder.fmul(top, streams.floats(2.0**-24))

    return streams(types.uint32, streams), lower
