"""A row's operands as PyTorch tensors, made on the device from the recipes in the row."""

import math
from typing import Any

import torch
from torch import Tensor

from peers import Operand, Row


def draw(storage: Tensor, kind: str, *given: Any) -> None:
    """Fills a vector with values that do not depend on their position."""
    like = {"size": storage.shape, "device": storage.device}
    if kind in ("normal", "near_one") and not storage.is_floating_point():
        storage.random_()
    elif kind == "normal":
        storage.normal_()
    elif kind == "near_one":
        storage.uniform_(1 - 2**-6, 1 + 2**-6)
    elif kind == "between":
        storage.uniform_(*given)
    elif kind == "uniform":
        storage.copy_(torch.randint(*given, **like))
    elif kind == "zipf":
        powers = torch.rand(**like, dtype=torch.float64).mul_(math.log(given[0])).exp_()
        storage.copy_(powers.floor_().sub_(1))
    elif kind == "rare":
        usual, seldom, period = given
        chosen = torch.empty(**like, dtype=torch.bool).bernoulli_(1 / period)
        storage.fill_(usual).masked_fill_(chosen, seldom)
    elif kind == "constant":
        storage.fill_(given[0])
    elif kind != "none":
        raise ValueError(f"no recipe is named {kind}")


def make(operand: Operand, device: str) -> Tensor:
    shape, strides, offset = operand["shape"], operand["strides"], operand["offset"]
    axes = list(zip(shape, strides, strict=True))
    span = offset + 1 + sum((extent - 1) * stride for extent, stride in axes)
    storage = torch.empty(span, dtype=getattr(torch, operand["dtype"]), device=device)
    distinct = storage.as_strided([n if stride else 1 for n, stride in axes], strides, offset)
    if "file" in operand:
        saved = torch.from_file(operand["file"], size=distinct.numel(), dtype=storage.dtype)
        distinct.copy_(saved.view(distinct.shape))
    elif operand["values"][0] == "steps":
        first, step, length, period = operand["values"][1:]
        at = torch.arange(distinct.numel(), device=device) // length % period
        distinct.copy_((first + step * at.double()).view(distinct.shape))
    else:
        draw(storage, *operand["values"])
    return storage.as_strided(shape, strides, offset)


class Operands:
    def __init__(self, row: Row, device: str) -> None:
        self.inputs = [make(operand, device) for operand in row["inputs"]]
        self.outputs = [make(operand, device) for operand in row["outputs"]]
        updated = [operand["values"] != ["none"] for operand in row["outputs"]]
        if "overwritten" in row:
            self.outputs[0], updated[0] = self.inputs[row["overwritten"]], True
        pairs = zip(self.outputs, updated, strict=True)
        self.starts = [output.clone() if is_read else None for output, is_read in pairs]

    def reset(self) -> None:
        """Restores what a call updates, and wipes out the results of the last one."""
        for output, start in zip(self.outputs, self.starts, strict=True):
            if start is None:
                output.fill_(math.nan if output.is_floating_point() else 101)
            else:
                output.copy_(start)
