// What the kernels that fold segments share. A program for them has:
//
//   Input, Fold          The bits of an element, and how terms are joined.
//   term(words)          The terms of elements, as scalars or lanes.
//   result(total, n)     The words of the output for a total of n terms.
//   none()               The total of an empty segment.
//   plain                Whether it is a floating sum and no more, which has the largest shapes.
//   may_widen            Whether `result` gives 64 bits, of which the output may take all.
//   weighted             Whether `weights`, `weight_stride` apart, multiply the rows. The sources
//                        are then a caller's, `source_stride` apart: one above `last_source` reads
//                        that row instead, and in a tile is reported with `report(entry)`.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <type_traits>

#include <ulpzero/backends/strands.hpp>
#include <ulpzero/ops/schedules/folds.hpp>
#include <ulpzero/ops/schedules/segment_fold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class T>
struct SegmentSums {
  using Input = Unsigned<sizeof(T)>;
  using Fold = Add<Compute<T>>;
  static constexpr bool plain = !std::is_integral_v<T>;
  static constexpr bool may_widen = std::is_integral_v<T>;
  static constexpr bool weighted = false;

  bool mean = false;

  template <class Words>
  ULPZERO_KERNEL static auto term(const Words& words) {
    return decode<T>(words);
  }
  template <class V>
  [[nodiscard]] ULPZERO_KERNEL auto result(const V& total, [[maybe_unused]] Index count) const {
    if constexpr (may_widen) {
      return total;
    } else {
      return encode<T>(mean ? total / V(static_cast<Compute<T>>(count)) : total);
    }
  }
  ULPZERO_KERNEL static Compute<T> none() { return 0; }
};

/// The tree over get(0), ..., get(count - 1), at most 2^log_most values or packs, by one lane.
/// It asks for each once, in order.
template <class Fold, int log_most, class Get>
ULPZERO_KERNEL auto fold_few(int count, const Get& get) {
  using V = decltype(get(0));
  constexpr int batch = 8;
  constexpr int levels = log_most - log2_of<batch>;
  V waiting[levels];
  for (V& level : waiting) level = V(Fold::identity);
  V total(Fold::identity);
  ULPZERO_KEEP_LOOP
  for (int first = 0; first < count; first += batch) {
    V terms[batch];
    ULPZERO_UNROLL
    for (int i = 0; i < batch; ++i)
      terms[i] = first + i < count ? get(first + i) : V(Fold::identity);
    const bool last = first + batch >= count;
    total =
        count_in_few<Fold, levels>(tree<Fold, batch>(terms), static_cast<unsigned>(first) / batch,
                                   last, [&](int i) -> V& { return waiting[i]; });
  }
  return total;
}

/// Runs f(item) for this task's share of the items, one for each lane.
template <class F>
ULPZERO_KERNEL void for_items(Team& team, Index task, Index items, const F& f) {
  team.each([&](int group) {
    const Index first = (task * team.groups() + group) * lane_count;
    each_lane_in_turn([&](int lane) {
      if (first + lane < items) f(first + lane);
    });
  });
}

/// Launches a kernel that calls `for_items`.
template <class Kernel>
void launch_items(const Call& call, const char* phase, Index items, Index elements,
                  const Kernel& kernel) {
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  launch(call, {phase, divide_up(items, Index{groups} * lane_count), groups, 0, elements}, kernel);
}

/// Whether the input's entries lie closer together than its columns.
inline bool runs_along_columns(const SegmentFoldProblem& problem) {
  return std::abs(problem.columns.innermost().stride[0]) >
         greater<Index>(std::abs(problem.in_stride), 1);
}

/// A problem and its program, as kernels see them.
template <class Program>
struct SegmentRows {
  using Input = typename Program::Input;
  using Fold = typename Program::Fold;
  using Total = typename Fold::Total;

  Program program;
  Segments segments;
  Integers sources;
  const Input* in = nullptr;
  Index in_origin = 0;
  Index in_stride = 0;
  void* out = nullptr;
  Index out_origin = 0;
  Index out_stride = 0;
  bool widens = false;
  bool onto_old = false;
  bool keeps_empty = false;
  /// Whether neighbouring segments can be finished as one pack, under one count.
  bool adjacent = false;

  SegmentRows() = default;
  SegmentRows(const SegmentFoldProblem& problem, const Program& what)
      : program(what),
        segments(problem.segments),
        sources(problem.sources),
        in(static_cast<const Input*>(problem.in)),
        in_origin(problem.in_origin),
        in_stride(problem.in_stride),
        out(problem.out),
        out_origin(problem.out_origin),
        out_stride(problem.out_stride),
        widens(problem.widens),
        onto_old(problem.onto_old),
        keeps_empty(problem.keeps_empty || problem.onto_old || !problem.segments.dense),
        adjacent(problem.segments.dense && problem.out_stride == 1 &&
                 problem.folding != Folding::mean) {}

  [[nodiscard]] ULPZERO_KERNEL Index out_row(Index segment) const {
    return out_origin + segments.key(segment) * out_stride;
  }

  // A pack is contiguous and whole, unless a Spread is given.

  template <int pack>
  ULPZERO_KERNEL PackOf<Total, pack> load(const Input* from, const auto&... spread) const {
    return each_value(load_words<pack>(from, spread...),
                      [&](const auto& word) { return program.term(word); });
  }

  /// Stores the result of a segment of `count` entries at out[offset].
  template <int pack>
  ULPZERO_KERNEL void finish(Index offset, PackOf<Total, pack> total, Index count) const {
    if (onto_old) {
      total = with_old<pack>(offset, total);
      ++count;
    }
    put<pack>(offset, total, count);
  }

  // The two steps of that.

  template <int pack>
  ULPZERO_KERNEL PackOf<Total, pack> with_old(Index offset, const PackOf<Total, pack>& total,
                                              const auto&... spread) const {
    return Fold::join(load<pack>(static_cast<const Input*>(out) + offset, spread...), total);
  }
  template <int pack>
  ULPZERO_KERNEL void put(Index offset, const PackOf<Total, pack>& total, Index count,
                          const auto&... spread) const {
    Input* const to = static_cast<Input*>(out) + offset;
    const auto words = each_value(total, [&](const auto& x) { return program.result(x, count); });
    if constexpr (Program::may_widen && sizeof(Input) < sizeof(std::uint64_t)) {
      if (widens)
        return store_words<pack>(static_cast<std::uint64_t*>(out) + offset, words, spread...);
      store_words<pack>(to,
                        each_value(words,
                                   [](const auto& word) {
                                     return convert<Word<Input>>(word) &
                                            Word<Input>{Input(~Input{0})};
                                   }),
                        spread...);
    } else {
      store_words<pack>(to, words, spread...);
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
