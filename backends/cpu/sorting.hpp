// The sizes and collectives of sorts on the CPU.
#pragma once

#include <cstdint>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int pair_bytes>
struct Sort {
  static constexpr int items = (16 << 10) / pair_bytes / lane_count;
};

}  // namespace shapes

template <int bits, class Digit, class Ranked>
ULPZERO_FN void rank_digits(std::uint16_t* counters, const Digit& digit, const Ranked& ranked) {
  each_lane([&](int lane) { ranked(lane, counters[digit(lane)]++); });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
