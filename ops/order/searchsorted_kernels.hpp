#pragma once

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/loops.hpp>
#include <ulpzero/ops/order/searchsorted.hpp>

namespace ulpzero::detail {

struct SearchProblem {
  /// The operands of `loops`.
  enum Operand : int { in_out = 0, in_values = 1, in_sorted = 2 };

  const ConstTensor& sorted;
  const void* values;
  const Tensor& out;
  Loops loops;  ///< Over the values, of which there is at least one. Rows are not empty either.
  SearchSide side;
};

template <Side>
struct SearchKernels {
  static void search(const Call& call, const SearchProblem& problem);
};

}  // namespace ulpzero::detail
