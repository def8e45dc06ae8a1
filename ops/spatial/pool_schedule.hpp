// The schedule of pooling and its gradients: run_pool.
//
// A lane takes the same place in several planes, which is a SIMD register's worth on the CPU. They
// all have the same window, so edges need no masks, and finding a window is paid for once.
#pragma once

#include <ulpzero/ops/schedules/dispatch.hpp>
#include <ulpzero/ops/spatial/pool_patches.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A lane takes a run of items along one axis, and keeps what it has found out about the others.
template <class Form, class Program>
struct PoolKernel {
  using bounds = shapes::Pooling;
  using I = typename Form::I;
  static constexpr int axes = PoolPlan::axes;

  Program program;
  Reacher<I> rows;
  Reacher<I> columns;
  PoolRuns runs;
  Alarm unless;
  I planes;                  ///< Along `across`.
  DividerOf<I> loops[axes];  ///< Over the runs, innermost first,
  int order[axes];           ///< and their axes.

  PoolKernel() = default;
  PoolKernel(const PoolProblem& problem, const PoolPlan& plan, const PoolRuns& cut)
      : program(problem, plan),
        rows(problem.reach(problem.y)),
        columns(problem.reach(problem.x)),
        runs(cut),
        unless(problem.gradient ? problem.alarm : Alarm{}),
        planes(static_cast<I>(plan.extent[PoolPlan::across])) {
    for (int loop = 0; loop < axes; ++loop) {
      order[loop] = plan.order[loop];
      const Index items = plan.items(plan.order[loop], Form::width);
      loops[loop] = DividerOf<I>(order[loop] == runs.axis ? divide_up(items, runs.length) : items);
    }
  }

  ULPZERO_KERNEL void operator()(Team& team, Index task) const {
    if (is_raised(unless)) return;
    team.each([&](int group) {
      each_lane_in_turn([&](int lane) {
        const Index number = (task * team.groups() + group) * lane_count + lane;
        if (number < runs.count) run(static_cast<I>(number));
      });
    });
  }

 private:
  ULPZERO_KERNEL void run(I number) const {
    PoolItem<Form> item;
    const I count = locate(number, item.at);
    I pack = item.at[PoolPlan::across];
    item.rows = rows.from(item.at[PoolPlan::y]);
    item.columns = columns.from(item.at[PoolPlan::x]);
    item.row_step = rows.step();
    item.column_step = columns.step();
    ULPZERO_KEEP_LOOP
    for (I done = 0; done < count; ++done) {
      // The last of an odd number of planes moves back, so that all of its loads are sound.
      const I own = pack * Form::width;
      const I first = Form::packed || Form::width == 1 ? own : lesser<I>(own, planes - Form::width);
      item.at[PoolPlan::across] = first;
      item.repeated = static_cast<int>(own - first);
      program(item);
      if (!shapes::interleaved && runs.axis == PoolPlan::x) {
        item.columns = columns.from(++item.at[PoolPlan::x]);
      } else if (!shapes::interleaved && runs.axis == PoolPlan::y) {
        item.rows = rows.from(++item.at[PoolPlan::y]);
      } else {
        pack += runs.axis == PoolPlan::across ? 1 : 0;
        item.at[PoolPlan::other] += runs.axis == PoolPlan::other ? 1 : 0;
      }
    }
  }

  /// Finds a run's first item, and returns its length.
  ULPZERO_KERNEL I locate(I number, I (&at)[axes]) const {
    I digits[axes];
    I count = 0;
    ULPZERO_UNROLL
    for (int loop = 0; loop < axes; ++loop) {
      const auto split = loops[loop].divide(number);
      digits[loop] = loop + 1 < axes ? split.remainder : number;
      number = split.quotient;
      if (order[loop] != runs.axis) continue;
      digits[loop] *= runs.length;
      count = lesser<I>(static_cast<I>(runs.items) - digits[loop], runs.length);
    }
    // By selection: an index that is known only at run time would put the arrays in memory.
    ULPZERO_UNROLL
    for (int axis = 0; axis < axes; ++axis) {
      at[axis] = digits[0];
      ULPZERO_UNROLL
      for (int loop = 1; loop < axes; ++loop)
        at[axis] = order[loop] == axis ? digits[loop] : at[axis];
    }
    return count;
  }
};

template <template <class> class Program, class Form>
void launch_pool(const Call& call, const PoolProblem& problem, const PoolPlan& plan) {
  using Kernel = PoolKernel<Form, Program<Form>>;
  const PoolRuns runs = plan.runs(call, Form::width, shapes::Pooling::run, shapes::interleaved);
  const int groups = call.usual_groups(kernel_groups<Kernel>(call));
  const Index tasks = divide_up(runs.count, Index{groups} * lane_count);
  launch(call, {Program<Form>::phase, tasks, groups, 0, problem.from.size() + problem.to.size()},
         Kernel(problem, plan, runs));
}

/// Runs `Program<Form>` for each element of `to`, in the best form for T that the problem allows.
template <template <class> class Program, class T>
void run_pool(const Call& call, const PoolProblem& problem) {
  using Packed = PoolForm<T, shapes::Pooling::packed(sizeof(T)), true>;
  using Strided = PoolForm<T, shapes::Pooling::strided(sizeof(T)), false>;
  const Index terms = problem.reach(problem.y).most() * problem.reach(problem.x).most();
  if (terms <= Index{1} << shapes::Pooling::levels) {
    if constexpr (shapes::interleaved) {
      if (const auto plan =
              PoolPlan::across_planes(problem, Packed::width, true, shapes::aligned_packs))
        return launch_pool<Program, Packed>(call, problem, *plan);
    } else if (run_in_patches<Packed, Program<Packed>>(call, problem)) {
      return;
    }
    if (const auto plan = PoolPlan::across_planes(problem, Strided::width, false, false))
      return launch_pool<Program, Strided>(call, problem, *plan);
  }
  launch_pool<Program, PoolForm<T, 1, false>>(call, problem, PoolPlan::plane_by_plane(problem));
}

/// The same for the type of `from`.
template <template <class> class Program>
void run_pool(const Call& call, const PoolProblem& problem) {
  with_floating(problem.from.dtype,
                [&](auto type) { run_pool<Program, TypeIn<decltype(type)>>(call, problem); });
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
