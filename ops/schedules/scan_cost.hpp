// What a cut of a scan costs a GPU.
#pragma once

#include <ulpzero/ops/schedules/scan_plan.hpp>

namespace ulpzero::detail {

/// In the terms of scan_plan.hpp.
struct ScanCut {
  Loop along;
  Loop lanes;  ///< The innermost loop over the rows.
  Index rows;
  int span;
  int depth;  ///< The slots of a tile that one row has.
  int train;
  int groups;
  Index steps;
  Index blocks;
  Index chunks;
};

double scan_cycles(const Call& call, const ScanTraits& traits, const ScanCut& cut);

}  // namespace ulpzero::detail
