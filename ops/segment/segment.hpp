// Reductions and running sums over the segments of one axis.
//
// `offsets` is an int32 or int64 vector with one element more than there are segments. Segment s is
// x[offsets[s]..offsets[s + 1]) along the axis. Offsets must not decrease and must lie in [0, n],
// though they need not start at 0 or end at n. Any others throw from this call and leave the output
// unchanged, so these calls wait for that check, though not for the rest of their work.
#pragma once

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct SegmentOptions {
  int axis = 0;
};

// In these four, out[a..., s, b...] has the bits of the reduction of that name over segment s of
// x[a..., :, b...]: see ops/reduce/reduce.hpp.

/// Integers and bools give int64. An empty segment gives +0.
ULPZERO_API void segment_sum(Executor exec, const ConstTensor& x, const ConstTensor& offsets,
                             const Tensor& out, const SegmentOptions& options = {});

/// Floating types only. An empty segment gives NaN.
ULPZERO_API void segment_mean(Executor exec, const ConstTensor& x, const ConstTensor& offsets,
                              const Tensor& out, const SegmentOptions& options = {});

/// NaN propagates, and -0 is below +0. An empty segment gives +inf, or the greatest integer.
ULPZERO_API void segment_min(Executor exec, const ConstTensor& x, const ConstTensor& offsets,
                             const Tensor& out, const SegmentOptions& options = {});

/// NaN propagates, and -0 is below +0. An empty segment gives -inf, or the least integer.
ULPZERO_API void segment_max(Executor exec, const ConstTensor& x, const ConstTensor& offsets,
                             const Tensor& out, const SegmentOptions& options = {});

struct SegmentScanOptions {
  int axis = 0;
  /// Leaves each element out of its own result, so that a segment starts with +0.
  bool exclusive = false;
  /// Runs from the end of each segment to its start.
  bool reverse = false;
};

/// Each segment of `out` has the bits of `cumulative_sum` over that segment of x. `out` has the
/// shape of x, and may be exactly x. Its elements that are in no segment keep their bits. Integers
/// and bools give int64.
ULPZERO_API void segment_cumulative_sum(Executor exec, const ConstTensor& x,
                                        const ConstTensor& offsets, const Tensor& out,
                                        const SegmentScanOptions& options = {});

}  // namespace ulpzero
