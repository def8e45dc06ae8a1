// The sum tree and its prefixes, for a team that shares a little memory. All of a user's sums, on
// any device, go through this.
//
// The terms come a tile at a time, from whichever threads read them best. One thread then takes
// each run of neighbours. The runs' totals become a Fenwick tree, in which place i has the largest
// subtree that ends with run i, and the tiles' totals wait in a binary counter. A prefix is then a
// run's own, joined with one entry for each set bit of the run's number, the lowest first.
#pragma once

#include <ulpzero/kernels/sums.hpp>

namespace ulpzero {

struct PrefixOptions {
  /// Leaves a position's own term out of its prefix. The first prefix is then +0.
  bool exclusive = false;
  /// Runs from the last position to the first.
  bool reverse = false;
};

}  // namespace ulpzero

namespace ulpzero::inline ULPZERO_PRIVATE::user {

/// Sizes for values of this many bytes. They change speed and never bits.
template <bool gpu, int bytes, int most_runs>
struct TileShape {
  static constexpr bool for_gpu = gpu;
  static constexpr int run = bytes <= 8 ? 16 : bytes <= 16 ? 8 : 4;
  /// A gap after each run spreads a GPU's threads over the banks of its scratch.
  static constexpr int pitch = run + (gpu ? 1 : 0);
  /// With the counter, a tile fits the 24 KiB of the `tiny` limits.
  static constexpr int runs = detail::lesser(most_runs, bytes <= 16   ? 128
                                                        : bytes <= 32 ? 64
                                                        : bytes <= 64 ? 32
                                                                      : 16);
  static constexpr int size = run * runs;
  static constexpr int threads = runs;
};

/// Makes a Fenwick tree of `count` totals, and ends with a barrier.
template <int radix, class Team, class V>
ULPZERO_FN void make_subtrees(const Team& team, V* totals, int count) {
  for (int step = 1, blocks = count; blocks > 1; step *= radix, blocks /= radix) {
    team.each_run((blocks + radix - 1) / radix, [&](int group) {
      const int own = blocks - group * radix;
      V* const first = totals + (group * radix + 1) * step - 1;
      V values[radix];
      ULPZERO_USER_UNROLL
      for (int i = 0; i < radix; ++i) values[i] = i < own ? first[i * step] : V::none();
      keep_subtrees<radix>(values);
      ULPZERO_USER_UNROLL
      for (int i = 1; i < radix; i += 2) {
        if (i < own) first[i * step] = values[i];
      }
    });
    team.barrier();
  }
}

/// Calls f with each of the subtrees that make up the first `count` totals, the smallest first.
template <class V, class F>
ULPZERO_FN void for_subtrees(const V* totals, int count, const F& f) {
  for (; count != 0; count &= count - 1) f(totals[count - 1]);
}

/// A team's shared memory. Every thread of the team makes each call, but for `at`.
///
/// fill(first, count) must leave the terms from `first` on `at` the places 0 to count - 1.
template <class V, class Shape>
class Tile {
 public:
  template <class Int>
  ULPZERO_FN V& at(Int place) {
    const auto gaps = static_cast<Int>(static_cast<unsigned>(place) / run);
    return terms_[Shape::pitch == run ? place : place + gaps];
  }

  /// The tree over the terms from `begin` up to `end`, in every thread.
  template <class Team, class Fill>
  ULPZERO_FN V sum(const Team& team, Index begin, Index end, const Fill& fill) {
    if (begin == end) return V::all(0);
    for (Index number = 0;; ++number, begin += size) {
      const auto count = static_cast<int>(detail::lesser<Index>(end - begin, size));
      fill(begin, count);
      const int runs = fold(team, count);
      if (end - begin <= size) {
        V total = V::none();
        const auto join = [&](const V& sibling) { total = sibling + total; };
        for_subtrees(totals_, runs, join);
        for_waiting(number, join);
        return total;
      }
      team.each(1, [&](int) { count_in(number); });
    }
  }

  /// Before a scan from the start of a chunk: `chunks` is the Fenwick tree of those before it.
  template <class Team>
  ULPZERO_FN void resume(const Team& team, const V* chunks, int chunk, int log_tiles) {
    team.each(levels - log_tiles, [&](int bit) {
      const Index upper = Index{chunk} >> bit;
      if ((upper & 1) != 0) waiting_[log_tiles + bit] = chunks[(upper << bit) - 1];
    });
  }

  /// Calls emit(first, count) with the prefixes of the terms from `begin` up to `end` in place,
  /// tile by tile, as `fill` was called. A `reverse` scan of `length` terms counts `begin` and
  /// `end` from the back.
  template <class Team, class Fill, class Emit>
  ULPZERO_FN void scan(const Team& team, Index begin, Index end, Index length,
                       PrefixOptions options, const Fill& fill, const Emit& emit) {
    for (; begin < end; begin += size) {
      const auto count = static_cast<int>(detail::lesser<Index>(end - begin, size));
      const Index first = options.reverse ? length - begin - count : begin;
      const Index number = begin / size;
      fill(first, count);
      if (options.reverse) {
        team.barrier();
        flip(team, count);
      }
      const int runs = fold(team, count);
      const auto within = [&](int /*own*/, V* values) {
        keep_prefixes<run>(values, options.exclusive);
      };
      const auto before = [&](int own, V* values) {
        const auto join = [&](const V& sibling) { prepend<run>(sibling, values); };
        for_subtrees(totals_, own, join);
        for_waiting(number, join);
      };
      if constexpr (Shape::for_gpu) {
        edit_runs(team, runs, within, before);
      } else {
        // By itself, the second is compiled to SIMD.
        edit_runs(team, runs, within);
        team.barrier();
        edit_runs(team, runs, before);
      }
      team.barrier();
      if (options.exclusive && begin == 0) {
        team.each(1, [&](int) { at(0) = V::all(0); });
        team.barrier();
      }
      if (options.reverse) {
        flip(team, count);
        team.barrier();
      }
      if (end - begin > size) team.each(1, [&](int) { count_in(number); });
      emit(first, count);
      team.barrier();
    }
  }

 private:
  static constexpr int run = Shape::run;
  static constexpr int size = Shape::size;
  static constexpr int levels = 61 - detail::log2_of<size>;

  template <class Team>
  ULPZERO_FN void flip(const Team& team, int count) {
    team.each(count / 2, [&](int i) {
      const V lower = at(i);
      at(i) = at(count - 1 - i);
      at(count - 1 - i) = lower;
    });
  }

  /// Calls each edit(run's number, its values), on a copy in registers.
  template <class Team, class... Edit>
  ULPZERO_FN void edit_runs(const Team& team, int runs, const Edit&... edit) {
    team.each_run(runs, [&](int own) {
      V* const terms = terms_ + own * Shape::pitch;
      V values[run];
      ULPZERO_USER_UNROLL
      for (int i = 0; i < run; ++i) values[i] = terms[i];
      (edit(own, values), ...);
      ULPZERO_USER_UNROLL
      for (int i = 0; i < run; ++i) terms[i] = values[i];
    });
  }

  /// Makes the Fenwick tree of the runs that hold the first `count` terms, and returns how many.
  template <class Team>
  ULPZERO_FN int fold(const Team& team, int count) {
    const int runs = (count + run - 1) / run;
    team.each(runs * run - count, [&](int i) { at(count + i) = V::none(); });
    team.barrier();
    team.each_run(runs, [&](int own) { totals_[own] = tree<run>(terms_ + own * Shape::pitch); });
    team.barrier();
    make_subtrees<run>(team, totals_, runs);
    return runs;
  }

  /// Calls f with each of the subtrees that make up the tiles before this one, the smallest first.
  template <class F>
  ULPZERO_FN void for_waiting(Index number, const F& f) const {
    for (int level = 0; number != 0; ++level, number >>= 1) {
      if ((number & 1) != 0) f(waiting_[level]);
    }
  }

  /// Enters the total of a full tile.
  ULPZERO_FN void count_in(Index number) {
    V total = totals_[Shape::runs - 1];
    int level = 0;
    for (; ((number >> level) & 1) != 0; ++level) total = waiting_[level] + total;
    waiting_[level] = total;
  }

  V terms_[Shape::runs * Shape::pitch];
  V totals_[Shape::runs];
  V waiting_[levels];
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::user
