// Each pass cuts the pairs into chunks, one for each task. The teams count their digits, a scan
// turns the counts into where each chunk's share of each digit goes, and the teams move their pairs
// there, a tile at a time. A tile is first put in order in scratch, so that what is written is
// contiguous.
#pragma once

#include <cstdint>

#include <ulpzero/backends/sorting.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int digit_bits = 8;
inline constexpr int radix = 1 << digit_bits;

/// One pass. `Key` is also the type of values and of positions.
template <class Key>
struct SortPass {
  using bounds = shapes::Sort<2 * sizeof(Key)>;
  static constexpr int items = bounds::items;

  Key* keys_in;
  Key* values_in;
  Key* keys_out;
  Key* values_out;
  Key* counts;  ///< Digit by digit, one for each chunk.
  Key* totals;  ///< One for each digit.
  Index count;
  Index chunk_size;
  int chunks;
  int shift;
  int bits;

  /// The start of a team's scratch; `Staging` follows it.
  struct Header {
    Key next[radix];  ///< Where the chunk's next pair of each digit goes.
    Key skip[radix];  ///< From a place in the ordered tile to the place in the output.
    Key of_groups[max_team_groups];
    std::uint16_t starts[radix];
  };

  struct Staging {
    Header& header;
    Key* keys;
    Key* values;
    std::uint16_t* counters;  ///< Group by group, one for each digit.

    ULPZERO_KERNEL explicit Staging(const Team& team)
        : header(*reinterpret_cast<Header*>(team.scratch)),
          keys(reinterpret_cast<Key*>(&header + 1)),
          values(keys + tile_size(team.groups())),
          counters(reinterpret_cast<std::uint16_t*>(values + tile_size(team.groups()))) {}
  };

  ULPZERO_FN static constexpr int tile_size(int groups) { return groups * lane_count * items; }
  static constexpr int staging_bytes(int groups) {
    return static_cast<int>(sizeof(Header)) +
           tile_size(groups) * 2 * static_cast<int>(sizeof(Key)) + groups * radix * 2;
  }

  [[nodiscard]] ULPZERO_KERNEL int digit(Key key) const {
    return static_cast<int>(key >> shift) & ((1 << bits) - 1);
  }

  /// Calls f(first, size) for each tile of a chunk.
  template <class F>
  ULPZERO_KERNEL void for_tiles(const Team& team, Index chunk, const F& f) const {
    const Index end = lesser((chunk + 1) * chunk_size, count);
    const int size = tile_size(team.groups());
    for (Index first = chunk * chunk_size; first < end; first += size) {
      f(first, static_cast<int>(lesser<Index>(end - first, size)));
    }
  }

  /// Calls f(item, lane, place in the tile) for each pair of a group's, in the order of the input.
  template <class F>
  ULPZERO_KERNEL static void for_items(int group, const F& f) {
    ULPZERO_IN_REGISTERS
    for (int item = 0; item < items; ++item) {
      each_lane([&](int lane) { f(item, lane, (group * items + item) * lane_count + lane); });
    }
  }

  ULPZERO_KERNEL void count_digits(Team& team, Index chunk) const {
    auto* const counters = reinterpret_cast<std::uint32_t*>(team.scratch);
    share_out(team, radix, [&](int d) { counters[d] = 0; });
    team.barrier();
    for_tiles(team, chunk, [&](Index first, int size) {
      team.each([&](int group) {
        PerLane<Key> keys[items];
        for_items(group, [&](int item, int lane, int i) {
          keys[item][lane] = i < size ? keys_in[first + i] : 0;
        });
        for_items(group, [&](int item, int lane, int i) {
          if (i < size) count_in_scratch(&counters[digit(keys[item][lane])]);
        });
      });
    });
    team.barrier();
    share_out(team, radix, [&](int d) { counts[Index{d} * chunks + chunk] = counters[d]; });
    team.barrier();
  }

  ULPZERO_KERNEL void scan_digit(Team& team, Index d) const {
    Key* const row = counts + d * chunks;
    scan_in_team(
        team, reinterpret_cast<Key*>(team.scratch), chunks, [&](int chunk) { return row[chunk]; },
        [&](int chunk, Key before, Key own) {
          row[chunk] = before;
          if (chunk + 1 == chunks) totals[d] = before + own;
        });
  }

  /// With `alone` there is one chunk, whose counts are the totals and were not scanned.
  template <bool alone>
  ULPZERO_KERNEL void move_pairs(Team& team, Index chunk) const {
    const Staging staging(team);
    Header& header = staging.header;
    for_tiles(team, chunk, [&](Index first, int size) {
      PerGroup<Held> held;
      team.each([&](int group) { load_pairs(held[group], group, first, size); });
      if (first == chunk * chunk_size) {  // Only now, so that this waits beside the tile's loads.
        share_out(team, radix, [&](int d) {
          header.skip[d] = alone ? counts[d] : totals[d];
          header.next[d] = alone ? 0 : counts[Index{d} * chunks + chunk];
        });
        team.barrier();
        scan_in_team(
            team, header.of_groups, radix, [&](int d) { return header.skip[d]; },
            [&](int d, Key before, Key /*own*/) { header.next[d] += before; });
      }
      move_tile(team, staging, held, size);
    });
    team.barrier();
  }

 private:
  struct Held {
    PerLane<Key> keys[items];
    PerLane<Key> values[items];
    PerLane<int> ranks[items];  ///< Among the group's pairs of the same digit.
  };

  /// A short tile is filled up with keys that sort after all others, and are not written.
  ULPZERO_KERNEL void load_pairs(Held& own, int group, Index first, int size) const {
    for_items(group, [&](int item, int lane, int i) {
      own.keys[item][lane] = i < size ? keys_in[first + i] : ~Key{0};
      own.values[item][lane] = i < size ? values_in[first + i] : 0;
    });
  }

  ULPZERO_KERNEL void move_tile(Team& team, const Staging& staging, PerGroup<Held>& held,
                                int size) const {
    Header& header = staging.header;
    team.each([&](int group) {
      Held& own = held[group];
      std::uint16_t* const counters = staging.counters + group * radix;
      for (int d = 0; d < radix; d += lane_count)
        each_lane([&](int lane) { counters[d + lane] = 0; });
      sync_lanes();
      ULPZERO_IN_REGISTERS
      for (int item = 0; item < items; ++item) {
        rank_digits<digit_bits>(
            counters, [&](int lane) { return digit(own.keys[item][lane]); },
            [&](int lane, int rank) { own.ranks[item][lane] = rank; });
      }
    });
    team.barrier();

    share_out(team, radix, [&](int d) {
      int before = 0;
      for (int group = 0; group < team.groups(); ++group) {
        std::uint16_t& counter = staging.counters[group * radix + d];
        const int own = counter;
        counter = static_cast<std::uint16_t>(before);
        before += own;
      }
      header.starts[d] = static_cast<std::uint16_t>(before);
    });
    team.barrier();

    scan_in_team(
        team, header.of_groups, radix, [&](int d) { return header.starts[d]; },
        [&](int d, Key before, Key own) {
          header.starts[d] = static_cast<std::uint16_t>(before);
          header.skip[d] = header.next[d] - before;
          header.next[d] += own;
        });

    team.each([&](int group) {
      const Held& own = held[group];
      for_items(group, [&](int item, int lane, int /*i*/) {
        const int d = digit(own.keys[item][lane]);
        const int place =
            header.starts[d] + staging.counters[group * radix + d] + own.ranks[item][lane];
        staging.keys[place] = own.keys[item][lane];
        staging.values[place] = own.values[item][lane];
      });
    });
    team.barrier();

    team.each([&](int group) {
      for_items(group, [&](int /*item*/, int /*lane*/, int i) {
        if (i >= size) return;
        const Key key = staging.keys[i];
        const Key place = header.skip[digit(key)] + static_cast<Key>(i);
        keys_out[place] = key;
        values_out[place] = staging.values[i];
      });
    });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
