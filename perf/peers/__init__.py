"""The libraries that ulpzero is timed against, behind one interface."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, Protocol

PEER_NAMES = ["torch", "torch.compile", "jax", "numpy"]

# The peers that compile each row are timed on these alone. Sorts compile to their eager kernels.
CORE_OPS = (
    *("sum", "var", "argmax", "softmax", "take_gradient", "add", "tanh", "exp", "copy"),
    *("cumulative_sum", "layer_norm", "cross_entropy_with_gradient", "max_pool2d"),
)

Row = dict[str, Any]  # One of the rows that `ulpzero bench --json` prints.
Operand = dict[str, Any]  # One of a row's inputs or outputs.
Call = Callable[[], Any]


def distinct_shape(operand: Operand) -> list[int]:
    """The shape with each broadcast axis cut to 1: that of the elements in the operand's file."""
    axes = zip(operand["shape"], operand["strides"], strict=True)
    return [extent if stride else 1 for extent, stride in axes]


def with_scalars(row: Row, tensors: Iterable[Any]) -> list[Any]:
    """The row's arguments: its input tensors, with each scalar operand in its place."""
    arguments = list(tensors)
    for place in range(3):
        if f"scalar{place}" in row:
            arguments.insert(place, row[f"scalar{place}"])
    return arguments


def convolution_options(row: Row) -> list[list[int]]:
    """The stride, the padding and the dilation, each with a number for each spatial axis."""
    names = ("stride", "padding", "dilation")
    return [[int(number) for number in row[name].split("x")] for name in names]


class Peer(Protocol):
    version: str
    ops: Collection[str]

    def calls(self, row: Row) -> list[Call]:
        """Each way in which the peer computes the row, over data already on the device."""

    def wait(self, result: Any) -> None:
        """Returns when the call that gave `result` has finished."""


def load_peer(name: str, device: str) -> Peer:
    """Raises ImportError if the peer is not installed, RuntimeError if it lacks the device."""
    if name == "jax":
        from peers.jax_peer import Jax

        return Jax(device)
    if name == "numpy":
        from peers.numpy_peer import NumPy

        return NumPy(device)

    from peers.torch_peer import TorchCompiled, TorchEager

    return TorchEager(device) if name == "torch" else TorchCompiled(device)
