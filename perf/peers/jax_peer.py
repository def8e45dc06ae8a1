"""JAX under jit."""

import math
import os
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from peers import Call, Operand, Peer, Row, Tensors, convolution_options, one_axis, with_scalars


def layer_norm(row: Row, x: jax.Array, weight: jax.Array, bias: jax.Array) -> jax.Array:
    return jax.nn.standardize(x, tuple(range(-weight.ndim, 0)), epsilon=1e-5) * weight + bias


def cross_entropy(logits: jax.Array, labels: jax.Array) -> jax.Array:
    picked = jnp.take_along_axis(logits, jnp.expand_dims(labels, 1), 1).squeeze(1)
    return jnp.mean(jax.nn.logsumexp(logits, 1) - picked)


def sort(row: Row, x: jax.Array) -> Any:
    axis = row["axis"][0]
    if not row["indices"]:
        return jax.lax.sort(x, axis, is_stable=True)
    # Positions are sorted as int32, which is JAX's default.
    keys, at = jax.lax.sort_key_val(x, jax.lax.broadcasted_iota(jnp.int32, x.shape, axis), axis)
    return keys, at.astype(jnp.int64)


def top_k(row: Row, x: jax.Array) -> Any:
    axis = row["axis"][0]
    return [
        jnp.moveaxis(each, -1, axis) for each in jax.lax.top_k(jnp.moveaxis(x, axis, -1), row["k"])
    ]


def matmul(row: Row, a: jax.Array, b: jax.Array, bias: jax.Array | None = None) -> jax.Array:
    return a @ b if bias is None else a @ b + bias


def convolution(
    row: Row, x: jax.Array, weight: jax.Array, bias: jax.Array | None = None
) -> jax.Array:
    stride, padding, dilation = convolution_options(row)
    sides = [(each, each) for each in padding]
    out = jax.lax.conv_general_dilated(
        x, weight, stride, sides, rhs_dilation=dilation, feature_group_count=row["groups"]
    )
    return out if bias is None else out + bias.reshape(-1, *[1] * len(stride))


def convolution_gradient(row: Row, grad: jax.Array, x: jax.Array, weight: jax.Array) -> Any:
    bias = jnp.zeros(len(weight), weight.dtype)
    gradients = jax.vjp(partial(convolution, row), x, weight, bias)[1](grad)
    return [gradients["xwb".index(initial)] for initial in row["gradients"]]


def max_pool2d(row: Row, x: jax.Array) -> jax.Array:
    size, stride, dilation = (
        (1, 1, row[name], row[name]) for name in ("kernel_size", "stride", "dilation")
    )
    sides = [(each, each) for each in (0, 0, row["padding"], row["padding"])]
    out: jax.Array = jax.lax.reduce_window(
        x, -math.inf, jax.lax.max, size, stride, sides, window_dilation=dilation
    )
    return out


OPS: dict[str, Callable[..., Any]] = {
    "matmul": matmul,
    **dict.fromkeys(["conv1d", "conv2d"], convolution),
    **dict.fromkeys(["conv1d_gradient", "conv2d_gradient"], convolution_gradient),
    "max_pool2d": max_pool2d,
    "sort": sort,
    "top_k": top_k,
    "sum": lambda row, x: jnp.sum(x, tuple(row["axis"])),
    "var": lambda row, x: jnp.var(x, tuple(row["axis"])),
    "argmax": lambda row, x: jnp.argmax(x, one_axis(row)),
    "softmax": lambda row, x: jax.nn.softmax(x, one_axis(row)),
    "take_gradient": lambda row, x, indices: jax.ops.segment_sum(x, indices, row["length"]),
    "add": lambda row, x1, x2: x1 + x2,
    "tanh": lambda row, x: jnp.tanh(x),
    "exp": lambda row, x: jnp.exp(x),
    "copy": lambda row, x: jnp.copy(x),
    "cumulative_sum": lambda row, x: jnp.cumsum(x, one_axis(row)),
    "layer_norm": layer_norm,
    "cross_entropy_with_gradient": lambda row, *both: jax.value_and_grad(cross_entropy)(*both)[
        ::-1
    ],
}


def memory_order(operand: Operand) -> list[int] | None:
    """The axes from the slowest to the fastest, or None if the strides leave gaps or repeat."""
    shape, strides = operand["shape"], operand["strides"]
    order = sorted(range(len(shape)), key=lambda axis: -strides[axis])
    for place, axis in enumerate(order):
        if shape[axis] > 1 and strides[axis] != math.prod(shape[a] for a in order[place + 1 :]):
            return None
    return order


class Jax(Peer):
    ops: Collection[str] = tuple(OPS)

    def __init__(self, device: str) -> None:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # PyTorch shares the card.
        jax.config.update("jax_enable_x64", True)  # For int64 indices and float64 rows.
        jax.config.update("jax_default_matmul_precision", "highest")  # Not TF32.
        if device == "cpu":
            jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_default_device", jax.devices(device)[0])
        self.version = str(jax.__version__)

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        if any(map(row.get, ("return_indices", "ceil_mode", "descending"))) or not row.get(
            "largest", 1
        ):
            return []
        # JAX has no strides. It gets the data in memory order, and a transpose that jit can fuse.
        arrays, transposes = [], []
        for operand, tensor in zip(row["inputs"], inputs, strict=True):
            order = memory_order(operand)
            if order is None:
                return []
            arrays.append(jnp.from_dlpack(tensor.permute(order).clone()))
            transposes.append([order.index(axis) for axis in range(len(order))])

        def op(*stored: jax.Array) -> Any:
            return OPS[row["op"]](row, *with_scalars(row, map(jnp.transpose, stored, transposes)))

        return [partial(jax.jit(op), *arrays)]

    def wait(self, value: Any) -> None:
        jax.block_until_ready(value)
