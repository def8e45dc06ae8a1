// The sizes and collectives of searches, compactions and counts on a GPU, real or emulated.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

struct Search {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int ways = 4;       ///< Searches that each lane runs at once.
  static constexpr int wide_ways = 2;  ///< The same in rows that span 2^31 elements or more.
};

struct Compact {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int waves = 2;  ///< Chunks for each group in flight. One team scans them all.
  static constexpr int marking_bytes = 64;  ///< That a lane has in flight while it marks.
  static constexpr int batch = 4;           ///< Kept elements that it has in flight.
  static constexpr int skew = 2;  ///< Gaps after each word's worth of a list, to spread its banks.
};

struct Count {
  static constexpr int threads = 512;
  static constexpr int teams = 2;
  static constexpr int batch = 8;                 ///< Elements that a lane has in flight.
  static constexpr int counter_bytes = 32 << 10;  ///< Of a team's own counters, at most.
  static constexpr int copies = 32;               ///< Of each of those, at most: one to a bank.
  static constexpr int elements_per_counter = 1;  ///< Fewer do not repay clearing and adding it.
  static constexpr int cached_bins = 2048;        ///< If not all fit; a power of two.
};

}  // namespace shapes

using Marks = std::uint32_t;
inline constexpr int mark_bits = 32;

ULPZERO_KERNEL int count_marks(Marks marks) { return count_bits(marks); }
ULPZERO_KERNEL int lowest_mark(Marks marks) { return count_trailing_zeros(marks); }

/// Transposes the square of bits that each 32 lanes hold, by swapping ever smaller quarters.
template <int distance = mark_bits / 2>
ULPZERO_KERNEL Lanes<Marks> transpose_marks(const Lanes<Marks>& own) {
  if constexpr (distance == 0) {
    return own;
  } else {
    constexpr Marks low = ~Marks{0} / ((Marks{1} << distance) + 1);
    const Lanes<Marks> other = shuffle_xor<distance>(own);
    const Lanes<Marks> stays = select_by_lane<distance>(Lanes<Marks>(~low), Lanes<Marks>(low));
    const Lanes<Marks> comes = select_by_lane<distance>(other >> distance, other << distance);
    return transpose_marks<distance / 2>((own & stays) | (comes & ~stays));
  }
}

/// Neighbouring lanes read neighbouring elements. One transposition costs a quarter of what a
/// ballot for each word would.
template <int batch, class Keep>
ULPZERO_KERNEL void collect_marks(const Keep& keep, PerLane<Marks>& words) {
  Lanes<Marks> columns(0);
  each_lane([&](int lane) {
    const int first = (lane & -mark_bits) * mark_bits + (lane & (mark_bits - 1));
    Marks column = 0;
    ULPZERO_KEEP_LOOP
    for (int row = 0; row < mark_bits; row += batch) {
      Marks some = 0;
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) some |= Marks{keep(first + (row + i) * mark_bits)} << i;
      column |= some << row;
    }
    set_lane(columns, lane, column);
  });
  const Lanes<Marks> rows = transpose_marks(columns);
  each_lane([&](int lane) { words[lane] = lane_of(rows, lane); });
}

template <int distance = 1>
ULPZERO_KERNEL Lanes<std::uint32_t> total_of_lanes(const Lanes<std::uint32_t>& own) {
  if constexpr (distance == lane_count) {
    return own;
  } else {
    return total_of_lanes<2 * distance>(own + shuffle_xor<distance>(own));
  }
}

ULPZERO_KERNEL std::uint32_t number_marks(const PerLane<Marks>& words,
                                          PerLane<std::uint32_t>& before, std::uint32_t earlier) {
  Lanes<std::uint32_t> own(0);
  each_lane([&](int lane) { set_lane(own, lane, count_marks(words[lane])); });
  Lanes<std::uint32_t> lower(earlier);
  add_lower_lanes<1>(lower, own);
  each_lane([&](int lane) { before[lane] = lane_of(lower, lane); });
  return earlier + lane_of(total_of_lanes(own), 0);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
