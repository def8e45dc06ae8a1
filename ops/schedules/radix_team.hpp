// A pass for a team of many threads. A tile is first put in order in scratch, so that what
// neighbouring lanes write is contiguous.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/radix_pass.hpp>
#include <ulpzero/ops/schedules/sort_lines.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Route, class Shape>
struct TeamPass : RadixPass<Route, Shape> {
  using Base = RadixPass<Route, Shape>;
  using Base::digit;
  using Base::ends;
  using Base::items;
  using Base::tile_size;
  using typename Base::Key;
  using typename Base::Place;
  using typename Base::Value;

  /// The start of a team's scratch.
  struct alignas(16) Header {
    Place next[radix];  ///< Where the chunk's next pair of each digit goes.
    /// From a place in the ordered tile to the place in the output. Before the chunk's first tile
    /// it holds the row's totals, which `next` does not yet include.
    Place skip[radix];
    std::uint64_t of_groups[max_team_groups];
  };

  static constexpr int counters_at = sizeof(Header);
  static constexpr int scratch_bytes(int groups) {
    return static_cast<int>(sizeof(Header)) +
           tile_size(groups) * static_cast<int>(sizeof(Key) + sizeof(Value)) + groups * radix * 2;
  }

  ULPZERO_KERNEL void count_digits(Team& team, std::uint32_t* counters) const {
    this->for_tiles(team, [&](Index first, int size) {
      each_busy(team, size, [&](int group) {
        PerLane<Key> keys[items];
        load_keys(keys, group, first, size);
        for_items(group, [&](int item, int lane, Seat seat) {
          if (seat.below(size)) count_in_scratch(&counters[digit(keys[item][lane])]);
        });
      });
    });
    team.barrier();
  }

  template <class Counts>
  ULPZERO_KERNEL void move_pairs(Team& team, const Counts& counts) const {
    const Staging staging(team);
    this->for_tiles(team, [&](Index first, int size) {
      PerGroup<Held> held;
      team.each([&](int group) { load_keys(held[group].keys, group, first, size); });
      const bool opens = first == this->begin;
      // Only now, so that this waits beside the tile's loads.
      share_out(team, opens ? radix : 0, [&](int d) {
        const Pair<Place, Place> count = counts(d);
        staging.header.skip[d] = count.first;
        staging.header.next[d] = count.second;
      });
      team.each([&](int group) {
        rank_keys(held[group], staging.counters + group * radix, is_busy(group, size));
        // Ranking has no registers to spare for the values, which arrive during the scan.
        load_values(held[group].values, group, first, size);
      });
      team.barrier();
      find_starts(team, staging, opens);
      each_busy(team, size, [&](int group) { stage_pairs(staging, held[group], group); });
      team.barrier();
      each_busy(team, size, [&](int group) { store_pairs(staging, group, size); });
    });
    team.barrier();
  }

 private:
  struct Staging {
    Header& header;
    Key* keys;
    Value* values;
    std::uint16_t* counters;  ///< Group by group, one for each digit.

    ULPZERO_KERNEL explicit Staging(const Team& team)
        : header(*reinterpret_cast<Header*>(team.scratch)),
          keys(reinterpret_cast<Key*>(&header + 1)),
          values(reinterpret_cast<Value*>(keys + tile_size(team.groups()))),
          counters(reinterpret_cast<std::uint16_t*>(values + tile_size(team.groups()))) {}
  };

  struct Held {
    PerLane<Key> keys[items];
    PerLane<Value> values[items];
    /// The digit in the upper half, and the rank among the group's pairs that have it in the lower.
    PerLane<int> ranks[items];
  };

  /// A pair's place in the tile. Were the terms added, a compiler would keep each sum in a register
  /// from tile to tile.
  struct Seat {
    int first;  ///< That of the lane's first pair.
    int further;

    [[nodiscard]] ULPZERO_KERNEL bool below(int size) const { return further < size - first; }
    template <class I>
    [[nodiscard]] ULPZERO_KERNEL I after(I start) const {
      return start + static_cast<I>(first) + static_cast<I>(further);
    }
  };

  /// Whether a group has any of a tile's `size` pairs.
  ULPZERO_KERNEL static bool is_busy(int group, int size) {
    return group * items * lane_count < size;
  }
  template <class F>
  ULPZERO_KERNEL static void each_busy(Team& team, int size, const F& f) {
    team.each([&](int group) {
      if (is_busy(group, size)) f(group);
    });
  }

  /// Calls f(item, lane, seat) for each pair of a group's, in the order of the input.
  template <class F>
  ULPZERO_KERNEL static void for_items(int group, const F& f) {
    ULPZERO_IN_REGISTERS
    for (int item = 0; item < items; ++item) {
      each_lane([&](int lane) {
        f(item, lane, Seat{group * items * lane_count + lane, item * lane_count});
      });
    }
  }

  /// A group's short share is filled up with keys that sort after all others, and are not written.
  ULPZERO_KERNEL void load_keys(PerLane<Key> (&keys)[items], int group, Index first,
                                int size) const {
    const Key last = this->route.order.last();
    for_items(group, [&](int item, int lane, Seat /*seat*/) { keys[item][lane] = last; });
    ends.read_keys([&](const auto& in) {
      for_items(group, [&](int item, int lane, Seat seat) {
        if (seat.below(size)) keys[item][lane] = in[seat.after(first)];
      });
    });
  }

  ULPZERO_KERNEL void load_values(PerLane<Value> (&values)[items], int group, Index first,
                                  int size) const {
    for_items(group, [&](int item, int lane, Seat /*seat*/) { values[item][lane] = 0; });
    ends.read_values([&](const auto& in) {
      for_items(group, [&](int item, int lane, Seat seat) {
        if (seat.below(size)) assign(values[item][lane], in[seat.after(first)]);
      });
    });
  }

  ULPZERO_KERNEL void rank_keys(Held& own, std::uint16_t* counters, bool busy) const {
    for (int d = 0; d < radix; d += lane_count)
      each_lane([&](int lane) { counters[d + lane] = 0; });
    sync_lanes();
    // Ranks that were left unset would be kept in registers from tile to tile.
    if (!busy)
      return for_items(0, [&](int item, int lane, Seat /*seat*/) { own.ranks[item][lane] = 0; });
    ULPZERO_IN_REGISTERS
    for (int item = 0; item < items; ++item) {
      PerLane<int> digits;
      each_lane([&](int lane) { digits[lane] = digit(own.keys[item][lane]); });
      rank_digits<digit_bits>(
          counters, [&](int lane) { return digits[lane]; },
          [&](int lane, int rank) { own.ranks[item][lane] = rank + (digits[lane] << 16); });
    }
  }

  /// Turns each group's count of each digit into where those pairs start in the ordered tile. One
  /// scan serves the tile's counts, in the low 16 bits, and above them the row's totals.
  ULPZERO_KERNEL static void find_starts(Team& team, const Staging& staging, bool opens) {
    Header& header = staging.header;
    const auto for_counters = [&](int d, const auto& f) {
      ULPZERO_IN_REGISTERS
      for (int group = 0; group < Shape::threads / lane_count; ++group) {
        if (group < team.groups()) f(staging.counters[group * radix + d]);
      }
    };
    scan_in_team(
        team, header.of_groups, radix,
        [&](int d) {
          std::uint32_t count = 0;
          for_counters(d, [&](std::uint16_t counter) { count += counter; });
          return (opens ? std::uint64_t{header.skip[d]} << 16 : 0) | count;
        },
        [&](int d, std::uint64_t before, std::uint64_t own) {
          auto start = static_cast<std::uint16_t>(before);
          const Place next = header.next[d] + static_cast<Place>(before >> 16);
          header.skip[d] = next - start;
          header.next[d] = next + static_cast<std::uint16_t>(own);
          for_counters(d, [&](std::uint16_t& counter) {
            const std::uint16_t count = counter;
            counter = start;
            start += count;
          });
        });
  }

  ULPZERO_KERNEL void stage_pairs(const Staging& staging, const Held& own, int group) const {
    for_items(group, [&](int item, int lane, Seat /*seat*/) {
      const int rank = own.ranks[item][lane];
      const int place = staging.counters[group * radix + (rank >> 16)] + (rank & 0xFFFF);
      staging.keys[place] = own.keys[item][lane];
      if (ends.has_values()) staging.values[place] = own.values[item][lane];
    });
  }

  ULPZERO_KERNEL void store_pairs(const Staging& staging, int group, int size) const {
    PerLane<Key> keys[items];
    PerLane<Place> places[items];
    for_items(group, [&](int item, int lane, Seat seat) {
      keys[item][lane] = staging.keys[seat.after(0)];
      places[item][lane] = seat.after(staging.header.skip[digit(keys[item][lane])]);
    });
    const auto store = [&](const auto& out, const auto& word) {
      for_items(group, [&](int item, int lane, Seat seat) {
        const auto bits = word(item, lane, seat);
        if (seat.below(size)) assign(out[static_cast<Index>(places[item][lane])], bits);
      });
    };
    ends.write_keys([&](const auto& out) {
      store(out, [&](int item, int lane, Seat /*seat*/) { return keys[item][lane]; });
    });
    ends.write_values([&](const auto& out) {
      store(out,
            [&](int /*item*/, int /*lane*/, Seat seat) { return staging.values[seat.after(0)]; });
    });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
