// The cut of the rows for one launch.
#pragma once

#include <cstdlib>

#include <ulpzero/ops/schedules/row_plan.hpp>

namespace ulpzero::detail {

/// Reading across fewer rows than this wastes most of each memory transaction.
inline constexpr Index fewest_rows_across = 8;

inline Index input_reach(const Loop& loop) { return std::abs(loop.stride[row_input]); }

/// The groups to cut work of this size for.
Index wanted_groups(const Call& call, Index elements);

/// Whether so many totals for each row keep all scratch under 1% of the input plus 1 MiB. Later
/// launches add a small part of this, and no more than the fixed allowance again.
bool within_budget(const ProgramFacts& program, Index rows, Index length, Index partials);

/// Cuts `kept` x `along`. Each function that returns a bool says whether it made a usable cut.
class RowCutter {
 public:
  RowCutter(const Call& call, const ProgramFacts& program, const Loops& kept, const Loops& along);

  /// The usual cut with this shape, by rules of thumb.
  bool cut(RowCut& cut, const ShapeFacts& shape) const;

  // Any other cut is made in two steps.

  /// Gives each row `span` lanes.
  bool lay(RowCut& cut, const ShapeFacts& shape, Index span) const;
  /// Gives each group `each` tiles of a row, and each chunk at most `members` groups. Both are
  /// powers of two, and mean nothing to a shape that holds its rows.
  bool share(RowCut& cut, const ShapeFacts& shape, Index each, Index members) const;

  [[nodiscard]] Index row_tiles(const RowCut& cut, const ShapeFacts& shape) const;
  /// How many of so many groups can share a row: their totals must fit one slot.
  [[nodiscard]] static Index sharers(const RowCut& cut, int groups);

 private:
  [[nodiscard]] Index span_for(const ShapeFacts& shape) const;
  bool hold(RowCut& cut, const ShapeFacts& shape) const;
  bool stream(RowCut& cut, const ShapeFacts& shape) const;

  const Call& call_;
  const ProgramFacts& program_;
  Index lane_count_;
  Index rows_;
  Index length_;
  Index wanted_;
  const Loops& along_;
  Loops outer_;
  Loop lanes_;
  bool lengthwise_;  // Whether a row's elements are closer together than its neighbours are.
};

}  // namespace ulpzero::detail
