#include <ulpzero/ops/schedules/row_cutter.hpp>

#include <algorithm>
#include <utility>

namespace ulpzero::detail {
namespace {

void set_block(RowCut& cut, Index sets) {
  cut.block_sets = static_cast<int>(sets);
  cut.blocks = sets == 1 ? cut.sets.extent : divide_up(cut.sets.extent, sets);
}

}  // namespace

Index wanted_groups(const Call& call, Index elements) {
  return call.runs_alone(elements) ? 1 : call.busy_groups() * call.tuning().waves;
}

bool within_budget(const ProgramFacts& program, Index rows, Index length, Index partials) {
  const Index budget = (256 << 10) + rows * length / 112 * program.element_bytes;
  return rows * (partials + program.passes) <= budget / program.total_bytes;
}

RowCutter::RowCutter(const Call& call, const ProgramFacts& program, const Loops& kept,
                     const Loops& along)
    : call_(call),
      program_(program),
      lane_count_(call.limits().lanes),
      rows_(kept.iterations()),
      length_(along.iterations()),
      wanted_(wanted_groups(call, rows_ * length_)),
      along_(along),
      outer_(kept) {
  // Too few elements to fill a group: take its rows from the next loop out.
  const auto next_is_better = [&] {
    const Loop& inner = kept[kept.size() - 1];
    const Loop& next = kept[kept.size() - 2];
    if (inner.extent * length_ < lane_count_) return true;
    // Or too few rows, and that loop is closer than the elements of a row.
    return 4 * inner.extent <= lane_count_ && next.extent >= lane_count_ &&
           input_reach(next) != 0 && input_reach(next) < input_reach(along.innermost());
  };
  if (kept.size() > 1 && next_is_better()) {
    std::swap(outer_[kept.size() - 1], outer_[kept.size() - 2]);
  }
  lanes_ = outer_.pop();
  lengthwise_ = lanes_.extent == 1 || input_reach(lanes_) == 0 ||
                (length_ > 1 && input_reach(along.innermost()) <= input_reach(lanes_));
}

bool RowCutter::cut(RowCut& cut, const ShapeFacts& shape) const {
  if (lengthwise_ && length_ < shape.shortest) return false;
  if (program_.any_span && shape.in_registers && shape.sets > 1 &&
      length_ > call_.tuning().short_row)
    return false;
  for (Index span = span_for(shape); lay(cut, shape, span); span *= 2) {
    if (shape.held > 0) return share(cut, shape, 1, 1);
    // More lanes to a row make longer chunks, and so fewer totals.
    if (stream(cut, shape) || !program_.any_span || span == lane_count_) return true;
  }
  return false;
}

Index RowCutter::span_for(const ShapeFacts& shape) const {
  if (!program_.any_span) {
    const bool few_rows = 2 * lanes_.extent < lane_count_;
    const Index used = lesser(lanes_.extent, lane_count_);
    const bool long_rows = length_ > call_.tuning().short_row * used / lane_count_;
    // Lanes that read across are transposed in registers. Stores along a row could not be.
    const bool stores_across = program_.per_element && lanes_.stride[row_output] == 1 &&
                               along_.innermost().stride[row_output] != 1;
    return long_rows && ((lengthwise_ && !stores_across) || few_rows) ? lane_count_ : 1;
  }
  const Index values = Index{shape.slots} * shape.pack;
  const Index to_hold = lesser(power_of_two_up(shift_up(length_, values)), lane_count_);
  if (lengthwise_) return to_hold;

  const Index spare = lane_count_ / lesser(power_of_two_up(lanes_.extent), lane_count_);
  const bool few_groups = rows_ * length_ / (lane_count_ * values) < call_.busy_groups();
  if (shape.held == 0 && !few_groups) return spare;
  return greater(spare, lesser(to_hold, lane_count_ / fewest_rows_across));
}

bool RowCutter::lay(RowCut& cut, const ShapeFacts& shape, Index span) const {
  if (shape.pack > 1 && !lengthwise_) return false;
  if (shape.held > 0 && along_.size() > 1) return false;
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
    const Index tiles = row_tiles(cut, shape);
    // The sets advance together, which helps only if they share cache lines or are short.
    if (lengthwise_ && tiles > 2) sets = 1;
    if (tiles <= call_.tuning().serial_tiles) {
      const Index to_spread = divide_up(cut.sets.extent * cut.outer.iterations(), wanted_);
      sets = lesser(sets, greater(to_spread, 2 * fewest_rows_across));
    }
  }
  set_block(cut, sets);
  return true;
}

Index RowCutter::row_tiles(const RowCut& cut, const ShapeFacts& shape) const {
  return shift_up(length_, Index{shape.slots} * shape.pack << cut.log_span);
}

Index RowCutter::sharers(const RowCut& cut, int groups) {
  return lesser(power_of_two_down(groups), Index{1} << cut.log_span);
}

bool RowCutter::share(RowCut& cut, const ShapeFacts& shape, Index each, Index members) const {
  cut.tiles = cut.members = 1;
  cut.chunks = 1;
  bool fits = false;
  if (shape.held > 0) {
    fits = hold(cut, shape);
  } else {
    const Index pieces = shift_up(row_tiles(cut, shape), each);
    cut.tiles = static_cast<int>(each);
    cut.members = static_cast<int>(lesser(members, pieces));
    cut.chunks = shift_up(pieces, members);
    // Whichever of the two is written by neighbouring lanes or read along a row is contiguous.
    const bool by_chunk = !lengthwise_ && lanes_.extent >= fewest_rows_across;
    cut.partial_row_stride = by_chunk ? 1 : cut.chunks;
    cut.partial_chunk_stride = by_chunk ? rows_ : 1;
    fits = each <= program_.max_tiles &&
           members <= sharers(cut, call_.max_groups(shape.kernel_groups)) &&
           (cut.chunks == 1 || within_budget(program_, rows_, length_, cut.chunks));
  }

  int groups = call_.usual_groups(shape.kernel_groups);
  if (cut.log_span == 0 && !lengthwise_) {
    groups = lesser(groups, call_.tuning().across_threads / call_.limits().lanes);
  }
  cut.team_items = greater(groups >> log2_up(cut.members), 1);
  return fits;
}

/// Keeps whole rows in the groups, if they fit.
bool RowCutter::hold(RowCut& cut, const ShapeFacts& shape) const {
  const Index tiles = row_tiles(cut, shape);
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
bool RowCutter::stream(RowCut& cut, const ShapeFacts& shape) const {
  const Index tiles = row_tiles(cut, shape);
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

  for (; each <= max_tiles; each *= 2) {
    if (share(cut, shape, each, members)) return true;
  }
  return false;
}

}  // namespace ulpzero::detail
