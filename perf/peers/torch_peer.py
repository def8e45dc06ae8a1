"""PyTorch: eager, in its deterministic mode, and under torch.compile."""

from collections.abc import Collection
from functools import partial
from typing import Any

import torch

from peers import CORE_OPS, Call, Peer, Row, Tensors, axis, with_scalars
from peers.torch_irregular import IRREGULAR
from peers.torch_layers import LAYERS
from peers.torch_network import NETWORK
from peers.torch_ops import ALLOCATING, WRITING

WAYS = IRREGULAR | LAYERS | NETWORK


class TorchEager(Peer):
    """Writes into an existing output where PyTorch can, as ulpzero does."""

    ops: Collection[str] = (*WRITING, *ALLOCATING, *WAYS)
    deterministic = False

    def __init__(self, device: str) -> None:
        # TF32 keeps 11 bits of each input, and so does not compute a float32 product.
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
        torch.utils.deterministic.fill_uninitialized_memory = False  # No result needs it.
        # The first such call may import the compiler, which must not count against a row's timeout.
        torch.set_deterministic_debug_mode("default")
        self.device = device
        self.version = str(torch.__version__)

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        torch.set_deterministic_debug_mode("error" if self.deterministic else "default")
        torch.backends.cudnn.benchmark = row[
            "core"
        ]  # Its search would take most of a sweep's time.
        return self.bind(row, inputs, outputs)

    def bind(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        op, arguments = row["op"], with_scalars(row, inputs)
        if op in WAYS:
            return WAYS[op](row, outputs, *inputs)
        if op in ALLOCATING:
            return [partial(ALLOCATING[op](row), *arguments)]
        return [partial(WRITING[op](row), *arguments, out=outputs[0])]

    def wait(self, value: Any) -> None:
        if self.device == "cuda":
            torch.cuda.synchronize()


class TorchDeterministic(TorchEager):
    deterministic = True


def compiled(function: Any) -> Any:
    # After eight shapes of one function, torch.compile would fall back on eager in silence.
    torch.compiler.reset()
    return torch.compile(function, dynamic=False, fullgraph=True)


def traceable(row: Row) -> Any:
    """The operator as a function of its inputs alone."""
    op, shape = row["op"], row["outputs"][0]["shape"]
    if op == "take_gradient":
        at = axis(row)
        return lambda x, indices: x.new_zeros(shape).index_add_(at, indices, x)
    if op == "softmax":
        return partial(torch.softmax, dim=axis(row))
    if op == "layer_norm":
        return lambda x, weight, bias: torch.layer_norm(x, weight.shape, weight, bias)
    return (WRITING | ALLOCATING)[op](row)


class TorchCompiled(TorchEager):
    ops = CORE_OPS

    def bind(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        if row["op"] == "layer_norm" and axis(row) != inputs[0].dim() - 1:
            return []
        op = traceable(row)
        return [partial(compiled(lambda *arguments: op(*arguments)), *with_scalars(row, inputs))]
