// Folds segments one column at a time, for narrow rows. A team stages the terms of its tile with
// coalesced loads, and then folds each segment by its own tree: a lane takes a short one and a
// group a long one.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/segment_cuts.hpp>
#include <ulpzero/ops/schedules/segment_runs.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Program>
struct SegmentTileKernel {
  using Rows = SegmentRows<Program>;
  using Input = typename Rows::Input;
  using Fold = typename Rows::Fold;
  using Total = typename Rows::Total;
  using Shape = shapes::SegmentTiles<sizeof(Total)>;
  using bounds = Shape;
  static constexpr int piece = 1 << Shape::log_piece;

  struct Scratch {
    Staged<Total, Shape::capacity> terms;
    /// Of the segments that the tile holds whole, and room to fill up the last pack of them.
    std::uint16_t starts[Shape::capacity - piece + 2 + Shape::across];
    std::uint16_t longer[Shape::capacity / Shape::lane_run];  ///< Segments that are left to groups.
    std::uint32_t longer_count;
  };

  Rows rows;
  CutFinder finder;
  bool cuts_known;
  Walk<2> columns;
  Divider width;
  Total* totals;
  Index slots;  ///< For each column.

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const Divider::Result split = width.divide(task);
    const Index number = split.quotient;
    const Index column = split.remainder;
    Cut cuts[2];
    if (cuts_known) {
      for (int i = 0; i < 2; ++i) cuts[i] = finder.table[number + i];
    } else {
      finder.find(number, cuts);
    }
    const Spot<2> spot = columns.at(column);
    const Tile tile(cuts[0], cuts[1], rows.in + (rows.in_origin + spot.offset[0]), spot.offset[1]);
    Scratch& scratch = *reinterpret_cast<Scratch*>(team.scratch);

    share_out(team, 1, [&](int /*only*/) {
      scratch.longer_count = 0;
      if (cuts_known || column != 0) return;
      if (number == 0) finder.table[0] = cuts[0];
      finder.table[number + 1] = cuts[1];
    });
    if (rows.segments.starts.wide) {
      stage_starts<std::uint64_t>(team, scratch, tile);
    } else {
      stage_starts<std::uint32_t>(team, scratch, tile);
    }
    stage_terms(team, scratch, tile);
    team.barrier();
    if constexpr (Shape::across == 1) {
      fold_in_lanes(team, scratch, tile);
    } else {
      team.each([&](int group) {
        if (group == 0) fold_across_lanes(scratch, tile);
      });
    }
    team.barrier();
    team.each([&](int group) {
      fold_longer(scratch, tile, group, team.groups());
      fold_pieces(scratch, tile, totals + column * slots, group, team.groups());
    });
    team.barrier();
  }

 private:
  /// Its entries are the rest of a segment that was cut, whole segments, and the start of another
  /// that is cut. Any of these may be missing.
  struct Tile {
    Index entry;
    int entries;
    Index head_into;  ///< 0 if there is no head.
    Index segment;    ///< The first whole one.
    int whole;        ///< -1 if the head fills the tile.
    int tail;         ///< Its entries.
    const Input* column;
    Index out_column;

    ULPZERO_KERNEL Tile(const Cut& from, const Cut& to, const Input* in, Index out)
        : entry(from.entry),
          entries(static_cast<int>(to.entry - from.entry)),
          head_into(from.into),
          segment(from.segment + (from.into > 0 ? 1 : 0)),
          whole(static_cast<int>(to.segment - segment)),
          tail(whole < 0 ? 0 : static_cast<int>(to.into)),
          column(in),
          out_column(out) {}
  };

  template <class I>
  ULPZERO_KERNEL void stage_starts(Team& team, Scratch& scratch, const Tile& tile) const {
    const I* const starts = static_cast<const I*>(rows.segments.starts.data) + tile.segment;
    stage_each<lesser(Shape::batch(sizeof(I)), 4)>(
        team, tile.whole + 1, [&](int i) { return starts[i]; },
        [&](I start) { return static_cast<std::uint16_t>(start - static_cast<I>(tile.entry)); },
        [&](int i, std::uint16_t start) { scratch.starts[i] = start; });
    prefetch(starts, tile.whole, 2 * greater(tile.whole, 0));
  }

  /// Multiplying by strides would double the instructions, so strides of 1 have their own loops.
  ULPZERO_KERNEL void stage_terms(Team& team, Scratch& scratch, const Tile& tile) const {
    const bool wide = rows.sources.wide;
    if constexpr (Program::weighted) {
      const Program& program = rows.program;
      if (rows.in_stride == 1 && program.source_stride == 1 && program.weight_stride == 1) {
        if (wide) return stage_products<std::uint64_t, true>(team, scratch, tile);
        return stage_products<std::uint32_t, true>(team, scratch, tile);
      }
      if (wide) return stage_products<std::uint64_t, false>(team, scratch, tile);
      stage_products<std::uint32_t, false>(team, scratch, tile);
    } else if (rows.sources.data != nullptr) {
      if (wide) return stage_gathered<std::uint64_t>(team, scratch, tile);
      stage_gathered<std::uint32_t>(team, scratch, tile);
    } else {
      if (rows.in_stride == 1) return stage_in_order<true>(team, scratch, tile);
      stage_in_order<false>(team, scratch, tile);
    }
  }

  ULPZERO_KERNEL Total term_at(const Input* data, Index offset) const {
    return rows.program.term(Word<Input>{data[offset]});
  }

  template <bool unit>
  ULPZERO_KERNEL void stage_in_order(Team& team, Scratch& scratch, const Tile& tile) const {
    const Index stride = unit ? 1 : rows.in_stride;
    const Input* const first = tile.column + tile.entry * stride;
    stage_each<Shape::batch(sizeof(Total))>(
        team, tile.entries, [](int i) { return i; },
        [&](int i) { return term_at(first, i * stride); },
        [&](int i, Total term) { scratch.terms[i] = term; });
  }

  template <class I>
  ULPZERO_KERNEL void stage_gathered(Team& team, Scratch& scratch, const Tile& tile) const {
    const I* const sources = static_cast<const I*>(rows.sources.data) + tile.entry;
    stage_each<Shape::batch(sizeof(I) + sizeof(Total))>(
        team, tile.entries, [&](int i) { return sources[i]; },
        [&](I source) { return term_at(tile.column, static_cast<Index>(source) * rows.in_stride); },
        [&](int i, Total term) { scratch.terms[i] = term; });
  }

  template <class I, bool unit>
  ULPZERO_KERNEL void stage_products(Team& team, Scratch& scratch, const Tile& tile) const {
    const Program& program = rows.program;
    const Index in_stride = unit ? 1 : rows.in_stride;
    const Index source_stride = unit ? 1 : program.source_stride;
    const Index weight_stride = unit ? 1 : program.weight_stride;
    const I* const sources = static_cast<const I*>(rows.sources.data) + tile.entry * source_stride;
    const Input* const weights = program.weights + tile.entry * weight_stride;
    const auto last = static_cast<I>(program.last_source);
    I highest = 0;
    stage_each<Shape::batch((sizeof(I) + sizeof(Total)) * (unit ? 1 : 2))>(
        team, tile.entries,
        [&](int i) {
          return Pair<I, Total>{sources[i * source_stride], term_at(weights, i * weight_stride)};
        },
        [&](const Pair<I, Total>& entry) {
          highest = greater(highest, entry.first);
          const auto source = static_cast<Index>(lesser(entry.first, last));
          return entry.second * term_at(tile.column, source * in_stride);
        },
        [&](int i, Total term) { scratch.terms[i] = term; });
    if (highest <= last) return;
    int bad = 0;
    while (sources[bad * source_stride] <= last) ++bad;
    program.report(tile.entry + bad);
  }

  ULPZERO_KERNEL void finish(const Tile& tile, int segment, Total total, int count) const {
    if (count == 0) {
      if (rows.keeps_empty) return;
      total = rows.program.none();
    }
    rows.template finish<1>(rows.out_row(tile.segment + segment) + tile.out_column,
                            PackOf<Total, 1>(total), count);
  }

  /// While terms are folded, memory can bring what will take their places in the next tile.
  ULPZERO_KERNEL void send_for(const Tile& tile, int first, int count) const {
    const Index next = tile.entry + tile.entries + first;
    const Integers& sources = rows.sources;
    if (sources.data == nullptr) {
      if (rows.in_stride == 1) prefetch(tile.column, next, count);
    } else {
      const int words = sources.wide ? 2 : 1;
      prefetch(static_cast<const std::uint32_t*>(sources.data), next * words, count * words);
    }
  }

  ULPZERO_KERNEL static void leave_to_group(Scratch& scratch, int segment) {
    scratch.longer[count_in_scratch(&scratch.longer_count)] = static_cast<std::uint16_t>(segment);
  }

  ULPZERO_KERNEL void fold_in_lanes(Team& team, Scratch& scratch, const Tile& tile) const {
    share_out(team, tile.whole, [&](int segment) {
      const int first = scratch.starts[segment];
      const int count = scratch.starts[segment + 1] - first;
      if (count > Shape::lane_run) return leave_to_group(scratch, segment);
      const auto get = [&](int i) { return scratch.terms[first + i]; };
      finish(tile, segment, fold_few<Fold, log2_of<Shape::lane_run>>(count, get), count);
    });
  }

  /// The same where a lane cannot go its own way: each segment is loaded as whole registers.
  ULPZERO_KERNEL void fold_across_lanes(Scratch& scratch, const Tile& tile) const {
    constexpr int across = Shape::across;
    if (tile.whole <= 0) return;
    for (int i = 1; i <= across; ++i) scratch.starts[tile.whole + i] = scratch.starts[tile.whole];
    for (int segment = 0; segment < tile.whole; segment += across) {
      const std::uint16_t* const starts = scratch.starts + segment;
      const auto words = load_words<across>(starts + 1) - load_words<across>(starts);
      const auto lengths = reinterpret<int>(words);
      std::uint32_t counts[across];
      store_words<across>(counts, words);
      const auto is_long = lengths > Shape::lane_run;
      auto longest = select(is_long, Lanes<int>(0), lengths);
      fold_lanes<Largest<int>>(&longest, 1, log2_of<across>);
      send_for(tile, starts[0], lesser(starts[across] - starts[0], lane_of(longest, 0) * across));
      const auto results = fold_short_runs<Fold, Shape::lane_run / across>(
          scratch.terms, starts, counts, lane_of(longest, 0));

      // What a pack stores for a long segment is replaced later, unless that is joined onto it.
      const auto is_empty = lengths == 0;
      const int present = lesser(tile.whole - segment, across);
      const bool packed =
          rows.adjacent && present == across && !(rows.keeps_empty && any(is_empty || is_long));
      if (packed) {
        rows.template finish<across>(rows.out_row(tile.segment + segment) + tile.out_column,
                                     select(is_empty, Lanes<Total>(rows.program.none()), results),
                                     0);
        if (!any(is_long)) continue;
      }
      Total each[across];
      for (int i = 0; i < across; ++i) each[i] = lane_of(results, i);
      ULPZERO_KEEP_LOOP
      for (int i = 0; i < present; ++i) {
        if (counts[i] > Shape::lane_run) {
          leave_to_group(scratch, segment + i);
        } else if (!packed) {
          finish(tile, segment + i, each[i], static_cast<int>(counts[i]));
        }
      }
    }
  }

  ULPZERO_KERNEL Total fold_in_group(Scratch& scratch, const Tile& tile, int first,
                                     int count) const {
    return fold_run<Fold, Shape::slots>(scratch.terms, first, count,
                                        [&](int from, int block) { send_for(tile, from, block); });
  }

  ULPZERO_KERNEL void fold_longer(Scratch& scratch, const Tile& tile, int group, int groups) const {
    for (int job = group; job < static_cast<int>(scratch.longer_count); job += groups) {
      const int segment = scratch.longer[job];
      const int first = scratch.starts[segment];
      const int count = scratch.starts[segment + 1] - first;
      const Total total = fold_in_group(scratch, tile, first, count);
      each_lane([&](int lane) {
        if (lane == 0) finish(tile, segment, total, count);
      });
    }
  }

  ULPZERO_KERNEL void fold_pieces(Scratch& scratch, const Tile& tile, Total* column_totals,
                                  int group, int groups) const {
    const int head = tile.head_into == 0 ? 0 : tile.whole < 0 ? tile.entries : scratch.starts[0];
    const int in_head = (head + piece - 1) & -piece;
    for (int job = group * piece; job < in_head + tile.tail; job += groups * piece) {
      const bool of_head = job < in_head;
      const int first = of_head ? job : tile.entries - tile.tail + job - in_head;
      const Index into = of_head ? tile.head_into + job : job - in_head;
      const Total total =
          fold_in_group(scratch, tile, first, of_head ? lesser(head - job, piece) : piece);
      each_lane([&](int lane) {
        if (lane == 0)
          column_totals[piece_slot(tile.entry + first - into, into, Shape::log_piece)] = total;
      });
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
