// One pass of the radix sort over one chunk of a row: its teams count the chunk's digits and, once
// told where its share of each digit goes, move its pairs there.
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
template <class Route>
struct RadixPass {
  using Key = typename Route::Key;
  using Value = typename Route::Value;
  using Place = typename Route::Place;
  using bounds = shapes::Sort<sizeof(Key) + sizeof(Value)>;
  static constexpr int items = bounds::items;

  const Route& route;
  typename Route::Ends ends;
  Index begin;
  Index end;
  int shift;
  int bits;

  /// The start of a team's scratch.
  struct alignas(16) Header {
    Place next[radix];  ///< Where the chunk's next pair of each digit goes.
    Place skip[radix];  ///< From a place in the ordered tile to the place in the output.
    Place of_groups[max_team_groups];
    std::uint16_t starts[radix];
  };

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

  /// Sets `next`. counts(d) gives the pairs with digit d in the row, and in its earlier chunks.
  template <class Counts>
  ULPZERO_KERNEL static void find_starts(Team& team, Header& header, const Counts& counts) {
    share_out(team, radix, [&](int d) {
      const Pair<Place, Place> count = counts(d);
      header.skip[d] = count.first;
      header.next[d] = count.second;
    });
    team.barrier();
    scan_in_team(
        team, header.of_groups, radix, [&](int d) { return header.skip[d]; },
        [&](int d, Place before, Place /*own*/) { header.next[d] += before; });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
