"""PyTorch, eager and under torch.compile."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import torch

from peers import DISTRIBUTIONS, Call, Row


def argmax(x: torch.Tensor, axes: list[int], **out: torch.Tensor) -> torch.Tensor:
    return torch.argmax(x, axes[0] if len(axes) == 1 else None, **out)


def softmax(x: torch.Tensor, axes: list[int], **out: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, axes[0], **out)


ALONG_AXES: dict[str, Callable[..., torch.Tensor]] = {
    "sum": torch.sum,
    "var": partial(torch.var, correction=0),
    "argmax": argmax,
    "softmax": softmax,
}


def make_values(row: Row, device: str) -> torch.Tensor:
    shape, strides = row["shape"], row["strides"]
    span = 1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
    storage = torch.randn(span, device=device).to(getattr(torch, row["dtype"]))
    return storage.as_strided(shape, strides)


def make_indices(row: Row, device: str) -> torch.Tensor:
    u = torch.rand(row["indices"], dtype=torch.float64, device=device)
    return DISTRIBUTIONS[row["distribution"]](u, row["length"]).long()


class TorchEager:
    """Writes into an existing output where PyTorch can, as ulpzero does."""

    ops: Collection[str] = (*ALONG_AXES, "take_gradient")

    def __init__(self, device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise RuntimeError("PyTorch finds no CUDA device")
        torch.manual_seed(0)
        self.device = device
        self.version = str(torch.__version__)

    def calls(self, row: Row) -> list[Call]:
        x = make_values(row, self.device)
        if row["op"] != "take_gradient":
            call = partial(ALONG_AXES[row["op"]], x, row["axis"])
            return [partial(call, out=call())]

        indices, length = make_indices(row, self.device), row["length"]
        table = x.new_empty(length, x.shape[1])
        return [
            lambda: table.zero_().index_add_(0, indices, x),
            partial(torch.ops.aten.embedding_dense_backward, x, indices, length, -1, False),
        ]

    def wait(self, result: Any) -> None:
        if self.device == "cuda":
            torch.cuda.synchronize()


class TorchCompiled(TorchEager):
    def calls(self, row: Row) -> list[Call]:
        # After eight shapes of one function, torch.compile would fall back on eager in silence.
        torch.compiler.reset()
        compiled = partial(torch.compile, dynamic=False, fullgraph=True)
        x = make_values(row, self.device)
        if row["op"] != "take_gradient":
            op, axes = ALONG_AXES[row["op"]], row["axis"]
            return [partial(compiled(lambda x: op(x, axes)), x)]

        shape = (row["length"], x.shape[1])
        gradient = compiled(lambda x, indices: x.new_zeros(shape).index_add_(0, indices, x))
        return [partial(gradient, x, make_indices(row, self.device))]
