// The collectives of gpu/collectives.hpp. One thread runs the lanes in order, so they are loops.
#pragma once

#include <utility>

#include <ulpzero/backends/cpu/team.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class T>
ULPZERO_FN void exclusive_sum(PerLane<T>& values) {
  T sum = 0;
  each_lane([&](int lane) { sum += std::exchange(values[lane], sum); });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
