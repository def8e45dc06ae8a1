"""Whether a peer computes what ulpzero does, judged by a sample of each result."""

from typing import Any

import torch
from torch import Tensor

from peers import Row

SAMPLE = 4096
# Of an element's size plus the mean size. They allow for another order of a long sum.
TOLERANCES = {"bfloat16": 6e-2, "float16": 2e-2, "float32": 1e-3, "float64": 1e-9}
# The share of a sample that may differ: a step, as in floor_divide, can fall between two roundings.
STRAYS = 0.01

Samples = list[tuple[int, Tensor]]  # The size of each result, and some of its elements.


def sample(results: list[Any]) -> Samples:
    """Takes the arrays of any library with DLPack."""
    samples = []
    for result in results:
        tensor = result.detach() if isinstance(result, Tensor) else torch.from_dlpack(result)
        size = tensor.numel()
        at = torch.arange(min(size, SAMPLE), device=tensor.device)
        if size > SAMPLE:  # From the last element back, in steps that suit no width.
            at = size - 1 - at * 2654435761 % size
        samples.append((size, tensor.take(at).cpu().double()))
    return samples


def tolerance_of(row: Row) -> float:
    return max(TOLERANCES.get(each["dtype"], 0) for each in row["inputs"] + row["outputs"])


def elements_differ(got: Tensor, expected: Tensor, tolerance: float, least: float) -> str | None:
    scale = float(expected.nan_to_num(0, 0, 0).abs().mean())
    close = torch.isclose(got, expected, tolerance, tolerance * scale + least, equal_nan=True)
    wrong = (~close).nonzero().view(-1)
    if len(wrong) <= STRAYS * len(close):
        return None
    example = f"{got[wrong[0]]:.6g} for {expected[wrong[0]]:.6g}"
    return f"{len(wrong)} of {len(close)} elements differ, such as {example}"


def distributions_differ(got: Tensor, expected: Tensor) -> str | None:
    ours, theirs = expected.abs().mean(), got.abs().mean()
    error = ((expected.var(correction=0) + got.var(correction=0)) / len(got)).sqrt()
    if len(got) < 30 or abs(ours - theirs) <= 6 * error:
        return None
    return f"the mean size of an element is {theirs:.6g} for {ours:.6g}"


def disagreement(row: Row, got: Samples, expected: Samples) -> str | None:
    op = row["op"]
    # PyTorch's scatter lets any of the values for a place win.
    by_chance = op.startswith("random_") or op in ("dropout", "scatter")
    if op == "top_k":  # And its top_k any of equal values.
        expected = expected[:1]
    if len(got) < len(expected):
        return f"{len(got)} results for {len(expected)}"
    for (size, theirs), (due, ours), output in zip(got, expected, row["outputs"], strict=False):
        if size != due:
            return f"{size} elements for {due}"
        if size == 0:
            continue
        dtype = output["dtype"]
        # Rounding moves a few elements over the edges of bins.
        inexact = dtype in TOLERANCES or op == "histogram"
        least = {"float16": 2**-23}.get(dtype, 2 if op == "histogram" else 1e-37)
        if by_chance:
            why = distributions_differ(theirs, ours)
        else:
            why = elements_differ(theirs, ours, tolerance_of(row) if inexact else 0, least)
        if why:
            return why
    return None
