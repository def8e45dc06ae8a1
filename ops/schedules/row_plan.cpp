#include <ulpzero/ops/schedules/row_plan.hpp>

#include <algorithm>
#include <cstddef>

#include <ulpzero/ops/schedules/row_search.hpp>
#include <ulpzero/ops/schedules/streaming.hpp>

namespace ulpzero::detail {
namespace {

bool packs_fit(const RowProblem& problem, const Loops& kept, const Loops& along,
               const ProgramFacts& program, int pack) {
  if ((along.innermost().extent & (pack - 1)) != 0) return false;
  for (int operand = program.per_element ? row_output : row_input; operand < max_operands;
       ++operand) {
    if (!problem.has(operand)) continue;
    const void* const data = operand == row_output ? problem.out : problem.in[operand - row_input];
    const bool fits = is_aligned(data, Index{pack} * program.element_bytes) &&
                      along.contiguous(operand, pack) && kept.aligned(operand, pack);
    if (!fits) return false;
  }
  return true;
}

std::optional<SkewedCut> plan_skewed(const Call& call, const ProgramFacts& program,
                                     const Loops& kept, const Loops& along) {
  if (!program.skewed || along.size() < 2) return std::nullopt;
  const Index lane_count = call.limits().lanes;
  int closest = along.size() - 1;
  for (int i = 0; i < along.size(); ++i) {
    const bool usable = input_reach(along[i]) != 0 && 2 * along[i].extent >= fewest_rows_across;
    if (usable && input_reach(along[i]) < input_reach(along[closest])) closest = i;
  }
  const Loop rows = kept.innermost();
  const bool rows_closer =
      input_reach(rows) != 0 && input_reach(rows) < input_reach(along[closest]);

  SkewedCut cut{.lanes = along[closest]};
  for (int i = 0; i < along.size(); ++i) {
    if (i != closest) (i < closest ? cut.heads : cut.length) *= along[i].extent;
  }
  const Index block = program.skewed_block;
  cut.partials = divide_up(along.iterations(), block);
  // Where a stretch ends, each lane finds its own addresses, which a CPU does one at a time.
  const Index shortest = program.any_span ? block / 2 : 2 * block;
  if (rows_closer || cut.length < shortest ||
      !within_budget(program, kept.iterations(), along.iterations(), cut.partials)) {
    return std::nullopt;
  }

  const Index sets = divide_up(cut.lanes.extent, lane_count);
  cut.block_sets = static_cast<int>(lesser<Index>(sets, program.skewed->sets));
  cut.blocks = divide_up(sets, cut.block_sets);
  // Unless the lanes are in phase, each chunk reads one block past its end: keep chunks long.
  const Index items = kept.iterations() * cut.heads * cut.blocks;
  const Index wanted = wanted_groups(call, kept.iterations() * along.iterations());
  const Index pieces = cut.length % block == 0 ? wanted : divide_up(wanted, call.tuning().waves);
  const Index chunk = divide_up(cut.length, greater<Index>(pieces / items, 1));
  cut.chunk = static_cast<int>(std::clamp<Index>(divide_up(chunk, block), 2, 4096) * block);
  cut.chunks = divide_up(cut.length, cut.chunk);
  return cut;
}

}  // namespace

RowPlan plan_rows(const Call& call, const RowProblem& problem, const ProgramFacts& program) {
  RowPlan plan;
  plan.kept = problem.kept;
  if (program.numbered) plan.kept.number(row_number);
  plan.kept.sort_by_stride(row_input);
  plan.kept.merge();
  if (!program.numbered) plan.kept.number(row_number);
  Loops along = problem.reduced;
  if (program.any_order) along.sort_by_stride(row_input);
  along.merge();
  const Index rows = plan.kept.iterations();
  plan.elements = rows * along.iterations();

  unsigned usable = 0;
  for (std::size_t i = 0; i < program.shapes.size(); ++i) {
    const int pack = program.shapes[i].pack;
    if (pack == 1 || packs_fit(problem, plan.kept, along, program, pack)) usable |= 1U << i;
  }
  const RowCutter cutter(call, program, plan.kept, along);
  for (const ShapeFacts& shape : program.shapes) {
    if (((usable >> plan.first.shape) & 1) != 0 && cutter.cut(plan.first, shape)) break;
    ++plan.first.shape;
  }
  if (program.per_element) {
    Loops all = plan.kept;
    for (const Loop& loop : along) all.push(loop);
    plan.first.streams =
        streams_out(call, all, row_output, problem.out, problem.in[0], program.element_bytes);
  }
  plan.skewed = plan_skewed(call, program, plan.kept, along);
  if (program.any_span) take_cheapest_cut(plan, {call, problem, program, cutter, usable});

  if (plan.skewed) {
    plan.first.chunks = plan.first.partial_row_stride = plan.skewed->partials;
    plan.first.partial_chunk_stride = 1;
  } else if (plan.first.chunks == 1) {
    return plan;
  }

  ProgramFacts totals = program;
  totals.element_bytes = program.total_bytes;
  totals.passes = 1;
  ScratchLayout scratch;
  RowCut* previous = &plan.first;
  do {
    previous->partials_offset = scratch.add(rows * previous->chunks * program.total_bytes);
    Loops kept = plan.kept;
    for (Loop& loop : kept) {
      loop.stride[row_input] = loop.stride[row_number] * previous->partial_row_stride;
      std::fill(loop.stride + row_input + 1, loop.stride + max_operands, 0);
    }
    kept.merge();
    Loops partials;
    partials.push({previous->chunks, {0, 0, previous->partial_chunk_stride}});
    previous = &plan.later.emplace_back();
    RowCutter(call, totals, kept, partials).cut(*previous, program.partials);
  } while (previous->chunks > 1);

  const int stats = program.per_element ? program.passes : program.passes - 1;
  plan.stats_offset = scratch.add(rows * stats * program.total_bytes);
  plan.scratch_bytes = scratch.bytes();
  return plan;
}

}  // namespace ulpzero::detail
