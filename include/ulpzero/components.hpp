#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/core/tensor.hpp>

namespace ulpzero {

/// A View of complex numbers, SIMD packs or small arrays, as a tensor of their scalars with one
/// more axis, the last. Nothing is copied. Name the scalar if the element has no `value_type`, as
/// in `components<double>(view)`. An element's scalars must lie together at its start; if it has a
/// static `size()` they are that many, and otherwise they fill it.
template <class Named = void, StridedView View>
auto components(const View& view) {
  using Whole = typename View::non_const_value_type;
  using Scalar = typename decltype([] {
    if constexpr (std::is_void_v<Named>) {
      return std::type_identity<typename Whole::value_type>{};
    } else {
      return std::type_identity<Named>{};
    }
  }())::type;
  static_assert(Element<Scalar>, "ulpzero::components: no tensor has this type of scalar");
  static_assert(sizeof(Whole) % sizeof(Scalar) == 0,
                "ulpzero::components: an element is not a whole number of scalars");
  constexpr std::int64_t pitch = sizeof(Whole) / sizeof(Scalar);

  using Void = std::conditional_t<std::is_const_v<typename View::value_type>, const void, void>;
  BasicTensor<Void> tensor(view.data(), dtype_of<Scalar>, {}, {});
  for (int axis = 0; axis < static_cast<int>(View::rank); ++axis) {
    tensor.shape.push_back(static_cast<std::int64_t>(view.extent(axis)));
    tensor.strides.push_back(static_cast<std::int64_t>(view.stride(axis)) * pitch);
  }
  if constexpr (requires { Whole::size(); }) {
    tensor.shape.push_back(static_cast<std::int64_t>(Whole::size()));
  } else {
    tensor.shape.push_back(pitch);
  }
  tensor.strides.push_back(1);
  return tensor;
}

}  // namespace ulpzero
