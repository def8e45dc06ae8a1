"""The libraries that ulpzero is timed against, behind one interface."""

import importlib
from collections.abc import Callable, Collection, Iterable
from typing import Any

PYTHON = "ulpzero.python"  # A contestant too, and what the others' outputs are checked against.

# The module and the class of each.
PEERS = {
    PYTHON: "ulpzero_peer.Ulpzero",
    "torch": "torch_peer.TorchEager",
    "torch.deterministic": "torch_peer.TorchDeterministic",
    "torch.compile": "torch_peer.TorchCompiled",
    "jax": "jax_peer.Jax",
    "cupy": "array_peers.CuPy",
    "cupy.cub": "array_peers.CuPyWithCub",
    "cub": "native_peers.Cub",
    "numpy": "array_peers.NumPy",
    "kokkos": "native_peers.Kokkos",
}

# The peers that compile each row are timed on these alone. Sorts compile to their eager kernels.
CORE_OPS = (
    *("sum", "var", "argmax", "softmax", "take_gradient", "add", "tanh", "exp", "copy"),
    *("cumulative_sum", "layer_norm", "cross_entropy_with_gradient", "max_pool2d"),
)

Row = dict[str, Any]  # One of the rows that `ulpzero bench --json` prints.
Operand = dict[str, Any]  # One of a row's inputs or outputs.
Call = Callable[[], Any]
Tensors = list[Any]  # PyTorch's, whichever library reads them.


def axis(row: Row) -> int:
    return int(row["axis"][0])


def one_axis(row: Row) -> int | None:
    """For an operator that works along one axis or on all elements."""
    return axis(row) if len(row["axis"]) == 1 else None


def with_scalars(row: Row, tensors: Iterable[Any]) -> list[Any]:
    """The row's arguments: its input tensors, with each scalar operand in its place."""
    arguments = list(tensors)
    for place in range(3):
        if f"scalar{place}" in row:
            arguments.insert(place, row[f"scalar{place}"])
    return arguments


def numbers(row: Row, option: str) -> list[int]:
    """An option with a number for each axis, such as "2x1"."""
    return [int(number) for number in row[option].split("x")]


def convolution_options(row: Row) -> list[list[int]]:
    return [numbers(row, option) for option in ("stride", "padding", "dilation")]


class Peer:
    """Its constructor raises ImportError if it is missing, RuntimeError if it lacks the device."""

    version: str
    ops: Collection[str]

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        """Each way in which it computes the row. One may leave `outputs` unused."""
        raise NotImplementedError

    def wait(self, value: Any) -> None:
        """Returns when the call that gave `value` has finished."""

    def results(self, row: Row, value: Any, outputs: Tensors) -> list[Any]:
        """The arrays that such a call computed, in the order of the row's outputs."""
        if value is None:
            return outputs
        several = value if isinstance(value, tuple | list) else [value]
        return [each for each in several if each is not None]


def load_peer(name: str, device: str) -> Peer:
    module, _, kind = PEERS[name].partition(".")
    peer: Peer = getattr(importlib.import_module(f"peers.{module}"), kind)(device)
    return peer
