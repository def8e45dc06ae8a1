"""PyTorch, eager and under torch.compile."""

from collections.abc import Collection
from functools import partial
from typing import Any

import torch

from peers import CORE_OPS, DISTRIBUTIONS, Call, Operand, Row, with_scalars
from peers.torch_ops import ALLOCATING, WRITING


def make_output(operand: Operand, device: str) -> torch.Tensor:
    dtype = getattr(torch, operand["dtype"])
    return torch.empty_strided(operand["shape"], operand["strides"], dtype=dtype, device=device)


def make_input(operand: Operand, device: str) -> torch.Tensor:
    shape, strides = operand["shape"], operand["strides"]
    span = 1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
    storage = torch.empty(span, dtype=getattr(torch, operand["dtype"]), device=device)
    if not storage.is_floating_point():
        storage.random_(*operand.get("range", ()))
    elif "range" in operand:
        storage.uniform_(*operand["range"])
    else:
        storage.normal_()
    return storage.as_strided(shape, strides)


def make_indices(row: Row, device: str) -> torch.Tensor:
    u = torch.rand(row["indices"], dtype=torch.float64, device=device)
    return DISTRIBUTIONS[row["distribution"]](u, row["length"]).long()


class TorchEager:
    """Writes into an existing output where PyTorch can, as ulpzero does."""

    ops: Collection[str] = (*WRITING, *ALLOCATING, "take_gradient")

    def __init__(self, device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise RuntimeError("PyTorch finds no CUDA device")
        torch.manual_seed(0)
        self.device = device
        self.version = str(torch.__version__)

    def calls(self, row: Row) -> list[Call]:
        if any(stride < 0 for operand in row["inputs"] for stride in operand["strides"]):
            return []
        if row["op"] == "take_gradient":
            x = make_input(row["inputs"][0], self.device)
            return self.take_gradient(x, make_indices(row, self.device), row["length"])
        return [self.bind(row, [make_input(operand, self.device) for operand in row["inputs"]])]

    def bind(self, row: Row, tensors: list[torch.Tensor]) -> Call:
        arguments = with_scalars(row, tensors)
        if row["op"] in ALLOCATING:
            return partial(ALLOCATING[row["op"]](row), *arguments)
        out = make_output(row["outputs"][0], self.device)
        return partial(WRITING[row["op"]](row), *arguments, out=out)

    def take_gradient(self, x: torch.Tensor, indices: torch.Tensor, length: int) -> list[Call]:
        table = x.new_empty(length, x.shape[1])
        return [
            lambda: table.zero_().index_add_(0, indices, x),
            partial(torch.ops.aten.embedding_dense_backward, x, indices, length, -1, False),
        ]

    def wait(self, result: Any) -> None:
        if self.device == "cuda":
            torch.cuda.synchronize()


def compiled(function: Any) -> Any:
    # After eight shapes of one function, torch.compile would fall back on eager in silence.
    torch.compiler.reset()
    return torch.compile(function, dynamic=False, fullgraph=True)


class TorchCompiled(TorchEager):
    ops = CORE_OPS

    def bind(self, row: Row, tensors: list[torch.Tensor]) -> Call:
        op = (WRITING | ALLOCATING)[row["op"]](row)
        return partial(compiled(lambda *arguments: op(*arguments)), *with_scalars(row, tensors))

    def take_gradient(self, x: torch.Tensor, indices: torch.Tensor, length: int) -> list[Call]:
        shape = (length, x.shape[1])
        gradient = compiled(lambda x, indices: x.new_zeros(shape).index_add_(0, indices, x))
        return [partial(gradient, x, indices)]
