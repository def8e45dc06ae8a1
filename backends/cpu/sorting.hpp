// The sizes and collectives of sorts on the CPU.
#pragma once

#include <cstdint>
#include <utility>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int pair_bytes>
struct Sort {
  static constexpr int items = (16 << 10) / pair_bytes / lane_count;
  static constexpr int lane_scan = 0;
};

struct Network {
  static constexpr int threads = lane_count;
  static constexpr int slots = 8;
  static constexpr int tile = 1024;
  static constexpr int longest = 2048;
  static constexpr int skew = 0;
  static constexpr int batch = 1;
  static constexpr int run = 8;
};

}  // namespace shapes

template <class F>
ULPZERO_FN void each_thread(Team& /*team*/, const F& f) {
  f(0, 1);
}

template <class T>
ULPZERO_FN Simd<Word<T>> read_lanes(const T* from) {
  return load_lanes(from);
}

template <class T>
ULPZERO_FN void write_lanes(T* to, const Simd<Word<T>>& lanes) {
  store_lanes(to, lanes);
}

template <class T, int... i>
ULPZERO_FN Simd<Word<T>> pick_parts(const T* from, const Register<std::uint32_t>& at,
                                    std::integer_sequence<int, i...> /*part*/) {
  Simd<Word<T>> lanes;
  for (int p = 0; p < lanes.parts; ++p)
    lanes.part[p] = Register<Word<T>>{from[at[p * lanes.width + i]]...};
  return lanes;
}

template <class T>
ULPZERO_FN Simd<Word<T>> pick_lanes(const T* from, const Simd<std::uint32_t>& at) {
  return pick_parts(from, at.part[0], std::make_integer_sequence<int, Simd<Word<T>>::width>());
}

/// One instruction, which GCC does not find in a `select`.
ULPZERO_FN Simd<std::uint32_t> smaller(Simd<std::uint32_t> a, const Simd<std::uint32_t>& b) {
  a.part[0] = a.part[0] < b.part[0] ? a.part[0] : b.part[0];
  return a;
}

template <int bits, class Digit, class Ranked>
ULPZERO_FN void rank_digits(std::uint16_t* counters, const Digit& digit, const Ranked& ranked) {
  each_lane([&](int lane) { ranked(lane, counters[digit(lane)]++); });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
