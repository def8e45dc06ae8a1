#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// No tensor is empty.
struct TopK {
  ConstTensor x;
  Tensor values;
  Tensor indices;
  int axis;
  bool largest;
};

template <Side>
struct TopKKernels {
  static void select(Call& call, const TopK& problem);
};

}  // namespace ulpzero::detail
