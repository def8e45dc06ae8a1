// Runs a row program over tiles. One source serves rows of any length and layout on every backend:
// the RowCut says how lanes lie over the rows, and the Shape whether rows are held between passes.
#pragma once

#include <ulpzero/ops/schedules/row_tiles.hpp>
#include <ulpzero/ops/schedules/tile_fold.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// The part of a program that one launch runs, when its rows take several.
template <class Total>
struct RowStep {
  int first_pass;  ///< The stats of earlier passes are read from `stats`.
  int last_pass;   ///< One past the last.
  bool finish;     ///< Whether to store the results.
  const Total* partials_in = nullptr;
  Total* partials_out = nullptr;  ///< If set, gets each chunk's total.
  Index partial_row_stride = 0;
  Index partial_chunk_stride = 0;
  Total* stats = nullptr;  ///< Pass by pass, `rows` of each.
  Index rows = 0;
};

/// With `from_partials` it folds the totals that an earlier launch left, and not the input.
template <class Program, class Shape, bool from_partials = false>
struct RowKernel : RowTiles<Program, Shape, from_partials> {
  using Tiles = RowTiles<Program, Shape, from_partials>;
  using bounds = Shape;
  using Total = typename Program::Total;
  using Item = typename Tiles::Item;
  using Tile = typename Tiles::Tile;
  using Tiles::cover;
  using Tiles::for_tiles;
  using Tiles::geometry;
  using Tiles::out;
  using Tiles::program;
  static constexpr int N = Tiles::N;
  static constexpr int values = Tiles::values;
  static constexpr bool holds = Tiles::holds;
  static constexpr bool in_registers = Tiles::in_registers;

  RowStep<Total> step;

  struct State {
    RowPlace<N> place;
    typename Program::Stats stats[Shape::sets];
    Lanes<Total> totals[Shape::sets];
    Item held[greater(Shape::held, 1)][values];
  };

  [[nodiscard]] int scratch_bytes(int groups) const {
    if (geometry.members == 1) return 0;
    return groups * (lane_count >> geometry.log_span) * static_cast<int>(sizeof(Total));
  }

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    PerGroup<State> states;
    team.each([&](int group) { start(states[group], task, group); });
    for_passes<0, Program::passes>([&](auto pass) {
      if (program.skips(pass)) {
        team.each([&](int group) { skip(states[group], pass); });
      } else if (!holds && pass < step.first_pass) {
        team.each([&](int group) { recall(states[group], pass); });
      } else if (holds || pass < step.last_pass) {
        team.each([&](int group) { fold(states[group], pass); });
        if (Shape::sets == 1 && geometry.members > 1) exchange(team, states, pass);
        team.each([&](int group) { settle(states[group], pass); });
      }
    });
    if (!holds && !step.finish) return;
    if constexpr (Program::row_hooks) {
      if (program.cancelled()) return;
      team.each([&](int group) { end(states[group]); });
      if (from_partials || out == nullptr) return;
      // `end` may have read an element that a result in place is about to replace.
      geometry.members > 1 ? team.barrier() : sync_lanes();
    }
    team.each([&](int group) { finish(states[group]); });
  }

 private:
  /// A GPU cannot index registers at run time, so there all sets are run, and the spare ones
  /// masked.
  ULPZERO_KERNEL static int sets_of(const State& state) {
    return (in_registers && shapes::interleaved) || Shape::sets == 1 ? Shape::sets
                                                                     : state.place.sets;
  }

  ULPZERO_KERNEL static auto& held(State& state, int set, const Tile& tile) {
    return state.held[in_registers ? set : tile.number * state.place.sets + set];
  }

  template <int pass>
  ULPZERO_KERNEL void read(Item (&items)[values], const State& state, int set,
                           const Tile& tile) const {
    Tiles::template read<pass>(items, state.place, state.stats[set], set, tile);
  }

  /// Calls `use` with a tile's items as pass `pass` finds them.
  template <int pass, class Use>
  ULPZERO_KERNEL void with_items(State& state, int set, const Tile& tile, const Use& use) const {
    if constexpr (holds) {
      if constexpr (pass == 0 && !in_registers) read<0>(held(state, set, tile), state, set, tile);
      use(held(state, set, tile));
    } else {
      Item items[values];
      read<pass>(items, state, set, tile);
      use(items);
    }
  }

  ULPZERO_KERNEL void start(State& state, Index task, int group) const {
    state.place = geometry.template locate<values, in_registers>(task, group);
    [[maybe_unused]] const int sets = sets_of(state);
    if constexpr (in_registers) {  // Every load is under way before any arithmetic.
      for_tiles(state.place, [&](const Tile& tile) {
        ULPZERO_IN_REGISTERS
        for (int set = 0; set < sets; ++set) read<0>(state.held[set], state, set, tile);
      });
    }
    if constexpr (Program::row_hooks) {
      ULPZERO_IN_REGISTERS
      for (int set = 0; set < sets; ++set) program.begin(rows_of(state, set), state.stats[set]);
    }
  }

  template <int pass>
  ULPZERO_KERNEL void skip(State& state, Pass<pass> /*pass*/) const {
    const int sets = sets_of(state);
    ULPZERO_IN_REGISTERS
    for (int set = 0; set < sets; ++set) state.stats[set][pass] = Lanes<Total>{};
    if constexpr (holds && !in_registers && pass == 0) {
      for_tiles(state.place, [&](const Tile& tile) {
        for (int set = 0; set < sets; ++set) read<0>(held(state, set, tile), state, set, tile);
      });
    }
  }

  template <class Fold>
  ULPZERO_KERNEL Lanes<Total> fold_partials(const State& state, int set, const Tile& tile) const {
    const Index origin = geometry.origin(state.place, set, row_input) + tile.spot.offset[row_input];
    Lanes<Total> totals[values];
    ULPZERO_IN_REGISTERS
    for (int k = 0; k < values; ++k) {
      const int before = k << geometry.log_span;
      totals[k] =
          gather_totals<Fold>(cover(state.place, set, tile.count - before), [&](int row, int i) {
            return step.partials_in[origin + row * geometry.lane_stride[row_input] +
                                    (before + i) * geometry.along.step(row_input)];
          });
    }
    return join_slots<Fold, Shape>(totals, geometry.log_span);
  }

  template <int pass>
  ULPZERO_KERNEL void fold(State& state, Pass<pass> tag) const {
    using Fold = typename Program::template Fold<pass>;
    const int sets = sets_of(state);
    const int tiles = Tiles::tiles_of(state.place);
    Lanes<Total> levels[Fold::ordered && !in_registers ? shapes::counter_levels : 1][Shape::sets];
    ULPZERO_IN_REGISTERS
    for (int set = 0; set < sets; ++set) state.totals[set] = empty_total<Fold>();

    const auto add = [&](const Lanes<Total>& total, int set, const Tile& tile) {
      if constexpr (in_registers) {
        state.totals[set] = total;
      } else if constexpr (Fold::ordered) {
        state.totals[set] = count_in_few<Fold, shapes::counter_levels>(
            total, static_cast<unsigned>(tile.number), tile.number + 1 == tiles,
            [&](int level) -> auto& { return levels[level][set]; });
      } else {
        state.totals[set] = Fold::join(state.totals[set], total);
      }
    };

    for_tiles(state.place, [&](Tile& tile) {
      if constexpr (!shapes::interleaved && Program::passes == 1 && !holds && !from_partials) {
        this->for_whole_tiles(
            state.place, state.stats[0], tile, [&](Item(&items)[values], const TileCover& whole) {
              const auto term = [&](int v) { return program.term(tag, items[v], state.stats[0]); };
              add(fold_tile<Fold, Shape, false>(whole, tile.position, term), 0, tile);
            });
      }
      ULPZERO_IN_REGISTERS
      for (int set = 0; set < sets; ++set) {
        Lanes<Total> total;
        if constexpr (from_partials) {
          total = fold_partials<Fold>(state, set, tile);
        } else {
          with_items<pass>(state, set, tile, [&](Item(&items)[values]) {
            if constexpr (holds && !shapes::interleaved && pass > 0)
              this->prefetch_next_block(state.place, set, tile);
            total = fold_tile<Fold, Shape, (pass > 0 || Fold::positional)>(
                cover(state.place, set, tile.count), tile.position,
                [&](int v) { return program.term(tag, items[v], state.stats[set]); });
          });
        }
        add(total, set, tile);
      }
    });
    if constexpr (joins_lanes_last<Fold, Shape>) {
      fold_lanes<Fold>(state.totals, sets, geometry.log_span);
    }
  }

  /// Joins the totals of the groups that share a row, and leaves the result in all of them.
  template <int pass>
  ULPZERO_KERNEL void exchange(Team& team, PerGroup<State>& states, Pass<pass> /*pass*/) const {
    using Fold = typename Program::template Fold<pass>;
    auto* const shared = reinterpret_cast<Total*>(team.scratch);
    const int rows = lane_count >> geometry.log_span;
    team.each([&](int group) {
      scatter_totals(states[group].totals[0], geometry.log_span, rows,
                     [&](int row, const Total& total) { shared[group * rows + row] = total; });
    });
    team.barrier();
    team.each([&](int group) {
      State& state = states[group];
      const int leader = group - state.place.member;
      state.totals[0] =
          gather_totals<Fold>({geometry.log_span, geometry.members, rows},
                              [&](int row, int i) { return shared[(leader + i) * rows + row]; });
      fold_lanes<Fold>(state.totals, 1, geometry.log_span);
    });
    team.barrier();
  }

  [[nodiscard]] ULPZERO_KERNEL Index number_of(const State& state, int set, int row) const {
    return geometry.origin(state.place, set, row_number) + row * geometry.lane_stride[row_number];
  }

  /// The rows of a set whose totals this group is the one to store.
  [[nodiscard]] ULPZERO_KERNEL int rows_to_store(const State& state, int set) const {
    return state.place.member == 0 ? geometry.rows_in(state.place, set) : 0;
  }

  /// Rows cut into chunks store their own values with their last total, ahead of their results.
  [[nodiscard]] ULPZERO_KERNEL RowSet rows_of(const State& state, int set) const {
    const int count = geometry.rows_in(state.place, set);
    return {count > 0 ? number_of(state, set, 0) : 0, geometry.lane_stride[row_number],
            geometry.log_span, count,
            rows_to_store(state, set) > 0 && (holds || step.first_pass < Program::passes)};
  }

  template <int pass>
  ULPZERO_KERNEL void recall(State& state, Pass<pass> /*pass*/) const {
    const int sets = sets_of(state);
    ULPZERO_IN_REGISTERS
    for (int set = 0; set < sets; ++set) {
      state.stats[set][pass] = gather_totals<typename Program::template Fold<pass>>(
          cover(state.place, set, lane_count), [&](int row, int /*i*/) {
            return step.stats[pass * step.rows + number_of(state, set, row)];
          });
    }
  }

  template <int pass>
  ULPZERO_KERNEL void settle(State& state, Pass<pass> tag) const {
    const int sets = sets_of(state);
    ULPZERO_IN_REGISTERS
    for (int set = 0; set < sets; ++set) {
      if (!holds && step.partials_out != nullptr) {
        scatter_totals(state.totals[set], geometry.log_span, rows_to_store(state, set),
                       [&](int row, const Total& total) {
                         step.partials_out[number_of(state, set, row) * step.partial_row_stride +
                                           state.place.chunk * step.partial_chunk_stride] = total;
                       });
        continue;
      }
      state.stats[set][pass] = program.settle(tag, state.totals[set], state.stats[set]);
      if (from_partials && (Program::per_element || !step.finish)) {
        scatter_totals(state.stats[set][pass], geometry.log_span, rows_to_store(state, set),
                       [&](int row, const Total& stat) {
                         step.stats[pass * step.rows + number_of(state, set, row)] = stat;
                       });
      }
    }
  }

  ULPZERO_KERNEL void end(State& state) const {
    const int sets = sets_of(state);
    ULPZERO_IN_REGISTERS
    for (int set = 0; set < sets; ++set) program.end(rows_of(state, set), state.stats[set]);
  }

  ULPZERO_KERNEL void finish(State& state) const {
    const int sets = sets_of(state);
    if constexpr (!Program::per_element && !Program::row_hooks) {
      ULPZERO_IN_REGISTERS
      for (int set = 0; set < sets; ++set) {
        const typename Tiles::Results result[] = {program.result(state.stats[set])};
        store_tile<TileShape<1, 1>>(result, out, geometry.origin(state.place, set, row_output), 0,
                                    geometry.lane_stride[row_output],
                                    {geometry.log_span, 1, rows_to_store(state, set)});
      }
    } else if constexpr (Program::per_element && !from_partials) {
      for_tiles(state.place, [&](const Tile& tile) {
        ULPZERO_IN_REGISTERS
        for (int set = 0; set < sets; ++set) {
          with_items<Program::passes>(state, set, tile, [&](Item(&items)[values]) {
            this->write(items, state.place, state.stats[set], set, tile);
          });
        }
      });
    }
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
