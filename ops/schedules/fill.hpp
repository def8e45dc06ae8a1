#pragma once

#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

template <Side>
struct FillKernels {
  /// Sets each element of `out` to the low bits of `word`, unless `unless` is set and raised.
  static void fill(const Call& call, const Tensor& out, std::uint64_t word, Alarm unless = {});
};

}  // namespace ulpzero::detail
