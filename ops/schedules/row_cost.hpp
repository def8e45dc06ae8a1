// What a cut of the rows costs a GPU.
#pragma once

#include <ulpzero/ops/schedules/row_plan.hpp>

namespace ulpzero::detail {

/// Prices the cuts that have the shape and the span of a given one.
class RowCost {
 public:
  RowCost(const Call& call, const RowProblem& problem, const ProgramFacts& program,
          const RowCut& like);

  [[nodiscard]] double cycles(const RowCut& cut) const;

 private:
  const Call& call_;
  const ProgramFacts& program_;
  double sets_;   // Of rows, in all.
  double tiles_;  // In a row.
  int sweeps_;    // Over each tile, of which
  int reads_;     // these load it.
  double input_bytes_ = 0;
  double output_bytes_ = 0;
  double tile_instructions_ = 0;
  double cache_cycles_ = 0;
};

/// What another cut must beat to be used instead.
double skewed_cycles(const Call& call, const RowProblem& problem, const ProgramFacts& program,
                     const SkewedCut& cut);

}  // namespace ulpzero::detail
