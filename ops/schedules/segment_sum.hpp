// The launches that sum segments of rows.
#pragma once

#include <cstddef>
#include <initializer_list>

#include <ulpzero/ops/schedules/segment_kernel.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// `columns` runs over a row, with the strides of the input and then of the output.
template <class T>
class SegmentSum {
 public:
  SegmentSum(const Call& call, Index entries, const Loops& columns)
      : call_(call),
        columns_(columns),
        row_bytes_(columns.iterations() * Index{sizeof(Compute<T>)}),
        levels_(call, entries, row_bytes_) {}

  [[nodiscard]] Index scratch_bytes() const {
    return levels_.rows_below(levels_.top + 1) * row_bytes_;
  }

  /// Takes as many columns as it can in packs, and the rest one by one.
  void run(SegmentSumProblem problem, std::byte* scratch) const {
    using Table = shapes::Segments<sizeof(T)>;
    constexpr Index pack = Table::Sums::pack;
    Loops outer = columns_;
    Loop inner = outer.pop();
    const Index packs = packs_fit(problem, pack) ? inner.extent / pack : 0;
    run_columns<typename Table::Chunks, typename Table::Sums>(problem, outer, {packs, {pack, pack}},
                                                              scratch);

    inner.extent -= packs * pack;
    problem.in_origin += packs * pack;
    problem.out_origin += packs * pack;
    run_columns<typename Table::Columns, typename Table::Columns>(problem, outer, inner, scratch);
  }

 private:
  [[nodiscard]] bool packs_fit(const SegmentSumProblem& problem, Index pack) const {
    const Index alignment = shapes::aligned_packs ? pack : 1;
    for (const Index offset :
         {problem.in_origin, problem.in_stride, problem.out_origin, problem.out_stride}) {
      if (offset % alignment != 0) return false;
    }
    return columns_.contiguous(0, alignment) && columns_.contiguous(1, alignment) &&
           is_aligned(problem.in, alignment * Index{sizeof(T)}) &&
           is_aligned(problem.out, alignment * Index{sizeof(T)});
  }

  template <class Chunks, class Sums>
  void run_columns(const SegmentSumProblem& problem, Loops columns, const Loop& inner,
                   std::byte* scratch) const {
    if (inner.extent == 0) return;
    columns.push(inner);
    for (int level = 1; level <= levels_.top; ++level)
      run_level<Chunks>(problem, columns, level, scratch);
    run_level<Sums>(problem, columns, levels_.top + 1, scratch);
  }

  template <class Shape>
  void run_level(const SegmentSumProblem& problem, const Loops& columns, int level,
                 std::byte* scratch) const {
    using Kernel = SegmentSumKernel<T, Shape>;
    const bool final = level > levels_.top;
    const Index rows = final ? problem.segments.count : levels_.windows(level);
    const Index width = columns.iterations();
    const Index strands = divide_up(width, Shape::packs);
    const Kernel kernel{problem,
                        levels_,
                        Walk<2>(columns),
                        width,
                        Divider(strands),
                        rows * strands,
                        reinterpret_cast<decltype(Kernel::totals)>(scratch),
                        level};
    const int groups = call_.usual_groups(kernel_groups<Kernel>(call_));
    const Index tasks = divide_up(kernel.items, Index{groups} * lane_count);
    const Index elements = (rows + levels_.windows(final ? 0 : level - 1)) * width * Shape::pack;
    launch(call_, {final ? "sums" : "chunks", tasks, groups, 0, elements}, kernel);
  }

  const Call& call_;
  Loops columns_;
  Index row_bytes_;
  ChunkLevels levels_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
