"""PyTorch, eager and under torch.compile."""

from collections.abc import Collection
from functools import partial
from typing import Any

import torch

from peers import CORE_OPS, Call, Operand, Row, distinct_shape, with_scalars
from peers.torch_irregular import IRREGULAR
from peers.torch_network import NETWORK
from peers.torch_ops import ALLOCATING, WRITING

WAYS = IRREGULAR | NETWORK


def make_output(operand: Operand, device: str) -> torch.Tensor:
    dtype = getattr(torch, operand["dtype"])
    return torch.empty_strided(operand["shape"], operand["strides"], dtype=dtype, device=device)


def make_input(operand: Operand, device: str) -> torch.Tensor:
    shape, strides = operand["shape"], operand["strides"]
    span = 1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
    storage = torch.empty(span, dtype=getattr(torch, operand["dtype"]), device=device)
    if "file" in operand:
        distinct = storage.as_strided(distinct_shape(operand), strides)
        saved = torch.from_file(operand["file"], size=distinct.numel(), dtype=storage.dtype)
        distinct.copy_(saved.view(distinct.shape))
    elif not storage.is_floating_point():
        storage.random_(*operand.get("range", ()))
    elif "range" in operand:
        storage.uniform_(*operand["range"])
    else:
        storage.normal_()
    return storage.as_strided(shape, strides)


class TorchEager:
    """Writes into an existing output where PyTorch can, as ulpzero does."""

    ops: Collection[str] = (*WRITING, *ALLOCATING, *WAYS)

    def __init__(self, device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise RuntimeError("PyTorch finds no CUDA device")
        torch.manual_seed(0)
        # TF32 keeps 11 bits of each input, and so does not compute a float32 product.
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
        self.device = device
        self.version = str(torch.__version__)

    def calls(self, row: Row) -> list[Call]:
        if any(stride < 0 for operand in row["inputs"] for stride in operand["strides"]):
            return []
        return self.bind(row, [make_input(operand, self.device) for operand in row["inputs"]])

    def bind(self, row: Row, tensors: list[torch.Tensor]) -> list[Call]:
        arguments = with_scalars(row, tensors)
        if row["op"] in ALLOCATING:
            return [partial(ALLOCATING[row["op"]](row), *arguments)]
        outputs = [make_output(operand, self.device) for operand in row["outputs"]]
        if row["op"] in WAYS:
            return WAYS[row["op"]](row, outputs, *tensors)
        return [partial(WRITING[row["op"]](row), *arguments, out=outputs[0])]

    def wait(self, result: Any) -> None:
        if self.device == "cuda":
            torch.cuda.synchronize()


def compiled(function: Any) -> Any:
    # After eight shapes of one function, torch.compile would fall back on eager in silence.
    torch.compiler.reset()
    return torch.compile(function, dynamic=False, fullgraph=True)


class TorchCompiled(TorchEager):
    ops = CORE_OPS

    def bind(self, row: Row, tensors: list[torch.Tensor]) -> list[Call]:
        if row["op"] == "take_gradient":
            shape = row["outputs"][0]["shape"]
            gradient = compiled(lambda x, indices: x.new_zeros(shape).index_add_(0, indices, x))
            return [partial(gradient, *tensors)]
        op = (WRITING | ALLOCATING)[row["op"]](row)
        return [partial(compiled(lambda *arguments: op(*arguments)), *with_scalars(row, tensors))]
