"""PyTorch's products, convolutions, pooling and optimizers, in the form of torch_irregular.py."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from peers import Call, Row, Tensors, convolution_options

aten = torch.ops.aten


def matmul(row: Row, out: Tensors, a: Tensor, b: Tensor, bias: Tensor | None = None) -> list[Call]:
    product = partial(torch.matmul, a, b, out=out[0])
    if bias is None:
        return [product]
    fused = [partial(torch.addmm, bias, a, b, out=out[0])] if a.dim() == b.dim() == 2 else []
    return [*fused, lambda: product().add_(bias)]


def convolution(
    row: Row, out: Tensors, x: Tensor, weight: Tensor, bias: Tensor | None = None
) -> list[Call]:
    function = getattr(functional, row["op"])
    return [partial(function, x, weight, bias, *convolution_options(row), row["groups"])]


def convolution_gradient(row: Row, out: Tensors, *tensors: Tensor) -> list[Call]:
    stride, padding, dilation = convolution_options(row)
    wanted = [initial in row["gradients"] for initial in "xwb"]
    options = (stride, padding, dilation, False, [0] * len(stride), row["groups"], wanted)
    return [partial(aten.convolution_backward, *tensors, [len(tensors[2])], *options)]


def window(row: Row) -> list[list[int]]:
    return [[row[name]] * 2 for name in ("kernel_size", "stride", "padding")]


def into_or_anew(op: Any, arguments: tuple[object, ...], **output: Tensor) -> list[Call]:
    """On a GPU, pooling into an output that is not dense gives other numbers."""
    [name] = output
    return [partial(getattr(op, name), *arguments, **output), partial(op.default, *arguments)]


def max_pool2d(row: Row) -> Callable[[Tensor], object]:
    options = (*window(row), row["dilation"], bool(row["ceil_mode"]), bool(row["return_indices"]))
    return lambda x: functional.max_pool2d(x, *options)


def max_pool2d_gradient(row: Row, out: Tensors, grad: Tensor, indices: Tensor) -> list[Call]:
    options = (*window(row), [row["dilation"]] * 2, bool(row["ceil_mode"]))
    arguments = (grad, torch.empty_like(out[0]), *options, indices)
    return into_or_anew(aten.max_pool2d_with_indices_backward, arguments, grad_input=out[0])


def avg_pool2d(row: Row, out: Tensors, given: Tensor) -> list[Call]:
    options = (*window(row), bool(row["ceil_mode"]), bool(row["count_include_pad"]), None)
    if row["op"] == "avg_pool2d":
        return into_or_anew(aten.avg_pool2d, (given, *options), out=out[0])
    arguments = (given, torch.empty_like(out[0]), *options)
    return into_or_anew(aten.avg_pool2d_backward, arguments, grad_input=out[0])


def adaptive_avg_pool2d(row: Row, out: Tensors, x: Tensor) -> list[Call]:
    return [partial(functional.adaptive_avg_pool2d, x, list(out[0].shape[-2:]))]


def adaptive_avg_pool2d_gradient(row: Row, out: Tensors, grad: Tensor) -> list[Call]:
    """Autograd takes a window that covers the image for a mean, whose gradient is a division."""
    ways: list[Call] = [partial(aten._adaptive_avg_pool2d_backward, grad, out[0])]
    if grad.shape[-2:] == (1, 1):
        area = out[0].shape[-2] * out[0].shape[-1]
        ways.append(partial(torch.div, grad.expand_as(out[0]), area, out=out[0]))
    return ways


def sgd_step(row: Row, out: Tensors, grad: Tensor) -> list[Call]:
    """The fused kernels take all their tensors to have one layout."""
    parameter, *buffers = out
    options = {name: row[name] for name in ("lr", "momentum", "dampening", "weight_decay")}
    flags = {"nesterov": bool(row["nesterov"]), "maximize": False, "is_first_step": False}

    def unfused() -> None:
        step = grad.add(parameter, alpha=row["weight_decay"])
        for buffer in buffers:
            step = buffer.mul_(row["momentum"]).add_(step, alpha=1 - row["dampening"])
        parameter.sub_(step, alpha=row["lr"])

    return [partial(torch._fused_sgd_, [parameter], [grad], buffers, **options, **flags), unfused]


def adamw_step(row: Row, out: Tensors, grad: Tensor) -> list[Call]:
    parameter, exp_avg, exp_avg_sq = out
    step = torch.tensor(float(row["step"]), device=grad.device)
    tensors: list[Tensors] = [[parameter], [grad], [exp_avg], [exp_avg_sq], [], [step]]
    options = {name: row[name] for name in ("lr", "beta1", "beta2", "eps", "weight_decay")}
    fused = partial(torch._fused_adamw_, *tensors, **options, amsgrad=False, maximize=False)
    if grad.stride() == parameter.stride():
        return [fused]

    def after_a_copy() -> None:
        tensors[1][0] = torch.empty_like(parameter).copy_(grad)
        fused()

    return [after_a_copy]


NETWORK: dict[str, Callable[..., list[Call]]] = {
    "matmul": matmul,
    **dict.fromkeys(["conv1d", "conv2d"], convolution),
    **dict.fromkeys(["conv1d_gradient", "conv2d_gradient"], convolution_gradient),
    "max_pool2d_gradient": max_pool2d_gradient,
    **dict.fromkeys(["avg_pool2d", "avg_pool2d_gradient"], avg_pool2d),
    "adaptive_avg_pool2d": adaptive_avg_pool2d,
    "adaptive_avg_pool2d_gradient": adaptive_avg_pool2d_gradient,
    "sgd_step": sgd_step,
    "adamw_step": adamw_step,
}
