"""write_programs.py ROOT OUTPUT: writes programs in C++, C and Fortran that make each call of
samples.py, and print a digest of its arrays afterwards."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from c_api import c_name, constant_name, defaults_name
from description import Api, Field, Operator, read_api
from generate import write
from samples import Array, Index, Sample, all_samples

ELEMENTS = {
    "float32": ("float", "real(real32)", "_real32"),
    "float64": ("double", "real(real64)", "_real64"),
    "int32": ("int32_t", "integer(int32)", ""),
    "int64": ("int64_t", "integer(int64)", ""),
    "bool": ("bool", "logical", ""),
}


def operator_of(api: Api, sample: Sample) -> Operator:
    name = sample.name.removeprefix("math_")
    return next(op for op in api.operators if api.unique_name(op) == name)


def given(api: Api, sample: Sample, parameter: Field) -> list[tuple[Field, str]]:
    """The members of a record that the sample sets, each with its name there."""
    prefix = "out_" if parameter.name == "out" else ""
    named = ((member, prefix + member.name) for member in api.records[parameter.type].fields)
    return [(member, name) for member, name in named if name in sample.arguments]


def joined(values: Any) -> str:
    return ", ".join(map(str, values))


class Block:
    """The statements for one sample."""

    def __init__(self, api: Api, sample: Sample) -> None:
        self.api = api
        self.arrays: dict[str, Array] = {}
        self.declarations: list[str] = []
        self.lines: list[str] = []
        self.endings: list[str] = []
        self.counts = operator_of(api, sample).counts
        if sample.name.startswith("math_"):
            self.math(sample)
        else:
            self.call(sample)

    def variable(self, array: Array) -> str:
        name = f"v{len(self.arrays)}"
        self.arrays[name] = array
        return name

    def call(self, sample: Sample, *more: str) -> None:
        raise NotImplementedError

    def math(self, sample: Sample) -> None:
        raise NotImplementedError


class Cpp(Block):
    def value(self, field: Field, value: Any) -> str:
        if isinstance(value, Array):
            return f"Tensor({self.variable(value)}, Dims{{{joined(value.shape)}}})"
        if isinstance(value, list):
            return f"{{{joined(self.value(field, part) for part in value)}}}"
        if isinstance(value, Sample):
            return self.expression(value)
        if isinstance(value, tuple):
            return f"{field.type}{{{joined(value)}}}"
        return f"{field.type}::{value}" if isinstance(value, str) else str(value).lower()

    def expression(self, sample: Sample) -> str:
        op, arguments = operator_of(self.api, sample), ["Executor::host()"]
        for p in op.parameters:
            if p.type in self.api.records:
                pairs = given(self.api, sample, p)
                members = (f".{m.name} = {self.value(m, sample.arguments[n])}" for m, n in pairs)
                arguments.append(f"{p.type}{{{joined(members)}}}")
            elif p.name in sample.arguments:
                arguments.append(self.value(p, sample.arguments[p.name]))
        return f"ulpzero::{op.name}({joined(arguments)})"

    def call(self, sample: Sample, *more: str) -> None:
        self.lines.append(f"{'count = ' if self.counts else ''}{self.expression(sample)};")

    def math(self, sample: Sample) -> None:
        self.call(sample)

    def text(self, name: str) -> Iterator[str]:
        yield "int64_t count = 0;"
        for variable, array in self.arrays.items():
            yield f"static {ELEMENTS[array.dtype][0]} {variable}[] = {{{joined(array.values)}}};"
        yield from [*self.lines, *self.endings, "absorb(&count, sizeof count);"]
        yield from (f"absorb({variable}, sizeof {variable});" for variable in self.arrays)
        yield f'print_digest("{name}");'


class C(Cpp):
    def value(self, field: Field, value: Any) -> str:
        if isinstance(value, Array):
            start = f"{self.variable(value)}, ULPZERO_{value.dtype.upper()}"
            dense = f"ulpzero_dense({start}, ULPZERO_DIMS({joined(value.shape)}))"
            text = dense if value.shape else f"ulpzero_element({start})"
        elif isinstance(value, list):
            parts = joined(self.value(field, part) for part in value)
            text = f"(ulpzero_tensor[]){{{parts}}}, {len(value)}"
        elif isinstance(value, Sample):
            self.lines.append(f"{c_name(field.type)}* handle = NULL;")
            self.call(value, "&handle")
            self.endings.append(f"{c_name(field.type)}_destroy(handle);")
            text = "handle"
        elif field.type in ("Scalar", "TensorOrScalar"):
            text = f"ulpzero_{'real' if isinstance(value, float) else 'integer'}({value})"
        elif field.type in ("Axes", "Dims"):
            text = f"ULPZERO_DIMS({joined(value) if isinstance(value, tuple) else value})"
        elif field.type == "Size2d":
            text = f"(ulpzero_size2d){{{joined(value)}}}"
        else:
            text = (
                constant_name(field.type, value) if isinstance(value, str) else str(value).lower()
            )
        return f"({c_name(field.type)}[]){{{text}}}" if field.optional else text

    def call(self, sample: Sample, *more: str) -> None:
        op, arguments = operator_of(self.api, sample), ["ULPZERO_HOST"]
        for p in op.parameters:
            if p.type not in self.api.records and p.name in sample.arguments:
                arguments.append(self.value(p, sample.arguments[p.name]))
            elif p.type in self.api.records and (pairs := given(self.api, sample, p)):
                local, defaults = f"r{len(self.lines)}", defaults_name(self.api.records[p.type])
                self.lines.append(
                    f"{c_name(p.type)} {local}{f' = {defaults}()' if defaults else ''};"
                )
                for member, name in pairs:
                    value = self.value(member, sample.arguments[name])
                    self.lines.append(f"{local}.{member.name} = {value};")
                arguments.append(f"&{local}")
            else:
                arguments.append("NULL")
        arguments += ["&count"] if op.counts else more
        self.lines.append(f"succeed(ulpzero_{sample.name}({joined(arguments)}));")

    def math(self, sample: Sample) -> None:
        *inputs, out = (f"{self.variable(array)}[i]" for array in sample.arguments.values())
        array = sample.arguments["out"]
        call = f"ulpzero_{sample.name}{'f' if array.dtype == 'float32' else ''}({joined(inputs)})"
        self.lines.append(f"for (int i = 0; i < {len(array.values)}; ++i) {out} = {call};")


def literal(value: Any) -> str:
    if isinstance(value, (bool, str)):
        return f"'{value}'" if isinstance(value, str) else f".{value}."
    if isinstance(value, float):
        return f"{value}_real64"
    return f"{value + isinstance(value, Index)}{'_int64' if value >= 2**31 else ''}"


class Fortran(Block):
    def keywords(self, field: Field, name: str, value: Any) -> str:
        if isinstance(value, Array):
            return f"{name}={self.variable(value)}"
        if isinstance(value, list):
            return joined(f"part{i + 1}={self.variable(part)}" for i, part in enumerate(value))
        if isinstance(value, Sample):
            self.declarations.append(f"type({c_name(field.type)}) :: handle")
            self.call(value, f"{c_name(field.type).split('_')[-1]}=handle")
            self.endings.append(f"call {c_name(field.type)}_destroy(handle)")
            return f"{name}=handle"
        if name == "axis":
            return f"dim={[-axis for axis in value] if isinstance(value, tuple) else -value}"
        return f"{name}={list(value[::-1]) if isinstance(value, tuple) else literal(value)}"

    def call(self, sample: Sample, *more: str) -> None:
        op, arguments = operator_of(self.api, sample), []
        for p in op.parameters:
            pairs = given(self.api, sample, p) if p.type in self.api.records else [(p, p.name)]
            pairs = [(field, name) for field, name in pairs if name in sample.arguments]
            arguments += [self.keywords(f, name, sample.arguments[name]) for f, name in pairs]
        arguments += ["count=count"] if op.counts else more
        self.lines.append(f"call ulpzero_{sample.name}({joined(arguments)})")

    def math(self, sample: Sample) -> None:
        *inputs, out = map(self.variable, sample.arguments.values())
        self.lines.append(f"{out} = ulpzero_{sample.name}({joined(inputs)})")

    def text(self, name: str) -> Iterator[str]:
        yield "integer(int64) :: count = 0"
        for variable, array in self.arrays.items():
            _, kind, suffix = ELEMENTS[array.dtype]
            values = [f"{value + array.one_based}{suffix}" for value in array.values]
            if array.dtype == "bool":
                values = [literal(bool(value)) for value in array.values]
            shape = list(array.shape if array.matrix else array.shape[::-1])
            order = ", order=[2, 1]" if array.matrix else ""
            whole = f"({joined(shape)}) = reshape([{joined(values)}], {shape}{order})"
            yield f"{kind}, target :: {variable}{whole if shape else f' = {values[0]}'}"
        yield from [*self.declarations, *self.lines, *self.endings]
        yield "call absorb(transfer(count, bytes))"
        for variable, array in self.arrays.items():
            in_c = f"transpose({variable})" if array.matrix else variable
            in_c += f"({array.shape[1]}:1:-1, :)" if array.subscripts else ""
            in_c += " - 1" if array.one_based else ""
            if array.dtype == "bool":
                yield f"call absorb(bytes_of_logicals([{in_c}]))"
            else:
                yield f"call absorb(transfer({in_c}, bytes))"
        yield f"call print_digest('{name}')"


def c_program(api: Api, samples: list[Sample], language: type[Cpp]) -> Iterator[str]:
    yield '#include "digest.h"'
    if language is Cpp:
        yield from (f"#include <ulpzero/{path}>" for path in api.declarations)
        yield "using namespace ulpzero;"
    for i, sample in enumerate(samples):
        yield from [f"static void call{i}(void) {{", *language(api, sample).text(sample.name), "}"]
    yield from ["int main(void) {", "succeed(ulpzero_initialize(NULL, NULL));"]
    yield from (f"call{i}();" for i in range(len(samples)))
    yield from ["succeed(ulpzero_finalize());", "}"]


def fortran_program(api: Api, samples: list[Sample]) -> Iterator[str]:
    yield from ["use, intrinsic :: iso_fortran_env", "use digest", "use ulpzero", "implicit none"]
    yield "call ulpzero_initialize()"
    yield from (f"call call{i}()" for i in range(len(samples)))
    yield from ["call ulpzero_finalize()", "contains"]
    for i, sample in enumerate(samples):
        yield f"subroutine call{i}()"
        for line in Fortran(api, sample).text(sample.name):
            yield " &\n".join(textwrap.wrap(line, 120, break_on_hyphens=False))
        yield "end subroutine"
    yield "end"


def main(root: Path, output: Path) -> None:
    api = read_api(root)
    samples = all_samples(api)
    write(output / "digests.cpp", c_program(api, samples, Cpp))
    write(output / "digests.c", c_program(api, samples, C))
    write(output / "digests.f90", fortran_program(api, samples))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
