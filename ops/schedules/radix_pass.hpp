// One pass of the radix sort over one chunk of a row: its teams count the chunk's digits and, once
// told where its share of each digit goes, move its pairs there. Each form of a pass has:
//
//   count_digits(team, counters)  Adds to counters in scratch, and ends with a barrier.
//   move_pairs(team, counts)      counts(d) gives the pairs with digit d in the row, and in its
//                                 earlier chunks. It may read scratch from `counters_at` on.
//
// A Route says what is sorted. It has the types `Key`, `Value` and `Place`; `order`, which maps a
// key to the bits that count; and `ends(pass, row, slot)`, whose `read_keys(f)`, `read_values(f)`,
// `write_keys(f)` and `write_values(f)` call f with something to index, if there is work to do.
#pragma once

#include <cstdint>

#include <ulpzero/backends/sorting.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int digit_bits = 8;
inline constexpr int radix = 1 << digit_bits;

/// What the two forms of a pass share.
template <class Route, class Shape>
struct RadixPass {
  using Key = typename Route::Key;
  using Value = typename Route::Value;
  using Place = typename Route::Place;
  static constexpr int items = Shape::items;

  const Route& route;
  typename Route::Ends ends;
  Index begin;
  Index end;
  int shift;
  int bits;

  ULPZERO_FN static constexpr int tile_size(int groups) { return groups * lane_count * items; }

  [[nodiscard]] ULPZERO_KERNEL int digit(Key key) const {
    return static_cast<int>(route.order(key) >> shift) & ((1 << bits) - 1);
  }

  /// Calls f(first, size) for each tile of the chunk.
  template <class F>
  ULPZERO_KERNEL void for_tiles(const Team& team, const F& f) const {
    const int size = tile_size(team.groups());
    for (Index first = begin; first < end; first += size) {
      f(first, static_cast<int>(lesser<Index>(end - first, size)));
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
