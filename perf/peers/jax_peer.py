"""JAX under jit."""

import math
import os
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from peers import DISTRIBUTIONS, Call, Row


def argmax(x: jax.Array, axes: tuple[int, ...]) -> jax.Array:
    return jnp.argmax(x, axes[0] if len(axes) == 1 else None)


ALONG_AXES: dict[str, Callable[[jax.Array, tuple[int, ...]], jax.Array]] = {
    "sum": jnp.sum,
    "var": jnp.var,
    "argmax": argmax,
    "softmax": jax.nn.softmax,
}


def memory_order(row: Row) -> list[int] | None:
    """The axes from the slowest to the fastest, or None if the strides leave gaps or repeat."""
    shape, strides = row["shape"], row["strides"]
    order = sorted(range(len(shape)), key=lambda axis: -strides[axis])
    for place, axis in enumerate(order):
        if shape[axis] > 1 and strides[axis] != math.prod(shape[a] for a in order[place + 1 :]):
            return None
    return order


def make_indices(row: Row) -> jax.Array:
    u = jax.random.uniform(jax.random.key(1, impl="rbg"), (row["indices"],), jnp.float64)
    return DISTRIBUTIONS[row["distribution"]](u, row["length"]).astype(jnp.int64)


class Jax:
    ops: Collection[str] = (*ALONG_AXES, "take_gradient")

    def __init__(self, device: str) -> None:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # PyTorch shares the card.
        jax.config.update("jax_enable_x64", True)  # For int64 indices and float64 rows.
        if device == "cpu":
            jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_default_device", jax.devices(device)[0])
        self.version = str(jax.__version__)

    def calls(self, row: Row) -> list[Call]:
        # JAX has no strides. It gets the data in memory order, and a transpose that jit can fuse.
        order = memory_order(row)
        if order is None:
            return []
        back = [order.index(axis) for axis in range(len(order))]
        shape = [row["shape"][axis] for axis in order]
        x = jax.random.normal(jax.random.key(0, impl="rbg"), shape, jnp.float32)
        x = x.astype(row["dtype"])
        if row["op"] != "take_gradient":
            op, axes = ALONG_AXES[row["op"]], tuple(row["axis"])
            return [partial(jax.jit(lambda x: op(x.transpose(back), axes)), x)]

        def gradient(x: jax.Array, indices: jax.Array) -> jax.Array:
            return jax.ops.segment_sum(x.transpose(back), indices, row["length"])

        return [partial(jax.jit(gradient), x, jax.jit(partial(make_indices, row))())]

    def wait(self, result: Any) -> None:
        result.block_until_ready()
