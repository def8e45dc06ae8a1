// What the lanes of one group do together, on a GPU, real or emulated.
#pragma once

#include <type_traits>

#include <ulpzero/backends/tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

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
