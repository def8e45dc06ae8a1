// A pass for a team that is one thread. It takes the pairs in order, so each goes straight to the
// next place of its digit, and the caches gather the writes. Each step is a loop of its own over a
// tile, so that those which can use SIMD do.
#pragma once

#include <cstdint>
#include <utility>

#include <ulpzero/ops/schedules/radix_pass.hpp>
#include <ulpzero/ops/schedules/sort_lines.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Route, class Shape>
struct SerialPass : RadixPass<Route, Shape> {
  using Base = RadixPass<Route, Shape>;
  using Base::ends;
  using typename Base::Key;
  using typename Base::Place;
  using typename Base::Value;

  static constexpr int counters_at = 0;
  static constexpr int scratch_bytes(int /*groups*/) { return radix * 4; }

  ULPZERO_KERNEL void count_digits(Team& team, std::uint32_t* counters) const {
    // Neighbours count in different tables, so that equal digits do not wait for each other.
    std::uint32_t tables[ways][radix + 4] = {};
    this->for_tiles(team, [&](Index first, int size) {
      Key keys[tile];
      Place digits[tile];
      load_keys(keys, digits, first, size);
      for_each(size, [&](int i, int way) { ++tables[way][digits[i]]; });
    });
    for (int d = 0; d < radix; ++d) {
      for (const auto& table : tables) counters[d] += table[d];
    }
  }

  template <class Counts>
  ULPZERO_KERNEL void move_pairs(Team& team, const Counts& counts) const {
    Place next[radix];
    Place before = 0;
    for (int d = 0; d < radix; ++d) {
      const Pair<Place, Place> count = counts(d);
      next[d] = before + count.second;
      before += count.first;
    }
    this->for_tiles(team, [&](Index first, int size) {
      Key keys[tile];
      Place places[tile];
      load_keys(keys, places, first, size);
      find_places(next, places, size);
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
  static_assert(tile % radix == 0 && tile > radix);
  static constexpr int ways = 4;  ///< The steps of a scalar loop that are spelled out.

  /// Calls f(i, some way) for each i below `count`, with neighbours in different ways.
  template <class F>
  ULPZERO_KERNEL static void for_each(int count, const F& f) {
    int i = 0;
    for (; i + ways <= count; i += ways) {
      for (int way = 0; way < ways; ++way) f(i + way, way);
    }
    ULPZERO_KEEP_LOOP
    for (; i < count; ++i) f(i, 0);
  }

  ULPZERO_KERNEL void load_keys(Key* keys, Place* digits, Index first, int size) const {
    ends.read_keys([&](auto in) {
      for (int i = 0; i < size; ++i) keys[i] = in[first + i];
    });
    for (int i = 0; i < size; ++i) digits[i] = static_cast<Place>(this->digit(keys[i]));
  }

  /// Replaces each digit by its place. A block of equal ones would wait for one counter in turn.
  ULPZERO_KERNEL static void find_places(Place* next, Place* digits, int size) {
    constexpr int block = 32;
    for (; size >= block; size -= block, digits += block) {
      Place differences = 0;
      ULPZERO_KEEP_LOOP
      for (int i = 0; i < block; ++i) differences |= digits[i] ^ digits[0];
      if (differences == 0) {
        const Place start = std::exchange(next[digits[0]], next[digits[0]] + block);
        for (int i = 0; i < block; ++i) digits[i] = start + static_cast<Place>(i);
      } else {
        for_each(block, [&](int i, int /*way*/) { digits[i] = next[digits[i]]++; });
      }
    }
    for (int i = 0; i < size; ++i) digits[i] = next[digits[i]]++;
  }

  template <class Out, class T>
  ULPZERO_KERNEL static void scatter(Out out, const Place* places, const T* words, int size) {
    const auto put = [&](int i) { assign(out[static_cast<Index>(places[i])], words[i]); };
    // Keys that count up take the digits in turn. Their places are a power of two apart, and would
    // evict each other from the cache, so they are written a digit at a time.
    const bool cycles = size == tile && places[radix] - places[0] < radix / 16;
    if (!cycles) return for_each(size, [&](int i, int /*way*/) { put(i); });
    ULPZERO_KEEP_LOOP
    for (int first = 0; first < radix; ++first) {
      for (int i = 0; i < tile; i += radix) put(first + i);
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
