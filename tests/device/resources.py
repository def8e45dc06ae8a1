"""Holds kernels to what every profile's card allows, and to the list of known spills."""

import re
from collections.abc import Iterator
from pathlib import Path

from binaries import Kernel, output_of

SPILLS = Path(__file__).with_name("spills.tsv")

# The static scratch that the planner leaves room for, the parameters that a K80 takes, and a stack
# that only an accident would pass. Each launch checks its team's size and dynamic scratch.
LIMITS = {"static_scratch": 1024, "parameters": 4096, "stack": 2048}

Spills = dict[tuple[str, str], int]


def names_of(kernels: list[Kernel]) -> list[str]:
    """Each kernel's template and that of its program, which all types and shapes share."""
    symbols = "".join(f"{kernel.symbol}\n" for kernel in kernels)
    names = []
    for full in output_of("c++filt", "--no-recurse-limit", given=symbols).splitlines():
        plain = re.sub(r"(\w+|\(anonymous namespace\))::", "", full)
        found = re.search(r"TeamLoop<(\w+)(?:<([A-Z]\w+)<)?", plain)
        names.append(" ".join(filter(None, found.groups())) if found else plain)
    return names


def read_spills() -> Spills:
    rows = (line.split("\t") for line in SPILLS.read_text().splitlines())
    return {(backend, name): int(count) for backend, name, count in rows}


def write_spills(backend: str, kernels: list[Kernel]) -> None:
    spills = {key: count for key, count in read_spills().items() if key[0] != backend}
    for name, kernel in zip(names_of(kernels), kernels, strict=True):
        if kernel.spills > spills.get((backend, name), 0):
            spills[backend, name] = kernel.spills
    SPILLS.write_text("".join(f"{b}\t{name}\t{n}\n" for (b, name), n in sorted(spills.items())))


def complaints(backend: str, kernels: list[Kernel], known: Spills) -> Iterator[str]:
    for name, kernel in zip(names_of(kernels), kernels, strict=True):
        most = LIMITS | {"spills": known.get((backend, name), 0)}
        for resource, limit in most.items():
            if (used := getattr(kernel, resource)) > limit:
                yield f"{name}: {resource} is {used}, over {limit}, in {kernel.symbol}"
