// Other descriptors of the same memory. These move no data and launch nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include <ulpzero/core/axes.hpp>
#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

/// Python's `start:stop:step`. Negative ends count from the end, and both are clamped to the axis.
struct Slice {
  std::optional<std::int64_t> start = {};
  std::optional<std::int64_t> stop = {};
  std::int64_t step = 1;
};

namespace detail {

ULPZERO_API ConstTensor slice(const ConstTensor& x, int axis, const Slice& range);
ULPZERO_API ConstTensor permute_dims(const ConstTensor& x, const Dims& axes);
ULPZERO_API ConstTensor flip(const ConstTensor& x, const Axes& axes);

/// `view` as a Tensor, if it is of something that can be written.
template <class Of>
auto writable_like(const ConstTensor& view) {
  if constexpr (std::is_same_v<Of, Tensor> ||
                requires(const Of& of) { static_cast<void*>(of.data()); }) {
    return Tensor(const_cast<void*>(view.data), view.dtype, view.shape, view.strides);
  } else {
    return view;
  }
}

}  // namespace detail

// These take a View or a descriptor, and give a Tensor if that can be written, or a ConstTensor.

/// x[..., start:stop:step, ...]
template <class Of>
auto slice(const Of& x, int axis, const Slice& range) {
  return detail::writable_like<Of>(detail::slice(x, axis, range));
}

/// Axis i of the result is axis `axes[i]` of x.
template <class Of>
auto permute_dims(const Of& x, const Dims& axes) {
  return detail::writable_like<Of>(detail::permute_dims(x, axes));
}

/// Reverses the axes; all of them by default.
template <class Of>
auto flip(const Of& x, const Axes& axes = {}) {
  return detail::writable_like<Of>(detail::flip(x, axes));
}

/// Repeats x, by strides of 0, along new leading axes and its axes of length 1.
ULPZERO_API ConstTensor broadcast_to(const ConstTensor& x, const Dims& shape);

}  // namespace ulpzero
