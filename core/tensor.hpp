// The descriptor that every operator takes. It owns nothing.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <ulpzero/core/dims.hpp>
#include <ulpzero/core/dtype.hpp>

namespace ulpzero {

/// A Kokkos::View, known by its members so that this header needs no Kokkos.
template <class View>
concept StridedView = requires(const View& view) {
  typename View::memory_space;
  { view.data() } -> std::convertible_to<const typename View::non_const_value_type*>;
  view.extent(0);
  view.stride(0);
};

/// Element (i, j, ...) is at `data + i * strides[0] + j * strides[1] + ...`, counted in elements.
/// Strides may be zero or negative. Use the aliases `Tensor` and `ConstTensor`.
template <class Void>
struct BasicTensor {
  Void* data = nullptr;
  DType dtype = DType::float32;
  Dims shape;
  Dims strides;

  BasicTensor() = default;
  BasicTensor(Void* pointer, DType type, const Dims& extents, const Dims& steps)
      : data(pointer), dtype(type), shape(extents), strides(steps) {}
  /// Dense, in C order.
  BasicTensor(Void* pointer, DType type, const Dims& extents)
      : BasicTensor(pointer, type, extents, c_strides(extents)) {}

  template <class T>
    requires Element<std::remove_const_t<T>>
  BasicTensor(T* pointer, const Dims& extents, const Dims& steps)
      : BasicTensor(pointer, dtype_of<std::remove_const_t<T>>, extents, steps) {}
  template <class T>
    requires Element<std::remove_const_t<T>>
  BasicTensor(T* pointer, const Dims& extents)
      : BasicTensor(pointer, extents, c_strides(extents)) {}

  // NOLINTBEGIN(google-explicit-constructor): Views are passed to operators as they are.
  template <StridedView View>
  BasicTensor(const View& view)
      : data(view.data()), dtype(dtype_of<typename View::non_const_value_type>) {
    for (int axis = 0; axis < static_cast<int>(View::rank); ++axis) {
      shape.push_back(static_cast<std::int64_t>(view.extent(axis)));
      strides.push_back(static_cast<std::int64_t>(view.stride(axis)));
    }
  }
  template <class Writable>
    requires std::same_as<const Writable, Void>
  BasicTensor(const BasicTensor<Writable>& other)
      : BasicTensor(other.data, other.dtype, other.shape, other.strides) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] int rank() const { return shape.size(); }

  /// The number of elements. Operators refuse a shape for which this would overflow.
  [[nodiscard]] std::int64_t size() const {
    std::uint64_t count = 1;
    for (const std::int64_t extent : shape) count *= static_cast<std::uint64_t>(extent);
    return static_cast<std::int64_t>(count);
  }
};

using Tensor = BasicTensor<void>;
using ConstTensor = BasicTensor<const void>;

}  // namespace ulpzero
