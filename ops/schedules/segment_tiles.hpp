// Folds segments one column at a time, for narrow rows. A team stages the terms of its tile with
// coalesced loads, and then folds each segment by its own tree: a lane takes a short one and a
// group a long one.
#pragma once

#include <cstdint>

#include <ulpzero/ops/schedules/segment_cuts.hpp>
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
    std::uint16_t
        starts[Shape::capacity - piece + 2];  ///< Of the segments that the tile holds whole,
    std::uint16_t longer[Shape::capacity / (Shape::lane_run > 0 ? Shape::lane_run : piece)];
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
    const auto [number, column] = width.divide(task);
    Cut cuts[2];
    if (cuts_known) {
      for (int i = 0; i < 2; ++i) cuts[i] = finder.table[number + i];
    } else {
      finder.find(number, cuts);
    }
    const Spot<2> spot = columns.at(column);
    const Tile tile(cuts[0], cuts[1], spot.offset[1]);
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
    stage_terms(team, scratch, tile, rows.in + (rows.in_origin + spot.offset[0]));
    team.barrier();
    if constexpr (Shape::lane_run > 0) {
      fold_in_lanes(team, scratch, tile);
      team.barrier();
    }
    team.each([&](int group) {
      fold_in_groups(scratch, tile, group, team.groups());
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
    Index out_column;

    ULPZERO_KERNEL Tile(const Cut& from, const Cut& to, Index column)
        : entry(from.entry),
          entries(static_cast<int>(to.entry - from.entry)),
          head_into(from.into),
          segment(from.segment + (from.into > 0 ? 1 : 0)),
          whole(static_cast<int>(to.segment - segment)),
          tail(whole < 0 ? 0 : static_cast<int>(to.into)),
          out_column(column) {}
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

  ULPZERO_KERNEL void stage_terms(Team& team, Scratch& scratch, const Tile& tile,
                                  const Input* column) const {
    if constexpr (!Program::weighted) {
      if (rows.sources.data == nullptr) {
        const Input* const first = column + tile.entry * rows.in_stride;
        return stage_each<Shape::batch(sizeof(Total))>(
            team, tile.entries, [&](int i) { return first[i * rows.in_stride]; },
            [&](Word<Input> word) { return rows.program.term(word); },
            [&](int i, Total term) { scratch.terms[i] = term; });
      }
    }
    if (rows.sources.wide) return gather_terms<std::uint64_t>(team, scratch, tile, column);
    gather_terms<std::uint32_t>(team, scratch, tile, column);
  }

  template <class I>
  ULPZERO_KERNEL void gather_terms(Team& team, Scratch& scratch, const Tile& tile,
                                   const Input* column) const {
    constexpr int batch = Shape::batch(sizeof(I) + sizeof(Total));
    const Program& program = rows.program;
    const auto term = [&](I source) {
      return program.term(Word<Input>{column[static_cast<Index>(source) * rows.in_stride]});
    };
    const auto put = [&](int i, Total value) { scratch.terms[i] = value; };
    const I* sources = static_cast<const I*>(rows.sources.data);
    if constexpr (Program::weighted) {
      sources += tile.entry * program.source_stride;
      const auto last = static_cast<I>(program.last_source);
      I highest = 0;
      stage_each<batch>(
          team, tile.entries,
          [&](int i) {
            return Pair<I, Total>{sources[i * program.source_stride],
                                  program.weight(tile.entry + i)};
          },
          [&](const Pair<I, Total>& entry) {
            highest = greater(highest, entry.first);
            return entry.second * term(lesser(entry.first, last));
          },
          put);
      if (highest <= last) return;
      int bad = 0;
      while (sources[bad * program.source_stride] <= last) ++bad;
      program.report(tile.entry + bad);
    } else {
      sources += tile.entry;
      stage_each<batch>(team, tile.entries, [&](int i) { return sources[i]; }, term, put);
    }
  }

  ULPZERO_KERNEL void finish(const Tile& tile, int segment, Total total, int count) const {
    if (count == 0) {
      if (rows.keeps_empty) return;
      total = rows.program.none();
    }
    rows.template finish<1>(rows.out_row(tile.segment + segment) + tile.out_column,
                            PackOf<Total, 1>(total), count);
  }

  /// Lists the segments that it leaves to groups.
  ULPZERO_KERNEL void fold_in_lanes(Team& team, Scratch& scratch, const Tile& tile) const {
    share_out(team, tile.whole, [&](int segment) {
      const int first = scratch.starts[segment];
      const int count = scratch.starts[segment + 1] - first;
      if (count > Shape::lane_run) {
        scratch.longer[count_in_scratch(&scratch.longer_count)] =
            static_cast<std::uint16_t>(segment);
        return;
      }
      const auto get = [&](int i) { return scratch.terms[first + i]; };
      finish(tile, segment, fold_few<Fold, log2_of<Shape::lane_run>>(count, get), count);
    });
  }

  ULPZERO_KERNEL void fold_in_groups(Scratch& scratch, const Tile& tile, int group,
                                     int groups) const {
    const int jobs = Shape::lane_run > 0 ? static_cast<int>(scratch.longer_count) : tile.whole;
    for (int job = group; job < jobs; job += groups) {
      const int segment = Shape::lane_run > 0 ? scratch.longer[job] : job;
      const int first = scratch.starts[segment];
      const int count = scratch.starts[segment + 1] - first;
      const Total total = fold_run(scratch, first, count);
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
      const Total total = fold_blocks(scratch, first, of_head ? lesser(head - job, piece) : piece);
      each_lane([&](int lane) {
        if (lane == 0)
          column_totals[piece_slot(tile.entry + first - into, into, Shape::log_piece)] = total;
      });
    }
  }

  /// The tree over staged terms, by one group.
  ULPZERO_KERNEL static Total fold_run(Scratch& scratch, int first, int count) {
    if constexpr (Shape::lane_run < lane_count) {
      if (count <= 1) return scratch.terms[first];
      if (count <= lane_count) return lane_of(fold_block<1>(scratch, first, count), 0);
      if (count <= 4 * lane_count) return lane_of(fold_block<4>(scratch, first, count), 0);
    }
    return fold_blocks(scratch, first, count);
  }

  ULPZERO_KERNEL static Total fold_blocks(Scratch& scratch, int first, int count) {
    constexpr int slots = lesser(8, piece / lane_count);
    constexpr int block = slots * lane_count;
    constexpr int levels = log2_of<Shape::capacity / block>;
    Total waiting[levels] = {};
    const auto level = [&](int i) -> Total& { return waiting[i]; };
    unsigned number = 0;
    ULPZERO_KEEP_LOOP
    for (; count > block; first += block, count -= block, ++number) {
      count_in_few<Fold, levels>(lane_of(fold_block<slots>(scratch, first, block), 0), number,
                                 false, level);
    }
    return count_in_few<Fold, levels>(lane_of(fold_block<slots>(scratch, first, count), 0), number,
                                      true, level);
  }

  template <int slots>
  ULPZERO_KERNEL static Lanes<Total> fold_block(Scratch& scratch, int first, int count) {
    Lanes<Total> terms[slots];
    ULPZERO_UNROLL
    for (int k = 0; k < slots; ++k)
      terms[k] =
          scratch.terms.lanes(first + k * lane_count, count - k * lane_count, Fold::identity);
    return fold_slots<Fold>(terms, log2_of<lane_count>);
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
