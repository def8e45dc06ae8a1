// Cuts segments into tiles of equal work, whatever their lengths: each segment and each entry is a
// step along one path, and the cuts are evenly spaced on it.
//
// A cut moves on to the next multiple of a *piece* in its segment, so every piece is a subtree. The
// pieces of a segment that is cut leave their totals in scratch, for later launches to join.
#pragma once

#include <cstdint>

#include <ulpzero/backends/signals.hpp>
#include <ulpzero/ops/schedules/segment_program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Where a tile starts.
struct Cut {
  Index segment;  ///< The first that has not ended.
  Index entry;
  Index into;  ///< The entries of that segment that come before.
};

/// Also the body of a map that fills in `table`.
struct CutFinder {
  Integers starts;
  Index segments;
  Index path;  ///< Steps from cut to cut.
  Index piece;
  Alarm unless;
  std::uint64_t fatal;  ///< A higher position in the alarm is the tiles' own, and stops nothing.
  Cut* table;

  /// Finds `n` cuts side by side. After an alarm all tiles are empty.
  template <int n>
  ULPZERO_KERNEL void find(Index first, Cut (&cuts)[n]) const {
    for (Cut& cut : cuts) cut = {0, 0, 0};
    if (unless.first != nullptr && peek(unless.first) <= fatal) return;
    Index found[n];
    bisect(segments, found,
           [&](int i, Index ended) { return ended + starts[ended + 1] < (first + i) * path; });
    for (int i = 0; i < n; ++i) {
      const Index segment = found[i];
      const Index begin = starts[segment];
      const Index end = starts[lesser(segment + 1, segments)];
      const Index into = ((first + i) * path - segment - begin + piece - 1) & -piece;
      if (into <= 0 || segment == segments) {
        cuts[i] = {segment, begin, 0};
      } else {
        cuts[i] = begin + into < end ? Cut{segment, begin + into, into} : Cut{segment + 1, end, 0};
      }
    }
  }

  ULPZERO_KERNEL Cut fetch(Index tile, const Index* /*offset*/) const {
    Cut cut[1];
    find(tile, cut);
    return cut[0];
  }
  ULPZERO_KERNEL void commit(Index tile, const Index* /*offset*/, const Cut& cut) const {
    table[tile] = cut;
  }
};

/// Where the total of a piece is kept. A segment that is cut is longer than a piece, so twice the
/// windows that it covers are room enough.
ULPZERO_FN Index piece_slot(Index begin, Index into, int log_piece) {
  return 2 * (begin >> log_piece) + (into >> log_piece);
}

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

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
