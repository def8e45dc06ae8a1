// An argument of a case: what it holds, and how it lies in memory.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <ulpzero/core/tensor.hpp>
#include <ulpzero/tests/conformance/values.hpp>

namespace ulpzero::conformance {

inline constexpr DType f16 = DType::float16;
inline constexpr DType bf16 = DType::bfloat16;
inline constexpr DType f32 = DType::float32;
inline constexpr DType f64 = DType::float64;
inline constexpr DType i32 = DType::int32;
inline constexpr DType i64 = DType::int64;
inline constexpr DType u8 = DType::uint8;

/// Departures from dense, aligned C order. They combine.
struct Layout {
  bool left = false;    ///< The first axis is the fastest, as in Kokkos::LayoutLeft.
  Dims order = {};      ///< Any other order of the axes, slowest first.
  int step = 1;         ///< The stride of the fastest axis.
  int pad = 0;          ///< Unused places after each axis, as in a subview. No two axes then merge.
  int offset = 0;       ///< Elements past an aligned address.
  Dims flip = {};       ///< Axes with a negative stride.
  Dims broadcast = {};  ///< Axes with stride 0.
};

/// The layout's part of a case's name; empty for the default.
std::string name_of(const Layout& layout);

/// "2x3", or `none` for no entries.
std::string spell(const Dims& dims, const char* none = "");

struct Operand {
  DType dtype = DType::float32;
  Dims shape = {};
  Layout layout = {};
  Values values = poison();
  /// For data that no recipe gives, such as offsets: edits the elements in host memory, after
  /// `values` has filled them.
  std::function<void(const Tensor&)> edit = {};

  /// The descriptor, with null data.
  [[nodiscard]] Tensor descriptor() const;
  /// The bytes of its distinct elements.
  [[nodiscard]] std::int64_t bytes() const;
};

/// `tensor` with each stride-0 axis cut to one element.
Tensor distinct(Tensor tensor);

}  // namespace ulpzero::conformance
