// Moves the tiles of a row program between memory and a group's lanes.
#pragma once

#include <ulpzero/ops/schedules/row_geometry.hpp>
#include <ulpzero/ops/schedules/row_program.hpp>
#include <ulpzero/ops/schedules/row_values.hpp>
#include <ulpzero/ops/schedules/tile_fold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Program, class Shape, bool from_partials>
struct RowTiles {
  using Item = typename Program::Item;
  using Stats = typename Program::Stats;
  using Place = ValuePlace<Shape::pack>;
  using Results = Lanes<Word<typename Program::Output>>;
  static constexpr int N = from_partials ? row_input + 1 : RowInputs<Program>::operands;
  static constexpr int values = Shape::values;
  static constexpr bool holds = Shape::held > 0;
  static constexpr bool in_registers = Shape::in_registers;
  /// Whether a row may be several loops, so that a tile may hold the end of a line.
  static constexpr bool ragged =
      !holds && !from_partials && (!Program::per_element || Program::several_axes);

  RowGeometry<N> geometry;
  Program program;
  RowInputs<Program> inputs;
  Unsigned<sizeof(typename Program::Output)>* out;

  ULPZERO_KERNEL static int tiles_of(const RowPlace<N>& place) {
    return in_registers ? 1 : place.tiles;
  }

  /// The same tile of every set.
  struct Tile {
    int number;
    Index position;
    Spot<N> spot;
    int count;
  };

  /// Calls f(tile) for each of the group's tiles. It may move on by `for_whole_tiles`.
  template <class F>
  ULPZERO_KERNEL void for_tiles(const RowPlace<N>& place, const F& f) const {
    const int size = values << geometry.log_span;
    const int tiles = tiles_of(place);
    Tile tile{0, place.position, {}, 0};
    ULPZERO_KEEP_LOOP
    for (; tile.number < tiles; ++tile.number, tile.position += size) {
      find(tile, size);
      f(tile);
    }
  }

  [[nodiscard]] ULPZERO_KERNEL TileCover cover(const RowPlace<N>& place, int set, int count) const {
    return {geometry.log_span, count, geometry.rows_in(place, set), geometry.streams};
  }

  template <int pass>
  ULPZERO_KERNEL void read(Item (&items)[values], const RowPlace<N>& place, const Stats& stats,
                           int set, const Tile& tile) const {
    inputs.template read<pass>(
        items, program, stats,
        [&](auto& words, const auto* data, int operand) {
          address(place, set, tile, operand,
                  [&](const auto&... where) { load_tile<Shape>(words, data, where...); });
        },
        [&](int v) { return Place{v, tile.position, cover(place, set, tile.count)}; });
  }

  /// If whole tiles of one row follow in contiguous memory, calls use(items, cover) for all but the
  /// last, and leaves `tile` at that. Finding a tile can cost a CPU more than folding it.
  template <class Use>
  ULPZERO_KERNEL void for_whole_tiles(const RowPlace<N>& place, const Stats& stats, Tile& tile,
                                      const Use& use) const {
    constexpr int size = values * lane_count;
    constexpr TileCover whole{log2_of<lane_count>, size, 1};
    bool contiguous = geometry.log_span == whole.log_span && place.sets == 1;
    for (int n = row_input; n < N; ++n) contiguous = contiguous && geometry.along.step(n) == 1;
    if (!contiguous || tile.spot.run < 2 * size) return;
    const auto count =
        static_cast<int>(lesser<Index>(tile.spot.run / size, place.tiles - tile.number) - 1);
    ULPZERO_KEEP_LOOP
    for (int i = 0; i < count; ++i, ++tile.number, tile.position += size) {
      Item items[values];
      inputs.template read<0>(
          items, program, stats,
          [&](auto& words, const auto* data, int operand) {
            const Index origin = place.offset[operand] + tile.spot.offset[operand];
            load_tile<Shape>(words, data, origin + Index{i} * size, 1, 0, whole);
          },
          [&](int v) { return Place{v, tile.position, whole}; });
      use(items, whole);
    }
    geometry.along.advance(tile.spot, Index{count} * size, tile.position);
  }

  /// Stores the result for each of a tile's items.
  ULPZERO_KERNEL void write(const Item (&items)[values], const RowPlace<N>& place,
                            const Stats& stats, int set, const Tile& tile) const {
    Results results[values];
    find_results(results, items, place, stats, set, tile);
    address(place, set, tile, row_output,
            [&](const auto&... where) { store_tile<Shape>(results, out, where...); });
  }

  /// Memory would be idle during the later passes over a held row, so they send for its output
  /// and for the next block.
  ULPZERO_KERNEL void prefetch_next_block(const RowPlace<N>& place, int set,
                                          const Tile& tile) const {
    if (geometry.log_span == 0) return;
    if (Program::per_element && !geometry.streams) {
      prefetch(out, geometry.origin(place, set, row_output) + tile.spot.offset[row_output],
               tile.count);
    }
    for_passes<0, RowInputs<Program>::early>([&](auto input) {
      const int operand = row_input + input;
      const Index next = geometry.origin(place, set, operand) + geometry.block_stride[operand];
      prefetch(inputs.template data<decltype(input)::value>(), next + tile.spot.offset[operand],
               tile.count);
    });
  }

 private:
  /// Fills in a tile of `size` elements, whose position has just moved on by as many.
  ULPZERO_KERNEL void find(Tile& tile, int size) const {
    if constexpr (ragged) {
      geometry.along.advance(tile.spot, size, tile.position);
    } else {
      tile.spot = geometry.along.at_in_line(tile.position);
    }
    tile.count = static_cast<int>(lesser<Index>(geometry.length - tile.position, size));
  }

  /// Calls `move` with the last arguments of load_tile or store_tile, for one operand of a tile.
  template <class Move>
  ULPZERO_KERNEL void address(const RowPlace<N>& place, int set, const Tile& tile, int operand,
                              const Move& move) const {
    const Index origin = geometry.origin(place, set, operand);
    const Index row_stride = geometry.lane_stride[operand];
    const TileCover covered = cover(place, set, tile.count);
    if constexpr (ragged) {
      if (tile.spot.run < tile.count) [[unlikely]] {
        return move(origin, RaggedRow<N>{geometry.along, operand, tile.position, tile.spot},
                    row_stride, covered);
      }
    }
    move(origin + tile.spot.offset[operand], geometry.along.step(operand), row_stride, covered);
  }

  /// Late inputs come a piece of a tile at a time, for there are no registers for more.
  static constexpr int piece_slots = Shape::pack > 1
                                         ? 32 / sizeof(Word<typename Program::Input>) / Shape::pack
                                         : 8;
  struct Piece : TileShape<lesser(Shape::slots, piece_slots), Shape::pack> {
    static constexpr int held = Shape::held;
  };

  ULPZERO_KERNEL void find_results(Results (&results)[values], const Item (&items)[values],
                                   const RowPlace<N>& place, const Stats& stats, int set,
                                   const Tile& tile) const {
    constexpr int late = Program::late_inputs;
    constexpr int some = greater(late, 1);  // An array cannot be empty.
    const TileCover covered = cover(place, set, tile.count);
    [[maybe_unused]] typename Program::Words pieces[some][Piece::values] = {};
    [[maybe_unused]] Tile piece = tile;

    const auto result = [&](int v) {
      if constexpr (requires { program.result(items[v], stats); }) {
        return program.result(items[v], stats);
      } else {
        if constexpr (late > 0) {
          if (v % Piece::values == 0) read_late(pieces, place, set, piece, v > 0);
        }
        typename Program::Words words[some];
        ULPZERO_UNROLL
        for (int i = 0; i < some; ++i) words[i] = pieces[i][v % Piece::values];
        return program.result(items[v], stats, words, Place{v, tile.position, covered});
      }
    };
    for_steps<Shape, holds && !shapes::interleaved>(covered, [&](int first, int last, bool empty) {
      ULPZERO_UNROLL
      for (int v = first * Shape::pack; v < last * Shape::pack; ++v) {
        results[v] = empty ? Results(0) : result(v);
      }
    });
  }

  /// Reads the first piece of a tile, or moves on to the next.
  template <class Pieces>
  ULPZERO_KERNEL void read_late(Pieces& pieces, const RowPlace<N>& place, int set, Tile& piece,
                                bool next) const {
    const int size = Piece::values << geometry.log_span;
    if (next) {
      piece.position += size;
      find(piece, size);
    }
    piece.count = lesser(piece.count, size);
    inputs.template fetch<RowInputs<Program>::early>(
        pieces, [&](auto& words, const auto* data, int operand) {
          address(place, set, piece, operand,
                  [&](const auto&... where) { load_tile<Piece>(words, data, where...); });
        });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
