#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {

template <Side>
struct SoftmaxKernels {
  static void softmax(Call& call, const RowProblem& rows, bool logarithmic);
  /// The inputs are the gradient, then the forward output.
  static void gradient(Call& call, const RowProblem& rows, bool logarithmic);
};

}  // namespace ulpzero::detail
