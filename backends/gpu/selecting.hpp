// The sizes and primitives of selections on a GPU, real or emulated.
#pragma once

#include <cstdint>

#include <ulpzero/backends/compacting.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

/// A slot for each element of a block.
struct Blocks : TileShape<16, 1> {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int tiles = 4;            ///< For each group of a task, at most.
  static constexpr int log_narrow_span = 2;  ///< The lanes that share a short row.
};

struct Draws {
  static constexpr int threads = 256;
  static constexpr int teams = 3;
};

struct Select {
  /// Blocks are ranked first if at most one in so many can hold a winner,
  static constexpr int sparsity = 3;
  /// and the rows have so many elements in all, or are longer than a kernel's `direct`.
  static constexpr Index worth_launches = 1 << 21;
  /// Rows up to this long are sorted whole, if k is within `sorted_margin` of half or more.
  static constexpr int sorted_length = 4096;
  static constexpr int sorted_margin = 48;

  struct Few {
    static constexpr int threads = 128;
    static constexpr int teams = 6;
    static constexpr int kept = 8;  ///< The winners that one reading of a row finds.
    static constexpr int readings = 2;
    static constexpr int direct = 1024;
    static constexpr int per_merge = 32;  ///< A lane's candidates for each merge with another lane.
    using Tail = std::uint32_t;           ///< Holds a position beside a key of 64 bits.
  };

  struct Radix {
    static constexpr int threads = 1024;
    static constexpr int teams = 1;
    static constexpr int batch = 8;    ///< A lane's loads in flight.
    static constexpr int batches = 4;  ///< For each lane, unless the team is as large as can be.
    static constexpr int direct = 8192;
    static constexpr int alone = 40 << 10;  ///< The most candidates for a team while others idle.
    static constexpr int per_counter = 8;   ///< Candidates.
    static constexpr int fewest_bits = 6;   ///< Of a digit.
    static constexpr int most_bits = 11;
  };
};

}  // namespace shapes

/// words[i] gets from(lane)[min(i, last(lane)) * step]. With `packed` the step is 1, and each
/// address is aligned to 16 bytes, or to a run if that is shorter.
template <class T, class W, int run, class From, class Last>
ULPZERO_KERNEL void load_runs(W (&words)[run], const From& from, const Last& last, Index step,
                              bool packed) {
  constexpr int pack = lesser<int>(run, 16 / sizeof(T));
  each_lane([&](int lane) {
    const T* const data = from(lane);
    if (packed && last(lane) >= run - 1) {
      ULPZERO_UNROLL
      for (int first = 0; first < run; first += pack) {
        const auto loaded = *reinterpret_cast<const Packed<T, pack>*>(data + first);
        ULPZERO_UNROLL
        for (int i = 0; i < pack; ++i) set_lane(words[first + i], lane, loaded.get(i));
      }
    } else {
      ULPZERO_UNROLL
      for (int i = 0; i < run; ++i) set_lane(words[i], lane, data[lesser(i, last(lane)) * step]);
    }
  });
}

// A batch is shapes::Select::Radix::batch candidates for each lane, in that many slots.

/// Which candidates of a batch a slot holds.
ULPZERO_KERNEL Lanes<int> numbers_in_slot(int k) {
  return lane_numbers() * shapes::Select::Radix::batch + k;
}

/// Candidate i, up to `last`, is data[place(i) * step]. The places of each aligned block of
/// candidates are consecutive. `packed` is as for runs of `slots`.
template <class T, class W, int slots, class Place>
ULPZERO_KERNEL void load_batch(W (&words)[slots], const T* data, const Place& place, int last,
                               Index step, bool packed) {
  const auto start = [&](int lane) { return lesser(lane * slots, last & -slots); };
  load_runs<T>(
      words, [&](int lane) { return data + place(start(lane)) * step; },
      [&](int lane) { return last - start(lane); }, step, packed);
}

/// Sets bit b of a lane's word where mask(slot) holds for candidate lane * batch + b.
template <class Mask>
ULPZERO_KERNEL void mark_batch(PerLane<Marks>& words, const Mask& mask) {
  Lanes<Marks> marks(0);
  ULPZERO_UNROLL
  for (int k = 0; k < shapes::Select::Radix::batch; ++k) {
    marks = select(mask(k), marks | (Marks{1} << k), marks);
  }
  each_lane([&](int lane) { words[lane] = lane_of(marks, lane); });
}

/// Adds 1 to the counter, in team scratch, of each of digits(slot) where mask(slot) holds.
template <class Mask, class Digits>
ULPZERO_KERNEL void count_batch(std::uint32_t* counters, const Mask& mask, const Digits& digits) {
  ULPZERO_UNROLL
  for (int k = 0; k < shapes::Select::Radix::batch; ++k) {
    const auto counted = mask(k);
    const auto places = digits(k);
    each_lane([&](int lane) {
      if (lane_of(counted, lane)) count_in_scratch(counters + lane_of(places, lane));
    });
  }
}

/// Of a word that is not 0.
ULPZERO_KERNEL int significant_bits(std::uint64_t word) {
#if ULPZERO_BACKEND_EMULATED
  return 64 - __builtin_clzll(word);
#else
  return 64 - static_cast<int>(__clzll(static_cast<std::int64_t>(word)));
#endif
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
