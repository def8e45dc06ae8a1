"""A call of every operator, with every option, in C++'s terms.

These say for themselves what counts from 1 and what is a matrix, so that they check the generator's
tables and do not repeat them.
"""

import math
import random
from dataclasses import dataclass, replace
from typing import Any

from description import Api, Operator


@dataclass(frozen=True)
class Array:
    """An input, or an output with the values that it starts with."""

    dtype: str
    shape: tuple[int, ...]
    values: tuple[float, ...]
    one_based: bool = False
    matrix: bool = False  # Fortran's a(i, j) is C's a[i][j].
    subscripts: bool = False  # Each row is the index of an element.


class Index(int):
    """An option that counts from 1 in Fortran."""


@dataclass(frozen=True)
class Sample:
    name: str  # As in C, without the prefix.
    arguments: dict[str, Any]  # Records are flattened. A handle is the sample that makes it.


RANDOM = random.Random(1)


def drawn(dtype: str, shape: tuple[int, ...], low: float, high: float) -> Array:
    values = [RANDOM.uniform(low, high) for _ in range(math.prod(shape))]
    if dtype == "float32":
        return Array(dtype, shape, tuple(round(value * 2**20) / 2**20 for value in values))
    return Array(dtype, shape, tuple(values if dtype == "float64" else map(math.floor, values)))


def real(*shape: int, low: float = -1) -> Array:
    return drawn("float64", shape, low, low + 2)


def positive(*shape: int) -> Array:
    return real(*shape, low=0.1)


def matrix(*shape: int) -> Array:
    return replace(real(*shape), matrix=True)


def integer(*shape: int, dtype: str = "int32") -> Array:
    return drawn(dtype, shape, 0, 6)


def wide(*shape: int) -> Array:
    return integer(*shape, dtype="int64")


def mask(*shape: int) -> Array:
    return drawn("bool", shape, 0, 2)


def below(length: int, *shape: int, dtype: str = "int32") -> Array:
    return replace(drawn(dtype, shape, 0, length), one_based=True)


def places(*shape: int) -> Array:
    return below(1, *shape, dtype="int64")


def listed(*values: int, shape: tuple[int, ...] = ()) -> Array:
    return Array("int32", shape or (len(values),), values, one_based=True)


SAMPLES: list[Sample] = []


def add(names: str, /, **arguments: Any) -> None:
    SAMPLES.extend(Sample(name, arguments) for name in names.split())


# Elementwise. The rest of them are made from their declarations, by `all_samples`.
add("acosh", x=real(2, 3, low=1), out=real(2, 3))
add("gelu", x=real(2, 3), out=real(2, 3), approximate=True)
add("gelu_gradient", grad=real(2, 3), x=real(2, 3), out=real(2, 3), approximate=True)
add("clip", x=real(2, 3), out=real(2, 3), min=-0.25, max=positive(3))
add("subtract", x1=0.1, x2=real(2, 3), out=real(2, 3))
add("equal not_equal less less_equal", x1=integer(4, 3), x2=3, out=mask(4, 3))
add("greater greater_equal", x1=integer(4, 3), x2=integer(3), out=mask(4, 3))
add("isnan isinf isfinite signbit", x=real(2, 3), out=mask(2, 3))
add("logical_and logical_or logical_xor", x1=mask(4, 3), x2=mask(4, 3), out=mask(4, 3))
add("logical_not", x=mask(2, 3), out=mask(2, 3))
for bitwise in ("and", "or", "xor", "left_shift", "right_shift"):
    add(f"bitwise_{bitwise}", x1=wide(2, 3), x2=wide(2, 3), out=wide(2, 3))
add("bitwise_invert", x=integer(2, 3), out=integer(2, 3))
add("where", condition=mask(4, 3), x1=real(4, 3), x2=7, out=real(4, 3))

# Movement.
add("astype", x=real(2, 3), out=drawn("float32", (2, 3), 0, 1))
add("fill", value=0.1, out=real(2, 3))
add("arange", out=real(2, 3), start=3, step=0.1)
add("concat", parts=[real(2, 3), real(2, 1), real(2, 2)], out=real(2, 6), axis=-1)
add("pad", x=real(2, 3), out=real(3, 8), before=(1, 2), after=(0, 3), mode="wrap")
add("pad", x=real(2, 3), out=real(2, 4), before=(0, 1), value=0.5)
add("tril triu", x=matrix(3, 4), out=matrix(3, 4), k=1)

# Reductions and scans.
add("sum prod mean logsumexp min max", x=real(2, 3, 4), out=real(3), axis=(-1, -3))
add("sum", x=real(5, 7), out=real())
add("sum", x=real(5, 7), out=real(1, 7), axis=-2, keepdims=True)
add("vecdot", a=real(5, 3), b=real(5, 3), out=real(1, 3), axis=-2, keepdims=True)
TERMS = {"axis": -2, "keepdims": True, "mask": mask(5, 3), "weights": real(5, 3)}
add("exact_sum", x=real(5, 3), out=real(1, 3), **TERMS)
add("exact_dot", a=real(5, 3), b=real(5, 3), out=real(1, 3), **TERMS)
add("var std", x=real(5, 3), out=real(1, 3), axis=-2, correction=1.0, keepdims=True)
add("vector_norm", x=real(5, 3), out=real(1, 3), axis=-2, ord=3.0, keepdims=True)
add("argmin argmax", x=real(5, 3), out=places(3), axis=-2)
add("any all", x=mask(2, 6), out=mask(6), axis=-2)
add("count_nonzero", x=mask(5, 3), out=wide(3), axis=-2)
for scan in ("sum", "prod", "max", "min"):
    add(f"cumulative_{scan}", x=real(5, 3), out=real(5, 3), axis=-2, exclusive=True, reverse=True)

# Normalization and losses.
add("softmax log_softmax", x=real(4, 3), out=real(4, 3), axis=-2)
add("softmax_gradient log_softmax_gradient", grad=real(4, 3), y=real(4, 3), out=real(4, 3), axis=-2)
NORM = {"x": real(4, 3), "out": real(4, 3), "axis": -2, "eps": 0.1, "weight": real(4)}
add("rms_norm", **NORM, bias=real(4), inverse_std=real(3))
add("layer_norm", **NORM, bias=real(4), inverse_std=real(3), mean=real(3))
RUNNING = {"running_mean": real(4), "running_var": positive(4), "momentum": 0.3}
add("batch_norm", **NORM, **RUNNING, bias=real(4), inverse_std=real(4), mean=real(4))
add("batch_norm_inference", **NORM, bias=real(4), mean=real(4), var=positive(4))
BACK = {"grad": real(4, 3), "x": real(4, 3), "axis": -2, "weight": real(4)}
BACK |= {"out_x": real(4, 3), "out_weight": real(4), "out_bias": real(4)}
add("rms_norm_gradient", **BACK, inverse_std=positive(3))
add("layer_norm_gradient", **BACK, inverse_std=positive(3), mean=real(3))
add("batch_norm_gradient", **BACK, inverse_std=positive(4), mean=real(4))
add("batch_norm_inference_gradient", **BACK, var=positive(4), mean=real(4), eps=0.1)
LOSS = {"labels": listed(2, 0, 1, 2), "weight": positive(3), "ignore_index": Index(1)}
add("nll_loss", **LOSS, x=real(4, 3), out=real(4), reduction="none")
add("nll_loss_gradient", **LOSS, grad=real(), out=real(4, 3), reduction="sum")
LOSS |= {"logits": real(4, 3), "label_smoothing": 0.1, "reduction": "sum"}
add("cross_entropy", **LOSS, out=real())
add("cross_entropy_gradient", **LOSS, grad=real(), out=real(4, 3))
add("cross_entropy_with_gradient", **LOSS, grad=real(), loss=real(), gradient=real(4, 3))
add("mse_loss", x=real(4, 3), target=real(4, 3), out=real(), reduction="sum")
add("mse_loss_gradient", grad=real(), x=real(4, 3), target=real(4, 3), out=real(4, 3))
STEP = {"grad": real(5), "parameter": real(5), "lr": 0.1, "weight_decay": 0.2}
add("sgd_step", **STEP, momentum=0.9, momentum_buffer=real(5), dampening=0.3)
add("sgd_step", **STEP, momentum=0.9, momentum_buffer=real(5), nesterov=True, first_step=True)
STEP |= {"exp_avg": real(5), "exp_avg_sq": positive(5)}
add("adamw_step", **STEP, step=3, beta1=0.5, beta2=0.7, eps=0.01)

# Order.
DOWN = {"axis": -2, "descending": True}
add("sort", x=real(5, 3), out=real(5, 3), indices=places(5, 3), **DOWN)
add("argsort", x=real(5, 3), out=places(5, 3), **DOWN)
PAIRS = {"keys": real(5, 3), "values": integer(5, 3)}
add("sort_by_key", **PAIRS, sorted_keys=real(5, 3), sorted_values=integer(5, 3), **DOWN)
add("top_k", x=real(5, 3), k=2, values=real(2, 3), indices=below(1, 2, 3), axis=-2, largest=False)
SORTED = Array("int32", (4,), (1, 2, 2, 4))
add("searchsorted", sorted=SORTED, values=integer(3, 4), out=places(3, 4), side="right")
FOUND = {"counts": wide(8), "inverse": places(3, 4), "indices": places(8)}
add("unique", x=integer(3, 4), values=integer(8), **FOUND, equal_nan=False)

# Indexing.
PLAN = Sample("index_plan_create", {"indices": below(3, 6), "length": 3, "keys": integer(6)})
for suffix, by in (("", {"indices": below(3, 6)}), ("_with_plan", {"plan": PLAN})):
    add(f"take{suffix}", **by, table=real(2, 3), out=real(2, 6), axis=-1)
    add(f"take_gradient{suffix}", **by, grad=real(2, 6), out=real(2, 3), axis=-1)
    add(f"index_add{suffix}", **by, source=real(6, 2), out=real(3, 2))
add("take_along_axis", x=real(4, 3), indices=below(4, 2, 3, dtype="int64"), out=real(2, 3), axis=-2)
SCATTER = {"source": real(2, 5), "indices": below(3, 2, 5), "out": real(2, 3), "axis": -1}
add("scatter", **SCATTER)
add("scatter_reduce", **SCATTER, reduce="mean", include_self=False)
add("compress", mask=mask(6), x=real(2, 6), out=real(2, 6), axis=-1)
add("nonzero", x=mask(3, 4), out=replace(places(12, 2), subscripts=True))
add("bincount", x=below(4, 9), out=real(4), weights=real(9))
add("histogram", x=real(9), out=wide(4), low=-0.5, high=1.0)
add("histogram", x=positive(9), out=real(3), edges=SORTED, weights=real(9))
SEGMENTS = {"x": real(2, 6), "offsets": listed(1, 2, 2, 6), "axis": -1}
add("segment_sum segment_mean segment_min segment_max", **SEGMENTS, out=real(2, 3))
add("segment_cumulative_sum", **SEGMENTS, out=real(2, 6), exclusive=True, reverse=True)
CSR = {"offsets": listed(0, 2, 2, 6), "columns": below(4, 6), "values": real(6)}
MATRIX = Sample("csr_matrix_create", {**CSR, "width": 4})
for suffix, a in (("", CSR), ("_with_matrix", {"a": MATRIX})):
    add(f"spmv{suffix}", **a, x=real(4), y=real(3))
    add(f"spmm{suffix}", **a, x=matrix(4, 2), y=matrix(3, 2))

# Random numbers.
DRAW = {"seed": 2**40 + 1, "stream": 2, "offset": 3}
add("random_uniform", **DRAW, out=real(2, 3), low=-1, high=0.1)
add("random_normal", **DRAW, out=real(2, 3), mean=1, std=0.1)
add("random_integers", **DRAW, out=integer(2, 3), low=-5, high=50)
add("random_bernoulli", **DRAW, out=mask(4, 3), p=0.8)
add("dropout", **DRAW, x=real(4, 3), out=real(4, 3), p=0.2)
add("random_permutation", **DRAW, out=places(5, 2), axis=-2)
add("random_categorical", **DRAW, weights=positive(2, 4), out=places(2, 5))

# Products and images.
add("matmul", a=matrix(2, 5), b=matrix(5, 3), out=matrix(2, 3), bias=matrix(1, 3))
CONV = {"x": real(1, 2, 4, 6), "weight": real(2, 1, 2, 3), "groups": 2}
CONV |= {"stride": (2, 1), "padding": (1, 0), "dilation": (1, 2)}
add("conv2d", **CONV, out=real(1, 2, 3, 2), bias=real(2))
WANTED = {"out_x": real(1, 2, 4, 6), "out_weight": real(2, 1, 2, 3), "out_bias": real(2)}
add("conv2d_gradient", **CONV, **WANTED, grad=real(1, 2, 3, 2))
CONV |= {"x": real(1, 2, 7), "weight": real(2, 1, 2), "stride": 2, "padding": 1, "dilation": 3}
add("conv1d", **CONV, out=real(1, 2, 3), bias=real(2))
WANTED |= {"out_x": real(1, 2, 7), "out_weight": real(2, 1, 2)}
add("conv1d_gradient", **CONV, **WANTED, grad=real(1, 2, 3))
POOL = {"kernel_size": (2, 3), "stride": (3, 2), "padding": (0, 1), "ceil_mode": True}
add("avg_pool2d", **POOL, x=real(1, 4, 4), out=real(1, 2, 3), count_include_pad=False)
add("avg_pool2d_gradient", **POOL, grad=real(1, 2, 3), out=real(1, 4, 4))
POOL |= {"dilation": (2, 1)}
add("max_pool2d", **POOL, x=real(1, 4, 4), out=real(1, 2, 3), indices=places(1, 2, 3))
WINNERS = listed(8, 2, 11, 13, 13, 15, shape=(1, 2, 3))
add("max_pool2d_gradient", **POOL, grad=real(1, 2, 3), indices=WINNERS, out=real(1, 4, 4))
add("adaptive_avg_pool2d", x=real(1, 4, 5), out=real(1, 3, 2))
add("adaptive_avg_pool2d_gradient", grad=real(1, 3, 2), out=real(1, 4, 5))


def alike(op: Operator, names: list[str], dtype: str) -> dict[str, Any]:
    low = 1 if op.name == "acosh" else 0
    return {name: drawn(dtype, (2, 3), low, low + 1) for name in names}


def all_samples(api: Api) -> list[Sample]:
    """Those above, the plain elementwise operators, and the math functions as math_NAME."""
    samples = list(SAMPLES)
    known = {sample.name for sample in SAMPLES}
    for op in api.operators:
        names = [p.name for p in op.parameters]
        if op.name not in known and set(names) <= {"x", "y", "x1", "x2", "x3", "grad", "out"}:
            samples.append(Sample(op.name, alike(op, names, "float64")))
        for dtype in ("float32", "float64") if op.name in api.math else ():
            samples.append(Sample(f"math_{op.name}", alike(op, [*api.math[op.name], "out"], dtype)))
    return samples
