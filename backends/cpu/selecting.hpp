// The CPU's version of what gpu/selecting.hpp describes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <ulpzero/backends/compacting.hpp>
#include <ulpzero/backends/cpu/transpose.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

struct Blocks : TileShape<16, 1> {
  static constexpr int tiles = 32;
  static constexpr int log_narrow_span = 0;
};

struct Draws {};

struct Select {
  static constexpr int sparsity = 2;
  static constexpr Index worth_launches = 1 << 12;
  static constexpr int sorted_length = 2048;
  static constexpr int sorted_margin = 24;

  struct Few {
    static constexpr int kept = 8;
    static constexpr int readings = 2;
    static constexpr int direct = 1024;
    static constexpr int per_merge = 1 << 20;
    using Tail = std::int64_t;  ///< Masks of two widths would have to be converted.
  };

  struct Radix {
    static constexpr int batch = mark_bits / lane_count;
    static constexpr int batches = 1;
    static constexpr int direct = 1024;
    static constexpr int alone = 64 << 10;
    static constexpr int per_counter = 8;
    static constexpr int fewest_bits = 5;
    static constexpr int most_bits = 11;
  };
};

}  // namespace shapes

template <class T, class W, int run, class From, class Last>
ULPZERO_FN void load_runs(W (&words)[run], const From& from, const Last& last, Index step,
                          bool /*packed*/) {
  T runs[lane_count * run];
  each_lane_in_turn([&](int lane) {
    const T* const data = from(lane);
    if (step == 1 && last(lane) >= run - 1) {
      std::memcpy(runs + lane * run, data, run * sizeof(T));
    } else {
      for (int i = 0; i < run; ++i) runs[lane * run + i] = data[lesser(i, last(lane)) * step];
    }
  });
  if constexpr (run % lane_count == 0) {
    ULPZERO_UNROLL
    for (int i = 0; i < run; ++i) {
      words[i] = load_lanes(runs + i % lane_count * run + i / lane_count * lane_count);
    }
    ULPZERO_UNROLL
    for (int i = 0; i < run; i += lane_count) transpose(words + i);
  } else {
    T turned[run * lane_count];
    Stager<true, T, const T>{turned, runs}.template transpose<run>();
    for (int i = 0; i < run; ++i) words[i] = load_lanes(turned + i * lane_count);
  }
}

ULPZERO_FN Lanes<int> numbers_in_slot(int k) { return lane_numbers() + k * lane_count; }

template <class T, class W, int slots, class Place>
ULPZERO_FN void load_batch(W (&words)[slots], const T* data, const Place& place, int last,
                           Index step, bool /*packed*/) {
  static_assert(shapes::Blocks::slots % lane_count == 0);
  ULPZERO_KEEP_LOOP
  for (int k = 0; k < slots; ++k) {
    const int count = last + 1 - k * lane_count;
    if (count <= 0) {
      words[k] = W(0);
      continue;
    }
    const T* const from = data + place(k * lane_count) * step;
    if (step == 1) {
      words[k] = count >= lane_count ? load_lanes(from) : load_first_lanes(from, count);
    } else {
      T buffer[lane_count];
      each_lane_in_turn([&](int lane) { buffer[lane] = from[lesser(lane, count - 1) * step]; });
      words[k] = load_lanes(buffer);
    }
  }
}

/// Lane 0 gets all the marks, so that one loop goes through them.
template <class Mask>
ULPZERO_FN void mark_batch(PerLane<Marks>& words, const Mask& mask) {
  each_lane([&](int lane) { words[lane] = 0; });
  ULPZERO_UNROLL
  for (int k = 0; k < shapes::Select::Radix::batch; ++k) {
    const auto held = convert<std::int32_t>(mask(k)).part[0];
    Marks bits = 0;
#if defined(__AVX512F__)
    bits = _mm512_test_epi32_mask((__m512i)held, (__m512i)held);
#elif defined(__AVX2__)
    bits = static_cast<Marks>(_mm256_movemask_ps((__m256)held));
#else
    each_lane([&](int lane) { bits |= static_cast<Marks>(held[lane] & (1 << lane)); });
#endif
    words[0] |= bits << (k * lane_count);
  }
}

template <class Mask, class Digits>
ULPZERO_FN void count_batch(std::uint32_t* counters, const Mask& mask, const Digits& digits) {
  PerLane<Marks> marks;
  mark_batch(marks, mask);
  if (marks[0] == 0) return;
  std::uint32_t places[mark_bits];
  ULPZERO_UNROLL
  for (int k = 0; k < shapes::Select::Radix::batch; ++k) {
    store_lanes(places + k * lane_count, convert<std::uint32_t>(digits(k)));
  }
  for (Marks rest = marks[0]; rest != 0; rest &= rest - 1) ++counters[places[lowest_mark(rest)]];
}

ULPZERO_FN int significant_bits(std::uint64_t word) { return 64 - std::countl_zero(word); }

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
