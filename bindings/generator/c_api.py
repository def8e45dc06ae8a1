"""The C API: its header, and entry points that convert their arguments and call C++."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from description import Api, Enumeration, Field, Handle, Operator, Record, snake

C_TYPES = {
    "ConstTensor": "ulpzero_tensor",
    "Tensor": "ulpzero_tensor",
    "TensorOrScalar": "ulpzero_operand",
    **{name: name for name in ("bool", "int", "int64_t", "uint64_t", "double")},
}
REALS = {"double": "", "float": "f"}  # With the suffix of their math functions.


def c_name(name: str) -> str:
    return C_TYPES.get(name) or f"ulpzero_{snake(name)}"


def constant_name(enumeration: str, value: str) -> str:
    return f"{c_name(enumeration)}_{value}".upper()


def function_name(api: Api, op: Operator) -> str:
    return f"ulpzero_{api.unique_name(op)}"


def defaults_name(record: Record) -> str | None:
    """The function that gives its defaults, if it has any."""
    has_any = any(member.default for member in record.fields)
    return f"ulpzero_default_{snake(record.name)}" if has_any else None


def declare(api: Api, field: Field) -> str:
    if field.type == "TensorList":
        return f"const ulpzero_tensor* {field.name}, int {field.name}_count"
    if field.optional or field.type in api.records or field.type in api.handles:
        return f"const {c_name(field.type)}* {field.name}"
    return f"{c_name(field.type)} {field.name}"


def signature(api: Api, op: Operator) -> str:
    parameters = ["ulpzero_exec exec", *(declare(api, p) for p in op.parameters)]
    if op.counts:
        parameters.append("int64_t* count")
    if op.name in api.handles:
        parameters.append(f"{c_name(op.name)}** made")
    head = f"ulpzero_status {function_name(api, op)}("
    unbroken = ", ".join(p.replace(" ", "~") for p in parameters)
    lines = textwrap.wrap(f"{unbroken})", 99 - len(head), break_long_words=False)
    return head + f"\n{' ' * len(head)}".join(lines).replace("~", " ")


def math_signatures(api: Api) -> Iterator[tuple[str, str, str]]:
    for name, arguments in api.math.items():
        for real, suffix in REALS.items():
            parameters = ", ".join(f"{real} {argument}" for argument in arguments)
            yield name, real, f"{real} ulpzero_math_{name}{suffix}({parameters})"


def declaration(api: Api, item: Record | Enumeration | Handle | Operator) -> Iterator[str]:
    yield from item.doc
    name = c_name(item.name)
    if isinstance(item, Operator):
        yield f"{signature(api, item)};"
    elif isinstance(item, Enumeration):
        yield f"typedef int {name};"
        yield from ["enum {", *(f"  {constant_name(item.name, v)}," for v in item.values), "};"]
    elif isinstance(item, Handle):
        yield f"typedef struct {name} {name};"
        yield from declaration(api, item.constructor)
        yield f"void {name}_destroy({name}* made);"
    else:
        yield f"typedef struct {name} {{"
        for member in item.fields:
            default = f"Default: {member.default}." if member.default not in (None, "{}") else ""
            doc = f"{member.doc} {default}".strip()
            yield f"  {declare(api, member)};" + (f"  ///< {doc}" if doc else "")
        yield f"}} {name};"
        if defaults := defaults_name(item):
            yield f"{name} {defaults}(void);"


def header(api: Api) -> Iterator[str]:
    yield "// Include <ulpzero/ulpzero.h> and not this. The comments are those of C++: where they"
    yield "// say that a call throws it returns a status, and a count goes to `count`, unless that"
    yield "// is null. Null options are the defaults, and a null member is absent."
    yield "#pragma once"
    for path, items in api.declarations.items():
        if items:
            yield from ["", f"// ---- {path}", *api.preambles[path]]
        for item in items:
            yield from ["", *declaration(api, item)]
    yield ""
    yield "// ---- The operators' bits for single numbers, in any floating-point mode. These run on"
    yield "// the calling thread, and need no ulpzero_initialize."
    yield from (f"{text};" for _, _, text in math_signatures(api))


def record_from_c(record: Record) -> Iterator[str]:
    name = c_name(record.name)
    yield f"static {record.name} from_c(As<{record.name}>, const char* name, const {name}* from) {{"
    yield f"  {record.name} to{{}};"
    complete = all(member.default for member in record.fields)
    yield f"  if (from == nullptr) {'return to' if complete else 'refuse_null(name)'};"
    yield "  static_cast<void>(name);"
    # A structured binding does not compile unless it names every member.
    yield f"  auto& [{', '.join(f'{member.name}_' for member in record.fields)}] = to;"
    for member in (member.name for member in record.fields):
        yield f'  {member}_ = from_c(As<decltype({member}_)>{{}}, "{member}", from->{member});'
    yield from ["  return to;", "}"]


def record_defaults(record: Record) -> Iterator[str]:
    if defaults := defaults_name(record):
        yield f'extern "C" ULPZERO_API {c_name(record.name)} {defaults}() {{'
        yield f"  [[maybe_unused]] const {record.name} from{{}};"
        values = ("nullptr" if m.optional else f"to_c(from.{m.name})" for m in record.fields)
        yield from [f"  return {{{', '.join(values)}}};", "}"]


def argument(api: Api, field: Field) -> str:
    if field.type == "TensorList":
        return f'tensors_from_c("{field.name}", {field.name}, {field.name}_count)'
    if field.type in api.handles:
        return f'required("{field.name}", {field.name}).object'
    kind = f"std::optional<{field.type}>" if field.optional else field.type
    return f'from_c(As<{kind}>{{}}, "{field.name}", {field.name})'


def entry_point(api: Api, op: Operator) -> Iterator[str]:
    arguments = ['from_c(As<Executor>{}, "exec", exec)', *(argument(api, p) for p in op.parameters)]
    name = f"{api.namespace}::{op.name}" if api.namespace else op.name
    call = f"ulpzero::{name}({', '.join(arguments)})"
    if api.namespace == "mpi":
        call = f'collectively(partition, "{name}", [&] {{ {call}; }})'
    yield f'extern "C" ULPZERO_API {signature(api, op)} try {{'
    if op.name in api.handles:
        yield '  auto& result = required("made", made);'
        yield f"  result = new {c_name(op.name)}{{{call}}};"
    elif op.counts:
        yield f"  const int64_t result = {call};"
        yield "  if (count != nullptr) *count = result;"
    else:
        yield f"  {call};"
    yield "  return ULPZERO_OK;"
    yield from ["} catch (...) {", f'  return report("{function_name(api, op)}");', "}"]


def operators(api: Api) -> Iterator[str]:
    yield "#include <ulpzero/bindings/c/convert.hpp>"
    yield from (f"#include <ulpzero/{path}>" for path in api.declarations)
    for handle in api.handles:
        name = c_name(handle)
        yield f"struct {name} {{ ulpzero::{handle} object; }};"
        yield f"void {name}_destroy({name}* made) {{ delete made; }}"
    yield "namespace ulpzero::c {"
    for record in api.records.values():
        yield from record_from_c(record)
        yield from record_defaults(record)
    for op in api.operators:
        yield from entry_point(api, op)
    yield "}"


def math(api: Api, math_headers: list[str]) -> Iterator[str]:
    yield from (f"#include <ulpzero/{path}>" for path in ["ulpzero.h", "ops/scalars.hpp"])
    yield from (f"#include <ulpzero/{path}>" for path in math_headers)
    yield "namespace math = ulpzero::math;"
    for name, real, text in math_signatures(api):
        value = f"math::narrow<{real}>(math::{name}({', '.join(api.math[name])}))"
        yield from [f"{text} {{", f"  {real} result = 0;"]
        yield f"  ulpzero::detail::in_standard_mode([&] {{ result = {value}; }});"
        yield from ["  return result;", "}"]
