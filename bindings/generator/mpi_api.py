"""The collective operators in C and Fortran.

They are bound as the others are, except that an argument which cannot even be converted must still
be reported to the other ranks.
"""

from __future__ import annotations

from collections.abc import Iterator

import c_api
import fortran_api
from description import Api


def c_header(mpi: Api) -> Iterator[str]:
    yield from ["// Include <ulpzero/mpi.h> and not this.", "#pragma once"]
    for op in mpi.operators:
        yield from ["", *c_api.declaration(mpi, op)]


def c_entry_points(mpi: Api) -> Iterator[str]:
    yield from ["#include <ulpzero/bindings/mpi/c/partition.hpp>", "namespace ulpzero::c {"]
    used = {parameter.type for op in mpi.operators for parameter in op.parameters}
    for name in sorted(used & mpi.records.keys()):
        yield from c_api.record_from_c(mpi.records[name])
    for op in mpi.operators:
        yield from c_api.entry_point(mpi, op)
    yield "}"


def fortran_entry_points(mpi: Api) -> Iterator[str]:
    yield "#include <ulpzero/bindings/mpi/fortran/collective.hpp>"
    yield "namespace ulpzero::fortran {"
    for op in mpi.operators:
        procedure = fortran_api.Procedure(mpi, op)
        *conversions, last = procedure.body
        body = ["collectively(call, partition, [&](bool& passed) {", *conversions]
        body += ["passed = true;", last, "});"]
        yield from fortran_api.definition(c_api.function_name(mpi, op), procedure.dummies, body)
    yield "}"
