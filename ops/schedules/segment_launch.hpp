// Chooses between tiles and strands, and makes the launches of a segmented fold.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <initializer_list>

#include <ulpzero/ops/schedules/segment_strands.hpp>
#include <ulpzero/ops/schedules/segment_tiles.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Joins the totals of a cut segment that are `step` entries apart, a block of them at a time. A
/// block belongs to the tile in which it starts, and its total replaces the first of its own.
template <class Program>
struct JoinPieces {
  using Total = typename SegmentRows<Program>::Total;
  using Shape = shapes::SegmentTiles<sizeof(Total)>;
  static_assert(Shape::capacity < 1 << (Shape::log_piece + Shape::log_fan));
  enum Operand : int { in_totals, in_out, in_cuts };

  SegmentRows<Program> rows;
  const Cut* cuts;
  Total* totals;
  int log_step;

  ULPZERO_KERNEL Pair<Cut, Cut> fetch(Index /*iteration*/, const Index* offset) const {
    return {cuts[offset[in_cuts]], cuts[offset[in_cuts] + 1]};
  }

  ULPZERO_KERNEL void commit(Index /*iteration*/, const Index* offset,
                             const Pair<Cut, Cut>& tile) const {
    const auto& [from, to] = tile;
    const Index block = Index{1} << (log_step + Shape::log_fan);
    const Index skipped = -from.into & (block - 1);
    if (from.into > 0 && skipped < to.entry - from.entry)
      join(from.segment, from.into + skipped, offset);
    if (to.into > 0 && to.into <= to.entry - from.entry) join(to.segment, 0, offset);
  }

 private:
  ULPZERO_KERNEL void join(Index segment, Index into, const Index* offset) const {
    const Range range = rows.segments.range(segment);
    const Index length = range.end - range.begin;
    const Index last = (length - 1) >> log_step;
    if (last == 0 || into >= length) return;
    constexpr Index fan = Index{1} << Shape::log_fan;
    Total* const first =
        totals + offset[in_totals] + piece_slot(range.begin, into, Shape::log_piece);
    const Total total = fold_few<typename Program::Fold, Shape::log_fan>(
        static_cast<int>(lesser(last - (into >> log_step) + 1, fan)),
        [&](int i) { return first[Index{i} << (log_step - Shape::log_piece)]; });
    if (last >= fan) {
      *first = total;
    } else {
      rows.template finish<1>(rows.out_row(segment) + offset[in_out], PackOf<Total, 1>(total),
                              length);
    }
  }
};

template <class Program>
class SegmentLaunch {
 public:
  SegmentLaunch(const Call& call, const SegmentFoldProblem& problem)
      : call_(call),
        problem_(problem),
        width_(problem.columns.iterations()),
        longest_(lesser(problem.longest, problem.segments.entries)),
        tiled_(takes_tiles()) {
    const Index entries = problem.segments.entries;
    const Index row_bytes = width_ * Index{sizeof(Total)};
    if (tiled_) {
      tiles_ = divide_up(entries + problem.segments.count, path);
      slots_ = tiles_ > 1 && longest_ > piece ? 2 * (entries / piece + 1) : 0;
      table_ = layout_.add((tiles_ + 1) * Index{sizeof(Cut)});
      totals_ = layout_.add(slots_ * row_bytes);
    } else {
      levels_ = {Program::weighted ? shapes::product_chunk : call.tuning().segment_chunk, entries,
                 longest_, row_bytes};
      table_ = layout_.add(WindowOwners(problem.segments, 0).table.bytes(unowned_windows()));
      totals_ = layout_.add(levels_.rows_below(levels_.top + 1) * row_bytes);
    }
  }

  [[nodiscard]] Index scratch_bytes() const { return layout_.bytes(); }

  /// A position above `fatal` in the problem's alarm is the program's own, and stops no tile.
  void run(const Program& program, std::byte* scratch,
           std::uint64_t fatal = Alarm::silent - 1) const {
    if (problem_.segments.count == 0) return;
    if (tiled_) return run_tiles({problem_, program}, scratch, fatal);
    run_strands({problem_, program}, scratch);
  }

 private:
  using Rows = SegmentRows<Program>;
  using Input = typename Rows::Input;
  using Total = typename Rows::Total;
  using Tiles = shapes::SegmentTiles<sizeof(Total)>;
  static constexpr Index piece = Index{1} << Tiles::log_piece;
  static constexpr Index path = Tiles::capacity - piece;

  /// Strands read along rows and tiles along columns, which must be long enough to fill them.
  [[nodiscard]] bool takes_tiles() const {
    if (width_ <= Tiles::narrow) return true;
    return std::abs(problem_.columns.innermost().stride[0]) > std::abs(problem_.in_stride) &&
           problem_.segments.entries + problem_.segments.count >= piece;
  }

  void run_tiles(const Rows& rows, std::byte* scratch, std::uint64_t fatal) const {
    using Kernel = SegmentTileKernel<Program>;
    auto* const cuts = reinterpret_cast<Cut*>(scratch + table_);
    auto* const totals = reinterpret_cast<Total*>(scratch + totals_);
    const Segments& segments = rows.segments;
    const CutFinder finder{segments.starts, segments.count, path, piece,
                           problem_.unless, fatal,          cuts};
    const Index tasks = tiles_ * width_;
    const bool cuts_known = tasks > Tiles::searching_tasks;
    if (cuts_known) run_map<1, 1>(call_, "cuts", count_to(tiles_ + 1), finder);
    launch(call_,
           {"tiles", tasks, call_.usual_groups(kernel_groups<Kernel>(call_)),
            sizeof(typename Kernel::Scratch), (segments.entries + segments.count) * width_},
           Kernel{rows, finder, cuts_known, Walk<2>(problem_.columns), Divider(width_), totals,
                  slots_});
    if (slots_ == 0) return;

    using Join = JoinPieces<Program>;
    Loops loops;
    for (const Loop& loop : problem_.columns) loops.push({loop.extent, {0, loop.stride[1], 0}});
    loops.number(Join::in_totals);
    for (Loop& loop : loops) loop.stride[Join::in_totals] *= slots_;
    loops.push({tiles_, {0, 0, 1}});
    for (int log_step = Tiles::log_piece; (longest_ - 1) >> log_step > 0;
         log_step += Tiles::log_fan)
      run_map<3, 1>(call_, "pieces", loops, Join{rows, cuts, totals, log_step});
  }

  [[nodiscard]] Index unowned_windows() const {
    return problem_.segments.keyed || levels_.top == 0 ? 0 : levels_.windows(1);
  }

  /// Takes as many columns as it can in packs, and the rest one by one.
  void run_strands(Rows rows, std::byte* scratch) const {
    using Table = shapes::Segments<sizeof(Input), sizeof(Total), Program::plain>;
    const WindowOwners owners(rows.segments, levels_.log_chunk, scratch + table_);
    run_map<1, 1>(call_, "owners", count_to(unowned_windows()), owners);

    constexpr Index pack = Table::Sums::pack;
    Loops outer = problem_.columns;
    Loop inner = outer.pop();
    const Index packs = packs_fit(pack) ? inner.extent / pack : 0;
    run_columns<typename Table::Chunks, typename Table::Sums>(rows, owners, outer,
                                                              {packs, {pack, pack}}, scratch);

    inner.extent -= packs * pack;
    rows.in_origin += packs * pack;
    rows.out_origin += packs * pack;
    run_columns<typename Table::Columns, typename Table::Columns>(rows, owners, outer, inner,
                                                                  scratch);
  }

  [[nodiscard]] bool packs_fit(Index pack) const {
    const Index alignment = shapes::aligned_packs ? pack : 1;
    for (const Index offset :
         {problem_.in_origin, problem_.in_stride, problem_.out_origin, problem_.out_stride}) {
      if (offset % alignment != 0) return false;
    }
    const Index out_bytes = problem_.widens ? sizeof(Index) : sizeof(Input);
    return problem_.columns.contiguous(0, alignment) && problem_.columns.contiguous(1, alignment) &&
           is_aligned(problem_.in, alignment * Index{sizeof(Input)}) &&
           is_aligned(problem_.out, alignment * out_bytes);
  }

  template <class Chunks, class Sums>
  void run_columns(const Rows& rows, const WindowOwners& owners, Loops columns, const Loop& inner,
                   std::byte* scratch) const {
    if (inner.extent == 0) return;
    columns.push(inner);
    for (int level = 1; level <= levels_.top; ++level)
      run_level<Chunks>(rows, owners, columns, level, scratch);
    run_level<Sums>(rows, owners, columns, levels_.top + 1, scratch);
  }

  template <class Shape>
  void run_level(const Rows& rows, const WindowOwners& owners, const Loops& columns, int level,
                 std::byte* scratch) const {
    using Kernel = StrandKernel<Program, Shape>;
    const bool final = level > levels_.top;
    const Index results = final ? rows.segments.count : levels_.windows(level);
    const Index width = columns.iterations();
    const Index strands = divide_up(width, Shape::packs);
    const Kernel kernel{rows,
                        owners,
                        problem_.unless,
                        levels_,
                        Walk<2>(columns),
                        width,
                        Divider(strands),
                        results * strands,
                        reinterpret_cast<Word<Total>*>(scratch + totals_),
                        level};
    const int groups = call_.usual_groups(kernel_groups<Kernel>(call_));
    const Index tasks = divide_up(kernel.items, Index{groups} * lane_count);
    const Index elements = (results + levels_.windows(final ? 0 : level - 1)) * width * Shape::pack;
    launch(call_, {final ? "sums" : "chunks", tasks, groups, 0, elements}, kernel);
  }

  const Call& call_;
  const SegmentFoldProblem& problem_;
  Index width_;
  Index longest_;
  bool tiled_;
  Index tiles_ = 0;
  Index slots_ = 0;  ///< For the totals of each column's pieces.
  ChunkLevels levels_;
  ScratchLayout layout_;
  Index table_ = 0;  ///< Of cuts, or of owners.
  Index totals_ = 0;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
