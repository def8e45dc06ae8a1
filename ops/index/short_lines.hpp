// An accumulation with no sort, for lines of few indices on a device of many lanes. Each lane takes
// one element and reads the indices of its line. The first with each destination folds them all.
#pragma once

#include <cstdint>
#include <optional>

#include <ulpzero/ops/index/indices.hpp>
#include <ulpzero/ops/schedules/segment_extremes.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

inline constexpr int log_longest_line = 6;  ///< A word has a bit for each position in a line.
/// Beside a Selection's operands: the position in the line.
inline constexpr int in_line = 3;

template <class Program>
struct FoldLine {
  using Rows = SegmentRows<Program>;

  Rows rows;
  Indices indices;
  Index stride;
  Loop along;

  /// The positions in the line that have this one's index.
  ULPZERO_KERNEL std::uint64_t fetch(Index /*iteration*/, const Index* offset) const {
    const Index step = along.stride[in_indices];
    const auto own = static_cast<Index>(indices[offset[in_indices]]);
    std::uint64_t same = 0;
    indices.for_run(offset[in_indices] - offset[in_line] * step, step, along.extent,
                    [&](Index i, Index index) { same |= std::uint64_t{index == own} << i; });
    return same;
  }

  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* offset, std::uint64_t same) const {
    std::uint64_t later = same >> offset[in_line];
    if (later << offset[in_line] != same) return;
    int count = 0;
    for (; same != 0; same &= same - 1) ++count;
    Index at = offset[in_taken];
    const auto next = [&](int /*i*/) -> typename Rows::Total {
      for (; (later & 1) == 0; later >>= 1) at += along.stride[in_taken];
      later -= 1;
      return rows.program.term(Word<typename Rows::Input>{rows.in[at]});
    };
    const auto total = fold_few<typename Rows::Fold, log_longest_line>(count, next);
    const auto index = static_cast<Index>(indices[offset[in_indices]]);
    rows.template finish<1>(offset[in_table] + index * stride,
                            PackOf<typename Rows::Total, 1>(total), count);
  }
};

class ShortLines {
 public:
  /// Absent where grouping is quicker.
  static std::optional<ShortLines> plan(const Call& call, const Accumulation& problem) {
    if (!shapes::interleaved || problem.sorted != nullptr || problem.drops) return std::nullopt;
    const Selection& selection = problem.selection;
    const std::optional<TableLines> split = lines_of(selection);
    if (!split) return std::nullopt;
    ShortLines lines;
    lines.along_ = split->along;
    lines.loops_ = split->across;
    const Index length = lines.along_.extent;
    if (length > longest) return std::nullopt;
    // Neighbouring lanes take one line, however it lies, and so share their reads of it.
    lines.loops_.sort_by_stride(in_taken);
    lines.along_.stride[in_line] = 1;
    lines.loops_.push(lines.along_);
    // Each column repeats the search, which is worth it only to save launches.
    const bool small =
        lines.loops_.iterations() / (longest / 2) < call.busy_groups() * lane_count / length;
    if (selection.columns.size() > 0 && !small) return std::nullopt;
    return lines;
  }

  /// The indices have been checked, or are being checked by whatever raises `unless`. A destination
  /// that none names is left alone.
  void fold(const Call& call, const Accumulation& problem, Alarm unless) const {
    const Selection& selection = problem.selection;
    const SegmentFoldProblem rows{.folding = problem.folding(),
                                  .widens = problem.out.dtype != selection.dtype,
                                  .in = problem.source,
                                  .out = problem.out.data,
                                  .onto_old = problem.old == Accumulation::Old::joined};
    if constexpr (shapes::interleaved) {
      with_program(selection.dtype, rows.folding, [&]<class Program>(const Program& program) {
        run_map<4, 1>(
            call, "lines", loops_,
            FoldLine<Program>{{rows, program}, indices_of(selection), selection.stride, along_},
            unless);
      });
    }
  }

 private:
  static constexpr Index longest = Index{1} << log_longest_line;

  Loops loops_;
  Loop along_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
