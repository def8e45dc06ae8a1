#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// Each leases its scratch, and returns what Compaction::mark does. No mask is empty.
template <Side>
struct CompressKernels {
  static Index compress(Call& call, const ConstTensor& mask, const ConstTensor& x,
                        const Tensor& out);
  static Index nonzero(Call& call, const ConstTensor& x, const Tensor& out);
  /// The positions that a mask of one axis selects, as int64 in scratch.
  static ConstTensor positions(Call& call, const ConstTensor& mask, Index capacity);
};

}  // namespace ulpzero::detail
