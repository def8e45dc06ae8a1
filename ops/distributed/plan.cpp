#include <algorithm>
#include <cstdlib>

#include <ulpzero/ops/distributed/kernels.hpp>

namespace ulpzero::detail {
namespace {

/// The lanes that lie along one row. The rest of a group takes its neighbours.
Index span_for(const Call& call, const Loop& rows, const Loops& along, const PieceFacts& kernel) {
  const Index lanes = call.limits().lanes;
  const Index reach = std::abs(rows.stride[row_input]);
  const bool neighbours_closer =
      reach != 0 && reach < std::abs(along.innermost().stride[row_input]);
  const Index length = along.iterations();
  if (!kernel.any_span) {
    const bool across = neighbours_closer || length <= call.tuning().short_row;
    return across && 2 * rows.extent >= lanes ? 1 : lanes;
  }
  if (neighbours_closer) return lanes / lesser(power_of_two_up(rows.extent), lanes);
  return lesser(power_of_two_up(divide_up(length, kernel.values)), lanes);
}

}  // namespace

PiecePlan plan_pieces(const Call& call, const RowProblem& problem, const Interval& range,
                      const PieceFacts& kernel) {
  PiecePlan plan{problem, {}, {}};
  RowCut& cut = plan.rows;
  cut.outer = problem.kept;
  cut.outer.number(row_number);
  cut.outer.sort_by_stride(row_input);
  cut.outer.merge();
  cut.lanes = cut.outer.pop();
  cut.along = problem.reduced;
  cut.along.merge();

  const Index span = span_for(call, cut.lanes, cut.along, kernel);
  cut.log_span = log2_up(span);
  cut.set_rows = call.limits().lanes >> cut.log_span;
  cut.blocks = cut.sets.extent = divide_up(cut.lanes.extent, cut.set_rows);
  for (int i = 0; i < max_operands; ++i) cut.sets.stride[i] = cut.lanes.stride[i] * cut.set_rows;

  // The host joins every total, so there are fewer waves than in a reduction on one device. A few
  // CPU threads still need more chunks than there are short pieces, to share them out evenly.
  const Index wanted = call.runs_alone(problem.kept.iterations() * range.size())
                           ? 1
                           : greater<Index>(call.busy_groups() * call.tuning().waves / 2, 64);
  const Index tile = span * kernel.values;
  const Index tiles = cut.items() * divide_up(range.size(), tile);
  const Index each = lesser<Index>(power_of_two_down(tiles / wanted), kernel.most_tiles);
  const Index chunk = lesser(each * tile * kernel.groups, power_of_two_down(range.size()));
  plan.pieces = Pieces(range, log2_up(chunk));
  plan.groups = static_cast<int>(greater<Index>(chunk / (each * tile), 1));
  return plan;
}

}  // namespace ulpzero::detail
