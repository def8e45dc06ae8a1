#pragma once

#include <concepts>
#include <cstdint>

#include <ulpzero/core/dtype.hpp>

namespace ulpzero::detail {

/// The layout of a floating element type.
template <class T>
struct Fields {
  static constexpr int width = 8 * sizeof(T);
  static constexpr int exponent_bits = std::same_as<T, Float16> ? 5 : width == 64 ? 11 : 8;
  static constexpr int fraction_bits = width - 1 - exponent_bits;
  static constexpr int bias = (1 << (exponent_bits - 1)) - 1;
  static constexpr std::uint64_t unit = std::uint64_t{1} << fraction_bits;
  static constexpr std::uint64_t sign = unit << exponent_bits;
  static constexpr std::uint64_t infinity = sign - unit;
};

}  // namespace ulpzero::detail
