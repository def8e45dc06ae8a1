"""PyTorch's spelling of each operator."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from peers import Row, axis, numbers, one_axis
from peers.torch_network import max_pool2d

aten = torch.ops.aten

Function = Callable[..., Any]
Spelling = Callable[[Row], Function]  # Binds a row's options.

SAME_NAME = """
    abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_left_shift bitwise_or
    bitwise_right_shift bitwise_xor ceil clip copysign cos cosh divide erf erfc erfinv exp expm1
    floor floor_divide greater greater_equal hypot less less_equal log log10 log1p log2 logaddexp
    logical_and logical_not logical_or logical_xor maximum minimum multiply negative nextafter
    not_equal pow reciprocal remainder round rsqrt sigmoid sign signbit sin sinh sqrt square
    subtract tan tanh trunc where
"""


def plain(function: Function) -> Spelling:
    return lambda row: function


def along(function: Function, **options: Any) -> Spelling:
    return lambda row: partial(
        function, dim=row["axis"] if len(row["axis"]) > 1 else axis(row), **options
    )


def along_one(function: Function) -> Spelling:
    return lambda row: partial(function, dim=one_axis(row))


def copy(x: torch.Tensor, out: torch.Tensor | None = None) -> torch.Tensor:
    return x.clone(memory_format=torch.contiguous_format) if out is None else out.copy_(x)


def gradient(function: Any, **options: Any) -> Spelling:
    return plain(lambda grad, x, out: function.grad_input(grad, x, grad_input=out, **options))


def cross_entropy_with_gradient(logits: torch.Tensor, labels: torch.Tensor) -> Any:
    if torch.compiler.is_compiling():  # One graph for both halves, so that they can fuse.
        return torch.func.grad_and_value(functional.cross_entropy)(logits, labels)
    logits = logits.detach().requires_grad_()
    loss = functional.cross_entropy(logits, labels)
    return *torch.autograd.grad(loss, logits), loss


def pad(row: Row) -> Function:
    mode = {"edge": "replicate", "wrap": "circular"}.get(row["mode"], row["mode"])
    # PyTorch lists the widths from the last axis, and in most modes wants a first one left out.
    pairs = list(zip(numbers(row, "before"), numbers(row, "after"), strict=True))
    widths = [width for pair in reversed(pairs[mode != "constant" :]) for width in pair]
    return partial(functional.pad, pad=widths, mode=mode)


# These take `out`.
WRITING: dict[str, Spelling] = {
    **{name: plain(getattr(torch, name)) for name in SAME_NAME.split()},
    "sum": along(torch.sum),
    "prod": along_one(torch.prod),
    "mean": along(torch.mean),
    "var": along(torch.var, correction=0),
    "std": along(torch.std, correction=0),
    "min": along(torch.amin),
    "max": along(torch.amax),
    "any": along(torch.any),
    "all": along(torch.all),
    "logsumexp": along(torch.logsumexp),
    "vector_norm": along(torch.linalg.vector_norm),
    "vecdot": along_one(torch.linalg.vecdot),
    "argmin": along_one(torch.argmin),
    "argmax": along_one(torch.argmax),
    "cumulative_sum": along_one(torch.cumsum),
    "cumulative_prod": along_one(torch.cumprod),
    "bitwise_invert": plain(torch.bitwise_not),
    "equal": plain(torch.eq),
    "fma": plain(lambda a, b, c, out: torch.addcmul(c, a, b, out=out)),
    "positive": plain(copy),
    "relu": plain(partial(torch.clamp_min, min=0)),
    "silu": plain(aten.silu.out),
    "gelu": lambda row: partial(aten.gelu.out, approximate=row.get("form", "none")),
    "gelu_gradient": lambda row: gradient(aten.gelu_backward, approximate=row.get("form", "none"))(
        row
    ),
    "relu_gradient": gradient(aten.threshold_backward, threshold=0),
    "sigmoid_gradient": gradient(aten.sigmoid_backward),
    "silu_gradient": gradient(aten.silu_backward),
    "tanh_gradient": gradient(aten.tanh_backward),
    "astype": plain(copy),
    "copy": plain(copy),
    "fill": plain(lambda out: out.fill_(1)),
    "arange": plain(lambda out: torch.arange(out.numel(), out=out)),
    "concat": lambda row: lambda *parts, out: torch.cat(parts, axis(row), out=out),
    "random_uniform": plain(lambda out: out.uniform_()),
    "random_normal": plain(lambda out: out.normal_()),
    "random_integers": lambda row: lambda out: out.random_(row["low"], row["high"]),
    "random_bernoulli": lambda row: lambda out: out.bernoulli_(row["p"]),
}

# These return a new tensor.
ALLOCATING: dict[str, Spelling] = {
    "tril": plain(torch.tril),  # With `out` these crash on some layouts.
    "triu": plain(torch.triu),
    "count_nonzero": along(torch.count_nonzero),
    "isfinite": plain(torch.isfinite),
    "isinf": plain(torch.isinf),
    "isnan": plain(torch.isnan),
    "cumulative_max": along_one(torch.cummax),
    "cumulative_min": along_one(torch.cummin),
    "pad": pad,
    "max_pool2d": max_pool2d,
    "dropout": lambda row: partial(functional.dropout, p=row["p"]),
    "cross_entropy_with_gradient": plain(cross_entropy_with_gradient),
}
