"""CUB and plain Kokkos, through the libraries that cub.cu and plain.kokkos.cpp become."""

import ctypes
import importlib.util
import math
import os
from collections.abc import Collection
from functools import partial
from typing import Any

import torch

from peers import Call, Peer, Row, Tensors, axis


class Problem(ctypes.Structure):
    """As in problem.hpp."""

    _fields_ = (
        *((name, ctypes.c_int64) for name in ("outer", "length", "inner", "count")),
        *((name, ctypes.c_void_p) for name in ("x", "second", "third", "out", "second_out")),
        ("scratch", ctypes.c_void_p),
        ("scratch_bytes", ctypes.c_size_t),
    )

    def point_to(self, **tensors: Any) -> None:
        for name, tensor in tensors.items():
            setattr(self, name, tensor.data_ptr())
            setattr(self, f"tensor_{name}", tensor)  # Keeps it alive.


def problem_of(row: Row, inputs: Tensors, outputs: Tensors) -> Problem | None:
    """None unless the row is dense float32, with its work along axes that lie side by side."""
    x, axes = inputs[0], row["axis"] or range(inputs[0].dim())
    dense = all(tensor.is_contiguous() for tensor in inputs + outputs)
    if x.dtype != torch.float32 or not dense or axes[-1] - axes[0] >= len(axes):
        return None
    parts = (x.shape[: axes[0]], x.shape[axes[0] : axes[-1] + 1], x.shape[axes[-1] + 1 :])
    problem = Problem(*map(math.prod, parts))
    problem.point_to(**dict(zip(("x", "second", "third"), inputs, strict=False)), out=outputs[0])
    return problem


def load_library(name: str) -> ctypes.CDLL:
    spec = importlib.util.find_spec(name)
    if not spec or not spec.origin:
        raise ImportError(f"build the target {name}")
    try:
        return ctypes.CDLL(spec.origin)
    except OSError as error:
        raise ImportError(error) from None


class Kokkos(Peer):
    ops: Collection[str] = (
        *("sum", "var", "argmax", "softmax", "cumulative_sum", "layer_norm", "take_gradient"),
        *("add", "tanh"),
    )

    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise RuntimeError("it is written for the CPU")
        self.library = load_library("peer_kokkos")
        os.environ.setdefault("OMP_PROC_BIND", "false")  # Or Kokkos prints a warning.
        number = self.library.version()
        self.version = f"{number // 10000}.{number // 100 % 100}"

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        op, problem = row["op"], problem_of(row, inputs, outputs)
        if not problem or (
            op == "add" and [each.shape for each in inputs] != [outputs[0].shape] * 2
        ):
            return []
        if op == "take_gradient":
            problem.count = outputs[0].shape[axis(row)]
        function = getattr(self.library, f"peer_{op}")
        function.restype = None
        return [partial(function, ctypes.byref(problem))]


class Cub(Peer):
    """Its scratch, offsets and unsorted positions are made beforehand. Positions are int32."""

    ops: Collection[str] = ("sum", "segment_sum", "argmax", "cumulative_sum", "sort")

    def __init__(self, device: str) -> None:
        if device != "cuda":
            raise RuntimeError("CUB needs a GPU")
        self.library = load_library("peer_cub")
        number = self.library.version()
        self.version = f"{number // 100000}.{number // 100 % 1000}"

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        op, x, problem = row["op"], inputs[0], problem_of(row, inputs, outputs)
        if not problem or problem.inner > 1 or x.numel() >= 2**31:
            return []
        flat = problem.outer == 1
        integers = {"dtype": torch.int32, "device": x.device}
        offsets = torch.arange(0, x.numel() + 1, problem.length, **integers)
        if op == "segment_sum":
            offsets, ways = inputs[1].int(), ["segmented_sum"] * flat
        elif op == "sum":
            ways = ["sum" if flat else "segmented_sum"]
        elif op == "cumulative_sum":
            ways = ["scan" if flat else "scan_by_row"]
        elif op == "argmax":
            problem.point_to(second_out=x.new_empty(1))
            ways = ["argmax"] * flat
        elif row["indices"] and not row["descending"]:
            positions = torch.arange(problem.length, **integers).repeat(problem.outer)
            outputs = [outputs[0], torch.empty_like(positions)]
            problem.point_to(third=positions, second_out=outputs[1])
            ways = ["radix_sort"] if flat else ["segmented_sort", "segmented_radix_sort"]
        else:
            return []
        problem.point_to(second=offsets)
        problem.count = len(offsets) - 1
        calls = [partial(self.run, getattr(self.library, way), problem, outputs) for way in ways]
        most = 1
        for call in calls:
            call()
            most = max(most, problem.scratch_bytes)
        problem.scratch_bytes = most
        problem.point_to(scratch=x.new_empty(most, dtype=torch.uint8))
        return list(calls)

    @staticmethod
    def run(function: Any, problem: Problem, outputs: Tensors) -> Tensors:
        if status := function(ctypes.byref(problem)):
            raise RuntimeError(f"CUDA error {status}")
        return outputs

    def wait(self, value: Any) -> None:
        torch.cuda.synchronize()
