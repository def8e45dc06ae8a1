// The sizes and primitives of the segment schedules on a GPU, real or emulated.
#pragma once

#include <type_traits>

#include <ulpzero/backends/kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

/// Each lane folds `packs` packs of a row, from `batch` rows at a time.
template <int pack_, int packs_, int batch_>
struct Strands {
  static constexpr int threads = 256;
  static constexpr int teams = 4;
  static constexpr int pack = pack_;
  static constexpr int packs = packs_;
  static constexpr int batch = batch_;
  static constexpr int look_ahead = 0;  ///< Rows to prefetch.
  static constexpr int long_batch = 0;  ///< If not 0, the batch while more rows than that are left.
  /// Whether a pack may have any stride, and end early with its line.
  static constexpr bool spread = false;
};

/// For elements of this many bytes and totals of that many. Only `plain` floating sums have the
/// registers for the largest shapes.
template <int bytes, int total_bytes, bool plain>
struct Segments {
  static constexpr int pack = total_bytes < 8 ? 4 : bytes > 1 ? 2 : 1;
  using Columns = Strands<1, 1, 8>;  ///< For what cannot move in packs.
  using Modest = std::conditional_t<pack == 1, Columns, Strands<pack, 1, 4>>;
  /// Most segments are short.
  using Sums = std::conditional_t<plain, Strands<pack, 2, 4>, Modest>;
  using Chunks = std::conditional_t<plain, Strands<pack, 1, 8>, Modest>;
  /// The sums of wide rows that cannot move in packs. Several columns share each look at an index.
  using Loose = std::conditional_t<plain, Strands<1, 4, 16 / total_bytes>, Columns>;
};

/// The fewest entries of a sparse matrix's row that are summed ahead. The rows that they select are
/// mostly in the cache, which makes a total dear.
inline constexpr int product_chunk = 64;

template <int total_bytes>
struct SegmentTiles {
  static constexpr int threads = 128;
  static constexpr int teams = 8;
  static constexpr int capacity = 2048;  ///< Entries.
  static constexpr int log_piece = 8;    ///< A tile may end at multiples of 2^this in a segment.
  static constexpr int log_fan = 6;      ///< Totals that one lane joins in a later launch.
  static constexpr int lane_run = 64;    ///< A longer segment takes a group, not a lane.
  static constexpr int across = 1;       ///< Short segments that are folded as one pack.
  static constexpr int slots = 256 / lane_count;  ///< Terms in each lane of a group's block.
  static constexpr int narrow = 1;  ///< Up to so many adjacent columns are taken one by one.
  /// Columns that lie apart are taken one by one if they have so many entries.
  static constexpr int fewest_apart = 0;
  /// With more tasks than this, an earlier launch finds where the tiles start.
  static constexpr Index searching_tasks = 1024;
  /// Entries that a lane has in flight, if each takes this many bytes.
  static constexpr int batch(int bytes) { return bytes <= 8 ? 16 : bytes <= 12 ? 8 : 4; }
};

template <int total_bytes>
struct SegmentScans {
  static constexpr int threads = 512 / total_bytes;
  static constexpr int teams = 8;
  static constexpr int log_piece = 5;  ///< A lane scans 2^this entries of a segment at a time.
  static constexpr int log_fan = 5;    ///< Levels of totals that one launch makes.
  static constexpr int pack = 1;       ///< Columns for each lane.
  static constexpr int batch = 64 / total_bytes;  ///< Entries that a lane stages at a time.
  static constexpr int narrow = 7;           ///< Up to so many adjacent columns go through scratch,
  static constexpr int fewest_staged = 256;  ///< and others if they have so many entries.
};

/// Offsets that a lane checks in a row.
inline constexpr int offset_run = 1;

}  // namespace shapes

/// f(value) for each value of a pack.
template <class C, int pack, class F>
ULPZERO_KERNEL auto each_value(const PackOf<C, pack>& values, const F& f) {
  PackOf<decltype(f(C{})), pack> results;
  for (int i = 0; i < pack; ++i) results.value[i] = f(values.value[i]);
  return results;
}

template <class C, int pack>
ULPZERO_KERNEL PackOf<C, pack> larger(PackOf<C, pack> a, const PackOf<C, pack>& b) {
  for (int i = 0; i < pack; ++i) a.value[i] = larger(a.value[i], b.value[i]);
  return a;
}

/// `pack` elements, at an address aligned to their size.
template <int pack, class Bits>
ULPZERO_KERNEL PackOf<Word<Bits>, pack> load_words(const Bits* from) {
  const auto packed = *reinterpret_cast<const Packed<Bits, pack>*>(from);
  PackOf<Word<Bits>, pack> words;
  for (int i = 0; i < pack; ++i) words.value[i] = packed.get(i);
  return words;
}

/// Each word must fit an element.
template <int pack, class Bits>
ULPZERO_KERNEL void store_words(Bits* to, const PackOf<Word<Bits>, pack>& words) {
  Packed<Bits, pack> packed = {};
  for (int i = 0; i < pack; ++i) packed.add(i, words.value[i]);
  *reinterpret_cast<decltype(packed)*>(to) = packed;
}

/// Skewed, so that lanes whose runs are a power of two apart use different banks.
template <class T, int size>
struct Staged {
  static constexpr int log_banks = sizeof(T) == 8 ? 4 : 5;
  T values[size + (size >> log_banks)];

  ULPZERO_KERNEL T& operator[](int i) { return values[i + (i >> log_banks)]; }

  /// Of the `count` values from `first` on, lane i has number `skipped` + i, or else `otherwise`.
  ULPZERO_KERNEL Lanes<T> lanes(int first, int skipped, int count, T otherwise) {
    Lanes<T> result(otherwise);
    each_lane([&](int lane) {
      if (skipped + lane < count) set_lane(result, lane, (*this)[first + skipped + lane]);
    });
    return result;
  }
};

/// The team runs put(i, load(find(i))) for each i below `count`. Neighbouring lanes take
/// neighbouring i, and each takes a step for a whole batch before the next, so that loads overlap.
/// `find` and `load` may be repeated for the last i.
template <int batch, class Find, class Load, class Put>
ULPZERO_KERNEL void stage_each(Team& team, int count, const Find& find, const Load& load,
                               const Put& put) {
  // A full batch has no tests and constant offsets, which takes less than half the instructions.
  const auto run = [&](auto full, int first) {
    decltype(find(0)) found[batch];
    ULPZERO_UNROLL
    for (int k = 0; k < batch; ++k) {
      const int i = first + k * lane_count;
      found[k] = find(full.value ? i : lesser(i, count - 1));
    }
    decltype(load(found[0])) loaded[batch];
    ULPZERO_UNROLL
    for (int k = 0; k < batch; ++k) loaded[k] = load(found[k]);
    ULPZERO_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (full.value || first + k * lane_count < count) put(first + k * lane_count, loaded[k]);
    }
  };
  constexpr int share = batch * lane_count;
  team.each([&](int group) {
    ULPZERO_KEEP_LOOP
    for (int first = group * share; first < count; first += team.groups() * share) {
      each_lane([&](int lane) {
        if (first + share <= count) return run(std::true_type{}, first + lane);
        run(std::false_type{}, first + lane);
      });
    }
  });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
