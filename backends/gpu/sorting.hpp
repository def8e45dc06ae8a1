// The sizes and collectives of sorts on a GPU, real or emulated.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int pair_bytes>
struct Sort {
  static constexpr int threads = 512;
  static constexpr int teams = 2;
  static constexpr int items = 64 / pair_bytes;  ///< For each lane.
};

}  // namespace shapes

/// As if the lanes, in order, each did `ranked(lane, counters[digit(lane)]++)`. The counters are in
/// scratch that only this group uses, and a digit has at most `bits` bits.
template <int bits, class Digit, class Ranked>
ULPZERO_KERNEL void rank_digits(std::uint16_t* counters, const Digit& digit, const Ranked& ranked) {
  PerLane<Ballot> peers;  // The lanes with the same digit.
  each_lane([&](int lane) { peers[lane] = ~Ballot{0} >> (8 * sizeof(Ballot) - lane_count); });
  ULPZERO_UNROLL
  for (int bit = 0; bit < bits; ++bit) {
    const auto has_bit = [&](int lane) { return (digit(lane) & (1 << bit)) != 0; };
    const Ballot ones = ballot(has_bit);
    each_lane([&](int lane) { peers[lane] &= has_bit(lane) ? ones : ~ones; });
  }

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
