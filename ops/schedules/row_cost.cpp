#include <ulpzero/ops/schedules/row_cost.hpp>

#include <algorithm>

#include <ulpzero/ops/schedules/estimate.hpp>

namespace ulpzero::detail {
namespace {

double operand_bytes(const RowProblem& problem, const ProgramFacts& program) {
  return real(problem.kept.iterations() * problem.reduced.iterations()) * program.element_bytes;
}

/// Such an operand, a weight for instance, stays in the cache.
bool is_broadcast(const RowProblem& problem, int operand) {
  const auto still = [&](const Loop& loop) { return loop.stride[operand] == 0; };
  return std::any_of(problem.kept.begin(), problem.kept.end(), still) ||
         std::any_of(problem.reduced.begin(), problem.reduced.end(), still);
}

/// How often the rows are gone through.
int sweeps_of(const RowProblem& problem, const ProgramFacts& program) {
  return program.passes + (program.per_element && problem.has(row_output) ? 1 : 0);
}

/// One for each sweep, and one for the totals of each pass.
int chunked_launches(int sweeps, const ProgramFacts& program) { return sweeps + program.passes; }

}  // namespace

RowCost::RowCost(const Call& call, const RowProblem& problem, const ProgramFacts& program,
                 const RowCut& like)
    : call_(call), program_(program), sets_(real(like.outer.iterations() * like.sets.extent)) {
  const Costs& costs = cost_table();
  const ShapeFacts& shape = program.shapes[static_cast<std::size_t>(like.shape)];
  const Index length = like.along.iterations();
  const Index slot = Index{shape.pack} << like.log_span;
  const Index tile = slot * shape.slots;
  tiles_ = real(shift_up(length, tile));
  sweeps_ = sweeps_of(problem, program);
  reads_ = shape.held > 0 ? 1 : sweeps_;

  const Loop line = like.along.innermost();
  const Loop lines = like.along.size() > 1 ? like.along[like.along.size() - 2] : Loop{};
  const Index rows = lesser<Index>(call.limits().lanes >> like.log_span, like.lanes.extent);
  // By so many elements of each row of a set.
  const auto touched = [&](int operand, Index elements, int piece_bytes) {
    const Index count = lesser(elements, length);
    const Index ends = divide_up(count, line.extent);
    return real(divide_up(ends, lines.extent)) *
           pieces_touched({{{lesser(count, line.extent), line.stride[operand]},
                            {lesser(ends, lines.extent), lines.stride[operand]},
                            {rows, like.lanes.stride[operand]}}},
                          program.element_bytes, piece_bytes);
  };

  const double slots = sets_ * real(shift_up(length, slot));
  const double full_tiles = sets_ * std::max(real(length) / real(tile), 1.0);
  int accesses = 0;
  int terms = 0;
  for (int operand = row_input; operand < max_operands; ++operand) {
    if (!problem.has(operand)) continue;
    if (is_broadcast(problem, operand)) {
      ++accesses;
      continue;
    }
    accesses += reads_;
    ++terms;
    input_bytes_ += operand_bytes(problem, program);
    cache_cycles_ +=
        reads_ * (slots * costs.line_load * touched(operand, slot, costs.line_bytes) +
                  full_tiles * costs.sector * touched(operand, tile, costs.sector_bytes));
  }
  if (sweeps_ > program.passes) {
    ++accesses;
    output_bytes_ = operand_bytes(problem, program);
    cache_cycles_ += slots * costs.line_store * touched(row_output, slot, costs.line_bytes);
  }

  const bool ragged = lines.extent > 1 && line.extent % tile != 0;
  const double ragged_share = ragged ? std::min(real(tile) / real(line.extent), 1.0) : 0;
  const double access = costs.rows.access + ragged_share * costs.rows.ragged_access;
  const double term =
      terms * costs.rows.term + (program.total_bytes >= 8 ? costs.rows.wide_term : 0);
  tile_instructions_ = sweeps_ * costs.rows.tile +
                       shape.slots * (accesses * access + shape.pack * program.passes * term);
}

double RowCost::cycles(const RowCut& cut) const {
  const Costs& costs = cost_table();
  const bool chunked = cut.chunks > 1;
  const int starts = chunked ? sweeps_ : 1;
  const double hooks = program_.numbered ? cut.block_sets * costs.rows.hooks : 0;
  const int joins = cut.members > 1 ? program_.passes : 0;

  Estimate estimate{
      .launches = chunked ? chunked_launches(sweeps_, program_) : 1,
      .teams = cut.tasks(),
      .team_groups = cut.groups(),
      .instructions = real(cut.items() * cut.members) * (starts * costs.rows.group + hooks) +
                      sets_ * tiles_ * tile_instructions_,
      .cache_cycles = cache_cycles_,
      .waits = reads_ * tiles_ / real(cut.chunks * cut.members) * costs.load_wait +
               (starts + joins) * costs.team_wait};
  // What is read between two readings of an element decides whether the second finds it cached.
  const double between = chunked ? input_bytes_ : input_bytes_ / estimate.waves(call_);
  const double crowding = between / costs.cache_bytes;
  const double missed = 1 - 1 / (1 + crowding * crowding * crowding);
  estimate.memory_bytes = input_bytes_ * (1 + (reads_ - 1) * missed) + output_bytes_;
  return estimate.cycles(call_);
}

double skewed_cycles(const Call& call, const RowProblem& problem, const ProgramFacts& program,
                     const SkewedCut& cut) {
  const Costs& costs = cost_table();
  int inputs = 0;
  for (int operand = row_input; operand < max_operands; ++operand) inputs += problem.has(operand);
  // Any other cut leaves most of each sector for much later, which only the cache can make good.
  if (inputs * operand_bytes(problem, program) > 2 * costs.cache_bytes) return 0;

  const Index block = program.skewed_block;
  const Index reach = divide_up(cut.length, cut.chunks) + (cut.length % block != 0 ? block : 0);
  const double steps = program.passes * real(reach) / program.skewed->slots;
  return Estimate{.launches = chunked_launches(sweeps_of(problem, program), program),
                  .teams = problem.kept.iterations() * cut.heads * cut.chunks * cut.blocks,
                  .waits = steps * (costs.load_wait + costs.team_wait)}
      .cycles(call);
}

}  // namespace ulpzero::detail
