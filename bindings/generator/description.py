"""The one description of each operator: its declaration in the public C++ headers.

This reads the few forms of C++ that those headers use, and refuses any other, so that nothing is
left out unnoticed. It knows no target language.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

UMBRELLA = "include/ulpzero/ulpzero.hpp"
MPI_HEADER = "include/ulpzero/mpi.hpp"

TENSORS = {"ConstTensor", "Tensor"}
# Each language's binding knows these by heart. TensorList stands for std::span<const ConstTensor>.
BUILT_IN = {
    *TENSORS,
    *("TensorList", "TensorOrScalar", "Scalar", "Axes", "Dims", "Size2d"),
    *("bool", "int", "int64_t", "uint64_t", "double"),
}

# The operators that are also functions of single numbers, as ulpzero::math has them.
MATH_HEADER = "ops/elementwise/functions.hpp"
MORE_MATH = {"pow", "fma", "sigmoid", "silu", "gelu"}


@dataclass(frozen=True)
class Field:
    """A parameter, or a member of a record."""

    name: str
    type: str  # One of BUILT_IN, or the name of a declaration.
    optional: bool  # Whether it is a std::optional of that.
    default: str | None
    doc: str


@dataclass(frozen=True)
class Record:
    """Options, or another plain struct."""

    name: str
    doc: list[str]
    fields: list[Field]


@dataclass(frozen=True)
class Enumeration:
    name: str
    doc: list[str]
    values: list[str]


@dataclass(frozen=True)
class Operator:
    name: str
    doc: list[str]
    parameters: list[Field]  # After the executor.
    counts: bool  # Whether it returns a count.


@dataclass(frozen=True)
class Handle:
    """A class that owns memory. Its constructor is an operator of its name."""

    name: str
    doc: list[str]
    constructor: Operator


@dataclass
class Api:
    headers: list[str] = field(default_factory=list)
    preambles: dict[str, list[str]] = field(default_factory=dict)
    declarations: dict[str, list[Record | Enumeration | Handle | Operator]] = field(
        default_factory=dict
    )
    records: dict[str, Record] = field(default_factory=dict)
    enumerations: dict[str, Enumeration] = field(default_factory=dict)
    handles: dict[str, Handle] = field(default_factory=dict)
    operators: list[Operator] = field(default_factory=list)  # Constructors too.
    math: dict[str, list[str]] = field(default_factory=dict)  # Each function's arguments.
    namespace: str = ""  # Of the operators, inside ulpzero.

    def unique_name(self, op: Operator) -> str:
        """For languages with no overloads: take, take_with_plan, index_plan_create."""
        if self.namespace:
            return f"{self.namespace}_{op.name}"
        if op.name in self.handles:
            return f"{snake(op.name)}_create"
        handles = [snake(p.type).split("_")[-1] for p in op.parameters if p.type in self.handles]
        return "_with_".join([op.name, *handles])


class DescriptionError(Exception):
    pass


def snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z][a-z])", "_", name).lower()


def statements(body: str) -> Iterator[tuple[list[str], str]]:
    """Each declaration at the top of a namespace or class, with the comments since the last."""
    doc: list[str] = []
    lines: list[str] = []
    depth = 0
    for line in body.splitlines():
        code = line.partition("//")[0].strip()
        if not lines and (not code or code in ("public:", "private:")):
            doc += [line.strip()] if "//" in line else []
            continue
        lines.append(line)
        depth += sum(map(code.count, "{(")) - sum(map(code.count, ")}"))
        if depth == 0 and code.endswith((";", "}")):
            yield doc, "\n".join(lines).strip()
            doc, lines = [], []
    if lines:
        raise DescriptionError(f"this does not end: {lines[0]}")


def read_field(api: Api, text: str, doc: str = "") -> Field:
    match = re.fullmatch(r"(?:const )?(\S.*?)&? (\w+)(?: = (.+))?", " ".join(text.split()))
    if not match:
        raise DescriptionError(f"this is no parameter or member: {text}")
    spelling = match[1].replace("std::span<const ConstTensor>", "TensorList").replace("std::", "")
    inner = re.fullmatch(r"optional<(.+)>", spelling)
    kind = inner[1] if inner else spelling
    if kind not in {*BUILT_IN, *api.records, *api.enumerations, *api.handles}:
        raise DescriptionError(f"the bindings do not know the type of `{text.strip()}`")
    if inner and match[3] != "{}":
        raise DescriptionError(f"`{text.strip()}` must default to {{}}")
    return Field(match[2], kind, bool(inner), match[3], doc)


def read_operator(api: Api, doc: list[str], name: str, parameters: str, counts: bool) -> Operator:
    first, *rest = re.split(r",(?![^{]*})", parameters)
    if first != "Executor exec":
        raise DescriptionError(f"the first parameter of {name} must be `Executor exec`")
    return Operator(name, doc, [read_field(api, text) for text in rest], counts)


def read_members(api: Api, body: str) -> Iterator[Field]:
    for doc, text in statements(body):
        code, _, comment = text.partition("//")
        words = " ".join(line.lstrip("/< ") for line in [*doc, comment]).strip()
        yield read_field(api, code.strip().rstrip(";"), words)


def read_declaration(
    api: Api, doc: list[str], text: str
) -> Record | Enumeration | Handle | Operator | None:
    """Adds it to `api`. None is a C++ convenience, with nothing to bind."""
    code = re.sub(r"\s*//.*", "", text)
    if re.match(r"(inline|template|namespace detail|struct Size2d)\b", code):
        return None
    if match := re.fullmatch(r"struct (\w+) {(.*)};", text, re.DOTALL):
        api.records[match[1]] = Record(match[1], doc, list(read_members(api, match[2])))
        return api.records[match[1]]
    if match := re.fullmatch(r"enum class (\w+)[^{]*{([\w\s,]*)};", code):
        api.enumerations[match[1]] = Enumeration(match[1], doc, re.findall(r"\w+", match[2]))
        return api.enumerations[match[1]]
    if match := re.fullmatch(r"ULPZERO_API (void|std::int64_t) (\w+)\((.*)\);", code, re.DOTALL):
        api.operators.append(read_operator(api, doc, match[2], match[3], match[1] != "void"))
        return api.operators[-1]
    if match := re.fullmatch(r"class ULPZERO_API (\w+) {(.*)};", text, re.DOTALL):
        for own_doc, member in statements(match[2]):
            if made := re.fullmatch(rf"(?:explicit )?{match[1]}\((.+)\);", member, re.DOTALL):
                api.operators.append(read_operator(api, own_doc, match[1], made[1], False))
                api.handles[match[1]] = Handle(match[1], doc, api.operators[-1])
                return api.handles[match[1]]
    raise DescriptionError(f"the bindings cannot read `{code.splitlines()[0]}`")


def read_header(api: Api, root: Path, header: str) -> None:
    """Reads the headers of ops/ that it includes, and then itself."""
    if header in api.headers:
        return
    api.headers.append(header)
    text = (root / header).read_text(encoding="utf-8")
    for included in re.findall(r"#include <ulpzero/(ops/.+)>", text):
        read_header(api, root, included)
    if not (body := re.search(r"^namespace ulpzero {$(.*)^}", text, re.DOTALL | re.MULTILINE)):
        return
    try:
        read = [read_declaration(api, *statement) for statement in statements(body[1])]
    except DescriptionError as error:
        raise DescriptionError(f"{header}: {error}") from None
    api.preambles[header] = text.partition("#pragma once")[0].splitlines()
    api.declarations[header] = [declaration for declaration in read if declaration]
    for op in api.declarations[header]:
        if isinstance(op, Operator) and (header == MATH_HEADER or op.name in MORE_MATH):
            inputs = ("ConstTensor", "TensorOrScalar")
            api.math[op.name] = [p.name for p in op.parameters if p.type in inputs]


def read_api(root: Path) -> Api:
    api = Api()
    read_header(api, root, UMBRELLA)
    return api


def read_mpi(root: Path, api: Api) -> Api:
    """The collective operators. Their options are those of `api`; Partition is bound by hand."""
    partition = Handle("Partition", [], Operator("Partition", [], [], False))
    mpi = Api(records=api.records, handles={partition.name: partition}, namespace="mpi")
    read_header(api, root, MPI_HEADER)
    text = (root / MPI_HEADER).read_text(encoding="utf-8")
    for doc, statement in statements(text.split("namespace ulpzero::mpi {")[1].rpartition("}")[0]):
        if not re.match(r"class ULPZERO_API Partition|ULPZERO_API MPI_", statement):
            read_declaration(mpi, doc, statement)
    return mpi
