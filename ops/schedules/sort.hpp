// Stable sorts along one axis, for operators that have made their checks.
#pragma once

#include <cstddef>
#include <optional>

#include <ulpzero/backends/call.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero::detail {

/// The order is that of sort_key.hpp. All tensors have one shape, which may be empty, and any
/// strides. `sorted_keys` may be exactly `keys`, and `sorted_values` exactly `values`; no output
/// overlaps anything else. Keys of int32 and int64, and values of any type, work in every build.
struct AxisSort {
  ConstTensor keys;
  int axis = 0;  ///< From 0 up.
  bool descending = false;
  std::optional<Tensor> sorted_keys = {};
  /// Where along the axis each key came from, as int32 or int64. Not together with values.
  std::optional<Tensor> indices = {};
  std::optional<ConstTensor> values = {};
  std::optional<Tensor> sorted_values = {};
  Alarm unless = {};  ///< If an earlier kernel has raised it, no output is written.
  bool wide = false;  ///< Treats long rows as it does those of 2^32 elements, for tests.
};

/// For a dense tensor whose rows lie along an axis. The other axes are in C order.
Dims strides_along(const Dims& shape, int axis);

/// In bytes. With null data, it is enough for any addresses.
Index sort_scratch(const Call& call, const AxisSort& problem);

/// `scratch` is aligned to 64 bytes.
void run_sort(const Call& call, const AxisSort& problem, std::byte* scratch);

}  // namespace ulpzero::detail
