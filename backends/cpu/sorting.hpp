// The sizes and collectives of sorts on the CPU.
#pragma once

#include <cstdint>
#include <utility>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int pair_bytes>
struct Sort {
  struct Move {
    static constexpr int items = 2048 / lane_count;
  };
  using Count = Move;
  using Alone = Move;
  using Scan = Move;
  static constexpr int count_teams = 8;
  static constexpr int lane_scan = 0;
};

struct Network {
  static constexpr int slots = 8;
  static constexpr int tile = 1024;
  static constexpr int longest = 1024;
  static constexpr bool skewed = false;
  static constexpr int batch = 8;
  using Memo = std::uint32_t;
  template <int key_bytes>
  using Teams = Network;
};

struct Transposed {
  static constexpr Index stride = 4;
  static constexpr Index elements = 1 << 17;
};

}  // namespace shapes

template <class F>
ULPZERO_FN void each_thread(Team& /*team*/, const F& f) {
  f(0, 1);
}

// Without a skew, the pitch is 1.

ULPZERO_FN Simd<std::uint32_t> read_lanes(const std::uint32_t* from, int /*pitch*/) {
  return load_lanes(from);
}

ULPZERO_FN void write_lanes(std::uint32_t* to, int /*pitch*/, const Simd<std::uint32_t>& lanes) {
  store_lanes(to, lanes);
}

template <class T, int... i>
ULPZERO_FN Simd<T> pick_parts(const T* from, const Register<std::uint32_t>& at,
                              std::integer_sequence<int, i...> /*part*/) {
  Simd<T> lanes;
  for (int p = 0; p < lanes.parts; ++p)
    lanes.part[p] = Register<T>{from[at[p * lanes.width + i]]...};
  return lanes;
}

template <class T>
ULPZERO_FN Simd<T> pick_lanes(const T* from, const Simd<std::uint32_t>& at) {
  return pick_parts(from, at.part[0], std::make_integer_sequence<int, Simd<T>::width>());
}

/// One instruction, which GCC does not find in a `select`.
ULPZERO_FN Simd<std::uint32_t> smaller(Simd<std::uint32_t> a, const Simd<std::uint32_t>& b) {
  a.part[0] = a.part[0] < b.part[0] ? a.part[0] : b.part[0];
  return a;
}

/// For a team of many threads, which the CPU does not have.
template <int bits, class Digit, class Ranked>
void rank_digits(std::uint16_t* counters, const Digit& digit, const Ranked& ranked) = delete;

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
