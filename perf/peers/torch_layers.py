"""PyTorch's norms and losses, in the form of torch_irregular.py.

A gradient is the kernel that autograd would call, without autograd's own cost.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from peers import Call, Row, Tensors, axis

aten = torch.ops.aten

REDUCTIONS = {"none": 0, "mean": 1, "sum": 2}


def softmax(row: Row, out: Tensors, *inputs: Tensor) -> list[Call]:
    """These kernels write in C order alone."""
    dense = out[0].contiguous()
    op = row["op"].removesuffix("_gradient")
    if len(inputs) == 1:
        return [partial(getattr(torch, op), *inputs, axis(row), out=dense)]
    backward = getattr(aten, f"_{op}_backward_data").out
    output = {"grad_input" if op == "softmax" else "out": dense}
    return [partial(backward, *inputs, axis(row), dense.dtype, **output)]


def along_last(row: Row, function: Callable[..., Any], *tensors: Tensor) -> Call:
    """Gives `function` views with the row's axis last, and moves that of its first result back."""
    at = axis(row)
    call = partial(function, *(tensor.movedim(at, -1) for tensor in tensors))
    if at == tensors[0].dim() - 1:
        return call

    def moved_back() -> Any:
        first, *others = value if isinstance(value := call(), tuple) else (value,)
        return first.movedim(-1, at), *others

    return moved_back


def row_norm(row: Row, out: Tensors, x: Tensor, *affine: Tensor) -> list[Call]:
    norm, shape, eps = getattr(functional, row["op"]), affine[0].shape, row["eps"]
    return [along_last(row, lambda x: norm(x, shape, *affine, eps=eps), x)]


def layer_norm_gradient(row: Row, out: Tensors, *inputs: Tensor) -> list[Call]:
    grad, x, mean, inverse_std, weight = inputs
    if not x.is_cuda:  # There the weight has the type of the statistics.
        weight = weight.to(mean.dtype)
    others = (weight.shape, mean, inverse_std, weight, weight, [True] * 3)
    backward = aten.native_layer_norm_backward.default
    return [along_last(row, lambda grad, x: backward(grad, x, *others), grad, x)]


def rms_norm_gradient(row: Row, out: Tensors, *inputs: Tensor) -> list[Call]:
    """Only CUDA has a kernel for it."""
    grad, x, inverse_std, weight = inputs
    scale = inverse_std.unsqueeze(-1)

    def fused(grad: Tensor, x: Tensor) -> Any:
        backward = aten._fused_rms_norm_backward.default
        return backward(grad.contiguous(), x, weight.shape, scale, weight, [True] * 2)

    def composed(grad: Tensor, x: Tensor) -> Any:
        normed, weighted = x * scale, grad * weight
        inner = weighted - normed * (weighted * normed).mean(-1, keepdim=True)
        return (inner * scale).to(x.dtype), (grad * normed).sum(list(range(x.dim() - 1)))

    return [along_last(row, fused if x.is_cuda else composed, grad, x)]


def batch_norm(row: Row, out: Tensors, x: Tensor, *others: Tensor) -> list[Call]:
    training = row["op"] == "batch_norm"
    running = (None, None) if training else ()
    return [partial(functional.batch_norm, x, *running, *others, training, eps=row["eps"])]


def batch_norm_gradient(row: Row, out: Tensors, *inputs: Tensor) -> list[Call]:
    grad, x, mean, spread, weight = inputs
    training = row["op"] == "batch_norm_gradient"
    nothing = mean.new_empty(0)
    given = (None, None, mean, spread) if training else (mean, spread, nothing, nothing)
    native = aten.native_batch_norm_backward.default
    ways: list[Call] = [partial(native, grad, x, weight, *given, training, row["eps"], [True] * 3)]
    if training and x.is_cuda and x.is_contiguous() and x.storage_offset() == 0 and x.dim() > 2:
        cudnn = aten.cudnn_batch_norm_backward.default
        ways.append(partial(cudnn, x, grad, weight, *given, row["eps"], nothing.byte()))
    return ways


def loss(row: Row, out: Tensors, x: Tensor, target: Tensor) -> list[Call]:
    return [partial(getattr(functional, row["op"]), x, target, reduction=row["reduction"])]


def mse_loss_gradient(row: Row, out: Tensors, x: Tensor, y: Tensor, grad: Tensor) -> list[Call]:
    backward = aten.mse_loss_backward.grad_input
    return [partial(backward, grad, x, y, REDUCTIONS[row["reduction"]], grad_input=out[0])]


def nll_loss_gradient(row: Row, out: Tensors, labels: Tensor, grad: Tensor) -> list[Call]:
    dense, backward = out[0].contiguous(), aten.nll_loss_backward.grad_input
    count = dense.new_full((), labels.numel(), dtype=torch.float64).to(dense.dtype)
    if dense.dim() > 2:
        backward = aten.nll_loss2d_backward.grad_input
        dense, labels = dense.view(*dense.shape[:2], 1, -1), labels.view(len(labels), 1, -1)
        grad = grad.view(labels.shape) if grad.dim() else grad
    options = (None, REDUCTIONS[row["reduction"]], -100, count)
    return [partial(backward, grad, torch.empty_like(dense), labels, *options, grad_input=dense)]


def cross_entropy_gradient(row: Row, out: Tensors, x: Tensor, *others: Tensor) -> list[Call]:
    """PyTorch starts from the log_softmax that its forward pass has saved."""
    saved, [first] = torch.log_softmax(x, 1), nll_loss_gradient(row, out, *others)
    backward = aten._log_softmax_backward_data.default
    return [lambda: backward(first().view(x.shape), saved, 1, x.dtype)]


LAYERS: dict[str, Callable[..., list[Call]]] = {
    **dict.fromkeys(["softmax", "softmax_gradient"], softmax),
    **dict.fromkeys(["log_softmax", "log_softmax_gradient"], softmax),
    **dict.fromkeys(["layer_norm", "rms_norm"], row_norm),
    "layer_norm_gradient": layer_norm_gradient,
    "rms_norm_gradient": rms_norm_gradient,
    **dict.fromkeys(["batch_norm", "batch_norm_inference"], batch_norm),
    **dict.fromkeys(["batch_norm_gradient", "batch_norm_inference_gradient"], batch_norm_gradient),
    **dict.fromkeys(["nll_loss", "cross_entropy", "mse_loss"], loss),
    "mse_loss_gradient": mse_loss_gradient,
    "nll_loss_gradient": nll_loss_gradient,
    "cross_entropy_gradient": cross_entropy_gradient,
}
