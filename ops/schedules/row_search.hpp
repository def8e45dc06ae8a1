// On a GPU, which of all the cuts of the rows is best depends on too much for rules of thumb: the
// lanes that idle, the sectors that each operand wastes, the teams that fit, and the launches.
#pragma once

#include <ulpzero/ops/schedules/row_cutter.hpp>

namespace ulpzero::detail {

struct RowSearch {
  const Call& call;
  const RowProblem& problem;
  const ProgramFacts& program;
  const RowCutter& cutter;
  unsigned usable;  ///< A bit for each shape whose packs suit the tensors.
};

/// Replaces the plan's first launch, skewed or not, if the costs say that another is clearly
/// faster.
void take_cheapest_cut(RowPlan& plan, const RowSearch& search);

}  // namespace ulpzero::detail
