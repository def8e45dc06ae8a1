// The CPU's values and loops for what gpu/compacting.hpp describes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

struct Search {
  static constexpr int ways = 32;
  static constexpr int wide_ways = 8;
};

struct Compact {
  static constexpr int waves = 8;
  static constexpr int marking_bytes = 64;
  static constexpr int batch = 1;
  static constexpr int skew = 0;
};

struct Count {
  static constexpr int teams = 1;
  static constexpr int batch = 64;
  static constexpr int counter_bytes = 16 << 10;  ///< Copies are made only within this much.
  static constexpr int copies = 4;  ///< An increment waits for the last one of its counter.
  static constexpr int elements_per_counter = 1;
  static constexpr int cached_bins = 2;  ///< Unused: all bins fit a sheet.
};

}  // namespace shapes

using Marks = std::uint64_t;
inline constexpr int mark_bits = 64;

ULPZERO_FN int count_marks(Marks marks) { return std::popcount(marks); }
ULPZERO_FN int lowest_mark(Marks marks) { return std::countr_zero(marks); }

/// By way of a byte for each element, in a loop that compilers vectorize. A multiplication then
/// gathers the low bits of eight bytes.
template <int batch, class Keep>
ULPZERO_FN void collect_marks(const Keep& keep, PerLane<Marks>& words) {
  static_assert(std::endian::native == std::endian::little);
  alignas(64) std::uint8_t flags[lane_count * mark_bits];
  for (int i = 0; i < lane_count * mark_bits; ++i) flags[i] = keep(i) ? 1 : 0;
  each_lane_in_turn([&](int lane) {
    Marks word = 0;
    for (int bit = 0; bit < mark_bits; bit += 8) {
      std::uint64_t eight;
      std::memcpy(&eight, flags + lane * mark_bits + bit, sizeof(eight));
      word |= eight * 0x0102040810204080U >> 56 << bit;
    }
    words[lane] = word;
  });
}

ULPZERO_FN std::uint32_t number_marks(const PerLane<Marks>& words, PerLane<std::uint32_t>& before,
                                      std::uint32_t earlier) {
  each_lane([&](int lane) {
    before[lane] = earlier;
    earlier += count_marks(words[lane]);
  });
  return earlier;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
