// A rank's own part of the work: one launch for each pass over its pieces.
#pragma once

#include <ulpzero/ops/distributed/formula.hpp>
#include <ulpzero/ops/distributed/pieces.hpp>
#include <ulpzero/ops/schedules/row_plan.hpp>

namespace ulpzero::detail {

/// A team takes one piece of one set of rows.
struct PiecePlan {
  RowProblem problem;
  RowCut rows;  ///< As if they were never cut along their length.
  Pieces pieces;
  int groups = 1;  ///< In a team.
};

/// What the planner must know of a kernel.
struct PieceFacts {
  int values;  ///< Of a tile, in each lane.
  int most_tiles;
  int groups;
  bool any_span;
};

/// `problem` holds `range` of its rows, and is not empty.
PiecePlan plan_pieces(const Call& call, const RowProblem& problem, const Interval& range,
                      const PieceFacts& kernel);

/// Arrays of totals have one for each row, in C order, and repeat that.
template <Side>
struct PieceKernels {
  /// A scan gives each piece to a single group.
  static PieceFacts facts(const Call& call, const Formula& formula, bool scan);
  /// Leaves each piece's totals. A second pass reads the `stats` of the first.
  static void fold(const Call& call, const PiecePlan& plan, const Formula& formula, int pass,
                   const void* stats, void* totals);
  /// `subtrees` are those of Pieces::subtree_ending_at.
  static void scan(const Call& call, const PiecePlan& plan, const void* subtrees, bool exclusive);
};

}  // namespace ulpzero::detail
