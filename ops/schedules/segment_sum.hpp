// Sums the rows of each segment by the tree, with no atomics, in the same time whether the segments
// are even or one holds every row.
//
// Each aligned chunk of a segment is a subtree, so full chunks are summed ahead by lanes of their
// own, and chunks of chunks above them. Full chunks are disjoint and equally long, so at most one
// starts in any aligned window of that length: the window's number is where its total is kept. The
// last launch then has less than a chunk left to sum at each level of each segment.
#pragma once

#include <cstddef>
#include <initializer_list>

#include <ulpzero/ops/schedules/folds.hpp>
#include <ulpzero/ops/schedules/segments.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

struct SegmentSumProblem {
  Segments segments;
  /// The row of entry i starts at in[in_origin + in_stride * (sources ? sources[i] : i)].
  Integers sources;
  const void* in = nullptr;
  Index in_origin = 0;
  Index in_stride = 0;
  /// A segment's sum starts at out[out_origin + out_stride * key]. If the segments are dense an
  /// empty one gives +0, and else nothing is written for it.
  void* out = nullptr;
  Index out_origin = 0;
  Index out_stride = 0;
  Alarm unless;
};

/// The levels of chunks, and their scratch.
struct ChunkLevels {
  static constexpr int max_log_chunk = 12;
  /// The top level may be 2^this chunks long, which often saves a launch.
  static constexpr int log_slack = 2;

  int log_chunk = 0;
  int top = 0;
  Index entries = 0;

  ChunkLevels() = default;
  /// Wide rows get long chunks, to keep the totals to about 64 bytes for each entry. They have
  /// parallelism enough in their columns.
  ChunkLevels(const Call& call, Index entry_count, Index row_bytes)
      : log_chunk(lesser(log2_up(greater<Index>(call.tuning().segment_chunk, row_bytes / 64)), max_log_chunk)),
        entries(entry_count) {
    while (windows(top) > Index{1} << (log_chunk + log_slack)) ++top;
  }

  [[nodiscard]] ULPZERO_FN Index windows(int level) const { return entries >> (level * log_chunk); }

  /// The rows of totals that come before those of a level. Level 0 is the input, and has none.
  [[nodiscard]] ULPZERO_FN Index rows_below(int level) const {
    Index rows = 0;
    for (int below = 1; below < level; ++below) rows += windows(below);
    return rows;
  }
};

template <class T, class Shape>
struct SegmentSumKernel {
  using bounds = Shape;
  using C = Compute<T>;
  using Bits = Unsigned<sizeof(T)>;
  static constexpr int pack = Shape::pack;
  static constexpr int packs = Shape::packs;
  static constexpr int batch = Shape::batch;
  template <class E>
  using PackOf = Pack<E, pack, (shapes::aligned_packs ? pack : 1) * sizeof(E)>;

  SegmentSumProblem problem;
  ChunkLevels levels;
  Walk<2> columns;  ///< From a pack's number to its offsets in the input and the output.
  Index width;      ///< In packs.
  Divider strands;  ///< Lanes that share a row.
  Index items;
  PackOf<C>* totals;
  int level;  ///< Whose totals to make; above the top for the sums themselves.

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    team.each([&](int group) {
      const Index first = (task * team.groups() + group) * lane_count;
      each_lane([&](int lane) {
        if (first + lane < items) run(strands.divide(first + lane));
      });
    });
  }

 private:
  /// One lane's columns of a row.
  struct Strand {
    PackOf<C> part[packs];

    ULPZERO_KERNEL static Strand all(C value) {
      Strand result;
      for (PackOf<C>& each : result.part) {
        for (C& element : each.element) element = value;
      }
      return result;
    }
    ULPZERO_KERNEL Strand operator+(Strand other) const {
      for (int j = 0; j < packs; ++j) {
        for (int i = 0; i < pack; ++i) other.part[j].element[i] += part[j].element[i];
      }
      return other;
    }
  };

  [[nodiscard]] ULPZERO_KERNEL Index column(Index strand, int j) const {
    return shapes::interleaved ? strand + j * strands.divisor() : strand * packs + j;
  }
  /// Past the end of the row the last pack is read again, which needs no branch.
  [[nodiscard]] ULPZERO_KERNEL Index column_to_read(Index strand, int j) const {
    return lesser(column(strand, j), width - 1);
  }

  /// The tree over load(0), ..., load(count - 1), and then `tail` if `has_tail`.
  template <class Load>
  ULPZERO_KERNEL static Strand sum_rows(int count, bool has_tail, const Strand& tail, const Load& load) {
    Strand waiting[ChunkLevels::max_log_chunk + ChunkLevels::log_slack];
    const int terms = count + (has_tail ? 1 : 0);
    Strand sum = tail;
    ULPZERO_KEEP_LOOP
    for (int first = 0; first < terms; first += batch) {
      Strand rows[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        rows[i] = first + i == count ? tail : Strand::all(Add<C>::identity);
        if (first + i < count) load(rows[i], first + i);
      }
      const bool last = first + batch >= terms;
      sum = count_in<Add<C>>(tree<Add<C>, batch>(rows), static_cast<unsigned>(first / batch), last,
                                          [&](int i) -> Strand& { return waiting[i]; });
    }
    return sum;
  }

  [[nodiscard]] ULPZERO_KERNEL const Bits* input_row(Index entry) const {
    const Index source = problem.sources.data != nullptr ? problem.sources[entry] : entry;
    return static_cast<const Bits*>(problem.in) + (problem.in_origin + source * problem.in_stride);
  }

  ULPZERO_KERNEL Strand sum_entries(Index first, int count, Index strand) const {
    Index offsets[packs];
    ULPZERO_UNROLL
    for (int j = 0; j < packs; ++j) offsets[j] = columns.at(column_to_read(strand, j)).offset[0];
    return sum_rows(count, false, Strand::all(Add<C>::identity), [&](Strand& row, int i) {
      if constexpr (Shape::look_ahead > 0) {
        const Bits* const ahead = input_row(lesser(first + i + Shape::look_ahead, levels.entries - 1));
        for (int j = 0; j < packs; j += 2) prefetch(ahead + offsets[j]);
      }
      const Bits* const from = input_row(first + i);
      ULPZERO_UNROLL
      for (int j = 0; j < packs; ++j) {
        const auto stored = *reinterpret_cast<const PackOf<Bits>*>(from + offsets[j]);
        for (int e = 0; e < pack; ++e) row.part[j].element[e] = decode<T>(Word<T>{stored.element[e]});
      }
    });
  }

  /// The tree over a range that starts a segment or a chunk, from the totals below `level`.
  ULPZERO_KERNEL Strand sum_range(const Range& range, Index strand) const {
    const Index length = range.end - range.begin;
    // What no full chunk of the next level up covers; at the top, everything.
    const auto left_at = [&](int at) {
      const Index whole = length >> (at * levels.log_chunk);
      return static_cast<int>(at + 1 == level ? whole : whole & ((1 << levels.log_chunk) - 1));
    };
    const int entries = left_at(0);
    Strand sum = sum_entries(range.end - entries, entries, strand);

    bool has_tail = entries > 0;
    for (int at = 1; at < level && (length >> (at * levels.log_chunk)) > 0; ++at) {
      const int count = left_at(at);
      const int shift = at * levels.log_chunk;
      const Index first = levels.rows_below(at) + (range.begin >> shift) + (length >> shift) - count;
      sum = sum_rows(count, has_tail, sum, [&](Strand& row, int i) {
        ULPZERO_UNROLL
        for (int j = 0; j < packs; ++j) row.part[j] = totals[(first + i) * width + column_to_read(strand, j)];
      });
      has_tail = has_tail || count > 0;
    }
    return sum;
  }

  ULPZERO_KERNEL void run(const Divider::Result& item) const {
    const auto [number, strand] = item;
    const Segments& segments = problem.segments;
    const bool final = level > levels.top;
    const bool stopped = is_raised(problem.unless);

    Range range{};
    if (final) {
      range = segments.range(number);
      if (!segments.dense && range.begin == range.end) return;
    } else {  // A full chunk that starts in this window also covers its last entry.
      const Index size = Index{1} << (level * levels.log_chunk);
      const Range whole = segments.range(segments.around((number + 1) * size - 1));
      range.begin = number * size + (whole.begin & (size - 1));
      range.end = range.begin + size;
      if (range.end > whole.end) return;
    }

    const Strand sum = range.begin == range.end ? Strand::all(0) : sum_range(range, strand);
    if (stopped) return;
    ULPZERO_UNROLL
    for (int j = 0; j < packs; ++j) {
      if (column(strand, j) >= width) return;
      if (!final) {
        totals[(levels.rows_below(level) + number) * width + column(strand, j)] = sum.part[j];
        continue;
      }
      PackOf<Bits> stored;
      for (int e = 0; e < pack; ++e) stored.element[e] = static_cast<Bits>(encode<T>(sum.part[j].element[e]));
      const Index offset = problem.out_origin + segments.key(number) * problem.out_stride +
                           columns.at(column(strand, j)).offset[1];
      *reinterpret_cast<PackOf<Bits>*>(static_cast<Bits*>(problem.out) + offset) = stored;
    }
  }
};

/// `columns` runs over a row, with the strides of the input and then of the output.
template <class T>
class SegmentSum {
 public:
  SegmentSum(const Call& call, Index entries, const Loops& columns)
      : call_(call),
        columns_(columns),
        row_bytes_(columns.iterations() * Index{sizeof(Compute<T>)}),
        levels_(call, entries, row_bytes_) {}

  [[nodiscard]] Index scratch_bytes() const { return levels_.rows_below(levels_.top + 1) * row_bytes_; }

  /// Takes as many columns as it can in packs, and the rest one by one.
  void run(SegmentSumProblem problem, std::byte* scratch) const {
    using Wide = shapes::Segments<sizeof(T), true>;
    Loops outer = columns_;
    Loop inner = outer.pop();
    const Index packs = packs_fit(problem, Wide::pack) ? inner.extent / Wide::pack : 0;
    run_columns<Wide>(problem, outer, {packs, {Wide::pack, Wide::pack}}, scratch);

    inner.extent -= packs * Wide::pack;
    problem.in_origin += packs * Wide::pack;
    problem.out_origin += packs * Wide::pack;
    run_columns<shapes::Segments<sizeof(T), false>>(problem, outer, inner, scratch);
  }

 private:
  [[nodiscard]] bool packs_fit(const SegmentSumProblem& problem, Index pack) const {
    const Index alignment = shapes::aligned_packs ? pack : 1;
    for (const Index offset : {problem.in_origin, problem.in_stride, problem.out_origin, problem.out_stride}) {
      if (offset % alignment != 0) return false;
    }
    return columns_.contiguous(0, alignment) && columns_.contiguous(1, alignment) &&
           is_aligned(problem.in, alignment * Index{sizeof(T)}) && is_aligned(problem.out, alignment * Index{sizeof(T)});
  }

  template <class Shape>
  void run_columns(const SegmentSumProblem& problem, Loops columns, const Loop& inner, std::byte* scratch) const {
    using Kernel = SegmentSumKernel<T, Shape>;
    if (inner.extent == 0) return;
    columns.push(inner);
    const Index width = columns.iterations();
    Kernel kernel{problem, levels_, Walk<2>(columns), width, Divider(divide_up(width, Shape::packs)), 0,
                  reinterpret_cast<decltype(Kernel::totals)>(scratch), 0};
    const int groups = call_.usual_groups(kernel_groups<Kernel>(call_));
    for (kernel.level = 1; kernel.level <= levels_.top + 1; ++kernel.level) {
      const bool final = kernel.level > levels_.top;
      const Index rows = final ? problem.segments.count : levels_.windows(kernel.level);
      kernel.items = rows * kernel.strands.divisor();
      const Index elements = (rows + levels_.windows(final ? 0 : kernel.level - 1)) * width * Shape::pack;
      launch(call_, {final ? "sums" : "chunks", divide_up(kernel.items, Index{groups} * lane_count), groups, 0, elements}, kernel);
    }
  }

  const Call& call_;
  Loops columns_;
  Index row_bytes_;
  ChunkLevels levels_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
