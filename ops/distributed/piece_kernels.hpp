// Folds and scans of aligned pieces, in rows whose first element may be at any position.
#pragma once

#include <ulpzero/ops/distributed/kernels.hpp>
#include <ulpzero/ops/distributed/programs.hpp>
#include <ulpzero/ops/schedules/rows.hpp>
#include <ulpzero/ops/schedules/scan_tile.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions {

/// A piece may start at any address, so it cannot move in packs.
template <class Program>
struct PieceShape : ShapesFor<Program>::General {
  static constexpr int batch = 4;
};

/// From a task to its piece, and to the tiles of each group.
template <class Program>
struct PieceTiles : RowTiles<Program, PieceShape<Program>, false> {
  using Shape = PieceShape<Program>;
  using Tiles = RowTiles<Program, Shape, false>;
  using Total = typename Program::Total;
  using Place = RowPlace<Tiles::N>;
  using bounds = Shape;
  using Tiles::geometry;

  Pieces pieces;
  Divider sets;
  Index rows;

  PieceTiles() = default;
  PieceTiles(const PiecePlan& plan, const Program& row_program)
      : Tiles{RowGeometry<Tiles::N>(plan.rows), row_program, RowInputs<Program>(plan.problem),
              static_cast<decltype(Tiles::out)>(plan.problem.out)},
        pieces(plan.pieces),
        sets(plan.rows.items()),
        rows(plan.problem.kept.iterations()) {}

  [[nodiscard]] Work work(const char* phase, int groups, int scratch) const {
    return {phase, pieces.count() * sets.divisor(), groups, scratch, rows * geometry.length};
  }

  /// The share of one of `groups` in a piece of a set of rows. A short piece leaves some idle.
  [[nodiscard]] ULPZERO_KERNEL Place locate(Index set, const Interval& piece, int group,
                                            int groups) const {
    Place place = geometry.template locate<Shape::values, true>(set, 0);
    const int log_tile = geometry.log_span + log2_of<Shape::values>;
    const auto tiles = static_cast<unsigned>(greater<Index>(piece.size() >> log_tile, 1));
    const unsigned each = greater(tiles >> count_trailing_zeros(static_cast<unsigned>(groups)), 1U);
    place.position = piece.begin - pieces.range().begin + (Index{each} * group << log_tile);
    place.tiles = each * group < tiles ? static_cast<int>(each) : 0;
    return place;
  }

  /// Calls f(tile, items) for each tile of a share, cut off at the end of the piece.
  template <int pass, class F>
  ULPZERO_KERNEL void for_items(const Place& place, const Interval& piece,
                                const typename Program::Stats& stats, const F& f) const {
    this->for_tiles(place, [&](typename Tiles::Tile tile) {
      tile.count = static_cast<int>(lesser<Index>(tile.count, piece.size()));
      typename Program::Item items[Shape::values];
      this->template read<pass>(items, place, stats, 0, tile);
      f(tile, items);
    });
  }

  [[nodiscard]] ULPZERO_KERNEL Index number_of(const Place& place, int row) const {
    return place.offset[row_number] + row * geometry.lane_stride[row_number];
  }

  /// From an array with a total for each row, to all the lanes of each.
  template <class Fold>
  ULPZERO_KERNEL Lanes<Total> spread(const Place& place, const Total* totals) const {
    return gather_totals<Fold>(this->cover(place, 0, lane_count),
                               [&](int row, int /*i*/) { return totals[number_of(place, row)]; });
  }
};

template <class Program, int pass>
struct FoldPieces : PieceTiles<Program> {
  using Base = PieceTiles<Program>;
  using Base::geometry;
  using Fold = typename Program::template Fold<pass>;
  using Shape = typename Base::Shape;
  using Total = typename Base::Total;

  const Total* first_stats;
  Total* totals;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const Divider::Result split = this->sets.divide(task);
    const Interval piece = this->pieces[split.quotient];
    const int width = geometry.set_rows;
    auto* const shared = reinterpret_cast<Total*>(team.scratch);
    team.each([&](int group) {
      const auto place = this->locate(split.remainder, piece, group, team.groups());
      scatter_totals(fold(place, piece), geometry.log_span, width,
                     [&](int row, const Total& total) { shared[group * width + row] = total; });
    });
    team.barrier();
    const auto place = this->locate(split.remainder, piece, 0, 1);
    share_out(team, lesser(place.rows, width), [&](int row) {
      Total* const column = shared + row;
      for (int apart = 1; apart < team.groups(); apart *= 2) {
        for (int i = 0; i < team.groups(); i += 2 * apart) {
          column[i * width] = join_one<Fold>(column[i * width], column[(i + apart) * width]);
        }
      }
      totals[split.quotient * this->rows + this->number_of(place, row)] = column[0];
    });
    team.barrier();
  }

 private:
  /// More than these would not stay in registers.
  static constexpr int few_levels = 8;

  [[nodiscard]] ULPZERO_KERNEL Lanes<Total> fold(const typename Base::Place& place,
                                                 const Interval& piece) const {
    typename Program::Stats stats = {};
    if constexpr (pass > 0) stats[0] = this->template spread<Fold>(place, first_stats);
    Lanes<Total> levels[Fold::ordered ? shapes::counter_levels : 1] = {};
    Lanes<Total> total = empty_total<Fold>();
    this->template for_items<pass>(place, piece, stats, [&](const auto& tile, auto& items) {
      const Lanes<Total> own = fold_tile<Fold, Shape, Fold::positional>(
          this->cover(place, 0, tile.count), this->pieces.range().begin + tile.position,
          [&](int v) { return this->program.term(Pass<pass>{}, items[v], stats); });
      const auto number = static_cast<unsigned>(tile.number);
      const bool last = tile.number + 1 == place.tiles;
      const auto level = [&](int i) -> auto& { return levels[i]; };
      if constexpr (!Fold::ordered) {
        total = Fold::join(total, own);
      } else if constexpr (shapes::counter_levels <= few_levels) {
        total = count_in_few<Fold, shapes::counter_levels>(own, number, last, level);
      } else {
        total = count_in<Fold>(own, number, last, level);
      }
    });
    if constexpr (joins_lanes_last<Fold, Shape>) fold_lanes<Fold>(&total, 1, geometry.log_span);
    return total;
  }
};

/// The left siblings of a tile are in its piece, and then in `subtrees`: see scan_tile.hpp.
template <class Program>
struct ScanPieces : PieceTiles<Program> {
  using Base = PieceTiles<Program>;
  using Fold = typename Program::template Fold<0>;
  using Shape = typename Base::Shape;
  using Total = typename Base::Total;
  using Values = Lanes<Total>;

  const Total* subtrees;
  bool exclusive;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const Divider::Result split = this->sets.divide(task);
    team.each([&](int /*group*/) { scan(split.remainder, this->pieces[split.quotient]); });
  }

 private:
  ULPZERO_KERNEL void scan(Index set, const Interval& piece) const {
    const auto place = this->locate(set, piece, 0, 1);
    const int log_span = this->geometry.log_span;
    Values stack[64];  // A sibling for each set bit of the tile's position, the largest first.
    int height = 0;
    for (Index end = piece.begin; end != 0; end &= end - 1) ++height;
    ULPZERO_KEEP_LOOP
    for (Index end = piece.begin, at = height; end != 0; end &= end - 1) {
      const Total* const subtree = subtrees + this->pieces.subtree_ending_at(end) * this->rows;
      stack[--at] = this->template spread<Fold>(place, subtree);
    }

    const typename Program::Stats none = {};
    this->template for_items<0>(place, piece, none, [&](const auto& tile, auto& items) {
      Values total = scan_tile<Fold, Shape>(items, log_span, Shape::slots, exclusive);
      ULPZERO_KEEP_LOOP
      for (int at = height - 1; at >= 0; --at) prepend<Fold, Shape::values>(stack[at], items);
      if (exclusive && height == 0) {
        start_rows<Fold, Shape>(items, log_span, Shape::slots, Values(Total{0}));
      }
      this->write(items, place, none, 0, tile);
      ULPZERO_KEEP_LOOP
      for (int number = tile.number; (number & 1) != 0; number >>= 1) {
        total = Fold::join(stack[--height], total);
      }
      stack[height++] = total;
    });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel::reductions
