// Tensors as flat sequences, which is how compactions and counts take them.
#pragma once

#include <cstdint>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/loops.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// The fewest loops that go through a tensor that is not empty, in C order.
inline Loops in_c_order(const ConstTensor& x) {
  Loops loops;
  for (int axis = 0; axis < x.rank(); ++axis) loops.push({x.shape[axis], {x.strides[axis]}});
  loops.merge();
  return loops;
}

/// The narrowest type of index for a sequence of this length.
constexpr DType position_type(Index length) {
  return length > INT32_MAX ? DType::int64 : DType::int32;
}

inline void check_one_axis(const Call& call, const char* name, const ConstTensor& tensor) {
  if (tensor.rank() != 1) {
    call.fail(ErrorKind::value, name, " has shape ", tensor.shape, " but must have one axis");
  }
}

}  // namespace ulpzero::detail
