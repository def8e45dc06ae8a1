// A pass for a team of many threads. A tile is first put in order in scratch, so that what
// neighbouring lanes write is contiguous.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/radix_pass.hpp>
#include <ulpzero/ops/schedules/sort_lines.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Route>
struct TeamPass : RadixPass<Route> {
  using Base = RadixPass<Route>;
  using Base::digit;
  using Base::ends;
  using Base::items;
  using Base::tile_size;
  using typename Base::Header;
  using typename Base::Key;
  using typename Base::Place;
  using typename Base::Value;

  static constexpr int scratch_bytes(int groups) {
    return static_cast<int>(sizeof(Header)) +
           tile_size(groups) * static_cast<int>(sizeof(Key) + sizeof(Value)) + groups * radix * 2;
  }

  /// Into `counters`, which are in scratch. Ends with a barrier.
  ULPZERO_KERNEL void count_digits(Team& team, std::uint32_t* counters) const {
    share_out(team, radix, [&](int d) { counters[d] = 0; });
    team.barrier();
    this->for_tiles(team, [&](Index first, int size) {
      team.each([&](int group) {
        PerLane<Key> keys[items];
        load_keys(keys, group, first, size);
        for_items(group, [&](int item, int lane, int i) {
          if (i < size) count_in_scratch(&counters[digit(keys[item][lane])]);
        });
      });
    });
    team.barrier();
  }

  /// Scratch past the header is left alone until `counts` has been read.
  template <class Counts>
  ULPZERO_KERNEL void move_pairs(Team& team, const Counts& counts) const {
    const Staging staging(team);
    this->for_tiles(team, [&](Index first, int size) {
      PerGroup<Held> held;
      team.each([&](int group) { load_pairs(held[group], group, first, size); });
      // Only now, so that this waits beside the tile's loads.
      if (first == this->begin) Base::find_starts(team, staging.header, counts);
      order_tile(team, staging, held);
      team.each([&](int group) { store_pairs(staging, group, size); });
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

  /// Calls f(item, lane, place in the tile) for each pair of a group's, in the order of the input.
  template <class F>
  ULPZERO_KERNEL static void for_items(int group, const F& f) {
    ULPZERO_IN_REGISTERS
    for (int item = 0; item < items; ++item) {
      each_lane([&](int lane) { f(item, lane, (group * items + item) * lane_count + lane); });
    }
  }

  /// A short tile is filled up with keys that sort after all others, and are not written.
  ULPZERO_KERNEL void load_keys(PerLane<Key> (&keys)[items], int group, Index first,
                                int size) const {
    const Key last = this->route.order.last();
    for_items(group, [&](int item, int lane, int /*i*/) { keys[item][lane] = last; });
    ends.read_keys([&](const auto& in) {
      for_items(group, [&](int item, int lane, int i) {
        if (i < size) keys[item][lane] = in[first + i];
      });
    });
  }

  ULPZERO_KERNEL void load_pairs(Held& own, int group, Index first, int size) const {
    load_keys(own.keys, group, first, size);
    for_items(group, [&](int item, int lane, int /*i*/) { own.values[item][lane] = 0; });
    ends.read_values([&](const auto& in) {
      for_items(group, [&](int item, int lane, int i) {
        if (i < size) assign(own.values[item][lane], in[first + i]);
      });
    });
  }

  ULPZERO_KERNEL void order_tile(Team& team, const Staging& staging, PerGroup<Held>& held) const {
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
            [&](int lane, int rank) {
              own.ranks[item][lane] = rank + (digit(own.keys[item][lane]) << 16);
            });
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
        [&](int d, Place before, Place own) {
          header.starts[d] = static_cast<std::uint16_t>(before);
          header.skip[d] = header.next[d] - before;
          header.next[d] += own;
        });

    team.each([&](int group) {
      const Held& own = held[group];
      for_items(group, [&](int item, int lane, int /*i*/) {
        const int d = own.ranks[item][lane] >> 16;
        const int place = header.starts[d] + staging.counters[group * radix + d] +
                          (own.ranks[item][lane] & 0xFFFF);
        staging.keys[place] = own.keys[item][lane];
        if (ends.has_values()) staging.values[place] = own.values[item][lane];
      });
    });
    team.barrier();
  }

  ULPZERO_KERNEL void store_pairs(const Staging& staging, int group, int size) const {
    PerLane<Key> keys[items];
    PerLane<Place> places[items];
    for_items(group, [&](int item, int lane, int i) {
      keys[item][lane] = staging.keys[i];
      places[item][lane] = staging.header.skip[digit(keys[item][lane])] + static_cast<Place>(i);
    });
    const auto store = [&](const auto& out, const auto& word) {
      for_items(group, [&](int item, int lane, int i) {
        const auto bits = word(item, lane, i);
        if (i < size) assign(out[static_cast<Index>(places[item][lane])], bits);
      });
    };
    ends.write_keys([&](const auto& out) {
      store(out, [&](int item, int lane, int /*i*/) { return keys[item][lane]; });
    });
    ends.write_values([&](const auto& out) {
      store(out, [&](int /*item*/, int /*lane*/, int i) { return staging.values[i]; });
    });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
