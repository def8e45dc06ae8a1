// The sum tree over the totals of a contraction's runs.
#include <cstddef>

#include <ulpzero/ops/schedules/contraction_places.hpp>
#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/schedules/folds.hpp>
#include <ulpzero/ops/schedules/team_loops.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {
namespace {

/// A team takes neighbouring outputs. Several of its threads may share one, each with `span` runs.
template <class T>
struct JoinKernel {
  using bounds = shapes::Map;
  using C = Compute<T>;
  static constexpr int batch = 8;  ///< The loads that a thread has in flight.
  static constexpr int levels = 4;
  static constexpr int longest_span = batch << levels;

  Places places;
  Results<T> results;
  Divider by_rows;
  Divider by_columns;
  Index outputs;

  const C* totals = nullptr;
  C* joined = nullptr;  ///< Null if the results are stored.
  Index runs = 0;
  Divider teams_across{};
  int log_width = 0;  ///< Of the outputs in a team.
  int span = 0;

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    const int threads = team.groups() * lane_count;
    const int width = 1 << log_width;
    const Divider::Result at = teams_across.divide(task);
    const Index first_output = at.remainder << log_width;
    const auto used = static_cast<int>(lesser<Index>(width, outputs - first_output));
    C* const shared = reinterpret_cast<C*>(team.scratch);

    share_out(team, threads, [&](int i) {
      if ((i & (width - 1)) >= used) return;
      const Index part = at.quotient * (threads >> log_width) + (i >> log_width);
      shared[i] = join_span(first_output + (i & (width - 1)), part * span);
    });
    for (int apart = width; apart < threads; apart *= 2) {
      team.barrier();
      share_out(team, threads, [&](int i) {
        if ((i & (2 * apart - 1)) < used) shared[i] += shared[i + apart];
      });
    }
    share_out(team, used, [&](int i) {
      if (joined != nullptr) {
        joined[at.quotient * outputs + first_output + i] = shared[i];
      } else {
        results.store(place_of(first_output + i), runs == 0 ? C{0} : shared[i]);
      }
    });
    team.barrier();
  }

 private:
  [[nodiscard]] ULPZERO_KERNEL C join_span(Index output, Index first) const {
    const auto count = static_cast<int>(greater<Index>(lesser<Index>(span, runs - first), 0));
    C waiting[levels] = {};
    C total = Add<C>::identity;
    ULPZERO_KEEP_LOOP
    for (int done = 0; done < count; done += batch) {
      C values[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        values[i] =
            done + i < count ? totals[(first + done + i) * outputs + output] : Add<C>::identity;
      }
      total = count_in_few<Add<C>, levels>(tree<Add<C>, batch>(values), done / batch,
                                           done + batch >= count,
                                           [&](int level) -> C& { return waiting[level]; });
    }
    return total;
  }

  [[nodiscard]] ULPZERO_KERNEL Place place_of(Index output) const {
    const Divider::Result column = by_columns.divide(output);
    const Divider::Result row = by_rows.divide(column.quotient);
    return places.batch(row.quotient) + places.m(row.remainder) + places.n(column.remainder);
  }
};

template <class T>
void join_runs(const Call& call, const Contraction& problem, Compute<T>* totals, Index runs,
               Compute<T>* into) {
  using Kernel = JoinKernel<T>;
  const Index outputs = count_outputs(problem);
  Kernel kernel{Places(problem), Results<T>(problem), Divider(problem.m.iterations()),
                Divider(problem.n.iterations()), outputs};
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const int threads = groups * lane_count;
  // Fewer neighbours would waste most of each read.
  const Index narrowest = lesser<Index>(power_of_two_up(outputs), lesser(threads, 8));
  do {
    const Index padded = power_of_two_up(runs);
    const Index parts = lesser(divide_up(padded, Kernel::batch), threads / narrowest);
    const bool last = padded / parts <= Kernel::longest_span;
    kernel.totals = totals;
    totals += runs * outputs;
    kernel.joined = last ? into : totals;
    kernel.runs = runs;
    kernel.log_width = log2_up(threads / parts);
    kernel.span = last ? static_cast<int>(padded / parts) : least_joined;
    kernel.teams_across = Divider(divide_up(outputs, threads / parts));
    const Index elements = outputs * (runs + 1);
    runs = last ? 1 : divide_up(runs, parts * kernel.span);
    launch(call,
           {"join", runs * kernel.teams_across.divisor(), groups, threads * total_bytes(problem),
            elements},
           kernel);
  } while (runs > 1);
}

}  // namespace
}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel

namespace ulpzero::detail {

using namespace kernel;  // NOLINT(google-build-using-namespace)

template <>
void JoinKernels<this_side>::join(const Call& call, const Contraction& problem, std::byte* totals,
                                  Index runs, std::byte* into) {
  with_floating(problem.dtype, [&](auto type) {
    using T = TypeIn<decltype(type)>;
    join_runs<T>(call, problem, reinterpret_cast<Compute<T>*>(totals), runs,
                 reinterpret_cast<Compute<T>*>(into));
  });
}

}  // namespace ulpzero::detail
