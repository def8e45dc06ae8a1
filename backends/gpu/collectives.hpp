// What the lanes of one group do together, on a GPU, real or emulated.
#pragma once

#include <cstdint>

#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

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

template <int distance, class L>
ULPZERO_KERNEL void add_lower_lanes(L& before, const L& total) {
  if constexpr (distance < lane_count) {
    const L other = shuffle_xor<distance>(total);
    before = select_by_lane<distance>(before + other, before);
    add_lower_lanes<2 * distance>(before, total + other);
  }
}

/// Replaces each lane's integer by the sum of those in the lanes below it.
template <class Values>
ULPZERO_KERNEL void exclusive_sum(Values& values) {
  using L = ScalarLanes<std::decay_t<decltype(values[0])>>;
  L own(0);
  each_lane([&](int lane) { set_lane(own, lane, values[lane]); });
  L before(0);
  add_lower_lanes<1>(before, own);
  each_lane([&](int lane) { values[lane] = lane_of(before, lane); });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
