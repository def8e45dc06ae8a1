// The operators of <ulpzero/mpi.hpp>, over any Ranks.
#pragma once

#include <optional>

#include <ulpzero/ops/distributed/ranks.hpp>
#include <ulpzero/ops/exact/exact_sum.hpp>
#include <ulpzero/ops/reduce/reduce.hpp>
#include <ulpzero/ops/scan/scan.hpp>

namespace ulpzero::detail {

enum class Statistic { sum, mean, vecdot, var, std, vector_norm, min, max, argmin, argmax };

struct StatisticOptions {
  Axes axis;
  bool keepdims;
  double number = 0;               ///< `correction` or `ord`.
  const ConstTensor* b = nullptr;  ///< For `vecdot`.
};

ULPZERO_API void reduce_over(Ranks& ranks, Statistic what, Executor exec, const ConstTensor& x,
                             const Tensor& out, const StatisticOptions& options);

/// `exact_sum` or, given `b`, `exact_dot`.
ULPZERO_API void exact_sum_over(Ranks& ranks, Executor exec, const ConstTensor& a,
                                const std::optional<ConstTensor>& b, const Tensor& out,
                                const ExactSumOptions& options);

ULPZERO_API void cumulative_sum_over(Ranks& ranks, Executor exec, const ConstTensor& x,
                                     const Tensor& out, const ScanOptions& options);

/// In a `catch (...)`, for a call that failed before it got here: the other ranks' calls throw too.
ULPZERO_API void rethrow_on_all(Ranks& ranks, const char* op);

}  // namespace ulpzero::detail
