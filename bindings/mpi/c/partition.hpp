// What the generated entry points of <ulpzero/mpi.h> call.
#pragma once

#include <ulpzero/mpi.h>
#include <ulpzero/bindings/c/convert.hpp>
#include <ulpzero/mpi.hpp>
#include <ulpzero/ops/distributed/operators.hpp>

struct ulpzero_partition {
  ulpzero::mpi::Partition object;
};

namespace ulpzero::c {

/// Runs `call`. If that throws before it has reached the other ranks, they are told.
template <class Body>
void collectively(const ulpzero_partition* partition, const char* op, const Body& call) {
  detail::Ranks& ranks = required("partition", partition).object.ranks();
  const auto exchanges = ranks.exchanges;
  try {
    call();
  } catch (...) {
    if (ranks.exchanges == exchanges) detail::rethrow_on_all(ranks, op);
    throw;
  }
}

}  // namespace ulpzero::c
