#pragma once

#include <cstddef>
#include <optional>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/order/unique.hpp>

namespace ulpzero::detail {

/// What is left of `unique` after a stable sort: to find the runs of equal elements.
struct RunsProblem {
  Tensor sorted;  ///< Dense, of one axis and not empty. The element before it can be read.
  /// Where each came from, as `position_type` says. Needed for `indices` and `inverse`.
  std::optional<Tensor> positions;
  const Tensor& values;
  const UniqueOptions& options;
};

template <Side>
struct UniqueKernels {
  static Index scratch_bytes(const Call& call, const RunsProblem& problem);
  /// Returns what Compaction::mark does.
  static Index find_runs(const Call& call, const RunsProblem& problem, std::byte* scratch);
};

}  // namespace ulpzero::detail
