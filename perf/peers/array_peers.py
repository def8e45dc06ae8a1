"""NumPy and CuPy, which have the same spellings."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np

from peers import Call, Peer, Row, Tensors, axis, one_axis, with_scalars

Ways = Callable[..., list[Call]]  # Of the library, a row, its first output and its arguments.


def same_name(xp: Any, row: Row, out: Any, *arguments: Any) -> list[Call]:
    return [partial(getattr(xp, row["op"]), *arguments, out=out)]


def reduction(xp: Any, row: Row, out: Any, x: Any) -> list[Call]:
    """CuPy finds its fastest path for all the axes under None, and for some only without `out`."""
    axes = None if out.ndim == 0 else one_axis(row) if len(row["axis"]) == 1 else tuple(row["axis"])
    call = partial(getattr(xp, row["op"]), x, axis=axes)
    return [partial(call, out=out), call]


def scan(xp: Any, row: Row, out: Any, x: Any) -> list[Call]:
    function = xp.cumsum if row["op"] == "cumulative_sum" else xp.cumprod
    call = partial(function, x, axis=None if x.ndim == 1 else axis(row))
    return [partial(call, out=out), call]


def softmax(xp: Any, row: Row, out: Any, x: Any) -> list[Call]:
    along = {"axis": axis(row), "keepdims": True}

    def call() -> Any:
        xp.exp(xp.subtract(x, x.max(**along), out=out), out=out)
        return xp.divide(out, out.sum(**along), out=out)

    return [call]


def sort(xp: Any, row: Row, out: Any, x: Any) -> list[Call]:
    """With the default kind, which is the fastest. NumPy's is not stable."""
    if row["descending"]:
        return []
    values, indices = partial(xp.sort, x, axis(row)), partial(xp.argsort, x, axis(row))
    if not row["indices"]:
        return [indices if row["op"] == "argsort" else values]
    return [
        lambda: (xp.take_along_axis(x, at := indices(), axis(row)), at),
        lambda: (values(), indices()),
    ]


def take_gradient(xp: Any, row: Row, out: Any, grad: Any, indices: Any) -> list[Call]:
    def call() -> None:
        out.fill(0)
        xp.add.at(out, (*[slice(None)] * axis(row), indices), grad)

    return [call]


WAYS: dict[str, Ways] = {
    **dict.fromkeys(["add", "subtract", "multiply", "divide", "exp", "log", "tanh"], same_name),
    **dict.fromkeys(["sqrt", "sin", "cos", "maximum", "minimum"], same_name),
    **dict.fromkeys(["sum", "prod", "mean", "var", "std", "min", "max"], reduction),
    **dict.fromkeys(["argmin", "argmax", "any", "all"], reduction),
    **dict.fromkeys(["cumulative_sum", "cumulative_prod"], scan),
    **dict.fromkeys(["sort", "argsort"], sort),
    "softmax": softmax,
    "take_gradient": take_gradient,
    "take": lambda xp, row, out, x, at: [partial(xp.take, x, at, axis(row), out=out)],
    "copy": lambda xp, row, out, x: [partial(xp.copyto, out, x)],
    "matmul": lambda xp, row, out, *x: same_name(xp, row, out, *x) if len(x) == 2 else [],
}


class NumPy(Peer):
    """It runs on one thread, its products aside."""

    ops: Collection[str] = tuple(WAYS)
    xp: Any = np

    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise RuntimeError("NumPy runs on the CPU alone")
        self.version = str(np.__version__)

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        if any(operand["dtype"] == "bfloat16" for operand in row["inputs"] + row["outputs"]):
            return []
        out, *arrays = map(self.xp.from_dlpack, [outputs[0], *inputs])
        return WAYS[row["op"]](self.xp, row, out, *with_scalars(row, arrays))

    def results(self, row: Row, value: Any, outputs: Tensors) -> list[Any]:
        if isinstance(value, np.generic):
            value = np.array(value)
        return super().results(row, value, outputs)


class CuPy(NumPy):
    """With its own kernels alone."""

    accelerators: tuple[str, ...] = ()

    def __init__(self, device: str) -> None:
        if device != "cuda":
            raise RuntimeError("CuPy needs a GPU")
        import cupy

        self.xp, self.version = cupy, str(cupy.__version__)

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        self.xp.get_default_memory_pool().free_all_blocks()  # The others allocate too.
        self.xp._core.set_routine_accelerators(self.accelerators)
        self.xp._core.set_reduction_accelerators(self.accelerators)
        return super().calls(row, inputs, outputs)

    def wait(self, value: Any) -> None:
        self.xp.cuda.runtime.deviceSynchronize()


class CuPyWithCub(CuPy):
    accelerators = ("cub",)
