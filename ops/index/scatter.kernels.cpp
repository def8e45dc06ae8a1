// What is done with grouped indices: the segment schedule folds each destination's rows, or the
// last of them is copied.
#include <optional>
#include <utility>

#include <ulpzero/ops/index/claims.hpp>
#include <ulpzero/ops/index/grouping.hpp>
#include <ulpzero/ops/index/indices.hpp>
#include <ulpzero/ops/index/put_in_order.hpp>
#include <ulpzero/ops/index/sheets.hpp>
#include <ulpzero/ops/index/short_lines.hpp>
#include <ulpzero/ops/schedules/copy.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/segment_fold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

Grouping grouping_for(const Call& call, const Selection& selection, bool drops) {
  return {call, selection, {.carries = selection.columns.iterations() == 1, .drops = drops}};
}

/// Turns offsets into a plan's copy into the numbers of rows that lie in another order.
struct Renumber {
  Integers order;
  Walk<1> rows;
  Index first_row;
  Integers sources;

  ULPZERO_KERNEL Index fetch(Index entry, const Index* /*offset*/) const { return order[entry]; }
  ULPZERO_KERNEL void commit(Index entry, const Index* /*offset*/, Index place) const {
    sources.set(entry, rows.at(place).offset[0] - first_row);
  }
};

/// Stands in for a Grouping where a plan has done its work.
class PlannedGrouping {
 public:
  PlannedGrouping(const Selection& selection, const SortedIndices& sorted)
      : positions_(selection.positions),
        rows_(positions_, in_taken),
        targets_({}, in_table, {selection.length, {0, selection.stride}}),
        order_{sorted.order, sorted.wide} {
    positions_.sort_by_stride(in_indices);
    positions_.merge();
    const Index count = positions_.iterations();
    groups_.segments = sorted.keyed ? Segments(count, sorted.length, sorted.wide)
                                    : Segments::between({}, sorted.length, count);
    groups_.segments.keys = {sorted.keys, sorted.wide};
    groups_.segments.starts = {sorted.starts, sorted.wide};
    groups_.sources = order_;
    groups_.in_stride = positions_.innermost().stride[in_taken];
    if (!renumbers()) return;
    rows_.recount(positions_, in_taken);
    groups_.sources.wide = rows_.count > Index{1} << 32;
    groups_.in_origin = rows_.origin();
    groups_.in_stride = rows_.unit;
  }

  [[nodiscard]] const RowNumbers& targets() const { return targets_; }
  [[nodiscard]] const Groups& outline() const { return groups_; }
  [[nodiscard]] Index scratch_bytes() const {
    return renumbers() ? groups_.sources.bytes(groups_.segments.entries) : 0;
  }

  Groups run(const Call& call, const void* source, std::byte* scratch, Alarm /*none*/) const {
    Groups groups = groups_;
    groups.in = source;
    if (!renumbers()) return groups;
    groups.sources.data = scratch;
    run_map<1>(call, "renumber", count_to(groups.segments.entries),
               Renumber{order_, Walk<1>(positions_, in_taken), rows_.lowest, groups.sources});
    return groups;
  }

 private:
  [[nodiscard]] bool renumbers() const { return positions_.size() > 1; }

  Loops positions_;  ///< In the order of the copy, so that an offset into it is an iteration.
  RowNumbers rows_;
  RowNumbers targets_;
  Integers order_;
  Groups groups_;
};

SegmentFoldProblem fold_of(const Accumulation& problem, const Groups& groups,
                           const RowNumbers& targets) {
  SegmentFoldProblem fold{.dtype = problem.selection.dtype,
                          .folding = problem.folding(),
                          .widens = problem.out.dtype != problem.selection.dtype,
                          .segments = groups.segments,
                          .sources = groups.sources,
                          .in = groups.in,
                          .in_origin = groups.in_origin,
                          .in_stride = groups.in_stride,
                          .out = problem.out.data,
                          .out_origin = targets.origin(),
                          .out_stride = targets.unit,
                          .columns = problem.selection.columns,
                          .onto_old = problem.old == Accumulation::Old::joined,
                          .keeps_empty = problem.old != Accumulation::Old::cleared,
                          .unless = {}};
  if (problem.sorted != nullptr) fold.longest = problem.sorted->longest;
  fold.columns.sort_by_stride(in_table);
  fold.columns.merge();
  return fold;
}

/// Returns use(grouping).
template <class Use>
auto with_grouping(const Call& call, const Accumulation& problem, const Use& use) {
  if (problem.sorted != nullptr) return use(PlannedGrouping(problem.selection, *problem.sorted));
  return use(grouping_for(call, problem.selection, problem.drops));
}

std::optional<Claims> claims_for(const Call& call, const Accumulation& problem) {
  const Folding folding = problem.folding();
  if (folding != Folding::min && folding != Folding::max) return std::nullopt;
  // Short lines take a launch less.
  if (problem.selection.positions.iterations() < call.busy_groups() * lane_count &&
      ShortLines::plan(call, problem))
    return std::nullopt;
  return Claims::plan(problem.selection);
}

/// Copies the last row of each segment. Its loops count segments in the place of indices.
template <class T>
struct PutLast {
  Groups groups;
  T* out;
  Index out_origin;
  Index out_stride;

  struct Fetched {
    T value;
    Index target;
    bool any;
  };

  ULPZERO_KERNEL Fetched fetch(Index /*iteration*/, const Index* offset) const {
    const Index segment = offset[in_indices];
    const Range range = groups.segments.range(segment);
    // An empty segment finds a neighbour's row, which keeps branches from between the loads.
    const Index entry = greater<Index>(range.end - 1, 0);
    const Index row = groups.sources.data != nullptr ? groups.sources[entry] : entry;
    const Index from = groups.in_origin + row * groups.in_stride + offset[in_taken];
    const bool any = range.begin < range.end;
    return {any ? static_cast<const T*>(groups.in)[from] : T{},
            out_origin + groups.segments.key(segment) * out_stride + offset[in_table], any};
  }
  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* /*offset*/,
                             const Fetched& last) const {
    if (last.any) out[last.target] = last.value;
  }
};

void put_last(const Call& call, const Selection& selection, Groups groups,
              const RowNumbers& targets, void* out, Alarm unless) {
  Loops loops = each_cell(selection.columns, groups.segments, targets.unit);
  move_widest(selection.dtype, loops, {groups.in, out}, {groups.in_stride, targets.unit},
              [&]<class T>(std::type_identity<T>, Index per_move) {
                groups.in_origin /= per_move;
                groups.in_stride /= per_move;
                run_light_map<3>(call, "last", loops,
                                 PutLast<T>{groups, static_cast<T*>(out),
                                            targets.origin() / per_move, targets.unit / per_move},
                                 unless);
              });
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
Alarm TakeKernels<this_side>::check(Call& call, const Selection& selection, Alarm alarm);

template <>
Index ScatterKernels<this_side>::scratch_bytes(const Call& call, const Accumulation& problem) {
  if (const auto sheets = Sheets::plan(call, problem)) return sheets->scratch_bytes();
  if (const auto claims = claims_for(call, problem)) {
    return size_of(problem.selection.dtype) == 8 ? claims->scratch_bytes<std::uint64_t>()
                                                 : claims->scratch_bytes<std::uint32_t>();
  }
  if (ShortLines::plan(call, problem)) return 0;
  return with_grouping(call, problem, [&](const auto& grouping) {
    return round_up(grouping.scratch_bytes(), 64) +
           segment_fold_scratch(call, fold_of(problem, grouping.outline(), grouping.targets()));
  });
}

template <>
void ScatterKernels<this_side>::accumulate(Call& call, const Accumulation& problem,
                                           std::byte* scratch, Alarm alarm) {
  if (const auto sheets = Sheets::plan(call, problem)) {
    if (!problem.drops) TakeKernels<this_side>::check(call, problem.selection, alarm);
    return sheets->fold(call, problem, scratch, alarm);
  }
  if (const auto claims = claims_for(call, problem)) {
    return with_width(problem.selection.dtype, [&]<class Bits>(std::type_identity<Bits>) {
      const ExtremeWins<Bits> rule{{problem.selection.dtype, problem.folding() == Folding::min},
                                   static_cast<const Bits*>(problem.source),
                                   static_cast<Bits*>(problem.out.data),
                                   problem.old == Accumulation::Old::joined};
      claims->run(call, rule, scratch, alarm);
    });
  }
  if (const auto lines = ShortLines::plan(call, problem)) {
    TakeKernels<this_side>::check(call, problem.selection, alarm);
    if (problem.old == Accumulation::Old::cleared) run_fill(call, problem.out, 0, alarm);
    return lines->fold(call, problem, alarm);
  }
  with_grouping(call, problem, [&](const auto& grouping) {
    SegmentFoldProblem fold =
        fold_of(problem, grouping.run(call, problem.source, scratch, alarm), grouping.targets());
    fold.unless = alarm;
    const Segments& segments = fold.segments;
    const bool mostly_empty =
        !segments.dense || segments.count > shapes::Indexing::mostly_empty * segments.entries;
    if (mostly_empty && !std::exchange(fold.keeps_empty, true))
      run_fill(call, problem.out, 0, alarm);
    fold_segments(call, fold, scratch + round_up(grouping.scratch_bytes(), 64));
  });
}

template <>
void ScatterKernels<this_side>::scatter(Call& call, const Selection& selection, const void* source,
                                        void* out) {
  if (const InOrder lines(selection); lines.suits(call)) {
    const Alarm alarm = TakeKernels<this_side>::check(call, selection);
    return with_width(selection.dtype, [&](auto type) {
      lines.put<TypeIn<decltype(type)>>(call, source, out, alarm);
    });
  }
  if (const auto claims = Claims::plan(selection)) {
    return with_width(selection.dtype, [&]<class T>(std::type_identity<T>) {
      std::byte* const scratch = call.lease(claims->scratch_bytes<typename LastWins<T>::Key>());
      claims->run(call, LastWins<T>{static_cast<const T*>(source), static_cast<T*>(out)}, scratch,
                  call.arm_alarm());
    });
  }
  const Grouping grouping = grouping_for(call, selection, false);
  std::byte* const scratch = call.lease(grouping.scratch_bytes());
  const Alarm alarm = call.arm_alarm();
  put_last(call, selection, grouping.run(call, source, scratch, alarm), grouping.targets(), out,
           alarm);
}

}  // namespace ulpzero::detail
