// Sums through indices, for operators that have made their checks and lease their own scratch.
#pragma once

#include <cstddef>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// out[b] = the sum tree over the weights whose bin is b, in C order; +0 where there is none.
struct BinSums {
  ConstTensor weights;  ///< Of any type of number, and any shape, which may be empty.
  /// int32 or int64, of that shape, and not negative. One past the end of `out` drops its weight.
  /// No value leads out of bounds.
  ConstTensor bins;
  /// Of rank 1, and the type of the weights. If those are integers it may be int64 instead.
  Tensor out;
  Alarm unless = {};  ///< If an earlier kernel has raised it, nothing is written.
};

/// In bytes. It depends on types, shapes and strides, and on no address.
Index bin_sums_scratch(const Call& call, const BinSums& problem);

/// `scratch` is aligned to 64 bytes. This neither arms, raises nor marks the call's alarm.
void run_bin_sums(Call& call, const BinSums& problem, std::byte* scratch);

}  // namespace ulpzero::detail
