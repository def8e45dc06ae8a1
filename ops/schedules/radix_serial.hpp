// A pass for a team that is one thread. It takes the pairs in order, so each goes straight to the
// next place of its digit, and the caches gather the writes. Each step is a loop of its own over a
// tile, so that those which can use SIMD do.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/radix_pass.hpp>
#include <ulpzero/ops/schedules/sort_lines.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Route>
struct SerialPass : RadixPass<Route> {
  using Base = RadixPass<Route>;
  using Base::ends;
  using typename Base::Header;
  using typename Base::Key;
  using typename Base::Place;
  using typename Base::Value;

  static constexpr int scratch_bytes(int /*groups*/) { return sizeof(Header) + radix * 4; }

  ULPZERO_KERNEL void count_digits(Team& team, std::uint32_t* counters) const {
    // Neighbours count in different tables, so that equal digits do not wait for each other.
    constexpr int ways = 4;
    std::uint32_t tables[ways][radix + 4] = {};
    this->for_tiles(team, [&](Index first, int size) {
      Key keys[tile];
      Place digits[tile];
      if (load_keys(keys, digits, first, size)) {
        tables[0][digits[0]] += static_cast<std::uint32_t>(size);
        return;
      }
      int i = 0;
      for (; i + ways <= size; i += ways) {
        for (int way = 0; way < ways; ++way) ++tables[way][digits[i + way]];
      }
      for (; i < size; ++i) ++tables[0][digits[i]];
    });
    for (int d = 0; d < radix; ++d) {
      counters[d] = 0;
      for (const auto& table : tables) counters[d] += table[d];
    }
  }

  template <class Counts>
  ULPZERO_KERNEL void move_pairs(Team& team, const Counts& counts) const {
    Header& header = *reinterpret_cast<Header*>(team.scratch);
    Base::find_starts(team, header, counts);
    this->for_tiles(team, [&](Index first, int size) {
      Key keys[tile];
      Place places[tile];
      if (load_keys(keys, places, first, size)) {
        const Place start = header.next[places[0]];
        header.next[places[0]] += static_cast<Place>(size);
        for (int i = 0; i < size; ++i) places[i] = start + static_cast<Place>(i);
      } else {
        ULPZERO_UNROLL
        for (int i = 0; i < size; ++i) places[i] = header.next[places[i]]++;
      }
      ends.write_keys([&](auto out) { scatter(out, places, keys, size); });
      Value values[tile];
      ends.read_values([&](auto in) {
        for (int i = 0; i < size; ++i) assign(values[i], in[first + i]);
      });
      ends.write_values([&](auto out) { scatter(out, places, values, size); });
    });
  }

 private:
  static constexpr int tile = Base::tile_size(1);

  /// Returns whether the digits are all the same.
  ULPZERO_KERNEL bool load_keys(Key* keys, Place* digits, Index first, int size) const {
    ends.read_keys([&](auto in) {
      for (int i = 0; i < size; ++i) keys[i] = in[first + i];
    });
    const auto leading = static_cast<Place>(this->digit(keys[0]));
    Place differences = 0;
    for (int i = 0; i < size; ++i) {
      digits[i] = static_cast<Place>(this->digit(keys[i]));
      differences |= digits[i] ^ leading;
    }
    return differences == 0;
  }

  template <class Out, class T>
  ULPZERO_KERNEL static void scatter(Out out, const Place* places, const T* words, int size) {
    for (int i = 0; i < size; ++i) assign(out[static_cast<Index>(places[i])], words[i]);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
