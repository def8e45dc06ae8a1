// Folds the segments of a short axis, in many columns that cannot be read along rows. Each lane
// of a GPU takes a *cell*, one column of one segment, in the order of the output's memory.
#pragma once

#include <ulpzero/ops/schedules/segment_program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Program>
class CellKernel {
 public:
  using bounds = shapes::Map;

  [[nodiscard]] static bool suits(const SegmentFoldProblem& problem) {
    constexpr int narrow = shapes::SegmentTiles<sizeof(Total)>::narrow;
    const Loops& columns = problem.columns;
    return problem.segments.count > 0 && problem.segments.entries <= 1 << log_entries &&
           columns.iterations() >= lane_count &&
           (runs_along_columns(problem) || columns.innermost().extent <= narrow);
  }

  static void run(const Call& call, const SegmentFoldProblem& problem, const Program& program) {
    const Segments& segments = problem.segments;
    const Loops loops = each_cell(problem.columns, segments, problem.out_stride);
    CellKernel kernel;
    kernel.rows_ = {problem, program};
    kernel.unless_ = problem.unless;
    kernel.walk_ = Walk<3>(loops);
    kernel.cells_ = loops.iterations();
    const Index elements = kernel.cells_ + segments.entries * problem.columns.iterations();
    launch_items(call, "cells", kernel.cells_, elements, kernel);
  }

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless_)) return;
    for_items(team, task, cells_, [&](Index cell) { fold(walk_.at(cell).offset); });
  }

 private:
  using Rows = SegmentRows<Program>;
  using Total = typename Rows::Total;
  static constexpr int log_entries = 9;  ///< The axis has at most 2^this.
  enum { in_input, in_output, in_segments };

  ULPZERO_KERNEL void fold(const Index* offset) const {
    const Index segment = offset[in_segments];
    const Range range = rows_.segments.range(segment);
    const auto count = static_cast<int>(range.end - range.begin);
    if (count == 0 && rows_.keeps_empty) return;
    const auto get = [&](int i) -> Total {
      const Index entry = range.begin + i;
      const Index row = rows_.sources.data != nullptr ? rows_.sources[entry] : entry;
      const Index at = rows_.in_origin + row * rows_.in_stride + offset[in_input];
      return rows_.program.term(Word<typename Rows::Input>{rows_.in[at]});
    };
    const Total total = count == 0   ? rows_.program.none()
                        : count == 1 ? get(0)
                                     : fold_few<typename Rows::Fold, log_entries>(count, get);
    rows_.template finish<1>(rows_.out_row(segment) + offset[in_output], PackOf<Total, 1>(total),
                             count);
  }

  Rows rows_;
  Alarm unless_;
  Walk<3> walk_;
  Index cells_ = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
