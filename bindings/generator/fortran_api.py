"""The Fortran module: interfaces to entry points that read Fortran's descriptors and call C.

The tables here hold all that a C++ declaration does not say about its meaning in Fortran.
"""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from c_api import REALS, c_name, declare, defaults_name, function_name
from description import TENSORS, Api, DescriptionError, Field, Operator, snake

# Arguments that count from 1, by name or as operator.name.
ONE_BASED = {
    *("indices", "inverse", "labels", "ignore_index", "offsets", "columns", "bincount.x"),
    *("argmin.out", "argmax.out", "argsort.out", "nonzero.out", "searchsorted.out"),
    *("random_permutation.out", "random_categorical.out"),
}
# The methods of Call, in bindings/fortran/call.hpp, for arguments that the rules do not cover.
METHODS = {
    "nonzero.out": "subscripts",
    "unique.indices": "counted_positions",
    "max_pool2d_gradient.indices": "labels",  # 0 stands for an empty window.
    "CsrMatrix.columns": "kept_labels",
    "tril.k": "mirrored_diagonal",
    "triu.k": "mirrored_diagonal",
}
# Reversing its axes transposes a matrix. These three tables undo that, so that a(i, j) is in row i.
EXCHANGED = {"matmul": ("a", "b")}
MIRRORED = {"tril": "triu", "triu": "tril"}
UNREVERSED = {"spmm"}

LIST_LENGTH = 8  # Fortran has no lists of arrays, so a list is this many arguments.

READERS = {
    "ConstTensor": "input",
    "Tensor": "output",
    "TensorOrScalar": "operand",
    "Scalar": "scalar",
    "Axes": "axes",
    "Dims": "dims",
    "Size2d": "size2d",
    "bool": "logical",
    "int64_t": "integer",
    "uint64_t": "bits",
}
POINTER_TYPES = {
    "FLOAT32": "real(c_float)",
    "FLOAT64": "real(c_double)",
    "INT32": "integer(c_int32_t)",
    "INT64": "integer(c_int64_t)",
    "BOOL": "logical(c_bool)",
}


@dataclass(frozen=True)
class Dummy:
    name: str
    fortran: str  # Its declaration, with {} for the attribute `optional` and for its name.
    c: str = "Array"
    required: bool = True


ARRAY = "type(*), intent(in), target{} :: {}(..)"
STATUS = [
    Dummy("stat", "integer(c_int), intent(out){} :: {}", "int*", False),
    Dummy("errmsg", "character(kind=c_char, len=*), intent(inout){} :: {}", "Array", False),
]
EXEC = Dummy("exec", "integer(c_int), intent(in){} :: {}", "const int*", False)


@dataclass
class Procedure:
    """The Fortran arguments of an operator, and the C++ that makes C's of them."""

    api: Api
    op: Operator
    dummies: list[Dummy] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        api, op = self.api, self.op
        arguments = {p.name: self.parameter(p) for p in op.parameters}
        if op.name in EXCHANGED:
            a, b = EXCHANGED[op.name]
            arguments[a], arguments[b] = arguments[b], arguments[a]
            self.body.append(f'call.exchange("{a}", "{b}");')
        values = ["call.exec()", *arguments.values()]
        if op.counts:
            self.dummies.append(
                Dummy("count", "integer(c_int64_t), intent(out){} :: {}", "int64_t*")
            )
            values.append("call.count(count)")
        if op.name in api.handles:
            name, kind = snake(op.name).split("_")[-1], c_name(op.name)
            self.dummies.append(Dummy(name, f"type({kind}), intent(inout){{}} :: {{}}", "Handle*"))
            values.append(f'call.made<{kind}>("{name}", {name})')
        if op.name in UNREVERSED:
            self.body.insert(0, "call.keep_order();")
        callee = f"ulpzero_{MIRRORED[op.name]}" if op.name in MIRRORED else function_name(api, op)
        self.body.append(f"call.finish({callee}({', '.join(values)}));")
        self.dummies = [*sorted(self.dummies, key=lambda d: not d.required), EXEC, *STATUS]
        if len({dummy.name for dummy in self.dummies}) < len(self.dummies):
            raise DescriptionError(f"two arguments of {op.name} would have one name in Fortran")

    def parameter(self, p: Field) -> str:
        """Returns its argument in C."""
        local = f"c_{p.name}"
        if record := self.api.records.get(p.type):
            defaults = defaults_name(record)
            self.body.append(f"{c_name(p.type)} {local} = {f'{defaults}()' if defaults else '{}'};")
            for member in record.fields:
                prefix = "out_" if p.name == "out" else ""
                self.read(member, prefix + member.name, f"{local}.{member.name}")
            return f"&{local}"
        if p.type == "TensorList":
            names = [f"{p.name[:-1]}{i + 1}" for i in range(LIST_LENGTH)]
            self.dummies += [Dummy(name, ARRAY, required=i < 2) for i, name in enumerate(names)]
            pairs = ", ".join(f'{{"{name}", {name}}}' for name in names)
            self.body.append(f"const auto {local} = call.list({{{pairs}}});")
            return f"{local}.data(), static_cast<int>({local}.size())"
        self.body.append(f"{declare(self.api, p).rpartition(' ')[0]} {local}{{}};")
        self.read(p, p.name, local)
        return local

    def read(self, field: Field, name: str, target: str) -> None:
        """Adds a dummy argument, and the code that sets `target` if it is present."""
        name = "dim" if name == "axis" else name
        keys = {name, f"{self.op.name}.{name}"}
        one_based = not ONE_BASED.isdisjoint(keys)
        fortran, c = ARRAY, "Array"
        if field.type == "double":
            fortran, c, value = "real(c_double), intent(in){} :: {}", "const double*", f"*{name}"
        elif enumeration := self.api.enumerations.get(field.type):
            fortran = "character(kind=c_char, len=*), intent(in){} :: {}"
            words = ", ".join(f'"{word}"' for word in enumeration.values)
            value = f'call.choice("{name}", {name}, {{{words}}})'
        elif field.type in self.api.handles:
            fortran, c = f"type({c_name(field.type)}), intent(in){{}} :: {{}}", "const Handle*"
            value = f'call.object<{c_name(field.type)}>("{name}", {name})'
        else:
            if field.type == "Tensor":
                fortran = ARRAY.replace("(in)", "(inout)")
            value = f'call.{self.method(field, name, one_based)}("{name}", {name})'
        self.dummies.append(Dummy(name, fortran, c, field.default is None))
        if field.optional:
            self.body.append(f"{c_name(field.type)} given_{name};")
            value = f"&(given_{name} = {value})"
        self.body.append(f"if ({name} != nullptr) {target} = {value};")
        if one_based and field.type not in TENSORS:
            self.body.append(f"{target} = from_one({target});")

    def method(self, field: Field, name: str, one_based: bool) -> str:
        if special := METHODS.get(f"{self.op.name}.{name}"):
            return special
        if one_based and field.type == "Tensor":
            return "positions"
        if one_based and field.type == "ConstTensor":
            return "indices" if name == "indices" else "labels"
        if (name, field.type) == ("dim", "int"):
            return "axis"
        if field.type not in READERS:
            raise DescriptionError(f"Fortran has no rule for {field.type} {name} of {self.op.name}")
        return READERS[field.type]


def wrapped(text: str, indent: str) -> str:
    return " &\n".join(textwrap.wrap(text, 98, initial_indent=indent, subsequent_indent=indent * 2))


def symbol(name: str) -> str:
    return name.replace("ulpzero_", "ulpzero_fortran_")


def interface(name: str, dummies: list[Dummy], generic: str = "") -> Iterator[str]:
    yield f"  interface {generic}".rstrip()
    names = ", ".join(dummy.name for dummy in dummies)
    yield wrapped(f'subroutine {name}({names}) bind(c, name="{symbol(name)}")', "    ")
    yield "      import"
    for dummy in dummies:
        yield "      " + dummy.fortran.format("" if dummy.required else ", optional", dummy.name)
    yield from ["    end subroutine", "  end interface"]


def definition(name: str, dummies: list[Dummy], body: list[str], shown: str = "") -> Iterator[str]:
    parameters = ", ".join(f"{dummy.c} {dummy.name}" for dummy in dummies)
    yield f"ULPZERO_FORTRAN_ENTRY {symbol(name)}({parameters}) {{"
    where = "exec" if any(dummy.name == "exec" for dummy in dummies) else "nullptr"
    yield f'  Call call("{shown or name}", {where}, stat, errmsg);'
    yield from ["  try {", *(f"    {line}" for line in body), "  } catch (...) {"]
    yield from ["    call.fail();", "  }", "}"]


def allocators() -> Iterator[tuple[str, str, list[Dummy], list[str]]]:
    """Each with its generic name. A pointer, unlike other arrays, must have a declared type."""
    where = Dummy(EXEC.name, EXEC.fortran, EXEC.c)
    for dtype, spelling in POINTER_TYPES.items():
        pointer = Dummy("array", spelling + ", pointer, intent(inout){} :: {}(..)", "CFI_cdesc_t*")
        dummies = [pointer, Dummy("shape", ARRAY), where, *STATUS]
        body = ["allocate(call, array, shape);"]
        yield "ulpzero_allocate", f"ulpzero_allocate_{dtype.lower()}", dummies, body
        dummies = [pointer, *STATUS]
        body = ["deallocate(call, array);"]
        yield "ulpzero_deallocate", f"ulpzero_deallocate_{dtype.lower()}", dummies, body


def entry_points(api: Api) -> Iterator[str]:
    yield from ["#include <ulpzero/bindings/fortran/call.hpp>", "namespace ulpzero::fortran {"]
    for op in api.operators:
        procedure = Procedure(api, op)
        yield from definition(function_name(api, op), procedure.dummies, procedure.body)
    for generic, name, dummies, body in allocators():
        yield from definition(name, dummies, body, generic)
    for kind in map(c_name, api.handles):
        yield f"ULPZERO_FORTRAN_ENTRY {symbol(kind)}_destroy(Handle* handle) {{"
        yield from [f"  {kind}_destroy(static_cast<{kind}*>(empty(*handle)));", "}"]
    yield "}"


def operators(api: Api) -> Iterator[str]:
    for op in api.operators:
        yield from ["", f"  public :: {function_name(api, op)}"]
        yield from interface(function_name(api, op), Procedure(api, op).dummies)


def specifications(api: Api) -> Iterator[str]:
    for kind in map(c_name, api.handles):
        yield f"  type, bind(c), public :: {kind}"
        yield "    type(c_ptr), private :: object = c_null_ptr, kept = c_null_ptr"
        yield from ["  end type", f"  public :: {kind}_destroy"]
        handle = Dummy("handle", f"type({kind}), intent(inout){{}} :: {{}}")
        yield from interface(f"{kind}_destroy", [handle])
    yield from operators(api)
    yield from ["", "  public :: ulpzero_allocate, ulpzero_deallocate"]
    for generic, name, dummies, _ in allocators():
        yield from interface(name, dummies, generic)
    for name in api.math:
        yield from ["", f"  public :: ulpzero_math_{name}", f"  interface ulpzero_math_{name}"]
        yield f"    module procedure {', '.join(f'{name}_{real}' for real in REALS)}"
        yield "  end interface"


def procedures(api: Api) -> Iterator[str]:
    """An elemental function cannot be bind(c), so each wraps one that is."""
    for name, arguments in api.math.items():
        names = ", ".join(arguments)
        for real, suffix in REALS.items():
            yield f"""
  elemental real(c_{real}) function {name}_{real}({names})
    real(c_{real}), intent(in) :: {names}
    interface
      pure real(c_{real}) function in_c({names}) bind(c, name="ulpzero_math_{name}{suffix}")
        import
        real(c_{real}), value :: {names}
      end function
    end interface
    {name}_{real} = in_c({names})
  end function"""


def module(api: Api, template: str) -> Iterator[str]:
    parts = {
        "  ! @specifications@": specifications,
        "  ! @operators@": operators,
        "  ! @procedures@": procedures,
    }
    for line in template.splitlines():
        yield from parts[line](api) if line in parts else [line]
