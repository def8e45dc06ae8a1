#include <ulpzero/ops/schedules/row_plan.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace ulpzero::detail {
namespace {

/// Reading across fewer rows than this wastes most of each memory transaction.
constexpr Index fewest_rows_across = 8;

Index input_reach(const Loop& loop) { return std::abs(loop.stride[row_input]); }

/// The groups to cut work of this size for.
Index wanted_groups(const Call& call, Index elements) {
  return call.runs_alone(elements) ? 1 : call.busy_groups() * call.tuning().waves;
}

/// Whether so many totals for each row keep all scratch under 1% of the input plus 1 MiB. Later
/// launches add a small part of this, and no more than the fixed allowance again.
bool within_budget(const ProgramFacts& program, Index rows, Index length, Index partials) {
  const Index budget = (256 << 10) + rows * length / 112 * program.element_bytes;
  return rows * (partials + program.passes) <= budget / program.total_bytes;
}

/// Plans one launch over `kept` x `along`.
class Cutter {
 public:
  Cutter(const Call& call, const ProgramFacts& program, const Loops& kept, const Loops& along)
      : call_(call),
        program_(program),
        lane_count_(call.limits().lanes),
        rows_(kept.iterations()),
        length_(along.iterations()),
        wanted_(wanted_groups(call, rows_ * length_)),
        along_(along),
        outer_(kept) {
    // Too few elements to fill a group: take its rows from the next loop out.
    if (kept.size() > 1 && kept.innermost().extent * length_ < lane_count_) {
      std::swap(outer_[kept.size() - 1], outer_[kept.size() - 2]);
    }
    lanes_ = outer_.pop();
    lengthwise_ = lanes_.extent == 1 || input_reach(lanes_) == 0 ||
                  (length_ > 1 && input_reach(along.innermost()) <= input_reach(lanes_));
  }

  /// Fills in `cut`, or returns false if this shape does not suit the rows.
  bool cut(RowCut& cut, const ShapeFacts& shape, bool packs_fit) const {
    if (shape.pack > 1 && !(packs_fit && lengthwise_)) return false;
    if (lengthwise_ && length_ < shape.shortest) return false;
    if (shape.held > 0 && along_.size() > 1) return false;
    if (shape.in_registers && shape.sets > 1 && length_ > call_.tuning().short_row) return false;

    Index span = span_for(shape);
    for (;; span *= 2) {
      const Index tiles = shift_up(length_, span * shape.slots * shape.pack);
      cut_rows(cut, shape, span, tiles);
      if (shape.held > 0) {
        if (!hold(cut, shape, tiles)) return false;
        break;
      }
      // More lanes to a row make longer chunks, and so fewer totals.
      if (stream(cut, shape, tiles) || !program_.any_span || span == lane_count_) break;
    }
    int groups = call_.usual_groups(shape.kernel_groups);
    if (span == 1 && !lengthwise_) {
      groups = lesser(groups, call_.tuning().across_threads / call_.limits().lanes);
    }
    cut.team_items = greater(groups >> log2_up(cut.members), 1);
    return true;
  }

 private:
  [[nodiscard]] Index span_for(const ShapeFacts& shape) const {
    if (!program_.any_span) {
      const bool few_rows = 2 * lanes_.extent < lane_count_;
      const Index used = lesser(lanes_.extent, lane_count_);
      const bool long_rows = length_ > call_.tuning().short_row * used / lane_count_;
      return long_rows && (lengthwise_ || few_rows) ? lane_count_ : 1;
    }
    const Index values = Index{shape.slots} * shape.pack;
    const Index to_hold = lesser(power_of_two_up(shift_up(length_, values)), lane_count_);
    if (lengthwise_) return to_hold;

    const Index spare = lane_count_ / lesser(power_of_two_up(lanes_.extent), lane_count_);
    const bool few_groups = rows_ * length_ / (lane_count_ * values) < call_.busy_groups();
    if (shape.held == 0 && !few_groups) return spare;
    return greater(spare, lesser(to_hold, lane_count_ / fewest_rows_across));
  }

  void cut_rows(RowCut& cut, const ShapeFacts& shape, Index span, Index tiles) const {
    cut.log_span = log2_up(span);
    cut.outer = outer_;
    cut.lanes = lanes_;
    cut.along = along_;
    const Index set_rows = lane_count_ >> cut.log_span;
    if (lanes_.extent > set_rows) {
      cut.set_rows = static_cast<int>(set_rows);
      cut.sets.extent = shift_up(lanes_.extent, set_rows);
      for (int i = 0; i < max_operands; ++i) cut.sets.stride[i] = lanes_.stride[i] * set_rows;
    } else {
      cut.set_rows = 0;
      cut.sets = cut.outer.pop();
    }

    Index sets = lesser<Index>(shape.sets, cut.sets.extent);
    if (!shape.in_registers && sets > 1) {
      // The sets advance together, which helps only if they share cache lines or are short.
      if (lengthwise_ && tiles > 2) sets = 1;
      if (tiles <= call_.tuning().serial_tiles) {
        const Index to_spread = divide_up(cut.sets.extent * cut.outer.iterations(), wanted_);
        sets = lesser(sets, greater(to_spread, 2 * fewest_rows_across));
      }
    }
    set_block(cut, sets);
  }

  static void set_block(RowCut& cut, Index sets) {
    cut.block_sets = static_cast<int>(sets);
    cut.blocks = sets == 1 ? cut.sets.extent : divide_up(cut.sets.extent, sets);
  }

  /// The groups that can share a row: their totals must fit one slot.
  [[nodiscard]] static Index sharers(const RowCut& cut, int groups) {
    return lesser(power_of_two_down(groups), Index{1} << cut.log_span);
  }

  /// Keeps whole rows in the groups, if they fit.
  bool hold(RowCut& cut, const ShapeFacts& shape, Index tiles) const {
    if (shape.in_registers) {
      if (shape.sets > 1) return tiles == 1;
      if (tiles > sharers(cut, call_.max_groups(shape.kernel_groups))) return false;
      cut.members = static_cast<int>(tiles);
      return true;
    }
    const Index sets = lesser<Index>(cut.block_sets, shape.held / tiles);
    if (sets < lesser<Index>(cut.block_sets, 2 * fewest_rows_across)) return false;
    set_block(cut, sets);
    cut.tiles = static_cast<int>(tiles);
    return true;
  }

  /// Gives each row to one team if that can keep the device busy, and else cuts it into chunks.
  /// Returns whether their totals are within the budget for scratch.
  bool stream(RowCut& cut, const ShapeFacts& shape, Index tiles) const {
    cut.chunks = 1;
    const Tuning& tuning = call_.tuning();
    const Index max_tiles = program_.max_tiles;
    const Index items = cut.items();
    const Index usual = sharers(cut, call_.usual_groups(shape.kernel_groups));
    // A large team ends its rows sooner, so that later passes find them still in cache. For a
    // single pass, teams are only as large as it takes to fill the device.
    Index most = sharers(cut, call_.max_groups(shape.kernel_groups));
    if (program_.passes == 1) {
      most = std::clamp(power_of_two_down(call_.busy_groups() / items), usual, most);
    }
    const bool enough_rows = 2 * items * most > call_.busy_groups();

    Index each = lesser(power_of_two_down(items * tiles / wanted_), max_tiles);
    Index members = usual;
    const Index serial = enough_rows ? tuning.whole_tiles : tuning.serial_tiles;
    if (tiles <= most * lesser(serial, max_tiles)) {
      members = program_.passes > 1 ? most : lesser(most, power_of_two_up(shift_up(tiles, each)));
      each = power_of_two_up(shift_up(tiles, members));
    }

    bool fits = false;
    for (; !fits && each <= max_tiles; each *= 2) {
      const Index pieces = shift_up(tiles, each);
      cut.tiles = static_cast<int>(each);
      cut.members = static_cast<int>(lesser(members, pieces));
      cut.chunks = shift_up(pieces, members);
      fits = cut.chunks == 1 || within_budget(program_, rows_, length_, cut.chunks);
    }
    // Whichever of the two is written by neighbouring lanes or read along a row is contiguous.
    const bool by_chunk = !lengthwise_ && lanes_.extent >= fewest_rows_across;
    cut.partial_row_stride = by_chunk ? 1 : cut.chunks;
    cut.partial_chunk_stride = by_chunk ? rows_ : 1;
    return fits;
  }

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
  if (rows_closer || 2 * cut.length < block ||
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

  plan.skewed = plan_skewed(call, program, plan.kept, along);
  if (plan.skewed) {
    plan.first.along = along;
    plan.first.chunks = plan.first.partial_row_stride = plan.skewed->partials;
    plan.first.partial_chunk_stride = 1;
  } else {
    const Cutter cutter(call, program, plan.kept, along);
    for (const ShapeFacts& shape : program.shapes) {
      const bool fit = shape.pack > 1 && packs_fit(problem, plan.kept, along, program, shape.pack);
      if (cutter.cut(plan.first, shape, fit)) break;
      ++plan.first.shape;
    }
    if (plan.first.chunks == 1) return plan;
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
    Cutter(call, totals, kept, partials).cut(*previous, program.partials, false);
  } while (previous->chunks > 1);

  const int stats = program.per_element ? program.passes : program.passes - 1;
  plan.stats_offset = scratch.add(rows * stats * program.total_bytes);
  plan.scratch_bytes = scratch.bytes();
  return plan;
}

}  // namespace ulpzero::detail
