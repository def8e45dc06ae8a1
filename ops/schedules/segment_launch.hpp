// Chooses between tiles and strands, and makes the launches of a segmented fold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>

#include <ulpzero/ops/schedules/segment_strands.hpp>
#include <ulpzero/ops/schedules/segment_tiles.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// What a caller may know about the tiles of a problem.
struct TileHints {
  Cut* cuts = nullptr;  ///< From `find_cuts`.
  /// A position above this in the problem's alarm is the program's own, and stops no tile.
  std::uint64_t fatal = Alarm::silent - 1;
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
    const Index row_bytes = (tiled_ ? width_ : padded_width()) * Index{sizeof(Total)};
    if (tiled_) {
      tiles_ = tiles_of(problem.segments);
      slots_ = tiles_ > 1 && longest_ > piece ? 2 * (entries / piece + 1) : 0;
      table_ = layout_.add(cut_bytes(problem.segments));
      totals_ = layout_.add(slots_ * row_bytes);
    } else {
      levels_ = {Program::weighted ? shapes::product_chunk : call.tuning().segment_chunk, entries,
                 longest_, row_bytes};
      table_ = layout_.add(WindowOwners(problem.segments, 0).table.bytes(unowned_windows()));
      totals_ = layout_.add(levels_.rows_below(levels_.top + 1) * row_bytes);
    }
  }

  [[nodiscard]] Index scratch_bytes() const { return layout_.bytes(); }

  /// For segments that are folded many times.
  static Index cut_bytes(const Segments& segments) {
    return (tiles_of(segments) + 1) * Index{sizeof(Cut)};
  }
  static void find_cuts(const Call& call, const Segments& segments, const Alarm& unless,
                        Cut* cuts) {
    run_map<1, 1>(call, "cuts", count_to(tiles_of(segments) + 1),
                  finder_of(segments, unless, {cuts}));
  }

  void run(const Program& program, std::byte* scratch, const TileHints& hints = {}) const {
    if (problem_.segments.count == 0) return;
    if (tiled_) return run_tiles({problem_, program}, scratch, hints);
    run_strands({problem_, program}, scratch);
  }

 private:
  using Rows = SegmentRows<Program>;
  using Input = typename Rows::Input;
  using Total = typename Rows::Total;
  using Tiles = shapes::SegmentTiles<sizeof(Total)>;
  using Table = shapes::Segments<sizeof(Input), sizeof(Total), Program::plain>;
  static constexpr Index piece = Index{1} << Tiles::log_piece;
  static constexpr Index path = Tiles::capacity - piece;

  static Index tiles_of(const Segments& segments) {
    return divide_up(segments.entries + segments.count, path);
  }
  static CutFinder finder_of(const Segments& segments, const Alarm& unless,
                             const TileHints& hints) {
    return {segments.starts, segments.count, path, piece, unless, hints.fatal, hints.cuts};
  }

  /// Strands read along rows and tiles along columns, which must be long enough to fill them.
  [[nodiscard]] bool takes_tiles() const {
    return width_ <= Tiles::narrow ||
           (runs_along_columns(problem_) && problem_.segments.entries >= Tiles::fewest_apart &&
            problem_.segments.entries + problem_.segments.count >= piece);
  }

  void run_tiles(const Rows& rows, std::byte* scratch, TileHints hints) const {
    using Kernel = SegmentTileKernel<Program>;
    const Segments& segments = rows.segments;
    const Index tasks = tiles_ * width_;
    const bool cuts_known = hints.cuts != nullptr || tasks > Tiles::searching_tasks;
    if (hints.cuts == nullptr) {
      hints.cuts = reinterpret_cast<Cut*>(scratch + table_);
      if (cuts_known) find_cuts(call_, segments, problem_.unless, hints.cuts);
    }
    const CutFinder finder = finder_of(segments, problem_.unless, hints);
    auto* const totals = reinterpret_cast<Total*>(scratch + totals_);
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
      run_map<3, 1>(call_, "pieces", loops, Join{rows, hints.cuts, totals, log_step});
  }

  /// The loop that packs lie along, if there is any. Spread ones would be mostly empty in a short
  /// loop.
  [[nodiscard]] const Loop* line_loop() const {
    const Loops& columns = problem_.columns;
    if (columns.size() == 0) return nullptr;
    const Loop* line = columns.end() - 1;
    for (const Loop& loop : columns) {
      if (Table::Columns::spread && 2 * line->extent < lesser<Index>(loop.extent, lane_count))
        line = &loop;
    }
    return line;
  }

  [[nodiscard]] Index padded_width() const {
    const Loop* const line = line_loop();
    const Index extent = line != nullptr ? line->extent : 1;
    return width_ / extent * round_up(extent, Table::Columns::pack);
  }

  [[nodiscard]] Index unowned_windows() const {
    return problem_.segments.keyed || levels_.top == 0 ? 0 : levels_.windows(1);
  }

  /// Takes as many columns as it can in packs, and the rest one by one or spread.
  void run_strands(Rows rows, std::byte* scratch) const {
    const WindowOwners owners(rows.segments, levels_.log_chunk, scratch + table_);
    owners.find(call_, unowned_windows());

    constexpr Index pack = Table::Sums::pack;
    const Loop* const line = line_loop();
    Loop inner = line != nullptr ? *line : Loop{};
    Loops outer;
    for (const Loop& loop : problem_.columns) {
      if (&loop != line) outer.push(loop);
    }
    const bool adjacent = inner.stride[0] == 1 && inner.stride[1] == 1;
    const Index packs = adjacent && packs_fit(pack) ? inner.extent / pack : 0;
    run_columns<typename Table::Chunks, typename Table::Sums>(rows, owners, outer,
                                                              {packs, {pack, pack}}, scratch);

    inner.extent -= packs * pack;
    rows.in_origin += packs * pack;
    rows.out_origin += packs * pack;
    using Columns = typename Table::Columns;
    using Loose = typename Table::Loose;
    if (outer.iterations() * inner.extent >= Loose::packs * lane_count)
      return run_columns<Columns, Loose>(rows, owners, outer, inner, scratch);
    run_columns<Columns, Columns>(rows, owners, outer, inner, scratch);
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
    SpreadLine line{inner.extent, {inner.stride[0], inner.stride[1]}, false, {}};
    if constexpr (Sums::spread) {
      constexpr Index pack = Sums::pack;
      line.down_columns = std::abs(line.step[1]) > greater<Index>(std::abs(rows.out_stride), 1) ||
                          runs_along_columns(problem_);
      for (Loop& loop : columns) loop.stride[2] = 0;
      columns.push(
          {divide_up(line.extent, pack), {line.step[0] * pack, line.step[1] * pack, pack}});
    } else {
      columns.push(inner);
    }
    for (int level = 1; level <= levels_.top; ++level)
      run_level<Chunks>(rows, owners, columns, line, level, scratch);
    run_level<Sums>(rows, owners, columns, line, levels_.top + 1, scratch);
  }

  template <class Shape>
  void run_level(const Rows& rows, const WindowOwners& owners, const Loops& columns,
                 SpreadLine line, int level, std::byte* scratch) const {
    using Kernel = StrandKernel<Program, Shape>;
    const bool final = level > levels_.top;
    const Index results = final ? rows.segments.count : levels_.windows(level);
    const Index width = columns.iterations();
    const Index strands = divide_up(width, Shape::packs);
    line.rows = Divider(greater<Index>(results, 1));
    const Kernel kernel{rows,
                        owners,
                        problem_.unless,
                        levels_,
                        decltype(Kernel::columns)(columns),
                        width,
                        Divider(strands),
                        results * strands,
                        reinterpret_cast<Word<Total>*>(scratch + totals_),
                        level,
                        line};
    const Index elements = (results + levels_.windows(final ? 0 : level - 1)) * width * Shape::pack;
    launch_items(call_, final ? "sums" : "chunks", kernel.items, elements, kernel);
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
