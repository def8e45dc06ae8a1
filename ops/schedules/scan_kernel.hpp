// The one kernel of every scan. scan_plan.hpp has its terms, and scan_tile.hpp its order.
//
// The left siblings of a step wait on a stack in team scratch, the largest lowest: first those of
// its chunk, then those within the chunk. Height 0 is for the chunk's own total.
#pragma once

#include <ulpzero/backends/band.hpp>
#include <ulpzero/ops/schedules/scan_chain.hpp>
#include <ulpzero/ops/schedules/scan_plan.hpp>
#include <ulpzero/ops/schedules/scan_tile.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

template <class Program, class Shape>
struct ScanKernel {
  using bounds = Shape;
  using Fold = typename Program::Fold;
  using Total = typename Fold::Total;
  using Input = Unsigned<sizeof(typename Program::Input)>;
  using Output = Unsigned<sizeof(typename Program::Output)>;

  Program program;
  const Input* in;
  Output* out;
  ScanGeometry geometry;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const ScanGeometry& g = geometry;
    if (g.chained) task = draw_task(team, g.board, reinterpret_cast<Index*>(team.scratch));
    const Divider::Result place = g.blocks.divide(task);
    const Index chunk = place.quotient;
    const Index first_row = place.remainder << g.log_team_rows;
    const Index start = (chunk * g.steps) << g.log_step;
    const Index steps = lesser(g.steps, ((g.band.length - start - 1) >> g.log_step) + 1);
    const auto rows =
        static_cast<int>(lesser(g.band.rows - first_row, Index{1} << g.log_team_rows));
    const Link<Fold> link(g, place.remainder, chunk, rows);

    const int sets = Shape::sets == 1 ? 1 : ((rows - 1) << log_span()) / lane_count + 1;
    PerGroup<State> state;
    team.each([&](int group) {
      for (int set = 0; set < sets; ++set) {
        const int band = ((group >> g.log_train) << g.log_sets) + set;
        state[group].bands[set].locate(g.band, first_row + band * tile_rows());
      }
    });

    if constexpr (!Shape::in_registers) {
      if (g.chained) {
        fold_chunk(team, state[0], sets, start, steps);
        link.look_back(team, stack_of(team, 0, 0));
      }
    }
    const int below = 1 + count_siblings(chunk);
    for (Index step = 0; step < steps; ++step) {
      const Step at{start + (step << g.log_step), step, below + count_siblings(step),
                    step + 1 == steps};
      for (int set = 0; set < sets; ++set) scan_step(team, state, link, set, at);
    }
  }

 private:
  using Values = Lanes<Total>;
  using Tile = Values[Shape::values];
  static constexpr int most_groups = lesser(max_team_groups, Shape::threads / lane_count);

  struct State {
    Band<Shape> bands[Shape::sets];
  };
  struct Scanned {
    Tile tile;
    Values total;
  };
  struct Step {
    Index position;
    Index number;  // In its chunk.
    int height;    // Of the stack.
    bool last;
  };

  [[nodiscard]] ULPZERO_KERNEL int log_span() const { return geometry.band.log_span; }
  [[nodiscard]] ULPZERO_KERNEL int tile_rows() const { return lane_count >> log_span(); }
  [[nodiscard]] ULPZERO_KERNEL int depth() const {
    return Shape::layered ? 1 << geometry.band.log_depth : Shape::slots;
  }

  ULPZERO_KERNEL Total* tile_totals(Team& team, int group) const {
    return reinterpret_cast<Total*>(team.scratch + ScanPlan::ticket_bytes) + group * tile_rows();
  }
  ULPZERO_KERNEL Total* stack_of(Team& team, int group, int set) const {
    const int owner = geometry.chained ? 0 : group;
    return tile_totals(team, team.groups() + (owner << geometry.log_sets) + set);
  }

  ULPZERO_KERNEL void read(Tile& tile, const Band<Shape>& band, Index position) const {
    Lanes<Word<Input>> words[Shape::values];
    band.load(words, geometry.band, in, position);
    ULPZERO_UNROLL
    for (int i = 0; i < Shape::values; ++i) tile[i] = program.term(words[i]);
  }

  ULPZERO_KERNEL void write(const Tile& tile, const Band<Shape>& band, Index position) const {
    Lanes<Word<Output>> words[Shape::values];
    ULPZERO_UNROLL
    for (int i = 0; i < Shape::values; ++i) words[i] = program.result(tile[i]);
    band.store(words, geometry.band, out, position);
  }

  /// Puts the total of step `number` on a stack of this height, joined with the siblings whose
  /// blocks it completes.
  ULPZERO_KERNEL void push(Total* stack, int height, Index number, Values total) const {
    ULPZERO_KEEP_LOOP
    for (; (number & 1) != 0; number >>= 1) {
      total = Fold::join(load_rows(stack + --height * geometry.stack_width, log_span()), total);
    }
    sync_lanes();
    store_rows(stack + height * geometry.stack_width, total, log_span());
    sync_lanes();
  }

  /// A chunk too long for registers is read once for its total, and then again from the cache. It
  /// has a single group. The total of a chunk that ends the row is never used.
  ULPZERO_KERNEL void fold_chunk(Team& team, const State& state, int sets, Index start,
                                 Index steps) const {
    static_assert(most_groups == 1 && Shape::pack == 1);
    for (Index step = 0; step < steps; ++step) {
      for (int set = 0; set < sets; ++set) {
        Tile tile;
        read(tile, state.bands[set], start + (step << geometry.log_step));
        push(stack_of(team, 0, set), count_siblings(step), step,
             fold_slots<Fold>(tile, log_span()));
      }
    }
  }

  /// Joins the tiles of a train, from blocks of `size` groups on.
  template <int size = 1>
  ULPZERO_KERNEL void join_groups(Team& team, int group, Scanned& own) const {
    if constexpr (size < most_groups) {
      if (size >= 1 << geometry.log_train) return;
      // The tree is the same with the halves of any block exchanged.
      Values others[size];
      ULPZERO_UNROLL
      for (int i = 0; i < size; ++i) {
        others[i] = load_rows(tile_totals(team, group ^ (size + i)), log_span());
      }
      const Values sibling = tree<Fold, size>(others);
      if ((group & size) != 0) prepend<Fold, Shape::values>(sibling, own.tile);
      own.total = Fold::join(own.total, sibling);
      join_groups<2 * size>(team, group, own);
    }
  }

  /// Joins the siblings on the stack to a tile. A fold that rounds must take them one by one.
  ULPZERO_KERNEL void join_stack(const Total* stack, int height, Tile& tile) const {
    Values all(Fold::identity);
    ULPZERO_KEEP_LOOP
    for (int at = height - 1; at > 0; --at) {
      const Values sibling = load_rows(stack + at * geometry.stack_width, log_span());
      if constexpr (Fold::ordered) {
        prepend<Fold, Shape::values>(sibling, tile);
      } else {
        all = Fold::join(sibling, all);
      }
    }
    if constexpr (!Fold::ordered) prepend<Fold, Shape::values>(all, tile);
  }

  ULPZERO_KERNEL void scan_step(Team& team, PerGroup<State>& state, const Link<Fold>& link, int set,
                                const Step& step) const {
    const ScanGeometry& g = geometry;
    const bool in_train = most_groups > 1 && g.log_train > 0;
    const bool looks_back = Shape::in_registers && g.chained;
    const auto position_of = [&](int group) {
      if constexpr (most_groups == 1) return step.position;
      return step.position + ((group & ((1 << g.log_train) - 1)) << (g.log_step - g.log_train));
    };

    PerGroup<Scanned> held;
    team.each([&](int group) {
      Scanned& own = held[group];
      read(own.tile, state[group].bands[set], position_of(group));
      if constexpr (!Shape::in_registers) {
        // This chunk is in the cache by now, so memory is free for the thread's likely next.
        if (g.chained) state[group].bands[set].send_for_tile(g.band, in, step.position + g.round);
      }
      own.total = scan_tile<Fold, Shape>(own.tile, log_span(), depth(), g.exclusive);
      if (in_train) store_rows(tile_totals(team, group), own.total, log_span());
    });
    if (in_train) {
      team.barrier();
      team.each([&](int group) { join_groups(team, group, held[group]); });
    }
    if (looks_back) {
      team.each([&](int group) {
        if (group == 0) push(stack_of(team, 0, 0), 0, 0, held[group].total);
      });
      link.look_back(team, stack_of(team, 0, 0));
    } else if (in_train) {
      team.barrier();
    }
    team.each([&](int group) {
      Scanned& own = held[group];
      const Index position = position_of(group);
      if (step.height > 1) join_stack(stack_of(team, group, set), step.height, own.tile);
      if (!step.last) push(stack_of(team, group, set), step.height, step.number, own.total);
      if (g.exclusive && position == 0) {
        start_rows<Fold, Shape>(own.tile, log_span(), depth(), program.start());
      }
      write(own.tile, state[group].bands[set], position);
    });
  }
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
