"""The rules on what each room of the source tree may use."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

# A room may include itself and the rooms before it.
ROOMS = [
    "core",
    "backends",
    "ops/schedules",
    "ops",
    "include",
    "bindings",
    "tests/conformance",
    "perf",
    "tests",
    "cli",
    "examples",
]
GENERATED = {
    "config.hpp": "core",
    "build_flags.hpp": "backends",
    "digests.inc": "tests/conformance",
}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
CONDITIONAL = re.compile(r"\s*#\s*(?:if|ifdef|ifndef|elif)\b")

VENDOR_HEADER = re.compile(
    r"(cuda|cublas|cub/|thrust/|cooperative_groups|mma\.h|hip|roc|arm_\w+\.h|\w*intrin\.h|dnnl)"
)
VENDOR_NAME = re.compile(
    r"\b(?:_mm\d*_\w+|__m(?:64|128|256|512)\w*|v\w+q_[fsu]\d+|\w+\d+x\d+_t|asm|__asm__"
    r"|__builtin_(?:ia32|amdgcn|aarch64|neon)_\w+|__(?:shfl|ballot|sync|threadfence|ldg)\w*"
    r"|__(?:global|device|host|shared)__|threadIdx|blockIdx|(?:cuda|hip)[A-Z]\w+)\b"
)
BACKEND_MACRO = re.compile(
    r"\b(?:ULPZERO_BACKEND_\w+|ULPZERO_DEVICE_SIDE|KOKKOS_ENABLE_\w+|KOKKOS_VERSION\w*"
    r"|__(?:CUDA|NVCC|HIP|AMDGCN|AVX|SSE|FMA|ARM|x86_64|aarch64)\w*)"
)


def room_of(path: str) -> str | None:
    """The innermost room that holds a path, given relative to the root."""
    return max((room for room in ROOMS if path.startswith(room + "/")), key=len, default=None)


def included_room(path: str, delimiter: str, header: str) -> str | None:
    """The room of a header that `path` includes, or None if it is not ours."""
    if header.startswith("ulpzero/"):
        name = posixpath.normpath(header.removeprefix("ulpzero/"))
        return GENERATED.get(name) or room_of(name) or "include"
    if delimiter == '"':
        return room_of(posixpath.normpath(posixpath.join(posixpath.dirname(path), header)))
    return None


def faults_of_line(path: str, room: str, line: str, code: str) -> Iterator[str]:
    """`code` is `line` without its comments and strings."""
    portable = room != "backends" and path != "core/portable.hpp"
    if code.lstrip().startswith("#") and (include := INCLUDE.match(line)):
        used = included_room(path, *include.groups())
        if used and ROOMS.index(used) > ROOMS.index(room):
            yield f"{room} may not use {used}"
        if portable and room != "perf" and VENDOR_HEADER.match(include[2]):
            yield f"vendor header {include[2]} outside backends"
    elif portable:
        if CONDITIONAL.match(code) and (macro := BACKEND_MACRO.search(code)):
            yield f"#if on {macro[0]} outside backends"
        if room != "perf" and (name := VENDOR_NAME.search(code)):
            yield f"intrinsic {name[0]} outside backends"


def faults(root: Path) -> Iterator[str]:
    """Every breach of the rules in the tree at `root`. perf may time vendors' libraries."""
    for top in sorted({room.split("/")[0] for room in ROOMS}):
        for file in sorted((root / top).rglob("*.[ch]pp")):
            path = file.relative_to(root).as_posix()
            room = room_of(path)
            assert room is not None
            text = file.read_text().replace("\\\n", " ")
            code = COMMENT_OR_STRING.sub(lambda match: "\n" * match[0].count("\n"), text)
            for pair in zip(text.split("\n"), code.split("\n"), strict=True):
                yield from (f"{path}: {fault}" for fault in faults_of_line(path, room, *pair))
