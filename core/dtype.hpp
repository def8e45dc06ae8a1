// The element types.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <type_traits>

#include <ulpzero/config.hpp>
#include <ulpzero/core/portable.hpp>

namespace ulpzero {

/// IEEE 754 binary16, as storage. Convert with math::widen and math::narrow.
struct Float16 {
  std::uint16_t bits;
};

/// The upper half of a float, as storage. Convert with math::widen and math::narrow.
struct BFloat16 {
  std::uint16_t bits;
};

enum class DType : std::uint8_t {
  float16,
  bfloat16,
  float32,
  float64,
  int32,
  int64,
  uint8,
  boolean
};

inline constexpr std::array all_dtypes{DType::float16, DType::bfloat16, DType::float32,
                                       DType::float64, DType::int32,    DType::int64,
                                       DType::uint8,   DType::boolean};

constexpr int size_of(DType type) {
  return std::array{2, 2, 4, 8, 4, 8, 1, 1}[static_cast<std::size_t>(type)];
}

/// NumPy's name for the type.
constexpr std::string_view name_of(DType type) {
  return std::array{"float16", "bfloat16", "float32", "float64", "int32", "int64", "uint8", "bool"}
      [static_cast<std::size_t>(type)];
}

constexpr bool is_floating(DType type) { return type <= DType::float64; }

/// Whether the build option ULPZERO_TYPES kept operators over this type.
constexpr bool is_built(DType type) {
  return ((ULPZERO_TYPE_MASK >> static_cast<unsigned>(type)) & 1U) != 0;
}

ULPZERO_API std::ostream& operator<<(std::ostream& stream, DType type);

template <class T>
concept Element =
    std::same_as<T, Float16> || std::same_as<T, BFloat16> || std::same_as<T, float> ||
    std::same_as<T, double> || std::same_as<T, std::int32_t> || std::same_as<T, std::uint8_t> ||
    std::same_as<T, bool> || (std::signed_integral<T> && sizeof(T) == 8);

template <Element T>
inline constexpr DType dtype_of = std::same_as<T, Float16>        ? DType::float16
                                  : std::same_as<T, BFloat16>     ? DType::bfloat16
                                  : std::same_as<T, float>        ? DType::float32
                                  : std::same_as<T, double>       ? DType::float64
                                  : std::same_as<T, std::int32_t> ? DType::int32
                                  : std::same_as<T, std::uint8_t> ? DType::uint8
                                  : std::same_as<T, bool>         ? DType::boolean
                                                                  : DType::int64;

}  // namespace ulpzero
