// Special values of each element type, as bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <ulpzero/core/dtype.hpp>

namespace ulpzero::detail {

struct Format {
  std::uint64_t one;
  std::uint64_t sign = 0;  ///< This and the rest are 0 unless the type is floating.
  std::uint64_t infinity = 0;
  std::uint64_t nan = 0;  ///< The canonical one.
};

constexpr Format format_of(DType type) {
  constexpr std::array<Format, 4> floating{{
      {0x3C00, 0x8000, 0x7C00, 0x7E00},
      {0x3F80, 0x8000, 0x7F80, 0x7FC0},
      {0x3F800000, 0x80000000, 0x7F800000, 0x7FC00000},
      {0x3FF0000000000000, 0x8000000000000000, 0x7FF0000000000000, 0x7FF8000000000000},
  }};
  return is_floating(type) ? floating[static_cast<std::size_t>(type)] : Format{1};
}

/// The type in which a floating type is computed.
constexpr DType compute_type(DType type) { return type == DType::float64 ? type : DType::float32; }

}  // namespace ulpzero::detail
