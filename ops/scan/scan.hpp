// Running sums, products and extremes along one axis, for every type.
//
// out[i] has the bits of the matching reduction of x[0..i], the end included: see
// ops/reduce/reduce.hpp. `out` has the shape of x, and may be exactly x.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct ScanOptions {
  int axis = -1;
  /// Leaves x[i] out of out[i]: the inclusive result, moved along by one place.
  bool exclusive = false;
  /// Flips x along the axis, scans it, and flips the result.
  bool reverse = false;
};

/// The sum tree over each prefix. Integers and bools give int64. An exclusive scan starts with +0.
ULPZERO_API void cumulative_sum(Executor exec, const ConstTensor& x, const Tensor& out,
                                const ScanOptions& options = {});

/// The same tree over products. Integers and bools give int64. An exclusive scan starts with 1.
ULPZERO_API void cumulative_prod(Executor exec, const ConstTensor& x, const Tensor& out,
                                 const ScanOptions& options = {});

/// NaN propagates, and -0 is below +0. An exclusive scan starts with -inf, or the least integer.
ULPZERO_API void cumulative_max(Executor exec, const ConstTensor& x, const Tensor& out,
                                const ScanOptions& options = {});

/// NaN propagates, and -0 is below +0. An exclusive scan starts with +inf, or the greatest integer.
ULPZERO_API void cumulative_min(Executor exec, const ConstTensor& x, const Tensor& out,
                                const ScanOptions& options = {});

}  // namespace ulpzero
