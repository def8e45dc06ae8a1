// The CPU's sizes and primitives for what gpu/strands.hpp describes.
#pragma once

#include <limits>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int pack_, int packs_, int batch_>
struct Strands {
  static constexpr int pack = pack_;
  static constexpr int packs = packs_;
  static constexpr int batch = batch_;
  static constexpr int look_ahead = pack > 1 ? 8 : 0;
  static constexpr int long_batch = pack > 1 ? 8 : 0;
  static constexpr bool spread = false;
};

struct SpreadStrands : Strands<lane_count, 1, 2> {
  static constexpr int long_batch = 0;
  static constexpr bool spread = true;
};

template <int bytes, int total_bytes, bool plain>
struct Segments {
  using Sums = Strands<lane_count, greater(256 / total_bytes / lane_count, 1), 2>;
  using Chunks = Sums;
  using Columns = SpreadStrands;
  using Loose = Columns;
};

inline constexpr int product_chunk = 256;

template <int total_bytes>
struct SegmentTiles {
  static constexpr int capacity = (14 << 10) / total_bytes;  // All of it fits `tiny`.
  static constexpr int log_piece = 8;
  static constexpr int log_fan = 8;
  static constexpr int lane_run = 4 * lane_count;
  static constexpr int across = lane_count;
  static constexpr int slots = 8;
  static constexpr int narrow = lane_count - 1;
  static constexpr int fewest_apart = 512;
  static constexpr Index searching_tasks = std::numeric_limits<Index>::max();
  static constexpr int batch(int /*bytes*/) { return 1; }
};

template <int total_bytes>
struct SegmentScans {
  static constexpr int threads = lane_count;
  static constexpr int log_piece = 8;
  static constexpr int log_fan = 4;
  static constexpr int pack = lane_count;
  static constexpr int narrow = 0;
};

inline constexpr int offset_run = 64;

}  // namespace shapes

template <class Values, class F>
ULPZERO_FN auto each_value(const Values& values, const F& f) {
  return f(values);
}

template <int pack, class Bits>
ULPZERO_FN PackOf<Word<Bits>, pack> load_words(const Bits* from) {
  if constexpr (pack == 1) {
    return *from;
  } else {
    return load_lanes(from);
  }
}

template <int pack, class Bits>
ULPZERO_FN void store_words(Bits* to, const PackOf<Word<Bits>, pack>& words) {
  if constexpr (pack == 1) {
    *to = static_cast<Bits>(words);
  } else {
    store_lanes(to, words);
  }
}

template <int pack, class Bits>
ULPZERO_FN Simd<Word<Bits>> load_words(const Bits* from, const Spread& spread) {
  return load_spread(from, spread);
}

template <int pack, class Bits>
ULPZERO_FN void store_words(Bits* to, const Simd<Word<Bits>>& words, const Spread& spread) {
  store_spread(to, words, spread);
}

template <class T, int size>
struct Staged {
  /// Whole registers are read, up to a block of them past the end.
  T values[size + 8 * lane_count];

  ULPZERO_FN T& operator[](int i) { return values[i]; }

  ULPZERO_FN Lanes<T> lanes(int first, int skipped, int count, T otherwise) {
    const auto words = load_lanes(reinterpret_cast<const Word<T>*>(values + first + skipped));
    return select(lane_numbers() + skipped < count, reinterpret<T>(words), Lanes<T>(otherwise));
  }
};

template <int batch, class Find, class Load, class Put>
ULPZERO_FN void stage_each(Team& /*team*/, int count, const Find& find, const Load& load,
                           const Put& put) {
  for (int i = 0; i < count; ++i) put(i, load(find(i)));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
