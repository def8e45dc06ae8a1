#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/ops/schedules/row_problem.hpp>

namespace ulpzero::detail {

enum class Extreme { min, max, min_magnitude, max_magnitude };

/// No floating-point arithmetic happens before these are called, where the caller's rounding mode
/// would apply to it.
template <Side>
struct ReduceKernels {
  static void sum(Call& call, const RowProblem& rows, bool mean);
  static void prod(Call& call, const RowProblem& rows);
  static void vecdot(Call& call, const RowProblem& rows);
  static void variance(Call& call, const RowProblem& rows, double correction, bool root);
  /// `ord` is 0, 1 or 2.
  static void plain_norm(Call& call, const RowProblem& rows, int ord);
  static void power_norm(Call& call, const RowProblem& rows, double ord);
  static void logsumexp(Call& call, const RowProblem& rows);
  static void extreme(Call& call, const RowProblem& rows, Extreme which);
  static void arg_extreme(Call& call, const RowProblem& rows, Extreme which);
  static void count_nonzero(Call& call, const RowProblem& rows);
  static void any_or_all(Call& call, const RowProblem& rows, bool all);
};

}  // namespace ulpzero::detail
