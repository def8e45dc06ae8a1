// Transposition in registers.
#pragma once

#include <utility>

#include <ulpzero/backends/cpu/team.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class C>
using Square = Simd<C>[lane_count];

/// Lanes of two registers: i < width names those of `low`.
template <int distance, bool upper, class C, int... i>
ULPZERO_FN Register<C> interleave(Register<C> low, Register<C> high,
                                  std::integer_sequence<int, i...> /*lanes*/) {
  constexpr int own = upper ? distance : 0;
#if __has_builtin(__builtin_shufflevector)
  return __builtin_shufflevector(
      low, high, (((i & ~distance) | own) + ((i & distance) != 0 ? sizeof...(i) : 0))...);
#else
  return Register<C>{((i & distance) != 0 ? high : low)[(i & ~distance) | own]...};
#endif
}

/// Swaps ever smaller parts of `lane_count` registers. What is not used afterwards costs nothing.
template <int distance = lane_count / 2, class C>
ULPZERO_FN void transpose(Simd<C>* square) {
  constexpr int width = Simd<C>::width;
  constexpr std::make_integer_sequence<int, width> lanes;
  ULPZERO_UNROLL
  for (int i = 0; i < lane_count; ++i) {
    if ((i & distance) != 0) continue;
    Simd<C>& low = square[i];
    Simd<C>& high = square[i + distance];
    if constexpr (distance == width) {
      std::swap(low.part[1], high.part[0]);
    } else {
      for (int p = 0; p < low.parts; ++p) {
        const Register<C> first = interleave<distance, false, C>(low.part[p], high.part[p], lanes);
        high.part[p] = interleave<distance, true, C>(low.part[p], high.part[p], lanes);
        low.part[p] = first;
      }
    }
  }
  if constexpr (distance > 1) transpose<distance / 2>(square);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
