// What the generated entry points of the module ulpzero_mpi call.
#pragma once

#include <ulpzero/mpi.h>
#include <ulpzero/bindings/fortran/call.hpp>

namespace ulpzero::fortran {

/// Runs body(passed), which sets that once it has read its arguments. If it refuses one of them,
/// the other ranks are told.
template <class Body>
void collectively(Call& call, const Handle* partition, const Body& body) {
  const auto* const ranks = Call::object<ulpzero_partition>("partition", partition);
  call.allow_host_outputs();
  bool passed = false;
  try {
    body(passed);
  } catch (const Refusal& refusal) {
    if (passed) throw;
    call.check(ulpzero_mpi_refuse(ranks, refusal.status, refusal.why.c_str()));
  }
}

}  // namespace ulpzero::fortran
