"""JAX under jit."""

import math
import os
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from peers import CORE_OPS, DISTRIBUTIONS, Call, Operand, Row, with_scalars


def one_axis(row: Row) -> int | None:
    return row["axis"][0] if len(row["axis"]) == 1 else None


def layer_norm(row: Row, x: jax.Array, weight: jax.Array, bias: jax.Array) -> jax.Array:
    return jax.nn.standardize(x, tuple(range(-weight.ndim, 0)), epsilon=1e-5) * weight + bias


def cross_entropy(logits: jax.Array, labels: jax.Array) -> jax.Array:
    picked = jnp.take_along_axis(logits, jnp.expand_dims(labels, 1), 1).squeeze(1)
    return jnp.mean(jax.nn.logsumexp(logits, 1) - picked)


OPS: dict[str, Callable[..., Any]] = {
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
    "cross_entropy_with_gradient": lambda row, *both: jax.value_and_grad(cross_entropy)(*both),
}


def memory_order(operand: Operand) -> list[int] | None:
    """The axes from the slowest to the fastest, or None if the strides leave gaps or repeat."""
    shape, strides = operand["shape"], operand["strides"]
    order = sorted(range(len(shape)), key=lambda axis: -strides[axis])
    for place, axis in enumerate(order):
        if shape[axis] > 1 and strides[axis] != math.prod(shape[a] for a in order[place + 1 :]):
            return None
    return order


def make_input(row: Row, operand: Operand, shape: list[int]) -> jax.Array:
    key = jax.random.key(0, impl="rbg")
    if "distribution" in row and operand["dtype"] == "int64":
        u = jax.random.uniform(key, shape, jnp.float64)
        values = DISTRIBUTIONS[row["distribution"]](u, row["length"])
    elif "range" in operand:
        values = jax.random.uniform(key, shape, jnp.float64, *operand["range"])
    else:
        values = jax.random.normal(key, shape, jnp.float32)
    return values.astype(operand["dtype"])


class Jax:
    ops: Collection[str] = CORE_OPS

    def __init__(self, device: str) -> None:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # PyTorch shares the card.
        jax.config.update("jax_enable_x64", True)  # For int64 indices and float64 rows.
        if device == "cpu":
            jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_default_device", jax.devices(device)[0])
        self.version = str(jax.__version__)

    def calls(self, row: Row) -> list[Call]:
        # JAX has no strides. It gets the data in memory order, and a transpose that jit can fuse.
        makers, transposes = [], []
        for operand in row["inputs"]:
            order = memory_order(operand)
            if order is None:
                return []
            makers.append(partial(make_input, row, operand, [operand["shape"][a] for a in order]))
            transposes.append([order.index(axis) for axis in range(len(order))])

        def op(*arrays: jax.Array) -> Any:
            return OPS[row["op"]](row, *with_scalars(row, map(jnp.transpose, arrays, transposes)))

        return [partial(jax.jit(op), *jax.jit(lambda: [make() for make in makers])())]

    def wait(self, result: Any) -> None:
        jax.block_until_ready(result)
