"""NumPy's sorts, which are vectorized but run on one thread."""

from collections.abc import Collection
from typing import Any

import numpy as np

from peers import Call, Operand, Row


def make_input(operand: Operand) -> Any:
    if "file" in operand:
        return np.fromfile(operand["file"], operand["dtype"]).reshape(operand["shape"])
    random = np.random.default_rng(0)
    if "range" in operand:
        return random.uniform(*operand["range"], operand["shape"]).astype(operand["dtype"])
    return random.standard_normal(operand["shape"], operand["dtype"])


class NumPy:
    """Gets its default kind of sort, which is its fastest and is not stable."""

    ops: Collection[str] = ("sort", "argsort")

    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise RuntimeError("NumPy runs on the CPU alone")
        self.version = str(np.__version__)

    def calls(self, row: Row) -> list[Call]:
        if row["inputs"][0]["dtype"] == "bfloat16":
            return []
        x, axis = make_input(row["inputs"][0]), row["axis"][0]
        if row["op"] == "argsort":
            return [lambda: np.argsort(x, axis)]
        if not row["indices"]:
            return [lambda: np.sort(x, axis)]
        return [
            lambda: np.take_along_axis(x, np.argsort(x, axis), axis),
            lambda: (np.sort(x, axis), np.argsort(x, axis)),
        ]

    def wait(self, result: Any) -> None:
        pass
