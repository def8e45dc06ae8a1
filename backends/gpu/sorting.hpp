// The sizes and collectives of sorts on a GPU, real or emulated.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int threads_, int teams_, int items_>
struct SortTile {
  static constexpr int threads = threads_;
  static constexpr int teams = teams_;
  static constexpr int items = items_;  ///< For each lane.
};

template <int pair_bytes>
struct Sort {
  /// What a tile costs besides its pairs is spread over many for each lane.
  using Move = SortTile<256, 3, 128 / pair_bytes>;
  /// Counting only reads, so it wants all the teams that fit.
  using Count = SortTile<256, 8, 64 / pair_bytes>;
  /// A team that sorts a row by itself is often the only one.
  using Alone = SortTile<512, 2, 64 / pair_bytes>;
  using Scan = SortTile<512, 2, 1>;
  static constexpr int count_teams = 2 * Count::teams;  ///< For each unit.
  /// In a batch of rows of up to so many runs, one lane scans the counts of a digit.
  static constexpr int lane_scan = 256;
};

/// Of the sort of rows that fit a team's scratch.
struct Network {
  static constexpr int slots = 1024 / lane_count;  ///< The words that a lane holds at a time.
  static constexpr int tile = 4096;                ///< Elements of short rows that a team takes.
  static constexpr int longest = 4096;             ///< Longer rows go to the radix sort.
  /// Whether a lane's words lie together in scratch, padded to spread the lanes over the banks.
  static constexpr bool skewed = true;
  /// The loads that a lane has in flight. Its square is at most twice `slots`.
  static constexpr int batch = slots / 4;
  using Memo = std::uint16_t;  ///< Holds a position in scratch.
  /// Scratch has room for only half a tile of 8-byte keys, but a unit for more such teams.
  template <int key_bytes>
  using Teams = SortTile<(key_bytes == 8 ? 2 : 4) * lane_count, (key_bytes == 8 ? 7 : 5), slots>;
};

/// Long rows whose elements are more than `stride` apart are copied to dense ones and back, if they
/// have so many `elements` in all.
struct Transposed {
  static constexpr Index stride = 1;
  static constexpr Index elements = 1 << 19;
};

}  // namespace shapes

/// Runs f(thread, threads) as each thread of the team, for work that needs no collectives.
template <class F>
ULPZERO_KERNEL void each_thread(Team& team, const F& f) {
  team.each([&](int group) {
    each_lane([&](int lane) { f(group * lane_count + lane, team.groups() * lane_count); });
  });
}

// Between lanes and scratch. Lane i has element i * pitch, or element at[i].

ULPZERO_KERNEL Lanes<std::uint32_t> read_lanes(const std::uint32_t* from, int pitch) {
  Lanes<std::uint32_t> lanes(0);
  each_lane([&](int lane) { set_lane(lanes, lane, from[lane * pitch]); });
  return lanes;
}

template <class T>
ULPZERO_KERNEL void write_lanes(T* to, int pitch, const Lanes<std::uint32_t>& lanes) {
  each_lane([&](int lane) { to[lane * pitch] = static_cast<T>(lane_of(lanes, lane)); });
}

template <class T>
ULPZERO_KERNEL Lanes<Word<T>> pick_lanes(const T* from, const Lanes<std::uint32_t>& at) {
  Lanes<Word<T>> lanes(0);
  each_lane([&](int lane) { set_lane(lanes, lane, from[lane_of(at, lane)]); });
  return lanes;
}

ULPZERO_KERNEL Lanes<std::uint32_t> smaller(const Lanes<std::uint32_t>& a,
                                            const Lanes<std::uint32_t>& b) {
  return select(a < b, a, b);
}

#if ULPZERO_BACKEND_CUDA

/// Leaves in each lane's `peers` those whose digit agrees with its own in one bit.
template <class Digit>
ULPZERO_KERNEL void keep_agreeing(PerLane<Ballot>& peers, const Digit& digit, int bit) {
  // Written in C++ this takes seven instructions and not four, as the bit is tested twice.
  Ballot same;
  asm volatile(
      "{ .reg .pred one; and.b32 %0, %1, %2; setp.ne.u32 one, %0, 0;"
      "  vote.sync.ballot.b32 %0, one, 0xffffffff; @!one not.b32 %0, %0; }"
      : "=r"(same)
      : "r"(digit(lane_numbers())), "r"(1 << bit));
  peers[lane_numbers()] &= same;
}

#else

template <class Digit>
ULPZERO_KERNEL void keep_agreeing(PerLane<Ballot>& peers, const Digit& digit, int bit) {
  const auto has_bit = [&](int lane) { return (digit(lane) & (1 << bit)) != 0; };
  const Ballot ones = ballot(has_bit);
  each_lane([&](int lane) { peers[lane] &= has_bit(lane) ? ones : ~ones; });
}

#endif

/// As if the lanes, in order, each did `ranked(lane, counters[digit(lane)]++)`. The counters are in
/// scratch that only this group uses, and a digit has at most `bits` bits.
template <int bits, class Digit, class Ranked>
ULPZERO_KERNEL void rank_digits(std::uint16_t* counters, const Digit& digit, const Ranked& ranked) {
  PerLane<Ballot> peers;  // The lanes with the same digit.
  each_lane([&](int lane) { peers[lane] = ~Ballot{0} >> (8 * sizeof(Ballot) - lane_count); });
  ULPZERO_UNROLL
  for (int bit = 0; bit < bits; ++bit) keep_agreeing(peers, digit, bit);

  PerLane<int> rank;
  each_lane([&](int lane) {
    rank[lane] = counters[digit(lane)] + count_bits(peers[lane] & ((Ballot{1} << lane) - 1));
    ranked(lane, rank[lane]);
  });
  sync_lanes();
  each_lane([&](int lane) {
    if ((peers[lane] >> lane) == 1)
      counters[digit(lane)] = static_cast<std::uint16_t>(rank[lane] + 1);
  });
  sync_lanes();
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
