"""PyTorch's ways to sort, select, scatter and work on segments.

Each function takes a row, its outputs and its inputs, and lists the calls that compute it.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from peers import Call, Row, Tensors, axis


def sort(row: Row, out: Tensors, x: Tensor, values: Tensor | None = None) -> list[Call]:
    both = (torch.empty_like(x), torch.empty_like(x, dtype=torch.int64))
    descending = bool(row["descending"])
    call = partial(torch.sort, x, stable=True, dim=axis(row), descending=descending, out=both)
    if row["op"] == "argsort":
        return [lambda: call()[1]]
    if values is None:
        return [call]
    return [lambda: (both[0], torch.gather(values, axis(row), call()[1], out=out[1]))]


def top_k(row: Row, out: Tensors, x: Tensor) -> list[Call]:
    return [partial(torch.topk, x, row["k"], axis(row), bool(row["largest"]), out=tuple(out))]


def random_permutation(row: Row, out: Tensors) -> list[Call]:
    if out[0].dim() == 1:
        return [partial(torch.randperm, len(out[0]), out=out[0])]
    return [lambda: torch.rand(out[0].shape, device=out[0].device).argsort(axis(row))]


def random_categorical(row: Row, out: Tensors, weights: Tensor) -> list[Call]:
    return [partial(torch.multinomial, weights, row["draws"], True)]


def searchsorted(row: Row, out: Tensors, ordered: Tensor, values: Tensor) -> list[Call]:
    return [partial(torch.searchsorted, ordered, values, side=row["side"], out=out[0])]


def compress(row: Row, out: Tensors, mask: Tensor, x: Tensor) -> list[Call]:
    if not row["axis"]:
        return [partial(torch.masked_select, x, mask), lambda: x[mask]]
    return [lambda: x.index_select(axis(row), mask.nonzero().view(-1))]


def nonzero(row: Row, out: Tensors, x: Tensor) -> list[Call]:
    return [x.nonzero]


def unique(row: Row, out: Tensors, x: Tensor) -> list[Call]:
    return [partial(torch.unique, x, True, bool(row["inverse"]), bool(row["counts"]))]


def bincount(row: Row, out: Tensors, x: Tensor, weights: Tensor | None = None) -> list[Call]:
    return [
        lambda: torch.bincount(
            x.flatten(), None if weights is None else weights.flatten(), row["bins"]
        )
    ]


def histogram(row: Row, out: Tensors, x: Tensor, *others: Tensor) -> list[Call]:
    if not others:
        return [partial(torch.histc, x, row["bins"], row["low"], row["high"])]
    if x.is_cuda:
        return []
    weight = others[-1] if row["weighted"] else None
    if "low" not in row:
        return [partial(torch.histogram, x, others[0], weight=weight)]
    limits = (row["low"], row["high"])
    return [partial(torch.histogram, x, row["bins"], range=limits, weight=weight)]


def take(row: Row, out: Tensors, table: Tensor, indices: Tensor) -> list[Call]:
    return [partial(torch.index_select, table, axis(row), indices, out=out[0])]


def take_gradient(row: Row, out: Tensors, grad: Tensor, indices: Tensor) -> list[Call]:
    ways: list[Call] = [lambda: out[0].zero_().index_add_(axis(row), indices, grad)]
    if axis(row) == 0 and grad.dim() == 2:
        backward = torch.ops.aten.embedding_dense_backward
        ways.append(partial(backward, grad, indices, len(out[0]), -1, False))
    return ways


def index_add(row: Row, out: Tensors, x: Tensor, indices: Tensor, table: Tensor) -> list[Call]:
    """PyTorch has a fast path for int64 indices alone."""
    x = x.flatten(axis(row), axis(row) + indices.dim() - 1)
    return [partial(table.index_add_, axis(row), indices.flatten().long(), x)]


def take_along_axis(row: Row, out: Tensors, x: Tensor, indices: Tensor) -> list[Call]:
    return [partial(torch.gather, x, axis(row), indices, out=out[0])]


def scatter(row: Row, out: Tensors, x: Tensor, indices: Tensor, table: Tensor) -> list[Call]:
    if "reduce" not in row:
        return [partial(table.scatter_, axis(row), indices, x)]
    reduce = {"min": "amin", "max": "amax"}.get(row["reduce"], row["reduce"])
    own = bool(row["include_self"])
    ways: list[Call] = [
        partial(table.scatter_reduce_, axis(row), indices, x, reduce, include_self=own)
    ]
    if reduce == "sum" and own:
        ways.append(partial(table.scatter_add_, axis(row), indices, x))
    return ways


def segment_reduce(row: Row, out: Tensors, x: Tensor, offsets: Tensor) -> list[Call]:
    reduce = row["op"].removeprefix("segment_")
    offsets = offsets.expand(*x.shape[: axis(row)], -1).contiguous()
    return [partial(torch.segment_reduce, x, reduce, offsets=offsets, axis=axis(row), unsafe=True)]


def sparse_product(row: Row, out: Tensors, *tensors: Tensor) -> list[Call]:
    """This is MKL on the CPU and cuSPARSE on a GPU. Neither checks the matrix."""
    offsets, columns, values, x = tensors
    shape = (len(out[0]), len(x))
    matrix = torch.sparse_csr_tensor(offsets, columns, values, shape, check_invariants=False)
    product = torch.addmv if x.dim() == 1 else torch.addmm
    return [partial(product, out[0], matrix, x, beta=0, out=out[0])]


IRREGULAR: dict[str, Callable[..., list[Call]]] = {
    **dict.fromkeys(["sort", "argsort", "sort_by_key"], sort),
    "top_k": top_k,
    "random_permutation": random_permutation,
    "random_categorical": random_categorical,
    "searchsorted": searchsorted,
    "compress": compress,
    "nonzero": nonzero,
    "unique": unique,
    "bincount": bincount,
    "histogram": histogram,
    "take": take,
    "take_gradient": take_gradient,
    "index_add": index_add,
    "take_along_axis": take_along_axis,
    **dict.fromkeys(["scatter", "scatter_reduce"], scatter),
    **{f"segment_{reduce}": segment_reduce for reduce in ("sum", "mean", "min", "max")},
    **dict.fromkeys(["spmv", "spmm"], sparse_product),
}
