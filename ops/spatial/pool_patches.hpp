// Pooling by CPU threads, each of which takes a patch of places at a time. Where a register's
// planes are not next to each other, the patch and what it reaches are staged so that they are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include <ulpzero/ops/spatial/pool_program.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// A rectangle of places in some planes.
struct PlaneRegion {
  Index other;
  int first_plane;
  int planes;
  Progression<int> rows;
  Progression<int> columns;

  /// Makes a program find the region in a buffer.
  template <class S>
  ULPZERO_KERNEL void redirect(PoolTensor<int>& tensor, S* buffer) const {
    const int line = columns.count * lane_count;
    const Index origin = Index{rows.first} * line + Index{columns.first} * lane_count;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    tensor = {reinterpret_cast<void*>(address_of(buffer, -origin)), 0, 0, line, lane_count};
  }

  /// Redirects to the same values in 32 bits.
  template <class S>
  ULPZERO_KERNEL void narrow(PoolTensor<int>& tensor, S* buffer) const {
    auto* const halves = reinterpret_cast<Unsigned<sizeof(S) / 2>*>(buffer);
    for (int i = 0; i < rows.count * columns.count * lane_count; i += lane_count)
      store_words<lane_count>(halves + i,
                              convert<std::uint32_t>(load_words<lane_count>(buffer + i)));
    redirect(tensor, halves);
  }

  template <bool loading, class S>
  ULPZERO_KERNEL void move(const PoolTensor<int>& tensor, S* buffer) const {
    if (rows.count == 0 || columns.count == 0) return;
    S* const first =
        static_cast<S*>(tensor.data) + (other * tensor.other + Index{first_plane} * tensor.across +
                                        rows.first * tensor.y + columns.first * tensor.x);
    const int lines = tensor.y == Index{columns.count} * tensor.x ? 1 : rows.count;
    const int count = rows.count / lines * columns.count;
    if (loading && planes < lane_count) std::fill_n(buffer, lines * count * lane_count, 0);
    for (int line = 0; line < lines; ++line) {
      stage_planes(std::bool_constant<loading>{}, buffer + line * count * lane_count,
                   first + line * tensor.y, tensor.x, tensor.across, count, planes);
    }
  }
};

template <class Form, class Program, class Sizes = shapes::Pooling>
struct PoolPatchKernel {
  using bounds = Sizes;
  using Bits = typename Form::Bits;
  static constexpr bool indexed = requires(Program program) { program.indices; };

  Program program;
  Reacher<int> rows;
  Reacher<int> columns;
  Alarm unless;
  bool staged;
  bool gradient;
  int planes;
  int task_planes;
  int height;
  int width;
  PoolPatch patch;

  [[nodiscard]] ULPZERO_KERNEL Index tasks_in_planes() const {
    return divide_up(planes, task_planes) * divide_up(height, patch.rows) *
           divide_up(width, patch.columns);
  }

  ULPZERO_KERNEL void operator()(Team& /*team*/, Index task) const {
    if (is_raised(unless)) return;
    const auto next = [&](Index extent, Index size) {
      const Index first = task % divide_up(extent, size) * size;
      task /= divide_up(extent, size);
      return Progression<int>{static_cast<int>(first),
                              static_cast<int>(lesser(extent - first, size))};
    };
    const Progression<int> across = next(width, patch.columns);
    const Progression<int> down = next(height, patch.rows);
    const Progression<int> some = next(planes, task_planes);
    const PlaneRegion to{task, some.first, some.count, down, across};
    const PlaneRegion from{task, some.first, some.count, reached(rows, down),
                           reached(columns, across)};

    Program own = program;
    alignas(64) Bits inputs[Program::checks ? 1 : Sizes::patch * lane_count];
    alignas(64) Bits outputs[Program::checks ? 1 : Sizes::patch * lane_count];
    alignas(64) std::uint64_t indices[indexed ? Sizes::patch * lane_count : 1];
    const auto with_indices = [&](const auto& use) {
      if constexpr (indexed) {
        program.wide ? use(program.indices, own.indices, indices)
                     : use(program.indices, own.indices, reinterpret_cast<std::uint32_t*>(indices));
      }
    };
    const bool reads_indices = gradient || Program::checks;
    if (staged) {
      with_indices([&](const auto& tensor, auto& seen, auto* buffer) {
        const PlaneRegion& windows = gradient ? from : to;
        if (reads_indices) windows.move<true>(tensor, buffer);
        windows.redirect(seen, buffer);
      });
      if constexpr (indexed && Program::sums) {
        // They have been checked, and are compared once for each element of a window.
        if (std::exchange(own.wide, false)) from.narrow(own.indices, indices);
      }
      if constexpr (!Program::checks) {
        from.move<true>(program.from, inputs);
        from.redirect(own.from, inputs);
        to.redirect(own.to, outputs);
      }
    }
    run(own, to);
    if (!staged || Program::checks) return;
    to.move<false>(program.to, outputs);
    with_indices([&](const auto& tensor, auto& /*seen*/, auto* buffer) {
      if (!reads_indices) to.move<false>(tensor, buffer);
    });
  }

 private:
  ULPZERO_KERNEL static Progression<int> reached(const Reacher<int>& reacher,
                                                 const Progression<int>& places) {
    const int first = reacher.range(places.first).first;
    return {first, greater(reacher.end(places.first + places.count - 1) - first, 0)};
  }

  ULPZERO_KERNEL void run(const Program& own, const PlaneRegion& to) const {
    Progression<int> reaches[Sizes::patch_width];
    for (int i = 0; i < to.columns.count; ++i) reaches[i] = columns.from(to.columns.first + i);
    PoolItem<Form> item;
    item.at[PoolPlan::other] = static_cast<int>(to.other);
    item.repeated = 0;
    item.present = lesser(to.planes, lane_count);
    item.row_step = rows.step();
    item.column_step = columns.step();
    const auto in_all_planes = [&](auto each) {
      ULPZERO_KEEP_LOOP
      for (int plane = to.first_plane; plane < to.first_plane + to.planes; plane += lane_count) {
        each.at[PoolPlan::across] = plane;
        own(each);
      }
    };
    for (int y = to.rows.first; y < to.rows.first + to.rows.count; ++y) {
      item.at[PoolPlan::y] = y;
      item.rows = rows.from(y);
      ULPZERO_KEEP_LOOP
      for (int i = 0; i < to.columns.count; ++i) {
        item.at[PoolPlan::x] = to.columns.first + i;
        item.columns = reaches[i];
        with_size(item, in_all_planes);
      }
    }
  }

  /// The sizes that the usual windows give, and then any.
  template <class Use>
  ULPZERO_KERNEL static void with_size(const PoolItem<Form>& item, const Use& use) {
    if constexpr (Program::sums) {
      const int down = item.rows.count;
      const int across = item.columns.count;
      if (down == 1 && across == 1) return use(SmallPoolItem<Form, 1, 1>{item});
      if (down == 1 && across == 2) return use(SmallPoolItem<Form, 1, 2>{item});
      if (down == 2 && across == 1) return use(SmallPoolItem<Form, 2, 1>{item});
      if (down == 2 && across == 2) return use(SmallPoolItem<Form, 2, 2>{item});
      if (down == 3 && across == 3) return use(SmallPoolItem<Form, 3, 3>{item});
    }
    use(item);
  }
};

/// Returns whether the problem suits patches. `Form` is packed.
template <class Form, class Program>
bool run_in_patches(const Call& call, const PoolProblem& problem) {
  using Kernel = PoolPatchKernel<Form, Program>;
  using Sizes = typename Kernel::bounds;
  std::optional<PoolPlan> plan = PoolPlan::across_planes(problem, lane_count, true, false);
  std::optional<PoolPatch> patch =
      PoolPatch{1, lesser<Index>(problem.to.shape[3], Sizes::patch_width)};
  if (Program::checks && !plan) {
    plan = PoolPlan::across_most_planes(problem, lane_count);
    if (plan && (plan->stride[PoolPlan::indices][PoolPlan::across] != 1 ||
                 plan->extent[PoolPlan::across] % lane_count != 0))
      plan.reset();
  }
  const bool staged = !plan;
  if (staged) {
    plan = PoolPlan::across_most_planes(problem, lane_count);
    patch = PoolPatch::within(problem, Sizes::patch, Sizes::patch_width);
    if (!plan || !patch) return false;
  }
  const auto extent = [&](int axis) { return static_cast<int>(plan->extent[axis]); };
  const Kernel kernel{
      Program(problem, *plan),
      Reacher<int>(problem.reach(problem.y)),
      Reacher<int>(problem.reach(problem.x)),
      problem.gradient ? problem.alarm : Alarm{},
      staged,
      problem.gradient,
      extent(PoolPlan::across),
      staged ? lane_count : lesser(extent(PoolPlan::across), Sizes::run * lane_count),
      extent(PoolPlan::y),
      extent(PoolPlan::x),
      *patch};
  launch(call,
         {staged && !Program::checks ? "planes" : Program::phase,
          plan->extent[PoolPlan::other] * kernel.tasks_in_planes(), 1, 0,
          problem.from.size() + problem.to.size()},
         kernel);
  return true;
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
