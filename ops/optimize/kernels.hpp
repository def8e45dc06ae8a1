#pragma once

#include <ulpzero/ops/optimize/optimize.hpp>
#include <ulpzero/ops/schedules/elementwise_problem.hpp>

namespace ulpzero::detail {

/// A problem's output is the parameter. Its inputs are the gradient, then the state.
template <Side>
struct OptimizeKernels {
  /// Options that are not 0 are told by the flags: a comparison would follow the caller's mode.
  static void sgd(const Call& call, const ElementwiseProblem& problem, const SgdOptions& options,
                  bool momentum, bool decay);
  static void adamw(const Call& call, const ElementwiseProblem& problem,
                    const AdamWOptions& options);
};

}  // namespace ulpzero::detail
