#include <ulpzero/ops/schedules/row_search.hpp>

#include <cstddef>
#include <cstdint>

#include <ulpzero/ops/schedules/estimate.hpp>
#include <ulpzero/ops/schedules/row_cost.hpp>

namespace ulpzero::detail {
namespace {

struct Choice {
  std::uint8_t shape;
  std::uint8_t span;
  std::uint8_t each;
  std::uint8_t members;
};

/// Enters each way to share out rows that are laid as in `cut`.
void enter_shares(Contest<Choice>& contest, const RowSearch& search, const ShapeFacts& shape,
                  RowCut& cut) {
  const auto& [call, problem, program, cutter, usable] = search;
  const Index tiles = cutter.row_tiles(cut, shape);
  const Index most = RowCutter::sharers(cut, call.max_groups(shape.kernel_groups));
  if (shape.held > 0 && tiles > most) return;

  const RowCost cost(call, problem, program, cut);
  const auto enter = [&](Index each, Index members) {
    if (!search.cutter.share(cut, shape, each, members)) return;
    // A chunk must dwarf its total, whose traffic is not in the costs.
    const Index chunk = cut.along.iterations() / cut.chunks * search.program.element_bytes;
    if (cut.chunks > 1 && chunk < Index{100} * search.program.total_bytes) return;
    const auto byte = [](Index value) { return static_cast<std::uint8_t>(value); };
    contest.enter({byte(cut.shape), byte(1 << cut.log_span), byte(each), byte(members)},
                  cost.cycles(cut));
  };
  if (shape.held > 0) return enter(1, 1);

  const Index usual = RowCutter::sharers(cut, call.usual_groups(shape.kernel_groups));
  for (Index each = 1; each <= lesser(program.max_tiles, 64) && each < 2 * tiles; each *= 2) {
    const Index pieces = shift_up(tiles, each);
    if (pieces <= most) enter(each, most);
    if (pieces > usual && usual > 1) enter(each, usual);
    if (pieces > 1) enter(each, 1);
  }
}

std::optional<Choice> cheapest(const RowPlan& plan, const RowSearch& search) {
  const auto& [call, problem, program, cutter, usable] = search;
  Contest<Choice> contest(plan.skewed
                              ? skewed_cycles(call, problem, program, *plan.skewed)
                              : RowCost(call, problem, program, plan.first).cycles(plan.first));
  for (RowCut cut; (usable >> cut.shape) != 0; ++cut.shape) {
    if (((usable >> cut.shape) & 1) == 0) continue;
    const ShapeFacts& shape = program.shapes[static_cast<std::size_t>(cut.shape)];
    for (Index span = call.limits().lanes; span > 0 && contest.open(); span /= 2) {
      if (cutter.lay(cut, shape, span)) enter_shares(contest, search, shape, cut);
    }
  }
  return contest.winner();
}

}  // namespace

void take_cheapest_cut(RowPlan& plan, const RowSearch& search) {
  const ProgramFacts& program = search.program;
  if (plan.elements <= too_few_to_search && plan.first.chunks == 1 && !plan.skewed) return;
  SearchKey key(search.call);
  key.add(plan.kept).add(plan.first.along);
  key.add({program.element_bytes, program.total_bytes, program.passes, program.per_element,
           program.numbered, program.max_tiles, plan.skewed ? program.skewed->slots : 0,
           search.problem.moved, search.usable});
  for (const ShapeFacts& s : program.shapes) {
    key.add({s.sets, s.slots, s.pack, s.held, s.shortest, s.kernel_groups});
  }
  const std::optional<Choice> choice = remembered(key, [&] { return cheapest(plan, search); });
  if (!choice) return;

  RowCut cut;
  cut.shape = choice->shape;
  const ShapeFacts& shape = program.shapes[choice->shape];
  search.cutter.lay(cut, shape, choice->span);
  search.cutter.share(cut, shape, choice->each, choice->members);
  plan.first = cut;
  plan.skewed.reset();
}

}  // namespace ulpzero::detail
