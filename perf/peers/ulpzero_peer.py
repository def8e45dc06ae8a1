"""ulpzero's Python package, on PyTorch's tensors."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import ulpzero
from ulpzero import __version__

from peers import Call, Peer, Row, Tensors, axis, numbers, one_axis, with_scalars

# A row's options that are keywords of the same name, with the type that they have there.
KEYWORDS: dict[str, Callable[[Any], Any] | None] = {
    **dict.fromkeys(["descending", "largest", "exclusive", "reverse", "include_self"], bool),
    **dict.fromkeys(["ceil_mode", "count_include_pad", "return_indices", "nesterov"], bool),
    **dict.fromkeys(["eps", "ord", "correction", "p", "lr", "momentum", "dampening"], float),
    **dict.fromkeys(["weight_decay", "beta1", "beta2"], float),
    **dict.fromkeys(["reduction", "reduce", "side", "mode"], str),
    **dict.fromkeys(["groups", "step", "kernel_size", "stride", "padding", "dilation"], None),
    **dict.fromkeys(["low", "high"], None),
}
# Their results are as long as the data make them.
COMPACTING = ("compress", "nonzero", "unique")


class Spelling:
    """The arguments of a call. They start as most operators take them."""

    def __init__(self, row: Row, inputs: Tensors, outputs: Tensors) -> None:
        self.row, self.op, self.outputs = row, row["op"], outputs
        self.arguments = with_scalars(row, inputs)
        self.options = {
            name: kind(row[name]) if kind else row[name]
            for name, kind in KEYWORDS.items()
            if name in row
        }
        self.options["out"] = outputs[0] if len(outputs) == 1 else tuple(outputs)
        if row["axis"]:
            self.options["axis"] = axis(row) if len(row["axis"]) == 1 else tuple(row["axis"])
        self.shape = tuple(outputs[0].shape)

    def name_last(self, *names: str) -> None:
        """Makes keywords of the last arguments."""
        self.options.update({name: self.arguments.pop() for name in reversed(names)})

    def want(self, wanted: list[bool]) -> None:
        outputs = iter(self.outputs)
        out = tuple(next(outputs) if each else None for each in wanted)
        self.options.update(wanted=tuple(wanted), out=out)


def spell_regular(s: Spelling) -> None:
    op, row = s.op, s.row
    if op in ("argmin", "argmax"):
        s.options["axis"] = one_axis(row)
    elif op.startswith("exact_") and len(s.arguments) > 2:
        s.name_last("mask", "weights")
    elif "form" in row:
        s.options["approximate"] = True
    elif op == "astype":
        s.arguments.append(row["outputs"][0]["dtype"])
    elif op == "fill":
        s.arguments = [1]
    elif op == "arange":
        s.arguments = [s.outputs[0].numel()]
    elif op == "concat":
        s.arguments = [s.arguments]
    elif op == "pad":
        s.arguments += [numbers(row, "before"), numbers(row, "after")]
    elif op.startswith("random_") or op == "dropout":
        s.options["seed"] = 0
        s.arguments += [row["draws"]] if "draws" in row else [] if s.arguments else [s.shape]


def spell_layer(s: Spelling) -> None:
    op, row, given = s.op, s.row, s.arguments
    if op.startswith("conv"):
        for name in ("stride", "padding", "dilation"):
            sizes = numbers(row, name)
            s.options[name] = sizes[0] if len(sizes) == 1 else tuple(sizes)
        if "gradients" in row:
            s.want([initial in row["gradients"] for initial in "xwb"])
    elif "_norm_" in op and op.endswith("_gradient"):
        s.name_last("weight")
        s.want([place < len(s.outputs) for place in range(3)])
        if not op.startswith("batch_"):
            del s.options["eps"]
    elif op == "cross_entropy_with_gradient":
        s.options["out"] = tuple(reversed(s.outputs))
    elif op in ("cross_entropy_gradient", "nll_loss_gradient", "mse_loss_gradient"):
        s.arguments = [given[-1], *given[:-1], *[s.shape] * op.startswith("nll_")]
    elif op == "matmul" and len(given) > 2:
        s.name_last("bias")
    elif op.endswith("pool2d_gradient"):
        given.append(s.shape)
    elif op == "adaptive_avg_pool2d":
        given.append(s.shape[-2:])
    elif op.endswith("_step"):
        del s.options["out"]
        given += s.outputs
        if op == "sgd_step" and len(s.outputs) > 1:
            s.name_last("momentum_buffer")


def spell_irregular(s: Spelling) -> None:
    op, row, given = s.op, s.row, s.arguments
    if op in COMPACTING:
        del s.options["out"]
    if row.get("planned"):
        given[1] = ulpzero.IndexPlan(given[1], row["length"])
    if op == "sort":
        s.options["return_indices"] = bool(row["indices"])
    elif op == "top_k":
        given.append(row["k"])
    elif op == "take_gradient":
        given.append(row["length"])
    elif op in ("index_add", "scatter", "scatter_reduce"):
        given.reverse()
    elif op == "nonzero":
        s.op = "argwhere"
    elif op == "unique":
        s.options |= {
            f"return_{name}": bool(row[name]) for name in ("inverse", "counts", "indices")
        }
    elif op in ("bincount", "histogram"):
        s.name_last(*["weights"] * row["weighted"])
        if len(given) > 1:
            s.name_last("edges")
        else:
            given.append(row["bins"])
    elif op in ("spmv", "spmm"):
        *matrix, x = given
        once = row.get("checked_once")
        s.arguments = [ulpzero.CsrMatrix(tuple(matrix), len(x)) if once else tuple(matrix), x]


class Ulpzero(Peer):
    def __init__(self, device: str) -> None:
        self.version, self.ops, self.device = __version__, set(dir(ulpzero)), device
        self.like = torch.zeros(1, device=device)
        ulpzero.sum(self.like)  # Raises if the package lacks the device.

    def calls(self, row: Row, inputs: Tensors, outputs: Tensors) -> list[Call]:
        if ulpzero.scratch_bytes(self.like) > 2**32:
            ulpzero.release(self.like)
        s = Spelling(row, inputs, outputs)
        for spell in (spell_regular, spell_layer, spell_irregular):
            spell(s)
        return [partial(getattr(ulpzero, s.op), *s.arguments, **s.options)]

    def wait(self, value: Any) -> None:
        if self.device == "cuda":
            torch.cuda.synchronize()

    def results(self, row: Row, value: Any, outputs: Tensors) -> list[Any]:
        return super().results(row, value if row["op"] in COMPACTING else None, outputs)
