// Exact sums before they are rounded, for those who have more terms elsewhere.
#pragma once

#include <optional>

#include <ulpzero/core/exact_accumulator.hpp>
#include <ulpzero/ops/exact/exact_sum.hpp>

namespace ulpzero {

/// Sets `out` to the sums that `exact_sum` of `a` would round or, given `b`, `exact_dot`. It is
/// int64 and dense, with the shape of their `out` and a last axis of `ExactAccumulator::words`.
ULPZERO_API void exact_accumulate(Executor exec, const ConstTensor& a,
                                  const std::optional<ConstTensor>& b, const Tensor& out,
                                  const ExactSumOptions& options = {});

}  // namespace ulpzero
