#pragma once

#include <cstdint>

#include <ulpzero/backends/executor.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

struct TopKOptions {
  int axis = -1;
  bool largest = true;
};

/// The first k elements of x's stable sort along the axis, descending if `largest`, and where along
/// the axis each came from. Every NaN ranks above +inf, -0 equals +0, the lower index wins a tie,
/// and values keep their bits. Any type.
///
/// k is from 0 to the length of the axis. Both outputs have x's shape with k in place of that
/// length, and `indices` is int64, or int32 if that holds every index of the axis.
ULPZERO_API void top_k(Executor exec, const ConstTensor& x, std::int64_t k, const Tensor& values,
                       const Tensor& indices, const TopKOptions& options = {});

}  // namespace ulpzero
