// What the operators that describe a Contraction share.
#pragma once

#include <ulpzero/core/overlap.hpp>
#include <ulpzero/core/tensor.hpp>
#include <ulpzero/ops/schedules/contraction.hpp>

namespace ulpzero::detail {

/// What one iteration of a loop adds, for each Contraction::Operand.
struct Moves {
  Index a = 0;
  Index b = 0;
  Index out = 0;
  Index bias = 0;
  Index y = 0;
  Index x = 0;
};

inline Loop loop(Index extent, const Moves& by) {
  return {extent, {by.a, by.b, by.out, by.bias, by.y, by.x}};
}

/// 0 where no step is ever taken, since `check_tensor` puts no limit on such a stride.
inline Index stride_of(const ConstTensor& tensor, int axis) {
  return tensor.shape[axis] == 1 || tensor.size() == 0 ? 0 : tensor.strides[axis];
}

/// That the work can be counted: each element of a checked output sums `terms` products.
inline void check_products(const Call& call, const char* name, const Dims& shape, Index terms) {
  Index products = 1;
  for (const Index extent : shape) products *= extent;
  if (__builtin_mul_overflow(products, terms, &products) || products > max_size) {
    call.fail(ErrorKind::value, name, " has shape ", shape, " and each element sums ", terms,
              " products, which overflows the limit of 2^60 in all");
  }
}

}  // namespace ulpzero::detail
