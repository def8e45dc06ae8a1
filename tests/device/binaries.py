"""Reads what the GPU compilers put in object files."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Kernel:
    symbol: str
    spills: int  # On CUDA the instructions that spill or refill, and on HIP the vector registers.
    static_scratch: int  # This and the others are bytes.
    stack: int
    parameters: int


def output_of(*command: str | Path, given: str | None = None) -> str:
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def cuda_kernels(file: Path) -> Iterator[Kernel]:
    # Each kernel's attributes are a section of their own, in indented and blank lines.
    dump = output_of("cuobjdump", "-elf", file)
    attributes: dict[str, str] = dict(
        re.findall(r"^\.nv\.info\.(\S+)\n((?:\t.*\n|\n)*)", dump, re.M)
    )
    usage = output_of("cuobjdump", "--dump-resource-usage", file)
    pattern = r"Function (\S+):\s+REG:\d+ STACK:(\d+) SHARED:(\d+) "
    for symbol, stack, shared in re.findall(pattern, usage):
        parameters = re.search(r"CBANK_PARAM_SIZE\n.*\n\s*Value:\s*(\w+)", attributes[symbol])
        yield Kernel(
            symbol,
            spills=attributes[symbol].count("SpillRefill"),
            # The figure includes 1 KiB that the driver keeps, apart from a team's 48.
            static_scratch=max(int(shared) - 1024, 0),
            stack=int(stack),
            parameters=int(parameters[1], 16) if parameters else 0,
        )


def sections_of(file: Path) -> list[str]:
    return re.findall(r"\] (\.\S+)", output_of("llvm-readelf", "--sections", file))


@contextmanager
def section(file: Path, name: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        contents = Path(folder) / "section"
        output_of("llvm-objcopy", f"--dump-section={name}={contents}", file, "/dev/null")
        yield contents


def hip_code_objects(file: Path) -> Iterator[Path]:
    """One for each GPU architecture. Each lasts until the next is asked for."""
    if ".hip_fatbin" not in sections_of(file):
        return
    with section(file, ".hip_fatbin") as bundle:
        bundler = ("clang-offload-bundler", "--type=o", f"--input={bundle}")
        for target in output_of(*bundler, "--list").split():
            if "amdgcn" in target:
                code = bundle.with_name("code")
                output_of(*bundler, "--unbundle", f"--targets={target}", f"--output={code}")
                yield code


def hip_kernels(file: Path) -> Iterator[Kernel]:
    for code in hip_code_objects(file):
        for entry in output_of("llvm-readelf", "--notes", code).split("\n  - .")[1:]:
            field = dict(re.findall(r"^    \.(\w+): +(\S+)$", entry, re.M))
            yield Kernel(
                field["name"],
                spills=int(field["vgpr_spill_count"]),
                static_scratch=int(field["group_segment_fixed_size"]),
                stack=int(field["private_segment_fixed_size"]),
                parameters=int(field["kernarg_segment_size"]),
            )
