// Contractions with few rows or few outputs, whose speed is that of reading their operands.
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <ulpzero/ops/schedules/contraction_thin.hpp>
#include <ulpzero/ops/schedules/contraction_thin_plan.hpp>
#include <ulpzero/ops/schedules/contraction_thin_serial.hpp>
#include <ulpzero/ops/schedules/contraction_thin_team.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// One step of a tile's chains, whose sums wait in scratch between steps.
template <class Element>
struct Step {
  using C = Compute<Element>;
  using Shape = shapes::StagedProducts<sizeof(Element)>;
  using Offset =
      std::conditional_t<serial_teams, Index, int>;  // In b, which may not be in scratch.

  const StagedPlan& plan;
  const StagedTile& tile;
  StepOperands<Element> operands;
  C* kept;
  int depth;
  bool first;

  template <int... rows>
  ULPZERO_KERNEL void run(int thread, int threads,
                          std::integer_sequence<int, rows...> /*choices*/) const {
    if constexpr (serial_teams) {
      if (plan.sheet_slices) return run_as<Terms::apart, Terms::apart, rows...>(thread, threads);
      if (operands.turned) return run_as<Terms::spread, Terms::turned, rows...>(thread, threads);
      run_as<Terms::spread, Terms::apart, rows...>(thread, threads);
    } else {
      if (plan.panels[panel_b].closest == by_term)
        return run_as<Terms::packed, Terms::packed, rows...>(thread, threads);
      run_as<Terms::packed, Terms::apart, rows...>(thread, threads);
    }
  }

 private:
  template <Terms a_terms, Terms b_terms, int... rows>
  ULPZERO_KERNEL void run_as(int thread, int threads) const {
    ((plan.unit_rows == rows ? units<rows, a_terms, b_terms>(thread, threads) : void()), ...);
  }

  template <int rows, Terms a_terms, Terms b_terms>
  ULPZERO_INNER_LOOP void units(int thread, int threads) const {
    constexpr int slices = Shape::slices(rows);
    constexpr bool sheet_slices = a_terms == Terms::apart;
    constexpr int width = sheet_slices ? 1 : slice_width;
    const int* const in_a = plan.panels[panel_a].pitch;
    const Offset b_line = operands.b_line;
    const int* const in_sums = plan.panels[panel_sums].pitch;
    // Neighbouring threads take neighbouring rows and columns, and so different banks of scratch.
    const auto row_hop = static_cast<int>(plan.units_down.divisor());
    const int column_hop = serial_teams ? width : static_cast<int>(plan.units_across.divisor());
    ULPZERO_KEEP_LOOP
    for (int unit = thread; unit < plan.units; unit += threads) {
      const Divider::Result across = plan.units_across.divide(unit);
      const Divider::Result down = plan.units_down.divide(across.quotient);
      const int sheet = static_cast<int>(down.quotient) * (sheet_slices ? slice_width : 1);
      const auto row = static_cast<int>(down.remainder);
      const int column = static_cast<int>(across.remainder) * (serial_teams ? slices * width : 1);
      if (sheet >= tile.sheets || row >= tile.rows || column >= tile.columns) continue;

      Unit<rows, slices, a_terms, b_terms> own{
          operands.a + sheet * in_a[by_sheet] + row * in_a[by_line],
          operands.b + sheet * plan.panels[panel_b].pitch[by_sheet] + column * b_line,
          row_hop * in_a[by_line]};
      int columns[slices];  // Past the last, the first slice is done again.
      for (int s = 0; s < slices; ++s) {
        columns[s] = column + s * column_hop < tile.columns ? s * column_hop : 0;
        own.b_slices[s] = columns[s] * b_line;
      }
      const auto place = [&](int i) {
        return kept + sheet * in_sums[by_sheet] + (row + i / slices * row_hop) * in_sums[by_row] +
               (column + columns[i % slices]) * in_sums[by_column];
      };
      ULPZERO_UNROLL
      for (int i = 0; i < rows * slices; ++i)
        own.sums[i] = first ? Slice<C>(0) : staged_slice(place(i));
      int left = depth;
      if constexpr (a_terms == Terms::packed || b_terms == Terms::turned) {
        add_terms<Shape::batch(rows), Shape::pack>(own, left);
        if constexpr (Shape::batch(rows) > 1 && !serial_teams) add_terms<1, Shape::pack>(own, left);
      }
      add_terms<1, 1>(own, left);
      ULPZERO_UNROLL
      for (int i = 0; i < rows * slices; ++i) stage_slice(place(i), own.sums[i]);
    }
  }

  template <int rows, int slices, Terms a_terms, Terms b_terms>
  struct Unit {
    const Element* a;
    const Element* b;
    int a_row;
    Offset b_slices[slices] = {};
    Slice<C> sums[rows * slices] = {};
  };

  /// Takes `batch` packs of the terms that are left at a time, while there are that many.
  template <int batch, int pack, int rows, int slices, Terms a_terms, Terms b_terms>
  ULPZERO_KERNEL void add_terms(Unit<rows, slices, a_terms, b_terms>& own, int& left) const {
    constexpr bool turned = b_terms == Terms::turned;
    // Turned slices take turns, so that each cache line is used up before a rival evicts it.
    constexpr int together = turned ? 1 : slices;
    const Offset a_term =
        a_terms == Terms::packed || turned ? 1 : plan.panels[panel_a].pitch[by_term];
    const Offset b_term = b_terms == Terms::packed || turned ? 1 : operands.b_term;
    const Offset b_pitch = turned ? operands.b_line : b_term;
    ULPZERO_KEEP_LOOP
    for (; left >= batch * pack; left -= batch * pack) {
      ULPZERO_UNROLL
      for (int s = 0; s < slices; s += together) {
        if (turned && pack > 1) {
          for (int i = 0; i < slice_width; ++i)
            prefetch(own.b, own.b_slices[s] + i * b_pitch + operands.ahead, 1);
        } else if (a_terms == Terms::spread) {
          prefetch(own.b, operands.ahead, slices * slice_width);
        }
        ULPZERO_IN_REGISTERS
        for (int k = 0; k < batch * pack; k += pack) {
          Slice<C> values[together][pack];
          ULPZERO_UNROLL
          for (int i = 0; i < together; ++i)
            staged_terms<b_terms>(values[i], own.b + (own.b_slices[s + i] + k * b_term), b_pitch);
          ULPZERO_UNROLL
          for (int r = 0; r < rows; ++r) {
            Slice<C> factors[pack];
            staged_terms<a_terms>(factors, own.a + (r * own.a_row + k * a_term), a_term);
            ULPZERO_UNROLL
            for (int j = 0; j < pack * together; ++j) {
              Slice<C>& sum = own.sums[r * slices + s + j % together];
              sum = fma(factors[j / together], values[j % together][j / together], sum);
            }
          }
        }
      }
      own.a += batch * pack * a_term;
      own.b += batch * pack * b_term;
    }
  }
};

template <class T>
struct StagedKernel {
  using bounds = typename Step<InScratch<T>>::Shape;
  using Mover = std::conditional_t<serial_teams, SerialMover<T>, TeamMover<T>>;

  StagedProblem<T> problem;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const StagedPlan& plan = problem.plan;
    const StagedTile tile = plan.tile(problem.places, task);
    auto* const sums = reinterpret_cast<Compute<T>*>(team.scratch + plan.panels[panel_sums].start);
    // A tile may have units for only one group. If that were always the first, the teams of a
    // multiprocessor could all be waiting for the same one of its schedulers.
    const auto turn =
        static_cast<int>(static_cast<std::uint32_t>(task) * 0x9E3779B1U >> 28) * lane_count;
    Mover mover(team, problem, tile);
    ULPZERO_KEEP_LOOP
    for (int done = 0; done < tile.terms; done += plan.depth) {
      const int depth = lesser(plan.depth, tile.terms - done);
      const Step<InScratch<T>> step{plan, tile, mover.stage(done, depth), sums, depth, done == 0};
      each_thread(team, [&](int thread, int threads) {
        step.run((thread + turn) & (threads - 1), threads, typename bounds::UnitRows());
      });
    }
    mover.store();
  }
};

/// Leaves the totals of the chunks from one term to another, or with no `totals`, the results.
void run_chunks(const Call& call, const Contraction& problem, Index first, Index end,
                std::byte* totals) {
  with_floating(problem.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    using Kernel = StagedKernel<T>;
    Kernel kernel{{Places(totals != nullptr ? into_totals(problem, totals) : problem),
                   Results<T>(problem),
                   {static_cast<const T*>(problem.a), static_cast<const T*>(problem.b)},
                   reinterpret_cast<Compute<T>*>(totals)}};
    const Places& places = kernel.problem.places;
    const int groups = call.usual_groups(kernel_groups<Kernel>(call));
    const StagedPlan& plan = kernel.problem.plan =
        StagedPlanner<sizeof(InScratch<T>)>(call, problem, places, first, end, groups).plan();
    const Index elements =
        places.batches * (places.rows + places.columns) * (end - first) + count_outputs(problem);
    launch(call, {"staged", plan.tasks, groups, plan.scratch, elements}, kernel);
  });
}

/// The chunks of one launch, at most: a power of two, whose totals fit in scratch.
constexpr Index longest_run = Index{1} << 22;

void run_staged(const Call& call, const Contraction& problem, std::byte* scratch) {
  using Join = JoinKernels<this_side>;
  const Index terms = problem.k.iterations();
  const Index chunks = count_chunks(problem);
  if (chunks == 1) return run_chunks(call, problem, 0, terms, nullptr);

  const Index runs = divide_up(chunks, longest_run);
  // While planning there is no scratch to point into.
  const auto run_totals = [&](Index run) {
    const Index offset =
        totals_bytes(problem, longest_run) + run * count_outputs(problem) * total_bytes(problem);
    return call.planning() ? scratch : scratch + offset;
  };
  for (Index run = 0; run < runs; ++run) {
    const Index first = run * longest_run;
    const Index count = lesser(longest_run, chunks - first);
    run_chunks(call, problem, first * contraction_chunk,
               lesser(terms, (first + count) * contraction_chunk), scratch);
    Join::join(call, problem, scratch, count, runs > 1 ? run_totals(run) : nullptr);
  }
  if (runs > 1) Join::join(call, problem, run_totals(0), runs);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
bool StagedForm<this_side>::is_small(const Contraction& problem) {
  return greater(problem.m.iterations(), problem.n.iterations()) <= shapes::small_product_side &&
         problem.k.iterations() <= shapes::small_product_terms;
}

template <>
Index StagedForm<this_side>::scratch_bytes(const Call& /*call*/, const Contraction& problem) {
  const Index chunks = count_chunks(problem);
  if (chunks <= longest_run) return chunks == 1 ? 0 : totals_bytes(problem, chunks);
  return totals_bytes(problem, longest_run) + totals_bytes(problem, divide_up(chunks, longest_run));
}

template <>
void StagedForm<this_side>::run(const Call& call, const Contraction& given, std::byte* scratch) {
  const Contraction problem = widest_last(given);
  Loop columns = problem.n.innermost();
  const Index ragged = columns.extent % slice_width;
  // Only the columns past the last whole slice need a panel. They get a launch of their own if that
  // reads little twice.
  const bool long_rows =
      count_chunks(problem) > 1 && problem.k.innermost().stride[Contraction::of_b] == 1;
  if (ragged == 0 || columns.extent < (long_rows ? 1 : 8) * slice_width ||
      !may_stay_in_place(problem))
    return run_staged(call, problem, scratch);
  const Index whole = columns.extent -= ragged;
  run_staged(call, part_of(problem, &Contraction::n, 0, 0, columns), scratch);
  columns.extent = ragged;
  run_staged(call, widest_last(part_of(problem, &Contraction::n, 0, whole, columns)), scratch);
}

}  // namespace ulpzero::detail
